"""Every flag takes effect or is refused."""

import json
from pathlib import Path

import pytest

import harness
from harness.errors import UsageError
from tests import toy
from tests.promises import interface

COMMANDS = {name: one for name, one in interface.commands() if not hasattr(one, "commands")}


def is_bad_usage(finished, *phrases):
    assert finished.code == 2, (finished.out, finished.err)
    said = " ".join(finished.err.replace("│", " ").split())
    assert all(phrase in said for phrase in phrases), said
    return True


def single_valued_flags(command):
    options = [one for one in interface.flags(command) if one.opts[0].startswith("-")]
    free = [one for one in options if one.metavar != "<choice>"]
    return [one.opts[0] for one in free if not one.is_flag and not one.multiple]


@pytest.mark.parametrize("name", [name for name in COMMANDS if single_valued_flags(COMMANDS[name])])
def test_every_command_refuses_a_second_value(cli, name):
    flag, required = single_valued_flags(COMMANDS[name])[-1], []
    for parameter in interface.flags(COMMANDS[name]):
        if parameter.required and parameter.opts[0] != flag:
            is_flag = parameter.opts[0].startswith("-")
            required += [parameter.opts[0], "1"] if is_flag else ["1"]
    twice = [flag, "1", f"{flag}=2"]
    assert is_bad_usage(cli(*name.split()[1:], *required, *twice), "given 2 times")


@pytest.mark.parametrize(
    "flags",
    [
        ["--learning-rate", 1e-5, "--learning-rate", 2e-5],
        ["--predictions", "a.csv", "--predictions", "b.csv"],
        ["-o", "a.json", "--output", "b.json"],
        ["--normalize", "--no-normalize"],
    ],
)
def test_a_flag_given_twice_under_any_spelling(cli, flags):
    assert is_bad_usage(cli("evaluate", *flags), flags[0], "Give it once")


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("baseline/bleu", {"epochs": 2}),
        ("baseline/bleu", {"max_length": 64}),
        ("baseline/bleu", {"shots": 2}),
        ("baseline/bleu", {"mode": "finetune"}),
        ("baseline/bleu", {"mode": "zero-shot"}),
        ("baseline/bleu", {"device": "cuda"}),
        ("baseline/bleu", {"precision": "bf16"}),
        ("baseline/bleu", {"revision": "v2"}),
        ("baseline/bleu", {"cpus_per_training": 2}),
        ("baseline/bleu", {"lemmas": "en_core_web_sm"}),
        ("baseline/bleu", {"first_id": 1}),
        ("baseline/bleu", {"columns": "a,b,c"}),
        ("baseline/majority", {"target_precision": 0.9}),
        ("baseline/majority", {"target_recall": 0.9}),
        ("baseline/random", {"calibrate": True}),
        ("baseline/random", {"train_size": 8}),
        ("baseline/random", {"extra_train": "more.csv"}),
        ("baseline/svm:U", {"vectors": "cc.vec"}),
        ("baseline/random", {"train_on": "bnpc"}),
    ],
)
def test_what_no_model_reads_is_refused_before_any_work(toy_task, model, options):
    (name,) = options
    with pytest.raises(UsageError, match="--" + name.replace("_", "-")):
        harness.evaluate(model, toy_task, **options)
    assert not Path("cache").exists() and not Path("results").exists()


def test_predict_and_reproduce_refuse_them_too(cli):
    with pytest.raises(UsageError, match="--epochs has no effect on baseline/random"):
        harness.predict("baseline/random", [("a", "b")], epochs=2)
    assert is_bad_usage(cli("reproduce", "bnpc", "--rows", "bleu", "--vectors", "v"), "--vectors")
    assert cli("reproduce", "bnpc", "--rows", "bleu", "--list", "--json").json == {
        "rows": [{"name": "BLEU", "model": "baseline/bleu"}]
    }


def test_what_only_some_models_read_is_a_note(cli, toy_task):
    models = ["-m", "baseline/random", "-m", "baseline/majority"]
    finished = cli("evaluate", *models, "-t", toy_task, "--train-on", toy_task)
    assert finished.code == 0 and "--train-on has no effect on baseline/random" in finished.err


