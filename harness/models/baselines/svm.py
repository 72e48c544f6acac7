"""The BnPC paper's SVMs: one feature for each n-gram order, the cosine of the two sentences."""

import gzip
import logging
import re
import time
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils import gen_batches

from harness.data.sampling import stratified_sample
from harness.data.split import Pair, Split
from harness.errors import HarnessError, first_line
from harness.models.protocol import Job, Predictions, speed
from harness.scoring.metrics import Floats
from harness.text.measures import cosine
from harness.text.words import ngram_counts, sentence_key, words

log = logging.getLogger(__name__)


# A kernel SVM's time grows with the square of this, and it has at most eight features to fit.
MAX_TRAINING_PAIRS = 20_000
# Each takes a number for every support vector.
_KERNEL_ROWS = 256
_WORD_ORDERS = {"U": 1, "B": 2, "T": 3}


def _cleaned(pair: Pair) -> Pair:
    """The paper keeps Bangla letters and spaces. Other scripts keep their words."""
    is_bangla = all(re.search("[\u0980-\u09e3]", text) for text in pair)

    def clean(text: str) -> str:
        kept = re.sub("[^\u0980-\u09e3 ]", "", text).split() if is_bangla else words(text)
        return " ".join(kept)

    return clean(pair[0]), clean(pair[1])


class _Column(NamedTuple):
    values: Floats
    seconds: float


def _ngram_cosines(feature: str, pairs: tuple[Pair, ...]) -> _Column:
    started, cosines = time.perf_counter(), []
    for pair in pairs:
        first, second = _cleaned(pair)
        cosines.append(cosine(_ngrams(feature, first), _ngrams(feature, second)))
    return _Column(np.array(cosines), time.perf_counter() - started)


# Table 5 asks for the same few columns in 16 mixes, and a suite for the same test sets in each row.
_remembered_cosines = lru_cache(maxsize=64)(_ngram_cosines)


def _ngrams(feature: str, text: str) -> Mapping[tuple[str, ...], int]:
    """U, B and T count word n-grams; C2 to C5 count character n-grams."""
    if feature in _WORD_ORDERS:
        return ngram_counts(text.split(), _WORD_ORDERS[feature])
    return ngram_counts(text, int(feature.removeprefix("C")))


@dataclass(frozen=True)
class _Boundary:
    """A fitted SVC as plain numbers, so that it can be saved as JSON."""

    support_vectors: list[list[float]]
    weights: list[float]
    intercept: float
    gamma: float

    @classmethod
    def fit(cls, inputs: Floats, labels: Any) -> "_Boundary":
        # What SVC's default, "scale", comes to.
        gamma = 1 / (inputs.shape[1] * inputs.var()) if inputs.var() else 1.0
        svc = SVC(gamma=gamma).fit(inputs, labels)
        vectors, weights = svc.support_vectors_.tolist(), svc.dual_coef_[0].tolist()
        return cls(vectors, weights, float(svc.intercept_[0]), float(gamma))

    def scores(self, inputs: Floats) -> Floats:
        """SVC's `decision_function`: above 0 is a paraphrase."""
        vectors, weights = np.array(self.support_vectors), np.array(self.weights)
        # Equal rows are scored once, so rounding can't part them.
        distinct, places = np.unique(inputs, axis=0, return_inverse=True)
        sums = [
            rbf_kernel(distinct[rows], vectors, self.gamma) @ weights
            for rows in gen_batches(len(distinct), _KERNEL_ROWS)
        ]
        return np.asarray(np.concatenate(sums)[places] + self.intercept)


class NgramSvm:
    def __init__(self, job: Job) -> None:
        self.features, self.vectors = job.source.split("+"), job.options.vectors
        self._cosines = _ngram_cosines if job.is_streaming else _remembered_cosines

    def fit(self, train: Split, validation: Split) -> None:
        if len(train) > MAX_TRAINING_PAIRS:
            log.info("The SVM trains on a stratified %d of the pairs.", MAX_TRAINING_PAIRS)
            train = train.take(stratified_sample(train, MAX_TRAINING_PAIRS))
        inputs, _ = self._matrix(train.pairs)
        self.boundary, self.training_pairs = _Boundary.fit(inputs, train.labels), len(train)

    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        inputs, seconds = self._matrix(pairs)
        started = time.perf_counter()
        scores = self.boundary.scores(inputs)
        details = {
            **speed(len(pairs), seconds + time.perf_counter() - started),
            "training_pairs": self.training_pairs,
            "libraries": {"scikit-learn": version("scikit-learn")},
        }
        labels = (scores > 0).astype(int).tolist()
        return Predictions(labels, details=details, scores=scores.tolist())

    def learnt(self) -> dict[str, Any]:
        return {"training_pairs": self.training_pairs, "boundary": vars(self.boundary)}

    def restore(self, learnt: Mapping[str, Any]) -> None:
        self.training_pairs = int(learnt["training_pairs"])
        self.boundary = _Boundary(**learnt["boundary"])
        # Numbers of the wrong shape fail here, and not in use.
        self.boundary.scores(np.zeros((1, len(self.features))))

    def _matrix(self, pairs: Sequence[Pair]) -> tuple[Floats, float]:
        """And the seconds that its columns took, whenever they were computed."""
        columns = [self._cosines(name, tuple(pairs)) for name in self.features if name != "E"]
        if self.vectors and "E" in self.features:
            started = time.perf_counter()
            cosines = mean_vector_cosines(list(map(_cleaned, pairs)), Path(self.vectors))
            columns.append(_Column(cosines, time.perf_counter() - started))
        return np.column_stack([one.values for one in columns]), sum(one.seconds for one in columns)


def read_vectors(path: Path, wanted: set[str]) -> dict[str, Floats]:
    """Only the wanted words: a whole file takes gigabytes."""
    vectors: dict[str, Floats] = {}
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="\n") as lines:
            _, size = map(int, next(lines, "").split())
            for line in lines:
                word, _, numbers = line.partition(" ")
                if (key := sentence_key(word)) in wanted and key not in vectors:
                    vectors[key] = np.array(numbers.split(), np.float64).reshape(size)
    except (EOFError, OSError, ValueError, zlib.error) as error:
        raise HarnessError(
            f"{path} is not a whole fastText text file ({first_line(error)}). Give --vectors a "
            ".vec or .vec.gz from https://fasttext.cc/docs/en/crawl-vectors.html, not a .bin."
        ) from error
    return vectors


def mean_vector_cosines(pairs: Sequence[Pair], path: Path) -> Floats:
    """The cosine of each pair's two mean word vectors; 0 if a sentence has no known word."""
    words_of = {text: sentence_key(text).split() for text in chain.from_iterable(pairs)}
    vectors = read_vectors(path, set(chain.from_iterable(words_of.values())))
    if not vectors:
        raise HarnessError(f"{path} has none of these sentences' words. Give their language's.")
    nothing = np.zeros_like(next(iter(vectors.values())))

    def summed(text: str) -> Floats:
        return sum((vectors.get(word, nothing) for word in words_of[text]), nothing)

    cosines = []
    for pair in pairs:
        first, second = summed(pair[0]), summed(pair[1])
        cosines.append(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1))
    return np.array(cosines)
