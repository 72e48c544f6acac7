"""The step after a model: from its scores to probabilities and answers, fitted on validation."""

import logging
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from harness.config import DecisionOptions
from harness.errors import HarnessError
from harness.records import Record
from harness.scoring.metrics import Floats
from harness.scoring.pair_scores import rounded_scores
from harness.scoring.thresholds import threshold_for

log = logging.getLogger(__name__)

# A probability of exactly 0 or 1 has no logit.
_LEAST_PROBABILITY = 1e-15
# As good as none: Platt's targets already keep the slope finite.
_INVERSE_PENALTY = 1e6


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


def fit_decision(validation: HasScores, gold: ArrayLike, options: DecisionOptions) -> Decision:
    """`validation` has the model's scores for the validation pairs, and `gold` their labels."""
    if len(np.unique(gold)) < 2:
        raise HarnessError(
            f"{options.flags} needs validation pairs of both labels, and only one occurs. Give "
            "the task a validation split with both."
        )
    calibration = _fit_calibration(validation, gold) if options.calibrate else None
    if not options.targets:
        return Decision(calibration=calibration)
    scores = calibration.probabilities(validation) if calibration else validation.pair_scores
    threshold, reached = threshold_for(options.targets, np.asarray(scores), gold)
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
