"""AdamW with clipping and loss scaling, plain and fused, and the mean of weights over steps.

It settles a model as a decaying rate does, but without knowing when the training will end.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from harness.recipe import Recipe
from harness.training.hardware import Hardware

# fp16 would round small gradients to zero, so its loss is scaled up. The scale halves when the
# gradients overflow, which skips that step, and doubles after a long run without. These are
# torch.amp.GradScaler's figures.
FIRST_LOSS_SCALE = 2.0**16
_STEPS_BEFORE_DOUBLING = 2000
ADAM_EPSILON = 1e-8


class Optimizer:
    """torch's own parts, used as transformers.Trainer uses them."""

    def __init__(
        self,
        model: Any,
        recipe: Recipe,
        hardware: Hardware,
        loss_scale: float = FIRST_LOSS_SCALE,
        epsilon: float = ADAM_EPSILON,
    ) -> None:
        trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
        # Biases and layer norms do not decay.
        decaying = [parameter for parameter in trained if parameter.ndim > 1]
        others = [parameter for parameter in trained if parameter.ndim <= 1]
        self.parameters: list[Tensor] = decaying + others
        self.max_grad_norm = recipe.max_grad_norm
        self.scales_loss = hardware.precision == "fp16"
        self.adam = torch.optim.AdamW(
            [
                {"params": decaying, "weight_decay": recipe.weight_decay},
                {"params": others, "weight_decay": 0.0},
            ],
            eps=epsilon,
            fused=True,
        )
        # Adam would make these in its first step, and be left half made if memory ran out there.
        for parameter in self.parameters:
            self.adam.state[parameter] = {
                "step": torch.zeros((), device=parameter.device),
                "exp_avg": torch.zeros_like(parameter),
                "exp_avg_sq": torch.zeros_like(parameter),
            }
        self._set_up(hardware.device, loss_scale)

    def _set_up(self, device: torch.device, loss_scale: float) -> None:
        self._scaler = torch.amp.GradScaler(device.type, loss_scale, enabled=self.scales_loss)

    @property
    def loss_scale(self) -> float:
        """1 where the loss is not scaled."""
        return self._scaler.get_scale()

    def set_rate(self, rate: float) -> None:
        for group in self.adam.param_groups:
            group["lr"] = rate

    def backward(self, loss: Tensor) -> None:
        self._scaler.scale(loss).backward()

    def step(self) -> None:
        if self.max_grad_norm:
            self._scaler.unscale_(self.adam)
            torch.nn.utils.clip_grad_norm_(self.parameters, self.max_grad_norm)
        self._scaler.step(self.adam)
        self._scaler.update()
        self.zero_grad()

    def zero_grad(self) -> None:
        self.adam.zero_grad()

    def moments(self) -> dict[int, dict[str, Tensor]]:
        """Adam's state, by each parameter's number. It means the same on every device and path."""
        return dict(enumerate(self.adam.state[parameter] for parameter in self.parameters))

    def load_moments(self, saved: dict[int, dict[str, Tensor]]) -> None:
        own = self.moments()
        for number, state in saved.items():
            for name, tensor in state.items():
                own[number][name].copy_(tensor)


class FusedOptimizer(Optimizer):
    """Unscales and clips the gradients as Adam reads them, which saves two passes over them.

    Nothing in a step waits for the device or changes a Python value, so a CUDA graph can hold it.
    """

    def _set_up(self, device: torch.device, loss_scale: float) -> None:
        self._scale = torch.tensor(loss_scale if self.scales_loss else 1.0, device=device)
        self._steps_since_overflow = torch.zeros((), device=device)
        # A CUDA graph would freeze a Python number, so there the rate lives on the device.
        self._rate = torch.zeros((), device=device) if device.type == "cuda" else None
        if self._rate is not None:
            for group in self.adam.param_groups:
                group.update(lr=self._rate, capturable=True)
            # torch warns of each step outside a graph, and the packed path takes only those.
            warnings.filterwarnings("ignore", "This instance was constructed with capturable")

    @property
    def loss_scale(self) -> float:
        return float(self._scale)

    def set_rate(self, rate: float) -> None:
        if self._rate is None:
            super().set_rate(rate)
        else:
            self._rate.fill_(rate)

    def backward(self, loss: Tensor) -> None:
        (loss * self._scale).backward()

    def step(self) -> None:
        gradients = [parameter.grad for parameter in self.parameters if parameter.grad is not None]
        norm = torch.nn.utils.get_total_norm(gradients) / self._scale
        divisor = self._scale.clone()
        if self.max_grad_norm:
            divisor *= ((norm + 1e-6) / self.max_grad_norm).clamp(min=1)
        overflowed = ~norm.isfinite()
        # These two attributes are how torch.amp.GradScaler speaks to a fused optimiser.
        self.adam.grad_scale = divisor  # type: ignore[attr-defined]
        if self.scales_loss:
            self.adam.found_inf = overflowed.float()  # type: ignore[attr-defined]
            self._update_scale(overflowed)
        self.adam.step()
        self.zero_grad()

    def _update_scale(self, overflowed: Tensor) -> None:
        steps = (self._steps_since_overflow + 1) * ~overflowed
        doubles = steps >= _STEPS_BEFORE_DOUBLING
        self._scale *= 1 + doubles.float() - overflowed.float() / 2
        self._steps_since_overflow.copy_(steps * ~doubles)


class WeightAverage:
    """torch's AveragedModel would also copy the weights that don't learn, as LoRA's don't."""

    def __init__(self, parameters: Sequence[Tensor]) -> None:
        self._parameters = parameters
        self._means: list[Tensor] = []
        self._count = 0

    @torch.no_grad()
    def add(self) -> None:
        self._count += 1
        if not self._means:
            self._means = [parameter.detach().clone() for parameter in self._parameters]
            return
        for mean, parameter in zip(self._means, self._parameters, strict=True):
            mean.lerp_(parameter, 1 / self._count)

    @contextmanager
    def in_place_of_weights(self) -> Iterator[None]:
        """If any were added. Afterwards the model has its very own tensors, as a graph needs."""
        own = [parameter.data for parameter in self._parameters]
        for parameter, mean in zip(self._parameters, self._means or own, strict=True):
            parameter.data = mean
        try:
            yield
        finally:
            for parameter, weights in zip(self._parameters, own, strict=True):
                parameter.data = weights
