import csv
from pathlib import Path
from statistics import fmean, stdev
from typing import get_args

import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support

import harness
from harness.boards.entries import Board
from harness.boards.leaderboard import Leaderboard
from harness.config import Layout
from harness.locations import bundled
from tests import toy
from tests.paper import latex
from tests.submission.conftest import with_mistakes

GOLD = toy.labels("test")
SEEDS = [{"seed": seed, "predictions": with_mistakes(3 + 2 * seed)} for seed in range(3)]


def percent(value):
    return f"{100 * value:.2f}"


@pytest.fixture
def sheet(cli, toy_task):
    def export(*arguments):
        subject = [] if "--suite" in arguments else ["-t", toy_task]
        done = cli("export", *arguments, *subject, "--format", "csv")
        assert done.code == 0, done.err
        return list(csv.DictReader(done.out.splitlines()))

    return export


@pytest.mark.parametrize(("metric", "average"), [("weighted_f1", "weighted"), ("f1", "binary")])
def test_precision_recall_and_f1_are_scikit_learn_s(sheet, entry, metric, average):
    (row,) = sheet(entry("a.json"), "--layout", "metrics", "--metric", metric)
    expected = precision_recall_fscore_support(GOLD, with_mistakes(5), average=average)[:3]
    assert list(row.values())[1:4] == list(map(percent, expected))


@pytest.mark.parametrize("average", ["weighted", "macro"])
def test_mean_and_deviation_over_seeds(cli, sheet, entry, toy_task, average):
    scores = [f1_score(GOLD, run["predictions"], average=average) for run in SEEDS]
    chosen = [entry("a.json", *SEEDS), "--metric", f"{average}_f1"]
    (row,) = sheet(*chosen, "--layout", "seeds")
    expected = map(percent, (fmean(scores), stdev(scores), min(scores), max(scores)))
    assert [row[name] for name in ("seeds", "mean", "SD", "lowest", "highest")] == ["3", *expected]
    shown = cli("export", *chosen, "-t", toy_task, "--layout", "metrics").out
    assert f"{row['mean']} ± {row['SD']}" in shown


def test_a_suite_s_whole_matrix(sheet, own_suite):
    on_toy, on_other = sheet(*own_suite, "--layout", "matrix")
    # A run with a mistake in every nth pair has an accuracy of 1 - 1/n.
    assert (on_toy["trained on"], on_toy["other"]) == ("toy", percent(1 - (1 / 6 + 1 / 12) / 2))
    assert (on_other["trained on"], on_other["toy"]) == ("other", percent(1 - (1 / 4 + 1 / 8) / 2))
    assert on_other["toy SD"] == percent(stdev([1 / 4, 1 / 8]))
    errors = fmean([1 / 24, 1 / 6, 1 / 4, 1 / 12])
    assert float(on_toy["mean"]) == pytest.approx(100 * (1 - 0.75 * errors), abs=0.006)
    assert on_toy["mean SD"] == percent(stdev([errors, errors / 2]))
    in_errors, _ = sheet(*own_suite, "--layout", "matrix", "--metric", "error_rate")
    assert in_errors["other"] == "12.50"


def test_a_paper_s_matrix_in_any_of_its_metrics(sheet):
    chosen = ["sahajBERT", "--suite", "bangla-cross", "--layout", "matrix"]
    rows = sheet(*chosen, "--metric", "weighted_recall")
    assert [row["bnpc"] for row in rows] == ["86.37", "61.31", "59.11", "64.94"]
    assert rows[0]["origin"] == "reported: Saha et al. (2024), Table 8"


def test_slices_are_one_table_with_a_column_for_each_entry(sheet, entry, toy_task):
    rows = sheet(entry("a.json"), entry("b.json", SEEDS[0]), "--layout", "slices")
    for name in "ab":
        expected = harness.slices(harness.score(f"{name}.json", toy_task))
        assert [row[name] for row in rows] == list(map(percent, expected["score"]))
    assert sum(int(row["pairs"]) for row in rows if row["slice"].startswith("length")) == len(GOLD)


def test_validation_runs_and_the_validation_scores_that_a_test_run_keeps(cli, sheet, toy_task):
    options = {"task": toy_task, "model": "baseline/bleu"}
    on_validation = harness.evaluate(**options, split="validation", name="Own", output="v.json")
    harness.evaluate(**options, name="Kept", output="t.json")
    rows = sheet("v.json", "t.json", "--split", "validation")
    assert [row["weighted F1"] for row in rows] == [percent(on_validation.score)] * 2
    assert "toy validation" in cli("export", "v.json", "-t", toy_task, "--split", "validation").out
    assert cli("export", "v.json", "-t", toy_task).refused("--split validation")


