"""The error rates of ranks and of the leader's ties, by simulation. Run with -s for the figures."""

from dataclasses import replace

import numpy as np
import pytest

from harness.scoring.bootstrap import SEED_SPREAD, Tally
from harness.scoring.paired import rank_ranges
from tests.scoring.test_statistics import METRIC, RESAMPLES, World

SKILL = 1.7


def could_be_best(tallies):
    return {at for at, rank in enumerate(rank_ranges(tallies, METRIC, RESAMPLES)) if rank[0] == 1}


@pytest.mark.parametrize("groups", [160, pytest.param(500, marks=pytest.mark.slow)])
def test_among_equals_a_rank_is_seldom_wrong(groups):
    random, wrong, left_out, alone = np.random.default_rng(3), 0, 0, 0
    for _ in range(300):
        world = World(random, groups, mean_size=1600 // groups - 1)
        found = rank_ranges([world.tally(SKILL) for _ in range(12)], METRIC, RESAMPLES)
        wrong += np.mean([rank != (1, 12) for rank in found]) / 300
        left_out += np.mean([rank[0] > 1 for rank in found]) / 300
        alone += (sum(rank[0] == 1 for rank in found) == 1) / 300
    print(f"{groups} groups: wrong {wrong:.1%}, best left out {left_out:.1%}, alone {alone:.1%}")
    assert 0.01 < wrong <= 0.05 and left_out <= 0.05 and alone <= 0.01


@pytest.mark.slow
@pytest.mark.parametrize(("is_declared", "least", "most"), [(True, 0.02, 0.065), (False, 0.2, 1)])
def test_one_lucky_seed_is_seldom_clearly_ahead(is_declared, least, most):
    """On a large test set, where seeds differ by more than the pairs do."""
    random = np.random.default_rng(4)
    everything = World(random, groups=200_000, mean_size=3)
    low, high = (everything.tally(SKILL + step).score(METRIC) for step in (-0.2, 0.2))
    skills_spread, ahead = SEED_SPREAD * 0.4 / (high - low), 0
    for _ in range(2000):
        world = World(random, groups=4000, mean_size=3)
        both = [world.tally(skill) for skill in random.normal(SKILL, skills_spread, 2)]
        both = [replace(one, is_fine_tuned=is_declared) for one in both]
        ahead += (len(could_be_best(both)) == 1) / 2000
    print(f"One of two equals is clearly ahead: {ahead:.1%} (allowing for seeds: {is_declared})")
    assert least <= ahead <= most


@pytest.mark.parametrize("trials", [10, pytest.param(200, marks=pytest.mark.slow)])
def test_100_weak_entries_barely_change_the_leader_s_ties(trials):
    random, before, after = np.random.default_rng(5), 0, 0
    for _ in range(trials):
        world = World(random)
        strong = [world.tally(skill) for skill in np.linspace(2.2, 1.6, 8)]
        weak = [world.tally(skill) for skill in random.uniform(0, 1, 100)]
        before += len(could_be_best(strong)) / trials
        after += len(could_be_best(strong + weak)) / trials
    print(f"Rows that could be best: {before:.2f}, and with 100 weak ones {after:.2f}")
    assert 2 < before < 7 and abs(after - before) <= 0.2


def test_each_fine_tuning_with_one_seed_brings_its_own_spread():
    def variance(seeds, setups, trainings, metric="macro_f1"):
        counts = np.ones((1, len(seeds), 4), np.int32)
        tally = Tally(counts, seeds, (), setups, trainings, is_fine_tuned=True)
        return tally.untried_seed_variance(metric) / SEED_SPREAD**2

    assert variance([0], "a", "a") == pytest.approx(1)
    assert variance([0], "a", "a", "mcc") == pytest.approx(4)
    assert variance([0, 0], "ab", "ab") == pytest.approx(1 / 2), "two trainings"
    assert variance([0, 0], "ab", "aa") == pytest.approx(1), "one, on two test sets"
    assert variance([0, 1], "aa", "aa") == 0, "its own seeds say how far it moves"
