"""Negatives built from a corpus's own paraphrases, so that one sentence alone tells nothing.

Second sentences change places among the pairs of a small block. Every sentence therefore stands
as often in a paraphrase as in a non-paraphrase, and blocks share no sentence.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from harness.config import SplitName
from harness.data.groups import connected_groups
from harness.data.sampling import shuffled
from harness.data.split import Pair, Split
from harness.data.splitting import draw_splits
from harness.data.task import Draw
from harness.errors import HarnessError
from harness.text.normalization import fold_pair
from harness.text.segmentation import words

# Every group is compared with every other of its split.
MAX_POSITIVES = 20_000
# One of TaPaCo's groups would otherwise fill half of a split.
_MOST_FROM_A_GROUP = 8
_SHARES: dict[SplitName, float] = {"train": 4, "validation": 1, "test": 1}

# Paraphrases that are connected by shared sentences.
Group = list[Pair]


def controlled_splits(corpus: Split) -> Mapping[str, Split]:
    """The paraphrases are split by group first, and each split then gets its own negatives."""
    positives = _with_small_groups(_distinct_paraphrases(corpus))
    drawn = draw_splits(positives, Draw(shares=_SHARES))
    return {name: _with_negatives(positives.take(ids)) for name, ids in drawn.items()}


def _distinct_paraphrases(corpus: Split) -> list[Pair]:
    """Shuffled, and without repeats in either order."""
    distinct: dict[frozenset[str], Pair] = {}
    for index in shuffled(corpus, np.flatnonzero(corpus.labels == 1).tolist(), "controlled"):
        pair = corpus.pairs[index]
        distinct.setdefault(frozenset(fold_pair(pair)), pair)
    if len(distinct) > MAX_POSITIVES:
        raise HarnessError(
            f"A controlled set is made from at most {MAX_POSITIVES:,} paraphrases, and this "
            f"corpus has {len(distinct):,}. Derive it from a sample."
        )
    return list(distinct.values())


def _with_small_groups(pairs: Sequence[Pair]) -> Split:
    """The first few paraphrases of each group."""
    groups = connected_groups([fold_pair(pair) for pair in pairs]).tolist()
    taken, kept = Counter[int](), []
    for index, group in enumerate(groups):
        taken[group] += 1
        if taken[group] <= _MOST_FROM_A_GROUP:
            kept.append(index)
    group_names = [str(group) for group in groups]
    return Split(pairs, np.ones(len(pairs), np.int64), group_names).take(kept)


def _with_negatives(positives: Split) -> Split:
    groups: dict[int, Group] = {}
    for group, pair in zip(positives.groups.tolist(), positives.pairs, strict=True):
        groups.setdefault(group, []).append(pair)
    pairs, labels, block_names = [], [], []
    for number, block in enumerate(_blocks(list(groups.values()))):
        paraphrases = list(chain.from_iterable(block))
        # No group fills over half of a block, so this shift always reaches another group.
        shift = max(len(group) for group in block)
        for place, (first, second) in enumerate(paraphrases):
            _, other_second = paraphrases[(place + shift) % len(paraphrases)]
            pairs += [(first, second), (first, other_second)]
            labels += [1, 0]
            block_names += [str(number), str(number)]
    mixed = Split(pairs, np.array(labels, np.int64), block_names)
    return mixed.take(shuffled(mixed, range(len(mixed)), "order"))


def _blocks(groups: Sequence[Group]) -> list[list[Group]]:
    """Each group with its closest others. One that too few are left to balance is dropped."""
    if len(groups) < 2:
        return []
    closeness, sizes = _closeness(groups), np.array([len(group) for group in groups])
    # The largest choose first and, among equals, those with the closest neighbour.
    turns = np.lexsort((-closeness.max(axis=1), -sizes)).tolist()
    is_free, blocks = np.ones(len(groups), bool), []
    for chooser in turns:
        if not is_free[chooser]:
            continue
        is_free[chooser] = False
        nearest = np.argsort(-closeness[chooser], kind="stable")
        nearest = nearest[is_free[nearest]]
        # As many of them as it takes to hold as many pairs as the chooser does.
        needed = int(np.searchsorted(np.cumsum(sizes[nearest]), sizes[chooser])) + 1
        if needed <= len(nearest):
            partners = nearest[:needed]
            is_free[partners] = False
            blocks.append([groups[chooser]] + [groups[partner] for partner in partners])
    return blocks


def _closeness(groups: Sequence[Group]) -> NDArray[np.float32]:
    """The Jaccard index of the groups' words. Its counts are exact on every machine."""
    from sklearn.preprocessing import MultiLabelBinarizer

    vocabularies = [_vocabulary(group) for group in groups]
    has_word = MultiLabelBinarizer(sparse_output=True).fit_transform(vocabularies)
    shared = (has_word @ has_word.T).astype(np.float32).toarray()
    sizes = shared.diagonal()
    closeness: NDArray[np.float32] = shared / np.maximum(sizes[:, None] + sizes - shared, 1)
    np.fill_diagonal(closeness, -1)
    return closeness


def _vocabulary(group: Group) -> set[str]:
    vocabulary: set[str] = set()
    for first, second in group:
        vocabulary.update(words(first), words(second))
    return vocabulary
