"""From a corpus's table to its pairs and labels."""

import logging
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, compress, repeat

import numpy as np

from harness.config import CorpusOptions
from harness.data.roles import (
    LABEL,
    LABEL_SPELLINGS,
    RATER,
    SENTENCE1,
    SENTENCE2,
    Assignment,
    Role,
    assign_roles,
    labels_from_option,
    parse_label,
)
from harness.data.split import HIDDEN_LABEL, SPLIT_WORDS, Split
from harness.errors import HarnessError, UsageError, quoted, some_of
from harness.formats.sheet import SEARCH_ROWS, Sheet, column_key, parse_number, trimmed
from harness.records import Record

log = logging.getLogger(__name__)

_GROUP = Role("group")
_SPLIT = Role("split", "(data)?split|partition|subset|set|fold")
# A column of splits may have a few strays, which are then refused by their rows.
_MOST_SPLIT_VALUES = 6
_KEEP = Role("keep")
_NAME = re.compile(r"\w+([ .-]\w+)?")
# A corpus may name who labelled each pair, and repeat a few.
_MOST_RATINGS_A_PAIR = 1.05
_REMEDY = (
    "Head the columns sentence1, sentence2 and label, or give their names, or their numbers from "
    "1, with --columns FIRST,SECOND,LABEL or under `columns` in a task file."
)


class Keep(Record):
    """The rows that have something in a column: with a bound, a number within it."""

    column: str
    least: float | None = None
    under: float | None = None

    def rows(self, table: Sheet, column: int) -> list[bool]:
        cells = list(map(trimmed, table.cells(column)))
        if self.least is None and self.under is None:
            return list(map(bool, cells))
        least = -math.inf if self.least is None else self.least
        under = math.inf if self.under is None else self.under
        is_kept = []
        for row, cell in zip(table.rows, cells, strict=True):
            number = parse_number(cell)
            if cell and number is None:
                fault = f"{quoted(cell)} under {table.title(column)} is not a number."
                raise table.fault(row, f"{fault} Mend it, or `keep` in the task file.")
            is_kept.append(number is not None and least <= number < under)
        return is_kept


class ColumnNames(Record):
    """Each by its name, or its number from 1. One left as None is known by its common names."""

    sentence1: str | None = None
    sentence2: str | None = None
    label: str | None = None
    group: str | None = None
    tags: Sequence[str] = ()
    # The names of the columns of a file that has no header.
    header: Sequence[str] = ()
    # The column that names each row's split. With None, the whole file is one split.
    split: str | None = None


class Columns(ColumnNames):
    """All that says how a table is read."""

    # The task's own label values. None drops the row.
    labels: Mapping[str, int | None] = {}
    # Graded labels from here up are paraphrases, unless `labels` lists them.
    cut: float | None = None
    keep: Keep | None = None

    @classmethod
    def from_options(cls, options: CorpusOptions) -> "Columns":
        labels = labels_from_option(options.labels or "")
        names = options.columns.split(",") if options.columns else []
        if len(names) not in (0, 2, 3):
            raise UsageError("--columns takes FIRST,SECOND or FIRST,SECOND,LABEL.")
        roles = dict(zip(("sentence1", "sentence2", "label"), names, strict=False))
        return cls(labels=labels, cut=options.cut).replace(**roles)


def corpus_roles(table: Sheet, columns: Columns, labelled: bool = True) -> Assignment:
    if not (table.rows or table.header):
        raise HarnessError(f"{table.source} is empty. Give a header and a row for each pair.")
    named = {SENTENCE1: columns.sentence1, SENTENCE2: columns.sentence2}
    if labelled:
        named[LABEL] = columns.label
    if columns.group:
        named[_GROUP] = columns.group
    if columns.split:
        named[_SPLIT] = columns.split
    if columns.keep:
        named[_KEEP] = columns.keep.column
    named |= {_tag_role(tag): tag for tag in columns.tags}
    if columns.header:
        table = replace(table, header=columns.header)
    # Numbered columns may have no header, and then a pair further down must not pass for one.
    search_rows = 1 if (columns.sentence1 or "").strip().isdecimal() else SEARCH_ROWS
    return assign_roles(table, list(named), named, search_rows=search_rows)


def _tag_role(tag: str) -> Role:
    return Role(f"tag {tag}")


def _has_standard_names(table: Sheet, used: Mapping[Role, int]) -> bool:
    """Then there was nothing to choose."""
    roles = [role for role in (SENTENCE1, SENTENCE2, LABEL) if role in used]
    return all(table.name(used[role]) == role.name for role in roles)


