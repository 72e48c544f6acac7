"""Keeping memory from running out, telling that it did, and what to do then."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from harness.errors import HarnessError

# Only torch's CUDA allocator has an exception of its own for this. The others word it.
_WORDINGS = (
    "out of memory",
    "can't allocate memory",  # The CPU, on Linux and macOS.
    "not enough memory",  # The CPU, on Windows.
    "cannot allocate memory",  # Mapping a file of weights.
    "status_alloc_failed",  # cuBLAS, cuDNN and hipBLAS.
    "bad_alloc",
)
# Room for the kernels of one step, which every layer shares. torch's default is 1,024.
_CPU_KERNELS_KEPT = 64


def limit_cpu_kernel_caches() -> None:
    """Call this before a model computes: oneDNN and its wrapper read their limits only once.

    They keep a kernel for each shape of matrix (pytorch#98688). Nearly every batch has a new
    shape, so old kernels are seldom used again, and keeping them can double a run's memory.
    """
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, str(_CPU_KERNELS_KEPT))


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, torch.OutOfMemoryError | MemoryError):
        return True
    return any(wording in str(error).lower() for wording in _WORDINGS)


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


@contextmanager
def needing_room(what: str, where: str, first_remedy: str = "") -> Iterator[None]:
    """For allocations that no smaller batch would spare, such as a model's weights."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        raise HarnessError(
            f"There is no room for {what} in the memory of {where}. {first_remedy}Use a smaller "
            "model or another --device, or stop other programs that use that memory."
        ) from error
