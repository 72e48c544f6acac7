"""What later versions must keep. Add to these files, and never change or remove what they hold."""

import subprocess
import sys
from pathlib import Path

import pytest

import harness
from tests import toy
from tests.promises import interface, json_keys

HERE = Path(__file__).parent
STORED = HERE / "format-1"


def names(lines):
    parts = (line.partition(":") for line in lines)
    return {(owner, name) for owner, _, rest in parts for name in ["", *rest.split()]}


def test_what_the_released_manual_shows_is_still_there():
    promised = names((HERE / "0.1.0/manual.txt").read_text().splitlines())
    assert len(promised) > 500 and not promised - names(interface.lines())


def test_a_format_1_task_file():
    task = harness.load_task(STORED / "task.yaml")
    assert [len(task[split]) for split in task.splits] == [96, 32, 48]
    assert (task["test"].fingerprint, task.definition.recipe.epochs) == ("820905da37aad85a", 3)


def test_a_format_1_challenge_goes_on_and_closes(tmp_path):
    json_keys.copy_files(tmp_path)
    receipt = harness.challenge_submit("challenge", "challenge-attempt.json", token=json_keys.TOKEN)
    assert (receipt.attempt, receipt.team, receipt.public_score) == (2, "Team one", 1)
    harness.challenge_close("challenge")
    assert [row["team"] for row in harness.challenge_board("challenge", final=True).records()] == [
        "Team one"
    ]


@pytest.mark.parametrize(("file", "score"), [("by-hand.json", 38 / 48), ("by-the-harness.json", 1)])
def test_format_1_submissions(file, score):
    found = harness.score(STORED / file, STORED / "task.yaml")
    assert found.results[0].metrics["accuracy"] == pytest.approx(score)


def test_a_format_1_board(cli):
    where = ["--board", STORED / "board", "-t", STORED / "task.yaml", "--json"]
    verified = cli("verify", "--strict", *where).json
    assert (verified["runs_checked"], verified["outdated_ranks"]) == (2, ["kept"])
    rows = cli("board", *where).json["kept"]
    assert [(row["name"], row["rank"]) for row in rows] == [
        ("By hand", [1, 1]),
        ("A reported row", None),
        # It is implausibly perfect.
        ("baseline/bleu", None),
    ]


@pytest.mark.parametrize("name", [name for name, _ in interface.commands()][1:])
def test_each_command_s_help_has_an_example(cli, name):
    assert f"Example: {name}" in " ".join(cli(*name.split()[1:], "--help").out.split())


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "harness", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "typer" in loaded and "completion" in done.stdout
    assert not loaded & {"numpy", "torch", "pandas", "streamlit", "jsonschema"}


def test_shell_completion(cli, monkeypatch):
    monkeypatch.setenv("_HARNESS_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "harness evaluate --sw")
    monkeypatch.setenv("COMP_CWORD", "2")
    assert cli().out.split() == ["--swap-check"]


def test_an_entry_on_a_corpus_that_was_once_called_entry(cli):
    """Version 0.1.0 gave that name to any corpus with no ASCII in its own."""
    rows = toy.rows("train", 200)
    made = harness.evaluate("baseline/svm:U", toy.write_csv(Path("entry.csv"), rows))
    harness.submit(made.path, "entry.csv", board="board")
    harness.verify("entry.csv", board="board", write_ranks=True)
    corpus = toy.write_csv(Path("খবর.csv"), rows)
    assert harness.score(made.path, corpus).score == made.score
    where = ["--board", "board", "-t", corpus, "--json"]
    assert cli("verify", "--strict", *where).json["runs_checked"] == 1
    (row,) = cli("board", *where).json["khabara"]
    assert (row["score"], row["rank"]) == (made.score, [1, 1])
