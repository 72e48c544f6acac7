"""Where a model runs, in which precision, and what to do when its memory runs out."""

import json
import logging
import os
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from harness.errors import HarnessError, first_line
from harness.files import digest, write_text

log = logging.getLogger(__name__)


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

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}

FORMAT = 1
# bf16 adds casts to a step, so its products must be this much faster for the step to be.
_LEAST_SPEEDUP = 1.5
_TIMING_ROUNDS, _TIMING_SECONDS = 10, 1.0
# ROCm says that every card has bf16. These do: CDNA, and RDNA from its third version.
_AMD_WITH_BF16 = ("gfx908", "gfx90a", "gfx94", "gfx95", "gfx11", "gfx12")


# All but cuDNN's, which torch prefers on an H100. That one plans anew for every shape, and has
# given NaN gradients (pytorch#196678).
_ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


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


class Precision(NamedTuple):
    name: str
    reason: str


def choose_precision(device: torch.device, wanted: str, cache_dir: Path | None) -> Precision:
    if wanted == "auto":
        return _fastest(device, cache_dir)
    if wanted == "bf16" and device.type == "cuda" and not _card_has_bf16(device):
        log.warning("This GPU has no bf16 of its own, so bf16 will be slow. Try --precision fp16.")
    elif wanted != "fp32" and device.type == "cpu" and _fastest(device, cache_dir).name == "fp32":
        log.warning("On this CPU %s will probably be slower than fp32.", wanted)
    return Precision(wanted, "it was asked for")


def _fastest(device: torch.device, cache_dir: Path | None) -> Precision:
    if device.type == "cuda":
        if _card_has_bf16(device):
            return Precision("bf16", "this GPU has bf16")
        return Precision("fp16", "this GPU has no bf16, so it uses fp16 with loss scaling")
    if device.type != "cpu":
        return Precision("fp32", f"the default on {device.type}")
    speedup = _kept_speedup(cache_dir) if cache_dir else measure_bf16_speedup()
    return Precision(
        "bf16" if speedup >= _LEAST_SPEEDUP else "fp32",
        f"this CPU multiplies matrices {speedup:.2f} times as fast in bf16 as in fp32, and bf16 "
        f"is chosen from {_LEAST_SPEEDUP}",
    )


def _card_has_bf16(device: torch.device) -> bool:
    """In hardware. Emulated, it is several times slower than fp32."""
    card = torch.cuda.get_device_properties(device)
    if torch.version.hip:
        return str(card.gcnArchName).startswith(_AMD_WITH_BF16)
    return bool(card.major >= 8)


def _kept_speedup(cache_dir: Path) -> float:
    """Measured once for each CPU and torch version, so that a machine always chooses alike."""
    machine = digest([FORMAT, str(torch.__version__), dict(torch.cpu.get_capabilities())])
    path = cache_dir / "precision" / f"{machine}.json"
    with suppress(KeyError, OSError, TypeError, ValueError):
        return float(json.loads(path.read_bytes())["bf16_speedup"])
    speedup = measure_bf16_speedup()
    # A cache that can't be written only costs the next run another measurement.
    with suppress(HarnessError):
        write_text(path, json.dumps({"format": FORMAT, "bf16_speedup": speedup}))
    return speedup


@cache
def measure_bf16_speedup() -> float:
    """A CPU's flags don't tell: many Xeons have bf16 instructions and are slower with them."""
    fp32_seconds: list[float] = []
    bf16_seconds: list[float] = []
    deadline = time.perf_counter() + _TIMING_SECONDS
    # They take turns and the best round counts, so other work on the machine tilts neither.
    for rounds_done in range(_TIMING_ROUNDS):
        # The first round also compiles kernels, so it is never the only one.
        if rounds_done >= 2 and time.perf_counter() > deadline:
            break
        fp32_seconds.append(_time_linear_layer(torch.float32))
        bf16_seconds.append(_time_linear_layer(torch.bfloat16))
    return round(min(fp32_seconds) / min(bf16_seconds), 2)


def _time_linear_layer(dtype: torch.dtype) -> float:
    """The three products that a layer takes in a step, at a base-size encoder's width."""
    inputs, weight = torch.ones(384, 768, dtype=dtype), torch.ones(768, 768, dtype=dtype)
    started = time.perf_counter()
    outputs = inputs @ weight.T
    _ = outputs @ weight, outputs.T @ inputs
    return time.perf_counter() - started


class DeviceReport(NamedTuple):
    name: str
    # What a bug report should say of it.
    facts: str
    fault: str | None


def survey_devices() -> list[DeviceReport]:
    devices = [torch.device(name) for name in visible_devices() if name != "cuda"]
    return [DeviceReport(str(one), _facts(one), device_fault(one)) for one in devices]


def visible_devices() -> list[str]:
    """What --device can name, the fastest first."""
    names = []
    if torch.cuda.is_available():
        names += ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if torch.backends.mps.is_available():
        names.append("mps")
    return [*names, "cpu"]


