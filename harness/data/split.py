"""Labelled sentence pairs in memory, and the groups of them that share a sentence or a source."""

import hashlib
import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.display import Tabular
from harness.text.words import normalize, sentence_key

Pair = tuple[str, str]
SPLIT_NAMES = ("train", "validation", "test")
HIDDEN_LABEL = -1
# What people call each split, in a file's name or in a column.
SPLIT_WORDS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev", "development"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Split(Tabular):
    """A pair's id is its position here."""

    pairs: Sequence[Pair]
    labels: NDArray[np.int64]
    # A task's own reason for pairs to belong together, such as a topic or a template.
    group_names: Sequence[str] | None = None
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Where the task drops rows of its file: for each of the file's rows, whether it is here.
    kept_rows: Sequence[bool] | None = None
    # When a change to the corpus last gave this drawn split other pairs.
    recut_on: str | None = None

    def __len__(self) -> int:
        return len(self.pairs)

    @property
    def hidden(self) -> bool:
        return bool((self.labels == HIDDEN_LABEL).any())

    @cached_property
    def groups(self) -> NDArray[np.int64]:
        return connected_groups(self.pairs, self.group_names)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any sentence, label or position."""
        content = json.dumps([self.pairs, self.labels.tolist()], ensure_ascii=False)
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    def records(self) -> list[dict[str, Any]]:
        labels = self.labels.tolist()
        return [
            {"index": index, "sentence1": first, "sentence2": second, "label": labels[index]}
            for index, (first, second) in enumerate(self.pairs)
        ]

    def _summary(self) -> Any:
        import pandas

        return pandas.DataFrame([{"pairs": len(self), "paraphrases": (self.labels == 1).sum()}])

    def take(self, ids: Sequence[int]) -> "Split":
        def chosen(values: Sequence[str]) -> list[str]:
            return [values[index] for index in ids]

        return Split(
            pairs=[self.pairs[index] for index in ids],
            labels=self.labels[list(ids)],
            group_names=None if self.group_names is None else chosen(self.group_names),
            tags={tag: chosen(values) for tag, values in self.tags.items()},
        )

    def normalized(self) -> "Split":
        return replace(self, pairs=normalize_pairs(self.pairs))


def normalize_pairs(pairs: Sequence[Pair]) -> list[Pair]:
    return [(normalize(first), normalize(second)) for first, second in pairs]


def join_files(parts: Sequence[Split]) -> Split:
    """One split from the files that make it up, with the tags that all of them have."""
    if len(parts) == 1:
        return parts[0]
    tags: dict[str, list[str]] = {
        tag: [] for tag in parts[0].tags if all(tag in part.tags for part in parts)
    }
    kept_rows: list[bool] = []
    for part in parts:
        kept_rows += part.kept_rows or [True] * len(part)
        for tag, values in tags.items():
            values += part.tags[tag]
    return replace(concatenate(parts), tags=tags, kept_rows=None if all(kept_rows) else kept_rows)


def concatenate(splits: Sequence[Split]) -> Split:
    """Without tags, which each task means differently."""
    if len(splits) == 1:
        return splits[0]
    pairs: list[Pair] = []
    group_names: list[str] = []
    for split in splits:
        pairs += split.pairs
        group_names += split.group_names or [""] * len(split)
    return Split(pairs, np.concatenate([split.labels for split in splits]), group_names)


def connected_groups(
    pairs: Sequence[tuple[str, str]], group_names: Sequence[str] | None = None
) -> NDArray[np.int64]:
    """Each pair's group, numbered from 0 in order of first appearance."""
    # A union-find, because importing scipy's takes longer than scoring a file does.
    parents = list(range(len(pairs)))

    def root(pair: int) -> int:
        while parents[pair] != pair:
            parents[pair] = parents[parents[pair]]
            pair = parents[pair]
        return pair

    first_pair_with: dict[Hashable, int] = {}
    for index, (first, second) in enumerate(pairs):
        links: list[Hashable] = [sentence_key(first), sentence_key(second)]
        if group_names is not None and group_names[index]:
            links.append(("group", group_names[index]))
        for link in links:
            linked = first_pair_with.setdefault(link, index)
            earlier, later = sorted((root(linked), root(index)))
            parents[later] = earlier
    roots = [root(index) for index in range(len(pairs))]
    return np.unique(roots, return_inverse=True)[1].astype(np.int64)
