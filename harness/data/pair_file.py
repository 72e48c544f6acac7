"""A user's file of pairs to label, a batch at a time, with whatever other columns it has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from harness.data.columns import Columns, corpus_roles, read_split, showing_first_rows
from harness.data.own_columns import OwnColumns
from harness.data.roles import SENTENCE1, SENTENCE2
from harness.data.sources import MAX_DATA_BYTES
from harness.data.split import Pair
from harness.formats.sheet import Sheet
from harness.formats.streaming import Batches, batched, read_in_batches

# More than any bundled test split has, so that one is batched for the model as `evaluate` does it.
BATCH_PAIRS = 50_000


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
        return sum(len(table.rows) for table in self._tables())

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
