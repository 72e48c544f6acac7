"""Test pairs to read: with their shared words marked, and with who got them wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harness.boards.standings import Standing
from harness.data.catalogue import Catalogue
from harness.data.split import Pair
from harness.data.statistics import LABEL_TITLES
from harness.data.task import without_sample
from harness.results.scores import share_right
from harness.results.slices import Mask, SliceName, slice_masks
from harness.text.words import cut_at_words, words

# A pair is hard if this share of the models miss it.
NEARLY_ALL = 0.8
# A model that guesses says nothing of which pairs are hard.
_LEAST_MCC = 0.15


class Piece(NamedTuple):
    """A word of a sentence, or what stands between two words."""

    text: str
    # Whether the other sentence has that word too.
    is_shared: bool


@dataclass(frozen=True)
class Example:
    # The two sentences.
    marked: list[list[Piece]]
    caption: str


def mark_shared(pair: Pair) -> list[list[Piece]]:
    first, second = pair
    shared = set(words(first)) & set(words(second))

    def pieces(sentence: str) -> list[Piece]:
        return [Piece(text, not shared.isdisjoint(words(text))) for text in cut_at_words(sentence)]

    return [pieces(first), pieces(second)]


def _models_above_chance(rows: Mapping[str, Standing], task: str) -> list[str]:
    """One row for each entry: that which was trained on the task, and failing that its first."""
    own_training_first = sorted(rows, key=lambda name: list(rows[name].train_on) != [task])
    by_entry: dict[str, str] = {}
    for name in own_training_first:
        by_entry.setdefault(rows[name].name, name)
    return [
        name
        for name in by_entry.values()
        if rows[name].kind != "human" and rows[name].metrics.get("mcc", 0) >= _LEAST_MCC
    ]


class Examples:
    """Of one sample's test split. An entry with several runs is wrong where most of them are."""

    def __init__(self, sample: str, entries: Mapping[str, Standing], catalogue: Catalogue):
        self.split = catalogue.split(sample, "test")
        self.slices = {name: mask for name, mask in slice_masks(self.split).items() if mask.any()}
        self.wrong: dict[str, Mask] = {
            name: share_right(entry.runs, sample, catalogue) < 0.5
            for name, entry in entries.items()
        }
        task = catalogue.task(without_sample(sample))
        models = _models_above_chance(entries, task.subset_of or task.name)
        self.model_count = len(models)
        # How many of those miss each pair.
        self.misses = np.zeros(len(self.split), int)
        for name in models:
            self.misses += self.wrong[name]

    def choose(
        self,
        part: SliceName | None = None,
        label: int | None = None,
        wrong: Sequence[str] = (),
        right: Sequence[str] = (),
        hard: bool = False,
    ) -> list[int]:
        """The ids of the pairs that meet every condition. Hard ones come the most missed first."""
        chosen = np.ones(len(self.split), bool)
        if part:
            chosen &= self.slices[part]
        if label is not None:
            chosen &= self.split.labels == label
        for name in wrong:
            chosen &= self.wrong[name]
        for name in right:
            chosen &= ~self.wrong[name]
        if hard:
            chosen &= self.misses >= max(1, NEARLY_ALL * self.model_count)
        ids = np.flatnonzero(chosen).tolist()
        return sorted(ids, key=lambda index: -self.misses[index]) if hard else ids

    def example(self, index: int) -> Example:
        caption = f"Pair {index}: {LABEL_TITLES.get(int(self.split.labels[index]), 'hidden')}."
        if self.model_count:
            models = "1 model" if self.model_count == 1 else f"{self.model_count} models"
            caption += f" Missed by {self.misses[index]} of {models}."
        return Example(mark_shared(self.split.pairs[index]), caption)
