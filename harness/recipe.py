"""The settings that decide what a training computes."""

import math
from dataclasses import dataclass

from harness.errors import HarnessError

_RANGES = {
    "learning_rate": (1e-12, 1.0),
    "batch_size": (1, math.inf),
    "epochs": (1, math.inf),
    "patience": (0, math.inf),
    "max_length": (8, math.inf),
    "weight_decay": (0, 1.0),
    "warmup_ratio": (0, 1.0),
    "max_grad_norm": (0, math.inf),
}


@dataclass(frozen=True)
class Recipe:
    """AdamW with linear decay. The defaults are the BnPC paper's, where it gives them."""

    learning_rate: float = 2e-5
    batch_size: int = 32
    epochs: int = 5
    # Stop after this many epochs with no better validation score; 0 never stops early.
    patience: int = 2
    max_length: int = 256
    weight_decay: float = 0.0
    warmup_ratio: float = 0.0
    # 0 turns clipping off.
    max_grad_norm: float = 1.0
    normalize: bool = False

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if not (least <= value <= most and math.isfinite(value)):
                allowed = f"at least {least}" if most == math.inf else f"from {least} to {most}"
                raise HarnessError(f"--{name.replace('_', '-')} is {value}; it must be {allowed}.")
