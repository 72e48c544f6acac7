"""Our strongest cheap model: logistic regression on symmetric measures of the pair."""

import math
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from importlib.metadata import version
from itertools import chain
from typing import Any

import numpy as np
from scipy.special import expit

from harness.data.split import Pair, Split
from harness.models.protocol import Job
from harness.models.thresholded import Scored, Thresholded
from harness.scoring.decisions import best_threshold
from harness.scoring.metrics import Floats, score
from harness.text.measures import cosine
from harness.text.words import ngram_counts, words

_INVERSE_PENALTIES = (0.01, 0.1, 1.0, 10.0)

_NEGATIONS = {"not", "no", "never", "none", "nor", "without", "cannot", "t"}


@dataclass(frozen=True)
class _Regression:
    """On standardised features. It holds plain numbers, so that it can be saved as JSON."""

    means: list[float]
    scales: list[float]
    weights: list[float]
    intercept: float

    @classmethod
    def fit(cls, inputs: Floats, labels: Any, inverse_penalty: float) -> "_Regression":
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler()
        regression = LogisticRegression(C=inverse_penalty, max_iter=2000)
        regression.fit(scaler.fit_transform(inputs), labels)
        weights, intercept = regression.coef_[0].tolist(), float(regression.intercept_[0])
        return cls(scaler.mean_.tolist(), scaler.scale_.tolist(), weights, intercept)

    def probabilities(self, inputs: Floats) -> Floats:
        standardised = (inputs - self.means) / self.scales
        return np.asarray(expit(standardised @ self.weights + self.intercept))


class FeatureModel(Thresholded):
    are_probabilities = True

    def __init__(self, job: Job) -> None:
        self.job, self.features = job, PairFeatures([])
        self.details: dict[str, object] = {}

    def fit(self, train: Split, validation: Split) -> None:
        self.features = PairFeatures(chain.from_iterable(train.pairs))
        inputs, started = self._matrix(train.pairs), time.perf_counter()
        held_out = self._matrix(validation.pairs)
        seconds, best = time.perf_counter() - started, -np.inf
        for inverse_penalty in _INVERSE_PENALTIES:
            regression = _Regression.fit(inputs, train.labels, inverse_penalty)
            probabilities = regression.probabilities(held_out)
            threshold = best_threshold(probabilities, validation.labels, self.job.metric)
            found = score(self.job.metric, validation.labels, probabilities >= threshold)
            if found > best:
                best, self.regression, self.threshold = found, regression, threshold
                libraries = {"scikit-learn": version("scikit-learn")}
                self.details = {"C": inverse_penalty, "validation": best, "libraries": libraries}
                self.keep_validation(validation.pairs, Scored(probabilities, self.details), seconds)

    def score(self, pairs: Sequence[Pair]) -> Scored:
        return Scored(self.regression.probabilities(self._matrix(pairs)), self.details)

    def learnt(self) -> dict[str, Any]:
        own = {"regression": vars(self.regression), "features": self.features.learnt()}
        return super().learnt() | own

    def restore(self, learnt: Mapping[str, Any]) -> None:
        super().restore(learnt)
        self.regression = _Regression(**learnt["regression"])
        self.features.restore(learnt["features"])
        self.score([("", "")])  # Coefficients of the wrong shape fail here, and not in use.

    def _matrix(self, pairs: Sequence[Pair]) -> Floats:
        return np.array([self.features(pair) for pair in pairs], np.float64)


_NEGATIONS |= set(words("না নয় নেই নি নাই নন"))
# Bangla negates the perfect with a suffix: হয়নি, করেননি.
_NEGATED_VERB = re.compile(f"({'|'.join(words('য়নি েনি ননি িনি'))})$")

Bag = Mapping[tuple[str, ...], float]
# A word's pairs of neighbouring letters.
Spelling = frozenset[tuple[str, ...]]


class _Sentence:
    def __init__(self, text: str) -> None:
        self.words = words(text)
        self.text = " ".join(self.words)
        padded = f" {self.text} "
        self.bags: dict[str, Bag] = {
            **{f"word {order}-grams": ngram_counts(self.words, order) for order in (1, 2, 3)},
            **{f"character {order}-grams": ngram_counts(padded, order) for order in (1, 2, 3, 4)},
            "stems": ngram_counts([word[:4] for word in self.words], 1),
        }
        self.numbers = set(map(_in_ascii_digits, re.findall(r"\d+", self.text)))
        self.negated = any(word in _NEGATIONS or _NEGATED_VERB.search(word) for word in self.words)


# The bags that are also compared with TF-IDF weights.
_WEIGHTED_BAGS = (
    "word 1-grams",
    "character 2-grams",
    "character 3-grams",
    "character 4-grams",
    "stems",
)


