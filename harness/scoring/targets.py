"""A threshold that promises a precision or a recall on new pairs like the validation ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from harness.errors import HarnessError
from harness.scoring.metrics import Floats

# Of each one-sided bound. The promise is 95%, and the rest pays for trying every threshold, and
# for the new pairs being a sample too. benchmarks/targets.py measures how often it is kept.
_CONFIDENCE = 0.99
# A need of more than so many times the pairs is no advice.
_MOST_GROWTH = 1000.0
_BISECTIONS = 12


@dataclass(frozen=True)
class _Shares:
    """A precision or a recall at each threshold."""

    values: Floats
    # How many independent pairs each is worth.
    trials: Floats

    def lower_bounds(self, growth: float = 1.0) -> Floats:
        """Clopper and Pearson's, if there were `growth` times as many pairs that score alike."""
        from scipy.special import betaincinv

        trials = self.trials * growth
        right = self.values * trials
        bounds = betaincinv(right, trials - right + 1, 1 - _CONFIDENCE)
        return np.where(right > 0, bounds, 0.0)


def threshold_for(
    targets: Mapping[str, float], scores: Floats, gold: ArrayLike, groups: ArrayLike
) -> tuple[float, dict[str, float]]:
    """A threshold whose lower bounds meet the targets, and its precision and recall here.

    Of those that do, it has the best recall; or, if recall is the only target, the best precision.
    """
    thresholds, shares = _at_each_threshold(scores, np.asarray(gold), np.asarray(groups))
    meets = np.flatnonzero(_supported(targets, shares))
    if not len(meets):
        raise _unsupported(targets, shares, len(scores))
    precision, recall = shares["precision"].values, shares["recall"].values
    first, second = (recall, precision) if "precision" in targets else (precision, recall)
    chosen = max(meets, key=lambda cut: (first[cut], second[cut]))
    reached = {metric: round(float(one.values[chosen]), 8) for metric, one in shares.items()}
    # Short enough to print, and to give to --threshold.
    is_lowest = chosen == len(thresholds) - 1
    return float(thresholds[chosen] if is_lowest else f"{thresholds[chosen]:.15g}"), reached


def _at_each_threshold(
    scores: Floats, gold: np.ndarray, groups: np.ndarray
) -> tuple[Floats, dict[str, _Shares]]:
    """From the strictest, to the one that accepts every pair."""
    order = np.argsort(-scores, kind="stable")
    scores, gold, groups = scores[order], gold[order], groups[order]
    last = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
    thresholds = np.append((scores[last[:-1]] + scores[last[:-1] + 1]) / 2, scores[-1])
    found = gold.cumsum()[last]
    paraphrases = _effective_sizes(groups[gold == 1])[-1]
    return thresholds, {
        "precision": _Shares(found / (last + 1), _effective_sizes(groups)[last]),
        "recall": _Shares(found / found[-1], np.full(len(last), paraphrases)),
    }


def _effective_sizes(groups: np.ndarray) -> Floats:
    """Kish's, of the first pair, the first two, and so on.

    It takes a group's pairs to be right or wrong together. The few errors at a high precision
    can't show that they are not.
    """
    order = np.argsort(groups, kind="stable")
    earlier_in_group = np.empty(len(groups))
    earlier_in_group[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    sum_of_squared_sizes = np.cumsum(2 * earlier_in_group + 1)
    return np.asarray(np.arange(1.0, len(groups) + 1) ** 2 / sum_of_squared_sizes)


def _supported(
    targets: Mapping[str, float], shares: Mapping[str, _Shares], growth: float = 1.0
) -> np.ndarray:
    each = [shares[metric].lower_bounds(growth) >= target for metric, target in targets.items()]
    return np.asarray(np.all(each, axis=0))


def _unsupported(
    targets: Mapping[str, float], shares: Mapping[str, _Shares], pairs: int
) -> HarnessError:
    wanted = " and ".join(f"a {metric} of {target:g}" for metric, target in targets.items())
    growth = _growth_needed(targets, shares)
    if growth is None:
        remedy = "More pairs like these would not reach the target: lower it, or use a stronger"
    else:
        more = math.ceil(pairs * (growth - 1))
        remedy = (
            f"The target needs about {more:,} more validation pairs, if they score as these do. "
            "Add those, lower it, or use a stronger"
        )
    return HarnessError(
        f"{pairs:,} validation pairs can't promise {wanted}. The most that they support is "
        f"{_best_supported(targets, shares)}. {remedy} model. The training is kept."
    )


def _best_supported(targets: Mapping[str, float], shares: Mapping[str, _Shares]) -> str:
    """In words, and rounded down so that it can be asked for."""
    precision, recall = (shares[metric].lower_bounds() for metric in ("precision", "recall"))
    allowed = recall >= targets.get("recall", 0)
    if not allowed.any():
        return f"a recall of {math.floor(recall.max() * 1000) / 1000:g}"
    best = np.where(allowed, precision, -1).argmax()
    return (
        f"a precision of {math.floor(precision[best] * 1000) / 1000:g}, which finds "
        f"{shares['recall'].values[best]:.0%} of the paraphrases"
    )


def _growth_needed(targets: Mapping[str, float], shares: Mapping[str, _Shares]) -> float | None:
    too_few, enough = 1.0, _MOST_GROWTH
    if not _supported(targets, shares, enough).any():
        return None
    for _ in range(_BISECTIONS):
        middle = math.sqrt(too_few * enough)
        if _supported(targets, shares, middle).any():
            enough = middle
        else:
            too_few = middle
    return enough
