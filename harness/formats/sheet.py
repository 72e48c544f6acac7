"""The rows of text that every file is read into, and finding the header among them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from harness.errors import HarnessError, quoted

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|\.\d+)([eE][+-]?\d+)?")

SEARCH_ROWS = 20
CellTest = Callable[[str], bool]


class Row(NamedTuple):
    number: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    source: str
    rows: Sequence[Row]
    # What a row's number counts: a "line" of text, a "row" of a sheet or a "record".
    unit: str = "line"
    # JSON and parquet name their columns. Other headers are among the rows until `find_header`.
    header: Sequence[str] = ()
    # The rows above the header, such as a title.
    above: Sequence[Row] = ()

    @cached_property
    def width(self) -> int:
        return len(self.header) or commonest_width(self.rows)

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]

    def name(self, column: int) -> str:
        return self.header[column] if self.header else ""

    def title(self, column: int) -> str:
        return quoted(self.name(column)) if self.name(column).strip() else f"column {column + 1}"

    def place(self, row: Row) -> str:
        return f"{self.unit} {row.number}"

    def fault(self, row: Row, message: str) -> HarnessError:
        return HarnessError(f"{self.source}, {self.place(row)}: {message}")

    def overflows(self, row: Row) -> bool:
        return bool("".join(row.cells[self.width :]).strip())

    def refuse_ragged_rows(self, least_cells: int = 0) -> None:
        for row in self.rows:
            if len(row.cells) < least_cells or self.overflows(row):
                raise self.fault(
                    row,
                    f"{len(row.cells)} columns where the table has {self.width}. Mend the row; a "
                    "cell that holds the separator needs quotes.",
                )


def is_filled(row: Row) -> bool:
    return bool("".join(row.cells).strip())


def without_blanks(rows: Iterable[Row]) -> list[Row]:
    return list(filter(is_filled, rows))


def commonest_width(rows: Iterable[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def trimmed(cell: str) -> str:
    """Files that were joined end to end keep a byte-order mark at each seam."""
    return cell.lstrip("\ufeff").strip()


def parse_number(text: str) -> float | None:
    """A number in any script's digits, with a decimal point or a decimal comma."""
    text = trimmed(unicodedata.normalize("NFKC", text))
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def column_key(name: str) -> str:
    """Column names match whatever their case, spacing and punctuation."""
    return re.sub(r"[\s_.#-]+", "", name).casefold()


def find_header(
    table: Sheet, is_name: CellTest, is_value: CellTest | None, search_rows: int
) -> Sheet:
    """The table, with its header and any title taken out of its rows.

    The header is the row with the most cells that pass `is_name`. If there is none, the data
    starts at the first full row with a cell that passes `is_value`, or else at the top.
    """
    if table.header or not table.rows:
        return table
    top = table.rows[:search_rows]
    name_counts = [sum(map(is_name, row.cells)) for row in top]
    if max(name_counts) > 1:
        return _starting_at(table, name_counts.index(max(name_counts)) + 1, has_header=True)
    # One name proves less: a title can be "Predictions", and a remark "score,0.8".
    for place, row in reversed(list(enumerate(top))):
        if name_counts[place] and len(row.cells) >= table.width and not _has_number(row):
            return _starting_at(table, place + 1, has_header=True)
    # A list of records has no title.
    if is_value and table.unit != "record":
        for place, row in enumerate(top):
            if len(row.cells) == table.width and any(map(is_value, row.cells)):
                has_header = place > 0 and len(top[place - 1].cells) >= table.width
                return _starting_at(table, place, has_header)
    return table


def _has_number(row: Row) -> bool:
    return any(parse_number(cell) is not None for cell in row.cells)


def with_first_row_as_header(table: Sheet) -> Sheet:
    return replace(table, rows=table.rows[1:], header=table.rows[0].cells)


def _starting_at(table: Sheet, start: int, has_header: bool) -> Sheet:
    above = list(table.rows[:start])
    header = above.pop().cells if has_header else []
    return replace(table, rows=table.rows[start:], header=header, above=above)