class PairFeatures:
    """Rarity is learnt from the training sentences alone."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._sentences_with = {bag: Counter[tuple[str, ...]]() for bag in _WEIGHTED_BAGS}
        distinct = set(sentences)
        for sentence in map(_Sentence, distinct):
            for bag, counts in self._sentences_with.items():
                counts.update(sentence.bags[bag].keys())
        self._log_total = math.log(1 + len(distinct))

    def learnt(self) -> dict[str, Any]:
        """As JSON. No word or letter of a bag holds a tab."""
        counts = {}
        for bag, sentences_with in self._sentences_with.items():
            counts[bag] = {"\t".join(key): count for key, count in sorted(sentences_with.items())}
        return {"log_total": self._log_total, "sentences_with": counts}

    def restore(self, learnt: Mapping[str, Any]) -> None:
        self._log_total = float(learnt["log_total"])
        for bag in _WEIGHTED_BAGS:
            counts = learnt["sentences_with"][bag].items()
            self._sentences_with[bag] = Counter(
                {tuple(key.split("\t")): int(n) for key, n in counts}
            )

    def __call__(self, pair: Pair) -> list[float]:
        shorter, longer = sorted(map(_Sentence, pair), key=lambda one: (len(one.text), one.text))
        return [
            *(cosine(shorter.bags[bag], longer.bags[bag]) for bag in shorter.bags),
            *self._weighted_overlaps(shorter, longer),
            *self._alignments(shorter, longer),
            *_order_and_length(shorter, longer),
            *_negation_and_numbers(shorter, longer),
        ]

    def _weighted_overlaps(self, first: _Sentence, second: _Sentence) -> Iterator[float]:
        for bag in _WEIGHTED_BAGS:
            ours, theirs = self._weighted(first, bag), self._weighted(second, bag)
            yield cosine(ours, theirs)
            yield from sorted([_contained(ours, theirs), _contained(theirs, ours)])

    def _weighted(self, sentence: _Sentence, bag: str) -> Bag:
        return {key: count * self._rarity(bag, key) for key, count in sentence.bags[bag].items()}

    def _rarity(self, bag: str, key: tuple[str, ...]) -> float:
        return 1 + self._log_total - math.log(1 + self._sentences_with[bag][key])

    def _alignments(self, first: _Sentence, second: _Sentence) -> Iterator[float]:
        there = self._alignment(first.words, second.words)
        back = self._alignment(second.words, first.words)
        for both_ways in zip(there, back, strict=True):
            yield from sorted(both_ways)

    def _alignment(self, ours: Sequence[str], theirs: Sequence[str]) -> list[float]:
        """How well each word is matched by its nearest spelling in the other sentence."""
        if not ours or not theirs:
            return [0.0] * 4
        others = [_letter_pairs(word) for word in set(theirs)]
        matches = [_best_match(_letter_pairs(word), others) for word in ours]
        rarities = [self._rarity("word 1-grams", (word,)) for word in ours]
        weighted = sum(match * rarity for match, rarity in zip(matches, rarities, strict=True))
        matched = sum(match >= 0.5 for match in matches)
        return [
            sum(matches) / len(ours),
            weighted / sum(rarities),
            math.log1p(matched),
            math.log1p(len(ours) - matched),
        ]


def _order_and_length(shorter: _Sentence, longer: _Sentence) -> list[float]:
    fewer_words, more_words = sorted([len(shorter.words), len(longer.words)])
    return [
        SequenceMatcher(None, shorter.words, longer.words, autojunk=False).ratio(),
        math.log1p(fewer_words),
        math.log1p(more_words),
        len(shorter.text) / max(1, len(longer.text)),
    ]


def _negation_and_numbers(first: _Sentence, second: _Sentence) -> list[bool]:
    return [
        first.negated != second.negated,
        bool(first.numbers & second.numbers),
        bool(first.numbers - second.numbers and second.numbers - first.numbers),
        bool(first.numbers) != bool(second.numbers),
    ]


def _in_ascii_digits(number: str) -> str:
    return "".join(str(unicodedata.digit(digit)) for digit in number)


def _best_match(word: Spelling, others: Sequence[Spelling]) -> float:
    """Dice's coefficient."""
    return max(2 * len(word & other) / (len(word) + len(other)) for other in others)


@lru_cache(maxsize=100_000)
def _letter_pairs(word: str) -> Spelling:
    return frozenset(ngram_counts(f" {word} ", 2))


def _contained(part: Bag, whole: Bag) -> float:
    shared = sum(weight for key, weight in part.items() if key in whole)
    return shared / sum(part.values()) if shared else 0.0
