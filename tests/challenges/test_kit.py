"""What is frozen, what teams get, and that none of it tells a label."""

import json
import shutil
import sqlite3
import zipfile
from pathlib import Path

import numpy as np
import pytest
import yaml
from sklearn.metrics import f1_score

import harness
from harness.challenges.freezing import draw_public
from harness.data.checks import follow_a_pattern
from tests import toy
from tests.challenges.conftest import (
    PAIRS,
    answers,
    create,
    gold,
    hand_in,
    write_answers,
    write_task,
)


def files_in(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_flipping_the_test_labels_changes_no_kit_and_no_message(cli):
    tokens = {}
    for name, flipped in (("plain", False), ("flipped", True)):
        create(write_task(f"{name}-data/toy", flipped), name, daily_limit=50)
        harness.challenge_kit(name, f"{name}-kit")
        harness.challenge_kit(name, f"{name}.zip")
        tokens[name] = harness.challenge_team(name, "Owls")
    labels = answers(folder="plain")
    assert answers(folder="flipped") == [1 - label for label in labels]
    assert files_in("plain-kit") == files_in("flipped-kit")
    assert Path("plain.zip").read_bytes() == Path("flipped.zip").read_bytes()

    # With the gold labels at hand, the validator refuses or warns of each of the first five.
    lines = "".join(f"{label}\n" for label in labels)
    run = {"task": "toy-challenge", "split": "test", "train_on": [], "seed": 0}
    stale = {"format": 1, "name": "a", "runs": [{**run, "predictions": labels, "fingerprint": "x"}]}
    probes = {
        "perfect or inverted": lines,
        "a gold column": "prediction,label\n"
        + "".join(f"{i % 2},{x}\n" for i, x in enumerate(labels)),
        "an unnamed one": "prediction,x\n"
        + "".join(f"{i % 2},{x}\n" for i, x in enumerate(labels)),
        "shifted by a header": "0\n" + lines[:-2],
        "another fingerprint": json.dumps(stale),
        "one class": "1\n" * PAIRS,
        "short": lines[:20],
        "no labels": "maybe\n" * PAIRS,
    }
    codes = set()
    for text in probes.values():
        Path("probe.txt").write_text(text)
        said = []
        for name, token in tokens.items():
            done = cli("challenge", "submit", name, "probe.txt", "--token", token, "--json")
            receipt = json.loads(done.out or "{}") | {"public_score": None, "time": None}
            said.append((done.code, done.err, receipt))
            codes.add(done.code)
        assert said[0] == said[1]
    assert codes == {0, 1}


def test_the_kit_has_new_ids_and_nothing_but_the_sentences():
    rows = [(*row, "yes" if row[2] else "no") for row in toy.rows("test", PAIRS)]
    task = write_task("toy", columns={"tags": ["kind"]}, homepage="https://example.org/labels")
    header = ["sentence1", "sentence2", "label", "kind"]
    toy.write_csv(Path("toy/test.csv"), sorted(rows, key=lambda row: row[2]), header)
    create(task)
    kit = files_in(harness.challenge_kit("cup", "kit"))
    names = "README.md kit.yaml sample_submission.csv test.jsonl train.jsonl validation.jsonl"
    assert sorted(kit) == names.split() and b"example.org" not in b"".join(kit.values())
    records = [json.loads(line) for line in kit["test.jsonl"].splitlines()]
    assert {tuple(record) for record in records} == {("index", "sentence1", "sentence2")}
    assert [record["index"] for record in records] == list(range(PAIRS))
    assert not follow_a_pattern(answers())
    assert not follow_a_pattern([pair["part"] == "public" for pair in gold()])
    frozen = [
        (pair["sentence1"], pair["sentence2"], pair["label"], pair["kind"]) for pair in gold()
    ]
    assert sorted(frozen) == sorted(rows)
    create(task, "other", seed="another seed")
    assert answers(folder="other") != answers()


def test_sentences_come_through_as_they_are():
    odd = ["=1+1", "'=2", 'a "b", c', "line\nbreak", "x\u2028y", "007", "null", "র‍্যাব", " padded "]
    task = write_task("toy")
    toy.write_csv(Path("toy/test.csv"), [(s, f"{s} too", i % 2) for i, s in enumerate(odd)])
    create(task)
    harness.challenge_kit("cup", "kit")
    pairs = [sorted(harness.load_task(one)["test"].pairs) for one in (task, "kit")]
    assert pairs[0] == pairs[1]


def test_no_group_is_divided_even_between_tasks():
    first, second = np.arange(300) // 3, 50 + np.arange(200) // 2
    public = draw_public([first, second], 0.3, "seed")
    groups, is_public = np.concatenate([first, second]), np.concatenate(public)
    assert not set(groups[is_public]) & set(groups[~is_public])
    assert [round(one.mean(), 1) for one in public] == [0.3, 0.3]


@pytest.mark.slow
def test_the_readme_s_command_gives_a_file_that_the_host_accepts(cli, owls, monkeypatch):
    harness.challenge_kit("cup", "kit")
    (command,) = [line for line in Path("kit/README.md").read_text().splitlines() if " -o " in line]
    with monkeypatch.context() as patch:
        patch.chdir("kit")
        assert cli(*command.split()[1:]).code == 0
    receipt = harness.challenge_submit("cup", "kit/attempt.json", token=owls)
    predicted = json.loads(Path("kit/attempt.json").read_text())["runs"][0]["predictions"]
    public = [pair for pair in gold() if pair["part"] == "public"]
    labels = [pair["label"] for pair in public], [predicted[pair["index"]] for pair in public]
    assert len(public) == 48 and receipt.public_score == round(
        f1_score(*labels, average="weighted"), 3
    )
    assert harness.challenge_submit("cup", "kit/sample_submission.csv", token=owls).attempt == 2


@pytest.mark.slow
def test_seeds_other_training_data_and_any_order_of_ids_are_accepted(owls):
    harness.challenge_kit("cup", "kit")
    harness.evaluate("baseline/random", "kit", seeds=2, output="seeds.json")
    assert harness.challenge_submit("cup", "seeds.json", token=owls).predictions == 2 * PAIRS
    harness.evaluate("baseline/bleu", "kit", train_on=write_task("mine"), output="mine.json")
    assert harness.challenge_submit("cup", "mine.json", token=owls).attempt == 2
    document = json.loads(Path("mine.json").read_text())
    run = {"ids": list(range(PAIRS))[::-1], "predictions": answers()[::-1]}
    document["runs"][0] |= run
    Path("reversed.json").write_text(json.dumps(document))
    assert harness.challenge_submit("cup", "reversed.json", token=owls).public_score == 1


@pytest.mark.slow
def test_runs_that_do_not_cover_the_kit_are_refused(cli, owls):
    harness.challenge_kit("cup", "kit")
    for options, phrase in [
        ({"task": "kit", "limit": 20}, "partial"),
        ({"task": "kit", "split": "validation"}, "no run is on its test split"),
        ({"task": "toy/toy.yaml"}, "Run the model on the kit"),
    ]:
        harness.evaluate("baseline/random", output="a.json", **options)
        assert cli("challenge", "submit", "cup", "a.json", "--token", owls).refused(phrase)
    assert not harness.challenge_attempts("cup").attempts


@pytest.mark.slow
def test_a_suite_s_attempt_covers_all_its_tasks_and_follows_the_metric(cli):
    for name in ("a", "b", "c"):
        write_task(name)
    suite = {"format": 1, "name": "trio", "metric": "error_rate", "transfer": False}
    files = ["a/a.yaml", "b/b.yaml", "c/c.yaml"]
    goals = {"one": files[:1], "two": files[1:]}
    Path("trio.yaml").write_text(yaml.safe_dump({**suite, "tasks": files, "goals": goals}))
    create("trio.yaml")
    harness.challenge_kit("cup", "kit")
    owls, larks = (harness.challenge_team("cup", name) for name in ("Owls", "Larks"))
    assert cli("evaluate", "-m", "baseline/random", "-t", "kit").refused("--suite kit/suite.yaml")
    harness.evaluate("baseline/random", suite="kit/suite.yaml", output="all.json")
    harness.evaluate("baseline/random", "kit/a-challenge", output="one.json")
    refused = cli("challenge", "submit", "cup", "one.json", "--token", larks)
    assert refused.refused("b-challenge: no run", "c-challenge: no run")
    harness.challenge_submit("cup", "all.json", token=larks)
    harness.challenge_submit("cup", "kit/sample_submission.zip", token=owls)
    with zipfile.ZipFile("good.zip", "w") as archive:
        for name, mistakes in (("a", 12), ("b", 0), ("c", 0)):
            archive.write(write_answers(answers(mistakes, task=name), f"{name}-challenge.csv"))
    assert harness.challenge_submit("cup", "good.zip", token=owls).public_score == 12 / 48 / 2
    assert [row.team for row in harness.challenge_board("cup").rows] == ["Owls", "Larks"]
    best, _ = harness.challenge_close("cup").rows
    assert (best.team, best.rank, best.score, best.attempt) == ("Owls", (1, 1), 0, 3)
    assert len(harness.challenge_release("cup", "released")) == 3


def test_a_copy_of_the_folder_is_whole_and_needs_nothing_else(owls):
    hand_in(owls, 3)
    assert Path("cup").stat().st_mode & 0o077 == 0
    assert sorted(path.name for path in Path("cup").iterdir()) == [
        "challenge.sqlite",
        "kit",
        "public.json",
        "tasks",
    ]
    shutil.copytree("cup", "the backup #1?")
    file = write_answers(answers())
    for folder in ("cup", "toy", "cache"):
        shutil.rmtree(folder, ignore_errors=True)
    assert harness.challenge_submit("the backup #1?", file, token=owls).attempt == 2


def test_a_folder_that_was_changed_or_is_newer_is_refused(cli, cup):
    assert cli("challenge", "board", "toy").refused("no challenge in toy")
    test = Path("cup/tasks/toy-challenge/test.jsonl")
    test.write_text(test.read_text().replace('"label": 0', '"label": 1', 1))
    assert cli("challenge", "board", "cup").refused("have changed")
    with sqlite3.connect("cup/challenge.sqlite") as connection:
        connection.execute("PRAGMA user_version = 2")
    assert cli("challenge", "board", "cup").refused("format 2", "Upgrade")
    Path("cup/challenge.sqlite").write_text("not a database" * 100)
    assert cli("challenge", "board", "cup").refused("restore it from a backup")


def test_no_output_replaces_a_challenge_or_a_kit(cli, cup):
    before = files_in("cup")
    assert cli("challenge", "create", "toy/toy.yaml", "-o", "cup").refused("exists")
    assert cli("challenge", "kit", "cup", "-o", "cup/new").refused("inside the challenge's folder")
    assert cli("challenge", "kit", "cup", "-o", "toy").refused("exists")
    assert cli("challenge", "board", "cup", "-o", "cup/kit/sample_submission.csv").refused("inside")
    assert files_in("cup") == before


def test_data_that_cannot_be_a_challenge(cli, cup):
    harness.challenge_kit("cup", "kit")
    assert cli("challenge", "create", "kit", "-o", "new").refused("no labelled test split")
    toy.write_csv(Path("toy/test.csv"), [("the same", f"other {i}", i % 2) for i in range(40)])
    assert cli("challenge", "create", "toy/toy.yaml", "-o", "new").refused("shared sentences")
    assert not Path("new").exists()


@pytest.mark.slow
def test_creating_warns_of_leaks_shortcuts_orders_and_ids(cli):
    task = write_task("toy")
    rows = sorted(toy.rows("train") + toy.rows("test"), key=lambda row: row[2])
    harmless = np.random.RandomState(0).permutation(len(rows))
    with_ids = [(f"kind{row[2]}-{uid}", uid, *row) for uid, row in zip(harmless, rows, strict=True)]
    header = ["pair_id", "uid", "sentence1", "sentence2", "label"]
    toy.write_csv(Path("toy/test.csv"), with_ids, header)
    said = cli("challenge", "create", task, "-o", "cup").err
    for phrase in (
        "The order",
        "ids under 'pair_id'",
        "have a sentence in train",
        "Sentence 2 alone",
    ):
        assert phrase in said
    assert "'uid'" not in said and "are public" not in said


@pytest.mark.slow
def test_a_bundled_task_s_labels_are_public(cli):
    assert "labels of starter are public" in cli("challenge", "create", "starter", "-o", "cup").err


def test_an_export_without_labels(cli):
    done = cli("tasks", write_task("toy"), "--export", "pairs.csv", "--hide-labels")
    assert Path("pairs.csv").read_text().splitlines()[0] == "index,sentence1,sentence2"
    assert "gives their labels away" in done.err
