"""A table as LaTeX that needs only booktabs."""

import logging
import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import regex

from harness.reports.table import Number, Table, text_of

log = logging.getLogger(__name__)


_ESCAPES = str.maketrans(
    {
        "&": r"\&",
        "%": r"\%",
        "$": r"\$",
        "#": r"\#",
        "_": r"\_",
        "{": r"\{",
        "}": r"\}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        # After the \\ that ends a row, these would be read as its arguments.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        # After ! or ?, it would turn that sign upside down.
        "`": "{}`",
    }
)

# What pdfLaTeX can set with no package: Latin letters, and common punctuation.
_BEYOND_PDFLATEX = re.compile(r"[^\s!-~¡-ſ–—‘’“”†‡…]")

# Widths are in digits, of which two make an em. These are ACL's column in \small, an `article`
# page in \small, and that page in \scriptsize, which holds as much as an ACL page does in \small.
_COLUMN, _PAGE, _WIDEST = 43, 70, 82
_GAP = 1.4
# Longer text wraps where a table needs the room.
_NARROWEST_TEXT = 17
# Bold type is this much wider, and so are most words.
_STRETCH = 1.16
# What a page holds of rows and of the caption, and how many letters a line of that has.
_LINES_IN_A_FLOAT, _CAPTION_LINE = 38, 80
# In the room of one line of \small.
_SCRIPTSIZE_LINES = 1.3
_LONGEST_CAPTION = 1200


class _Column(NamedTuple):
    number: int
    heading: list[str]
    width: float
    is_numeric: bool

    @property
    def least_width(self) -> float:
        return self.width if self.is_numeric else min(self.width, _NARROWEST_TEXT)


