"""Intervals from resampling groups of pairs, widened by the spread between seeds.

Every metric is a function of four counts, and counts add up over groups. So a resample is a
weighted sum of the groups' counts, and no pair is ever touched again.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.scoring.metrics import METRICS, Floats, outcomes

RESAMPLES = 10_000
ALPHA = 0.05
FEWEST_GROUPS = 30
LARGEST_GROUP_SHARE = 0.10
# The standard deviation of one fine-tuning's score between seeds, from benchmarks/protocol.py.
SEED_SPREAD = 0.009
_NUMBERS_AT_ONCE = 4_000_000
_ROUNDING_ERROR = 1e-9

# Narrow, since a board ranks hundreds of tallies with thousands of groups each.
Counts = NDArray[np.int32]


def group_counts(
    gold: ArrayLike, predicted: ArrayLike, groups: NDArray[np.int64], group_count: int
) -> Counts:
    """One run's confusion counts for each group, shaped [groups, 4]."""
    cells = 4 * groups + outcomes(gold, predicted)
    return np.bincount(cells, minlength=4 * group_count).reshape(group_count, 4).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Tally:
    """The runs behind one score, which is the weighted mean of their metrics."""

    # Shaped [groups, runs, 4].
    counts: Counts
    # The seed of each run.
    seeds: Sequence[int]
    # Equal by default.
    weights: Sequence[float] = ()
    # For each run, what it shares with those that differ from it only in seed. All do by default.
    setups: Sequence[Hashable] = ()
    # For each run, what it was trained on. Runs with that and a seed in common are of one model.
    trainings: Sequence[Hashable] = ()
    # Then another seed would give another score, even where only one was tried.
    is_fine_tuned: bool = False

    @property
    def shares(self) -> Floats:
        weights = np.array(self.weights or [1.0] * len(self.seeds))
        return np.asarray(weights / weights.sum())

    @property
    def group_sizes(self) -> NDArray[np.int64]:
        """Over all the runs together."""
        return np.asarray(self.counts.sum(axis=(1, 2)))

    @property
    def mean_confusion(self) -> Floats:
        """TN, FP, FN and TP, as means over the runs."""
        return np.asarray(self.totals.mean(axis=0))

    @cached_property
    def totals(self) -> Floats:
        """Each run's confusion counts, shaped [runs, 4]."""
        return np.asarray(self.counts.sum(axis=0), np.float64)

    def run_scores(self, metric: str) -> Floats:
        return METRICS[metric](self.totals)

    def score(self, metric: str) -> float:
        return float(self.run_scores(metric) @ self.shares)

    def seed_scores(self, metric: str) -> dict[int, float]:
        scores, seeds = self.run_scores(metric), np.array(self.seeds)
        return {
            seed: float(np.average(scores, weights=self.shares * (seeds == seed)))
            for seed in sorted(set(self.seeds))
        }

    def seed_variance(self, metric: str) -> tuple[float, float]:
        """What the choice of seeds adds to the score's variance, and its degrees of freedom.

        Two seeds are compared only on the setups that have both. Otherwise the gap between an
        easy task and a hard one would pass for a gap between seeds.
        """
        parts = []
        for runs in self._runs_by_set_of_seeds():
            seeds, shares = [self.seeds[run] for run in runs], self.shares[runs]
            if len(set(seeds)) > 1:
                alike = Tally(self.counts[:, runs], seeds, shares.tolist())
                scores = list(alike.seed_scores(metric).values())
                variance = float(shares.sum() ** 2 * np.var(scores, ddof=1)) / len(scores)
                parts.append((variance, len(scores) - 1))
        if not parts:
            return 0.0, 1
        error, freedom = welch(*parts)
        return float(error) ** 2, float(freedom)

    def untried_seed_variance(self, metric: str) -> float:
        """What `seed_variance` can't see: that of the fine-tunings which have only one seed."""
        if not self.is_fine_tuned:
            return 0.0
        trainings = self.trainings or [None] * len(self.seeds)
        shares: dict[Hashable, float] = defaultdict(float)
        for runs in self._runs_by_set_of_seeds():
            if len({self.seeds[run] for run in runs}) == 1:
                for run in runs:
                    shares[trainings[run]] += self.shares[run]
        # MCC runs from -1, so it moves twice as far.
        spread = SEED_SPREAD * (1 - METRICS[metric].lowest)
        return float(sum((share * spread) ** 2 for share in shares.values()))

    def _runs_by_set_of_seeds(self) -> list[list[int]]:
        """The runs' positions, with those together whose setups were run with the same seeds."""
        setups = self.setups or [None] * len(self.seeds)
        seeds_of: dict[Hashable, set[int]] = {}
        for setup, seed in zip(setups, self.seeds, strict=True):
            seeds_of.setdefault(setup, set()).add(seed)
        together: dict[frozenset[int], list[int]] = {}
        for run, setup in enumerate(setups):
            together.setdefault(frozenset(seeds_of[setup]), []).append(run)
        return list(together.values())


