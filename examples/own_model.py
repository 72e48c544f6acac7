"""Your own model: any object with `predict`, and with `fit` if it learns."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from statistics import fmean

import harness


def likeness(pair: tuple[str, str]) -> float:
    return SequenceMatcher(None, *pair).ratio()


class Likeness:
    """A paraphrase is a pair whose characters are more alike than the average training pair's."""

    def fit(self, train: harness.Split, validation: harness.Split) -> None:
        self.threshold = fmean(map(likeness, train.pairs))

    def predict(self, pairs: Sequence[tuple[str, str]]) -> list[int]:
        return [int(likeness(pair) > self.threshold) for pair in pairs]


mine = harness.evaluate(Likeness(), "diagnostics")
print(mine)
print(harness.compare(mine, harness.evaluate("baseline/bleu", "diagnostics")))
print(harness.slices(mine).query("family == 'category'")[["slice", "n", "score"]])
