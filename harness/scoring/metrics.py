"""Metrics: from confusion counts, for one matrix or a million at once, and from pairs' scores.

Counts have TN, FP, FN and TP on their last axis. As in scikit-learn, a ratio with nothing
under it is 0, and a macro mean covers the labels that occur in the gold or the predictions.

To add a metric, write its function of the counts and list it in METRICS. Results then include it,
and entries that were stored without it stay valid.

The metrics equal scikit-learn's, which takes seconds to import and would bring pandas with it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Formula = Callable[[Floats], Floats]
CELLS = ("tn", "fp", "fn", "tp")

SCORE_METRIC_TITLES = {
    "roc_auc": "ROC AUC",
    "average_precision": "average precision",
    "calibration_error": "calibration error",
}
CALIBRATION_BINS = 10
_PROBABILITY_DIGITS, _SCORE_DIGITS = 4, 6
# Past these, a float's digits are noise from binary.
_FLOAT_DIGITS = 15


@dataclass(frozen=True)
class Metric:
    """Its highest value is 1."""

    # As tables and pages print it.
    title: str
    formula: Formula
    # Its lowest value, where an interval ends at the latest.
    lowest: float = 0.0
    # For a metric in which lower is better: the metric that it is 1 minus.
    complement_of: str | None = None
    # Whether it means nothing on pairs that all have the same gold label.
    needs_both_labels: bool = True

    def __call__(self, counts: Floats) -> Floats:
        return self.formula(counts)

    @property
    def lower_is_better(self) -> bool:
        return self.complement_of is not None


def outcomes(gold: ArrayLike, predicted: ArrayLike) -> NDArray[np.int64]:
    """Each pair's place in CELLS."""
    return 2 * np.asarray(gold, np.int64) + np.asarray(predicted, np.int64)


def confusion(gold: ArrayLike, predicted: ArrayLike) -> Floats:
    return np.bincount(outcomes(gold, predicted), minlength=4).astype(np.float64)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(top / np.where(bottom == 0, 1, bottom))


def _accuracy(counts: Floats) -> Floats:
    tn, _, _, tp = np.moveaxis(counts, -1, 0)
    return _ratio(tn + tp, counts.sum(axis=-1))


def _error_rate(counts: Floats) -> Floats:
    _, fp, fn, _ = np.moveaxis(counts, -1, 0)
    return _ratio(fp + fn, counts.sum(axis=-1))


def _precision(counts: Floats) -> Floats:
    _, fp, _, tp = np.moveaxis(counts, -1, 0)
    return _ratio(tp, tp + fp)


def _recall(counts: Floats) -> Floats:
    _, _, fn, tp = np.moveaxis(counts, -1, 0)
    return _ratio(tp, tp + fn)


def _f1(counts: Floats) -> Floats:
    _, fp, fn, tp = np.moveaxis(counts, -1, 0)
    return _ratio(2 * tp, 2 * tp + fp + fn)


def _mcc(counts: Floats) -> Floats:
    tn, fp, fn, tp = np.moveaxis(counts, -1, 0)
    return _ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


def _mean_of_labels(formula: Formula, counts: Floats, weight_0: Floats, weight_1: Floats) -> Floats:
    # Reversing the counts makes label 0 the positive one.
    of_label_0, of_label_1 = formula(counts[..., ::-1]), formula(counts)
    return _ratio(of_label_0 * weight_0 + of_label_1 * weight_1, weight_0 + weight_1)


def _weighted(formula: Formula) -> Formula:
    """Its mean over the two labels, each weighted by its number of gold pairs."""

    def mean(counts: Floats) -> Floats:
        tn, fp, fn, tp = np.moveaxis(counts, -1, 0)
        return _mean_of_labels(formula, counts, tn + fp, fn + tp)

    return mean


def _macro(formula: Formula) -> Formula:
    """Its plain mean over the labels that occur."""

    def mean(counts: Floats) -> Floats:
        tn, fp, fn, tp = np.moveaxis(counts, -1, 0)
        has_label_0, has_label_1 = np.sign(tn + fp + fn), np.sign(tp + fp + fn)
        return _mean_of_labels(formula, counts, has_label_0, has_label_1)

    return mean


METRICS = {
    "weighted_f1": Metric("weighted F1", _weighted(_f1)),
    "weighted_precision": Metric("weighted precision", _weighted(_precision)),
    "weighted_recall": Metric("weighted recall", _weighted(_recall)),
    "macro_f1": Metric("macro F1", _macro(_f1)),
    "macro_precision": Metric("macro precision", _macro(_precision)),
    "macro_recall": Metric("macro recall", _macro(_recall)),
    "f1": Metric("F1", _f1),
    "precision": Metric("precision", _precision),
    "recall": Metric("recall", _recall),
    "accuracy": Metric("accuracy", _accuracy, needs_both_labels=False),
    "mcc": Metric("MCC", _mcc, lowest=-1.0),
    "error_rate": Metric(
        "error rate", _error_rate, complement_of="accuracy", needs_both_labels=False
    ),
}


