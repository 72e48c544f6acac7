import csv
import sys
from pathlib import Path

import pytest

import harness
from harness.data.derived import find_changes, judge
from harness.formats.tables import read_table
from harness.text import parsing
from harness.text.parsing import Entity, Parsed
from tests import toy

KINDS = {
    "Ann": "PERSON",
    "Bob": "PERSON",
    "Cy": "PERSON",
    "Rome": "GPE",
    "$5": "MONEY",
    "5": "MONEY",
}


def judged(*pair):
    parsed = [
        Parsed(
            text.split(), [Entity(KINDS[w], w, text.index(w)) for w in text.split() if w in KINDS]
        )
        for text in pair
    ]
    return judge(0, pair, parsed)


def test_the_rule():
    assert judged("Ann paid $5", "5 was paid by Ann") is None
    change = judged("Ann saw Rome", "Rome was seen by Bob")
    assert change.pairs == [
        ["Bob saw Rome", "Rome was seen by Bob"],
        ["Ann saw Rome", "Rome was seen by Ann"],
    ]
    assert judged("Ann saw Rome", "Ann saw it").action == "flipped"
    assert judged("Ann met Bob", "Cy met him").action == "flipped"
    same = " ".join(toy.WORDS[:30])
    assert judged(f"{same} Rome", same) is None


@pytest.mark.slow
def test_agreement_with_the_published_mrpc_r1(real, spacy_model, unpinned_file):
    with unpinned_file("mrpc-r1/mrpc_test_corrected.csv").open(encoding="utf-8") as stream:
        rows = {(row["og_s1"], row["og_s2"]): row for row in csv.DictReader(stream)}
    split = real.split("mrpc", "test")
    flipped = {
        change.index for change in find_changes(split, spacy_model) if change.action == "flipped"
    }
    agrees = [
        (index in flipped) == (row["new_label"] == "0")
        for index, row in enumerate(rows.values())
        if split.labels[index]
    ]
    assert len(agrees) == 1147 and sum(agrees) / len(agrees) >= 0.85


ROWS = [
    ("She flew to Paris last night.", "She took a plane to London last night.", 1),
    ("He moved to Germany in 1999.", "He moved abroad.", 1),
    ("The soup is hot.", "The broth is hot.", 1),
    ("She lives in France.", "She lives in Spain.", 0),
]


def test_it_writes_a_task_and_a_record(cli, spacy_model):
    toy.write_csv(Path("mine/test.csv"), ROWS)
    counts = cli("rectify", "mine", "--json").json["counts"]["test"]
    assert counts == {"paraphrases": 3, "kept": 1, "corrected": 1, "flipped": 1}
    split = harness.load_task("mine-rectified/task.yaml")["test"]
    assert split.labels.tolist() == [1, 1, 0, 1, 0] and split.groups.tolist() == [0, 0, 1, 2, 3]
    assert split.pairs[0][0] == "She flew to London last night."
    record = read_table(Path("mine-rectified/changes.xlsx").read_bytes(), "record").rows
    assert [row.cells[2] for row in record] == ["change", "corrected", "flipped"]
    assert record[1].cells[5:7] == ["Paris", "London"]
    assert cli("rectify", "mine").refused("--force")


def test_an_interrupted_rectification_leaves_the_old_task_whole(spacy_model, monkeypatch):
    def written():
        return {path.name: path.read_bytes() for path in Path("mine-rectified").iterdir()}

    for split in ("train", "validation", "test"):
        toy.write_csv(Path(f"mine/{split}.csv"), ROWS)
    harness.rectify("mine")
    before = written()
    toy.write_csv(Path("mine/train.csv"), ROWS[1:])

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("harness.analysis.rectify.write_text", interrupt)
        harness.rectify("mine", force=True)
    assert written() == before
    harness.rectify("mine", force=True)
    assert written().keys() == before.keys() and written()["train.jsonl"] != before["train.jsonl"]


def test_bangla_is_refused(cli):
    assert cli("rectify", "bnpc").refused("only in English", "--spacy-model")


def test_another_version_of_the_model_is_refused(cli, toy_task, spacy_model, tmp_path):
    derived = {"source": "toy", "method": "rectified", "spacy_model_version": "1.0.0"}
    task = toy.write_task(tmp_path / "old", derived=derived, splits={"test": {}})
    command = ["evaluate", "-m", "baseline/majority", "-t", task, "--train-on", toy_task]
    assert cli(*command).refused("en_core_web_sm-1.0.0")


def test_without_spacy_the_install_command_is_named(cli, toy_task, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    monkeypatch.setattr(parsing, "_load", parsing._load.__wrapped__)
    assert cli("rectify", toy_task).refused('pip install ".[spacy]"', "spacy download")
