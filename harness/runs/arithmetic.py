"""How a model computes. It changes predictions by rounding alone, so it is not in a training's key.

Somebody who names a precision, or turns the fast path off, wants to see that very rounding. Such a
run is stored apart, and is never answered by one that was made otherwise.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from harness.config import Precision
from harness.models.spec import ModelSpec


def uses_device(model: ModelSpec) -> bool:
    return model.family.kind not in ("baseline", "api")


@dataclass(frozen=True)
class Arithmetic:
    """At their defaults, the fields ask for nothing."""

    precision: str = "auto"
    fast_path: bool = True

    @classmethod
    def asked_of(cls, model: ModelSpec) -> "Arithmetic":
        if not uses_device(model):
            return cls()
        return cls(model.options.precision, model.options.fast_path)

    @classmethod
    def every(cls) -> Iterator["Arithmetic"]:
        for fast_path in (True, False):
            for precision in get_args(Precision):
                yield cls(precision, fast_path)

    def is_met_by(self, made: "Arithmetic") -> bool:
        has_precision = self.precision in ("auto", made.precision)
        return has_precision and (self.fast_path or not made.fast_path)
