"""Any file of rows (CSV, TSV, JSON, parquet, xlsx, npy) as a `Sheet`, whole or in batches."""

import gzip
import io
import logging
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, TypeVar

from harness.errors import HarnessError, quoted, some_of
from harness.formats.delimited import Lines, delimited_rows
from harness.formats.documents import (
    MEGABYTE,
    damaged,
    decode,
    detect_text,
    gunzip,
    is_gzip,
    is_zip,
    open_zip,
    parse_json,
    read_bytes,
)
from harness.formats.json_tables import (
    cell_text,
    holds_values,
    is_json_lines,
    read_json_table,
    table_from_columns,
    table_from_json,
    with_stored_index,
)
from harness.formats.sheet import Row, Sheet, without_blanks

log = logging.getLogger(__name__)


# A workbook's tab of this name holds no data.
INSTRUCTIONS_SHEET = "Instructions"
_NOTES_TITLE = re.compile(r"(?i)\s*(notes?|read ?me|info|about|legend|comments)\s*")
_XML = re.compile(r"\s*<\?xml\b")
_LONGEST_NOTES = 30
_PARQUET, _OLD_EXCEL, _NUMPY = b"PAR1", b"\xd0\xcf\x11\xe0", b"\x93NUMPY"

# A larger file is streamed, if its name says what it is.
WHOLE_FILE_BYTES = MEGABYTE
ENCODING_SAMPLE_BYTES = 8 * MEGABYTE
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")

Item = TypeVar("Item")
# Each call starts at the top again.
Batches = Callable[[], Iterator[Sheet]]


def read_table(content: bytes, source: str, literal_tabs: bool = False) -> Sheet:
    """`literal_tabs` reads tab-separated text in which a quote is an ordinary character."""
    if is_gzip(content):
        content = gunzip(content, source)
    if content.startswith(_PARQUET):
        return _read_parquet(content, source)
    if content.startswith(_NUMPY):
        return _read_array(content, source)
    if is_zip(content):
        return _read_workbook(content, source)
    if content.startswith(_OLD_EXCEL):
        raise HarnessError(f"{source} is an old .xls workbook. Save it as .xlsx or CSV.")
    text = decode(content, source)
    if _XML.match(text) or source.lower().endswith(".xml"):
        raise HarnessError(
            f"{source} is XML, in which each corpus has a layout of its own. Make a CSV of it, "
            "such as with pandas.read_xml(FILE, xpath='//pair').to_csv('pairs.csv')."
        )
    if holds_values(text, source) and not literal_tabs:
        return read_json_table(text, source)
    lines = io.StringIO(text, newline="").readlines()
    return Sheet(source, list(delimited_rows(lambda: lines, source, literal_tabs)()))


def read_json_object(content: bytes, source: str) -> tuple[dict[str, Any], list[str]] | None:
    """If the file is one JSON object: that, and the keys that it repeats."""
    if is_zip(content) or is_gzip(content) or content.startswith((_PARQUET, _OLD_EXCEL, _NUMPY)):
        return None
    text = decode(content, source)
    if not re.match(r"\s*\{", text) or is_json_lines(text):
        return None
    return parse_json(text, source)


def _read_array(content: bytes, source: str) -> Sheet:
    import numpy

    try:
        array = numpy.load(io.BytesIO(content), allow_pickle=False)
    except (EOFError, MemoryError, ValueError) as error:
        raise damaged(source, "array of plain numbers or strings", error) from error
    return table_from_json(array.tolist(), source)


def _read_parquet(content: bytes, source: str) -> Sheet:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(io.BytesIO(content)).read()
        columns = _flat_columns(table)
    except (pyarrow.ArrowException, OSError) as error:
        raise damaged(source, "parquet file", error) from error
    # pandas keeps an evenly spaced index, such as a reversed frame's, outside the columns.
    for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict):
            ids = range(index["start"], index["stop"], index["step"])
            columns = with_stored_index(columns, ids) if len(ids) == len(table) else columns
    return table_from_columns(columns, source)


def _flat_columns(table: Any) -> Mapping[str, Sequence[Any]]:
    """A nested field is called `a.b`."""
    import pyarrow

    while any(map(pyarrow.types.is_struct, table.schema.types)):
        table = table.flatten()
    return dict(table.to_pydict())


def _read_workbook(content: bytes, source: str) -> Sheet:
    import openpyxl

    open_zip(content, source)  # For its limits.
    try:
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = {sheet.title: _sheet_rows(sheet) for sheet in workbook.worksheets}
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise damaged(source, "xlsx workbook", error) from error
    filled = {title: rows for title, rows in sheets.items() if rows}
    if len(filled) > 1:
        filled.pop(INSTRUCTIONS_SHEET, None)
    return Sheet(source, _data_sheet(filled, source) if filled else [], "row")