def find_device(name: str) -> torch.device:
    """`auto` passes over a device that can't compute, with a warning. A named one is refused."""
    visible = visible_devices()
    if name == "auto":
        return _first_that_computes(visible)
    if name.lower() not in visible:
        raise HarnessError(
            f"There is no device '{name}' here. Choose from: auto, {', '.join(visible)}."
        )
    device = torch.device(name.lower())
    if fault := device_fault(device):
        raise HarnessError(f"{fault} Or pass --device cpu.")
    return device


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return f"cuda ({torch.cuda.get_device_name(device)})"
    if device.type == "cpu":
        return f"cpu ({platform.machine()}, {torch.get_num_threads()} threads)"
    return device.type


def _facts(device: torch.device) -> str:
    if device.type == "cuda":
        card = torch.cuda.get_device_properties(device)
        build = f"ROCm {torch.version.hip}" if torch.version.hip else f"CUDA {torch.version.cuda}"
        return (
            f"{card.name}, {card.total_memory / 1e9:.1f} GB, compute capability {card.major}."
            f"{card.minor}; torch is built with {build} for {' '.join(torch.cuda.get_arch_list())}"
        )
    if device.type == "cpu":
        name = torch.cpu.get_capabilities().get("cpu_name", platform.machine())
        kernels = torch.backends.cpu.get_cpu_capability()
        return f"{name}, {torch.get_num_threads()} threads, {kernels} kernels"
    return "Apple's GPU"


def device_fault(device: torch.device) -> str | None:
    """Why the device can't compute, and the remedy.

    torch calls CUDA available even on a card that its build has no kernels for.
    """
    try:
        _multiply_on(device)
    except RuntimeError as error:
        if is_out_of_memory(error):
            remedy = "Its memory is full: stop the other programs that use it."
        else:
            remedy = (
                "This build of torch may not support the card. For a P100, V100 or GTX 10xx, run: "
                "pip install --force-reinstall torch --index-url "
                "https://download.pytorch.org/whl/cu126"
            )
        return f"torch sees {device} and can't compute on it ({first_line(error)}). {remedy}"
    return None


def _multiply_on(device: torch.device) -> None:
    ones = torch.ones(8, 8, device=device)
    # Reading the result waits for the kernels, and so for their errors.
    (ones @ ones).sum().item()


def _first_that_computes(visible: list[str]) -> torch.device:
    # "cuda" is another name for cuda:0, which need not be tried twice.
    accelerators = [torch.device(name) for name in visible if name not in ("cuda:0", "cpu")]
    for device in accelerators:
        fault = device_fault(device)
        if fault is None:
            return device
        log.warning("%s\nGoing on without %s.", fault, device)
    return torch.device("cpu")


class NotFiniteError(HarnessError):
    """The model produced NaN or infinity."""


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: str = "fp32"
    # Without it, models are called on padded batches as transformers calls them.
    fast_path: bool = True
    precision_reason: str = field(default="", compare=False)

    @classmethod
    def choose(
        cls,
        device: str = "auto",
        precision: str = "auto",
        fast_path: bool = True,
        cache_dir: Path | None = None,
    ) -> "Hardware":
        """`cache_dir` keeps the timing by which `auto` chooses a CPU's precision."""
        limit_cpu_kernel_caches()
        found = find_device(device)
        if found.type == "cuda" and found.index is not None:
            # Streams and graphs act on the current device, wherever the tensors are.
            torch.cuda.set_device(found)
        chosen = choose_precision(found, precision, cache_dir)
        return cls(found, chosen.name, fast_path, chosen.reason)

    @property
    def name(self) -> str:
        return device_name(self.device)

    @property
    def dtype(self) -> torch.dtype:
        return DTYPES[self.precision]

    @property
    def is_accelerator(self) -> bool:
        return self.device.type != "cpu"

    @property
    def has_graphs(self) -> bool:
        return self.device.type == "cuda"

    def in_fp32(self) -> "Hardware":
        return replace(self, precision="fp32")

    @contextmanager
    def autocast(self) -> Iterator[None]:
        """Every forward pass runs inside this."""
        is_half = self.precision != "fp32"
        # Cached casts would be stale inside a CUDA graph.
        casting = torch.autocast(
            self.device.type, self.dtype if is_half else None, is_half, cache_enabled=False
        )
        # In half precision, the CPU's fused attention is several times slower going backward.
        avoids_fused = is_half and not self.is_accelerator and torch.is_grad_enabled()
        with casting, sdpa_kernel([SDPBackend.MATH] if avoids_fused else _ATTENTION_KERNELS):
            yield


@contextmanager
def weights_cast_once(model: torch.nn.Module, hardware: Hardware) -> Iterator[None]:
    """Linear layers hold half-precision copies, which autocast would make anew for each batch.

    fp32 has no autocast, so there every weight is cast: LoRA's frozen ones may be in half
    precision. Afterwards the model has its very own weights again, which training may go on with.
    """
    originals = {}
    for module in model.modules():
        if hardware.precision == "fp32" or isinstance(module, torch.nn.Linear):
            own = module.parameters(recurse=False)
            originals.update({parameter: parameter.data for parameter in own})
    try:
        for parameter, original in originals.items():
            parameter.data = original.to(hardware.dtype)
        yield
    finally:
        for parameter, original in originals.items():
            parameter.data = original
