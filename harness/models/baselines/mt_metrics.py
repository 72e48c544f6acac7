"""BLEU and METEOR as classifiers, as the BnPC paper has them."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from importlib.metadata import version
from types import SimpleNamespace

import numpy as np

from harness.data.split import Pair, Split
from harness.models.protocol import Job
from harness.models.thresholded import Scored, Thresholded
from harness.scoring.decisions import best_threshold
from harness.scoring.metrics import Floats
from harness.text.measures import bleu_both_ways, bnpc_paper_tokens
from harness.text.words import fold_case

_GRID_STEPS = 1000


class _NoWordNet:
    """METEOR with no synonyms, and so with no download."""

    def synsets(self, word: str) -> list[object]:
        return []


class _ThresholdedMetric(Thresholded):
    # Those whose versions can change its scores.
    libraries: tuple[str, ...] = ()

    def __init__(self, job: Job) -> None:
        self.job = job

    @staticmethod
    def similarity(first: list[str], second: list[str]) -> float:
        """The mean of both directions."""
        raise NotImplementedError

    @classmethod
    def scores(cls, pairs: Sequence[Pair]) -> Floats:
        return np.array([cls.similarity(*bnpc_paper_tokens(pair)) for pair in pairs])

    def fit(self, train: Split, validation: Split) -> None:
        # The paper says that its thresholds come from train. Its figures come from this mean.
        grid = np.arange(_GRID_STEPS + 1) / _GRID_STEPS
        on_train, on_validation = self.scores(train.pairs), self.score_validation(validation.pairs)
        optima = [
            round(_GRID_STEPS * best_threshold(scores, split.labels, self.job.metric, grid))
            for scores, split in ((on_train, train), (on_validation, validation))
        ]
        self.threshold = math.ceil(sum(optima) / 2) / _GRID_STEPS

    def score(self, pairs: Sequence[Pair]) -> Scored:
        libraries = {name: version(name) for name in self.libraries}
        return Scored(self.scores(pairs), {"libraries": libraries})


class Bleu(_ThresholdedMetric):
    similarity = staticmethod(bleu_both_ways)


class Meteor(_ThresholdedMetric):
    libraries = ("nltk",)

    @staticmethod
    def similarity(first: list[str], second: list[str]) -> float:
        one_way = _meteor()
        return (one_way(first, second) + one_way(second, first)) / 2


@cache
def _meteor() -> Callable[[list[str], list[str]], float]:
    # Imported here because it takes seconds, and BLEU needs none of it.
    from nltk.stem import PorterStemmer
    from nltk.translate.meteor_score import single_meteor_score

    stemmer = SimpleNamespace(stem=lru_cache(maxsize=100_000)(PorterStemmer().stem))
    return partial(single_meteor_score, preprocess=fold_case, stemmer=stemmer, wordnet=_NoWordNet())
