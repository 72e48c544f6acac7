"""Reading a prediction file: each row's prediction, and which pair of the split it is for."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any

from harness.data.catalogue import Catalogue
from harness.data.roles import LABEL_SPELLINGS, Assignment
from harness.data.split import Pair, Split
from harness.data.task import Task
from harness.errors import HarnessError, Message, Problem, quoted, some_of
from harness.formats.sheet import Sheet
from harness.scoring.metrics import shortest_scores
from harness.submission.format import InvalidSubmissionError, bad_values, id_faults
from harness.submission.prediction_columns import (
    GOLD,
    ID,
    PREDICTION,
    SENTENCE,
    are_cut_from,
    parse_id,
    parse_prediction,
    parse_score,
    prediction_roles,
)
from harness.submission.prediction_values import (
    ScoredColumns,
    choose_scored,
    last_two_as_classes,
    scores_behind,
    why_scores_are_dropped,
)
from harness.submission.tool_outputs import read_tool_output
from harness.text.words import letters_and_digits

# A published file may have a garbled row or two.
_SHARE_THAT_MAY_BE_GARBLED = 0.02
# Keeps the search for swapped rows linear.
_MOST_COMPARED = 20

Cells = Sequence[str]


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
    # The pairs that the model gave no verdict on.
    unanswered: list[int]
    # What of the file was not used as its owner may expect.
    warnings: list[str]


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
    hint: Callable[[int], str] = lambda _: "",
) -> FilePredictions:
    """In the order of `split`, which `what` names in messages. `hint` adds to a wrong length."""
    output = read_tool_output(table)
    is_replaced = output.tool and column in table.header and column not in output.table.header
    roles = prediction_roles(output.table, None if is_replaced else column, split)
    if output.ends_in_classes and PREDICTION not in roles.named:
        scored = last_two_as_classes(roles.table)
    else:
        scored = choose_scored(roles, has_threshold=threshold is not None)
    reader = _Reader(roles, split, what)
    reader.check_widths()
    values = [reader.values(one, is_label=one == scored.label_column) for one in scored.columns]
    rows = list(zip(*values, strict=True))
    scores = list(map(scored.score, rows))
    if threshold is not None:
        labels = [int(score >= threshold) for score in scores]
    elif scored.label_column is not None:
        labels = [int(label) for label in values[0]]
    else:
        labels = [int(score > 0.5) for score in scores]
    order = reader.order(first_id, hint)
    if order is None:
        raise InvalidSubmissionError(table.source, reader.problems)

    checks = RowOrder(roles, split, what, order)
    gold_columns = checks.gold_columns(scored.columns, scores)
    reader.problems += checks.sentence_problems()
    reader.problems += checks.gold_problems(gold_columns)
    if reader.problems:
        raise InvalidSubmissionError(table.source, reader.problems)
    description, warnings = _describe(roles, scored, gold_columns, output.tool), []
    if scored.form == "labels":
        behind = scores_behind(labels, roles, scored.columns[0])
        scores = behind[1] if behind else []
        if behind:
            description += f" {roles.table.title(behind[0])} is kept as each pair's score."
        elif cause := why_scores_are_dropped(roles, scored.columns[0]):
            warnings.append(f"{table.source}: {cause}")
    else:
        scores = scored.unsaturated(rows)
    silent = set(output.unanswered)
    if silent:
        warnings.append(f"{table.source}: {len(silent):,} pairs have no verdict, so are wrong.")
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
        unanswered=[pair for pair, row in enumerate(order) if row in silent],
        warnings=warnings,
    )


def _describe(
    roles: Assignment, scored: ScoredColumns, gold_columns: Sequence[int], tool: str
) -> str:
    table, ids = roles.table, roles.columns[ID]
    read = scored.describe(table) + (f", {table.title(ids[0])} as id" if ids else "")
    matched = "by id" if ids else f"in order, from {table.place(table.rows[0])} on"
    if checked := [*roles.columns[SENTENCE], *gold_columns]:
        matched += f", and checked by {' and '.join(map(table.title, checked))}"
    elif not ids:
        matched += ", which nothing in it can confirm"
    source = f"{table.source}, which is {tool}," if tool else table.source
    return f"Reading {source} with {read}. Its rows are matched to the pairs {matched}."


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

    def order(self, first_id: int, hint: Callable[[int], str]) -> list[int] | None:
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
                f"{hint(count)} Give one for each pair."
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


def would_fit(count: int, catalogue: Catalogue) -> str:
    """A space, and a sentence that names the splits of that many pairs. Empty if none has."""
    fitting = []
    for task in map(catalogue.task, catalogue.names()):
        sizes = {split: _size(task, split, catalogue) for split in task.splits}
        fitting += [f"{task.name} {split}" for split, size in sizes.items() if size == count]
    return f" That many would fit {some_of(fitting, 5)}." if fitting else ""


def _size(task: Task, split: str, catalogue: Catalogue) -> int | None:
    """A user's own files are counted. Nothing is downloaded for it."""
    declared = task.splits[split].pairs
    if declared is not None or not task.is_own_file(split) or task.negatives_from:
        return declared
    try:
        return len(catalogue.split(task.sample_names[0], split))
    except HarnessError:
        # A fault in another split is not this file's problem.
        return None


@dataclass(frozen=True)
class RowOrder:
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

    def gold_columns(self, scored: Sequence[int], scores: Sequence[float]) -> list[int]:
        """Those so named that can check the order: no placeholders, and no predictions again."""
        columns = []
        for column in [] if self.split.hidden else self.roles.columns[GOLD]:
            cells = [cell.strip() for cell in self.roles.table.cells(column)]
            is_placeholder = len(set(cells) - {""}) < 2
            is_taken = column in (*scored, *self.roles.columns[ID])
            is_predicted = are_cut_from(list(map(parse_prediction, cells)), scores)
            if not (is_placeholder or is_taken or is_predicted):
                columns.append(column)
        return columns

    def gold_problems(self, columns: Sequence[int]) -> Iterator[Problem]:
        for column in columns:
            cells = [cell.strip() for cell in self.roles.table.cells(column)]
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
