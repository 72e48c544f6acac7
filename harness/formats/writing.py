"""Writing rows for people and programs. A sentence stays text, even in a spreadsheet."""

import csv
import io
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import is_not
from pathlib import Path
from typing import BinaryIO

from harness.errors import HarnessError, quoted
from harness.files import atomic_writer, require_writable_file
from harness.formats.delimited import guarded, reads_as_formula

log = logging.getLogger(__name__)

Rows = Iterable[Sequence[object]]
_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".xlsx")
# Under the header.
_MOST_ROWS_IN_A_SHEET = 2**20 - 1
_LONGEST_CELL = 2**15 - 1


def require_writable_table(path: Path, row_count: int = 0) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise HarnessError(
            f"Cannot tell what to write in {path}. End it in {', '.join(_SUFFIXES)}."
        )
    if path.suffix.lower() == ".xlsx" and row_count > _MOST_ROWS_IN_A_SHEET:
        raise HarnessError(
            f"A sheet holds {_MOST_ROWS_IN_A_SHEET:,} rows, and {path} would have {row_count:,}. "
            "Write a .csv or a .jsonl."
        )
    require_writable_file(path)


def write_table(path: Path, header: Sequence[str], rows: Rows) -> None:
    """A row at a time, so that the rows need not all be in memory."""
    require_writable_table(path)
    suffix = path.suffix.lower()
    with atomic_writer(path) as stream:
        if suffix == ".xlsx":
            _write_workbook(stream, header, rows)
        elif suffix in (".csv", ".tsv"):
            lines = delimited_lines(header, rows, "," if suffix == ".csv" else "\t")
            stream.writelines(map(str.encode, lines))
        else:
            stream.writelines(map(str.encode, _json_pieces(header, rows, suffix == ".json")))


def delimited(header: Sequence[str], rows: Rows, delimiter: str) -> str:
    return "".join(delimited_lines(header, rows, delimiter))


def delimited_lines(header: Sequence[str], rows: Rows, delimiter: str) -> Iterator[str]:
    line, count = io.StringIO(), 0
    writer = csv.writer(line, delimiter=delimiter)
    # A header can be a user's text too.
    for row in chain([header], rows):
        cells = list(map(guarded, row))
        count += sum(map(is_not, cells, row))
        writer.writerow(cells)
        yield line.getvalue()
        line.seek(0)
        line.truncate()
    if count:
        log.warning(
            "%d cells begin as a formula does, so they get a leading apostrophe, which the harness "
            "takes off when it reads the file. For other programs, write .jsonl or .xlsx.",
            count,
        )


def _json_pieces(header: Sequence[str], rows: Rows, as_list: bool) -> Iterator[str]:
    start, between, end = ("[\n", ",\n", "\n]\n") if as_list else ("", "\n", "\n")
    yield start
    for number, row in enumerate(rows):
        record = json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False)
        yield between + record if number else record
    yield end


def text_cell(sheet: object, value: object) -> object:
    """What to append to an openpyxl sheet, so that a string is never taken for a formula."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if not isinstance(value, str):
        return value
    if len(value) > _LONGEST_CELL:
        log.warning(
            "A cell holds %s characters, so %s is cut there. Whole, it fits .csv or .jsonl.",
            f"{_LONGEST_CELL:,}",
            quoted(value, 30),
        )
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
    cell.data_type = "s"
    cell.quotePrefix = reads_as_formula(value)
    return cell


def _write_workbook(stream: BinaryIO, header: Sequence[str], rows: Rows) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in chain([header], rows):
        sheet.append([text_cell(sheet, value) for value in row])
    book.save(stream)
