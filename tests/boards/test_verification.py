"""Recomputing what a board stores."""

from http.server import BaseHTTPRequestHandler

import pytest

from harness.files import file_sha256
from tests import toy
from tests.submission.conftest import toy_run
from tests.toy_board import BOARD, edit


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d["scores"]["results"][0].update(score=0.99), "score is stored as 0.99"),
        (
            lambda d: d["scores"]["results"][0]["interval"].__setitem__(0, 0.78),
            "interval is stored",
        ),
        (
            lambda d: d["scores"]["results"][0]["metrics"].update(mcc=float("nan")),
            "a finite number",
        ),
        (lambda d: d["scores"]["results"][0].update(score="high"), "score"),
        (lambda d: d["scores"]["results"][0]["metrics"].update(f1="high"), "Give a number"),
        (lambda d: d["scores"]["results"][0]["confusion"].update(tp=None), "Give a number"),
        (lambda d: d["scores"]["results"][0]["metrics"].update(f1=0.99), "f1 is stored as 0.99"),
        (lambda d: d["scores"]["results"][0]["metrics"].update(luck=0.99), "metric 'luck'"),
        (lambda d: d["scores"]["results"][0]["metrics"].pop("mcc"), "lacks the metric mcc"),
        (lambda d: d["scores"]["results"][0].update(main_metric="luck"), "main_metric is stored"),
        (lambda d: d["runs"][0]["predictions"].__setitem__(0, 1), "recomputes to"),
        (
            lambda d: d["scores"]["results"].append({**d["scores"]["results"][0], "task": "bnpc"}),
            "not for the cells",
        ),
        (lambda d: d["scores"]["results"].clear(), "not for the cells"),
        (lambda d: d.pop("scores"), "harness submit"),
        (lambda d: d["runs"][0].update(partial=True), "partial"),
        (lambda d: d.update(name="Another"), "Rename it"),
    ],
)
def test_verify_fails_on_any_difference(on_board, write, change, message):
    on_board("submit", write())
    edit(change)
    assert on_board("verify").refused(message)


def test_verify_fails_when_the_data_has_changed(on_board, write, toy_task):
    on_board("submit", write())
    toy.write_csv(toy_task.parent / "test.csv", toy.rows("test")[::-1])
    assert on_board("verify").refused("made on other data")


def test_with_no_dataset_the_board_shows_and_verify_names_what_it_skipped(
    cli, write, serve, tmp_path
):
    test = toy.write_csv(tmp_path / "data/set/test.csv", toy.rows("test"))
    pin = {"url": f"{serve(BaseHTTPRequestHandler)}/test.csv", "sha256": file_sha256(test)}
    splits = {"test": {"file": "set/test.csv", "pairs": 48}}
    task = toy.write_task(tmp_path / "toy", files={"set/test.csv": pin}, splits=splits)
    where = ["-t", task, "--board", BOARD]
    cli("submit", write(), *where, "--data-dir", "data")
    cli("verify", "--write-ranks", *where, "--data-dir", "data")

    (row,) = cli("board", *where, "--json").json["toy"]
    assert row["rank"] == [1, 1] and row["interval"][0] < row["score"] < row["interval"][1]
    lenient = cli("verify", *where)
    assert lenient.code == 0 and "runs[0] (toy test, seed 0)" in lenient.out
    assert cli("verify", *where, "--strict").refused("0 runs recomputed, 1 not checked")
    assert cli("validate", write(toy_run(predictions=[1])), "-t", task).refused(
        "48 pairs", "Not checked"
    )


@pytest.mark.parametrize(
    "change",
    [
        {"ids": [float(id_) for id_ in range(48)]},
        {"seed": 0.0, "task_version": 1.0},
        {"predictions": [float(label) for label in toy_run()["predictions"]]},
    ],
)
def test_whole_numbers_may_be_written_as_floats(on_board, write, change):
    score = on_board("submit", write(), "--json").result["score"]
    edit(lambda document: document["runs"][0].update(change))
    assert on_board("verify", "--strict", "--write-ranks").code == 0
    (row,) = on_board("board", "--json").json["toy"]
    assert (row["score"], row["rank"]) == (score, [1, 1])


@pytest.mark.parametrize("first", [0.5, "0", None, [0]])
def test_other_ids_are_named_as_faults(on_board, write, first):
    on_board("submit", write())
    edit(lambda document: document["runs"][0].update(ids=[first, *range(1, 48)]))
    assert on_board("verify").refused("Use whole numbers")
    assert "Use whole numbers" in on_board("board").err
