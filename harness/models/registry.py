"""From what the user typed after --model to a model that can be built."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from harness.models.checkpoint import find_checkpoint
from harness.models.protocol import Job, Model, ModelOptions


@dataclass(frozen=True)
class Family:
    # As a submission records it.
    kind: str
    # "module:class" in this package, imported only when there is work for it.
    implementation: str


FINE_TUNED = Family("fine-tuned", "finetuned:FineTuned")


@dataclass(frozen=True)
class ModelSpec:
    name: str
    source: str
    revision: str | None
    family: Family
    options: ModelOptions

    @property
    def identity(self) -> Mapping[str, Any]:
        """All of the model that can change a prediction by more than rounding."""
        return {"name": self.name, "revision": self.revision, "family": self.family.kind}

    def build(self, job: Job) -> Model:
        module, name = self.family.implementation.split(":")
        model: Model = getattr(import_module(f"harness.models.{module}"), name)(job)
        return model


def resolve_model(reference: str, options: ModelOptions) -> ModelSpec:
    checkpoint = find_checkpoint(reference, options.revision)
    return ModelSpec(checkpoint.name, checkpoint.source, checkpoint.revision, FINE_TUNED, options)
