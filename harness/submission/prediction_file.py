"""Reading a prediction file: each row's prediction, and which pair of the split it is for."""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import compress
from typing import Any

from harness.data.labels import LABEL_SPELLINGS
from harness.data.roles import Assignment
from harness.data.split import Split
from harness.errors import HarnessError, Message, Problem, quoted
from harness.formats.sheet import Sheet
from harness.scoring.pair_scores import shortest_scores
from harness.submission.evidence import Evidence
from harness.submission.prediction_columns import (
    ID,
    SENTENCE,
    parse_id,
    parse_prediction,
    parse_score,
    prediction_roles,
)
from harness.submission.prediction_values import Scored, choose_scored, scores_behind
from harness.submission.problems import InvalidSubmissionError, bad_values, id_faults


@dataclass(frozen=True)
class FilePredictions:
    labels: list[int]
    # At most one of the two. Scores that all lie from 0 to 1 are taken for probabilities.
    probabilities: list[float] | None
    scores: list[float] | None
    # Which columns were scored, and how the rows were matched to the pairs.
    description: str
    # Whether the file quotes its pairs, which proves that it was made for them.
    has_sentences: bool


def as_json_file(predictions: Any) -> bytes:
    """Objects are read as their JSON would be, so that they get every check that a file gets."""
    if hasattr(predictions, "reset_index"):
        predictions = _pandas_records(predictions)
    if isinstance(predictions, Mapping):
        predictions = {str(key): value for key, value in predictions.items()}
    return json.dumps(predictions, default=_plain).encode()


def _pandas_records(data: Any) -> Any:
    """The index says which pair a row is for, unless it only counts rows."""
    frame = data if hasattr(data, "columns") else data.to_frame("prediction")
    has_ids = any(ID.is_called(str(name)) for name in frame.columns)
    if list(frame.index) != list(range(len(frame))):
        names = [f"index level {level + 1}" for level in range(frame.index.nlevels)]
        names[0] = "the frame's index" if has_ids else "index"
        frame = frame.reset_index(names=names)
    return frame.to_dict("records")


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, Set):
        return list(value)
    raise HarnessError(f"{quoted(value)} is not a label. Give a list with 0 or 1 for each pair.")


def read_predictions(
    table: Sheet,
    split: Split,
    what: str,
    *,
    column: str | None = None,
    threshold: float | None = None,
    first_id: int = 0,
    would_fit: Callable[[int], str] = lambda _: "",
) -> FilePredictions:
    """In the order of `split`, which `what` names in messages. For `would_fit`, see lengths.py."""
    roles = prediction_roles(table, column, split)
    scored = choose_scored(roles, split, has_threshold=threshold is not None)
    reader = _Reader(roles, split, what)
    reader.check_widths()
    values = [reader.values(one, is_label=one == scored.label_column) for one in scored.columns]
    scores = [scored.score(row) for row in zip(*values, strict=True)]
    if threshold is not None:
        labels = [int(score >= threshold) for score in scores]
    elif scored.label_column is not None:
        labels = [int(label) for label in values[0]]
    else:
        labels = [int(score > 0.5) for score in scores]
    order = reader.order(first_id, would_fit)
    if order is None:
        raise InvalidSubmissionError(table.source, reader.problems)

    evidence = Evidence(roles, split, what, order)
    gold_columns = evidence.gold_columns(scored.columns)
    reader.problems += evidence.sentence_problems()
    reader.problems += evidence.gold_problems(gold_columns, scores)
    if reader.problems:
        raise InvalidSubmissionError(table.source, reader.problems)
    description = _describe(roles, scored, gold_columns)
    if scored.form == "labels":
        behind = scores_behind(labels, roles, scored.columns[0])
        scores = behind[1] if behind else []
        if behind:
            description += f" {roles.table.title(behind[0])} is kept as each pair's score."
    are_probabilities = all(0 <= score <= 1 for score in scores)
    kept = None
    if scores and all(map(math.isfinite, scores)):
        cut = 0.5 if threshold is None else threshold
        kept = shortest_scores([scores[row] for row in order], are_probabilities, cut)
    return FilePredictions(
        labels=[labels[row] for row in order],
        probabilities=kept if are_probabilities else None,
        scores=None if are_probabilities else kept,
        description=description,
        has_sentences=bool(roles.columns[SENTENCE]),
    )


