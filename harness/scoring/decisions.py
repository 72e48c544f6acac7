"""From scores to answers: thresholds, calibration and weights, all fitted on validation."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Annotated, Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from harness.config import DecisionOptions
from harness.errors import HarnessError
from harness.records import Record
from harness.scoring.metrics import METRICS, Floats, rounded_scores, to_maximise
from harness.scoring.targets import threshold_for

log = logging.getLogger(__name__)


# Penalties beside a loss that is summed over pairs, so they count for less as the split grows.
# The first pulls the weights toward each other. The second keeps them finite where the scores
# separate the labels perfectly.
_TOWARD_EQUAL = 2.0
_TOWARD_ZERO = 0.1
# A probability of 0 or 1 counts as this far from it.
_SUREST = 1e-4
_THRESHOLD_DIGITS = 6

# A probability of exactly 0 or 1 has no logit.
_LEAST_PROBABILITY = 1e-15
_SUREST_LOG_ODDS, _LEAST_LOG_ODDS = 40.0, 1e-9
# As good as none: Platt's targets already keep the slope finite.
_INVERSE_PENALTY = 1e6


def best_threshold(
    scores: ArrayLike, gold: ArrayLike, metric: str, candidates: ArrayLike | None = None
) -> float:
    """The lowest candidate with the best metric. By default they lie between distinct scores."""
    values = np.asarray(scores, np.float64)
    thresholds = _every_cut(values) if candidates is None else np.asarray(candidates, np.float64)
    by_threshold = METRICS[to_maximise(metric)](_confusions(values, gold, thresholds))
    return float(thresholds[by_threshold.argmax()])


def smoothed_threshold(
    scores: ArrayLike, gold: ArrayLike, metric: str, at_least: float = -math.inf
) -> float:
    """The best cut if a logistic curve through the scores is true. A few pairs can't sway it.

    Cuts whose metric on `gold` is under `at_least` are passed over, unless all of them are.
    """
    values, labels = np.asarray(scores, np.float64), np.asarray(gold)
    measure, cuts = METRICS[to_maximise(metric)], _every_cut(values)
    distinct, pairs = np.unique(values, return_counts=True)
    chances = Combination.fit(values[:, None], labels).probabilities(distinct[:, None])
    # The last cut lies above every pair.
    expected = measure(expected_confusions(np.append(chances, 1.0), np.append(pairs, 0)))
    measured = measure(_confusions(values, labels, cuts))
    # Where the scores separate the labels, no curve says more than that.
    allowed = measured >= (1 if measured.max() == 1 else at_least)
    return float(cuts[np.where(allowed | ~allowed.any(), expected, -np.inf).argmax()])


def _confusions(scores: Floats, gold: ArrayLike, thresholds: Floats) -> Floats:
    """TN, FP, FN and TP at each threshold."""
    labels = np.asarray(gold)
    negatives, positives = np.sort(scores[labels == 0]), np.sort(scores[labels == 1])
    tn, fn = np.searchsorted(negatives, thresholds), np.searchsorted(positives, thresholds)
    return np.stack([tn, len(negatives) - tn, fn, len(positives) - fn], axis=-1).astype(np.float64)


def _every_cut(values: Floats) -> Floats:
    """From the threshold that accepts every pair to the one that accepts none."""
    distinct = np.unique(values)
    between = (distinct[:-1] + distinct[1:]) / 2
    above_all = np.nextafter(distinct[-1], np.inf)
    return np.concatenate([distinct[:1], between, [above_all]])


def log_odds(probabilities: Floats) -> Floats:
    bounded = np.clip(probabilities, _SUREST, 1 - _SUREST)
    return np.asarray(np.log(bounded / (1 - bounded)))


@dataclass(frozen=True)
class Combination:
    """Its arrays have an item for each member."""

    # Of the validation scores. Standardising by them puts a cosine and log-odds on one scale.
    means: Floats
    deviations: Floats
    coefficients: Floats
    intercept: float

    @classmethod
    def fit(cls, scores: Floats, gold: NDArray[np.int64]) -> "Combination":
        """`scores` has a row for each validation pair, and a column for each member."""
        varies = np.ptp(scores, axis=0) > 0
        means, deviations = scores.mean(axis=0), np.where(varies, scores.std(axis=0), 1.0)
        standardised = (scores - means) / deviations
        coefficients = np.zeros(len(means))
        coefficients[varies], intercept = _logistic_fit(standardised[:, varies], gold)
        return cls(means, deviations, coefficients, intercept)

    @property
    def weights(self) -> list[float]:
        """They sum to 1, unless no member's scores say anything of the labels."""
        total = self.coefficients.sum() or 1.0
        return [round(float(one / total), 4) for one in self.coefficients]

    def probabilities(self, scores: Floats) -> Floats:
        from scipy.special import expit

        standardised = (scores - self.means) / self.deviations
        return np.asarray(expit(standardised @ self.coefficients + self.intercept))


