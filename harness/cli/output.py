"""Printing. Results go to stdout, all else to stderr, and users' text stays text."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from harness.reports.table import Table, Value
from harness.reports.writers import as_text


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "\ufffd", text)


def say(text: str = "") -> None:
    print(printable(text))


def print_file(text: str) -> None:
    """A file's text, without the byte-order mark and line ends that are there for spreadsheets."""
    say(text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n"))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str))


def print_rows(header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    say(as_text(Table("", header, list(rows))))


def print_table(table: Table) -> None:
    """With its title and its note. One with no rows prints nothing."""
    if table.rows:
        say(f"{table.title}\n{as_text(table)}")
        say(f"{table.note}\n" if table.note else "")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = {logging.WARNING: "Warning: ", logging.ERROR: "Failed: "}.get(record.levelno, "")
        return prefix + printable(record.getMessage())


@contextmanager
def log_to_stderr() -> Iterator[None]:
    logger, handler = logging.getLogger("harness"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
