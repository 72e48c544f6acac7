"""Intervals from resampling groups of pairs, widened by the spread between seeds.

Every metric is a function of four counts, and counts add up over groups. So a resample is a
weighted sum of the groups' counts, and no pair is ever touched again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.scoring.metrics import METRICS, Floats, outcomes

RESAMPLES = 10_000
ALPHA = 0.05
FEWEST_GROUPS = 30
LARGEST_GROUP_SHARE = 0.10
_WEIGHTS_AT_ONCE = 4_000_000


def group_counts(
    gold: ArrayLike, predicted: ArrayLike, groups: NDArray[np.int64], group_count: int
) -> NDArray[np.int64]:
    """One run's confusion counts for each group, shaped [groups, 4]."""
    cells = 4 * groups + outcomes(gold, predicted)
    return np.bincount(cells, minlength=4 * group_count).reshape(group_count, 4)


@dataclass(frozen=True, eq=False)
class Tally:
    """The runs behind one score, which is the mean of their metrics."""

    # Shaped [groups, runs, 4].
    counts: NDArray[np.int64]
    # The seed of each run.
    seeds: Sequence[int]

    def run_scores(self, metric: str) -> Floats:
        return METRICS[metric](self.counts.sum(axis=0).astype(np.float64))

    def score(self, metric: str) -> float:
        return float(self.run_scores(metric).mean())

    def seed_scores(self, metric: str) -> dict[int, float]:
        scores, seeds = self.run_scores(metric), np.array(self.seeds)
        return {seed: float(scores[seeds == seed].mean()) for seed in sorted(set(self.seeds))}

    def seed_variance(self, metric: str) -> tuple[float, int]:
        """What the choice of seeds adds to the score's variance, and its degrees of freedom."""
        scores = list(self.seed_scores(metric).values())
        if len(scores) == 1:
            return 0.0, 1
        return float(np.var(scores, ddof=1)) / len(scores), len(scores) - 1


def resampled_scores(tallies: Sequence[Tally], metric: str, resamples: int = RESAMPLES) -> Floats:
    """Each tally's score on the same resamples of their common groups: [resamples, tallies]."""
    counts = np.concatenate([tally.counts for tally in tallies], axis=1)
    group_count = len(counts)
    # Groups with equal counts are interchangeable, and a large split has few distinct ones.
    kinds, frequency = np.unique(counts.reshape(group_count, -1), axis=0, return_counts=True)
    run_counts = np.array([len(tally.seeds) for tally in tallies])
    # RandomState's stream is frozen, so a stored interval is the same in every NumPy version.
    random = np.random.RandomState(0)
    chunk = max(1, _WEIGHTS_AT_ONCE // max(kinds.shape))
    kind_counts, scores = kinds.astype(np.float64), []
    for done in range(0, resamples, chunk):
        drawn = random.multinomial(
            group_count, frequency / group_count, min(chunk, resamples - done)
        )
        by_run = METRICS[metric]((drawn @ kind_counts).reshape(len(drawn), -1, 4))
        scores.append(np.add.reduceat(by_run, np.cumsum(run_counts) - run_counts, axis=1))
    return np.asarray(np.concatenate(scores) / run_counts)


def welch(*parts: tuple[ArrayLike, ArrayLike]) -> tuple[Floats, Floats]:
    """The standard error and degrees of freedom of a sum of (variance, freedom) parts."""
    variance = np.asarray(sum(np.asarray(part) for part, _ in parts), np.float64)
    spread = np.asarray(sum(np.square(part) / np.asarray(freedom) for part, freedom in parts))
    freedom = np.divide(variance**2, spread, out=np.ones_like(variance), where=spread > 0)
    return np.sqrt(variance), freedom


def interval(tally: Tally, metric: str, resamples: int = RESAMPLES) -> tuple[float, float]:
    """The 95% percentile interval. Seeds' variance adds to each arm, with Student's t."""
    draws = resampled_scores([tally], metric, resamples)[:, 0]
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2])
    seed_variance, seed_freedom = tally.seed_variance(metric)
    if seed_variance > 0:
        from scipy.special import stdtrit

        data_part = (draws.var(), max(1, len(tally.counts) - 1))
        _, freedom = welch(data_part, (seed_variance, seed_freedom))
        z, t = NormalDist().inv_cdf(1 - ALPHA / 2), stdtrit(freedom, 1 - ALPHA / 2)
        centre = tally.score(metric)
        low = centre - t * np.sqrt(((centre - low) / z) ** 2 + seed_variance)
        high = centre + t * np.sqrt(((high - centre) / z) ** 2 + seed_variance)
    return max(float(low), -1.0 if metric == "mcc" else 0.0), min(float(high), 1.0)


def is_reliable(groups: NDArray[np.int64]) -> bool:
    """With few groups, or one that dominates, a bootstrap interval is too narrow."""
    sizes = np.bincount(groups)
    return len(sizes) >= FEWEST_GROUPS and bool(sizes.max() <= LARGEST_GROUP_SHARE * len(groups))
