import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import harness
from harness.scoring.decisions import Combination, expected_best_threshold
from harness.submission.format import Run, Submission, Validation
from tests import toy

SIZES = {"validation": 200, "test": 400}


@pytest.fixture
def task(toy_task):
    for split, size in SIZES.items():
        toy.write_csv(toy_task.parent / f"{split}.csv", toy.rows(split, size))
    return toy_task


def answers(split, noise, kind, stream):
    """A noisy view of the gold labels: as probabilities, as a narrow cosine, or as labels."""
    gold = np.array(toy.labels(split, SIZES[split]))
    rng = np.random.RandomState([*stream.encode(), len(split)])
    signal = 2 * gold - 1 + noise * rng.randn(len(gold))
    lists = {"probabilities": expit(3 * signal).round(4), "scores": 0.8 + signal / 100}
    given = {kind: lists[kind].tolist()} if kind in lists else {}
    return {"predictions": (signal > 0).astype(int).tolist(), **given}


@pytest.fixture
def member(task):
    fingerprint = harness.load_task(task)["validation"].fingerprint

    def write(name, kind="probabilities", noise=1.0, seeds=(0,), described=None, **changes):
        runs = []
        for seed in seeds:
            on_test, on_validation = (
                answers(split, noise, kind, f"{name}{seed}") for split in ("test", "validation")
            )
            record = Validation(tasks=["toy"], fingerprint=fingerprint, **on_validation)
            run = Run(
                task="toy", split="test", train_on=["toy"], seed=seed, validation=record, **on_test
            )
            runs.append(run.replace(**changes))
        path = Path(f"{name}.json")
        Submission(name=name, runs=runs).replace(**described or {}).write(path)
        return path

    return write


def test_a_cosine_and_a_probability_count_alike_and_beat_either(cli, task, member):
    files = [member("a"), member("b", "scores")]
    printed = cli("ensemble", *files, "-t", task, "-o", "both.json", "--json").json
    assert [one["name"] for one in printed["members"]] == ["a", "b"]
    assert all(0.35 < one["weight"] < 0.65 for one in printed["members"])
    (result,) = printed["results"]
    assert result["score"] > 0.04 + max(harness.score(file, task).score for file in files)
    assert result["metrics"]["roc_auc"] > 0.95
    assert harness.score("both.json", task).score == result["score"]


@pytest.mark.parametrize("method", ["mean", "vote"])
def test_a_useless_member_gets_little_weight_and_a_constant_one_none(task, member, method):
    constant = member("constant", "labels")
    document = json.loads(constant.read_text())
    document["runs"][0]["validation"]["predictions"] = [0] * 200
    constant.write_text(json.dumps(document))
    files = [member("good", noise=0.7), member("noise", noise=50), constant]
    good, noise, none = harness.ensemble(files, task, method=method).members
    assert good["weight"] > 3 * noise["weight"] and none["weight"] == 0


def test_a_small_split_keeps_the_weights_nearer_equal():
    def weight_of_better(pairs):
        rng, gold = np.random.RandomState(0), np.arange(pairs) % 2
        scores = gold[:, None] + rng.randn(pairs, 2) * [0.5, 2]
        return Combination.fit(scores, gold).weights[0]

    assert 0.5 < weight_of_better(20) < weight_of_better(5000) - 0.05


def test_the_threshold_suits_the_metric():
    probabilities = np.linspace(0, 1, 1001)
    assert expected_best_threshold(probabilities, "accuracy") == pytest.approx(0.5, abs=0.002)
    # F1 is best at half of its own best value, which here solves t = (1 - t)².
    assert expected_best_threshold(probabilities, "f1") == pytest.approx(0.382, abs=0.002)


