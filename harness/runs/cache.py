"""`harness cache`: what the cache holds, and clearing it.

Only files that the harness is known to have written are touched, because --cache-dir can be a
folder that holds other things too.
"""

import logging
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from harness import config
from harness.data.catalogue import Catalogue, open_catalogue
from harness.display import Tabular
from harness.errors import HarnessError, UsageError, quoted, suggest
from harness.keywords import takes
from harness.options import References

log = logging.getLogger(__name__)


KINDS = {
    "downloads": "datasets, which are fetched again when needed",
    "weights": "trained weights; finished predictions stay without them",
    "runs": "finished predictions and their weights",
    "replies": "API replies, which would be paid for again",
}
_DIGEST = re.compile(r"(.*-)?[0-9a-f]{16,64}(\.\w+)?")


@dataclass(frozen=True)
class Stored:
    kind: str
    items: int
    bytes: int
    description: str


def _paths(kind: str, catalogue: Catalogue) -> list[Path]:
    locations = catalogue.locations
    if kind == "downloads":
        return _downloads(catalogue)
    if kind == "replies":
        return _written_in(locations.replies)
    runs = [path for path in _written_in(locations.runs) if path.is_dir()]
    if kind == "runs":
        return runs
    weights: list[Path] = []
    for run in runs:
        weights += run.glob("*.pt")
    return weights


def _downloads(catalogue: Catalogue) -> list[Path]:
    locations = catalogue.locations
    paths = [locations.hub_datasets, *_written_in(locations.rectified)]
    # Files in the data directory are the user's, even where the two folders are one.
    if not locations.data_dir or locations.data_dir.resolve() != locations.downloads.resolve():
        for name in catalogue.names():
            paths += [locations.downloads / file for file in catalogue.task(name).files]
    return [path for path in dict.fromkeys(paths) if path.exists()]


def _written_in(folder: Path) -> list[Path]:
    """What the harness wrote there, which is known by the digest in its name."""
    return [path for path in sorted(folder.glob("*")) if _DIGEST.fullmatch(path.name)]


def _size(path: Path) -> int:
    size = 0
    # A running training replaces its files, and with --force deletes its folder.
    with suppress(FileNotFoundError):
        for file in path.rglob("*") if path.is_dir() else [path]:
            size += file.stat().st_size if file.is_file() else 0
    return size


def stored(catalogue: Catalogue) -> list[Stored]:
    found = []
    for kind, description in KINDS.items():
        paths = _paths(kind, catalogue)
        found.append(Stored(kind, len(paths), sum(_size(path) for path in paths), description))
    return found


def _clear(kinds: Sequence[str], catalogue: Catalogue) -> int:
    """The bytes freed. A training that is running is left alone."""
    for kind in kinds:
        if kind not in KINDS:
            raise HarnessError(f"The cache has no {quoted(kind)}. {suggest(kind, KINDS)}")
    freed = 0
    for kind in kinds:
        for path in _paths(kind, catalogue):
            if kind == "runs":
                freed += _remove_from_training(path, folder=path)
            elif kind == "weights":
                freed += _remove_from_training(path, folder=path.parent)
            else:
                freed += _remove(path)
    return freed


def _remove_from_training(path: Path, folder: Path) -> int:
    try:
        with FileLock(f"{folder}.lock", blocking=False):
            # Without its history a training starts anew, and doesn't look for weights.
            (folder / "history.json").unlink(missing_ok=True)
            return _remove(path)
    except Timeout:
        log.warning("%s is in use, so it stays.", path)
        return 0


def _remove(path: Path) -> int:
    size = _size(path)
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
    return size


@dataclass(frozen=True, repr=False)
class CacheContents(Tabular):
    folder: Path
    # In bytes.
    freed: int
    stored: Sequence[Stored]

    def records(self) -> list[dict[str, Any]]:
        return [asdict(kind) for kind in self.stored]


@takes(config.FOLDERS)
def cache(
    kinds: Sequence[str] | None = None,
    *,
    clear: bool = False,
    task: References = None,
    **options: Any,
) -> CacheContents:
    """What is stored. `clear` first deletes `kinds`: downloads (default), weights, runs, replies.

    `task` gives your own tasks, whose downloads then count too.
    """
    if kinds and not clear:
        raise UsageError("To delete these, pass --clear.")
    catalogue, freed = open_catalogue(options, task), 0
    if clear:
        freed = _clear([kind.lower() for kind in kinds or ["downloads"]], catalogue)
    return CacheContents(catalogue.locations.cache_dir, freed, stored(catalogue))
