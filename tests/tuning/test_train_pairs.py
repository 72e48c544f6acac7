"""--train-size and --extra-train."""

import json
from pathlib import Path

import pytest

import harness
from harness.errors import UsageError
from tests import toy

MORE = toy.rows("more", 10)
SIZES = ["--train-size", 32, "--train-size", 8, "--train-size", 500, "--train-size", 96]


def test_samples_are_nested_and_stratified_and_only_train_is_cut(dial, toy_task):
    curve = harness.evaluate("dial", toy_task, train_size=[32, 8, 16], seeds=2)
    assert [one.train_size_of(one.results[0]) for one in curve] == [8, 16, 32]
    samples = {(call["seed"], len(call["pairs"])): set(call["pairs"]) for call in dial("fit")}
    for seed in (0, 1):
        assert samples[seed, 8] < samples[seed, 16] < samples[seed, 32] < set(toy.pairs("train"))
    assert samples[0, 8] != samples[1, 8]
    for (_, size), pairs in samples.items():
        assert sum("also" in second for _, second in pairs) == size * 3 // 8
    assert all(call["pairs"] == toy.pairs("validation") for call in dial("validate"))
    assert all(one.results[0].n == 48 and one.results[0].partial for one in curve)


def test_a_curve_is_printed_and_each_size_has_its_file(cli, dial, toy_task):
    command = ["evaluate", "-m", "dial", "-t", toy_task, *SIZES, "-o", "curve.json"]
    lines = cli(*command).out.splitlines()
    assert lines[1].startswith("train size")
    assert [line.split()[0] for line in lines[2:5]] == ["8", "32", "96"]
    printed = cli(*command, "--json").json
    assert printed["paths"] == ["curve-8.json", "curve-32.json", "curve-96.json"]
    points = [(one["train_size"], one["partial"]) for one in printed["results"]]
    assert points == [(8, True), (32, True), (96, False)]
    harness.evaluate("dial", toy_task)
    assert len(dial("fit")) == 3
    planned = harness.evaluate("dial", toy_task, train_size=[8, 9], dry_run=True).trainings
    assert [(one.train_size, one.state) for one in planned] == [(8, "cached"), (9, "to run")]


def test_a_sample_gives_seeds_to_a_model_with_no_randomness(toy_task):
    found = harness.evaluate("baseline/majority", toy_task, train_size=8, seeds=2)
    assert found.results[0].seeds == [0, 1]


def test_a_run_on_a_sample_never_reaches_the_board(dial, toy_task):
    harness.submit(harness.evaluate("dial", toy_task), board="board")
    small = harness.evaluate("dial", toy_task, train_size=8, seed=1)
    for options in ({"add": True}, {"name": "Small"}):
        with pytest.raises(harness.HarnessError, match="partial"):
            harness.submit(small, board="board", **options)


def test_a_sample_that_does_not_say_it_is_partial_is_refused_too(dial, toy_task):
    path = harness.evaluate("dial", toy_task, train_size=8).path
    document = json.loads(path.read_text())
    del document["runs"][0]["partial"]
    path.write_text(json.dumps(document))
    with pytest.raises(harness.HarnessError, match="partial"):
        harness.submit(path, toy_task, board="board")


def test_extra_pairs_join_train_alone_and_the_key(dial, toy_task):
    file = toy.write_csv(Path("private/more.csv"), MORE)
    harness.evaluate("dial", toy_task)
    harness.evaluate("dial", toy_task, extra_train=file)
    harness.evaluate("dial", toy_task, extra_train=file.rename("moved.csv"))
    harness.evaluate("dial", toy_task, extra_train=toy.write_csv(file, MORE[1:]))
    harness.evaluate("dial", toy_task, extra_train=["moved.csv"], train_size=8)
    assert [len(call["pairs"]) for call in dial("fit")] == [96, 106, 105, 18]
    assert dial("fit")[1]["pairs"] == toy.pairs("train") + toy.pairs("more", 10)
    assert all(call["pairs"] == toy.pairs("validation") for call in dial("validate"))


def test_the_entry_declares_the_file_and_is_verified_without_it(cli, tmp_path):
    file = toy.write_csv(tmp_path / "private" / "more.csv", MORE, header=("a", "b", "same"))
    flags = ["--extra-train", file, "--columns", "a,b,same", "--extra-training-data", "PPDB"]
    made = cli("evaluate", "-m", "baseline/majority", "-t", "starter", *flags, "-o", "made.json")
    assert made.code == 0, made.err
    file.unlink()
    assert "private" not in Path("made.json").read_text()
    declared, by_hand = harness.submit("made.json", board="board").submission.extra_training_data
    assert declared.startswith("more.csv (10 pairs, fingerprint ") and by_hand == "PPDB"
    assert harness.verify(strict=True, write_ranks=True, board="board").passed


