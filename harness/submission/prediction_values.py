"""What a prediction file predicts: labels, scores, a label's confidence, or a score a class."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from harness.data.roles import Assignment
from harness.data.split import Split
from harness.errors import Message
from harness.formats.sheet import Sheet
from harness.submission.prediction_columns import (
    GOLD,
    PREDICTION,
    SCORE,
    Contents,
    are_cut_from,
    contents_of,
    parse_prediction,
    parse_score,
)

_REMEDY = Message("", "Choose one with {column}: its name, or its number from 1.")
_DESCRIPTIONS = {
    "labels": "{} as prediction",
    "scores": "{} as score",
    "confidence": "{} as prediction, {} as the confidence in it",
    "probabilities": "{} and {} as the probabilities of no paraphrase and paraphrase",
    "logits": "{} and {} as the logits of no paraphrase and paraphrase",
}


@dataclass(frozen=True)
class ScoredColumns:
    """The columns that are scored, in the order that their description names them."""

    form: Literal["labels", "scores", "confidence", "probabilities", "logits"]
    columns: Sequence[int]

    @property
    def label_column(self) -> int | None:
        return self.columns[0] if self.form in ("labels", "confidence") else None

    def describe(self, table: Sheet) -> str:
        return _DESCRIPTIONS[self.form].format(*map(table.title, self.columns))

    def score(self, values: Sequence[float]) -> float:
        """From a row's value in each of the columns. The higher, the likelier a paraphrase."""
        if self.form == "confidence":
            label, confidence = values
            return confidence if label else 1 - confidence
        if self.form == "logits":
            no, yes = values
            # The sigmoid, in a form that neither overflows nor rounds a small result to 0.
            return math.exp(min(yes - no, 0)) / (1 + math.exp(-abs(yes - no)))
        return values[-1]


def choose_scored(roles: Assignment, split: Split, has_threshold: bool) -> ScoredColumns:
    """The one reading that the file allows. Where it allows several, the user chooses."""
    table, contents = roles.table, contents_of(roles)
    form: Literal["labels", "scores"] = "scores" if has_threshold else "labels"
    if PREDICTION in roles.named:
        chosen = roles.only(PREDICTION, _REMEDY)
        with_confidence = has_threshold and _with_confidence(chosen, roles, contents)
        return with_confidence or ScoredColumns(form, [chosen])
    for column in contents.labels:
        found = _with_confidence(column, roles, contents)
        if found and _is_predicted(column, roles, split) and len(contents.labels) == 1:
            return found
    rivals = [column for column in contents.labels if column not in roles.columns[GOLD]]
    if (has_threshold or not rivals) and (found := _class_scores(table, contents.scores)):
        return found
    candidates = (_score_candidates if has_threshold else _label_candidates)(roles, contents)
    filled = [column for column in range(table.width) if any(table.cells(column))]
    narrowed = replace(roles, columns={PREDICTION: sorted(set(candidates)) or filled})
    return ScoredColumns(form, [narrowed.only(PREDICTION, _REMEDY)])


def scores_behind(
    labels: Sequence[int], roles: Assignment, label_column: int
) -> tuple[int, list[float]] | None:
    """A column, and its numbers, that some threshold turns into these very labels.

    Any other may be another model's scores, or the confidence in each label, so it is not kept.
    """
    others = [column for column in contents_of(roles).scores if column not in roles.columns[GOLD]]
    for column in dict.fromkeys([*roles.columns[SCORE], *others]):
        scores = _numbers(roles.table, column)
        if column != label_column and scores and are_cut_from(labels, scores):
            return column, scores
    return None


def _label_candidates(roles: Assignment, contents: Contents) -> list[int]:
    table, named, gold = roles.table, roles.columns[PREDICTION], roles.columns[GOLD]
    unnamed = [column for column in contents.labels if column not in gold]
    if named:
        return [*named, *unnamed]
    # With no name to go by, labels may be gold ones, or a flag such as `truncated`. They are the
    # predictions if nothing else could be, or if they are what the scores say.
    others = [column for column in contents.varied if column not in contents.labels]
    for column in unnamed:
        others = [other for other in others if not _follows(table, column, other)]
    return [*contents.labels, *others]


