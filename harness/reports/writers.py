"""A table as plain text, CSV, Markdown or LaTeX. Whatever a cell holds stays text."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from harness.errors import UsageError
from harness.formats.writing import delimited
from harness.reports.latex import as_latex
from harness.reports.table import Number, Rank, Table, Value

SUFFIXES = {".csv": "csv", ".md": "markdown", ".tex": "latex"}


def as_text(table: Table) -> str:
    """Plain columns that are never cut or wrapped, so they can be piped and pasted."""
    lines = [[" ".join(cell.split()) for cell in row] for row in (table.header, *table.texts)]
    # On the screen, a vowel sign takes no column and an ideograph takes two.
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines)


def as_csv(table: Table) -> str:
    def cell(value: Value) -> object:
        if isinstance(value, Rank):
            # A spreadsheet would make a date of 1-3.
            return " to ".join(map(str, dict.fromkeys(value)))
        if isinstance(value, Number):
            # As text, a figure with a sign would be escaped like a formula.
            return str(value) if value.remark else Decimal(f"{value.value:z.{value.digits}f}")
        return value

    # Excel reads a CSV as UTF-8 only if it starts with this mark.
    return "\ufeff" + delimited(table.header, [list(map(cell, row)) for row in table.rows], ",")


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_{}\[\]<>#!|~&$@:])", r"\\\1", " ".join(text.split()))


def as_markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(markdown_text, cells))} |"

    lines = "\n".join(map(line, [table.header, ["---"] * len(table.header), *table.texts]))
    return f"### {markdown_text(table.title)}\n\n{lines}\n\n{markdown_text(table.note)}\n"


WRITERS: dict[str, Callable[[Table], str]] = {
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}


def table_format(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"End --output in one of {', '.join(SUFFIXES)}.")
    return SUFFIXES[path.suffix.lower()]
