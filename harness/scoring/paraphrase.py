"""The `evaluate` module. It stands apart because importing `evaluate` loads torch."""

from typing import Any

import datasets
import evaluate

from harness.scoring.for_trainers import all_metrics


class Paraphrase(evaluate.Metric):  # type: ignore[misc]
    def _info(self) -> Any:
        # As integers, `evaluate` would cut a probability of 0.9 to the label 0 before any check.
        number = datasets.Value("float64")
        return evaluate.MetricInfo(
            description="Weighted, macro and binary precision, recall and F1, accuracy and MCC.",
            citation="",
            inputs_description="predictions, references: 1 for a paraphrase, and 0 for none.",
            features=datasets.Features({"predictions": number, "references": number}),
        )

    def _compute(self, predictions: list[float], references: list[float]) -> dict[str, float]:
        return all_metrics(predictions, references)
