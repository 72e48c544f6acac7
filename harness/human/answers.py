"""Reading sheets as raters return them: sorted, saved in another format, with gaps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.data.labels import parse_label
from harness.data.roles import Assignment, Role, assign_roles
from harness.data.split import Pair
from harness.errors import HarnessError, quoted, some_of
from harness.formats.documents import MEGABYTE, read_bytes
from harness.formats.sheet import Row, Sheet, parse_number
from harness.formats.tables import read_table
from harness.human.sheets import CODE, HEADER, RATINGS

MAX_SHEET_BYTES = 128 * MEGABYTE
_NO_ANSWER = {"", "-", "?", "na", "n/a", "nan", "null", "skip"}
# A sheet's columns go only by the names that it was written with.
_ROLES = _PAIR, _FIRST, _SECOND, _ANSWER = [Role(name, common_names=name) for name in HEADER]


@dataclass(frozen=True)
class Scale:
    parse: Callable[[str], float | None]
    remedy: str

    def read(self, text: str, table: Sheet, row: Row) -> float | None:
        """None for a gap."""
        if text.strip().lower() in _NO_ANSWER:
            return None
        answer = self.parse(text.strip())
        if answer is None:
            raise table.fault(row, f"{quoted(text)} is not an answer. {self.remedy}")
        return answer


def _rating(text: str) -> float | None:
    number = parse_number(text.removesuffix("%"))
    value = number / 100 if number and text.endswith("%") else number
    return value if value in RATINGS else None


def _one_to_five(text: str) -> float | None:
    number = parse_number(text)
    return (number - 1) / 4 if number and number in (1, 2, 3, 4, 5) else None


YES_OR_NO = Scale(
    lambda text: parse_label(text.rstrip(".!।")),
    "Write yes or no, হ্যাঁ or না, or 1 or 0. Ratings go to `harness human aggregate`.",
)
RATING_SCALES = {
    "0-1": Scale(_rating, "Use 0, 0.25, 0.5, 0.75 or 1, or pass --scale 1-5."),
    "1-5": Scale(_one_to_five, "With --scale 1-5, use whole numbers from 1 to 5."),
}


@dataclass(frozen=True)
class FilledSheet:
    source: str
    # By code. None is a gap.
    answers: Mapping[str, float | None]
    # By code, where the sheet still has its sentences.
    pairs: Mapping[str, Pair]


def open_table(path: Path) -> Sheet:
    return read_table(read_bytes(path, MAX_SHEET_BYTES), str(path))


def refuse_repeated_sheets(paths: Sequence[Path]) -> None:
    if len({path.resolve() for path in paths}) < len(paths):
        raise HarnessError("A sheet is given twice. Give each rater's sheet once.")


def rater_names(paths: Sequence[Path]) -> list[str]:
    """The files' names, with their folders where two are alike."""
    stems = [path.stem for path in paths]
    with_folders = [f"{path.resolve().parent.name}/{path.name}" for path in paths]
    for names in (stems, with_folders):
        if len(set(names)) == len(paths):
            return names
    return [f"{stem} ({number})" for number, stem in enumerate(stems, 1)]


def _sheet_roles(table: Sheet) -> Assignment:
    # Sorting every row moves the header among them.
    return assign_roles(table, _ROLES, search_rows=len(table.rows))


def is_sheet(table: Sheet) -> bool:
    columns = _sheet_roles(table).columns
    return len(columns[_PAIR]) == len(columns[_ANSWER]) == 1


def read_sheet(table: Sheet, scale: Scale) -> FilledSheet:
    roles = _sheet_roles(table)
    remedy = "Keep one column headed 'pair' and one headed 'answer', or save the Pairs tab."
    code_column, answer_column = roles.only(_PAIR, remedy), roles.only(_ANSWER, remedy)
    sorted_above = [row for row in roles.table.above if any(map(CODE.search, row.cells))]
    table = replace(roles.table, rows=[*sorted_above, *roles.table.rows])
    table.refuse_ragged_rows()
    codes = [code.strip().lower() for code in table.cells(code_column)]
    answers: dict[str, float | None] = {}
    for row, code, text in zip(table.rows, codes, table.cells(answer_column), strict=True):
        if code:
            answer, earlier = scale.read(text, table, row), answers.get(code)
            if answer is not None and earlier not in (None, answer):
                raise HarnessError(f"{table.source} answers {quoted(code)} in two ways. Keep one.")
            answers[code] = earlier if answer is None else answer
        elif text.strip():
            raise table.fault(
                row, "an answer has no code in the pair column. Put it back, or remove the row."
            )
    if all(answer is None for answer in answers.values()):
        raise HarnessError(f"{table.source} has no answers. Fill its answer column, and save it.")
    pairs = {}
    if roles.columns[_FIRST] and roles.columns[_SECOND]:
        firsts, seconds = (table.cells(roles.columns[role][-1]) for role in (_FIRST, _SECOND))
        for code, first, second in zip(codes, firsts, seconds, strict=True):
            if code and first and second:
                pairs[code] = (first, second)
    return FilledSheet(table.source, answers, pairs)


def refuse_moved_rows(sheet: FilledSheet, moved: Sequence[str]) -> None:
    if moved:
        raise HarnessError(
            f"In {sheet.source}, the codes {some_of(moved, 3)} stand beside other pairs' "
            "sentences, as happens when only some columns are sorted. Undo that sort."
        )
