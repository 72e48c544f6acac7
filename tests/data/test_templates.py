"""The diagnostic pairs are balanced, split by template and free of the two known shortcuts."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from itertools import combinations, pairwise
from pathlib import Path

import pytest
import yaml
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from harness.data.templates import SPLITS, generate

Row = dict[str, str]
Splits = dict[str, list[Row]]

DIRECTORY = Path(__file__).parents[2] / "tasks" / "diagnostics"
FILES = [DIRECTORY / "bangla.yaml", DIRECTORY / "english.yaml"]
SIDES = ("sentence1", "sentence2")
LANGUAGES = ("bn", "en")
CATEGORIES = (
    "order",
    "synonyms",
    "ellipsis",
    "punctuation",
    "emphasis",
    "abbreviation",
    "numbers",
    "units",
    "dates",
    "negation",
    "swapped_roles",
    "swapped_entities",
    "unicode",
)


@pytest.fixture(scope="module")
def splits() -> Splits:
    return {split: generate(FILES, split) for split in SPLITS}


def nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def words(text: str) -> list[str]:
    # Not \w+, which cuts Bangla words at their vowel signs.
    return "".join(c for c in text.lower() if unicodedata.category(c)[0] != "P").split()


def word_bigrams(text: str) -> list[str]:
    return [" ".join(pair) for pair in pairwise(words(text))]


def character_trigrams(text: str) -> list[str]:
    return [text[start : start + 3] for start in range(len(text) - 2)]


def overlaps(rows: list[Row], pieces: Callable[[str], list[str]] = words) -> list[float]:
    sets = [(set(pieces(row["sentence1"])), set(pieces(row["sentence2"]))) for row in rows]
    return [len(left & right) / len(left | right) for left, right in sets]


def labels(rows: list[Row]) -> list[int]:
    return [int(row["label"]) for row in rows]


def best_threshold_accuracy(truth: list[int], scores: list[float]) -> float:
    """Try every threshold in both directions: low overlap could give the label away too."""
    accuracies = [
        sum((score >= cut) == label for label, score in zip(truth, scores, strict=True))
        / len(truth)
        for cut in set(scores)
    ]
    return max(*accuracies, 1 - min(accuracies))


def write_template(directory: Path, **changes: object) -> Path:
    template = {
        "split": "test",
        "first": "{x} <sold|lent> it to {y}.",
        "second": "It was <sold|lent> to {y} by {x}.",
        "fillers": [{"x": "Ann", "y": "Bo"}],
    } | changes
    path = directory / "templates.yaml"
    document = {"format": 1, "language": "en", "categories": {"order": [template]}}
    path.write_text(yaml.safe_dump(document), encoding="utf-8")
    return path


def test_sizes_and_columns(splits: Splits) -> None:
    sizes = {split: len(rows) for split, rows in splits.items()}
    assert sizes == {"train": 624, "validation": 208, "test": 416}
    for rows in splits.values():
        for row in rows:
            assert set(row) == {*SIDES, "label", "category", "language", "template"}
            assert all(isinstance(value, str) and value for value in row.values())


@pytest.mark.parametrize("split", SPLITS)
def test_every_category_language_and_label_is_equally_common(splits: Splits, split: str) -> None:
    counts = Counter((row["category"], row["language"], row["label"]) for row in splits[split])
    assert set(counts) == {(c, lang, y) for c in CATEGORIES for lang in LANGUAGES for y in "01"}
    assert len(set(counts.values())) == 1


def test_test_split_has_enough_templates_to_resample(splits: Splits) -> None:
    counts = Counter(row["template"] for row in splits["test"])
    assert len(counts) >= 30
    assert max(counts.values()) <= 0.05 * len(splits["test"])


def test_splits_share_no_template_or_sentence(splits: Splits) -> None:
    for one, other in combinations(splits.values(), 2):
        assert {row["template"] for row in one}.isdisjoint(row["template"] for row in other)
        sentences = {nfkc(row[side]) for row in one for side in SIDES}
        assert sentences.isdisjoint(nfkc(row[side]) for row in other for side in SIDES)


def test_no_pair_repeats_in_either_order(splits: Splits) -> None:
    pairs = [frozenset(row[side] for side in SIDES) for rows in splits.values() for row in rows]
    assert len(set(pairs)) == len(pairs)
    assert all(len(pair) == 2 for pair in pairs)


@pytest.mark.parametrize("side", SIDES)
def test_one_sentence_alone_is_at_chance(splits: Splits, side: str) -> None:
    for rows in splits.values():
        positive = Counter(row[side] for row in rows if row["label"] == "1")
        assert positive == Counter(row[side] for row in rows if row["label"] == "0")
    model = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 4)), LogisticRegression()
    )
    model.fit([row[side] for row in splits["train"]], labels(splits["train"]))
    accuracy = model.score([row[side] for row in splits["test"]], labels(splits["test"]))
    print(f"{side} alone: test accuracy {accuracy:.3f}")
    assert accuracy == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("split", SPLITS)
def test_word_overlap_is_at_chance(splits: Splits, split: str) -> None:
    rows = splits[split]
    auc = roc_auc_score(labels(rows), overlaps(rows))
    accuracy = best_threshold_accuracy(labels(rows), overlaps(rows))
    print(f"{split} words: AUC {auc:.3f}, best threshold {accuracy:.3f}")
    assert 0.45 <= auc <= 0.55
    assert accuracy < 0.58


@pytest.mark.parametrize("split", SPLITS)
def test_both_labels_have_the_same_word_overlaps_in_every_template(
    splits: Splits, split: str
) -> None:
    rows = splits[split]
    by_label: dict[str, Counter[tuple[str, float]]] = {"0": Counter(), "1": Counter()}
    for row, overlap in zip(rows, overlaps(rows), strict=True):
        by_label[row["label"]][row["template"], overlap] += 1
    assert by_label["0"] == by_label["1"]


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("pieces", [word_bigrams, character_trigrams])
def test_order_sensitive_overlap_stays_weak(
    splits: Splits, split: str, pieces: Callable[[str], list[str]]
) -> None:
    rows = splits[split]
    scores = overlaps(rows, pieces)
    auc = roc_auc_score(labels(rows), scores)
    accuracy = best_threshold_accuracy(labels(rows), scores)
    print(f"{split} {pieces.__name__}: AUC {auc:.3f}, best threshold {accuracy:.3f}")
    assert 0.35 <= auc <= 0.65


@pytest.mark.parametrize("split", SPLITS)
def test_position_does_not_reveal_the_label(splits: Splits, split: str) -> None:
    truth = labels(splits[split])
    assert roc_auc_score(truth, range(len(truth))) == pytest.approx(0.5, abs=0.1)
    repeats = sum(previous == label for previous, label in pairwise(truth))
    assert repeats / len(truth) == pytest.approx(0.5, abs=0.1)


def test_respelled_pairs_differ_only_in_encoding(splits: Splits) -> None:
    rows = [row for rows in splits.values() for row in rows if row["category"] == "unicode"]
    for row in rows:
        assert row["sentence1"] != row["sentence2"]
        assert (nfkc(row["sentence1"]) == nfkc(row["sentence2"])) == (row["label"] == "1")
    text = "".join(row[side] for row in rows for side in SIDES)
    nukta_letters = ["\u09dc", "\u09dd", "\u09df", "\u09af\u09bc"]
    vowel_signs = ["\u09cb", "\u09cc", "\u09c7\u09be", "\u09c7\u09d7"]
    latin = ["\u00e9", "e\u0301", "\ufb01", "\ufb02", "\uff21"]
    for spelling in nukta_letters + vowel_signs + latin:
        assert spelling in text


def test_rows_survive_reordered_and_normalised_files(splits: Splits, tmp_path: Path) -> None:
    copies = [tmp_path / path.name for path in FILES]
    for path, copy in zip(FILES, copies, strict=True):
        text = unicodedata.normalize("NFD", path.read_text(encoding="utf-8"))
        copy.write_text(text, encoding="utf-8")
    assert generate(copies[::-1], "test") == splits["test"]


def test_a_filler_gives_two_meanings_in_two_wordings(tmp_path: Path) -> None:
    rows = generate([write_template(tmp_path)], "test")
    assert {(*sorted(row[side] for side in SIDES), row["label"]) for row in rows} == {
        ("Ann sold it to Bo.", "It was sold to Bo by Ann.", "1"),
        ("Bo lent it to Ann.", "It was lent to Ann by Bo.", "1"),
        ("Ann sold it to Bo.", "It was lent to Ann by Bo.", "0"),
        ("Bo lent it to Ann.", "It was sold to Bo by Ann.", "0"),
    }


def test_each_wording_comes_first_for_some_filler(tmp_path: Path) -> None:
    path = write_template(tmp_path, fillers=[{"x": "Ann", "y": "Bo"}, {"x": "Cy", "y": "Di"}])
    assert sum(row["sentence1"].startswith("It was") for row in generate([path], "test")) == 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"split": "dev"}, "unknown split 'dev'"),
        ({"second": "{z} left."}, "missing 'z'"),
        ({"second": "It was sold."}, "four different sentences"),
        ({"second": "{x} <sold it."}, "malformed"),
        ({"respell": "runes"}, "unknown respelling"),
        ({"fillers": [{"x": 1, "y": 2}]}, "not text"),
    ],
)
def test_a_bad_template_is_named(tmp_path: Path, changes: dict[str, object], message: str) -> None:
    with pytest.raises(ValueError, match=f"en-order-1: .*{message}"):
        generate([write_template(tmp_path, **changes)], "test")


def test_unknown_split_and_format_are_refused(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="unknown split"):
        generate(FILES, "dev")
    path = tmp_path / "future.yaml"
    path.write_text("format: 2\n", encoding="utf-8")
    with pytest.raises(ValueError, match="format: 1"):
        generate([path], "test")
