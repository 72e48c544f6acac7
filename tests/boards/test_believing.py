"""A result that can't be believed gets no rank, and only seeds of one model are averaged."""

import json
from pathlib import Path

import pytest
import yaml

import harness
from tests import toy
from tests.toy import noisy_rows

GOLD = [row[2] for row in noisy_rows("test")]


def test_gold_labels_and_a_leak_are_listed_last_with_their_cause(cli, noisy):
    harness.submit(GOLD, noisy, name="Gold", board="board")
    for model in ("baseline/bleu", "baseline/random"):
        harness.submit(harness.evaluate(model, noisy), noisy, board="board")
    toy.write_csv(noisy.parent / "train.csv", noisy_rows("train") + noisy_rows("test"))
    leaky = harness.evaluate("baseline/features", noisy, recipe="paper")
    harness.submit(leaky, noisy, board="board")
    (table,) = harness.board(noisy, board="board").tables.values()
    assert [(row.name, row.rank) for row in table.rows] == [
        ("baseline/bleu", (1, 1)),
        ("baseline/random", (2, 2)),
        ("Gold", None),
        ("baseline/features", None),
    ]
    shown = cli("export", "-t", noisy, "--board", "board").out
    assert "baseline/bleu leads" in shown
    assert "implausibly perfect" in shown and "test pairs in training" in shown
    assert cli("verify", "-t", noisy, "--board", "board", "--write-ranks").code == 0


def test_a_task_can_say_that_it_is_that_easy(tmp_path):
    task = toy.write_task(tmp_path / "simple", easy=True)
    assert not harness.score(toy.labels("test"), task).warnings


@pytest.mark.parametrize(
    ("model", "options", "named"),
    [("baseline/bleu", {}, "model"), ("baseline/svm:U", {"target_recall": 0.5}, "target_recall")],
)
def test_other_models_or_thresholds_are_no_seeds(noisy, model, options, named):
    where = {"name": "M", "board": "board"}
    harness.submit(harness.evaluate("baseline/svm:U", noisy), noisy, **where)
    other = harness.evaluate(model, noisy, seed=1, **options)
    with pytest.raises(harness.HarnessError, match=f"'{named}' is"):
        harness.submit(other, noisy, add=True, **where)
    again = harness.submit(
        harness.evaluate("baseline/svm:U", noisy, seed=1), noisy, add=True, **where
    )
    assert again.results[0].seeds == [0, 1]


def test_files_that_were_cut_at_other_thresholds_are_no_seeds(noisy):
    scores, where = [index / 240 for index in range(240)], {"name": "M", "board": "board"}
    harness.submit(scores, noisy, threshold=0.3, **where)
    with pytest.raises(harness.HarnessError, match="'threshold' is"):
        harness.submit(scores, noisy, threshold=0.6, seed=1, add=True, **where)


def test_each_run_keeps_its_own_model_s_name(noisy, tmp_path):
    tasks, where = [noisy, toy.write_task(tmp_path / "other")], {"name": "M", "board": "board"}
    harness.submit(harness.evaluate("baseline/bleu", tasks[0]), tasks, **where)
    both = harness.submit(harness.evaluate("baseline/majority", tasks[1]), tasks, add=True, **where)
    assert both.submission.model == {"kind": "baseline"}
    assert [run.facts.model for run in both.submission.runs] == [
        "baseline/bleu",
        "baseline/majority",
    ]
    later = harness.evaluate("baseline/majority", tasks[0], seed=1)
    with pytest.raises(harness.HarnessError, match="'model' is"):
        harness.submit(later, tasks, add=True, **where)


def test_a_partial_run_can_be_shown_and_says_what_it_is(cli, noisy):
    harness.evaluate("baseline/bleu", noisy, limit=50, output="part.json")
    harness.evaluate("baseline/meteor", noisy, output="whole.json")
    for command in (["describe", "./part.json"], ["export", "part.json", "whole.json"]):
        assert "baseline/bleu (partial)" in cli(*command, "-t", noisy).out
    assert cli("describe", "whole.json", "-t", noisy, "--json").json["scores"][0]["rank"] == [1, 1]
    chart = harness.plot("scores", ["part.json"], noisy)
    assert "baseline/bleu (partial)" in json.dumps(chart.to_dict())
    assert cli("submit", "part.json", "-t", noisy, "--board", "board").refused("partial")
    assert not list(Path("board").glob("*.json"))


def test_a_suite_s_model_card_has_the_suite_s_own_figures(real):
    card = yaml.safe_load(harness.export("baseline/features", suite="core", format="model-card"))
    figures = {
        one["dataset"]["name"]: one["metrics"][0] for one in card["model-index"][0]["results"]
    }
    (table,) = harness.board(suite="core").tables.values()
    (row,) = [row for row in table.rows if row.name == "baseline/features"]
    expected = {"core": row.score} | {task: one.score for task, one in row.task_scores.items()}
    assert {name: one["value"] for name, one in figures.items()} == pytest.approx(
        expected, abs=1e-4
    )
    assert {one["type"] for one in figures.values()} == {"macro_f1"}
