"""How a prediction file is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.config import SplitName


@dataclass(frozen=True, kw_only=True)
class Reading:
    """All that a prediction file doesn't say for itself, and a submission does."""

    tasks: Sequence[str | Path] = ()
    split: SplitName = "test"
    # None stands for the task itself, the claim that flatters least.
    train_on: Sequence[str | Path] | None = None
    seed: int = 0
    # As in `PredictionFileOptions`.
    column: str | None = None
    threshold: float | None = None
    first_id: int = 0
