import json
from pathlib import Path

import pytest

import harness
from harness.errors import UsageError
from harness.recipe import Recipe
from harness.runs.training import load_target
from harness.runs.tune import recipes_to_try
from harness.submission.settings import named_by_differences
from tests import toy
from tests.promises import interface

GRID = ["--epochs", 2, "--epochs", 8, "--epochs", 4]


def test_trials_are_printed_by_validation_score_and_only_the_winner_is_tested(cli, dial, toy_task):
    finished = cli("tune", "-m", "dial", "-t", toy_task, *GRID, "--batch-size", 4, "--seeds", 2)
    rows = [line.split() for line in finished.out.splitlines()[2:5]]
    assert [row[:2] for row in rows] == [["epochs", "8"], ["epochs", "4"], ["epochs", "2"]]
    assert rows[0][-1] == "chosen" and "batch size" not in finished.out
    on_test = [call for call in dial("predict") if call["pairs"] == toy.pairs("test")]
    assert [(call["epochs"], call["seed"]) for call in on_test] == [(8, 0), (8, 1)]
    assert len(list(Path("results").iterdir())) == 1


def test_a_trial_is_the_run_that_evaluate_makes(dial, toy_task):
    tuned = harness.tune("dial", toy_task, epochs=[2, 8, 4])
    fits = len(dial("fit"))
    for trial in tuned.trials:
        alone = harness.evaluate("dial", toy_task, split="validation", **trial["settings"])
        assert alone.score == trial["score"]
    plain = harness.evaluate("dial", toy_task, epochs=8)
    assert plain.results == tuned.results and plain.path != tuned.path
    assert harness.tune("dial", toy_task, epochs=[8, 4, 2, 2]).submission == tuned.submission
    assert len(dial("fit")) == fits


def test_no_trial_predicts_the_test_split(dial, toy_task, monkeypatch):
    loaded = []

    def watched(task, scope, catalogue):
        loaded.append((scope.config.split, len({call["epochs"] for call in dial("predict")})))
        return load_target(task, scope, catalogue)

    monkeypatch.setattr("harness.runs.experiments.load_target", watched)
    harness.tune("dial", toy_task, epochs=[2, 4, 8], split="validation")
    assert set(dict(loaded)) == {"validation"}
    Path("calls.jsonl").unlink()
    harness.tune("dial", toy_task, epochs=[2, 4, 8], force=True)
    assert {trials_done for name, trials_done in loaded if name == "test"} == {3}


def test_flipping_the_test_labels_changes_no_choice(dial, toy_task, flipped_task):
    plain = harness.tune("dial", toy_task, epochs=[2, 4, 8])
    flipped = harness.tune("dial", flipped_task, epochs=[2, 4, 8], cache_dir="other")
    assert flipped.trials == plain.trials and flipped.score < 0.5 < plain.score
    assert flipped.submission.runs[0].predictions == plain.submission.runs[0].predictions


def test_a_calibration_is_for_the_winner_alone(toy_task):
    tuned = harness.tune("baseline/bleu", toy_task, normalize=[True, False], calibrate=True)
    assert tuned.submission.runs[0].decision and tuned.trials[0]["model"] == "baseline/bleu"


def test_a_transfer_is_tuned_on_the_training_task(dial, toy_task, tmp_path):
    other = toy.write_task(tmp_path / "other", splits={"test": {"file": "test.csv"}})
    tuned = harness.tune("dial", other, train_on=toy_task, epochs=[2, 4])
    assert tuned.trials[0]["tasks"] == ["toy"] and tuned.results[0].task == "other"


def test_a_tie_goes_to_the_smaller_value_in_whatever_order_they_are_given(dial, toy_task):
    for sizes in ([4, 8], [8, 4]):
        first, second = harness.tune("dial", toy_task, batch_size=sizes).trials
        assert first["score"] == second["score"]
        assert (first["name"], first["chosen"], second["chosen"]) == ("batch size 4", True, False)


def test_a_failed_trial_is_said_and_recorded(cli, dial, toy_task, tmp_path):
    command = ["tune", "-m", "dial", "-t", toy_task, "--batch-size", 13]
    finished = cli(*command, "--batch-size", 16, "-o", "tuned.json")
    assert finished.code == 0 and "failed" in finished.out
    assert "The trial with batch size 13 has no score" in finished.err
    _, failed = json.loads(Path("tuned.json").read_text())["search"]
    assert failed["score"] is None and "Out of luck" in failed["failure"]
    assert str(tmp_path) not in Path("tuned.json").read_text()
    assert cli(*command, *GRID).refused("Out of luck")


