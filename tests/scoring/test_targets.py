"""A target precision or recall is a promise about new pairs."""

import re

import numpy as np
import pytest
from scipy.stats import binomtest, norm

from harness.errors import HarnessError
from harness.scoring.targets import threshold_for

# Paraphrases score this many standard deviations above the other pairs, which are as many.
GAP = 2.5


def sample(random, groups, size=1):
    """The pairs of a group share their label, and most of their noise."""
    group = np.repeat(np.arange(groups), size)
    gold = random.integers(2, size=groups)[group]
    noise = 0.9 * random.normal(size=groups)[group] + 0.19**0.5 * random.normal(size=len(group))
    return GAP * gold + noise, gold, group


def truth(threshold):
    recall, false_alarms = norm.sf(threshold - GAP), norm.sf(threshold)
    return {"recall": recall, "precision": recall / (recall + false_alarms)}


def share_kept(metric, size, respect_groups=True, trials=300):
    random, kept = np.random.default_rng(0), []
    for _ in range(trials):
        scores, gold, groups = sample(random, 600, size)
        groups = groups if respect_groups else np.arange(len(gold))
        threshold, _ = threshold_for({metric: 0.9}, scores, gold, groups)
        kept.append(truth(threshold)[metric] >= 0.9)
    print(f"{metric}, groups of {size}, respected {respect_groups}: {np.mean(kept):.1%}")
    return np.mean(kept)


@pytest.mark.parametrize("size", [1, 8])
@pytest.mark.parametrize("metric", ["precision", "recall"])
def test_it_holds_19_times_in_20(metric, size):
    assert share_kept(metric, size) >= 0.95


def test_it_would_not_if_groups_were_ignored():
    assert share_kept("precision", 8, respect_groups=False) < 0.9


def test_it_gives_the_most_recall_that_an_exact_bound_allows():
    scores, gold, groups = sample(np.random.default_rng(1), 400)
    threshold, reached = threshold_for({"precision": 0.9}, scores, gold, groups)

    def holds(cut):
        accepted = gold[scores >= cut]
        test = binomtest(accepted.sum(), len(accepted), 0.9, alternative="greater")
        return test.pvalue <= 0.01

    assert holds(threshold)
    assert reached["precision"] == pytest.approx(gold[scores >= threshold].mean())
    assert not any(map(holds, scores[scores < threshold]))


def test_a_refusal_says_what_is_possible_and_how_many_pairs_are_needed():
    gold = np.array([1] * 30 + [0, 1] * 20)
    scores, groups = -np.arange(70.0), np.arange(70)
    with pytest.raises(HarnessError, match="70 validation pairs can't promise") as refusal:
        threshold_for({"precision": 0.95}, scores, gold, groups)
    best, more = re.search(
        r"support is a precision of ([\d.]+).* (\d+) more", str(refusal.value)
    ).groups()
    assert threshold_for({"precision": float(best)}, scores, gold, groups)[0] == -29.5
    # 90 right out of 90 are needed, and 30 of each 70 pairs are.
    assert int(more) == pytest.approx(140, abs=1)
    assert threshold_for({"precision": 0.95}, np.tile(scores, 3), np.tile(gold, 3), np.arange(210))


@pytest.mark.parametrize("targets", [{"precision": 0.95, "recall": 0.8}, {"recall": 1}])
def test_what_no_number_of_pairs_would_reach(targets):
    gold = np.array([1] * 30 + [0, 1] * 20)
    with pytest.raises(HarnessError, match="More pairs like these would not"):
        threshold_for(targets, -np.arange(70.0), gold, np.arange(70))


def test_one_group_promises_nothing():
    scores, gold, groups = sample(np.random.default_rng(0), 2000)
    with pytest.raises(HarnessError, match="can't promise"):
        threshold_for({"precision": 0.6}, scores, gold, groups * 0)
