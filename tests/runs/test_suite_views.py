"""Evaluating on a suite that has one score for each task: its headline, views and goals."""

import json
from pathlib import Path

import pytest
import yaml

from tests import toy


@pytest.fixture
def suite_file(tmp_path):
    toy.write_task(tmp_path / "a")
    toy.write_task(tmp_path / "b")
    negatives = toy.write_task(
        tmp_path / "negatives", metric="error_rate", splits={"test": {"file": "test.csv"}}
    )
    toy.write_csv(negatives.with_name("test.csv"), [row for row in toy.rows("test") if not row[2]])

    def write(**keys):
        suite = {"format": 1, "name": "mine", "metric": "macro_f1", "transfer": False, **keys}
        Path("mine.yaml").write_text(yaml.safe_dump(suite))
        return "mine.yaml"

    return write


A, B, NEGATIVES = "a/a.yaml", "b/b.yaml", "negatives/negatives.yaml"
BLEU, RANDOM = ["evaluate", "-m", "baseline/bleu"], ["evaluate", "-m", "baseline/random"]


def test_train_on_tests_one_training_on_every_task_and_on_those_that_join(cli, suite_file):
    suite = ["--suite", suite_file(tasks=[A], transfer_tasks=[B])]
    assert list(cli(*BLEU, *suite, "--json").json["suites"][0]["task_scores"]) == ["a"]
    for model, trained_on in ((BLEU, ["a"]), (RANDOM, [])):
        found = cli(*model, *suite, "--train-on", A, "--json").json
        (headline,), results = found["suites"], found["results"]
        assert [result["train_on"] for result in results] == [trained_on] * 2
        assert headline["task_scores"] == {result["task"]: result["score"] for result in results}
        assert headline["score"] == pytest.approx(sum(headline["task_scores"].values()) / 2)
    shown = cli(*RANDOM, *suite, "--train-on", A).out
    assert f"Mean of the 2 tasks: {100 * headline['score']:.2f}, 95% interval" in shown
    assert "\nOverall: " in cli(*RANDOM, *suite).out


def test_a_missing_task_is_named(cli, suite_file):
    suite = suite_file(tasks=[A, B])
    cli(*BLEU, "-t", A, "-o", "half.json")
    scoring = ["evaluate", "--predictions", "half.json", "--suite", suite]
    assert "there is no mean without b." in cli(*scoring).out
    (headline,) = cli(*scoring, "--json").json["suites"]
    assert (headline["score"], headline["missing"]) == (None, ["b"])


@pytest.fixture
def test_only(suite_file):
    keys = {"metric": "error_rate", "training": "elsewhere", "caution": "Mind the gap."}
    goals = {"classify": [B], "minimise": [NEGATIVES]}
    return ["--suite", suite_file(tasks=[B, NEGATIVES], goals=goals, **keys)]


def test_a_model_that_learns_must_be_told_where(cli, test_only):
    refused = cli(*BLEU, *test_only)
    assert refused.code == 2 and "Say where with --train-on" in refused.err
    assert "Mind the gap." in cli(*RANDOM, *test_only).out
    assert "no effect" in cli(*RANDOM, *test_only, "--train-on", A).err


def test_a_threshold_is_fitted_for_the_fewest_errors_and_one_class_has_no_f1(cli, test_only):
    finished = cli(*BLEU, *test_only, "--train-on", A, "--json")
    (headline,), (both, one_class) = finished.json["suites"], finished.json["results"]
    assert headline["score"] < 0.05 and list(headline["goals"]) == ["classify", "minimise"]
    assert "f1" in both["metrics"] and set(one_class["metrics"]) == {"accuracy", "error_rate"}
    assert "negatives" not in {warning["task"] for warning in finished.json["warnings"]}
    assert "Mind the gap." in finished.err
    assert "there is no F1" in cli(*RANDOM, "-t", NEGATIVES).out


def test_a_file_with_two_trainings_is_scored_on_the_one_that_is_chosen(cli, test_only):
    cli(*BLEU, *test_only, "--train-on", "starter", "-o", "two.json")
    scoring = ["evaluate", "--predictions", "two.json", *test_only]
    assert "mine, trained on starter," in cli(*scoring).out
    document = json.loads(Path("two.json").read_text())
    kept = ("task", "split", "seed", "predictions")
    document["runs"] += [
        {key: run[key] for key in kept} | {"train_on": ["b"]} for run in document["runs"]
    ]
    Path("two.json").write_text(json.dumps(document))
    assert cli(*scoring).refused("several trainings", "--train-on")
    assert "mine, trained on b," in cli(*scoring, "--train-on", B).out


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"goals": {"one": [A]}}, "each of `tasks` once"),
        ({"goals": {"one": [A, B], "two": [B]}}, "each of `tasks` once"),
        ({"transfer": True, "training": "own"}, "Add `transfer: false`"),
        ({"training": "elsewhere", "transfer_from": [A]}, "no task is trained on"),
        ({"training": "mine"}, "not allowed"),
        ({"train_on": [A]}, "not a known field"),
    ],
)
def test_a_suite_file_that_contradicts_itself_is_refused(cli, suite_file, keys, message):
    assert cli(*RANDOM, "--suite", suite_file(tasks=[A, B], **keys)).refused(message)
