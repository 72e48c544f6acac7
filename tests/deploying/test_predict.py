"""`predict` on a user's own file, and the columns that go with its pairs."""

import csv
import gzip
import json
import pickle
import tracemalloc
from functools import partial
from pathlib import Path

import pytest

import harness
from harness.data import pair_file
from harness.errors import HarnessError
from harness.formats import tables as streaming
from harness.formats.tables import read_table
from tests import toy

HEADER = ("ticket", "old", "new", "score", "", "=balance")


@pytest.fixture
def saved(toy_task):
    harness.evaluate("baseline/bleu", toy_task, save_model="saved")
    return "saved"


@pytest.fixture
def tickets():
    rows = [(f"00{n}", *pair, "high", "x", "-1.5") for n, pair in enumerate(toy.pairs("test"))]
    return toy.write_csv(Path("tickets.csv"), rows, HEADER)


def read(path):
    with Path(path).open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_own_columns_are_kept_as_they_are(cli, saved, tickets):
    command = ["predict", "-m", saved, tickets, "--columns", "old,new"]
    records = cli(*command, "--json", "-o", "out.csv").json
    first, second = toy.pairs("test")[7]
    own = {"ticket": "007", "old": first, "new": second, "input_score": "high", "column 5": "x"}
    assert list(records[7])[:5] == ["index", "sentence1", "sentence2", "prediction", "score"]
    assert records[7].items() >= (own | {"=balance": "-1.5"}).items()
    assert read("out.csv")[7].items() >= (own | {"'=balance": "-1.5"}).items()
    assert [record["prediction"] for record in records] == toy.labels("test")


def test_a_threshold_cuts_the_printed_score(cli, saved, toy_task):
    command = ["predict", "-m", saved, "toy/test.csv", "--json"]
    cut = sorted(record["score"] for record in cli(*command).json)[-5]
    records = cli(*command, "--threshold", cut).json
    assert [one["prediction"] for one in records] == [int(one["score"] >= cut) for one in records]
    assert 5 <= sum(one["prediction"] for one in records) < sum(toy.labels("test"))
    assert cli(*command, "--threshold", 0.5, "--target-recall", 0.5).code == 2
    assert cli("predict", "-m", "baseline/random", "toy/test.csv", "--threshold", 0.5).code == 2
    calibrated = [*command, "--calibrate", "--train-on", toy_task]
    assert cli(*calibrated, "--threshold", 95).refused("from 0 to 1")


def test_a_target_gives_the_evaluated_answers_and_they_can_be_scored(toy_task):
    options = {"train_on": toy_task, "target_recall": 0.6, "calibrate": True}
    evaluation = harness.evaluate("baseline/bleu", toy_task, **options)
    harness.tasks(toy_task, export="exported.csv")
    harness.predict("baseline/bleu", "exported.csv", output="out.csv", cache_dir="new", **options)
    assert harness.score("out.csv", toy_task).results[0].metrics == evaluation.results[0].metrics


def test_nothing_is_trained_on_unasked(cli, toy_task, saved):
    assert cli("predict", "-m", "baseline/bleu", "toy/test.csv").refused("mrpc", "--train-on")
    assert cli("predict", "-m", saved, "toy/test.csv", "--calibrate").refused("--train-on")
    assert "bnpc" not in cli("predict", "-m", saved, "toy/test.csv").err


def test_bangla_pairs_are_pointed_to_bnpc_and_its_licence():
    with pytest.raises(harness.HarnessError, match=r"--train-on.*bnpc, which is non-commercial"):
        harness.predict("baseline/majority", [("আমি যাব", "আমি যাই")])


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(streaming, "WHOLE_FILE_BYTES", 10)
    monkeypatch.setattr(pair_file, "BATCH_PAIRS", 25)


@pytest.mark.parametrize("model", ["saved", "baseline/random"])
def test_batches_change_nothing(request, saved, tickets, model):
    whole = harness.predict(model, tickets, columns="old,new")
    request.getfixturevalue("small_batches")
    in_batches = harness.predict(model, tickets, columns="old,new")
    assert (
        in_batches.records() == whole.records() == pickle.loads(pickle.dumps(in_batches)).records()
    )
    assert in_batches.pairs == toy.pairs("test")
    assert in_batches.predictions.pair_scores == whole.predictions.pair_scores


def test_a_faulty_last_row_is_refused_before_any_labelling(small_batches, tickets):
    class Unused:
        def predict(self, pairs):
            raise AssertionError

    tickets.write_text(tickets.read_text() + "1,2,3,4,5,6,7\n")
    with pytest.raises(HarnessError, match="line 50: 7 columns"):
        harness.predict(Unused(), tickets, columns="old,new")


def test_ten_times_the_pairs_need_no_more_memory(small_batches, monkeypatch):
    monkeypatch.setattr(pair_file, "BATCH_PAIRS", 100)

    def peak(count):
        toy.write_csv(Path("many.csv"), [(f"{n} " * 100, "b", n) for n in range(count)])
        tracemalloc.start()
        try:
            harness.predict("baseline/random", "many.csv", output="out.jsonl")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)  # The imports.
    assert peak(3000) < 1.2 * peak(300)


