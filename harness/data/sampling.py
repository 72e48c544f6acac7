"""Samples and splits, drawn by hashing, and the record that keeps a corrected corpus's splits.

A draw is stratified by label, so one corrected label would move other pairs between the splits,
and predictions made before would be scored on other pairs. So the first draw is recorded, by the
hashes of its pairs, and holds for as long as the file has the same pairs.
"""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from pathlib import Path

import numpy as np

from harness.data.split import Split
from harness.data.task import Draw, Task
from harness.errors import HarnessError
from harness.files import digest, write_text
from harness.locations import Locations
from harness.records import refuse_newer_format
from harness.text.words import sentence_key

log = logging.getLogger(__name__)


FORMAT = 1


def shuffle_key(seed: object, *identity: object) -> bytes:
    return hashlib.sha256("\x1f".join(map(str, (seed, *identity))).encode()).digest()


def shuffled(split: Split, ids: Iterable[int], seed: object) -> list[int]:
    return sorted(ids, key=lambda index: shuffle_key(seed, *split.pairs[index]))


def stratified_sample(split: Split, size: int, seed: object = 0) -> list[int]:
    """The ids of `size` pairs, in the split's order, with its share of each label."""
    if size >= len(split):
        return list(range(len(split)))
    strata = [np.flatnonzero(split.labels == label).tolist() for label in np.unique(split.labels)]
    strata.sort(key=len)
    chosen: list[int] = []
    for stratum in strata:
        if stratum is strata[-1]:
            share = size - len(chosen)
        else:
            # The rarer label keeps a pair, or nothing could be trained on the sample.
            share = max(1, round(size * len(stratum) / len(split)))
        chosen += shuffled(split, stratum, seed)[:share]
    return sorted(chosen)


@dataclass
class _Part:
    """A split that is being filled, and how many more pairs of each label it has room for."""

    name: str
    negatives: int
    positives: int
    ids: list[int] = field(default_factory=list)


def draw_splits(whole: Split, draw: Draw) -> dict[str, list[int]]:
    """The ids of each split's pairs, stratified by label.

    A unit is never divided: a group of pairs connected by shared sentences, or else a pair with
    its repeats and swaps. Units are taken in the order of their hashes, and each goes to the
    smallest split that has room for it, so neither row order nor a library can move one.
    """
    is_positive = (whole.labels == 1).tolist()
    parts = _empty_parts(draw, len(whole), sum(is_positive))
    for unit in _units(whole, draw.by):
        positives = sum(is_positive[index] for index in unit)
        negatives = len(unit) - positives
        for part in parts:
            if negatives <= part.negatives and positives <= part.positives:
                part.negatives -= negatives
                part.positives -= positives
                part.ids += unit
                break
    return {part.name: sorted(part.ids) for part in parts}


def _empty_parts(draw: Draw, all_pairs: int, all_positives: int) -> list[_Part]:
    """From the smallest to the largest."""
    size = min(draw.sample or all_pairs, all_pairs)
    parts = []
    for name in sorted(draw.shares, key=lambda name: (draw.shares[name], name)):
        pairs = round(size * draw.shares[name] / sum(draw.shares.values()))
        positives = round(pairs * all_positives / all_pairs)
        parts.append(_Part(name, pairs - positives, positives))
    if size == all_pairs:
        # The largest split takes all the rest, including any unit too big for the others.
        parts[-1].negatives = parts[-1].positives = all_pairs
    return parts


def _units(whole: Split, by: str) -> list[list[int]]:
    hashes = []
    for pair in whole.pairs:
        first, second = sorted(map(sentence_key, pair))
        hashes.append(shuffle_key("draw", first, second))
    owners: list[object] = whole.groups.tolist() if by == "group" else list(hashes)
    units: dict[object, list[int]] = {}
    for index, owner in enumerate(owners):
        units.setdefault(owner, []).append(index)

    def turn(unit: list[int]) -> bytes:
        # Hashed again: the least of many hashes is small, and would put large groups first.
        return shuffle_key(min(hashes[index] for index in unit).hex())

    return sorted(units.values(), key=turn)


@dataclass(frozen=True)
class _Record:
    # Of the pairs, their groups and the draw's settings, whatever the labels and the rows' order.
    corpus: str
    # Each split's pairs, in order.
    splits: Mapping[str, list[str]]
    recut_on: str | None = None
    format: int = FORMAT


def record_path(task: Task, draw: Draw, locations: Locations) -> Path:
    """The task file's own record, which travels with it, or else one in the cache."""
    if draw.record:
        return task.folder / draw.record
    source = task.folder / (task.source(next(iter(draw.shares))).file or "")
    return locations.cache_dir / "draws" / f"{digest([str(source), _settings(draw)])}.json"


def recorded_splits(whole: Split, task: Task, draw: Draw, locations: Locations) -> dict[str, Split]:
    path = record_path(task, draw, locations)
    hashes = [shuffle_key("record", *pair).hex()[:16] for pair in whole.pairs]
    groups = whole.group_names or [""] * len(whole)
    fresh = _Record(
        corpus=digest([sorted(zip(hashes, groups, strict=True)), _settings(draw)]),
        splits={name: _chosen(hashes, ids) for name, ids in draw_splits(whole, draw).items()},
    )
    record = _read(path)
    if record is None or record.corpus != fresh.corpus:
        record = _start_again(record, fresh, path, task, draw)
    elif record.splits != fresh.splits and not draw.record:
        log.warning(
            "The labels or the order of %s changed since its splits were drawn. They keep the "
            "pairs that they had, as recorded in this cache. To have the same splits elsewhere, "
            "write a task file with `harness tasks PATH -o task.yaml`, or copy %s beside yours and "
            "name it under `draw.record`.",
            task.name,
            path,
        )
    rows: dict[str, list[int]] = defaultdict(list)
    for index in reversed(range(len(hashes))):
        rows[hashes[index]].append(index)
    splits = {}
    for name, wanted in record.splits.items():
        ids = [rows[one].pop() for one in wanted if rows[one]]
        if len(ids) < len(wanted):
            raise _damaged(path)
        splits[name] = replace(whole.take(ids), recut_on=record.recut_on)
    return splits


def _settings(draw: Draw) -> list[object]:
    return [draw.shares, draw.by, draw.sample]


def _chosen(hashes: list[str], ids: list[int]) -> list[str]:
    return [hashes[index] for index in ids]


def _start_again(old: _Record | None, new: _Record, path: Path, task: Task, draw: Draw) -> _Record:
    if old and draw.record:
        raise HarnessError(
            f"The pairs of {task.name} are not those that its splits were drawn from. Restore "
            f"them; or delete {path} to draw again, and raise the task's version."
        )
    if old:
        log.warning("The pairs of %s changed, so its splits are drawn again.", task.name)
        new = replace(new, recut_on=date.today().isoformat())
    try:
        write_text(path, json.dumps(asdict(new)))
    except HarnessError as error:
        log.warning("If %s is corrected, its splits may change unnoticed. %s", task.name, error)
    return new


def _read(path: Path) -> _Record | None:
    try:
        document = json.loads(path.read_bytes())
        refuse_newer_format(document, FORMAT, str(path))
        return _Record(**document)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, TypeError, ValueError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> HarnessError:
    return HarnessError(
        f"{path}, the record of drawn splits, is damaged. Restore it, or delete it to draw again."
    )
