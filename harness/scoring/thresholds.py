"""Fitting the score at and above which a pair counts as a paraphrase."""

import numpy as np
from numpy.typing import ArrayLike

from harness.scoring.metrics import METRICS


def best_threshold(
    scores: ArrayLike, gold: ArrayLike, metric: str, candidates: ArrayLike | None = None
) -> float:
    """The lowest candidate with the best metric. By default they lie between distinct scores."""
    values, labels = np.asarray(scores, np.float64), np.asarray(gold)
    if candidates is None:
        distinct = np.unique(values)
        between = (distinct[:-1] + distinct[1:]) / 2
        candidates = np.concatenate([distinct[:1], between, [np.nextafter(distinct[-1], np.inf)]])
    thresholds = np.asarray(candidates, np.float64)
    negatives, positives = (np.sort(values[labels == label]) for label in (0, 1))
    tn, fn = np.searchsorted(negatives, thresholds), np.searchsorted(positives, thresholds)
    counts = np.stack([tn, len(negatives) - tn, fn, len(positives) - fn], axis=-1)
    return float(thresholds[METRICS[metric](counts.astype(np.float64)).argmax()])