def test_a_majority_needs_no_validation_scores(task, member):
    files = [member(name, "labels", validation=None) for name in "abc"]
    with pytest.raises(harness.HarnessError, match=r"a has no validation scores.*majority"):
        harness.ensemble(files, task)
    votes = sum(np.array(answers("test", 1, "", f"{name}0")["predictions"]) for name in "abc")
    (run,) = harness.ensemble(files, task, method="majority").submission.runs
    assert run.predictions == (votes >= 2).tolist()
    with pytest.raises(harness.HarnessError, match="can tie"):
        harness.ensemble(files[:2], task, method="majority")


def test_a_run_on_validation_serves_as_validation_scores(task, member):
    expected = harness.ensemble([member("a"), member("b")], task).submission.runs
    document = json.loads(Path("b.json").read_text())
    (run,) = document["runs"]
    record = run.pop("validation")
    backwards = {key: record[key][::-1] for key in ("predictions", "probabilities")}
    document["runs"].append({**run, "split": "validation", "ids": [*range(200)][::-1], **backwards})
    Path("b.json").write_text(json.dumps(document))
    assert harness.ensemble(["a.json", "b.json"], task).submission.runs == expected


def test_seeds_go_together_in_order(task, member, caplog):
    files = [member("one"), member("two", seeds=(5, 6)), member("three", seeds=(0, 1, 2))]
    found = harness.ensemble(files, task)
    assert found.results[0].seeds == [5, 6] and "the first 2 of each" in caplog.text
    files = [files[0], member("two", seeds=[6]), member("three", seeds=[1])]
    (second,) = harness.ensemble(files, task).submission.runs
    assert found.submission.runs[1].probabilities == second.probabilities


def test_it_inherits_data_trainings_and_warnings_and_goes_on_the_board(task, member):
    harness.submit(member("a", described={"extra_training_data": ["PPDB"]}), task, board="board")
    leaky = member("b", train_on=["starter"], details={"test_pairs_in_training": 40})
    found = harness.ensemble(["a", leaky], task, board="board", extra_training_data="Mine")
    submission = harness.submit(found.path, task, board="board").submission
    assert (submission.name, submission.members) == ("mean of a + b", ["a", "b"])
    assert submission.extra_training_data == ["PPDB", "Mine"]
    assert submission.runs[0].train_on == ["starter", "toy"]
    assert harness.verify(task, strict=True, write_ranks=True, board="board").passed
    rows = {row.name: row for row in harness.board(task, board="board").tables["toy"].rows}
    (warning,) = rows["mean of a + b"].warnings
    assert warning.kind == "test_pairs_in_training" and "member b, 40 of 400" in warning.message
    with pytest.raises(harness.HarnessError, match="their members differ"):
        harness.submit(member("c", seeds=[1]), task, name="mean of a + b", add=True, board="board")


def test_candidates_are_compared_on_validation_with_nothing_of_test(cli, task, member):
    perfect = member("perfect", predictions=toy.labels("test", 400))
    command = ["ensemble", member("a"), perfect, "-t", task]
    finished = cli(*command, "--split", "validation", "-o", "draft.json")
    assert "toy validation, 200 pairs" in finished.out
    assert "test" not in finished.out + finished.err + Path("draft.json").read_text()
    assert "implausibly perfect" in cli(*command, "-o", "final.json").err
    (draft,), (final,) = (
        json.loads(Path(f).read_text())["runs"] for f in ("draft.json", "final.json")
    )
    assert draft["predictions"] == final["validation"]["predictions"]


@pytest.mark.parametrize("method", ["mean", "vote", "majority"])
def test_flipping_the_test_labels_changes_nothing(task, member, method):
    files = [member("a"), member("b", "scores"), member("c", "labels", noise=2)]
    (plain,) = harness.ensemble(files, task, method=method).submission.runs
    rows = [(first, second, 1 - label) for first, second, label in toy.rows("test", 400)]
    toy.write_csv(task.parent / "test.csv", rows)
    (flipped,) = harness.ensemble(files, task, method=method).submission.runs
    assert flipped.fingerprint != plain.fingerprint
    assert (flipped.predictions, flipped.pair_scores) == (plain.predictions, plain.pair_scores)
    assert flipped.details["ensemble"] == plain.details["ensemble"]


