"""Whether two scores on the same pairs differ, and the ranks that follow.

P-values come from the bootstrap's standard error. One counted from 10,000 resamples is never
below 2e-4, so a correction for many tests would tie every entry of a large board.

Ranking many scores on many groups would take the bootstrap minutes. There the standard errors come
from the jackknife, which leaves out each group in turn and gives the same to within 3%.
"""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import compress
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from harness.scoring.bootstrap import ALPHA, RESAMPLES, Tally, has_width, resampled_scores, welch
from harness.scoring.metrics import METRICS, Floats, direction

# Up to here, resampling is cheap, since every score can share one table of draws.
MOST_GROUPS_RESAMPLED = 400

Key = TypeVar("Key")


@dataclass(frozen=True)
class Difference:
    value: float
    interval: tuple[float, float]
    p_value: float
    # False for two scores that differ alike on every resample and seed, which is no certainty.
    varies: bool


class _AllDifferences:
    """Entry [i, j] of each array is about score i minus score j."""

    def __init__(self, tallies: Sequence[Tally], metric: str, covariance: Floats) -> None:
        # Here, because a board whose ranks are stored need not wait for scipy.
        from scipy.special import stdtr

        scores = np.array([tally.score(metric) for tally in tallies])
        variance = np.diag(covariance)
        paired_variance = np.maximum(variance[:, None] + variance - 2 * covariance, 0)
        seed_variance, seed_freedom = np.array([t.seed_variance(metric) for t in tallies]).T
        untried = np.array([tally.untried_seed_variance(metric) for tally in tallies])
        # Rounded, so that equal scores differ by exactly nothing.
        self.values = np.round(scores[:, None] - scores, 12)
        self.errors, self.freedom = welch(
            (paired_variance, max(1, len(tallies[0].counts) - 1)),
            (seed_variance[:, None], seed_freedom[:, None]),
            (seed_variance, seed_freedom),
            (untried[:, None] + untried, np.inf),
        )
        self.measured_errors = np.sqrt(paired_variance + seed_variance[:, None] + seed_variance)
        # The bounds keep t finite where two scores never vary against each other.
        t = np.abs(self.values) / np.maximum(self.errors, 1e-300)
        self.p_values: Floats = 2 * stdtr(self.freedom, -np.minimum(t, 1e100))
        if len(tallies[0].counts) == 1:
            # Every resample of one group is that group, which shows nothing.
            self.p_values[:] = 1


def bootstrap_covariance(tallies: Sequence[Tally], metric: str, resamples: int) -> Floats:
    return np.atleast_2d(np.cov(resampled_scores(tallies, metric, resamples), rowvar=False))


def jackknife_covariance(tallies: Sequence[Tally], metric: str) -> Floats:
    changes = np.stack([_changes_without_each_group(tally, metric) for tally in tallies])
    return np.atleast_2d(np.cov(changes, bias=True) * (changes.shape[1] - 1))


def _changes_without_each_group(tally: Tally, metric: str) -> Floats:
    # In a suite, most runs have no pair in a given group, and their scores stay as they are.
    groups, runs = np.nonzero(tally.counts.any(axis=2))
    without_group = METRICS[metric](tally.totals[runs] - tally.counts[groups, runs])
    changes = (without_group - tally.run_scores(metric)[runs]) * tally.shares[runs]
    return np.asarray(np.bincount(groups, changes, len(tally.counts)), np.float64)


def difference(first: Tally, second: Tally, metric: str, resamples: int = RESAMPLES) -> Difference:
    from scipy.special import stdtrit

    both = [first, second]
    every = _AllDifferences(both, metric, bootstrap_covariance(both, metric, resamples))
    value = float(every.values[0, 1])
    margin = float(every.errors[0, 1] * stdtrit(every.freedom[0, 1], 1 - ALPHA / 2))
    varies = has_width([0, every.measured_errors[0, 1]])
    return Difference(value, (value - margin, value + margin), float(every.p_values[0, 1]), varies)


def holm(p_values: Floats) -> NDArray[np.bool_]:
    """Which tests are significant, with at most ALPHA's chance that any of them wrongly is."""
    # statsmodels' own collects garbage at each call, and a board makes a call for each row.
    order = np.argsort(p_values, kind="stable")
    passes = p_values[order] <= ALPHA / np.arange(len(order), 0, -1)
    return np.logical_and.accumulate(passes)[np.argsort(order)]


@dataclass(frozen=True)
class Ranking(Generic[Key]):
    """The paired tests among some scores, from which the ranks among any of them follow."""

    # The best first, each with those that its own comparisons can't tell it from.
    ties: Mapping[Key, Set[Key]]

    @classmethod
    def of(
        cls, tallies: Mapping[Key, Tally], metric: str, resamples: int = RESAMPLES
    ) -> "Ranking[Key]":
        """Each is corrected for its own comparisons alone, so others' cost it nothing."""
        keys = sorted(tallies, key=lambda key: -direction(metric) * tallies[key].score(metric))
        counts = [tallies[key] for key in keys]
        if len(counts[0].counts) > MOST_GROUPS_RESAMPLED:
            covariance = jackknife_covariance(counts, metric)
        else:
            covariance = bootstrap_covariance(counts, metric, resamples)
        every = _AllDifferences(counts, metric, covariance)
        lead, is_other = direction(metric) * every.values, ~np.eye(len(keys), dtype=bool)
        differs = np.zeros_like(is_other)
        for row, others in enumerate(is_other):
            differs[row, others] = holm(every.p_values[row, others])
        is_unbeaten = ~(differs & (lead < 0)).any(axis=1)
        # No score is certain of first place while another could hold it.
        differs[np.ix_((lead >= 0).all(axis=1), is_unbeaten)] = False
        tied = zip(keys, (is_other & ~differs).tolist(), strict=True)
        return cls({key: set(compress(keys, is_tie)) for key, is_tie in tied})

    def among(self, rivals: Collection[Key]) -> dict[Key, tuple[int, int]]:
        """Each one's best and worst rank: a 95% confidence interval (Mogstad et al., 2024).

        So those whose best is 1 are a 95% confidence set for the best of all.
        """
        ahead: set[Key] = set()
        behind, ranks = set(rivals).intersection(self.ties), {}
        count = len(behind)
        for key, ties in self.ties.items():
            if key in behind:
                behind.remove(key)
                ranks[key] = 1 + len(ahead - ties), count - len(behind - ties)
                ahead.add(key)
        return ranks


def rank_ranges(
    tallies: Sequence[Tally], metric: str, resamples: int = RESAMPLES
) -> list[tuple[int, int]]:
    places = range(len(tallies))
    ranks = Ranking.of(dict(enumerate(tallies)), metric, resamples).among(places)
    return [ranks[place] for place in places]