def test_the_search_survives_submitting_and_adding(cli, dial, toy_task, tmp_path):
    other = toy.write_task(tmp_path / "other")
    first = cli("tune", "-m", "dial", "-t", toy_task, *GRID, "--json").json
    assert [trial["chosen"] for trial in first["trials"]] == [True, False, False]
    assert first["results"][0]["split"] == "test"
    tasks = [toy_task, other]
    harness.submit(first["paths"][0], tasks, board="board")
    later = harness.tune("dial", other, epochs=[3, 5]).path
    for _ in range(2):
        entry = harness.submit(later, tasks, add=True, board="board")
    assert len(entry.submission.search) == 5
    tables = harness.board(tasks, board="board").tables
    assert [tables[task].rows[0].trials for task in ("toy", "other")] == [3, 2]
    assert harness.verify(tasks, strict=True, write_ranks=True, board="board").passed


def test_a_sample_of_the_grid_is_seeded_and_nested():
    grid = {name: range(8, 1008) for name in ("epochs", "batch_size", "patience", "max_length")}
    few, more = recipes_to_try(grid, 5, seed=0), recipes_to_try(grid, 9, seed=0)
    assert len({str(recipe) for recipe in more}) == 9 and all(one in more for one in few)
    assert recipes_to_try(grid, 5, seed=1) != few
    assert recipes_to_try({"epochs": [2, 1], "normalize": [True, False]}, 7, seed=0) == [
        {"epochs": 1, "normalize": False},
        {"epochs": 1, "normalize": True},
        {"epochs": 2, "normalize": False},
        {"epochs": 2, "normalize": True},
    ]
    with pytest.raises(UsageError, match="Sample it with --trials"):
        recipes_to_try(grid, None, seed=0)


def test_trials_limits_the_search(dial, toy_task):
    assert len(harness.tune("dial", toy_task, epochs=range(2, 30), trials=2).trials) == 2


def test_every_recipe_flag_is_repeatable():
    flags = interface.flags(dict(interface.commands())["harness tune"])
    assert set(Recipe().settings) <= {flag.name for flag in flags if flag.multiple}


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("dial", {}, "nothing to choose between"),
        ("dial", {"epochs": [2, 2]}, "nothing to choose between"),
        ("dial", {"epochs": [2, 0]}, "--epochs is 0; it must be at least 1"),
        ("dial", {"epochs": [2, "3"]}, "Give a whole number"),
        ("dial", {"epochs": [2, 3], "links": "nowhere"}, "http"),
        ("dial", {"epochs": [2, 3], "output": "toy/test.csv"}, "would be lost"),
        ("baseline/bleu", {"epochs": [2, 3]}, "--epochs has no effect on baseline/bleu"),
    ],
)
def test_what_is_refused_before_any_trial(dial, toy_task, model, options, message):
    with pytest.raises(harness.HarnessError, match=message):
        harness.tune(model, toy_task, **options)
    assert not Path("cache/runs").exists()


def test_names_hold_only_what_differs():
    settings = [{"epochs": 2, "learning_rate": 3e-5, "normalize": on} for on in (True, False)]
    assert named_by_differences([*settings, {**settings[0], "learning_rate": 1e-4}]) == [
        "learning rate 3e-05, normalize",
        "learning rate 3e-05, no normalize",
        "learning rate 0.0001, normalize",
    ]


@pytest.mark.slow
def test_the_winning_fine_tuning_is_not_trained_again(cli, tiny_bert, toy_task):
    rates = ["--learning-rate", 1e-9, "--learning-rate", 0.003]
    command = ["tune", "-m", tiny_bert, "-t", toy_task, *rates, "--device", "cpu", "--json"]
    finished = cli(*command, "--force", "--seeds", 2, "--save-model", "saved")
    assert finished.json["trials"][0]["name"] == "learning rate 0.003"
    assert finished.result["seeds"] == [0, 1] and len(list(Path("saved").iterdir())) == 2
    assert finished.err.count("encoder on 96 pairs") == 3


@pytest.mark.slow
def test_trials_spread_over_ray(cli, toy_task, monkeypatch):
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    toy.write_csv(Path("more.csv"), toy.rows("more", 8))
    command = ["tune", "-m", "baseline/bleu", "-t", toy_task, "--normalize", "--no-normalize"]
    command += ["--extra-train", "more.csv", "--json"]
    on_ray, here = cli(*command, "--ray"), cli(*command, "--cache-dir", "here")
    assert "Sent 2 trainings to Ray" in on_ray.err and on_ray.json == here.json
