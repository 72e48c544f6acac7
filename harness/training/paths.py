"""The three ways to take a training step, and choosing the fastest that gives the right result.

graph   packed steps, replayed as one CUDA graph
packed  pairs end to end with no padding, and a fused optimiser
plain   transformers' own forward pass on padded batches, and torch's own clipping and scaling

Accelerators and their drivers differ too much to be tested in advance. So there, a faster path is
used only if a few of its steps, on the user's own model and data, equal the plain path's.
"""

import gc
import logging
import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor

from harness.errors import first_line
from harness.recipe import Recipe
from harness.training.forward import (
    PackedForward,
    choose_forward,
    packed_forward,
    packing_obstacle,
    padded_forward,
)
from harness.training.graph import GraphStepper
from harness.training.hardware import Hardware, NotFiniteError
from harness.training.optimizer import ADAM_EPSILON, FIRST_LOSS_SCALE, FusedOptimizer, Optimizer
from harness.training.step import LabelledTokens, Stepper
from harness.training.tokens import TokenizedPairs

log = logging.getLogger(__name__)


# Adam divides a gradient by its own size, which magnifies rounding and hides a wrong scale. So a
# trial's epsilon is far above any gradient, and its clipping always acts: each step then moves
# the weights a known, small distance along the gradient.
_TRIAL_EPSILON, _TRIAL_GRAD_NORM = 1.0, 0.01
# They differ, so that a rate which is frozen in a graph shows.
_TRIAL_RATES = (1.0, 0.25, 0.5)
# Low enough that fp16 skips none of the steps.
_TRIAL_LOSS_SCALE = 256.0
# The most that a loss, and a weight's movement, may differ by, as a share of the plain path's.
_LOSS_TOLERANCE = {"fp32": 1e-3, "bf16": 0.05, "fp16": 0.05}
_WEIGHT_TOLERANCE = {"fp32": 0.02, "bf16": 0.2, "fp16": 0.2}
# A weight that hardly moves is measured against this share of the whole model's movement.
_LEAST_SHARE = 0.05

_VOCABULARY, _PAIRS, _PAD_ID = 500, 48, 0


@dataclass(frozen=True)
class Setup:
    """All that the paths share."""

    model: Any
    examples: LabelledTokens
    recipe: Recipe
    hardware: Hardware
    loss_scale: float = FIRST_LOSS_SCALE
    epsilon: float = ADAM_EPSILON

    def stepper(self, path: str) -> Stepper:
        forward = padded_forward(self.model) if path == "plain" else packed_forward(self.model)
        # MPS has a fused Adam, but not one that scales gradients.
        is_fused = path != "plain" and self.hardware.device.type in ("cpu", "cuda")
        optimizer = (FusedOptimizer if is_fused else Optimizer)(
            self.model, self.recipe, self.hardware, self.loss_scale, self.epsilon
        )
        kind = GraphStepper if path == "graph" else Stepper
        return kind(forward, optimizer, self.examples, self.recipe.batch_size, self.hardware)


class _Trial(NamedTuple):
    path: str
    losses: list[float]
    # How each parameter changed, on the CPU.
    movements: dict[str, Tensor]


def choose_path(setup: Setup) -> str:
    """The model must be on its device. Its weights are left as they were."""
    forward = choose_forward(setup.model, setup.examples.pairs, setup.hardware.fast_path)
    if not isinstance(forward, PackedForward):
        return "plain"
    paths = device_paths(setup.hardware)
    if not setup.hardware.is_accelerator:
        return paths[0]
    check = PathCheck(setup)
    for path, next_down in zip(paths, [*paths[1:], "plain"], strict=True):
        fault = check.fault(path)
        if fault is None:
            log.info("The %s path gives the plain path's result on this device.", path)
            return path
        log.warning(
            "The %s path is not used, because %s. Stepping down to the %s path, which is slower.",
            path,
            fault,
            next_down,
        )
    return "plain"


def device_paths(hardware: Hardware) -> list[str]:
    """The fast paths that the device allows, the fastest first."""
    return ["graph", "packed"] if hardware.has_graphs else ["packed"]


