"""The benchmark's metric, for other people's training loops."""

from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import HarnessError, quoted
from harness.scoring.metrics import METRICS, confusion

# For `evaluate.load`.
METRIC_PATH = str(Path(__file__).with_name("paraphrase.py"))


def load_metric() -> Any:
    """The `evaluate` module. It needs no network."""
    from harness.scoring.paraphrase import Paraphrase

    return Paraphrase()


def compute_metrics(evaluated: Any) -> dict[str, float]:
    """For `transformers.Trainer`: from two logits a pair, or labels, and the gold labels."""
    outputs, references = evaluated[0], evaluated[1]
    # Some models return their hidden states after the logits.
    outputs = np.asarray(outputs[0] if isinstance(outputs, tuple) else outputs)
    if outputs.ndim == 2 and outputs.shape[1] == 2:
        if not np.isfinite(outputs).all():
            raise HarnessError("The logits hold NaN or infinity. Lower the learning rate.")
        outputs = outputs.argmax(axis=1)
    return all_metrics(outputs, references)


def all_metrics(predictions: Any, references: Any) -> dict[str, float]:
    predicted, gold = np.asarray(predictions), np.asarray(references)
    if predicted.ndim != 1 or predicted.shape != gold.shape or not len(gold):
        raise HarnessError(
            f"There are predictions of shape {predicted.shape} for labels of shape {gold.shape}. "
            "Give one label, 0 or 1, for each pair."
        )
    for name, values in (("predictions", predicted), ("references", gold)):
        if wrong := [value for value in values.tolist() if value not in (0, 1)]:
            raise HarnessError(
                f"The {name} hold {quoted(wrong[0])}, which is not a label. Give 0 or 1; turn "
                "probabilities into labels first, as with `probabilities >= 0.5`."
            )
    counts = confusion(gold, predicted)
    return {name: float(metric(counts)) for name, metric in METRICS.items()}