def test_asking_for_what_happens_anyway_is_fine(cli, toy_task):
    flags = ["--device", "cpu", "--precision", "fp32", "--seed", 0, "--split", "test"]
    flags += ["--mode", "auto", "--no-normalize", "-t", toy_task, "--json", "--json"]
    made = cli("evaluate", "-m", "baseline/majority", "--seeds", 3, *flags)
    assert "no effect" not in made.err
    assert cli("evaluate", "--predictions", made.json["paths"][0], *flags).result == made.result


@pytest.fixture
def submission(toy_task):
    """Its runs on test are all right with seed 0, and all wrong with seed 1."""
    right = toy.labels("test")
    runs = [
        {"split": "test", "seed": 0, "train_on": ["toy"], "predictions": right},
        {"split": "test", "seed": 1, "train_on": ["toy"], "predictions": [1 - x for x in right]},
        {"split": "validation", "seed": 0, "train_on": [], "predictions": [0, 1] * 16},
    ]
    document = {"format": 1, "name": "Mine", "runs": [{"task": "toy", **run} for run in runs]}
    Path("mine.json").write_text(json.dumps(document))
    return "mine.json"


def test_flags_choose_among_a_submission_s_runs(cli, toy_task, submission):
    def cells(*flags):
        finished = cli("evaluate", "--predictions", submission, "-t", toy_task, "--json", *flags)
        return {(one["split"], *one["seeds"]) for one in finished.json["results"]}

    assert cells() == {("test", 0, 1), ("validation", 0)}
    assert cells("--split", "test") == cells("--train-on", "toy") == {("test", 0, 1)}
    assert cells("--split", "validation") == cells("--train-on", "none") == {("validation", 0)}
    assert cells("--seed", 0) == {("test", 0), ("validation", 0)}
    assert harness.score(submission, toy_task, seed=1).score == 0
    compared = harness.compare(submission, submission, toy_task, split="validation")
    assert [one.split for one in compared] == ["validation"]


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        (["evaluate", "--predictions"], ["--split", "train"]),
        (["evaluate", "--predictions"], ["--seed", 7]),
        (["evaluate", "--predictions"], ["--train-on", "mrpc"]),
        (["evaluate", "--predictions"], ["--threshold", 0.3]),
        (["evaluate", "--predictions"], ["--column", "a"]),
        (["evaluate", "--predictions"], ["--epochs", 3]),
        (["evaluate", "--predictions"], ["--ray"]),
        (["compare", "mine.json"], ["--split", "train"]),
        (["compare", "mine.json"], ["--threshold", 0.3]),
        (["validate"], ["--split", "validation"]),
        (["validate"], ["--first-id", 1]),
        (["submit", "--board", "board"], ["--seed", 1]),
        (["submit", "--board", "board"], ["--train-on", "none"]),
        (["submit", "--board", "board"], ["--threshold", 0.3]),
    ],
)
def test_what_a_submission_cannot_follow_is_refused(cli, toy_task, submission, command, flags):
    assert is_bad_usage(cli(*command, submission, "-t", toy_task, *flags), flags[0])
    assert not Path("board").exists()


def test_one_threshold_serves_the_side_that_is_a_prediction_file(toy_task, submission):
    scores = [0.2 + 0.6 * label for label in toy.labels("test")]
    (compared,) = harness.compare(scores, submission, toy_task, threshold=0.5)
    assert compared.scores[0] == 1
    with pytest.raises(UsageError, match=r"--threshold has no effect on mine\.json"):
        harness.compare(scores, submission, toy_task, threshold=[0.5, 0.6])


def test_flags_that_a_listing_or_a_model_card_cannot_use(cli):
    assert is_bad_usage(cli("tasks", "starter", "--split", "train"), "--export")
    assert is_bad_usage(cli("tasks", "starter", "--cut", 0), "--cut")
    card = ["export", "baseline/bleu", "--format", "model-card"]
    assert is_bad_usage(cli(*card, "--metric", "f1"), "--metric")


def test_flags_of_the_list_of_tasks(cli):
    assert is_bad_usage(cli("tasks", "starter", "--language", "en"), "--language")
    assert is_bad_usage(cli("tasks", "starter", "--hide-labels"), "--export")
