"""A benchmark for paraphrase identification in Bangla and English."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.api import evaluate
    from harness.data.split import Split
    from harness.errors import HarnessError
    from harness.models.protocol import Job, Model, Predictions
    from harness.submission.evaluation import Evaluation

__all__ = ["Evaluation", "HarnessError", "Job", "Model", "Predictions", "Split", "evaluate"]

# Imported on first use, so that `harness --help` loads none of them.
_HOMES = {
    "Evaluation": "submission.evaluation",
    "HarnessError": "errors",
    "Job": "models.protocol",
    "Model": "models.protocol",
    "Predictions": "models.protocol",
    "Split": "data.split",
    "evaluate": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(import_module(f"harness.{_HOMES[name]}"), name)
