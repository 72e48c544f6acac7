"""Whether all that a prediction file says of its rows agrees with the split."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from harness.data.roles import Assignment
from harness.data.split import Pair, Split
from harness.errors import Message, Problem
from harness.submission.prediction_columns import (
    GOLD,
    ID,
    PREDICTION,
    SENTENCE,
    are_cut_from,
    contents_of,
    parse_prediction,
)
from harness.text.normalization import letters_and_digits

# A published file may have a garbled row or two.
_SHARE_THAT_MAY_BE_GARBLED = 0.02
# Keeps the search for swapped rows linear.
_MOST_COMPARED = 20

Cells = Sequence[str]


@dataclass(frozen=True)
class Evidence:
    roles: Assignment
    split: Split
    # What messages call the split.
    what: str
    # The row that holds each pair's prediction.
    order: Sequence[int]

    def sentence_problems(self) -> Iterator[Problem]:
        columns = self.roles.columns[SENTENCE]
        if not columns:
            return
        cells = list(zip(*map(self.roles.table.cells, columns), strict=True))
        matched = zip(self.order, self.split.pairs, strict=True)
        differing = {row: pair for row, pair in matched if not _are_from(cells[row], pair)}
        rows = list(differing)
        if 0 < len(rows) <= _SHARE_THAT_MAY_BE_GARBLED * len(self.split):
            rows = self._misplaced(differing, cells)
        if rows:
            way_out = "If you rewrote the text on purpose, remove the sentence columns."
            yield self._problem("sentences", rows, "pairs", way_out)

    def _misplaced(self, differing: Mapping[int, Pair], cells: Sequence[Cells]) -> list[int]:
        """Those of the rows that are not garbled, but another pair's."""
        known = set(map(letters_and_digits, chain.from_iterable(self.split.pairs)))
        unanswered = list(differing.values())[:_MOST_COMPARED]
        misplaced = []
        for row in differing:
            is_known = known.issuperset(map(letters_and_digits, cells[row]))
            if is_known or any(_are_from(cells[row], pair) for pair in unanswered):
                misplaced.append(row)
        return misplaced

    def gold_columns(self, scored: Sequence[int]) -> list[int]:
        """Those so named and, if only position matches the rows, any with the gold labels' sum."""
        roles, columns = self.roles, list(self.roles.columns[GOLD])
        if not roles.columns[SENTENCE] and list(self.order) == sorted(self.order):
            for column in contents_of(roles).labels if roles.table.width > 1 else []:
                labels = [parse_prediction(cell) for cell in roles.table.cells(column)]
                is_named = column in columns or PREDICTION.is_called(roles.table.name(column))
                if not is_named and labels.count(1) == self.split.labels.sum():
                    columns.append(column)
        taken = {*scored, *roles.columns[ID]}
        return [] if self.split.hidden else [column for column in columns if column not in taken]

    def gold_problems(self, columns: Sequence[int], scores: Sequence[float]) -> Iterator[Problem]:
        for column in columns:
            cells = [cell.strip() for cell in self.roles.table.cells(column)]
            is_placeholder = len(set(cells) - {""}) < 2
            if is_placeholder or are_cut_from(list(map(parse_prediction, cells)), scores):
                continue
            if differing := self._rows_against_gold(cells):
                way_out = "If the column holds predictions, choose it with {column}, or remove it."
                title = self.roles.table.title(column)
                yield self._problem(title, differing, "gold labels", way_out)

    def _rows_against_gold(self, cells: Sequence[str]) -> list[int]:
        """A corpus's own spelling, such as NP, stands for the label that it most often meets."""
        matched = zip(self.order, self.split.labels.tolist(), strict=True)
        filled = [(row, gold) for row, gold in matched if cells[row]]
        met: dict[str, Counter[int]] = defaultdict(Counter)
        for row, gold in filled:
            met[cells[row]][gold] += 1
        meanings = {}
        for cell, counts in met.items():
            label = parse_prediction(cell)
            meanings[cell] = counts.most_common(1)[0][0] if label is None else label
        return [row for row, gold in filled if meanings[cells[row]] != gold]

    def _problem(self, place: str, rows: Sequence[int], things: str, way_out: str) -> Problem:
        table = self.roles.table
        cause = (
            f"{len(rows):,} rows, such as {table.place(table.rows[rows[0]])}, are not the {things} "
            f"that {self.what} has there, so the rows are not in the split's order. Keep its "
            "order, or add the `index` column of the exported pairs."
        )
        export = "`harness tasks --export` writes them."
        return Problem(place, Message(cause, way_out, at_terminal=export))


def _are_from(cells: Sequence[str], pair: Pair) -> bool:
    """In either order, however they were tokenised, and with or without other text around them."""
    if cells == pair or (len(cells) == 1 and cells[0] in pair):
        return True
    sentences = list(map(letters_and_digits, pair))
    unmatched = Counter(map(letters_and_digits, cells)) - Counter(sentences)
    return all(sentences[0] in cell and sentences[1] in cell for cell in unmatched)