def test_a_target_is_met_on_the_ensemble_s_validation_scores(task, member):
    files = [member("a"), member("b", "scores")]
    found = harness.ensemble(files, task, target_precision=0.89, split="validation")
    assert found.submission.name == "mean of a + b (precision 0.89)"
    plain = harness.ensemble(files, task, split="validation")
    assert found.results[0].metrics["precision"] >= 0.98 > plain.results[0].metrics["precision"]


def test_what_cannot_be_combined_is_refused_with_the_remedy(task, member):
    starter = harness.load_task("starter")["validation"].fingerprint
    cases = {
        "Predict again": {"fingerprint": "0" * 16},
        "same --limit": {"partial": True, "ids": [0, 1], "predictions": [0, 1]},
        "same --train-on": {
            "validation": Validation(
                tasks=["starter"], fingerprint=starter, predictions=[0, 1] * 128
            )
        },
        "other data": {
            "validation": Validation(tasks=["toy"], fingerprint="0" * 16, predictions=[0, 1] * 100)
        },
        "no task in common": {"split": "validation", "predictions": [0, 1] * 100},
    }
    first = member("a")
    for message, changes in cases.items():
        with pytest.raises(harness.HarnessError, match=message):
            harness.ensemble([first, member("b", "labels", **changes)], task)
    for files, output, message in (
        ([first], None, "from 2 to 100 members"),
        ([first, first], None, "given twice"),
        ([first, member("b")], first, "would be lost"),
    ):
        with pytest.raises(harness.HarnessError, match=message):
            harness.ensemble(files, task, output=output)
    assert not Path("results").exists()


@pytest.mark.slow
def test_real_runs_of_a_suite_with_samples_and_combined_training(toy_suite):
    members = harness.evaluate(["baseline/bleu", "baseline/svm:U"], suite=toy_suite, limit=24)
    found = harness.ensemble(members)
    assert {run.key for run in found.submission.runs} == {r.key for r in members[0].submission.runs}
    assert all(result.partial for result in found.results)
    on_validation = harness.ensemble(members, split="validation")
    assert {result.split for result in on_validation.results} == {"validation"}


def test_joined_validation_scores_are_divided_between_their_tasks(toy_suite):
    tasks = ["toy/toy.yaml", "mirror/mirror.yaml"]
    members = harness.evaluate(["baseline/bleu", "baseline/svm:U"], tasks[0], train_on=tasks)
    (whole,) = harness.ensemble(members).submission.runs
    first, second = harness.ensemble(members, split="validation").submission.runs
    assert (first.task, second.task) == ("toy", "mirror")
    assert [*first.probabilities, *second.probabilities] == whole.validation.probabilities


def test_namesakes_are_told_apart_and_an_ensemble_can_be_a_member(toy_task):
    members = [harness.evaluate("baseline/bleu", toy_task, normalize=on) for on in (True, False)]
    inner = harness.ensemble(members)
    assert inner.submission.members == ["baseline/bleu (normalize)", "baseline/bleu (no normalize)"]
    assert harness.ensemble([inner, members[0]]).score == inner.score == 1


def test_an_unanswered_pair_brings_no_gold_label_into_the_vote(toy_task):
    def member(name, wrong, **fields):
        labels = [label ^ (place == wrong) for place, label in enumerate(toy.labels("test"))]
        run = {"task": "toy", "split": "test", "train_on": [], "seed": 0, "predictions": labels}
        Path(name).write_text(json.dumps({"format": 1, "name": name, "runs": [run | fields]}))
        return name

    members = [member("a.json", 1, unanswered=[0]), member("b.json", 0), member("c.json", 2)]
    (run,) = harness.ensemble(members, toy_task, method="majority").submission.runs
    assert run.predictions == toy.labels("test")