def test_test_scores_never_stand_in_for_validation(cli, entry, toy_task):
    done = cli("export", entry("a.json"), "-t", toy_task, "--split", "validation")
    assert done.refused("no run on toy validation")


def with_rate(rate, **changes):
    return {"details": {"recipe": {"learning_rate": rate, "epochs": 3}}, **changes}


def test_files_of_one_model_are_named_by_what_differs_and_its_seeds_joined(sheet, entry):
    runs = [with_rate(1e-5), with_rate(1e-5, seed=1), with_rate(3e-5, seed=2)]
    files = [entry(f"{number}.json", run, name="M") for number, run in enumerate(runs)]
    found = {row["entry"]: row["seeds"] for row in sheet(*files)}
    assert found == {"M (learning rate 1e-05)": "2", "M (learning rate 3e-05)": "1"}


def test_files_that_record_no_difference_are_named_by_their_files(sheet, entry):
    files = [entry("a.json", name="M"), entry("b.json", SEEDS[0], name="M")]
    assert [row["entry"] for row in sheet(*files)] == ["M (a.json)", "M (b.json)"]


def test_names_that_a_board_takes_for_one_are_refused(cli, entry, toy_task):
    files = [entry("a.json", name="Model"), entry("b.json", SEEDS[0], name="model")]
    assert cli("export", *files, "-t", toy_task).refused("Two of them")


def test_a_file_that_was_trained_elsewhere_shows_when_it_is_named(sheet, entry):
    rows = sheet(entry("a.json"), entry("b.json", {"train_on": ["starter"], **SEEDS[0]}))
    assert [(row["entry"], row["trained on"]) for row in rows] == [("a", "toy"), ("b", "starter")]


def test_a_run_on_part_of_train_or_of_test_says_so(cli, sheet, entry, toy_task):
    (row,) = sheet(entry("a.json", {"train_size": 20, "partial": True}))
    assert row["entry"] == "a (train size 20)"
    limited = {"train_size": 20, "partial": True, "ids": [0, 1], "predictions": [0, 1]}
    (row,) = sheet(entry("b.json", limited))
    assert row["entry"].endswith("(partial)") and not row["rank"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("a.json --format model-card --top 1", "--top"),
        ("a.json --format model-card --split validation", "--split"),
        ("BanglaBERT --no-reported", "--no-reported"),
        ("a.json --split validation --all", "--all"),
        ("--format html --layout metrics", "--layout"),
        ("--layout matrix", "--suite"),
        ("--layout slices --suite core", "--task"),
        ("--layout slices --metric f1", "--metric"),
        ("BanglaBERT --split validation", "reported on test"),
    ],
)
def test_a_flag_with_no_effect_is_refused(cli, entry, arguments, named):
    entry("a.json")
    done = cli("export", *arguments.split())
    assert done.code == 2 and named in done.err


@pytest.mark.parametrize("kind", ["markdown", "model-card"])
def test_no_reported_is_accepted_where_no_paper_s_row_would_show(cli, entry, toy_task, kind):
    command = ["export", entry("a.json"), "-t", toy_task, "--format", kind]
    done = cli(*command, "--no-reported")
    assert done.code == 0 and done.out == cli(*command).out


def test_a_suite_s_file_is_never_overwritten(cli, own_suite):
    done = cli("export", *own_suite, "--format", "csv", "-o", "both.yaml")
    assert done.refused("would be lost") and "tasks" in Path("both.yaml").read_text()


@pytest.mark.slow
def test_every_table_of_the_board_fits_every_page(real):
    board = Leaderboard.open(Board([bundled("submissions")]), real)
    wanted = {
        "ranking": {"task": board.tasks(), "suite": board.suites()},
        "metrics": {"task": "bnpc", "all": True},
        "seeds": {"task": "bnpc"},
        "matrix": {"suite": board.suites()},
        "slices": {"task": "bnpc", "top": 8},
    }
    tables = []
    for layout in get_args(Layout):
        text = harness.export(layout=layout, format="latex", **wanted[layout])
        tables += text.split("% Needs")[1:]
    for page in latex.PAGES:
        assert latex.faults([f"%{table}" for table in tables], page) == [], page
