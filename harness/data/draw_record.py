"""Keeping a corpus's drawn splits when its file is corrected.

A draw is stratified by label, so one corrected label would move other pairs between the splits,
and predictions made before would be scored on other pairs. So the first draw is recorded, by the
hashes of its pairs, and holds for as long as the file has the same pairs.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

from harness.data.sampling import shuffle_key
from harness.data.split import Split
from harness.data.splitting import draw_splits
from harness.data.task import Draw, Task
from harness.errors import HarnessError
from harness.files import digest, write_text
from harness.locations import Locations
from harness.records import refuse_newer_format

log = logging.getLogger(__name__)

FORMAT = 1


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
