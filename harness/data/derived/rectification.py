"""Making labels consistent by comparing named entities (Liu and Soh, ACL 2022).

It lives here, and not in `analysis`, because tasks such as qqp-r1 are loaded through it.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np

from harness.data.split import Pair, Split
from harness.errors import DataUnavailableError, HarnessError
from harness.files import digest, write_text
from harness.locations import Locations
from harness.records import refuse_newer_format
from harness.text.deviation import lexical_deviation
from harness.text.parsing import Entity, Parsed, installed_version, parse

FORMAT = 1
# Below this, two sentences have so nearly the same words that the recogniser must have erred.
_LEAST_DEVIATION = 0.1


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