def has_label_column(table: Sheet, columns: Columns) -> bool:
    return bool(corpus_roles(table, columns).columns[LABEL])


def present_tags(table: Sheet, columns: Columns) -> list[str]:
    found = corpus_roles(table, columns).columns
    return [tag for tag in columns.tags if found[_tag_role(tag)]]


def find_split_column(table: Sheet, columns: Columns) -> str | None:
    """One headed `split`, or one of any name, such as `fold`, that holds splits' names."""
    table = corpus_roles(table, columns).table
    for column, name in enumerate(table.header):
        values = {cell.strip().lower() for cell in table.cells(column)}
        named = len(values & SPLIT_WORDS.keys())
        is_evident = (
            named >= (1 if _SPLIT.is_called(name) else 2) and len(values) <= _MOST_SPLIT_VALUES
        )
        if column_key(name) == "split" or (is_evident and name.strip()):
            return name
    return None


def row_splits(roles: Assignment) -> list[str]:
    """The split that each row's cell names."""
    table, splits = roles.table, []
    column = roles.only(_SPLIT, "Check --split-column, or `columns.split` in the task file.")
    for row, cell in zip(table.rows, table.cells(column), strict=True):
        if cell.strip().lower() not in SPLIT_WORDS:
            raise table.fault(
                row,
                f"{quoted(cell)} under {table.title(column)} is not train, validation or test. "
                "Mend it, or pass --split-column none to have the splits drawn.",
            )
        splits.append(SPLIT_WORDS[cell.strip().lower()])
    return splits


def read_split(
    table: Sheet, columns: Columns, labelled: bool = True, name: str | None = None
) -> Split:
    """The rows of the split `name`, if a column names splits, or else all of them.

    Without `labelled`, any label column is ignored and every label is hidden.
    """
    roles = corpus_roles(table, columns, labelled)
    table = roles.table
    used = {role: roles.only(role, _REMEDY) for role in roles.columns}
    if len({used[SENTENCE1], used[SENTENCE2], used.get(LABEL)}) < 3:
        raise HarnessError(f"One column of {table.source} is given two roles. {_REMEDY}")
    if not (columns.sentence1 or _has_standard_names(table, used)):
        log.info("%s", roles.describe())
    table.refuse_ragged_rows(least_cells=1 + max(used.values()))
    if not labelled and not table.header and _starts_with_names(table, used):
        raise table.fault(
            table.rows[0], "this looks like a header. Give the columns by name, or remove the row."
        )
    if columns.split and name:
        table = _with_rows(table, [split == name for split in row_splits(roles)])
    labels = _labels_of_rows(table, used, columns, may_be_blank=name == "test")
    is_kept = [label is not None for label in labels]
    kept = _with_rows(table, is_kept)
    if not kept.rows:
        raise HarnessError(f"{table.source} has a header and no pairs. Add rows under it.")
    cells = {role: kept.cells(column) for role, column in used.items()}
    for role in (SENTENCE1, SENTENCE2):
        if not any(map(str.strip, cells[role])):
            title = table.title(used[role])
            raise HarnessError(f"{table.source} has nothing under {title}. Fill it.")
    return Split(
        pairs=list(zip(cells[SENTENCE1], cells[SENTENCE2], strict=True)),
        labels=np.array([label for label in labels if label is not None], np.int64),
        group_names=cells.get(_GROUP),
        tags={tag: cells[_tag_role(tag)] for tag in columns.tags},
        kept_rows=None if all(is_kept) else is_kept,
    )


def _starts_with_names(table: Sheet, used: Mapping[Role, int]) -> bool:
    """With labels, the header's would be refused. With none, only its look can tell it."""
    top = replace(table, rows=table.rows[:SEARCH_ROWS])
    if len(top.rows) < 2:
        return False
    for column in range(top.width):
        first, *rest = map(parse_number, top.cells(column))
        if first is None and None not in rest:
            return True
    firsts, seconds = (top.cells(used[role]) for role in (SENTENCE1, SENTENCE2))
    are_names = [
        bool(_NAME.fullmatch(first) and _NAME.fullmatch(second))
        for first, second in zip(firsts, seconds, strict=True)
    ]
    return are_names[0] and not any(are_names[1:])


