"""Which steps a training takes and when it ends, and the record of its rounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harness.recipe import Recipe
from harness.training.tokens import Ids, rows_of_epoch


class TrainingAttempt(NamedTuple):
    """One training from the checkpoint's own weights. A written recipe makes only one."""

    # "cross" or "bi"; or "frozen" for the checkpoint as it is, which takes no step.
    encoder: str
    restarts: int = 0


FROZEN = TrainingAttempt("frozen")


@dataclass(frozen=True)
class Round:
    """Under a written recipe, a round is an epoch."""

    encoder: str
    restarts: int
    # The epochs and the steps that its attempt has taken by its end.
    number: float
    steps: int
    # In the task's metric, at `threshold`.
    validation: float
    auc: float
    threshold: float
    seconds: float
    device: str
    precision: str
    # The rest is of its steps.
    learning_rate: float = 0.0
    loss: float = 0.0
    layout: str | None = None
    cuda_graph: bool = False
    pairs_at_once: int | None = None
    # "graph", "packed" or "plain".
    path: str | None = None
    # In fp16, where it stood at the end of the round.
    loss_scale: float | None = None

    @property
    def attempt(self) -> TrainingAttempt:
        return TrainingAttempt(self.encoder, self.restarts)


def best_round(rounds: Sequence[Round]) -> Round:
    """The earliest of those with the highest validation score. A frozen model loses a tie."""
    return max(rounds, key=lambda one: (one.validation, one.steps > 0))


def epoch_batches(pairs: int, batch_size: int, seed: int, epoch: int) -> list[Ids]:
    # RandomState, unlike Generator, promises the same stream in every NumPy version.
    order = np.random.RandomState([seed, epoch]).permutation(pairs)
    return [order[start : start + batch_size] for start in range(0, pairs, batch_size)]


@dataclass(frozen=True)
class Schedule:
    """A recipe as written: linear warm-up and decay, and a validation after each epoch."""

    recipe: Recipe
    pairs: int

    @property
    def batch_size(self) -> int:
        return self.recipe.batch_size

    @property
    def epoch_steps(self) -> int:
        return math.ceil(self.pairs / self.batch_size)

    @property
    def round_steps(self) -> int:
        return self.epoch_steps

    @property
    def most_steps(self) -> int:
        return self.recipe.epochs * self.epoch_steps

    @property
    def expected_steps(self) -> tuple[int, int]:
        """The least and the most that a training usually takes."""
        return self.most_steps, self.most_steps

    @property
    def warm_up_steps(self) -> int:
        return math.ceil(self.most_steps * self.recipe.warmup_ratio)

    def steps_after(self, done: int) -> range:
        """The next round's."""
        return range(done, min(done + self.round_steps, self.most_steps))

    def batches(self, steps: range, seed: int, both_orders: bool) -> list[Ids]:
        first, last = (1 + step // self.epoch_steps for step in (steps[0], steps[-1]))
        batches = []
        for epoch in range(first, last + 1):
            rows = rows_of_epoch(self.pairs, seed, epoch) if both_orders else np.arange(self.pairs)
            batches += [
                rows[one] for one in epoch_batches(self.pairs, self.batch_size, seed, epoch)
            ]
        return batches[steps.start % self.epoch_steps :][: len(steps)]

    def share_of_rate(self, step: int) -> float:
        if step < self.warm_up_steps:
            return step / self.warm_up_steps
        return (self.most_steps - step) / (self.most_steps - self.warm_up_steps)

    def averaged_among(self, steps: range) -> range:
        """The steps whose weights are averaged for validation. With none, the last one's count."""
        return range(0)

    def is_finished(self, rounds: Sequence[Round]) -> bool:
        since_best = len(rounds) - 1 - rounds.index(best_round(rounds))
        return rounds[-1].steps >= self.most_steps or 0 < self.recipe.patience <= since_best

    def epochs_in(self, steps: int) -> float:
        epochs, rest = divmod(steps, self.epoch_steps)
        return round(steps / self.epoch_steps, 2) if rest else epochs

    def title(self, steps: int) -> str:
        return f"Epoch {self.epochs_in(steps):g} of {self.recipe.epochs}"
