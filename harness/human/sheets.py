"""Blind spreadsheets for raters, and reading them as they come back, sorted or saved anew."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any

from harness import config
from harness.config import STUDY_SIZE, STUDY_TASK, RunOptions, StudyOptions
from harness.data.catalogue import open_catalogue
from harness.data.own_data import read_unlabelled
from harness.data.roles import Assignment, Role, assign_roles, parse_label
from harness.data.sampling import shuffle_key, stratified_sample
from harness.data.split import Pair
from harness.errors import HarnessError, UsageError, quoted, some_of
from harness.files import (
    atomic_folder,
    atomic_writer,
    require_writable_folder,
    require_writable_place,
)
from harness.formats.documents import MEGABYTE, read_bytes
from harness.formats.sheet import Row, Sheet, parse_number
from harness.formats.tables import INSTRUCTIONS_SHEET, read_table
from harness.formats.writing import text_cell
from harness.keywords import takes
from harness.options import Reference, References, several

HEADER = ("pair", "sentence1", "sentence2", "answer")
CODE = re.compile(r"\bp[0-9a-f]{12}\b", re.IGNORECASE)
RATINGS = (0, 0.25, 0.5, 0.75, 1)

_YES_OR_NO = (
    "Do the two sentences say the same thing? Write yes or no in the answer column.",
    "দুটি বাক্য কি একই কথা বলছে? answer কলামে হ্যাঁ অথবা না লিখুন।",
    "The wording may differ. Answer no if a fact, name, number or date differs.",
    "শব্দ আলাদা হতে পারে। কোনো তথ্য, নাম, সংখ্যা বা তারিখ আলাদা হলে না লিখুন।",
)
_FIVE_POINTS = (
    "How far do the two sentences say the same thing? Write a rating in the answer column.",
    "দুটি বাক্যের অর্থ কতটা এক? answer কলামে একটি মান লিখুন।",
    "0: unrelated. 0.25: slightly alike. 0.5: can't decide. 0.75: nearly the same. 1: the same.",
    "0: মিল নেই। 0.25: সামান্য মিল। 0.5: অনিশ্চিত। 0.75: প্রায় এক। 1: একই।",
)
_CONDUCT = (
    "Work alone, and look nothing up. You may sort the rows, but leave the pair column as it is.",
    "একা কাজ করুন, কোথাও খুঁজবেন না। সারি সাজাতে পারেন, তবে pair কলাম বদলাবেন না।",
)

MAX_SHEET_BYTES = 128 * MEGABYTE
_NO_ANSWER = {"", "-", "?", "na", "n/a", "nan", "null", "skip"}
# A sheet's columns go only by the names that it was written with.
_ROLES = _PAIR, _FIRST, _SECOND, _ANSWER = [Role(name, common_names=name) for name in HEADER]


def pair_code(index: int, pair: Pair) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    return f"p{shuffle_key('code', index, *pair).hex()[:12]}"


def write_sheets(
    pairs: Sequence[Pair], ids: Sequence[int], raters: int, folder: Path, ratings: bool
) -> list[Path]:
    """Each rater gets the pairs in another order."""
    paths = [folder / f"rater-{number}.xlsx" for number in range(1, raters + 1)]
    for path in paths:
        if path.exists():
            raise HarnessError(f"{path} exists, and may hold answers. Give --output a new folder.")
    require_writable_folder(folder)
    rows = [(pair_code(index, pairs[index]), *pairs[index]) for index in ids]
    for path in paths:
        shuffled = sorted(rows, key=lambda row: shuffle_key(path.name, row[0]))
        content = _workbook(shuffled, ratings)
        with atomic_writer(path) as stream:
            stream.write(content)
    return paths


def _workbook(rows: Sequence[Sequence[str]], ratings: bool) -> bytes:
    from openpyxl import Workbook

    book, stream = Workbook(), BytesIO()
    _write_instructions(book.active, _FIVE_POINTS if ratings else _YES_OR_NO)
    choices = ",".join(map(str, RATINGS)) if ratings else "yes,no,হ্যাঁ,না"
    _write_pairs(book.create_sheet("Pairs"), rows, choices)
    book.save(stream)
    return stream.getvalue()


def _write_instructions(sheet: Any, question: Sequence[str]) -> None:
    sheet.title = INSTRUCTIONS_SHEET
    for line in (*question, *_CONDUCT):
        sheet.append([line])
    _lay_out(sheet, {"A": 110})


def _write_pairs(sheet: Any, rows: Sequence[Sequence[str]], choices: str) -> None:
    from openpyxl.worksheet.datavalidation import DataValidation

    for row in (HEADER, *rows):
        sheet.append([text_cell(sheet, value) for value in row])
    _lay_out(sheet, {"A": 17, "B": 60, "C": 60, "D": 12})
    last_row = len(rows) + 1
    menu = DataValidation(type="list", formula1=f'"{choices}"', allow_blank=True)
    menu.add(f"D2:D{last_row}")
    sheet.add_data_validation(menu)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:D{last_row}"


def _lay_out(sheet: Any, widths: dict[str, int]) -> None:
    from openpyxl.styles import Alignment, Font

    for column, width in widths.items():
        sheet.column_dimensions[column].width = width
    # Windows' font for Bangla.
    font, wrapped = Font(name="Nirmala UI", size=12), Alignment(wrap_text=True, vertical="top")
    for row in sheet.iter_rows():
        for cell in row:
            cell.font, cell.alignment = font, wrapped


@takes(config.HUMAN_SHEET)
def human_sheet(
    task: Reference = STUDY_TASK,
    *,
    pairs: Reference | None = None,
    output: Reference = "sheets",
    **options: Any,
) -> list[Path]:
    """Write a blind spreadsheet for each rater into the folder `output`.

    The sheets ask yes or no of a task's pairs. For `pairs`, a file of unlabelled pairs, they ask
    for ratings on five points.
    """
    catalogue, sheets = open_catalogue(options), StudyOptions.of(options)
    split = RunOptions.of(options).split
    if pairs and (task != STUDY_TASK or split != "test"):
        raise UsageError("--task and --split have no effect with --pairs. Give one or the other.")
    if pairs:
        source = read_unlabelled(Path(pairs), catalogue.columns)
        size = sheets.size or len(source)
    else:
        source = catalogue.split(catalogue.resolve(task).name, split)
        size = sheets.size or STUDY_SIZE
    ids = stratified_sample(source, size, sheets.seed)
    folder = Path(output)
    require_writable_place(folder)
    with atomic_folder(folder) as new:
        written = write_sheets(source.pairs, ids, sheets.raters, new, ratings=bool(pairs))
        paths = [folder / path.name for path in written]
        for path in filter(Path.exists, paths):
            raise HarnessError(f"{path} exists, and may hold answers. Give --output a new folder.")
    return paths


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


def sheet_paths(files: References) -> list[Path]:
    paths = [Path(file) for file in several(files)]
    if not paths:
        raise UsageError("Give a filled sheet from each rater.")
    return paths
