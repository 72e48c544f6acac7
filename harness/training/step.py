"""One optimiser step on one batch."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from harness.training.forward import PaddedForward
from harness.training.hardware import Hardware, halved
from harness.training.optimizer import Optimizer
from harness.training.packing import Batch
from harness.training.tokens import Ids, TokenizedPairs

log = logging.getLogger(__name__)

IGNORED_LABEL = -100


class LabelledTokens(NamedTuple):
    pairs: TokenizedPairs
    labels: Ids


class Stepper:
    """Steps that take a batch in smaller parts, with the same gradient, once memory runs out."""

    def __init__(
        self,
        forward: PaddedForward,
        optimizer: Optimizer,
        examples: LabelledTokens,
        batch_size: int,
        hardware: Hardware,
    ) -> None:
        self.forward, self.optimizer = forward, optimizer
        self.examples, self.hardware = examples, hardware
        self.batch_size = self.pairs_at_once = batch_size

    @property
    def path(self) -> str:
        return "packed" if self.forward.layout == "packed" else "plain"

    def run(self, batches: Sequence[Ids], rates: Sequence[float]) -> Iterator[Tensor]:
        """Take a step for each batch, yielding its mean loss. The model's mode decides dropout."""
        for members, rate in zip(batches, rates, strict=True):
            self.optimizer.set_rate(rate)
            yield self.step(members)

    def step(self, members: Ids) -> Tensor:
        while True:
            try:
                loss = self._accumulate(members)
                break
            except (MemoryError, RuntimeError) as error:
                self.pairs_at_once = halved(min(self.pairs_at_once, len(members)), error)
            self.optimizer.zero_grad()
            log.warning(
                "Out of memory: accumulating over %d pairs at a time, so a batch is still %d.",
                self.pairs_at_once,
                self.batch_size,
            )
        self.optimizer.step()
        return loss

    def backward(self, batch: Batch, labels: Tensor, share: float = 1.0) -> Tensor:
        with self.hardware.autocast():
            logits = self.forward.logits(batch)
        loss = share * torch.nn.functional.cross_entropy(
            logits.float(), labels, ignore_index=IGNORED_LABEL
        )
        self.optimizer.backward(loss)
        return loss.detach()

    def _accumulate(self, members: Ids) -> Tensor:
        losses = []
        for start in range(0, len(members), self.pairs_at_once):
            part = members[start : start + self.pairs_at_once]
            labels = torch.from_numpy(self.examples.labels[part]).to(self.hardware.device)
            batch = self.forward.batch(self.examples.pairs, part)
            losses.append(self.backward(batch, labels, len(part) / len(members)))
        return torch.stack(losses).sum()
