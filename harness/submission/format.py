"""A submission in memory, and as the JSON that submission.schema.json describes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

FORMAT = 1


@dataclass(frozen=True)
class Run:
    """One model's predictions for one split."""

    task: str
    split: str
    train_on: Sequence[str]
    seed: int
    task_version: int | None = None
    fingerprint: str | None = None
    # Made with --limit: trained on a sample, or predicting only the pairs in `ids`.
    partial: bool = False
    details: Mapping[str, Any] | None = None
    # The pair that each prediction is for. Without it, they are in the split's order.
    ids: Sequence[int] | None = None
    predictions: Sequence[int] | None = None
    probabilities: Sequence[float] | None = None


@dataclass(frozen=True)
class Submission:
    name: str
    model: Mapping[str, Any] | None = None
    runs: Sequence[Run] = field(default_factory=list)

    @classmethod
    def from_document(cls, document: Mapping[str, Any]) -> "Submission":
        values = {f.name: document[f.name] for f in fields(cls) if f.name in document}
        return cls(**{**values, "runs": [Run(**run) for run in document["runs"]]})

    def to_document(self) -> dict[str, Any]:
        return {"format": FORMAT, **filled(self), "runs": [filled(run) for run in self.runs]}


def filled(record: Run | Submission) -> dict[str, Any]:
    """A record's fields, without those that are unset."""
    return {
        name: value
        for name, value in vars(record).items()
        if value is not None and value is not False
    }


def to_json(value: Any, indent: str = "") -> str:
    """JSON with a field to a line and each flat list on one, so it is small and diffs well."""
    inner = indent + " "
    if isinstance(value, Mapping) and value:
        lines = [f"{inner}{to_json(str(k))}: {to_json(v, inner)}" for k, v in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return "[\n" + ",\n".join(inner + to_json(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
