"""A user's file of pairs, with the columns of its own that go into what the harness writes."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from harness.data.catalogue import Catalogue
from harness.data.checks import missing_sentences
from harness.data.columns import Columns, corpus_roles, read_split, row_splits, showing_first_rows
from harness.data.roles import SENTENCE1, SENTENCE2, Assignment
from harness.data.sources import MAX_DATA_BYTES, read_sources
from harness.data.split import Pair
from harness.formats.sheet import Row, Sheet
from harness.formats.tables import Batches, batched, read_in_batches

log = logging.getLogger(__name__)

# More than any bundled test split has, so that one is batched for the model as `evaluate` does it.
BATCH_PAIRS = 50_000


@dataclass(frozen=True)
class OwnColumns:
    # Each column's place in the file, by the name that it is written under.
    places: dict[str, int]

    @classmethod
    def of(cls, roles: Assignment, reserved: Sequence[str]) -> "OwnColumns":
        """All but those that are written anyway. One with a `reserved` name gets a prefix."""
        table, written = roles.table, set()
        for role, columns in roles.columns.items():
            if role.name in reserved:
                written |= {column for column in columns if table.name(column) in ("", role.name)}
        places: dict[str, int] = {}
        for column in sorted(set(range(table.width)) - written):
            name = table.name(column) if table.name(column).strip() else f"column {column + 1}"
            while name in reserved or name in places:
                name = f"input_{name}"
            places[name] = column
        return cls(places)

    def cells(self, row: Row) -> list[str]:
        return [row.cells[at] if at < len(row.cells) else "" for at in self.places.values()]


def own_cells_of_split(
    task_name: str, split_name: str, reserved: Sequence[str], catalogue: Catalogue
) -> list[dict[str, str]]:
    """For each pair, by column. Only a split that is read from the user's own file has any."""
    task, pairs = catalogue.task(task_name), catalogue.split(task_name, split_name).pairs
    if not task.is_own_file(split_name):
        return [{}] * len(pairs)
    in_file = _rows_in_file(task_name, split_name, reserved, catalogue)
    if [pair for pair, _ in in_file] == list(pairs):
        return [cells for _, cells in in_file]
    # The split was drawn from the file, or leaves rows out, so a pair's text finds its rows.
    by_pair: dict[Pair, list[dict[str, str]]] = {}
    for pair, cells in in_file:
        by_pair.setdefault(pair, []).append(cells)
    return [_joined(by_pair.get(pair, [])) for pair in pairs]


def _rows_in_file(
    task_name: str, split_name: str, reserved: Sequence[str], catalogue: Catalogue
) -> list[tuple[Pair, dict[str, str]]]:
    task, found = catalogue.task(task_name), []
    is_drawn = task.draw is not None and split_name in task.draw.shares
    for table in read_sources(task, split_name, catalogue.locations):
        roles = corpus_roles(table, task.columns)
        own, rows = OwnColumns.of(roles, reserved), roles.table.rows
        (first,), (second,) = roles.columns[SENTENCE1], roles.columns[SENTENCE2]
        is_divided = task.columns.split and not is_drawn
        splits = row_splits(roles) if is_divided else [split_name] * len(rows)
        for row, split in zip(rows, splits, strict=True):
            if split == split_name:
                cells = dict(zip(own.places, own.cells(row), strict=True))
                found.append(((row.cells[first], row.cells[second]), cells))
    return found


def _joined(rows: Sequence[dict[str, str]]) -> dict[str, str]:
    """Of the rows that have one pair, each column's distinct values."""
    values: dict[str, dict[str, None]] = {}
    for cells in rows:
        for name, cell in cells.items():
            values.setdefault(name, {})[cell] = None
    return {name: " | ".join(distinct) for name, distinct in values.items()}


class PairBatch(NamedTuple):
    pairs: Sequence[Pair]
    # For each pair, its cells in the user's own columns.
    own_cells: Sequence[Sequence[str]]


@dataclass(frozen=True)
class PairFile:
    sheets: Batches
    # With its header, blank if it has none, and no rows.
    layout: Sheet
    # The rows above the first pair.
    skipped: int
    sentence_columns: tuple[int, int]
    own: OwnColumns

    @classmethod
    def open(cls, path: Path, columns: Columns, reserved: Sequence[str]) -> "PairFile":
        """`reserved` names the columns that the file's own will stand beside."""
        sheets = read_in_batches(path, BATCH_PAIRS, MAX_DATA_BYTES)
        top = next(sheets())
        with showing_first_rows(top):
            read_split(top, columns, labelled=False)
        roles = corpus_roles(top, columns, labelled=False)
        table, (first,), (second,) = roles.table, roles.columns[SENTENCE1], roles.columns[SENTENCE2]
        layout = replace(table, rows=[], header=table.header or [""] * table.width)
        own = OwnColumns.of(roles, reserved)
        return cls(sheets, layout, len(top.rows) - len(table.rows), (first, second), own)

    def checked_count(self) -> int:
        """How many pairs it has. A faulty row is refused now, and not after hours of labelling."""
        sizes = []

        def pairs() -> Iterator[Pair]:
            for table in self._tables():
                sizes.append(len(table.rows))
                yield from zip(*map(table.cells, self.sentence_columns), strict=True)

        for sign in missing_sentences(pairs()):
            log.warning("%s: %s", self.layout.source, sign)
        return sum(sizes)

    def batches(self) -> Iterator[PairBatch]:
        first, second = self.sentence_columns
        for table in self._tables():
            pairs = list(zip(table.cells(first), table.cells(second), strict=True))
            yield PairBatch(pairs, [self.own.cells(row) for row in table.rows])

    def _tables(self) -> Iterator[Sheet]:
        every_row = chain.from_iterable(sheet.rows for sheet in self.sheets())
        for rows in batched(islice(every_row, self.skipped, None), BATCH_PAIRS):
            table = replace(self.layout, rows=rows)
            table.refuse_ragged_rows(least_cells=1 + max(self.sentence_columns))
            yield table
