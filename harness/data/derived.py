"""Splits that are made from another task's: sampled, given negatives, or rectified.

Second sentences change places among the pairs of a small block. Every sentence therefore stands
as often in a paraphrase as in a non-paraphrase, and blocks share no sentence.

It lives here, and not in `analysis`, because tasks such as qqp-r1 are loaded through it.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from harness.config import SplitName
from harness.data.sampling import draw_splits, shuffled, stratified_sample
from harness.data.split import Pair, Split, concatenate, connected_groups
from harness.data.task import Draw, Task
from harness.errors import DataUnavailableError, HarnessError
from harness.files import digest, write_text
from harness.locations import Locations
from harness.records import refuse_newer_format
from harness.text.measures import lexical_deviation
from harness.text.parsing import Entity, Parsed, installed_version, parse
from harness.text.words import fold_pair, words

# Every group is compared with every other of its split.
MAX_POSITIVES = 20_000
# One of TaPaCo's groups would otherwise fill half of a split.
_MOST_FROM_A_GROUP = 8
_SHARES: dict[SplitName, float] = {"train": 4, "validation": 1, "test": 1}

# Paraphrases that are connected by shared sentences.
Group = list[Pair]

FORMAT = 1
# Below this, two sentences have so nearly the same words that the recogniser must have erred.
_LEAST_DEVIATION = 0.1


def sample_of(source: Split, size: int) -> Split:
    """It keeps the source's groups, and knows its rows, so that runs on the source answer it."""
    ids = stratified_sample(source, size)
    return replace(
        source.take(ids),
        group_names=[str(group) for group in source.groups[ids]],
        kept_rows=np.isin(np.arange(len(source)), ids).tolist(),
    )


def add_negatives(task: Task, positives: Split, donor: Split) -> Split:
    """As many pairs as possible at the ratio of labels in `donor`, the other task's split."""
    if (positives.labels != 1).any() or set(donor.labels.tolist()) != {0, 1}:
        raise HarnessError(
            f"`negatives_from` needs only paraphrases in {task.name}, and both labels in "
            f"{task.negatives_from}. Remove it, or remove the other rows."
        )
    donor_negatives = np.flatnonzero(donor.labels == 0).tolist()
    donor_positives = len(donor) - len(donor_negatives)
    positive_count = min(len(positives), donor_positives)
    negative_count = round(len(donor_negatives) * positive_count / donor_positives)
    positive_ids = shuffled(positives, range(len(positives)), "merge")[:positive_count]
    negative_ids = shuffled(donor, donor_negatives, "merge")[:negative_count]
    return concatenate([positives.take(sorted(positive_ids)), donor.take(sorted(negative_ids))])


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


@dataclass(frozen=True)
class Change:
    index: int
    action: Literal["flipped", "corrected"]
    # The entities that only the first sentence has, and those that only the second has.
    differing: Sequence[Sequence[str]]
    # For a correction: the pair with the second's entities in both, then with the first's.
    pairs: Sequence[Sequence[str]] = ()


def find_changes(split: Split, model: str) -> list[Change]:
    positives = np.flatnonzero(split.labels == 1).tolist()
    parsed = parse(chain.from_iterable(split.pairs[index] for index in positives), model)
    changes = []
    for index in positives:
        first, second = split.pairs[index]
        if change := judge(index, (first, second), [parsed[first], parsed[second]]):
            changes.append(change)
    return changes


def judge(index: int, pair: Pair, parsed: Sequence[Parsed]) -> Change | None:
    """What to do with a paraphrase whose sentences name different entities."""
    first, second = parsed
    only_first, only_second = _entities_only_in(first, second), _entities_only_in(second, first)
    if not only_first and not only_second:
        return None
    differing = [[entity.text for entity in only_first], [entity.text for entity in only_second]]
    if _match_one_to_one(only_first, only_second):
        new_first = _rewrite(pair[0], first, only_first, only_second)
        new_second = _rewrite(pair[1], second, only_second, only_first)
        return Change(index, "corrected", differing, [[new_first, pair[1]], [pair[0], new_second]])
    if lexical_deviation(first.lemmas, second.lemmas) > _LEAST_DEVIATION:
        return Change(index, "flipped", differing)
    return None


def _identity(entity: Entity) -> tuple[str, str]:
    """Its kind, and its text without case, a leading article, quotes or units."""
    plain = re.sub(r"^the |[\"'“”‘’$£€¥%]", "", entity.text.lower())
    return entity.kind, " ".join(plain.split())


def _entities_only_in(sentence: Parsed, other: Parsed) -> list[Entity]:
    distinct = {_identity(entity): entity for entity in sentence.entities}
    shared = {_identity(entity) for entity in other.entities}
    return [entity for identity, entity in distinct.items() if identity not in shared]


def _match_one_to_one(ours: Sequence[Entity], theirs: Sequence[Entity]) -> bool:
    """Whether each entity has exactly one of its kind on the other side."""
    kinds = sorted(entity.kind for entity in ours)
    return kinds == sorted(entity.kind for entity in theirs) and len(set(kinds)) == len(kinds)


def _rewrite(text: str, parsed: Parsed, old: Sequence[Entity], new: Sequence[Entity]) -> str:
    replacements = {entity.kind: entity.text for entity in new}
    outgoing = {_identity(entity) for entity in old}
    # From the end, so that earlier entities keep their places.
    for entity in reversed(parsed.entities):
        if _identity(entity) in outgoing:
            end = entity.start + len(entity.text)
            text = text[: entity.start] + replacements[entity.kind] + text[end:]
    return text


def apply_changes(split: Split, changes: Sequence[Change]) -> Split:
    """A corrected pair becomes two rows of one group, as in the makers' MRPC-R1."""
    corrected = {change.index: change.pairs for change in changes if change.action == "corrected"}
    flipped = {change.index for change in changes if change.action == "flipped"}
    ids, pairs, labels = [], [], []
    for index, pair in enumerate(split.pairs):
        for first, second in corrected.get(index, [pair]):
            ids.append(index)
            pairs.append((first, second))
            labels.append(0 if index in flipped else split.labels[index])
    groups = [str(split.groups[index]) for index in ids]
    return replace(
        split.take(ids), pairs=pairs, labels=np.array(labels, np.int64), group_names=groups
    )


def rectified(split: Split, model: str, version: str, locations: Locations) -> Split:
    """With one version of the model, whose findings are cached."""
    path = locations.rectified / f"{digest([FORMAT, split.fingerprint, model, version])}.json"
    if not path.exists():
        if installed_version(model) != version:
            raise DataUnavailableError(
                f"This task is made with {model} {version}, and {installed_version(model)} is "
                f"installed. Run: python -m spacy download {model}-{version} --direct"
            )
        changes = [asdict(change) for change in find_changes(split, model)]
        write_text(path, json.dumps({"format": FORMAT, "changes": changes}))
    return apply_changes(split, _read_changes(path))


def _read_changes(path: Path) -> list[Change]:
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer_format(stored, FORMAT, str(path))
        if stored["format"] != FORMAT:
            raise ValueError("not this format")
        return [Change(**change) for change in stored["changes"]]
    except (KeyError, TypeError, ValueError) as error:
        raise HarnessError(
            f"{path} is not a cached rectification of format {FORMAT}. Delete it, and it will be "
            "made again."
        ) from error
