"""What a prediction file predicts: labels, scores, a label's confidence, or a score a class."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from harness.data.roles import Assignment
from harness.errors import HarnessError, Message
from harness.formats.sheet import Sheet
from harness.submission.prediction_columns import (
    GOLD,
    OUTCOME,
    PREDICTION,
    SCORE,
    Contents,
    are_cut_from,
    contents_of,
    parse_prediction,
    parse_score,
)

_REMEDY = Message("", "Choose one with {column}: its name, or its number from 1.")
# A probability this near to 0 or 1 has few digits left in single precision.
_SATURATED = 1e-4
_TINY = 1e-300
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

    def unsaturated(self, rows: Sequence[Sequence[float]]) -> list[float]:
        """Each row's score; or its log-odds, if a probability of 0 or 1 has lost their order."""
        scores = list(map(self.score, rows))
        if self.form == "logits":
            log_odds = [yes - no for no, yes in rows]
        elif self.form == "probabilities":
            log_odds = [math.log(max(yes, _TINY)) - math.log(max(no, _TINY)) for no, yes in rows]
        else:
            return scores
        both = zip(scores, log_odds, strict=True)
        surest = {(score, odds) for score, odds in both if min(score, 1 - score) < _SATURATED}
        return log_odds if len(dict(surest)) < len(surest) else scores


def choose_scored(roles: Assignment, has_threshold: bool) -> ScoredColumns:
    """The one reading that the file allows. Where it allows several, the user chooses."""
    table, contents = roles.table, contents_of(roles)
    form: Literal["labels", "scores"] = "scores" if has_threshold else "labels"
    if PREDICTION in roles.named:
        chosen = roles.only(PREDICTION, _REMEDY)
        with_confidence = has_threshold and _with_confidence(chosen, roles, contents)
        return with_confidence or ScoredColumns(form, [chosen])
    for column in contents.labels:
        found = _with_confidence(column, roles, contents)
        if found and _is_predicted(column, roles) and len(contents.labels) == 1:
            return found
    rivals = [column for column in contents.labels if column not in roles.columns[GOLD]]
    if (has_threshold or not rivals) and (found := _class_scores(table, contents.scores)):
        return found
    candidates = (_score_candidates if has_threshold else _label_candidates)(roles, contents)
    outcomes = roles.columns[OUTCOME]
    if outcomes and not set(candidates) - set(roles.columns[GOLD]):
        raise HarnessError(
            f"{table.source} has no column of predictions: {table.title(outcomes[0])} says only "
            "whether an answer was right. Add the model's own answers, under `prediction`."
        )
    filled = [column for column in range(table.width) if any(table.cells(column))]
    narrowed = replace(roles, columns={PREDICTION: sorted(set(candidates)) or filled})
    return ScoredColumns(form, [narrowed.only(PREDICTION, _REMEDY)])


def last_two_as_classes(table: Sheet) -> ScoredColumns:
    columns = [table.width - 2, table.width - 1]
    return _class_scores(table, columns) or ScoredColumns("logits", columns)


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


def why_scores_are_dropped(roles: Assignment, label_column: int) -> str:
    """Where `scores_behind` finds none. Empty if the file seems to have none."""
    table = roles.table
    for column in contents_of(roles).scores:
        if column != label_column and column not in roles.columns[GOLD]:
            cells = zip(table.rows, table.cells(column), strict=True)
            gaps = [row for row, cell in cells if parse_score(cell) is None]
            cause = "no threshold on it gives the predictions"
            if gaps:
                cause = f"{table.place(gaps[0])} has no number there"
            return f"{table.title(column)} is not kept, so there is no ROC AUC: {cause}."
    return ""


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


def _is_predicted(column: int, roles: Assignment) -> bool:
    """`pipeline()` heads its predictions `label`, as a corpus does its gold labels."""
    table = roles.table
    first = table.cells(column)[0]
    if column in roles.columns[PREDICTION] or first.strip().upper().startswith("LABEL_"):
        return True
    return table.name(column) == "label" and parse_score(first) is None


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
    kind = r"(predictions?|probability|probs?|proba|logits?|scores?|class|label)"
    return parse_prediction(re.sub(rf"(?i)^({kind}[ _.]?|p(_|(?=\d)))+|[ _]{kind}$", "", name))
