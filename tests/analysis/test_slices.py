import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

import harness
from harness.data.split import Split
from harness.results.slices import compare_slices, slice_masks
from harness.submission.format import Run
from tests import toy


@pytest.mark.parametrize(
    ("first", "second", "family", "name"),
    [
        ("the cat sat on the mat", "The cat sat on the mat", "rewording", "Close"),
        ("today the cat sat down", "the cat sat down today", "rewording", "WPD"),
        ("the cat sat down", "the dog lay down", "rewording", "LD"),
        ("the cat sat down", "down lay a dog", "rewording", "both"),
        ("১২০০ জন", "1,200 people", "numbers", "the same"),
        ("১২ জন", "১৩ জন", "numbers", "differing"),
        ("12 men", "men", "numbers", "differing"),
        ("a b", "c d", "overlap", "none"),
        ("a b c", "a d e", "overlap", "up to 20%"),
        ("a b c d e", "a b c d e f", "length", "6 to 10 words"),
    ],
)
def test_where_a_pair_falls(first, second, family, name):
    masks = slice_masks(Split([(first, second)], np.array([1])))
    assert [key[1] for key, mask in masks.items() if key[0] == family and mask[0]] == [name]


def test_bnpc_s_slices_part_it_and_agree_with_scikit_learn(cli, real):
    gold = real.split("bnpc", "test").labels
    predicted = np.where(np.arange(len(gold)) % 5, gold, 1 - gold)
    Path("p.json").write_text(json.dumps(predicted.tolist()))
    found = cli("evaluate", "--predictions", "p.json", "-t", "bnpc", "--slices", "--json").json
    slices = found["slices"]
    for family in ("rewording", "overlap", "numbers", "length", "topic"):
        assert sum(one["n"] for one in slices if one["family"] == family) == 1394
    (sports,) = (one for one in slices if one["slice"] == "sports")
    expected = f1_score(gold[402:651], predicted[402:651], average="weighted")
    assert (sports["n"], sports["score"]) == (249, pytest.approx(expected))
    assert sports["interval"][0] < expected < sports["interval"][1]
    assert {one["small"] for one in slices if one["n"] < 50} == {True}
    assert not all(one["small"] for one in slices)


def test_a_sampled_run_is_sliced_by_the_diagnostics_categories(cli):
    shown = cli("evaluate", "-m", "baseline/bleu", "-t", "diagnostics", "--limit", 100, "--slices")
    assert shown.code == 0 and "negation" in shown.out and "small" in shown.out


def test_only_the_slice_that_differs_is_said_to(real):
    gold = real.split("bnpc", "test").labels
    rows = np.arange(len(gold))
    good = np.where(rows % 9, gold, 1 - gold)
    poor = np.where((rows < 402) & (rows % 2 == 0), 1 - gold, good)
    runs = [
        [Run(task="bnpc", split="test", train_on=[], seed=0, predictions=labels.tolist())]
        for labels in (good, poor)
    ]
    topics = {s.slice: s.significant for s in compare_slices(*runs, real) if s.family == "topic"}
    assert topics == {"world": True, "sports": False, "entertainment": False, "national": False}


def test_mistakes_come_most_confident_first_whatever_the_order_of_ids(cli, toy_task):
    probabilities = [0.1 + 0.8 * label for label in toy.labels("test")]
    probabilities[0], probabilities[4], probabilities[5] = 0.3, 0.6, 0.95
    run = {"task": "toy", "split": "test", "train_on": [], "seed": 0, "ids": list(range(48))[::-1]}
    run |= {
        "predictions": [int(p > 0.5) for p in probabilities][::-1],
        "probabilities": probabilities[::-1],
    }
    Path("p.json").write_text(json.dumps({"format": 1, "name": "x", "runs": [run]}))
    assert (
        cli("evaluate", "--predictions", "p.json", "-t", toy_task, "--errors", "e.json").code == 0
    )
    rows = json.loads(Path("e.json").read_text())
    assert [(r["index"], r["label"], r["confidence"]) for r in rows] == [
        (5, 0, 0.95),
        (0, 1, 0.7),
        (4, 0, 0.6),
    ]
    assert rows[0]["sentence1"] == toy.pairs("test")[5][0]
    assert cli("evaluate", "--predictions", "p.json", "-t", toy_task, "--errors", "p.json").refused(
        "being read"
    )


def test_the_swap_check(cli, toy_task):
    class ReadsTheSecond:
        def predict(self, pairs):
            return [int("also" in second) for _, second in pairs]

    found = harness.evaluate(ReadsTheSecond(), toy_task, swap_check=True)
    assert (found.score, found.swaps[0].changed) == (1, 18 / 48)
    command = ["evaluate", "-m", "baseline/bleu", "-t", toy_task]
    assert "Swapping" not in cli(*command).out
    assert "changes 0.00% of the answers" in cli(*command, "--swap-check").out