def as_latex(table: Table) -> str:
    """More columns or rows than a page holds go on in another float."""
    bold = "Bold rows are beaten by no other in paired tests. " if table.bold_rows else ""
    caption = f"{table.title}. {bold}{table.note}"
    end = (
        caption.rfind(". ", 0, _LONGEST_CAPTION) + 1 if caption[_LONGEST_CAPTION:] else len(caption)
    )
    captions = chain([caption[:end]], repeat(f"{table.title}, continued."))
    parts = [
        _float(table, columns, rows, next(captions))
        for columns in _blocks(table)
        for rows in _rows_of_floats(table, columns, _LINES_IN_A_FLOAT - end // _CAPTION_LINE)
    ]
    if rest := caption[end:]:
        remarks = _breakable(f"More on the table of {table.title}: {rest}")
        parts.append(rf"{{\small\raggedright {remarks}\par}}")
    text = "\n\n".join(parts)
    if _BEYOND_PDFLATEX.search(text):
        log.warning(
            "The table has letters that pdfLaTeX can't set. Compile it with XeLaTeX or LuaLaTeX, "
            "and give fontspec a font that has them."
        )
    return r"% Needs \usepackage{booktabs}." + f"\n{text}\n"


def _blocks(table: Table) -> list[list[_Column]]:
    """Each repeats the columns that name the rows."""
    columns = [_column(table, number) for number in range(len(table.header))]
    labels = columns[: table.label_columns]
    blocks = [list(labels)]
    for column in columns[len(labels) :]:
        if (
            blocks[-1] != labels
            and _total(one.least_width for one in [*blocks[-1], column]) > _WIDEST
        ):
            blocks.append(list(labels))
        blocks[-1].append(column)
    return blocks


def _rows_of_floats(table: Table, columns: Sequence[_Column], room: int) -> list[list[int]]:
    """`room` is in lines, of which a row takes several where its text wraps."""
    wrapped, taken = _wrapping(columns)
    page = _PAGE
    if _total(column.least_width for column in columns) > _PAGE:
        page, room = _WIDEST, int(room * _SCRIPTSIZE_LINES)
    letters = int(max((page - taken) / max(len(wrapped), 1), _NARROWEST_TEXT) / _STRETCH)
    floats: list[list[int]] = [[]]
    used = 0
    for number, row in enumerate(table.rows):
        texts = [text_of(row[column.number]) for column in wrapped]
        lines = max([1, *(len(textwrap.wrap(text, letters)) for text in texts)])
        if floats[-1] and used + lines > room:
            floats.append([])
            used = 0
        floats[-1].append(number)
        used += lines
    return floats


def _wrapping(columns: Sequence[_Column]) -> tuple[list[_Column], float]:
    """The columns whose text wraps, and the width that the others take."""
    is_too_wide = _total(column.width for column in columns) > _PAGE
    wrapped = [one for one in columns if is_too_wide and one.least_width < one.width]
    return wrapped, _total(0 if column in wrapped else column.width for column in columns)


def _column(table: Table, number: int) -> _Column:
    values = [row[number] for row in table.rows if text_of(row[number])]
    is_numeric = all(isinstance(value, int | Number) for value in values)
    longest = max(map(len, map(text_of, values)), default=0)
    heading = textwrap.wrap(table.header[number], min(max(longest, 9), _NARROWEST_TEXT - 3)) or [""]
    return _Column(number, heading, _STRETCH * max(longest, *map(len, heading)), is_numeric)


def _total(widths: Iterable[float]) -> float:
    return sum(width + _GAP for width in widths) - _GAP


def _float(table: Table, columns: Sequence[_Column], rows: Sequence[int], caption: str) -> str:
    width = _total(column.width for column in columns)
    least = _total(column.least_width for column in columns)
    wrapped, taken = _wrapping(columns)
    # In a paper of two columns, the starred one spans both.
    environment = "table" if width <= _COLUMN else "table*"
    # Those that wrap share what the others leave of the line.
    paragraph = rf"p{{\dimexpr(\linewidth-{taken / 2:.1f}em)/{len(wrapped)}\relax}}"
    alignments = [
        paragraph if one in wrapped else "r" if one.is_numeric else "l" for one in columns
    ]

    def line(number: int) -> str:
        cells = []
        for column in columns:
            text = text_of(table.rows[number][column.number])
            cell = _breakable(text) if column in wrapped else _escaped(text)
            cell = rf"\textbf{{{cell}}}" if cell and number in table.bold_rows else cell
            cells.append(rf"\raggedright {cell}" if cell and column in wrapped else cell)
        # \raggedright redefines \\.
        return " & ".join(cells) + (r" \tabularnewline" if columns[-1] in wrapped else r" \\")

    too_narrow = rf"\ifdim\linewidth<{least / 2:.1f}em\scriptsize\fi" if least > _PAGE else ""
    lines = [
        rf"\begin{{{environment}}}",
        rf"\centering\small\sloppy{too_narrow}",
        rf"\setlength{{\tabcolsep}}{{{_GAP / 4}em}}",
        rf"\begin{{tabular}}{{@{{}}{''.join(alignments)}@{{}}}}",
        r"\toprule",
        " & ".join(map(_heading, columns)) + r" \\",
        r"\midrule",
        *map(line, rows),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\small\caption{{{_breakable(caption)}}}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines)


def _heading(column: _Column) -> str:
    if len(column.heading) == 1:
        return _escaped(column.heading[0])
    stacked = r"\\".join(rf"\strut {_escaped(line)}" for line in column.heading)
    return rf"\shortstack[{'r' if column.is_numeric else 'l'}]{{{stacked}}}"


def _escaped(text: str) -> str:
    plain = regex.sub(r"\p{Cc}", "", " ".join(text.split()))
    # Two hyphens would be set as a dash.
    return re.sub(r"-(?=-)", "-{}", plain.translate(_ESCAPES))


def _breakable(text: str) -> str:
    """Escaped. A long word may break after a separator, or else after every eight letters."""
    words = []
    for word in text.split():
        is_long = len(word) > _NARROWEST_TEXT
        pieces = regex.findall(r"\X{1,14}?[-/+_:,=]|\X{1,8}", word) if is_long else [word]
        words.append(r"\allowbreak{}".join(map(_escaped, pieces)))
    return " ".join(words)