def _logistic_fit(features: Floats, gold: NDArray[np.int64]) -> tuple[Floats, float]:
    """With no negative coefficient. scikit-learn has neither that bound nor the first penalty."""
    from scipy.optimize import minimize
    from scipy.special import expit

    count = features.shape[1]

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        coefficients, intercept = parameters[:-1], parameters[-1]
        logits = features @ coefficients + intercept
        unequal = coefficients - coefficients.sum() / max(count, 1)
        pull = _TOWARD_EQUAL * unequal + _TOWARD_ZERO * coefficients
        loss = (np.logaddexp(0, logits) - gold * logits).sum() + pull @ coefficients / 2
        errors = expit(logits) - gold
        return loss, np.append(features.T @ errors + pull, errors.sum())

    bounds = [(0, None)] * count + [(None, None)]
    found = minimize(loss_and_gradient, np.zeros(count + 1), jac=True, bounds=bounds).x
    return found[:-1], float(found[-1])


def expected_best_threshold(probabilities: Floats, metric: str) -> float:
    """The cut with the best metric if the fitted probabilities are true.

    The cut that is best for the labels themselves follows the noise of a few pairs near it.
    """
    values, pairs = np.unique(probabilities, return_counts=True)
    cuts = np.append(0.0, (values[:-1] + values[1:]) / 2)
    expected = METRICS[metric](expected_confusions(values, pairs))
    return round(float(cuts[expected.argmax()]), _THRESHOLD_DIGITS)


def expected_confusions(probabilities: Floats, pairs: NDArray[np.intp]) -> Floats:
    """TN, FP, FN and TP for a cut just under each of the rising probabilities, if they are true."""
    positives, negatives = pairs * probabilities, pairs * (1 - probabilities)
    fn, tn = positives.cumsum() - positives, negatives.cumsum() - negatives
    return np.stack([tn, negatives.sum() - tn, fn, positives.sum() - fn], axis=-1)


class HasScores(Protocol):
    """A model's predictions, a run, or a run's validation record."""

    @property
    def probabilities(self) -> Sequence[float] | None: ...

    @property
    def pair_scores(self) -> Sequence[float] | None: ...


class Calibration(Record):
    """Platt scaling: sigmoid(slope * x + intercept) of a score, or of a probability's logit."""

    slope: float
    intercept: float

    def probabilities(self, scored: HasScores) -> list[float]:
        logits = self.slope * _inputs(scored) + self.intercept
        return rounded_scores(np.exp(-np.logaddexp(0, -logits)), are_probabilities=True, cut=None)


_Shares = Mapping[Literal["precision", "recall"], Annotated[float, Field(ge=0, le=1)]]


