"""What is stored is keyed by all that it depends on, and by nothing else."""

import json
from pathlib import Path

import pytest

import harness
from harness.recipe import Recipe
from tests import toy


def test_predictions_outlive_a_corrected_test_label_but_not_a_changed_sentence(cli, toy_task):
    command = ["evaluate", "-m", "baseline/bleu", "-t", toy_task, "--json"]
    before = cli(*command)
    (first, second, label), *rest = toy.rows("test")
    toy.write_csv(toy_task.parent / "test.csv", [(first, second, 1 - label), *rest])
    corrected = cli(*command)
    assert "already finished" in corrected.err
    assert corrected.result["metrics"]["accuracy"] == pytest.approx(47 / 48)
    assert corrected.json["paths"] != before.json["paths"]
    toy.write_csv(toy_task.parent / "test.csv", [("w1", second, label), *rest])
    assert "already finished" not in cli(*command).err


@pytest.fixture
def train(cli, tiny_bert, toy_task):
    """Whether a stored run answered, and the precision and layout that the run records."""

    def run(*flags):
        command = ["evaluate", "-m", tiny_bert, "-t", toy_task, "--device", "cpu", "--json"]
        finished = cli(*command, "--epochs", 1, "--limit", 16, *flags)
        (run,) = json.loads(Path(finished.json["paths"][0]).read_text())["runs"]
        layout = run["details"]["epochs"][0]["layout"]
        return "Epoch 1" not in finished.err, run["details"]["precision"], layout == "packed"

    return run


def test_a_precision_or_path_that_is_asked_for_is_never_answered_by_another(train):
    assert train() == (False, "fp32", True)
    assert train("--precision", "fp32") == (True, "fp32", True)
    assert train("--precision", "bf16") == (False, "bf16", True)
    assert train("--no-fast-path") == (False, "fp32", False)
    assert train("--precision", "bf16") == (True, "bf16", True)
    assert train("--no-fast-path", "--precision", "fp32") == (True, "fp32", False)
    assert train() == (True, "fp32", True)


def test_auto_takes_any_stored_run_and_carries_it_on_as_it_was_begun(train):
    assert train("--precision", "bf16") == (False, "bf16", True)
    assert train() == (True, "bf16", True)
    assert train("--split", "validation") == (True, "bf16", True)
    assert train("--precision", "fp32") == (False, "fp32", True)


def test_a_plug_in_s_key_has_its_options(cli, toy_task, tmp_path, monkeypatch):
    package = tmp_path / "site" / "shot_models-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: shot-models\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[harness.models]\nshots = shot_models:Shots\n")
    (package.parent / "shot_models.py").write_text(
        "class Shots:\n"
        "    def __init__(self, job): self.label = int(bool(job.options.shots))\n"
        "    def predict(self, pairs): return [self.label] * len(pairs)\n"
    )
    monkeypatch.syspath_prepend(package.parent)

    def evaluate(*flags):
        finished = cli("evaluate", "-m", "shots", "-t", toy_task, "--json", *flags)
        return "already finished" in finished.err, finished.result["metrics"]["recall"]

    assert evaluate() == (False, 0)
    assert evaluate("--shots", 4) == (False, 1)
    assert evaluate("--shots", 4, "--timeout", 5) == (True, 1)
    for text, is_stored in (("one", False), ("one", True), ("two", False)):
        Path("prompt.yaml").write_text(text)
        assert evaluate("--prompt", "prompt.yaml") == (is_stored, 0)


@pytest.fixture
def add(toy_task):
    def submit(seed, recipe, **options):
        run = {"task": "toy", "split": "test", "train_on": ["toy"], "seed": seed}
        run["predictions"] = toy.labels("test")[::-1]
        if recipe:
            run["details"] = {"recipe": recipe}
        Path("one.json").write_text(json.dumps({"format": 1, "name": "Mine", "runs": [run]}))
        entry = harness.submit("one.json", toy_task, add=True, board="board", **options)
        return entry.results[0].seeds

    return submit


def test_runs_of_different_recipes_are_not_merged_as_seeds(add, caplog):
    usual, longer = Recipe().settings, Recipe(epochs=9).settings
    assert add(0, longer) == [0]
    assert add(0, usual, force=True) == [0]
    for force in (False, True):
        with pytest.raises(harness.HarnessError, match="'epochs' is 5 in one, and 9 in another"):
            add(1, longer, force=force)
    # As a run that is older than the option records it.
    del usual["warmup_ratio"]
    assert add(1, usual) == [0, 1] and "recipe" not in caplog.text
    assert add(2, None) == [0, 1, 2] and "Only some of the runs" in caplog.text
