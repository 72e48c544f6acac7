"""What the families share that score each pair, and fit a threshold on validation."""

import math
import time
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from harness.data.split import Pair, Split
from harness.files import digest
from harness.models.protocol import Job, Predictions, speed
from harness.scoring.decisions import best_threshold
from harness.scoring.metrics import Floats


class Scored(NamedTuple):
    scores: Floats
    # How they were computed.
    details: Mapping[str, object]


class Thresholded:
    """A subclass gives `score`."""

    job: Job
    # Until it is fitted, which with --mode zero-shot it never is.
    threshold = math.nan
    are_probabilities = False
    # The validation pairs, which a run also predicts, with the scores that fitting gave them.
    _kept: tuple[list[Pair], Scored] | None = None

    def score(self, pairs: Sequence[Pair]) -> Scored:
        raise NotImplementedError

    def fit(self, train: Split, validation: Split) -> None:
        scores = self.score_validation(validation.pairs)
        self.threshold = best_threshold(scores, validation.labels, self.job.metric)

    def score_validation(self, pairs: Sequence[Pair]) -> Floats:
        started = time.perf_counter()
        scored = self.score(pairs)
        self.keep_validation(pairs, scored, time.perf_counter() - started)
        return scored.scores

    def keep_validation(self, pairs: Sequence[Pair], scored: Scored, seconds: float) -> None:
        details = {**speed(len(pairs), seconds), **scored.details}
        self._kept = list(pairs), Scored(scored.scores, details)

    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        if self._kept and self._kept[0] == list(pairs):
            scores, details = self._kept[1]
        else:
            scores, details = self.score(pairs)
        labels = (scores >= self.threshold).astype(int).tolist()
        details = {**details, "threshold": self.threshold}
        if self.are_probabilities:
            return Predictions(labels, scores.tolist(), details)
        return Predictions(labels, details=details, scores=scores.tolist())

    def learnt(self) -> dict[str, Any]:
        return {"threshold": self.threshold}

    def restore(self, learnt: Mapping[str, Any]) -> None:
        self.threshold = float(learnt["threshold"])


class ThresholdedVerdict(Thresholded):
    """A model that gives the probability of its own "yes". A subclass gives `probabilities`.

    Such models lean towards yes or no, and with no threshold a board would rank that lean.
    """

    are_probabilities = True
    # The likelier answer wins, and a tie is a no.
    threshold = math.nextafter(0.5, 1)
    # The latest checkpoint's. A matrix has a threshold for each row, and the same pairs in each.
    _remembered: ClassVar[dict[object, dict[str, Scored]]] = {}

    def probabilities(self, pairs: Sequence[Pair]) -> Scored:
        raise NotImplementedError

    def asked_with(self) -> object:
        """What else than the checkpoint and its options decides a probability."""
        return None

    def score(self, pairs: Sequence[Pair]) -> Scored:
        job = self.job
        if job.is_streaming:
            return self.probabilities(pairs)
        checkpoint = job.source, job.revision, job.options, job.recipe.max_length, job.cache_dir
        if checkpoint not in self._remembered:
            self._remembered.clear()
        known, key = self._remembered.setdefault(checkpoint, {}), digest([self.asked_with(), pairs])
        if key not in known:
            started = time.perf_counter()
            scores, details = self.probabilities(pairs)
            seconds = time.perf_counter() - started
            known[key] = Scored(scores, {**speed(len(pairs), seconds), **details})
        return known[key]
