"""A file's rows in batches, so that a large one need not fit in memory."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, TypeVar

from harness.errors import HarnessError
from harness.formats.archives import damaged
from harness.formats.delimited import Lines, delimited_rows
from harness.formats.documents import MEGABYTE, detect_text, read_bytes
from harness.formats.json_tables import (
    is_json_lines,
    read_json_table,
    table_from_columns,
    table_from_json,
)
from harness.formats.sheet import Row, Sheet
from harness.formats.tables import read_table

# A larger file is streamed, if its name says what it is.
WHOLE_FILE_BYTES = MEGABYTE
ENCODING_SAMPLE_BYTES = 8 * MEGABYTE
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")

Item = TypeVar("Item")
# Each call starts at the top again.
Batches = Callable[[], Iterator[Sheet]]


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
            yield from _numbered(table_from_columns(one.to_pydict(), str(path)) for one in batches)
    except (OSError, pyarrow.ArrowException) as error:
        raise damaged(str(path), "parquet file", error) from error


def _numbered(sheets: Iterable[Sheet]) -> Iterator[Sheet]:
    """With each one's records counted on from the last's."""
    numbers = count(1)
    for sheet in sheets:
        yield replace(sheet, rows=[Row(next(numbers), row.cells) for row in sheet.rows])
