"""One optimiser step on one batch."""

import logging
import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from harness.recipe import Recipe
from harness.training.forward import PaddedForward
from harness.training.hardware import Hardware, halved
from harness.training.packing import Batch
from harness.training.tokens import Ids, TokenizedPairs

log = logging.getLogger(__name__)

IGNORED_LABEL = -100


def learning_rates(recipe: Recipe, pairs: int) -> list[float]:
    """The rate at every step of the training: linear warm-up, then linear decay to zero."""
    total = recipe.epochs * math.ceil(pairs / recipe.batch_size)
    warmup = math.ceil(total * recipe.warmup_ratio)
    return [
        recipe.learning_rate
        * (step / warmup if step < warmup else (total - step) / (total - warmup))
        for step in range(total)
    ]


def make_optimizer(model: Any, recipe: Recipe, device: torch.device) -> torch.optim.AdamW:
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    # As in transformers.Trainer, biases and layer norms do not decay.
    groups = [
        {"params": [p for p in parameters if p.ndim > 1], "weight_decay": recipe.weight_decay},
        {"params": [p for p in parameters if p.ndim <= 1], "weight_decay": 0.0},
    ]
    # A CUDA graph would freeze a Python number, so there the rate lives on the device.
    on_cuda = device.type == "cuda"
    rate = torch.tensor(recipe.learning_rate, device=device) if on_cuda else recipe.learning_rate
    return torch.optim.AdamW(groups, lr=rate, fused=True, capturable=on_cuda)


class Stepper:
    """Steps that take a batch in smaller parts, with the same gradient, once memory runs out."""

    uses_cuda_graph = False

    def __init__(
        self,
        forward: PaddedForward,
        data: TokenizedPairs,
        labels: Ids,
        recipe: Recipe,
        hardware: Hardware,
    ) -> None:
        self.forward, self.data, self.labels = forward, data, labels
        self.recipe, self.hardware = recipe, hardware
        self.optimizer = make_optimizer(forward.model, recipe, hardware.device)
        self.pairs_at_once = recipe.batch_size

    def run(self, batches: Sequence[Ids], rates: Sequence[float]) -> Iterator[Tensor]:
        """Take a step for each batch, yielding its mean loss."""
        self.forward.model.train()
        for members, rate in zip(batches, rates, strict=True):
            self.set_rate(rate)
            loss = self._accumulate(members)
            self.update()
            yield loss

    def set_rate(self, rate: float) -> None:
        for group in self.optimizer.param_groups:
            if isinstance(group["lr"], Tensor):
                group["lr"].fill_(rate)
            else:
                group["lr"] = rate

    def backward(self, batch: Batch, labels: Tensor, share: float = 1.0) -> Tensor:
        with self.hardware.autocast():
            logits = self.forward.logits(batch)
        loss = share * torch.nn.functional.cross_entropy(
            logits.float(), labels, ignore_index=IGNORED_LABEL
        )
        loss.backward()
        return loss.detach()

    def update(self) -> None:
        limit, parameters = self.recipe.max_grad_norm, self.forward.model.parameters()
        if limit and self.hardware.device.type in ("cpu", "cuda"):
            norm = torch.nn.utils.get_total_norm([p.grad for p in parameters if p.grad is not None])
            # Their fused steps divide by this as they read the gradients, which saves a pass.
            self.optimizer.grad_scale = ((norm + 1e-6) / limit).clamp(min=1)  # type: ignore[attr-defined]
        elif limit:
            torch.nn.utils.clip_grad_norm_(parameters, limit)
        self.optimizer.step()
        self.optimizer.zero_grad()

    def _accumulate(self, members: Ids) -> Tensor:
        while True:
            try:
                losses = []
                for start in range(0, len(members), self.pairs_at_once):
                    part = members[start : start + self.pairs_at_once]
                    labels = torch.from_numpy(self.labels[part]).to(self.hardware.device)
                    batch = self.forward.batch(self.data, part)
                    losses.append(self.backward(batch, labels, len(part) / len(members)))
                return torch.stack(losses).sum()
            except (MemoryError, RuntimeError) as error:
                self.pairs_at_once = halved(min(self.pairs_at_once, len(members)), error)
            self.optimizer.zero_grad()
            log.warning(
                "Out of memory: accumulating over %d pairs at a time, so a batch is still %d.",
                self.pairs_at_once,
                self.recipe.batch_size,
            )