def _score_candidates(roles: Assignment, contents: Contents) -> list[int]:
    table, named = roles.table, roles.columns[PREDICTION]
    # `harness predict` writes its probabilities twice, the second time as the score.
    by_cells = {tuple(table.cells(one)): one for one in (*contents.scores, *roles.columns[SCORE])}
    scores = list(by_cells.values())
    if not scores:
        return _label_candidates(roles, contents)
    candidates = list(scores)
    for column in contents.labels:
        # Labels that the scores don't give are a second set of predictions, or the scores are the
        # confidence in them. Gold labels are checked against the split instead.
        is_number = _numbers(table, column) is not None
        is_gold = column in roles.columns[GOLD] and is_number
        is_rival = column in named or (not is_gold and _with_confidence(column, roles, contents))
        numbers = _numbers(table, scores[0])
        if is_rival and numbers and not are_cut_from(_labels(table, column), numbers):
            candidates.append(column)
    return [*candidates, *[column for column in named if column not in contents.labels]]


def _labels(table: Sheet, column: int) -> list[int | None]:
    return [parse_prediction(cell) for cell in table.cells(column)]


def _numbers(table: Sheet, column: int) -> list[float] | None:
    """None unless every cell is one."""
    numbers = [number for number in map(parse_score, table.cells(column)) if number is not None]
    return numbers if len(numbers) == len(table.rows) else None


def _follows(table: Sheet, label_column: int, score_column: int) -> bool:
    labels, scores = _labels(table, label_column), _numbers(table, score_column)
    if not scores or not are_cut_from(labels, scores):
        return False
    # Under a heading of its own, a cut at 0.9 may be a flag such as `confident`.
    middle = 0.5 if min(scores) >= 0 else 0
    is_at_middle = are_cut_from([*labels, 0, 1], [*scores, middle, middle])
    return is_at_middle or not table.header


def _with_confidence(column: int, roles: Assignment, contents: Contents) -> ScoredColumns | None:
    """The likelier of two labels has a probability from 0.5 up, whichever label it is."""
    named_scores = [score for score in contents.scores if score in roles.columns[SCORE]]
    if column not in contents.labels or len(named_scores) != 1:
        return None
    scores = _numbers(roles.table, named_scores[0])
    if not scores or min(scores) < 0.5 or max(scores) > 1:
        return None
    if are_cut_from(_labels(roles.table, column), scores):
        return None
    return ScoredColumns("confidence", [column, named_scores[0]])


def _is_predicted(column: int, roles: Assignment, split: Split) -> bool:
    """`pipeline()` heads its predictions `label`, as a corpus does its gold labels."""
    table = roles.table
    first = table.cells(column)[0]
    if column in roles.columns[PREDICTION] or first.strip().upper().startswith("LABEL_"):
        return True
    could_be_gold = _labels(table, column).count(1) == (split.labels == 1).sum()
    return table.name(column) == "label" and parse_score(first) is None and not could_be_gold


def _class_scores(table: Sheet, columns: Sequence[int]) -> ScoredColumns | None:
    """Two columns that are named for the classes, or have no names and stand in their order."""
    if len(columns) != 2:
        return None
    classes = [_class_named(table.name(column)) for column in columns] if table.header else [0, 1]
    if set(classes) != {0, 1}:
        return None
    ordered = [columns[classes.index(label)] for label in (0, 1)]
    no, yes = (_numbers(table, column) for column in ordered)
    if not no or not yes:
        return None
    if min(no + yes) < 0 or max(no + yes) > 1:
        return ScoredColumns("logits", ordered)
    # Otherwise they may be two models' probabilities.
    add_up = all(abs(first + second - 1) <= 0.02 for first, second in zip(no, yes, strict=True))
    return ScoredColumns("probabilities", ordered) if add_up else None


def _class_named(name: str) -> int | None:
    """From a name such as 1, LABEL_1, prob_1, logit_paraphrase or p_yes."""
    kind = r"(probability|probs?|proba|logits?|scores?|class|label)"
    return parse_prediction(re.sub(rf"(?i)^({kind}[ _]?|p(_|(?=\d)))+|[ _]{kind}$", "", name))