def table(delimiter=",", end="\n", last="z", first="y"):
    rows = [("id", "text1", "text2"), ("0", "x", first)]
    rows += [(str(n), f"first {n}", "second") for n in range(40)]
    return end.join(delimiter.join(row) for row in [*rows, ("41", last, "end"), ("42", "p", "q")])


JSON_LINES = "\n".join(json.dumps({"a": n, "b": ["x", None]}) for n in range(40))
FILES = {
    "csv": table(last='"two\nlines, ""quoted"""').encode(),
    "a title, blank rows and CR": ("Title\r\r" + table(end="\r") + "\r,,\r").encode(),
    "spaced": table(", ", last='"a, b"').encode(),
    "semicolons and a BOM": table(";", "\r\n", "আমি").encode("utf-8-sig"),
    "utf-16": table("\t", "\r\n", "আমি \U0001f600").encode("utf-16"),
    "windows-1252 late": table(last="café crème").encode("cp1252"),
    "tsv with a quoted cell": table("\t", first='"say ""hi"""').encode(),
    "tsv with a late open quote": table("\t", first='"a"', last='"open').encode(),
    "guarded": table(first="'=1", last="-2").encode(),
    "unguarded late": table(first="'=1", last="=2").encode(),
    "gzip": gzip.compress(table().encode()),
    "json lines with a late key": f'{JSON_LINES}\n\n{{"c": 1.0, "a": null}}'.encode(),
    "json lines of lists": "\n".join(json.dumps([n, "a b c"]) for n in range(40)).encode(),
}


def parquet():
    import pyarrow.parquet

    columns = {"a": list(range(40)), "b": ["x", None] * 20}
    pyarrow.parquet.write_table(pyarrow.table(columns), "made", row_group_size=16)
    return Path("made").read_bytes()


def streamed(name, content):
    Path(name).write_bytes(content)
    return list(streaming.read_in_batches(Path(name), 7, 0)())


@pytest.mark.parametrize("name", [*FILES, "parquet"])
def test_a_streamed_file_has_the_whole_file_s_rows(name, small_batches):
    content = FILES.get(name) or parquet()
    whole = read_table(content, "file")
    sheets = streamed(
        {"gzip": "file.csv.gz", "parquet": "file.parquet"}.get(name, "a.txt"), content
    )
    assert [row for sheet in sheets for row in sheet.rows] == whole.rows
    assert {(sheet.unit, *sheet.header) for sheet in sheets} == {(whole.unit, *whole.header)}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", table(last='"open').encode(), "a cell has a stray quote"),
        ("a.jsonl", f'{JSON_LINES}\n{{"a": 1, "a": 2}}'.encode(), "repeats the JSON keys 'a'"),
        ("a.jsonl", f'{JSON_LINES}\n{{"a": '.encode(), "line 41"),
        ("a.jsonl", f'{JSON_LINES}\n{{"a": }}'.encode(), "line 41"),
        ("a.csv", table(first="আমি যাব না " * 3).encode() + b"\x81", "Save it as UTF-8"),
        ("a.csv.gz", gzip.compress(table().encode())[:-9], "not a readable"),
        ("a.parquet", b"PAR1 and no more", "not a readable parquet"),
    ],
    ids=range(7),
)
def test_a_streamed_file_has_the_whole_file_s_fault(name, content, message, small_batches):
    for read in (partial(read_table, content, name), partial(streamed, name, content)):
        with pytest.raises(HarnessError, match=message):
            read()


def test_an_encoding_that_shows_only_late_is_refused(small_batches, monkeypatch):
    monkeypatch.setattr(streaming, "ENCODING_SAMPLE_BYTES", 300)
    assert streamed("a.csv", FILES["utf-16"])
    with pytest.raises(HarnessError, match="Save it as UTF-8"):
        streamed("a.csv", FILES["windows-1252 late"])


@pytest.mark.parametrize("is_drawn", [False, True])
def test_errors_keep_own_columns(toy_task, is_drawn):
    rows = [*toy.rows("test", 120), toy.rows("test", 120)[0]]
    body = [(f"T{n}", *row) for n, row in enumerate(rows)]
    file = toy.write_csv(
        toy_task.parent / "test.csv", body, ("seed", "sentence1", "sentence2", "label")
    )
    evaluation = harness.evaluate(
        "baseline/majority", file if is_drawn else toy_task, errors="e.csv"
    )
    errors = read("e.csv")
    assert errors and list(errors[0]) == list(harness.mistakes(evaluation).columns)
    for error in errors:
        for ticket in error["input_seed"].split(" | "):
            assert rows[int(ticket[1:])][:2] == (error["sentence1"], error["sentence2"])
    assert is_drawn or {"T0", "T120"} < {error["input_seed"] for error in errors}


def test_errors_without_probabilities_come_surest_first(toy_task):
    scores = [index - 23.5 for index in range(48)]
    mistakes = harness.mistakes(harness.score(scores, toy_task, threshold=0))
    assert mistakes.score.tolist()[:3] == [-23.5, -22.5, 23.5]
    assert mistakes.confidence.isna().all()
