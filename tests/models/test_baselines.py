import gzip
import subprocess
import sys

import numpy as np
import pytest

from harness.data.split import Split
from harness.errors import HarnessError
from harness.models.baselines.features import PairFeatures
from harness.models.baselines.svm import mean_vector_cosines
from harness.scoring.decisions import best_threshold
from harness.text.words import words
from tests import toy


@pytest.mark.slow
def test_table_5(cli, real):
    rows = {
        row["name"]: row
        for row in cli("reproduce", "bnpc", "--rows", "baseline,api", "--json").json["rows"]
    }
    exact = {"Majority": 43.83, "BLEU": 76.10, "METEOR": 77.08, "SVM B": 72.21, "SVM T": 59.46}
    exact |= {"gpt-3.5-turbo (zero-shot)": 51.51, "gpt-3.5-turbo (few-shot)": 80.53}
    assert {name: round(100 * rows[name]["ours"], 2) for name in exact} == exact
    gaps = [abs(r["difference"]) for n, r in rows.items() if n.startswith("SVM") and "E" not in n]
    assert len(gaps) == 16 and max(gaps) < 0.016
    assert abs(rows["SVM U+C2"]["difference"]) < 0.001
    assert rows["SVM E"]["ours"] is None and "--vectors" in rows["SVM E"]["note"]


@pytest.mark.parametrize(
    ("name", "split", "mean"),
    [("bleu", None, 0.1119382210), ("meteor", "validation", 0.1514601998)],
)
def test_the_metrics_give_the_authors_mean_scores(build, real, name, split, mean):
    splits = [split] if split else ["train", "validation", "test"]
    pairs = [pair for one in splits for pair in real.split("bnpc", one).pairs]
    assert build(f"baseline/{name}").scores(pairs).mean() == pytest.approx(mean, abs=1e-9)


@pytest.mark.slow
def test_features_on_bnpc(cli, real):
    assert cli("evaluate", "-m", "baseline/features", "--json").result["score"] >= 0.825


@pytest.mark.parametrize("name", ["bleu", "meteor", "svm:U", "svm:C3", "features"])
@pytest.mark.parametrize(
    ("first_letter", "space"), [("a", " "), ("а", " "), ("क", " "), ("一", "")]
)
def test_other_scripts(build, name, first_letter, space):
    def letters(word):
        number = int(word[1:])
        if not space:
            return chr(ord(first_letter) + number)
        return "".join(chr(ord(first_letter) + number * step % 23) for step in (1, 3, 7)) + chr(
            ord(first_letter) + number // 23
        )

    def split(which):
        pairs = [
            tuple(space.join(letters(w) for w in s.split() if w in toy.WORDS) for s in p)
            for p in toy.pairs(which)
        ]
        return Split(pairs, np.array(toy.labels(which)))

    model = build(f"baseline/{name}")
    model.fit(split("train"), split("validation"))
    assert np.mean(model.predict(split("test").pairs).labels == split("test").labels) > 0.9


def test_bangla_words_are_not_cut_at_vowel_signs():
    assert words("কুল, কলকাতা। It's") == ["কুল", "কলকাতা", "it", "s"]


def test_features_are_symmetric():
    features = PairFeatures(text for pair in toy.pairs("train") for text in pair)
    for pair in [*toy.pairs("test", 10), ("৫ জন আসেনি", "7 came")]:
        assert features(pair) == features(pair[::-1])


def test_baselines_never_import_torch(toy_task):
    code = (
        "import sys, harness\n"
        "for name in 'majority random bleu meteor svm:U features'.split():\n"
        f"    harness.evaluate('baseline/' + name, {str(toy_task)!r})\n"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_threshold_never_separates_equal_scores():
    assert best_threshold([0.5] * 4, [0, 1, 1, 1], "accuracy") <= 0.5
    assert best_threshold([0.5] * 4, [0, 0, 0, 1], "accuracy") > 0.5
    assert best_threshold([0.1, 0.4, 0.4, 0.4, 0.9], [0, 0, 1, 1, 1], "accuracy") == 0.25


def test_word_vectors(tmp_path, cli, toy_task):
    path = tmp_path / "v.vec.gz"
    path.write_bytes(gzip.compress("3 2\n\u09df 1 0 \nb 0 1 \nc -1 0 \n".encode()))
    pairs = [("\u09af\u09bc b", "b unknown"), ("c", "\u09df"), ("unknown", "b")]
    assert mean_vector_cosines(pairs, path) == pytest.approx([0.5**0.5, -1, 0])
    (tmp_path / "v.bin").write_bytes(b"\xba\x16O/\x0c\x00")
    with pytest.raises(HarnessError, match=r"not a \.bin"):
        mean_vector_cosines(pairs, tmp_path / "v.bin")

    lines = [f"{w} {' '.join(map(str, row))}" for w, row in zip(toy.WORDS, np.eye(60), strict=True)]
    (tmp_path / "toy.vec").write_text("\n".join(["60 60", *lines]))
    command = ["evaluate", "-m", "baseline/svm:e", "-t", toy_task, "--json"]
    assert cli(*command, "--vectors", "toy.vec").result["score"] > 0.95
    assert cli(*command).refused("--vectors")


def test_unknown_baselines_are_explained(cli):
    assert cli("evaluate", "-m", "baseline/blue").refused("Did you mean 'bleu'")
    assert cli("evaluate", "-m", "baseline/svm:U+C9").refused("C2, C3, C4, C5, E")
