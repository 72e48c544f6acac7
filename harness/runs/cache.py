"""What the cache holds, and clearing it.

Only files that the harness is known to have written are touched, because --cache-dir can be a
folder that holds other things too.
"""

import logging
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from harness.data.catalogue import Catalogue
from harness.errors import HarnessError, quoted, suggest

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


def _paths(catalogue: Catalogue) -> Mapping[str, Sequence[Path]]:
    where = catalogue.locations

    def written_in(folder: Path) -> list[Path]:
        return [path for path in sorted(folder.glob("*")) if _DIGEST.fullmatch(path.name)]

    pinned = {file for name in catalogue.names() for file in catalogue.task(name).files}
    # Files in the data directory are the user's, even where the two folders are one.
    is_shared = where.data_dir and where.data_dir.resolve() == where.downloads.resolve()
    downloads = [] if is_shared else [where.downloads / file for file in sorted(pinned)]
    downloads += [where.hub_datasets, *written_in(where.rectified)]
    runs = [path for path in written_in(where.runs) if path.is_dir()]
    return {
        "downloads": [path for path in downloads if path.exists()],
        "weights": [path for run in runs for path in run.glob("*.pt")],
        "runs": runs,
        "replies": written_in(where.replies),
    }


def _size(path: Path) -> int:
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file())


def stored(catalogue: Catalogue) -> list[Stored]:
    return [
        Stored(kind, len(paths), sum(map(_size, paths)), KINDS[kind])
        for kind, paths in _paths(catalogue).items()
    ]


def clear(kinds: Sequence[str], catalogue: Catalogue) -> int:
    """The bytes freed. A training that is running is left alone."""
    for kind in kinds:
        if kind not in KINDS:
            raise HarnessError(f"The cache has no {quoted(kind)}. {suggest(kind, KINDS)}")
    freed = 0
    for kind in kinds:
        for path in _paths(catalogue)[kind]:
            if kind in ("downloads", "replies"):
                freed += _remove(path)
                continue
            run = path if kind == "runs" else path.parent
            try:
                with FileLock(f"{run}.lock", blocking=False):
                    # Without its history a training starts anew, and doesn't look for weights.
                    (run / "history.json").unlink(missing_ok=True)
                    freed += _remove(path)
            except Timeout:
                log.warning("%s is in use, so it stays.", path)
    return freed


def _remove(path: Path) -> int:
    size = _size(path)
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
    return size
