"""Where data, caches and the files that ship with the package live."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from harness.errors import HarnessError

APPLICATION = "paraphrase-harness"


def bundled(folder: str) -> Path:
    """`tasks`, `submissions` or `leaderboard`: in the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


@dataclass(frozen=True)
class Locations:
    data_dir: Path | None
    cache_dir: Path

    @classmethod
    def resolve(cls, data_dir: Path | None = None, cache_dir: Path | None = None) -> "Locations":
        """An argument wins over the environment, and that over the platform's default."""
        data = data_dir or os.environ.get("HARNESS_DATA_DIR")
        cache = (
            cache_dir
            or os.environ.get("HARNESS_CACHE_DIR")
            or platformdirs.user_cache_dir(APPLICATION)
        )
        if data and Path(data).is_file():
            raise HarnessError(
                f"The data directory {data} is a file. Give the folder that holds a folder for "
                "each dataset, such as bnpc/."
            )
        return cls(Path(data).expanduser() if data else None, Path(cache).expanduser())

    @property
    def downloads(self) -> Path:
        return self.cache_dir / "data"

    @property
    def runs(self) -> Path:
        return self.cache_dir / "runs"

    @property
    def rectified(self) -> Path:
        return self.cache_dir / "rectified"

    @property
    def hub_datasets(self) -> Path:
        return self.cache_dir / "hub-datasets"

    @property
    def replies(self) -> Path:
        return self.cache_dir / "replies"
