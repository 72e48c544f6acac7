"""The corpora beyond Bangla and English, on their real files, and the list of tasks."""

import json
import re
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import harness
from harness.data.split import concatenate
from harness.data.statistics import repeats
from harness.data.task import cautions_of
from harness.text.languages import language_name
from tests import toy

# Rows, and the percentage of paraphrases, in each of the makers' files. Splits that are joined
# by + are drawn from one file.
PUBLISHED = {
    "parsinlu-qqp": {"train": (1830, 37.9), "validation": (898, 37.4), "test": (1916, 43.5)},
    "mahaparaphrase": {"train": (5000, 50.0), "validation": (999, 49.0), "test": (2000, 50.0)},
    "arpa": {"train+validation": (4233, 31.6), "test": (1682, 60.7)},
    "paraphrase-sr": {"train+validation": (835, 46.2), "test": (359, 46.5)},
    "ppc": {"train": (5000, 60.1), "validation": (1000, 60.1), "test": (1000, 60.4)},
    "korean-question-pair": {"train": (6136, 67.9), "validation": (682, 63.3), "test": (758, 67.0)},
    "rupaws": {"train+validation": (5692, 38.1), "test": (1423, 37.5)},
    "turku-opus-pb": {"train+validation": (4894, 34.2), "test": (9636, 30.3)},
    "turkqp": {"train+validation+test": (3564, 38.6)},
    "tmup": {"test": (655, 55.4)},
}
# Macro F1, measured apart from these task files, and with other draws of validation. The three
# largest would take minutes more: mahaparaphrase (76.9), rupaws (65.5) and turku-opus-pb (82.3).
FEATURES = {
    "parsinlu-qqp": 73.7,
    "arpa": 74.4,
    "paraphrase-sr": 74.9,
    "ppc": 68.9,
    "korean-question-pair": 89.1,
}
UNLICENSED = {"mahaparaphrase", "rupaws", "turkqp", "parade", "pit2015", "paraphrasus-true"}


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_row_is_read_and_drawn_splits_share_no_sentence(real, name):
    for splits, expected in PUBLISHED[name].items():
        parts = [real.split(name, split) for split in splits.split("+")]
        whole = concatenate(parts)
        assert (len(whole), round(100 * whole.labels.mean(), 1)) == expected
        assert whole.groups.max() + 1 == sum(part.groups.max() + 1 for part in parts)


def test_the_korean_caution_counts_its_identical_pairs_which_are_paraphrases(real):
    task = real.task("korean-question-pair")
    whole = concatenate([real.split(task.name, split) for split in task.splits])
    assert f"{repeats(whole).identical_sentences} of its {len(whole):,} pairs" in task.caution
    assert whole.labels[[first == second for first, second in whole.pairs]].mean() > 0.99


@pytest.mark.slow
@pytest.mark.parametrize("name", FEATURES)
def test_the_feature_baseline_scores_as_it_is_known_to(real, cli, name):
    real.split(name, "test")
    score = 100 * cli("evaluate", "-m", "baseline/features", "-t", name, "--json").result["score"]
    assert score == pytest.approx(FEATURES[name], abs=1)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("fa", "Persian"),
        ("zh-Hans", "Chinese"),
        ("pt_BR", "Portuguese"),
        ("BENGALI", "Bangla"),
        ("bn, en", "Bangla and English"),
        ("Sylheti", "Sylheti"),
        ("und", ""),
    ],
)
def test_a_language_has_a_name(written, name):
    assert language_name(written) == name


@pytest.mark.parametrize("language", ["fa", "FA", "persian", "Farsi"])
def test_tasks_are_chosen_by_a_language_s_code_or_name(language):
    found = harness.tasks(language=language)
    assert [task.name for task in found.tasks] == ["parsinlu-qqp"]
    assert [suite.name for suite in found.suites] == ["languages"]


def test_a_language_that_chooses_nothing_is_refused(cli):
    assert cli("tasks", "core", "--language", "ja").refused("'Japanese'", "Bangla, English")
    assert cli("tasks", "bnpc", "--language", "bn").code == 2
    assert "tmup" in cli("tasks", "languages", "--language", "ja").out


def test_the_list_is_grouped_and_marks_tasks_with_no_licence(cli, catalogue):
    groups = cli("tasks").out.split("\n\n")
    (more,) = [group for group in groups if group.startswith("More languages")]
    assert {line.split()[0] for line in more.splitlines()[2:]} == set(PUBLISHED)
    listed = "\n".join(group for group in groups if "\ntask " in group)
    assert max(map(len, listed.splitlines())) <= 80
    assert sorted(re.findall(r"(?m)^(?!task )([a-z]\S+) ", listed)) == catalogue.names()
    assert set(re.findall(r"(\S+) \*", listed)) == UNLICENSED
    assert "state no licence" in cli("tasks", "rupaws").out
    assert "state no licence" not in cli("tasks", "arpa").out


def test_a_missing_licence_is_among_a_task_s_cautions(catalogue):
    (caution,) = cautions_of(map(catalogue.task, ["parade", "pit2015", "mrpc"]))
    assert caution.startswith("parade, pit2015: The makers state no licence")


def test_the_manual_s_table_has_every_task(catalogue):
    page = (Path(__file__).parents[2] / "docs/tasks.md").read_text(encoding="utf-8")
    rows = {row[1]: row[0] for row in re.finditer(r"(?m)^\| \[?`([\w.-]+)`.*(\|.*){6}$", page)}
    assert sorted(rows) == catalogue.names()
    for name, row in rows.items():
        task = catalogue.task(name)
        assert f"| {task.language_name} |" in row
        assert ("None stated" in row) == bool(task.licence_note)
        assert all(f"{one.pairs:,}" in row for one in task.splits.values() if one.pairs), name


@pytest.fixture
def lost_task(tmp_path, serve):
    """Its host no longer has its file."""
    pin = {"url": f"{serve(SimpleHTTPRequestHandler)}/gone.csv", "sha256": "a" * 64}
    splits = {name: {"file": "lost/gone.csv"} for name in toy.SIZES}
    return toy.write_task(tmp_path / "lost", splits=splits, files={"lost/gone.csv": pin})


@pytest.mark.parametrize("train_on", [[], ["--train-on", "starter"]])
def test_a_failed_download_costs_only_its_own_cell(cli, lost_task, toy_task, train_on):
    suite = Path("suite.yaml")
    tasks = "tasks: [lost/lost.yaml, toy/toy.yaml]"
    suite.write_text(f"format: 1\nname: two\nmetric: macro_f1\ntransfer: false\n{tasks}")
    finished = cli(
        "evaluate", "-m", "baseline/majority", "--suite", suite, *train_on, "-o", "o.json"
    )
    assert finished.refused("gone.csv")
    assert [run["task"] for run in json.loads(Path("o.json").read_text())["runs"]] == ["toy"]


def test_a_failed_download_does_not_stop_the_audit_of_other_tasks(cli, lost_task, toy_task):
    finished = cli("audit", lost_task, toy_task, "--json")
    assert [found["task"] for found in finished.json["tasks"]] == ["toy"]
    assert "lost is left out of the audit" in finished.err
    assert cli("audit", lost_task).refused("gone.csv")
