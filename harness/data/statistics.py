"""What a dataset holds: sizes, the spread of each measure, and pairs that it repeats."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from harness.data.split import HIDDEN_LABEL, Split
from harness.scoring.metrics import Floats
from harness.text.languages import language_name
from harness.text.measures import measure
from harness.text.words import sentence_key, words

LABEL_TITLES = {1: "paraphrase", 0: "not a paraphrase"}
BINS = 10
# The BnPC paper's way of counting words.
_WORD = re.compile(r"[^\s_!:,-]+")


@dataclass(frozen=True)
class Sizes:
    pairs: int
    share: float
    # Means over sentences.
    words: float
    characters: float


@dataclass(frozen=True)
class Distribution:
    mean: float
    # The share of pairs in each tenth of the range from 0 to 1.
    histogram: list[float]


@dataclass(frozen=True)
class Repeats:
    pairs: int
    # Pairs that an earlier row already has, in either order; and those only in the other order.
    repeated: int
    swapped: int
    # Distinct pairs that have both labels.
    conflicting: int
    identical_sentences: int
    sentences_not_nfc: int
    # Pairs whose sentences spell one word with different code points.
    mixed_spellings: int


def sizes(split: Split, language: str) -> Mapping[str, Sizes]:
    """By label, and for all pairs."""
    # The paper's way knows only ASCII's marks, and needs spaces. Its figures depend on it.
    cut = _WORD.findall if language_name(language) in ("Bangla", "English") else words
    word_counts = np.array([len(cut(first) + cut(second)) for first, second in split.pairs]) / 2
    character_counts = np.array([len(first) + len(second) for first, second in split.pairs]) / 2
    masks = {title: split.labels == label for label, title in LABEL_TITLES.items()}
    masks["all"] = np.ones(len(split), bool)
    return {
        title: Sizes(
            pairs=int(mask.sum()),
            share=float(mask.mean()),
            words=float(word_counts[mask].mean()),
            characters=float(character_counts[mask].mean()),
        )
        for title, mask in masks.items()
        if mask.any()
    }


def distributions(split: Split, lemmas: str | None) -> Mapping[str, Mapping[str, Distribution]]:
    """By measure, and then by label."""
    found: dict[str, dict[str, Distribution]] = {}
    for name, values in measure(split.pairs, lemmas).items():
        for label, title in LABEL_TITLES.items():
            has_label = split.labels == label
            if has_label.any():
                found.setdefault(name, {})[title] = _distribution(values[has_label])
    return found


def _distribution(values: Floats) -> Distribution:
    counts, _ = np.histogram(values.clip(0, 1), BINS, (0, 1))
    return Distribution(float(values.mean()), (counts / len(values)).round(4).tolist())


def repeats(split: Split) -> Repeats:
    ordered = [(sentence_key(first), sentence_key(second)) for first, second in split.pairs]
    unordered = [(min(pair), max(pair)) for pair in ordered]
    distinct_rows = set(zip(unordered, split.labels.tolist(), strict=True))
    labels_by_pair = Counter(pair for pair, label in distinct_rows if label != HIDDEN_LABEL)
    respelt = [pair for pair, keys in zip(split.pairs, ordered, strict=True) if pair != keys]
    return Repeats(
        pairs=len(split),
        repeated=len(split) - len(set(unordered)),
        swapped=len(set(ordered)) - len(set(unordered)),
        conflicting=sum(count > 1 for count in labels_by_pair.values()),
        identical_sentences=sum(first == second for first, second in ordered),
        sentences_not_nfc=sum(text != sentence_key(text) for text in chain.from_iterable(respelt)),
        mixed_spellings=sum(_spells_a_word_two_ways(first, second) for first, second in respelt),
    )


def _spells_a_word_two_ways(first: str, second: str) -> bool:
    spellings = {*_WORD.findall(first), *_WORD.findall(second)}
    return len(set(map(sentence_key, spellings))) < len(spellings)
