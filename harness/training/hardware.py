"""Choosing the device and the precision, and telling their failures apart."""

import logging
import platform
from contextlib import AbstractContextManager
from dataclasses import dataclass

import torch

from harness.errors import HarnessError

log = logging.getLogger(__name__)


class NotFiniteError(HarnessError):
    """The model produced NaN or infinity."""


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: str = "fp32"

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> "Hardware":
        chosen = _find_device(device)
        if chosen.type == "cuda" and chosen.index is not None:
            # Streams and graphs act on the current device, wherever the tensors are.
            torch.cuda.set_device(chosen)
        if precision == "auto":
            precision = "bf16" if _has_bf16(chosen) else "fp32"
            if chosen.type == "cuda" and precision == "fp32":
                log.warning("This GPU has no bf16, so it computes in fp32: slower, same result.")
        elif precision == "bf16" and not _has_bf16(chosen):
            log.warning("This %s has no bf16 of its own, so bf16 will be slow.", chosen.type)
        return cls(chosen, precision)

    @property
    def name(self) -> str:
        if self.device.type == "cuda":
            return f"cuda ({torch.cuda.get_device_name(self.device)})"
        if self.device.type == "cpu":
            return f"cpu ({platform.machine()}, {torch.get_num_threads()} threads)"
        return self.device.type

    def autocast(self) -> AbstractContextManager[object]:
        # Cached casts would be stale inside a CUDA graph.
        return torch.autocast(
            self.device.type, torch.bfloat16, enabled=self.precision == "bf16", cache_enabled=False
        )


def _has_bf16(device: torch.device) -> bool:
    """In hardware. Emulated, it is several times slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device.type != "cpu" or torch.backends.cpu.get_cpu_capability() != "AVX512":
        return False
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _find_device(name: str) -> torch.device:
    available = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    available = ["cuda", *available] if torch.cuda.is_available() else []
    available += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    if name == "auto":
        return torch.device(available[0])
    if name.lower() not in available:
        raise HarnessError(
            f"There is no device '{name}' here. Choose from: auto, {', '.join(available)}."
        )
    return torch.device(name.lower())


def is_out_of_memory(error: BaseException) -> bool:
    # Only CUDA has an exception of its own for this; the CPU and MPS allocators word it.
    worded = any(words in str(error) for words in ("out of memory", "can't allocate memory"))
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or worded


def halved(pairs_at_once: int, error: BaseException) -> int:
    """How many pairs to try next after `error`, which is raised again unless memory ran out."""
    if not is_out_of_memory(error):
        raise error
    if pairs_at_once == 1:
        raise HarnessError(
            "Out of memory even with one pair at a time. Use a smaller model, a smaller "
            "--max-length, or another --device."
        ) from error
    return (pairs_at_once + 1) // 2