def direction(metric: str) -> int:
    """1, or -1 where lower is better. So a score times this is always better when higher.

    It takes any name, since a result or a paper can have figures that no confusion counts give.
    """
    if metric in METRICS:
        return -1 if METRICS[metric].lower_is_better else 1
    return -1 if metric == "calibration_error" else 1


def to_maximise(metric: str) -> str:
    """A metric that puts models in the same order, and in which higher is better."""
    return METRICS[metric].complement_of or metric


def is_one_class(counts: Sequence[float] | Floats) -> bool:
    """Whether the pairs behind one confusion matrix all have the same gold label."""
    tn, fp, fn, tp = counts
    return bool(tn + fp == 0 or fn + tp == 0)


def metrics_for(main_metric: str, counts: Sequence[float] | Floats) -> list[str]:
    """Those that a result has. A set of one class gets no F1, unless its task is scored in one."""
    if is_one_class(counts) and not METRICS[main_metric].needs_both_labels:
        return [name for name, metric in METRICS.items() if not metric.needs_both_labels]
    return list(METRICS)


def score(metric: str, gold: ArrayLike, predicted: ArrayLike) -> float:
    return float(METRICS[metric](confusion(gold, predicted)))


def rounded_scores(
    scores: ArrayLike, are_probabilities: bool, cut: float | None, digits: int | None = None
) -> list[float]:
    """To significant digits, and not at all where that would take one to `cut` or across it.

    A probability near 1 keeps as many digits as one near 0 does. No score depends on the others.
    """
    digits = digits or (_PROBABILITY_DIGITS if are_probabilities else _SCORE_DIGITS)

    def rounded(score: float) -> float:
        if are_probabilities and score > 0.5:
            return round(1 - float(f"{1 - score:.{digits}g}"), _FLOAT_DIGITS)
        return float(f"{score:.{digits}g}")

    exact = np.asarray(scores, np.float64)
    short = np.array(list(map(rounded, exact.tolist())))
    if cut is not None:
        short = np.where(np.sign(short - cut) == np.sign(exact - cut), short, exact)
    kept: list[float] = short.tolist()
    return kept


def shortest_scores(scores: Sequence[float], are_probabilities: bool, cut: float) -> list[float]:
    """For a file's, whose scale is unknown: few digits, but enough to keep distinct ones apart."""
    for digits in range(_SCORE_DIGITS, _FLOAT_DIGITS, 3):
        short = rounded_scores(scores, are_probabilities, cut, digits)
        if len(set(short)) == len(set(scores)):
            return short
    return list(scores)


def score_metrics(gold: ArrayLike, scores: ArrayLike, are_probabilities: bool) -> dict[str, float]:
    """By name. There are none unless both gold labels occur."""
    labels, values = np.asarray(gold), np.asarray(scores, np.float64)
    if not ((labels == 0).any() and (labels == 1).any()):
        return {}
    negatives, positives = _counts_at_each_score(labels, values)
    metrics = {
        "roc_auc": _roc_auc(negatives, positives),
        "average_precision": _average_precision(negatives, positives),
    }
    if are_probabilities:
        metrics["calibration_error"] = calibration_error(labels, values)
    return metrics


def roc_auc(gold: ArrayLike, scores: ArrayLike) -> float:
    """Both gold labels must occur."""
    return _roc_auc(*_counts_at_each_score(gold, np.asarray(scores, np.float64)))


def calibration_error(gold: ArrayLike, probabilities: Floats) -> float:
    """In bins of equal width, the gap between the mean probability and the share of paraphrases.

    Each bin counts by its number of pairs. The bins are those of `calibration_curve`.
    """
    inner_edges = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1]
    bins = np.searchsorted(inner_edges, probabilities)
    gaps = np.bincount(bins, weights=probabilities - np.asarray(gold))
    return float(np.abs(gaps).sum() / len(probabilities))


def _counts_at_each_score(gold: ArrayLike, scores: Floats) -> tuple[Floats, Floats]:
    """How many pairs of label 0 and of label 1 have each distinct score, from the highest."""
    _, places = np.unique(-scores, return_inverse=True)
    positives = np.bincount(places, weights=gold).astype(np.float64)
    return np.bincount(places) - positives, positives


def _roc_auc(negatives: Floats, positives: Floats) -> float:
    # A tie counts as half.
    positives_above = positives.cumsum() - positives / 2
    return float(negatives @ positives_above / (negatives.sum() * positives.sum()))


def _average_precision(negatives: Floats, positives: Floats) -> float:
    precisions = positives.cumsum() / (negatives + positives).cumsum()
    return float(precisions @ positives / positives.sum())
