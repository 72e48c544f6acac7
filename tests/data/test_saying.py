"""Saying how a corpus is to be read."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import harness
from harness.app.site import Hosting, open_site
from harness.config import CorpusOptions
from harness.errors import HarnessError
from harness.locations import Locations
from tests import toy
from tests.formats.test_tables import delimited

HEADER = ["sentence1", "sentence2", "label"]
ROWS = toy.rows("test")


def spelt(no, yes):
    return [(a, b, (yes if x else no)[n % len(no)]) for n, (a, b, x) in enumerate(ROWS)]


def folder_of(rows, file="test.tsv"):
    Path("corpus").mkdir(exist_ok=True)
    Path("corpus", file).write_text(delimited(rows, "\t"))
    return "corpus"


def gold(task, split="test", **options):
    return harness.load_task(task, **options)[split].labels.tolist()


@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        (ROWS, "--columns 1,2,3"),
        ([(x, 7, a, b) for a, b, x in ROWS], "--columns 3,4,1"),
        ([["txt 1", "txt 2", "Paraphrase"], *ROWS], "--columns 'txt 1,txt 2,Paraphrase'"),
        ([HEADER, *spelt(["NP"], ["P"])], "--labels P=1,NP=0"),
        ([HEADER, *spelt([-1], [1])], "--labels 1=1,-1=0"),
        ([HEADER, *spelt([0, 1.5], [4, 5])], "--cut 2.5"),
        (spelt(["(1, 4)"], ["(3, 2)"]), "--columns 1,2,3 --labels '(3, 2)=1,(1, 4)=0'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_gives_the_first_rows_and_the_flags_load_it(cli, rows, flags):
    refusal = cli("tasks", folder_of(rows, "test"))
    assert refusal.refused("first rows", ROWS[0][0][:12]) and flags not in refusal.err
    assert cli("tasks", "corpus", *shlex.split(flags), "-o", "made/task.yaml").code == 0
    assert gold("made/task.yaml") == toy.labels("test")
    assert cli("tasks", "corpus", *shlex.split(flags), "-o", "made/task.yaml").refused("exists")


def test_a_task_file_says_what_its_labels_mean(toy_task):
    toy.write_csv(toy_task.with_name("test.csv"), spelt(["NP"], ["P"]))
    with pytest.raises(HarnessError, match="under `labels` or `cut` in a task file"):
        gold(toy_task)
    toy_task.write_text(toy_task.read_text() + "labels: {P: 1, NP: 0}")
    assert gold(toy_task) == toy.labels("test")


def test_labels_can_be_dropped_and_a_faulty_flag_is_named():
    folder = folder_of([HEADER, *ROWS, ("a", "b", "unsure")])
    assert gold(folder, labels="1=1, 0=0, unsure=drop") == toy.labels("test")
    for faulty in ("P", "P=2", "P=1,P=0"):
        with pytest.raises(HarnessError, match="--labels"):
            gold(folder, labels=faulty)


def test_a_folder_s_files_can_be_chosen(cli):
    folder_of([HEADER, *ROWS], "test_a.tsv")
    folder_of([HEADER, *ROWS[:9]], "test_b.tsv")
    assert cli("tasks", "corpus").refused("--split-files test=test_a.tsv")
    assert "pairs: test 9\n" in cli("tasks", "corpus", "--split-files", "test=test_b.tsv").out


def test_a_split_column_is_obeyed(cli):
    rows = [(*row, "Train") for row in toy.rows("train")] + [(*row, "test") for row in ROWS]
    file = toy.write_csv(Path("all.csv"), rows, [*HEADER, "split"])
    assert cli("tasks", file, "-o", "task.yaml").code == 0
    for task in (file, "task.yaml"):
        assert harness.load_task(task)["test"].pairs == toy.pairs("test")
        assert "train 86, validation 10, test 48" in cli("tasks", task).out
    assert len(gold(file, split_column="none")) == 14
    toy.write_csv(file, [*rows, ("a", "b", 1, "tset")], [*HEADER, "split"])
    assert cli("tasks", file).refused("line 146: 'tset'", "--split-column none")


@pytest.mark.parametrize("label", [[], [""], [-1]], ids=str)
def test_a_test_file_may_have_no_labels(label):
    folder_of([HEADER, *toy.rows("train")], "train.tsv")
    folder = folder_of([HEADER[: 2 + len(label)], *([*row[:2], *label] for row in ROWS)])
    test = harness.load_task(folder)["test"]
    assert test.hidden and test.pairs == toy.pairs("test")


def test_a_task_file_needs_no_validation_and_its_tags_only_in_test():
    splits = {"train": {"file": "train.csv", "pairs": 96}, "test": {"file": "test.csv"}}
    path = toy.write_task(Path("toy"), splits=splits, columns={"tags": ["topic"]})
    toy.write_csv(Path("toy/test.csv"), [(*row, "news") for row in ROWS], [*HEADER, "topic"])
    task = harness.load_task(path)
    assert sorted(task["train"].pairs + task["validation"].pairs) == sorted(toy.pairs("train"))
    assert len(task["validation"]) == 10 and task["test"].tags == {"topic": ["news"] * 48}


def test_corpora_named_in_other_scripts_get_names_of_their_own():
    files = [toy.write_csv(Path(f"{name}.csv"), ROWS) for name in ("খবর ২", "新闻", "问题")]
    bangla, *others = (harness.load_task(file).name for file in files)
    assert bangla == "khabara-2" and len(set(others) - {"entry"}) == 2


def test_inverted_labels_and_missing_sentences_are_remarked_on(cli):
    rows = [HEADER, *spelt([1], [0]), ("a", "", 0), *[(f"b {n}", "NS", 0) for n in range(3)]]
    said = cli("tasks", folder_of(rows)).err
    findings = " ".join(harness.audit("corpus").tasks[0].findings)
    for phrase in ("--labels 0=1,1=0", "are empty: 1.", "just 'NS'"):
        assert phrase in said and phrase in findings
    assert "be inverted" not in cli("tasks", "corpus", "--labels", "0=1,1=0").err
    assert not cli("tasks", folder_of([HEADER, *ROWS])).err


def test_a_corrected_label_moves_no_pair_and_changed_pairs_are_announced(cli):
    rows = toy.rows("train", 300)
    file = toy.write_csv(Path("all.csv"), rows)
    first = harness.load_task(file)["test"]
    Path("predictions.json").write_text(json.dumps(first.labels.tolist()))
    mislabelled = next((a, b) for a, b, x in rows if not x and (a, b) not in first.pairs)
    corrected = [(a, b, 1 if (a, b) == mislabelled else x) for a, b, x in rows]
    toy.write_csv(file, corrected)
    shutil.copy(file, "fresh.csv")
    assert harness.load_task("fresh.csv")["test"].pairs != first.pairs

    scored = cli("evaluate", "--predictions", "predictions.json", "-t", file, "--json")
    assert scored.result["metrics"]["accuracy"] == 1
    assert "keep the pairs" in scored.err
    assert cli("tasks", file, "-o", "task.yaml").code == 0
    assert harness.load_task("task.yaml", cache_dir="elsewhere")["test"].pairs == first.pairs

    toy.write_csv(file, [("new", "pair", 1), *corrected[1:]])
    assert cli("tasks", "task.yaml").refused("task.splits.json", "raise the task's version")
    for _ in range(2):
        assert "for other pairs" in cli("validate", "predictions.json", "-t", file).err


def test_the_flags_reach_the_leaderboard_s_pages(monkeypatch):
    folder = folder_of([*spelt([0, 1], [4, 5]), ("a", "b", "unsure")], "pairs.tsv")
    corpus = CorpusOptions(
        columns="1,2,3", labels="unsure=drop", cut=3, split_files="test=pairs.tsv"
    )
    hosting = Hosting(Locations.resolve(), tasks=(str(Path(folder).resolve()),), corpus=corpus)
    for name, value in hosting.environment().items():
        monkeypatch.setenv(name, value)
    assert open_site().catalogue.split("corpus", "test").labels.tolist() == toy.labels("test")


def test_an_export_never_replaces_the_corpus(cli):
    before = toy.write_csv(Path("all.csv"), ROWS).read_bytes()
    assert cli("tasks", "all.csv", "--export", "all.csv").refused("would be lost")
    assert Path("all.csv").read_bytes() == before
