"""Runs keep their scores, and a threshold or a calibration is fitted on validation's alone."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import harness
from harness.models.baselines import mt_metrics
from harness.submission.cells import validation_split
from tests import chat_server, toy
from tests.toy import noisy_rows

RELEASED = Path(__file__).parents[1] / "promises" / "format-1"


@pytest.fixture
def scored_pairs(monkeypatch):
    """Each pair that BLEU has scored, as often as it has."""
    seen, tokens = [], mt_metrics.bnpc_paper_tokens
    monkeypatch.setattr(
        mt_metrics, "bnpc_paper_tokens", lambda pair: seen.append(pair) or tokens(pair)
    )
    return seen


def test_a_run_keeps_scores_for_test_and_validation(noisy, scored_pairs):
    evaluation = harness.evaluate("baseline/bleu", noisy)
    (run,), (result,) = evaluation.submission.runs, evaluation.results
    assert len(scored_pairs) == len(set(scored_pairs)) == 720
    gold = [row[2] for row in noisy_rows("test")]
    assert result.metrics["roc_auc"] == pytest.approx(roc_auc_score(gold, run.scores))
    assert "calibration_error" not in result.metrics and run.details["pairs_per_second"] > 0
    assert (
        validation_split(run.validation, evaluation.catalogue).pairs[3]
        == noisy_rows("validation")[3][:2]
    )
    (direct,) = harness.evaluate("baseline/bleu", noisy, split="validation").submission.runs
    assert (direct.scores, direct.predictions) == (
        run.validation.scores,
        run.validation.predictions,
    )
    assert harness.score(evaluation.path, noisy).submission.runs == [run]


def test_a_changed_target_reuses_the_stored_scores(cli, noisy, scored_pairs):
    command = ["evaluate", "-m", "baseline/bleu", "-t", noisy, "--json"]
    plain = cli(*command)
    scored_pairs.clear()
    precise, thorough = (
        cli(*command, "--target-precision", 0.92),
        cli(*command, "--target-recall", 0.92),
    )
    assert cli(*command, "--target-precision", 1, "--target-recall", 1).refused("can't promise")
    assert not scored_pairs
    assert len({one.json["paths"][0] for one in (plain, precise, thorough)}) == 3
    assert plain.result["operating_point"] is None
    for metric, finished in (("precision", precise), ("recall", thorough)):
        reached = finished.result["operating_point"][metric]
        assert (
            reached["score"]
            == finished.result["metrics"][metric]
            > plain.result["metrics"][metric] - 1e-9
        )
        assert reached["interval"][0] < reached["score"] <= reached["interval"][1]
        (run,) = json.loads(Path(finished.json["paths"][0]).read_text())["runs"]
        assert run["decision"]["on_validation"][metric] >= 0.92
        assert run["details"]["operating_point"][metric] == reached
        assert run["predictions"] == [int(x >= run["decision"]["threshold"]) for x in run["scores"]]
    harness.submit(precise.json["paths"][0], noisy, board="board")
    assert cli("verify", "-t", noisy, "--board", "board").code == 0


def test_flipped_test_labels_change_no_prediction_and_the_miss_is_said(cli, noisy):
    flags = ["--target-precision", 0.9, "--calibrate", "--force"]

    def evaluate(name):
        finished = cli("evaluate", "-m", "baseline/bleu", "-t", noisy, *flags, "-o", name)
        (run,) = json.loads(Path(name).read_text())["runs"]
        return finished.out, [run[key] for key in ("predictions", "probabilities", "decision")]

    said, answers = evaluate("first.json")
    toy.write_csv(noisy.parent / "test.csv", [(a, b, 1 - y) for a, b, y in noisy_rows("test")])
    said_when_flipped, flipped_answers = evaluate("flipped.json")
    assert flipped_answers == answers
    assert "calibration error" in said and "the target of 90.00" in said
    assert "missed the target of 90.00" in said_when_flipped


def test_an_api_is_asked_about_validation_only_for_a_decision(cli, toy_task, serve):
    server = chat_server.scripted()
    command = ["evaluate", "-m", "api/x", "--api-base", serve(server), "-t", toy_task]
    assert cli(*command).code == 0 and len(server.requests) == 48
    assert cli(*command, "--calibrate").refused("gave none", "log-probabilities")
    assert len(server.requests) == 48 + 1


class Overlap:
    def __init__(self, only=None):
        self.only = only

    def predict(self, pairs):
        assert self.only in (None, len(pairs)), "it knows only the test pairs"
        scores = [len(set(a.split()) & set(b.split())) - 4.5 for a, b in pairs]
        return harness.Predictions([int(score > 0) for score in scores], scores=scores)


def test_an_untrained_model_is_decided_on_the_tested_task_s_validation(noisy):
    (run,) = harness.evaluate(Overlap(), noisy, target_precision=0.9, limit=200).submission.runs
    assert (run.train_on, run.validation.tasks, len(run.validation.ids)) == ([], ["toy"], 200)
    assert run.decision.threshold == 2


def test_the_swap_check_counts_at_the_chosen_threshold(noisy):
    class Lopsided(Overlap):
        def predict(self, pairs):
            scores = np.add(super().predict(pairs).scores, ["other" in a for a, _ in pairs])
            return harness.Predictions([0] * len(pairs), scores=scores)

    evaluation = harness.evaluate(Lopsided(), noisy, target_precision=0.92, swap_check=True)
    (run,) = evaluation.submission.runs
    assert evaluation.swaps[0].changed == pytest.approx(run.scores.count(1.5) / 240, abs=1e-6)
    assert 1.5 in run.scores and "swapped_scores" not in run.details


def test_a_model_that_fails_on_validation_is_still_scored(toy_task, caplog):
    (run,) = harness.evaluate(Overlap(only=48), toy_task).submission.runs
    assert run.validation is None and "keeps no validation scores" in caplog.text


def test_what_cannot_be_decided_is_refused(cli, toy_task, tmp_path):
    assert cli("evaluate", "-m", "baseline/majority", "-t", toy_task, "--calibrate").code == 2
    assert cli("evaluate", "-m", "baseline/bleu", "--target-precision", 95).code == 2
    test_only = toy.write_task(tmp_path / "alone", splits={"test": {"file": "test.csv"}})
    assert harness.evaluate(Overlap(), test_only).submission.runs[0].validation is None
    with pytest.raises(harness.HarnessError, match="needs a validation split"):
        harness.evaluate(Overlap(), test_only, calibrate=True)
    with pytest.raises(harness.HarnessError, match="needs scores for the validation pairs"):
        harness.evaluate(predictions=toy.labels("test"), task=toy_task, calibrate=True)


def test_a_row_of_a_suite_writes_its_validation_once(toy_task, noisy, tmp_path):
    tasks = [noisy, toy.write_task(tmp_path / "other")]
    evaluation = harness.evaluate("baseline/bleu", tasks, train_on=noisy)
    document = json.loads(evaluation.path.read_text())
    assert document["runs"][1]["validation"] == 0
    first, second = harness.score(evaluation.path, tasks).submission.runs
    assert first.validation == second.validation and len(second.validation.scores) == 240
    document["runs"][0]["validation"]["scores"][5] = "high"
    document["runs"][1] |= {"validation": 1, "probabilities": [0.5] * 48}
    Path("faulty.json").write_text(json.dumps(document))
    places = {problem.place for problem in harness.validate("faulty.json", tasks).problems}
    assert places == {"runs[0].validation.scores", "runs[1].validation", "runs[1].scores"}


@pytest.mark.parametrize(
    ("header", "cells", "options", "kept"),
    [
        (["prediction", "score"], lambda x: [int(x > 0), x], {}, "scores"),
        (["prediction", "cosine"], lambda x: [int(x > 0), x], {}, "scores"),
        (["score"], lambda x: [x], {"threshold": 0}, "scores"),
        (["prediction", "prob"], lambda x: [int(x > 0), 0.5 + x * 1e-7], {}, "probabilities"),
        (
            ["probability", "score"],
            lambda x: [x / 20 + 0.5] * 2,
            {"threshold": 0.5},
            "probabilities",
        ),
        (["prediction", "score"], lambda x: [int(x > 0), -x], {}, None),
    ],
)
def test_a_prediction_file_s_score_column_is_kept(noisy, header, cells, options, kept):
    rows = noisy_rows("test")
    scores = Overlap().predict([row[:2] for row in rows]).scores
    body = [[index, *cells(score)] for index, score in enumerate(scores)]
    evaluation = harness.score(
        toy.write_csv(Path("p.csv"), body[::-1], ["index", *header]), noisy, **options
    )
    (run,), metrics = evaluation.submission.runs, evaluation.results[0].metrics
    assert [name for name in ("probabilities", "scores") if getattr(run, name)] == [kept] * bool(
        kept
    )
    if kept:
        assert metrics["roc_auc"] == pytest.approx(roc_auc_score([row[2] for row in rows], scores))
