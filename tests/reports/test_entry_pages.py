"""An entry's page, and the commands on it."""

import json
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import harness
from harness.boards.entries import Board, Entry
from harness.config import Config
from harness.data.suite import Suite, bundled_suites
from harness.locations import bundled
from harness.reports.commands import commands_of
from tests.reports.small_board import BOARD, TASKS


def predictions(path):
    runs = json.loads(Path(path).read_text())["runs"]
    return {(run["task"], *run["train_on"], run["seed"]): run["predictions"] for run in runs}


def rerun(cli, name, *own_tasks):
    """The predictions that the page's commands make, with nothing cached."""
    made = {}
    for command in harness.describe(name, own_tasks or None, board=BOARD).commands:
        program, *words = shlex.split(command)
        paths = {Path(task).stem: task for task in own_tasks}
        words = [paths.get(word, word) for word in words]
        done = cli(*words, "-o", "again.json", "--cache-dir", "empty-cache")
        assert program == "harness" and done.code == 0, (command, done.err)
        made |= predictions("again.json")
    return made


def test_it_has_every_score_with_the_rank_that_its_table_shows(small_board, cli):
    found = cli("describe", "good", "-t", TASKS[0], "-t", TASKS[1], "--board", BOARD, "--json").json
    scores = {(row["subject"], *row["train_on"]): row for row in found["scores"]}
    assert scores.keys() == {
        ("core", "toy", "other"),
        ("toy", "toy"),
        ("toy", "other"),
        ("other", "other"),
    }
    assert (scores["toy", "toy"]["rank"], scores["toy", "toy"]["of"]) == ([1, 2], 4)
    assert scores["toy", "other"]["rank"] is None
    assert "evaluate --predictions=good-" in found["commands"][0]
    assert cli("describe", "Goood", "--board", BOARD).refused("Good")
    assert cli("describe", "GPT-3.5 Turbo (4-shot)", "-t", "qqp").refused("no score of its own")


def test_it_stands_with_no_data_and_has_slices_with_it(cli):
    printed = cli("describe", "FacebookAI/xlm-roberta-base").out
    assert "85.35" in printed and "85.96" in printed and "Weakest" not in printed
    assert "--mode finetune --revision e73636d4f797" in printed and not Path("cache").exists()
    (weak,) = harness.describe("baseline/features", "starter").weaknesses
    accuracies = [part.accuracy for part in weak.slices]
    assert accuracies == sorted(accuracies) and accuracies[-1] < weak.accuracy


@pytest.mark.parametrize(
    "how",
    [
        {
            "model": "baseline/svm:U",
            "task": "diagnostics",
            "train_on": "starter",
            "normalize": True,
        },
        {"model": "baseline/random", "task": "starter", "seed": 3, "seeds": 2},
        {"model": "baseline/bleu", "suite": "core"},
        {"model": "baseline/bleu", "task": "starter", "target_recall": 0.9},
    ],
    ids=["transfer", "seeds", "suite", "target"],
)
def test_its_command_makes_the_same_predictions(cli, how, monkeypatch):
    # In this metric, the threshold is another than the task's own.
    core = Suite(name="core", metric="recall", tasks=["starter"], transfer=False)
    monkeypatch.setitem(bundled_suites(), "core", core)
    harness.evaluate(**how, name="Mine", output="mine.json")
    harness.submit("mine.json", board=BOARD)
    assert rerun(cli, "Mine") == predictions("mine.json")
    assert harness.describe("Mine", board=BOARD).page.reproduction.notes == []


@pytest.mark.parametrize(
    ("how", "differs"),
    [({"task": "starter"}, True), ({"suite": "languages"}, False)],
    ids=["the task's metric", "the same metric"],
)
def test_it_says_when_a_suite_s_command_would_change_a_run(cli, how, differs, monkeypatch):
    def bundle(name, *tasks):
        monkeypatch.setitem(
            bundled_suites(), name, Suite(name=name, metric="recall", tasks=tasks, transfer=False)
        )

    bundle("languages", "starter")
    bundle("core", "diagnostics")
    harness.evaluate("baseline/bleu", **how, name="Mine", output="first.json")
    harness.evaluate("baseline/bleu", suite="core", name="Mine", output="rest.json")
    bundle("core", "starter", "diagnostics")
    harness.submit("first.json", board=BOARD)
    harness.submit("rest.json", board=BOARD, add=True)
    stored = predictions("first.json") | predictions("rest.json")
    assert (rerun(cli, "Mine") != stored) == differs
    notes = harness.describe("Mine", board=BOARD).page.reproduction.notes
    said = [note.partition(",")[0] for note in notes]
    assert said == (["--suite core also runs starter"])


def test_it_says_when_a_command_needs_its_authors_suite(cli):
    suite = {"format": 1, "name": "own", "metric": "recall", "tasks": ["starter"]}
    Path("suite.yaml").write_text(json.dumps(suite))
    harness.evaluate("baseline/bleu", suite="suite.yaml", name="Mine", output="mine.json")
    harness.submit("mine.json", board=BOARD)
    (command,), (note,) = harness.describe("Mine", board=BOARD).page.reproduction
    assert "in place of own" in note
    words = shlex.split(command.replace("--suite own", "--suite suite.yaml"))[1:]
    assert cli(*words, "-o", "again.json", "--cache-dir", "empty-cache").code == 0
    assert predictions("again.json") == predictions("mine.json")


@pytest.mark.slow
def test_a_fine_tuning_s_command_has_its_recipe(cli, toy_task, tiny_bert):
    recipe = {"epochs": 2, "learning_rate": 0.002, "normalize": True}
    harness.evaluate(tiny_bert, toy_task, name="Mine", output="mine.json", **recipe)
    harness.submit("mine.json", toy_task, board=BOARD)
    (command,) = harness.describe("Mine", toy_task, board=BOARD).commands
    assert command.endswith("--learning-rate 0.002 --epochs 2 --normalize --task toy")
    words = [
        {"toy": toy_task, tiny_bert.name: tiny_bert}.get(word, word) for word in command.split()
    ]
    assert cli(*words[1:], "-o", "again.json", "--cache-dir", "empty-cache").code == 0
    assert predictions("again.json") == predictions("mine.json")


def test_a_shell_reads_whatever_an_entry_says_as_one_word():
    entry = Entry.read(Board([bundled("submissions")]).require("baseline/bleu"))
    hostile = "x'; touch made $(touch made) `touch made` #"
    config = Config(model=hostile, api_base="https://example.org", trust_remote_code=True)
    submission = entry.submission.replace(runs=[entry.submission.runs[0].replace(config=config)])
    (command,) = commands_of(replace(entry, submission=submission)).commands
    echoed = subprocess.run(
        ["sh", "-c", f"printf '%s\\n' {command}"], capture_output=True, text=True, check=True
    )
    words = echoed.stdout.splitlines()
    assert words == ["harness", "evaluate", "--model", hostile]
    assert not Path("made").exists()