def _describe(roles: Assignment, scored: Scored, gold_columns: Sequence[int]) -> str:
    table, ids = roles.table, roles.columns[ID]
    read = scored.describe(table) + (f", {table.title(ids[0])} as id" if ids else "")
    matched = "by id" if ids else f"in order, from {table.place(table.rows[0])} on"
    if checked := [*roles.columns[SENTENCE], *gold_columns]:
        matched += f", and checked by {' and '.join(map(table.title, checked))}"
    return f"Reading {table.source} with {read}. Its rows are matched to the pairs {matched}."


class _Reader:
    """The steps of reading one file. Each adds to `problems`, so that all are reported at once."""

    def __init__(self, roles: Assignment, split: Split, what: str) -> None:
        self.table, self.columns = roles.table, roles.columns
        self.split, self.what = split, what
        self.problems: list[Problem] = []

    def _report(self, place: str, message: str) -> None:
        self.problems.append(Problem(place, message))

    def _place(self, row: int) -> str:
        return self.table.place(self.table.rows[row])

    def check_widths(self) -> None:
        table = self.table
        if ragged := [(table.place(row), row.cells) for row in table.rows if table.overflows(row)]:
            self._report("rows", f"too many cells: {bad_values(ragged)}. Give each {table.width}.")

    def values(self, column: int, is_label: bool) -> list[float]:
        """Each row's label, or else its number."""
        cells = [cell.strip() for cell in self.table.cells(column)]
        parse = parse_prediction if is_label else parse_score
        parsed = {cell: parse(cell) for cell in set(cells)}
        bad = [(self._place(row), cell) for row, cell in enumerate(cells) if parsed[cell] is None]
        if bad:
            kind, fix = "a label", f"Use {LABEL_SPELLINGS}."
            if any(cell == "..." for _, cell in bad):
                fix = "The list was printed in short. Save it whole, such as with numpy.save."
            elif not is_label:
                kind, fix = "a number", "{threshold} needs a number in every row."
            elif any((parse_score(cell) or 0) % 1 for _, cell in bad):
                fix = (
                    "For probabilities, give {threshold}, such as 0.5 or one chosen on validation."
                )
            self._report(self.table.title(column), Message(f"not {kind}: {bad_values(bad)}.", fix))
        return [parsed[cell] or 0.0 for cell in cells]

    def order(self, first_id: int, would_fit: Callable[[int], str]) -> list[int] | None:
        """The row that holds each pair's prediction."""
        count, kept = len(self.table.rows), self.split.kept_rows
        # A file may answer every row of the task's source, with those that the task drops.
        if kept and count != len(kept):
            kept = None
        size = len(kept or self.split)
        if count != size:
            start = f", from {self._place(0)} on" if self.table.header or self.table.above else ""
            cause = (
                f"{count:,} predictions{start}, but {self.what} has {size:,} pairs."
                f"{would_fit(count)} Give one for each pair."
            )
            self._report("length", Message(cause, at_terminal="Check --task and --split."))
        order = self._order_by_id(size, first_id) if self.columns[ID] else list(range(count))
        if order is None or count != size:
            return None
        return list(compress(order, kept)) if kept else order

    def _order_by_id(self, size: int, first_id: int) -> list[int] | None:
        column = self.columns[ID][0]
        ids, bad = [], []
        for row, cell in enumerate(self.table.cells(column)):
            number = parse_id(cell)
            if number is not None:
                ids.append(number - first_id)
            else:
                bad.append((self._place(row), cell.strip()))
        messages = [f"not an id: {bad_values(bad)}. Use whole numbers."] if bad else []
        if not first_id and sorted(ids) == list(range(1, size + 1)):
            cause = f"ids run from 1 to {size}, and a pair's id is its position from 0."
            messages.append(Message(cause, "If 1 is the first pair, give {first_id} 1."))
        elif ids and (faults := id_faults(ids, size)):
            messages.append(f"after taking {first_id} from each, {faults}" if first_id else faults)
        for message in messages:
            self._report(self.table.title(column), message)
        return None if messages else sorted(range(size), key=lambda row: ids[row])