def _data_sheet(sheets: dict[str, list[Row]], source: str) -> list[Row]:
    """The longest sheet, provided that every other one is notes."""
    titles = [title for title in sheets if not _NOTES_TITLE.fullmatch(title)] or list(sheets)
    longest = max(titles, key=lambda title: len(sheets[title]))
    tables = [one for one in titles if one == longest or not _is_note(sheets[one], sheets[longest])]
    if len(tables) > 1:
        listed = some_of([quoted(title) for title in tables])
        raise HarnessError(
            f"{source} has several filled sheets: {listed}. Keep one, save each as a file of its "
            "own, or name a sheet that holds no data Notes."
        )
    if len(sheets) > 1:
        log.info(
            "Reading the sheet %s of %s, and taking the rest as notes.", quoted(longest), source
        )
    return sheets[longest]


def _is_note(rows: list[Row], data: list[Row]) -> bool:
    """A few lines that could not be more of the data."""
    width = len(rows[0].cells)
    is_short = len(rows) <= min(_LONGEST_NOTES, len(data) / 2)
    return is_short and (width == 1 or width != len(data[0].cells))


def _sheet_rows(sheet: Any) -> list[Row]:
    # The stored dimensions are often wrong, and would cut the sheet short.
    sheet.reset_dimensions()
    numbered = enumerate(sheet.iter_rows(values_only=True), 1)
    rows = without_blanks(Row(number, list(map(cell_text, cells))) for number, cells in numbered)
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(number, cells + [""] * (width - len(cells))) for number, cells in rows]


def read_in_batches(path: Path, size: int, whole_file_limit: int) -> Batches:
    """The rows that `read_table` gives, `size` at a time."""
    name = path.name.lower()
    if path.is_file() and path.stat().st_size > WHOLE_FILE_BYTES:
        if name.endswith(".parquet"):
            return partial(_parquet_batches, path, size)
        if name.removesuffix(".gz").endswith(_TEXT_SUFFIXES):
            return _text_batches(path, size)
    whole = read_table(read_bytes(path, whole_file_limit), str(path))
    sheets = [replace(whole, rows=rows) for rows in batched(whole.rows, size)]
    return partial(iter, sheets or [whole])


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _text_batches(path: Path, size: int) -> Batches:
    source = str(path)
    with _open(path) as stream:
        start = stream.read(ENCODING_SAMPLE_BYTES)
    # At a line's end and an even length, so that no character of UTF-8 or UTF-16 is cut in two.
    end = start.rfind(b"\n") if len(start) == ENCODING_SAMPLE_BYTES else len(start)
    text = detect_text(start[: end + end % 2], source)
    lines = partial(_lines, path, text.encoding)
    if is_json_lines(str(text).lstrip("\ufeff")):
        return _json_batches(lines, size, source)
    rows = delimited_rows(lines, source)
    return lambda: (Sheet(source, batch) for batch in batched(rows(), size))


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield stream
    except (EOFError, OSError, zlib.error) as error:
        raise damaged(str(path), "file", error) from error
    except UnicodeDecodeError as error:
        raise HarnessError(f"{path} changes its encoding half-way. Save it as UTF-8.") from error


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with _open(path) as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        yield text.readline().lstrip("\ufeff")
        yield from text


def _json_batches(lines: Lines, size: int, source: str) -> Batches:
    def sheets() -> Iterator[Sheet]:
        for number, batch in enumerate(batched(lines(), size)):
            # Blank lines stand for the earlier batches, so that a fault gets its line's number.
            yield read_json_table("\n" * (number * size) + "".join(batch), source, by_line=True)

    # Any record may bring a new key.
    header = list(dict.fromkeys(chain.from_iterable(sheet.header for sheet in sheets())))
    return lambda: _numbered(_under(header, sheet) for sheet in sheets())


def _under(header: list[str], sheet: Sheet) -> Sheet:
    if list(sheet.header) == header:
        return sheet
    records = [dict(zip(sheet.header, row.cells, strict=False)) for row in sheet.rows]
    return table_from_json([dict.fromkeys(header) | record for record in records], sheet.source)


def _parquet_batches(path: Path, size: int) -> Iterator[Sheet]:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=MEGABYTE, pre_buffer=False) as file:
            batches = file.iter_batches(size, use_threads=False)
            tables = (_flat_columns(pyarrow.table(one)) for one in batches)
            yield from _numbered(table_from_columns(one, str(path)) for one in tables)
    except (OSError, pyarrow.ArrowException) as error:
        raise damaged(str(path), "parquet file", error) from error


def _numbered(sheets: Iterable[Sheet]) -> Iterator[Sheet]:
    """With each one's records counted on from the last's."""
    numbers = count(1)
    for sheet in sheets:
        yield replace(sheet, rows=[Row(next(numbers), row.cells) for row in sheet.rows])
