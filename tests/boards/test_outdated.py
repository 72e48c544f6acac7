"""Scores and ranks that were made on other data than a task now has."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from harness.boards.entries import Board
from harness.boards.leaderboard import Leaderboard
from harness.locations import bundled
from tests import toy
from tests.submission.conftest import toy_run, with_mistakes
from tests.toy_board import BOARD, correct_labels, edit

RELEASED = Path(__file__).parents[1] / "promises" / "format-1"


@pytest.fixture(params=[1, 2], ids=["same version", "new version"])
def version(request):
    return request.param


@pytest.fixture
def submit(on_board, write):
    def run(name, every):
        file = write(toy_run(predictions=with_mistakes(every)), name=name)
        return on_board("submit", file, "--force", "--json").result["score"]

    return run


def rows(finished):
    return {row["name"]: row for row in finished.json["toy"]}


def test_old_scores_are_not_shown_until_they_are_submitted_again(
    on_board, submit, toy_task, version
):
    old_score = submit("A", 24)
    submit("B", 2)
    on_board("verify", "--write-ranks")
    correct_labels(toy_task, version)

    shown = on_board("board", "--json")
    for row in rows(shown).values():
        figures = (row["score"], row["interval"], row["rank"], row["metrics"])
        assert (row["origin"], figures) == ("outdated", (None, None, None, {}))
        assert [warning["kind"] for warning in row["warnings"]] == ["outdated"]
    assert "submit again with --force" in shown.err and "need the data" not in shown.err

    new_score = submit("B", 2)
    first, second = rows(on_board("board", "--json")).values()
    assert (first["name"], first["score"], first["rank"]) == ("B", new_score, [1, 1])
    assert (second["name"], second["origin"], second["rank"]) == ("A", "outdated", None)
    for kind in ("csv", "markdown", "latex", "html"):
        for choice in (["--no-reported"], ["--metric", "accuracy"]):
            text = on_board("export", "--format", kind, *choice).out
            assert "outdated" in text and f"{100 * old_score:.2f}" not in text
    latex = on_board("export", "--format", "latex").out
    assert r"\textbf{B}" in latex and r"\textbf{A}" not in latex
    assert on_board("export", "A", "--format", "model-card").refused("made on other data")
    assert on_board("verify").refused("made on other data")


def test_a_new_version_alone_outdates_a_score(on_board, submit, toy_task):
    submit("A", 24)
    toy.write_task(toy_task.parent, version=2)
    assert "made on version 1 of the task, which is at version 2" in on_board("board").err


def test_a_new_main_metric_orders_the_rows(on_board, submit, toy_task):
    submit("A", 24)
    toy.write_task(toy_task.parent, metric="accuracy")
    row = rows(on_board("board", "--json"))["A"]
    assert (row["metric"], row["interval"]) == ("accuracy", None)
    assert row["score"] == pytest.approx(46 / 48)


def test_data_that_cannot_be_read_does_not_pass_for_unchanged(on_board, submit, toy_task):
    submit("A", 24)
    splits = {"test": {"file": "test.csv", "positives": 18}}
    toy.write_task(toy_task.parent, splits=splits)
    correct_labels(toy_task, version=1)
    assert "may be out of date: its data can't be read" in on_board("board").err


def test_without_the_task_s_file_old_and_new_scores_share_no_table(cli, submit, toy_task, version):
    submit("A", 24)
    correct_labels(toy_task, version)
    submit("B", 2)
    table = csv.DictReader(io.StringIO(cli("export", "--board", BOARD, "--format", "csv").out))
    current = [row["entry"] for row in table if row["origin"] != "outdated"]
    # With one version for both, nothing tells which is the old one.
    assert current == (["B"] if version == 2 else [])


def test_the_first_release_s_ranks_never_contradict_the_scores(cli, catalogue):
    shutil.copytree(RELEASED, "copy")
    correct_labels(Path("copy/task.yaml"))
    for path in Path("copy/board").glob("b*.json"):
        document = json.loads(path.read_text())
        for run in document["runs"]:
            del run["fingerprint"], run["task_version"]
        Path("again.json").write_text(json.dumps(document))
        cli("submit", "again.json", "--force", "--board", "copy/board", "-t", "copy/task.yaml")
    table = Leaderboard.open(Board([Path("copy/board")]), catalogue).standings("kept")
    assert not any(row.rank for row in table.rows) and "out of date" in table.warnings[0]


def test_one_outdated_run_takes_away_a_suite_s_score_and_no_other(catalogue):
    BOARD.mkdir()
    (shipped,) = bundled("submissions").glob("labse-frozen-*.json")
    shutil.copy(shipped, BOARD / "entry-labse.json")

    def from_a_later_release(document):
        run = next(run for run in document["runs"] if run["task"] == "bnpc")
        run["task_version"] = 2

    edit(from_a_later_release)
    leaderboard = Leaderboard.open(Board([BOARD]), catalogue)
    (row,) = leaderboard.standings("bangla-cross").rows
    assert (row.origin, row.score, row.matrix) == ("outdated", None, None)
    for task, outdated_rows in (("bnpc", 1), ("bnpc-human", 1), ("tapaco", 0)):
        origins = [row.origin for row in leaderboard.standings(task).rows]
        assert origins.count("outdated") == outdated_rows
        assert len(leaderboard.rows_by_name(task)) == len(origins) - outdated_rows