class PathCheck:
    """A few steps with dropout off, to hold a fast path's against."""

    def __init__(self, setup: Setup) -> None:
        recipe = setup.recipe.replace(max_grad_norm=_TRIAL_GRAD_NORM, weight_decay=0.0)
        self._setup = replace(
            setup, recipe=recipe, loss_scale=_TRIAL_LOSS_SCALE, epsilon=_TRIAL_EPSILON
        )
        # On the CPU, so that the check needs no more of the device's memory than training does.
        self._weights = {
            name: parameter.detach().to("cpu", copy=True)
            for name, parameter in setup.model.named_parameters()
            if parameter.requires_grad
        }
        self._plain = self._trial("plain")
        self._distance = math.hypot(*(float(m.norm()) for m in self._plain.movements.values()))
        if not (np.isfinite(self._plain.losses).all() and 0 < self._distance < math.inf):
            raise NotFiniteError(
                f"Even plain steps give NaN or infinity on {setup.hardware.name}, in "
                f"{setup.hardware.precision}. Check the model's weights, and run `harness doctor`."
            )

    def fault(self, path: str) -> str | None:
        """How the path differs from the plain one, if it does."""
        try:
            trial = self._trial(path)
        except RuntimeError as error:
            return f"it fails on this device: {first_line(error)}"
        if trial.path != path:
            return "its capture failed"
        return self._loss_fault(trial) or self._weight_fault(trial)

    def _loss_fault(self, trial: _Trial) -> str | None:
        tolerance = _LOSS_TOLERANCE[self._setup.hardware.precision]
        for ours, plain in zip(trial.losses, self._plain.losses, strict=True):
            if not abs(ours - plain) <= tolerance * max(1.0, plain):
                return f"its loss is {ours:.4f} where a plain step's is {plain:.4f}"
        return None

    def _weight_fault(self, trial: _Trial) -> str | None:
        tolerance = _WEIGHT_TOLERANCE[self._setup.hardware.precision]
        for name, plain in self._plain.movements.items():
            yardstick = max(float(plain.norm()), _LEAST_SHARE * self._distance)
            difference = float((trial.movements[name] - plain).norm()) / yardstick
            if not difference <= tolerance:
                return f"its update of {name} differs from a plain step's by {difference:.0%}"
        return None

    def _trial(self, path: str) -> _Trial:
        model = self._setup.model.eval()
        parameters = {name: model.get_parameter(name) for name in self._weights}
        try:
            path_taken, losses = self._take_steps(path)
            movements = {
                name: parameter.detach().cpu() - self._weights[name]
                for name, parameter in parameters.items()
            }
        finally:
            for name, parameter in parameters.items():
                parameter.grad = None
                parameter.data.copy_(self._weights[name])
        if self._setup.hardware.device.type == "cuda":
            # The trial's optimiser and graph must be gone before the next ones take their memory.
            gc.collect()
            torch.cuda.empty_cache()
        return _Trial(path_taken, losses, movements)

    def _take_steps(self, path: str) -> tuple[str, list[float]]:
        size, count = self._setup.recipe.batch_size, len(self._setup.examples.labels)
        # The last batch is short, as an epoch's is.
        sizes = [size, size, (size + 1) // 2]
        # Shuffled, since a corpus may be sorted by label.
        order = np.random.RandomState(0).permutation(count)
        batches = np.split(np.resize(order, sum(sizes)), np.cumsum(sizes)[:-1])
        stepper = self._setup.stepper(path)
        losses = [float(loss) for loss in stepper.run(batches, _TRIAL_RATES)]
        return stepper.path, losses


def path_faults(hardware: Hardware) -> dict[str, str | None]:
    """For each fast path of the device, how its steps differ from plain ones, if they do."""
    model, examples = _tiny_encoder().to(hardware.device), _random_examples()
    paths = device_paths(hardware)
    if obstacle := packing_obstacle(model, examples.pairs):
        return dict.fromkeys(paths, obstacle)
    check = PathCheck(Setup(model, examples, Recipe(batch_size=16), hardware))
    return {path: check.fault(path) for path in paths}


def _tiny_encoder() -> torch.nn.Module:
    config = transformers.AutoConfig.for_model(
        "bert",
        vocab_size=_VOCABULARY,
        pad_token_id=_PAD_ID,
        # Heads as wide as a real model's, so that a GPU picks the same attention kernels.
        hidden_size=128,
        num_attention_heads=2,
        num_hidden_layers=2,
        intermediate_size=256,
        initializer_range=0.05,
    )
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        model: torch.nn.Module = transformers.AutoModelForSequenceClassification.from_config(config)
    return model


def _random_examples() -> LabelledTokens:
    random = np.random.RandomState(0)
    lengths = random.randint(8, 60, _PAIRS, np.int64)
    token_ids = random.randint(_PAD_ID + 1, _VOCABULARY, lengths.sum(), np.int32)
    segment_ids = random.randint(0, 2, lengths.sum(), np.int8)
    labels = random.randint(0, 2, _PAIRS, np.int64)
    return LabelledTokens(TokenizedPairs(token_ids, segment_ids, lengths, _PAD_ID), labels)