class Decision(Record):
    """The calibration and the threshold that were fitted on validation."""

    calibration: Calibration | None = None
    # Scores from here up, once calibrated, are paraphrases. Without it, the model's answers stand.
    threshold: float | None = None
    # What the threshold was chosen to reach, by metric.
    targets: _Shares | None = None
    # The precision and the recall that it gave there.
    on_validation: _Shares | None = None

    @property
    def options(self) -> DecisionOptions:
        """Those that asked for it."""
        targets = {f"target_{metric}": share for metric, share in (self.targets or {}).items()}
        return DecisionOptions.of({**targets, "calibrate": self.calibration is not None})

    def log_odds_threshold(self) -> float | None:
        """From where up a head's log-odds give a yes, once they are rounded and calibrated."""
        from scipy.special import expit

        def is_yes(log_odds: float) -> bool:
            stored = rounded_scores([expit(log_odds)], are_probabilities=True, cut=0.5)
            scored = SimpleNamespace(probabilities=stored, pair_scores=stored)
            return bool(self.changes_to(scored)["predictions"][0])

        no, yes = -_SUREST_LOG_ODDS, _SUREST_LOG_ODDS
        if self.threshold is None or is_yes(no) > is_yes(yes):
            return None
        while yes - no > _LEAST_LOG_ODDS:
            middle = (no + yes) / 2
            no, yes = (no, middle) if is_yes(middle) else (middle, yes)
        return yes

    def changes_to(self, scored: HasScores, labels_field: str = "predictions") -> dict[str, Any]:
        """The fields that it replaces: calibrated probabilities, and the threshold's labels."""
        changes: dict[str, Any] = {}
        scores = scored.pair_scores
        if self.calibration:
            scores = self.calibration.probabilities(scored)
            changes = {"probabilities": scores, "scores": None}
        if self.threshold is not None:
            changes[labels_field] = (np.asarray(scores) >= self.threshold).astype(int).tolist()
        return changes


def fit_decision(
    validation: HasScores, gold: ArrayLike, groups: ArrayLike, options: DecisionOptions
) -> Decision:
    """`validation` has the model's scores for the pairs that `gold` and `groups` are of."""
    if len(np.unique(gold)) < 2:
        raise HarnessError(
            f"{options.flags} needs validation pairs of both labels, and only one occurs. Give "
            "the task a validation split with both."
        )
    calibration = _fit_calibration(validation, gold) if options.calibrate else None
    if not options.targets:
        return Decision(calibration=calibration)
    scores = calibration.probabilities(validation) if calibration else validation.pair_scores
    threshold, reached = threshold_for(options.targets, np.asarray(scores), gold, groups)
    found = {"threshold": threshold, "targets": options.targets, "on_validation": reached}
    return Decision.model_validate({"calibration": calibration, **found})


def _inputs(scored: HasScores) -> Floats:
    if scored.probabilities is None:
        return np.array(scored.pair_scores, np.float64)
    probabilities = np.clip(scored.probabilities, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return np.asarray(np.log(probabilities) - np.log1p(-probabilities))


def _fit_calibration(validation: HasScores, gold: ArrayLike) -> Calibration:
    from sklearn.linear_model import LogisticRegression

    inputs, is_paraphrase = _inputs(validation), np.asarray(gold) == 1
    # Platt's targets stop short of 0 and 1, so a split that the scores separate gives no certainty.
    positives, negatives = is_paraphrase.sum(), (~is_paraphrase).sum()
    targets = np.where(is_paraphrase, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    mean, spread = inputs.mean(), inputs.std() if np.ptp(inputs) else 1.0
    # Each pair stands twice, once with each label, and its target divides its weight between them.
    regression = LogisticRegression(C=_INVERSE_PENALTY, tol=1e-8, max_iter=1000).fit(
        np.tile((inputs - mean) / spread, 2)[:, None],
        np.repeat([1, 0], len(inputs)),
        sample_weight=np.concatenate([targets, 1 - targets]),
    )
    slope = float(regression.coef_[0, 0] / spread)
    if slope < 0:
        log.warning(
            "On validation, paraphrases get the lower scores, so calibration reverses their order. "
            "Check the model, and which label means a paraphrase."
        )
    return Calibration(slope=slope, intercept=float(regression.intercept_[0] - slope * mean))