def refuse_a_row_for_each_rater(table: Sheet, columns: Columns) -> None:
    """As Label Studio exports. Each pair would count several times, with labels that conflict."""
    roles = corpus_roles(table, columns, labelled=False)
    table = roles.table
    raters = [column for column, name in enumerate(table.header) if RATER.is_called(name)]
    sentences = [*roles.columns[SENTENCE1], *roles.columns[SENTENCE2]]
    if not raters or len(sentences) != 2:
        return
    ratings = set(zip(*map(table.cells, [*sentences, raters[0]]), strict=True))
    pairs = {rating[:2] for rating in ratings}
    if len(ratings) > _MOST_RATINGS_A_PAIR * len(pairs):
        raise HarnessError(
            f"{table.source} repeats its {len(pairs):,} pairs, with a row for each "
            f"{table.title(raters[0])}. Give each pair one label first: `harness human aggregate "
            "FILE -o labelled.csv` reads this layout."
        )


def _with_rows(table: Sheet, is_kept: Sequence[bool]) -> Sheet:
    return replace(table, rows=list(compress(table.rows, is_kept)))


def _labels_of_rows(
    table: Sheet, used: Mapping[Role, int], columns: Columns, may_be_blank: bool
) -> list[int | None]:
    """None drops a row. The label of a row that `keep` drops is never looked at."""
    is_kept = columns.keep.rows(table, used[_KEEP]) if columns.keep else [True] * len(table.rows)
    if table.rows and not any(is_kept):
        raise HarnessError(f"`keep` leaves no row of {table.source}. Mend it in the task file.")
    labels: Iterator[int | None] = repeat(HIDDEN_LABEL)
    if LABEL in used:
        labels = iter(_read_labels(_with_rows(table, is_kept), used[LABEL], columns, may_be_blank))
    return [next(labels) if kept else None for kept in is_kept]


def _read_labels(
    table: Sheet, column: int, columns: Columns, may_be_blank: bool
) -> list[int | None]:
    """None drops a row. -1 hides the labels only if every row has it, since it can mean "no"."""
    cells = list(map(trimmed, table.cells(column)))
    values = set(cells)
    if len(values) == 1 and cells[0] not in columns.labels:
        is_blank = may_be_blank and cells[0] in ("", "?")
        if is_blank or parse_number(cells[0]) == HIDDEN_LABEL:
            return [HIDDEN_LABEL] * len(cells)
    meanings = {**_meanings(values, columns), **columns.labels}
    for row, cell in zip(table.rows, cells, strict=True):
        if cell not in meanings:
            remedy = _label_remedy(columns)
            if not table.header and row is table.rows[0]:
                remedy += " If this is the header, give the columns by name."
            raise table.fault(row, f"{quoted(cell)} is not a label. {remedy}")
    return [meanings[cell] for cell in cells]


def _meanings(values: set[str], columns: Columns) -> dict[str, int | None]:
    """Of those values that are labels, although `columns.labels` doesn't spell them so."""
    # A spreadsheet or pandas turns 1 into 1.0.
    by_number = {parse_number(text): label for text, label in columns.labels.items()}
    meanings: dict[str, int | None] = {}
    for value in values:
        number = parse_number(value)
        if number is not None and number in by_number:
            meanings[value] = by_number[number]
        elif columns.cut is not None:
            if number is not None:
                meanings[value] = int(number >= columns.cut)
        elif not columns.labels and parse_label(value) is not None:
            meanings[value] = parse_label(value)
    return meanings


def _label_remedy(columns: Columns) -> str:
    allowed = some_of([quoted(known) for known in columns.labels]) or LABEL_SPELLINGS
    return (
        f"Use {allowed if columns.cut is None else 'numbers'}, or say what the labels mean with "
        "--labels or --cut, or under `labels` or `cut` in a task file."
    )


@contextmanager
def showing_first_rows(table: Sheet) -> Iterator[None]:
    """An error inside gains the table's first rows, from which its owner can tell what to say."""
    try:
        yield
    except HarnessError as error:
        rows = [table.header, *(row.cells for row in table.rows[:3])]
        lines = [
            "  " + some_of([quoted(cell, 24) for cell in cells], 10) for cells in rows if cells
        ]
        if not lines:
            raise
        raise HarnessError("\n".join([str(error), "Its first rows are:", *lines])) from error


def may_hold_labels(table: Sheet, columns: Columns, any_values: bool) -> bool:
    """Whether a column with no role holds labels or, with `any_values`, only a few values."""
    roles = corpus_roles(table, columns)
    taken = set(chain.from_iterable(roles.columns.values()))
    for column in set(range(roles.table.width)) - taken:
        cells = list(map(trimmed, roles.table.cells(column)))
        values = set(cells)
        is_few = 1 < len(values) <= max(2, len(cells) / 2)
        if None not in map(parse_label, values) or (any_values and is_few):
            return True
    return False
