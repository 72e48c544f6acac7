"""The commands' jobs, done from Python."""

from pathlib import Path

import pytest

import harness
from tests import toy
from tests.promises.json_keys import STORED
from tests.submission.conftest import with_mistakes


def test_several_models_and_a_dry_run(toy_task):
    models = ["baseline/majority", "baseline/bleu"]

    def states():
        return [one.state for one in harness.evaluate(models, toy_task, dry_run=True).trainings]

    assert states() == ["to run", "to run"]
    evaluations = harness.evaluate(models, toy_task, extra_training_data=["PPDB"])
    assert [one.submission.name for one in evaluations] == models
    assert evaluations[1].submission.extra_training_data == ["PPDB"]
    assert states() == ["cached", "cached"]


def test_predictions_with_slices_errors_and_glue(toy_task):
    found = harness.evaluate(
        predictions=with_mistakes(2), task=toy_task, slices=True, errors="wrong.csv", glue="g.tsv"
    )
    assert found.results[0].metrics["accuracy"] == 0.5 and found.path.parent == Path("results")
    assert sum(part.n for part in found.slices if part.family == "length") == 48
    assert len(Path("wrong.csv").read_text().splitlines()) == 1 + 24
    assert len(Path("g.tsv").read_text().splitlines()) == 1 + 48


def test_predict_takes_pairs(toy_task):
    found = harness.predict("baseline/bleu", toy.pairs("test", 8), train_on=toy_task)
    assert list(found.to_dataframe()["prediction"]) == toy.labels("test", 8)
    for wrong in (["ab", "cd"], [("one", None)], [], 3):
        with pytest.raises(harness.HarnessError, match="first sentence"):
            harness.predict("baseline/bleu", wrong, train_on=toy_task)


def test_from_an_evaluation_to_a_table(toy_task):
    report = harness.validate([1, 0], toy_task)
    assert not report.valid and "48 pairs" in report.problems[0].message
    bleu = harness.evaluate("baseline/bleu", toy_task)
    assert harness.validate(bleu).valid
    harness.submit(bleu, board="board")
    harness.submit(with_mistakes(2), toy_task, name="Poor", authors=["Ada"], board="board")
    verdict = harness.verify(toy_task, strict=True, write_ranks=True, board="board")
    assert verdict.passed and verdict.found.runs_checked == 2

    tables = harness.board(toy_task, board="board")
    assert {row.name for row in tables.tables["toy"].rows} == {"baseline/bleu", "Poor"}
    assert len(repr(tables).splitlines()) == 3
    assert harness.compare(bleu, "Poor", board="board")[0].significant
    text = harness.export([bleu, "Poor"], output="table.tex", board="board")
    assert "tabular" in text and "Poor" in text and Path("table.tex").read_text() == text


def test_compare_reads_each_side_in_its_own_way(toy_task):
    scores = [0.4 + 0.2 * label for label in toy.labels("test")]
    (found,) = harness.compare(scores, scores, toy_task, threshold=[0.5, 0.7])
    assert found.scores[0] == 1 > found.scores[1]
    assert harness.compare(scores, scores, toy_task, threshold=0.5)[0].difference == 0
    with pytest.raises(harness.HarnessError, match="once for both, or twice"):
        harness.compare(scores, scores, toy_task, threshold=[0.1, 0.2, 0.3])


def test_tasks_the_cache_and_a_paper_s_rows(toy_task):
    assert "bnpc" in repr(harness.tasks()) and harness.tasks("english").suites[0].name == "english"
    harness.tasks(toy_task, export="validation.csv", split="validation")
    assert len(Path("validation.csv").read_text().splitlines()) == 1 + 32
    harness.evaluate("baseline/majority", toy_task)
    assert harness.cache("runs", clear=True).freed > 0 == harness.cache("runs", clear=True).freed
    (row,) = harness.reproduce("bnpc", "bleu", list_rows=True)
    assert row.model == "baseline/bleu"


def test_a_study():
    task = STORED / "task.yaml"
    assert [path.name for path in harness.human_sheet(task, raters=1)] == ["rater-1.xlsx"]
    model = harness.score(with_mistakes(2), task, name="Poor")
    found = harness.human_score(sorted(STORED.glob("rater-*.csv")), task, entries=model)
    assert [rater.answered for rater in found.study.raters] == [48, 48]
    assert found.study.entries["Poor"].score == model.score and found.path.exists()
    corpus = harness.human_aggregate(STORED / "ratings.csv", raters=["rater1", "rater2"])
    assert (len(corpus.rows), corpus.positives, corpus.undecided) == (2, 1, 1)
