"""What users stored opens whole.

Release 0.1.0 (commit ac17ef1) wrote `0.1.0/`, and commit 653e01e wrote `first-formats/`, both on
the task in `format-1/`. `expected.json` has what they gave then. The adapter's base was made a
relative path. Never write these files again with a later version.
"""

import json
import shutil
from pathlib import Path

import pytest

import harness
from tests import chat_server, toy

HERE = Path(__file__).parent
TASK = HERE / "format-1" / "task.yaml"
# The replies are stored under this address. Nothing is sent, as they hold every answer.
ENDPOINT = {"api_base": "http://127.0.0.1:8765/v1"}
MODELS = [(path.parts[-3], path.name) for path in sorted(HERE.glob("*/models/*"))]


def restore(version):
    shutil.copytree(HERE / version, ".", dirs_exist_ok=True)
    shutil.copytree("replies", "cache/replies")
    return json.loads(Path("expected.json").read_text())


@pytest.fixture
def no_requests(monkeypatch):
    def refuse(*_):
        raise AssertionError("A stored reply was asked for again.")

    monkeypatch.setattr("harness.models.llm.api.ApiModel._ask", refuse)


@pytest.mark.parametrize(("version", "name"), [one for one in MODELS if one[1] != "api"])
def test_a_saved_model_gives_the_answers_that_it_gave(version, name):
    expected = restore(version)[name]
    found = harness.evaluate(f"models/{name}", TASK, device="cpu", precision="fp32")
    (run,) = found.submission.runs
    assert (run.predictions, run.train_on) == (expected["labels"], [])
    assert (run.pair_scores or []) == pytest.approx(expected.get("scores", []), abs=6e-4)
    labelled = harness.predict(f"models/{name}", toy.pairs("test"), device="cpu", precision="fp32")
    assert [row["prediction"] for row in labelled.records()] == expected["labels"]


@pytest.mark.parametrize("version", ["0.1.0", "first-formats"])
def test_stored_replies_are_not_paid_for_again(version, no_requests):
    expected = restore(version)["replies"]
    found = harness.evaluate("api/scripted", TASK, limit=6, **ENDPOINT)
    assert found.submission.runs[0].predictions == expected


def test_a_saved_api_model_keeps_its_examples(serve):
    server = chat_server.scripted()
    saved = HERE / "0.1.0/models/api"
    learnt = json.loads((saved / "config.json").read_text())["paraphrase_harness"]["learnt"]
    harness.predict(saved, [("w1", "w2")], api_base=serve(server))
    (request,) = server.requests
    assert all(first in str(request["messages"]) for first, _, _ in learnt["examples"])


def test_a_board():
    expected = restore("0.1.0")["board"]
    verified = harness.verify(TASK, board="board", strict=True)
    assert verified.passed and verified.found.runs_checked == 4
    rows = harness.board(TASK, board="board").records()
    assert {row["name"]: row["score"] for row in rows} == expected
    assert all(bool(row["rank"]) == (row["score"] < 1) for row in rows)


def test_drawn_splits_hold_after_labels_are_corrected():
    expected = restore("0.1.0")["drawn"]
    rows = [(a, b, label ^ (at % 4 == 0)) for at, (a, b, label) in enumerate(toy.rows("train", 60))]
    toy.write_csv(Path("drawn/corpus.csv"), rows)
    assert [first for first, _ in harness.load_task("drawn/task.yaml")["test"].pairs] == expected
