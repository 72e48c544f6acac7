"""Metrics from confusion counts, for one matrix or a million at once.

Counts have TN, FP, FN and TP on their last axis. As in scikit-learn, a ratio with nothing
under it is 0, and a macro mean covers the labels that occur in the gold or the predictions.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
CELLS = ("tn", "fp", "fn", "tp")


def outcomes(gold: ArrayLike, predicted: ArrayLike) -> NDArray[np.int64]:
    """Each pair's place in CELLS."""
    return 2 * np.asarray(gold, np.int64) + np.asarray(predicted, np.int64)


def confusion(gold: ArrayLike, predicted: ArrayLike) -> Floats:
    return np.bincount(outcomes(gold, predicted), minlength=4).astype(np.float64)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(top / np.where(bottom == 0, 1, bottom))


def _by_label(counts: Floats) -> tuple[Floats, Floats, Floats]:
    """Right answers, gold pairs and predicted pairs, with labels 0 and 1 on the first axis."""
    tn, fp, fn, tp = np.moveaxis(counts, -1, 0)
    return np.stack([tn, tp]), np.stack([tn + fp, fn + tp]), np.stack([tn + fn, fp + tp])


def _averaged(measure: str, average: str) -> Callable[[Floats], Floats]:
    def metric(counts: Floats) -> Floats:
        right, gold, predicted = _by_label(counts)
        if measure == "f1":
            values = _ratio(2 * right, gold + predicted)
        else:
            values = _ratio(right, predicted if measure == "precision" else gold)
        if average == "binary":
            return np.asarray(values[1])
        weights = gold if average == "weighted" else (gold + predicted > 0).astype(np.float64)
        return _ratio((values * weights).sum(axis=0), weights.sum(axis=0))

    return metric


def _accuracy(counts: Floats) -> Floats:
    return _ratio(counts[..., 0] + counts[..., 3], counts.sum(axis=-1))


def _mcc(counts: Floats) -> Floats:
    tn, fp, fn, tp = np.moveaxis(counts, -1, 0)
    return _ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


METRICS: dict[str, Callable[[Floats], Floats]] = {
    **{
        prefix + measure: _averaged(measure, average)
        for prefix, average in (("weighted_", "weighted"), ("macro_", "macro"), ("", "binary"))
        for measure in ("f1", "precision", "recall")
    },
    "accuracy": _accuracy,
    "mcc": _mcc,
}


def score(metric: str, gold: ArrayLike, predicted: ArrayLike) -> float:
    return float(METRICS[metric](confusion(gold, predicted)))