def test_even_one_test_pair_swapped_and_respelt_is_left_out_and_counted(cli):
    first, second = harness.load_task("starter")["test"].pairs[-1]
    toy.write_csv(Path("more.csv"), [*MORE, (f" {second.upper()}", first, 1)])
    flags = ["-t", "starter", "--extra-train", "more.csv", "-o", "made.json"]
    finished = cli("evaluate", "-m", "baseline/majority", *flags)
    assert "left out of training on starter: 1 from --extra-train" in finished.err
    Path("more.csv").unlink()
    assert not harness.submit("made.json", board="board").warnings
    document = json.loads(Path("made.json").read_text())
    assert document["runs"][0]["details"]["test_pairs_left_out"] == 1
    # Release 0.1 trained on them, and counted them.
    document["runs"][0]["details"]["test_pairs_in_extra_train"] = 1
    Path("made.json").write_text(json.dumps(document))
    (warning,) = harness.submit("made.json", board="older").warnings
    assert warning.kind == "test_pairs_in_training" and "1 of 384" in warning.message


def test_validation_pairs_in_the_file_are_left_out_too(cli, dial, toy_task):
    toy.write_csv(Path("more.csv"), toy.rows("validation", 3))
    finished = cli("evaluate", "-m", "dial", "-t", toy_task, "--extra-train", "more.csv")
    assert "Validation pairs are left out of --extra-train: 3." in finished.err


def test_a_task_gives_its_train_split(dial, toy_task):
    found = harness.evaluate("dial", toy_task, extra_train="starter")
    assert len(dial("fit")[0]["pairs"]) == 96 + 1280 and found.results[0].train_on == ["toy"]
    assert "The train split of starter (1,280 pairs" in found.submission.extra_training_data[0]


def test_seeds_with_and_without_extra_pairs_are_not_averaged(dial, toy_task):
    harness.submit(harness.evaluate("dial", toy_task), board="board")
    more = harness.evaluate(
        "dial", toy_task, seed=1, extra_train=toy.write_csv(Path("m.csv"), MORE)
    )
    with pytest.raises(harness.HarnessError, match="'extra_train' is None in one"):
        harness.submit(more, add=True, board="board")


def test_only_the_models_that_read_train_get_and_declare_it(toy_task):
    models, file = ["baseline/random", "baseline/majority"], toy.write_csv(Path("m.csv"), MORE)
    found = harness.evaluate(models, toy_task, extra_train=file, train_size=[8, 16])
    assert [bool(one.submission.extra_training_data) for one in found] == [False, True, True]
    for options in ({"extra_train": file}, {"train_size": 8}):
        with pytest.raises(UsageError, match="no effect on baseline/random"):
            harness.evaluate("baseline/random", toy_task, **options)
        with pytest.raises(UsageError, match="no effect with --predictions"):
            harness.evaluate(predictions=toy.labels("test"), task=toy_task, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"train_size": 1}, "at least 2"),
        ({"train_size": [8, 16], "errors": "wrong.csv"}, "for one --train-size"),
        ({"extra_train": "absent.csv"}, "absent.csv"),
        ({"extra_train": "absent"}, "neither a file nor a task"),
        ({"extra_train": "unlabelled.csv"}, "no column 'label'"),
        ({"extra_train": "hidden.csv"}, "hidden labels"),
        ({"extra_train": ["more.csv", "./more.csv"]}, "Give them once"),
        ({"extra_train": "toy/train.csv"}, "trained on anyway"),
        ({"extra_train": "more.csv", "errors": "more.csv"}, "would be lost"),
    ],
)
def test_what_is_refused_before_any_training(dial, toy_task, options, message):
    toy.write_csv(Path("more.csv"), MORE)
    toy.write_csv(Path("unlabelled.csv"), toy.pairs("more", 4), header=("sentence1", "sentence2"))
    toy.write_csv(Path("hidden.csv"), [(*pair, -1) for pair in toy.pairs("more", 4)])
    with pytest.raises(harness.HarnessError, match=message):
        harness.evaluate("dial", toy_task, **options)
    assert not dial("fit")


def test_flipping_the_test_labels_changes_no_prediction(toy_task, flipped_task):
    options = {"train_size": [8, 32], "extra_train": toy.write_csv(Path("more.csv"), MORE)}
    plain = harness.evaluate("baseline/bleu", toy_task, **options)
    flipped = harness.evaluate("baseline/bleu", flipped_task, cache_dir="other", **options)
    for one, other in zip(plain, flipped, strict=True):
        assert one.submission.runs[0].predictions == other.submission.runs[0].predictions
        assert one.score > 0.5 > other.score


def test_a_warned_submission_is_written_once(toy_task, monkeypatch):
    written, write = [], harness.submission.format.Submission.write
    monkeypatch.setattr(
        "harness.submission.format.Submission.write",
        lambda self, path: (written.append(path), write(self, path)),
    )
    found = harness.evaluate("baseline/bleu", toy_task)
    assert written == [found.path]
    assert json.loads(found.path.read_text())["runs"][0]["details"]["warnings"]
