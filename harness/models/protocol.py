"""What the harness asks of a model, and what it tells one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from harness.config import ModelOptions as ModelOptions
from harness.data.split import Pair, Split
from harness.locations import Locations
from harness.models.families import Family
from harness.models.llm.prompt import Prompt
from harness.recipe import Recipe

SPEED = "pairs_per_second"


def speed(pairs: int, seconds: float) -> dict[str, float | None]:
    """As a run's details record it. It is None if no pair needed any work."""
    return {SPEED: float(f"{pairs / seconds:.4g}") if pairs and seconds else None}


@dataclass(frozen=True)
class Predictions:
    # 1 for a paraphrase and 0 for none, for each pair in order.
    labels: Sequence[int]
    # The probability of "paraphrase", from a model that has one.
    probabilities: Sequence[float] | None = None
    # How they were made: JSON values for the submission's record, and never dataset text.
    details: Mapping[str, Any] = field(default_factory=dict)
    # From a model with no probabilities: finite numbers, higher for more of a paraphrase.
    scores: Sequence[float] | None = None

    @property
    def pair_scores(self) -> Sequence[float] | None:
        """The probabilities or the scores, whichever it has."""
        return self.scores if self.probabilities is None else self.probabilities

    @classmethod
    def from_probabilities(
        cls, probabilities: Iterable[float], details: Mapping[str, Any]
    ) -> "Predictions":
        values = [float(value) for value in probabilities]
        return cls([int(value > 0.5) for value in values], values, details)


@runtime_checkable
class Model(Protocol):
    """A model never sees the labels that it is scored on."""

    def predict(self, pairs: Sequence[Pair]) -> Predictions | Sequence[int]: ...


@runtime_checkable
class TrainableModel(Model, Protocol):
    def fit(self, train: Split, validation: Split) -> None: ...


@runtime_checkable
class SaveableModel(Model, Protocol):
    def save(self, folder: Path) -> None:
        """Write its weights."""


@runtime_checkable
class ModelWithHead(Model, Protocol):
    def fold_threshold(self, log_odds: float) -> list[float] | None:
        """Before `save`, make the head answer yes from there up. Gives the bias that it had."""


@runtime_checkable
class FittedModel(Model, Protocol):
    def learnt(self) -> dict[str, Any] | None:
        """What `fit` found, other than weights, as JSON values."""


@runtime_checkable
class RestorableModel(Model, Protocol):
    def restore(self, learnt: Mapping[str, Any]) -> None:
        """In place of `fit`, from what `learnt` gave."""


@dataclass(frozen=True)
class Job:
    """One model, made for one training."""

    # A Hub id or an absolute folder; for the others, what follows "api/" or ":" in the name.
    source: str
    # The Hub commit, or a digest of the files.
    revision: str | None
    options: ModelOptions
    prompt: Prompt | None
    recipe: Recipe
    seed: int
    # What checkpoints and thresholds are chosen by.
    metric: str
    # This training's own folder, for whatever lets it resume.
    folder: Path
    cache_dir: Path
    # `predict` gets one file's pairs a batch at a time, so nothing of a batch is worth keeping.
    is_streaming: bool = False
    # For a checkpoint that is fine-tuned: how it judges pairs as it is, if it can.
    frozen: Family | None = None

    @property
    def is_embedding_model(self) -> bool:
        return self.frozen is not None and self.frozen.kind == "embedding"

    @property
    def locations(self) -> Locations:
        """The cache's folders, such as `replies`. A model has no data directory."""
        return Locations(None, self.cache_dir)
