"""What the harness asks of a model, and what it tells one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from harness.data.split import Pair, Split
from harness.recipe import Recipe


@dataclass(frozen=True)
class Predictions:
    # 1 for a paraphrase and 0 for none, for each pair in order.
    labels: Sequence[int]
    # The probability of "paraphrase", from a model that has one.
    probabilities: Sequence[float] | None = None
    # How they were made: JSON values for the submission's record, and never dataset text.
    details: Mapping[str, Any] = field(default_factory=dict)


@runtime_checkable
class Model(Protocol):
    """A model never sees the labels that it is scored on."""

    def predict(self, pairs: Sequence[Pair]) -> Predictions | Sequence[int]: ...


@runtime_checkable
class TrainableModel(Model, Protocol):
    def fit(self, train: Split, validation: Split) -> None: ...


@runtime_checkable
class SaveableModel(Model, Protocol):
    def save(self, folder: Path) -> None: ...


@dataclass(frozen=True)
class ModelOptions:
    mode: str = "auto"
    revision: str | None = None
    trust_remote_code: bool = False
    device: str = "auto"
    precision: str = "auto"


@dataclass(frozen=True)
class Job:
    """One model, made for one training."""

    # A Hub id or a folder, with its commit or the digest of its files.
    source: str
    revision: str | None
    options: ModelOptions
    recipe: Recipe
    seed: int
    # The training task's main metric: what checkpoints and thresholds are chosen by.
    metric: str
    # This training's own folder, for whatever lets it resume.
    folder: Path
