"""Showing and clearing the cache."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness import config
from harness.api.arguments import open_catalogue
from harness.api.keywords import takes
from harness.display import Tabular
from harness.errors import UsageError
from harness.options import References
from harness.runs import cache as stores
from harness.runs.cache import Stored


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
        freed = stores.clear([kind.lower() for kind in kinds or ["downloads"]], catalogue)
    return CacheContents(catalogue.locations.cache_dir, freed, stores.stored(catalogue))