def resampled_scores(tallies: Sequence[Tally], metric: str, resamples: int = RESAMPLES) -> Floats:
    """Each tally's score on the same resamples of their common groups: [resamples, tallies]."""
    counts = np.concatenate([tally.counts for tally in tallies], axis=1)
    shares = np.concatenate([tally.shares for tally in tallies])
    starts = np.cumsum([0, *(len(tally.seeds) for tally in tallies[:-1])])
    scores = [
        np.add.reduceat(
            METRICS[metric](totals.reshape(len(totals), -1, 4)) * shares, starts, axis=1
        )
        for totals in _resampled_totals(counts.reshape(len(counts), -1), resamples)
    ]
    return np.concatenate(scores)


def _resampled_totals(counts: Counts, resamples: int) -> Iterator[Floats]:
    """The column sums of `counts` over each resample of its rows, some resamples at a time."""
    groups = len(counts)
    if groups * resamples <= _NUMBERS_AT_ONCE:
        pieces = math.ceil(resamples * counts.shape[1] / _NUMBERS_AT_ONCE)
        for weights in np.array_split(_group_weights(groups, resamples), pieces):
            yield weights.astype(np.float64) @ counts.astype(np.float64)
        return
    # Groups with equal counts are interchangeable, and a large split has few distinct ones.
    kinds, frequency = _distinct_rows(counts)
    random, kind_counts = _frozen_random(), kinds.astype(np.float64)
    chunk = max(1, _NUMBERS_AT_ONCE // max(kinds.shape))
    for done in range(0, resamples, chunk):
        drawn = random.multinomial(groups, frequency / groups, min(chunk, resamples - done))
        yield drawn.astype(np.float64) @ kind_counts


def _distinct_rows(counts: Counts) -> tuple[Counts, NDArray[np.intp]]:
    """What `np.unique(counts, axis=0, return_counts=True)` gives, many times faster."""
    # Big-endian bytes sort as their numbers do. The order decides the draws, so it must not move.
    as_bytes = np.ascontiguousarray(counts, ">u4").view(f"V{4 * counts.shape[1]}").ravel()
    _, first, frequency = np.unique(as_bytes, return_index=True, return_counts=True)
    return counts[first], frequency


@lru_cache(maxsize=16)
def _group_weights(groups: int, resamples: int) -> NDArray[np.uint8]:
    """How often each group is drawn. Every entry on a task is scored with the same draws."""
    drawn = _frozen_random().randint(groups, size=(resamples, groups), dtype=np.int64)
    cells = drawn + groups * np.arange(resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.uint8)


def _frozen_random() -> np.random.RandomState:
    # Unlike Generator's, this stream is the same in every NumPy version, so stored intervals hold.
    return np.random.RandomState(0)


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
    return max(float(low), METRICS[metric].lowest), min(float(high), 1.0)


def has_width(interval: Sequence[float]) -> bool:
    """A constant or perfect model can score the same on every resample, which is no certainty."""
    low, high = interval
    return high - low > _ROUNDING_ERROR


def is_reliable(group_sizes: NDArray[np.int64]) -> bool:
    """With few groups, or one that dominates, a bootstrap interval is too narrow."""
    largest_share = group_sizes.max() / group_sizes.sum()
    return len(group_sizes) >= FEWEST_GROUPS and bool(largest_share <= LARGEST_GROUP_SHARE)
