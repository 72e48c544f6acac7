"""The raters here are simulated: each copies the gold labels, with planned mistakes."""

import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

import harness
from harness.human.study import stored_answers
from harness.submission.format import Run
from tests import toy

GOLD = np.array(toy.labels("test"))
ANSWERS = [np.where(np.arange(48) % every, GOLD, 1 - GOLD) for every in (4, 6, 12)]


def rows_of(path):
    return [list(row) for row in openpyxl.load_workbook(path)["Pairs"].iter_rows(values_only=True)]


def filled(path, answers, pairs=None):
    said = dict(zip(pairs or toy.pairs("test"), answers, strict=True))
    header, *rows = rows_of(path)
    return [header, *([*row[:3], ["no", "yes"][said[row[1], row[2]]]] for row in rows)]


def save(path, rows, delimiter=",", encoding="utf-8"):
    if str(path).endswith(".xlsx"):
        book = openpyxl.load_workbook(path)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                book["Pairs"].cell(number, column, value)
        book.save(path)
    else:
        with Path(path).open("w", newline="", encoding=encoding) as stream:
            csv.writer(stream, delimiter=delimiter).writerows(rows)
    return path


@pytest.fixture
def sheets(cli, toy_task):
    paths = cli("human", "sheet", "-t", toy_task, "--raters", 3).out.split()
    return [save(path, filled(path, answers)) for path, answers in zip(paths, ANSWERS, strict=True)]


@pytest.fixture
def score(cli, toy_task):
    return lambda *arguments: cli("human", "score", "-t", toy_task, "--json", *arguments)


def test_a_sheet_is_blind_and_its_text_stays_text(cli):
    hostile = ("=1+1", "আমি ভাত খাই।", 1)
    toy.write_csv(Path("mine/test.csv"), [hostile, *toy.rows("test")])
    first, second = cli("human", "sheet", "-t", "mine", "--raters", 2).out.split()
    book = openpyxl.load_workbook(first)
    (row,) = (row for row in book["Pairs"].iter_rows() if row[1].value == "=1+1")
    assert (row[1].data_type, row[2].value) == ("s", hostile[1])
    assert "হ্যাঁ" in book["Instructions"]["A2"].value
    assert {row[3] for row in rows_of(first)} == {"answer", None} and book["Pairs"].max_column == 4
    assert rows_of(first) != rows_of(second) and sorted(rows_of(first)) == sorted(rows_of(second))
    assert cli("human", "sheet", "-t", "mine").refused("may hold answers")


def test_the_figures(score, sheets):
    Path("model.json").write_text(json.dumps(ANSWERS[0].tolist()))
    found = score(*sheets, "--entry", "model.json", "--disagreements", "d.json").json
    expected = [f1_score(GOLD, answers, average="weighted") for answers in ANSWERS]
    assert [rater["score"] for rater in found["raters"]] == pytest.approx(expected)
    assert found["mean"] == pytest.approx(np.mean(expected))
    assert found["majority_vote"]["score"] == pytest.approx(expected[2])
    assert found["entries"]["model"]["score"] == pytest.approx(expected[0])
    kappa = found["agreement"]["cohen_kappa"][0]["kappa"]
    assert kappa == pytest.approx(cohen_kappa_score(*ANSWERS[:2]))
    assert [row["index"] for row in json.loads(Path("d.json").read_text())] == list(range(0, 48, 4))


def translated(rows, no, yes):
    return [rows[0], *([*row[:3], yes if row[3] == "yes" else no] for row in rows[1:])]


RESAVED = {
    "sorted": lambda rows: save("r.csv", [rows[0], *sorted(rows[1:], key=lambda row: row[1])]),
    "sorted with its header": lambda rows: save("r.csv", [*rows[1:30], rows[0], *rows[30:]]),
    "header near the top": lambda rows: save("r.csv", [*rows[1:4], rows[0], *rows[4:]]),
    "semicolons": lambda rows: save("r.csv", rows, ";", "utf-8-sig"),
    "unicode text": lambda rows: save("r.txt", rows, "\t", "utf-16"),
    "title and blanks": lambda rows: save(
        "r.csv", [["My answers"], [], *rows[:9], [""] * 4, *rows[9:]]
    ),
    "upper case": lambda rows: save("r.csv", [[cell.upper() for cell in row] for row in rows]),
    "columns moved": lambda rows: save("r.csv", [[*row[::-1], "a note"] for row in rows]),
    "no sentences": lambda rows: save("r.csv", [row[::3] for row in rows]),
    "bangla": lambda rows: save("r.csv", translated(rows, "না।", " হ্যাঁ")),
    "bangla digits": lambda rows: save("r.csv", translated(rows, "০", "১")),
    "letters": lambda rows: save("r.csv", translated(rows, "N", "Y")),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_resaved_sheet_gives_the_same_result(score, sheets, how):
    clean = score(sheets[0]).json["majority_vote"]
    assert score(RESAVED[how](rows_of(sheets[0]))).json["majority_vote"] == clean


def test_gaps_and_ties(score, sheets):
    rows = rows_of(sheets[0])
    gappy = save("r.csv", [rows[0], [*rows[1][:3], ""], rows[2][:3], *rows[4:]])
    alone = score(gappy)
    assert alone.json["raters"][0]["answered"] == 45 and "won't take this" in alone.err
    both = score(gappy, sheets[1], "-o", "both.json").json
    (run,) = json.loads(Path("both.json").read_text())["runs"]
    assert len(run["unanswered"]) == both["ties"]
    assert (both["majority_vote"]["n"], both["agreement"]["fleiss_pairs"]) == (48, 45)
    assert both["ties"] > 0 and not both["majority_vote"]["partial"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [*rows, [*rows[1][:3], {"yes": "no", "no": "yes"}[rows[1][3]]]], "two ways"),
        (lambda rows: [*rows[:5], [*rows[5][:3], "maybe"]], "line 6: 'maybe'"),
        (lambda rows: [*rows, ["p123", "a", "b", "yes"]], "--task"),
        (lambda rows: [*rows, ["", "a", "b", "yes"]], "no code"),
        (lambda rows: rows[1:], "headed 'pair'"),
        (lambda rows: [rows[0], *(row[:3] for row in rows[1:])], "no answers"),
        (lambda r: [r[0], [r[1][0], *r[2][1:]], [r[2][0], *r[1][1:]]], "only some columns"),
    ],
)
def test_a_faulty_sheet_names_its_fault(score, sheets, change, message):
    assert score(save("r.csv", change(rows_of(sheets[0])))).refused(message)


