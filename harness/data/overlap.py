"""How much of a test split a model could answer by remembering its training pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from harness.data.catalogue import Catalogue
from harness.data.split import Pair, Split, connected_groups
from harness.text.words import letters_and_digits, sentence_key

_UNKNOWN = -1


class PairSet:
    """A copy of a pair may be swapped, tokenised, lower-cased or quoted in another way."""

    def __init__(self, pairs: Iterable[Pair] = ()) -> None:
        self._partners: dict[str, set[str]] = defaultdict(set)
        for pair in pairs:
            first, second = map(_key, pair)
            self._partners[first].add(second)
            self._partners[second].add(first)

    def __contains__(self, pair: Pair) -> bool:
        partners = self._partners and self._partners.get(_key(pair[0]))
        return bool(partners and _key(pair[1]) in partners)

    @classmethod
    def of_test_splits(cls, tasks: Sequence[str], catalogue: Catalogue) -> "PairSet":
        """Only their text is read."""
        pairs: list[Pair] = []
        for task in dict.fromkeys(tasks):
            if "test" in catalogue.task(task).splits:
                pairs += catalogue.split(task, "test").pairs
        return cls(pairs)

    def count_in(self, pairs: Sequence[Pair]) -> int:
        return sum(pair in self for pair in pairs)

    def ids_of_others(self, pairs: Sequence[Pair]) -> list[int]:
        return [position for position, pair in enumerate(pairs) if pair not in self]


def _key(sentence: str) -> str:
    return letters_and_digits(sentence) or sentence


# Every entry of a board asks about the same splits.
@lru_cache(maxsize=256)
def shared_ids(training: Split, test: Split) -> frozenset[int]:
    """Of the test pairs that `training` has."""
    return frozenset(range(len(test))).difference(_pair_set(training).ids_of_others(test.pairs))


@lru_cache(maxsize=8)
def _pair_set(split: Split) -> PairSet:
    return PairSet(split.pairs)


@dataclass(frozen=True)
class Leakage:
    source: str
    target: str
    pairs: int
    positives: int
    # Target pairs with a sentence that the source has, and those that it has whole.
    with_seen_sentence: int
    positives_with_seen_sentence: int
    seen_pairs: int
    # Labels that follow if paraphrase is transitive, and labels that go against that.
    inferable_positives: int
    inferable_negatives: int
    contradicted: int

    @property
    def direction(self) -> str:
        return f"{self.source} to {self.target}"


class SeenPairs:
    """A split's pairs, and all that can be deduced from their labels without reading them."""

    def __init__(self, name: str, split: Split) -> None:
        self.name = name
        pairs = _keys(split)
        labelled = list(zip(pairs, split.labels.tolist(), strict=True))
        paraphrases = [pair for pair, label in labelled if label == 1]
        self._pairs = PairSet(split.pairs)
        # Each sentence means itself, except that those which chains of paraphrases join share a
        # number for their meaning.
        self._meaning: dict[str, str | int] = {}
        for first, second in pairs:
            self._meaning[first], self._meaning[second] = first, second
        groups = connected_groups(paraphrases).tolist()
        for (first, second), group in zip(paraphrases, groups, strict=True):
            self._meaning[first] = self._meaning[second] = group
        self._unlike_meanings = {
            (self._meaning[first], self._meaning[second])
            for (first, second), label in labelled
            if label == 0
        }

    def leakage(self, name: str, split: Split) -> Leakage:
        """Into the split of that name."""
        pairs = _keys(split)
        has_sentence = np.array([self._has_sentence(pair) for pair in pairs])
        inferred = np.array([self._inferred_label(pair) for pair in pairs])
        positive, negative = split.labels == 1, split.labels == 0
        contradicted = (positive & (inferred == 0)) | (negative & (inferred == 1))
        return Leakage(
            source=self.name,
            target=name,
            pairs=len(split),
            positives=int(positive.sum()),
            with_seen_sentence=int(has_sentence.sum()),
            positives_with_seen_sentence=int((positive & has_sentence).sum()),
            seen_pairs=self._pairs.count_in(split.pairs),
            inferable_positives=int((positive & (inferred == 1)).sum()),
            inferable_negatives=int((negative & (inferred == 0)).sum()),
            contradicted=int(contradicted.sum()),
        )

    def _has_sentence(self, pair: Pair) -> bool:
        return pair[0] in self._meaning or pair[1] in self._meaning or pair in self._pairs

    def _inferred_label(self, pair: Pair) -> int:
        first, second = self._meaning.get(pair[0]), self._meaning.get(pair[1])
        if first is not None and first == second:
            return 1
        if (first, second) in self._unlike_meanings or (second, first) in self._unlike_meanings:
            return 0
        return _UNKNOWN


def _keys(split: Split) -> list[Pair]:
    """Chains of paraphrases are of the very same sentences, as a split's groups are."""
    return [(sentence_key(first), sentence_key(second)) for first, second in split.pairs]
