"""Everything that one evaluation was asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.data.split import SPLIT_NAMES
from harness.errors import HarnessError, suggest

MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Cluster:
    # Without one, Ray is started on this machine.
    address: str | None = None
    # For each training. By default it gets a GPU if the cluster has any.
    gpus: float | None = None
    cpus: int = 1


@dataclass(frozen=True)
class Settings:
    # By default, bnpc.
    tasks: Sequence[str | Path] = ()
    # By default each task is trained on by itself.
    train_on: Sequence[str | Path] = ()
    suite: str | Path | None = None
    split: str = "test"
    seeds: Sequence[int] = (0,)
    # Fields of Recipe that replace the task's.
    recipe: Mapping[str, Any] = field(default_factory=dict)
    limit: int | None = None
    swap_check: bool = False
    force: bool = False
    output: Path | None = None
    save_model: Path | None = None

    # Fields of Submission: its name, authors and so on.
    about: Mapping[str, Any] = field(default_factory=dict)
    cluster: Cluster | None = None

    def __post_init__(self) -> None:
        if self.suite and (self.tasks or self.train_on):
            raise HarnessError("A suite names its own tasks. Leave out --task and --train-on.")
        if self.split not in SPLIT_NAMES:
            raise HarnessError(
                f"There is no split '{self.split}'. {suggest(self.split, SPLIT_NAMES)}"
            )
        if not self.seeds or not all(0 <= seed <= MAX_SEED for seed in self.seeds):
            raise HarnessError(f"Give at least one seed, each from 0 to {MAX_SEED}.")
        if self.limit is not None and self.limit < 2:
            raise HarnessError("--limit must be at least 2, for a pair of each label.")
