"""Text whose cells are separated by tabs, semicolons, bars or commas."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from harness.errors import HarnessError
from harness.formats.sheet import Row, is_filled, parse_number

_DELIMITERS = "\t;|,"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 2000, 20_000
_QUOTED_CELL = re.compile(r'(?<![^\t;|,\r\n ])"(?:[^"]|"")*+"(?![^\t;|,\r\n])')
_DECIMAL = re.compile(r"-?\d+(,\d+)?([eE][+-]?\d+)?")

# A cell that already looks guarded is guarded again, so that taking one off is always right.
_NEEDS_GUARD = re.compile(r"'*\s*[=+@-]")
_MAY_BE_GUARDED = re.compile(r"'\s*([=+@-]|$)")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")


# Each call starts at the top again, so that a file need not fit in memory.
Lines = Callable[[], Iterable[str]]
RowSource = Callable[[], Iterator[Row]]


def delimited_rows(lines: Lines, source: str, literal_tabs: bool = False) -> RowSource:
    """With `literal_tabs`, the separator is the tab, and a quote is an ordinary character."""
    literal: RowSource = partial(_literal_rows, lines)
    top = "".join(islice(lines(), _SAMPLE_LINES))
    if literal_tabs or _is_one_column_of_decimals(top):
        return literal
    delimiter = _delimiter(top)
    # People type "a, b, c". In any other file a leading space is part of the text.
    first_row = next((line for line in top.splitlines() if delimiter in line), "")
    is_spaced = 0 < first_row.count(delimiter) == first_row.count(f"{delimiter} ")
    rows: RowSource = partial(_quoted_rows, lines, source, delimiter, is_spaced)
    if (
        delimiter == "\t"
        and any('"' in line for line in lines())
        and _quotes_are_text(rows, literal)
    ):
        rows = literal
    if any(map(_MAY_BE_GUARDED.search, lines())) and has_formula_guards(rows()):
        return lambda: map(unguarded, rows())
    return rows


def _delimiter(top: str) -> str:
    # What a quoted cell holds is no evidence, and nor is half a line.
    sample = _QUOTED_CELL.sub("x", re.sub(r"\r\n?", "\n", top))
    sample = sample[: sample.find("\n", _SAMPLE_CHARACTERS) + 1 or None]
    present = [delimiter for delimiter in _DELIMITERS if delimiter in sample]
    if len(present) < 2:
        return "".join(present) or ","
    # The standard library's sniffer errs on one file of sentences in five.
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, present, method="consistency")
    return (dialect and dialect.delimiter) or present[0]


def _is_one_column_of_decimals(sample: str) -> bool:
    """Such as 0,93 or -2,5, which can't be an id and a label, in either order."""
    top, *lines = sample.strip().splitlines() or [""]
    numbers = [line.strip() for line in lines if line.strip()]
    if "," in top and not _DECIMAL.fullmatch(top.strip()):
        return False
    if not all(map(_DECIMAL.fullmatch, numbers)):
        return False
    fractions = {number.partition(",")[2] for number in numbers}
    are_probabilities = all(abs(parse_number(number) or 0) <= 1 for number in numbers)
    are_signed = any(number.startswith("-") for number in numbers)
    return bool(fractions - {"", "0", "1"}) and (are_probabilities or are_signed)


def _quotes_are_text(quoted: RowSource, literal: RowSource) -> bool:
    """Spreadsheets quote a TSV's cells. Corpora don't, and their open quotes would swallow rows."""
    try:
        with_quotes = Counter(len(row.cells) for row in quoted())
    except HarnessError:
        return True
    without = Counter(len(row.cells) for row in literal())
    return with_quotes.total() < without.total() and _evenness(without) >= _evenness(with_quotes)


def _evenness(widths: Counter[int]) -> float:
    """The share of rows that have the commonest number of cells, if that is more than one."""
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return widths[width] / widths.total() if width > 1 else 0


def _literal_rows(lines: Lines) -> Iterator[Row]:
    rows = (Row(number, line.rstrip("\r\n").split("\t")) for number, line in enumerate(lines(), 1))
    return filter(is_filled, rows)


def _quoted_rows(lines: Lines, source: str, delimiter: str, is_spaced: bool) -> Iterator[Row]:
    reader = csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    line = 1
    try:
        for cells in reader:
            if is_filled(row := Row(line, cells)):
                yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise HarnessError(
            f"{source}, line {line}: a cell has a stray quote or is too long ({error}). Put the "
            "cell in quotes and double the quotes inside it, or save the file as TSV."
        ) from error


def reads_as_formula(cell: object) -> bool:
    """A spreadsheet would run such a cell, unless it is guarded with an apostrophe."""
    return isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))


def guarded(cell: object) -> object:
    """A negative number is no formula, and an apostrophe would hide it from other programs."""
    if isinstance(cell, str) and _NEEDS_GUARD.match(cell) and not _NEGATIVE.fullmatch(cell):
        return f"'{cell}"
    return cell


def has_formula_guards(rows: Iterable[Row]) -> bool:
    """Where any such cell lacks its guard, the file has none, and its apostrophes are text."""
    found = False
    for row in rows:
        for cell in filter(_NEEDS_GUARD.match, row.cells):
            if reads_as_formula(cell) and parse_number(cell) is None:
                return False
            found |= cell.startswith("'")
    return found


def unguarded(row: Row) -> Row:
    cells = [cell.removeprefix("'") if _NEEDS_GUARD.match(cell) else cell for cell in row.cells]
    return Row(row.number, cells)