def test_answers_that_do_not_give_the_predictions_are_not_shown():
    def answers(*raters):
        return stored_answers(
            Run(
                task="t",
                split="test",
                train_on=[],
                seed=0,
                details={"raters": list(raters)},
                predictions=[1, 0],
            )
        )

    assert answers("10", "1-").shape == (2, 2)
    assert [answers("01"), answers("1"), answers("1-"), answers(10), answers()] == [None] * 5


def test_people_and_bnpc_entries_are_ranked_together(cli, real):
    sample, whole = real.split("bnpc-human", "test"), real.split("bnpc", "test")
    (path,) = cli("human", "sheet", "--raters", 1).out.split()
    answers = np.where(np.arange(300) % 20, sample.labels, 1 - sample.labels)
    save(path, filled(path, answers, sample.pairs))
    assert cli("human", "score", path, "-o", "people.json").code == 0
    predicted = np.where(np.arange(1394) % 3, whole.labels, 1 - whole.labels)
    harness.score(predicted, "bnpc", name="Model", output="model.json")
    for file in ("people.json", "model.json"):
        assert cli("submit", file, "--board", "board").code == 0
    rows = cli("board", "-t", "bnpc-human", "--board", "board", "--json").json["bnpc-human"]
    expected = pytest.approx(
        f1_score(sample.labels, predicted[sample.kept_rows], average="weighted")
    )
    assert [(r["kind"], r["rank"], r["score"]) for r in rows] == [
        ("human", [1, 1], pytest.approx(f1_score(sample.labels, answers, average="weighted"))),
        ("other", [2, 2], expected),
    ]
    assert harness.score("model.json", "bnpc-human").score == expected
    assert harness.score(predicted, "bnpc-human").score == expected
    assert cli("verify", "--strict", "--board", "board").code == 0
    direct = cli("evaluate", "-m", "baseline/majority", "-t", "bnpc-human", "--json").result
    assert (direct["n"], direct["train_on"]) == (300, ["bnpc"])


def test_the_annotators_ratings_give_bnpc_s_labels(cli, real, unpinned_file):
    scores = unpinned_file("bnpc/annotator_scores.csv")
    found = cli("human", "aggregate", scores, "-o", "labels.json", "--json").json
    assert round(found["agreement"]["fleiss_kappa"], 4) == 0.6118 and found["undecided"] == 6
    assert sorted(round(k["kappa"], 3) for k in found["agreement"]["cohen_kappa"]) == [
        0.507,
        0.562,
        0.772,
    ]
    rows = json.loads(Path("labels.json").read_text())
    for split in ("validation", "test"):
        labels = [row["label"] for row in rows if split.startswith(row["split"])]
        assert labels == real.split("bnpc", split).labels.tolist()


def test_from_unlabelled_pairs_to_a_corpus(cli):
    ratings = {"a": ["1", "0,75"], "b": ["25%", "0.75"], "c": ["0", ""], "d": ["", ""]}
    toy.write_csv(
        Path("new.csv"), [(text, f"{text}!") for text in ratings], ("sentence1", "sentence2")
    )
    paths = cli("human", "sheet", "--pairs", "new.csv", "--raters", 2).out.split()
    for rater, path in enumerate(paths):
        header, *rows = rows_of(path)
        save(path, [header, *([*row[:3], ratings[row[1]][rater]] for row in rows)])
    found = cli("human", "aggregate", *paths, "-o", "corpus/test.xlsx", "--json").json
    assert (found["undecided"], found["unrated"]) == (1, 1)
    corpus = harness.load_task("corpus")["test"]
    assert dict(zip(corpus.pairs, corpus.labels, strict=True)) == {("a", "a!"): 1, ("c", "c!"): 0}


@pytest.mark.parametrize(("header", "raters"), [("1", "1,2"), ("rater1", "2,3")])
def test_raters_columns_by_numeral_or_by_number(cli, header, raters):
    second = header.replace("1", "2")
    toy.write_csv(Path("r.csv"), [("x", 0, 0.25), ("y", 1, 0.75)], ("text", header, second))
    assert cli("human", "aggregate", "r.csv", "-o", "out.json", "--raters", raters).code == 0
    assert json.loads(Path("out.json").read_text()) == [
        {"text": "x", "label": 0, "mean_rating": 0.125},
        {"text": "y", "label": 1, "mean_rating": 0.875},
    ]


def test_a_scale_of_one_to_five_is_never_guessed(cli):
    toy.write_csv(Path("r.csv"), [("x", 1, 1), ("y", 5, 4)], ("text", "Mina", "Rafi"))
    command = ["human", "aggregate", "r.csv", "-o", "out.json"]
    assert cli(*command).refused("--raters")
    assert cli(*command, "--raters", "mina,rafi").refused("line 3", "--scale 1-5")
    assert cli(*command, "--raters", "mina,rafi", "--scale", "1-5").code == 0
    assert [row["label"] for row in json.loads(Path("out.json").read_text())] == [0, 1]
