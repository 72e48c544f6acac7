from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.analysis.shortcuts import find_shortcuts
from harness.data.overlap import SeenPairs
from harness.data.split import Split, concatenate
from harness.data.statistics import Repeats, repeats, sizes
from harness.scoring.bootstrap import is_reliable
from harness.text.words import overlap, words
from tests import toy

CORPORA = ["banglaparaphrase", "indicnlg", "tapaco"]
SPLITS = ("train", "validation", "test")


def split_of(*rows):
    return Split([(row[0], row[1]) for row in rows], np.array([int(row[2]) for row in rows]))


def test_table_3(real):
    found = sizes(concatenate([real.split("bnpc", name) for name in SPLITS]), "bn")
    paper = [(3426, 38.99, 6.97, 46.95), (5361, 61.01, 7.32, 48.86), (8787, 100, 7.18, 48.11)]
    for ours, theirs in zip(found.values(), paper, strict=True):
        figures = (ours.pairs, 100 * ours.share, ours.words, ours.characters)
        assert figures == pytest.approx(theirs, abs=0.01)


@pytest.mark.parametrize(("task", "inferable", "seen"), [("tapaco", 252, 279), ("bnpc", 0, 0)])
def test_leakage_in_real_data(real, task, inferable, seen):
    leak = SeenPairs("train", real.split(task, "train")).leakage("test", real.split(task, "test"))
    assert (leak.inferable_positives, leak.with_seen_sentence) == (inferable, seen)


def test_each_kind_of_leak():
    seen = SeenPairs("train", split_of("ab1", "bc1", "cx0", "xy1"))
    leak = seen.leakage("test", split_of("ac1", "ba1", "ya0", "ca0", "aq1", "pq0"))
    assert (leak.with_seen_sentence, leak.seen_pairs) == (5, 1)
    assert (leak.inferable_positives, leak.inferable_negatives, leak.contradicted) == (2, 1, 1)


def test_each_kind_of_repeat():
    respelt = ("বা\u09dcি এক", "বা\u09a1\u09bcি দুই", 1)
    found = repeats(split_of("ab1", "ab1", "ba0", "cc1", respelt))
    assert found == Repeats(5, 2, 1, 1, 1, 1, 1)


@pytest.mark.parametrize("task", CORPORA)
@pytest.mark.slow
def test_the_danda_gives_the_merged_sets_away(real, task):
    sample = real.task(task).sample_names[0]
    marks, *_ = find_shortcuts(real.split(sample, "train"), real.split(sample, "test"))
    assert marks.verdict == "gives most labels away" and "danda" in marks.cue
    assert marks.macro_f1 > 0.92


@pytest.mark.parametrize("corpus", CORPORA)
@pytest.mark.slow
def test_the_controlled_sets_have_no_such_shortcut(real, corpus):
    train, validation, test = (real.split(f"{corpus}-controlled", name) for name in SPLITS)
    for found in find_shortcuts(train, test)[2:]:
        assert abs(found.macro_f1 - 0.5) <= 0.05 and found.verdict == "about chance"
    sentences = [{text for pair in s.pairs for text in pair} for s in (train, validation, test)]
    assert len(set.union(*sentences)) == sum(map(len, sentences))
    assert is_reliable(np.bincount(test.groups))

    positives, negatives = (test.take(np.flatnonzero(test.labels == k).tolist()) for k in (1, 0))
    for side in (0, 1):
        assert Counter(p[side] for p in positives.pairs) == Counter(
            p[side] for p in negatives.pairs
        )
    assert SeenPairs("", positives).leakage("", negatives).contradicted == 0
    firsts, seconds = ([words(pair[side]) for pair in negatives.pairs] for side in (0, 1))
    by_chance = np.mean(list(map(overlap, firsts, reversed(seconds))))
    assert np.mean(list(map(overlap, firsts, seconds))) > 2 * by_chance


def test_own_data_as_a_table_json_and_a_page(cli, tmp_path):
    folder = toy.write_task(tmp_path / "toy").parent
    toy.write_csv(folder / "test.csv", [*toy.rows("test"), toy.rows("train")[0]])
    shown = cli("audit", folder, "--html", "audit.html")
    assert "Sentence 2 alone gives most labels away" in shown.out
    assert "Sentence 1 alone" not in shown.out and "1 of 49 test pairs" in shown.out
    page = Path("audit.html").read_text()
    assert (
        page.count("Histogram of") == 8
        and "<script" not in page
        and "http" not in page.replace("http-equiv", "")
    )
    (found,) = cli("audit", folder, "--json").json["tasks"]
    assert sum(found["distributions"]["pinc"]["paraphrase"]["histogram"]) == pytest.approx(
        1, abs=1e-3
    )


def test_leakage_between_tasks(tmp_path):
    first, second = (toy.write_task(tmp_path / name) for name in ("first", "second"))
    toy.write_csv(second.with_name("test.csv"), toy.rows("train", 40))
    found = harness.audit([first, second])
    assert [(leak.source, leak.target, leak.seen_pairs) for leak in found.between_tasks] == [
        ("first train", "second test", 40),
        ("second train", "first test", 0),
    ]
    table = found.to_dataframe().query(
        "of == 'first train to second test' and figure == 'seen_pairs'"
    )
    assert table["value"].tolist() == [40]


@pytest.mark.parametrize(
    ("labels", "note"),
    [(None, "half of the one"), (1, "need both labels"), (-1, "need both labels")],
)
def test_a_lone_test_file(tmp_path, labels, note):
    rows = [(a, b, labels or label) for a, b, label in toy.rows("train")]
    (found,) = harness.audit(toy.write_csv(tmp_path / "lone" / "test.csv", rows).parent).tasks
    assert note in found.notes[-1] and bool(found.shortcuts) == (labels is None)
