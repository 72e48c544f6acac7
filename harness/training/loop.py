"""Fine-tuning one model, a round at a time: steps, validation, and what lets it resume."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch

from harness.progress import duration, progress_bar
from harness.recipe import Recipe
from harness.training.checkpoints import Checkpoints
from harness.training.hardware import Hardware, NotFiniteError
from harness.training.inference import Outputs, predict_logits
from harness.training.optimizer import WeightAverage
from harness.training.paths import Setup, choose_path
from harness.training.schedules import Round, Schedule, TrainingAttempt
from harness.training.step import LabelledTokens, Stepper
from harness.training.tokens import Ids, TokenizedPairs, mean_of_orders
from harness.training.vocabulary import Vocabulary

log = logging.getLogger(__name__)

# The estimate takes the median of these, as a first step also sets things up.
_TIMED_STEPS = 5
# Predicting a pair takes about this share of the time of learning from it.
_COST_OF_PREDICTING = 0.3


class ValidationScore(NamedTuple):
    # Higher is better.
    score: float
    auc: float
    threshold: float


@dataclass(frozen=True)
class TrainingData:
    """With the recipe's `both_orders`, the tokens have two rows for each pair."""

    train: TokenizedPairs
    # One for each pair.
    labels: Ids
    validation: TokenizedPairs
    # From each validation pair's log-odds of being a paraphrase.
    score: Callable[[Outputs], ValidationScore]


@dataclass
class Trainer:
    """One attempt. Whatever the checkpoints already hold of it is not done again."""

    model: Any
    data: TrainingData
    recipe: Recipe
    schedule: Schedule
    seed: int
    hardware: Hardware
    checkpoints: Checkpoints
    restarts: int = 0

    def __post_init__(self) -> None:
        self._vocabulary = Vocabulary(self.model, self.data.train, self.data.validation)
        self._stepper: Stepper | None = None

    @property
    def attempt(self) -> TrainingAttempt:
        return TrainingAttempt(self.recipe.encoder, self.restarts)

    def run_round(self) -> None:
        rounds = self.checkpoints.rounds_of(self.attempt)
        stepper = self._stepper or self._start(rounds)
        started, optimizer = time.perf_counter(), stepper.optimizer
        steps = self.schedule.steps_after(rounds[-1].steps if rounds else 0)
        average = WeightAverage(optimizer.parameters)
        loss = self._take_steps(stepper, steps, len(rounds) + 1, average)
        with average.in_place_of_weights():
            found = self._validate(stepper)
            latest = Round(
                *self.attempt,
                number=self.schedule.epochs_in(steps.stop),
                steps=steps.stop,
                validation=found.score,
                auc=found.auc,
                threshold=found.threshold,
                seconds=round(time.perf_counter() - started, 1),
                device=self.hardware.name,
                precision=self.hardware.precision,
                learning_rate=self.recipe.learning_rate,
                loss=round(loss, 6),
                layout=stepper.forward.layout,
                cuda_graph=stepper.path == "graph",
                pairs_at_once=stepper.pairs_at_once,
                path=stepper.path,
                loss_scale=optimizer.loss_scale if optimizer.scales_loss else None,
            )
            self.checkpoints.write_weights(latest, self.model)
        if not self.schedule.is_finished([*rounds, latest]):
            self.checkpoints.write_state(latest, self.model, optimizer)
        self.checkpoints.add(latest)
        log.info(
            "%s: loss %.4f, validation %.2f (%.0f s)",
            self.schedule.title(steps.stop),
            loss,
            100 * latest.validation,
            latest.seconds,
        )

    def keep(self, best: Round) -> None:
        """Leave the model on its device, with that round's weights and its whole vocabulary."""
        # Its moments and its graph make room for the vocabulary.
        self._stepper = None
        self.checkpoints.load_weights(best, self.model)
        decay = (1 - self._rate(step) * self.recipe.weight_decay for step in range(best.steps))
        self._vocabulary.restore(math.prod(decay))
        self.model.to(self.hardware.device)

    def _start(self, rounds: list[Round]) -> Stepper:
        data, recipe = self.data, self.recipe
        labels = np.tile(data.labels, 2) if recipe.both_orders else data.labels
        model = self.model.to(self.hardware.device)
        setup = Setup(model, LabelledTokens(data.train, labels), recipe, self.hardware)
        path = choose_path(setup)
        if rounds and rounds[-1].loss_scale:
            setup = replace(setup, loss_scale=rounds[-1].loss_scale)
        self._stepper = stepper = setup.stepper(path)
        log.info(
            "Training a %s-encoder on %s pairs in batches of %d, at a rate of %g, on the %s path, "
            "with %s weights to learn.",
            recipe.encoder,
            f"{len(data.labels):,}",
            recipe.batch_size,
            recipe.learning_rate,
            stepper.path,
            f"{sum(weights.numel() for weights in stepper.optimizer.parameters):,}",
        )
        if rounds:
            log.info("Resuming after epoch %g.", rounds[-1].number)
            self.checkpoints.load_state(rounds[-1], model, stepper.optimizer)
        return stepper

    def _rate(self, step: int) -> float:
        return self.recipe.learning_rate * self.schedule.share_of_rate(step)

    def _take_steps(
        self, stepper: Stepper, steps: range, number: int, average: WeightAverage
    ) -> float:
        """Gives the mean loss."""
        batches = self.schedule.batches(steps, self.seed, self.recipe.both_orders)
        losses = stepper.run(batches, [self._rate(step) for step in steps])
        # Dropout is seeded anew each round, so a resumed training equals an unbroken one.
        torch.manual_seed(int(np.random.RandomState([self.seed, number, 1]).randint(2**31)))
        self.model.train()
        # Reading a loss makes the host wait for the device.
        read_every = 50 if self.hardware.is_accelerator else 1
        last_timed = 0 if self.checkpoints.has_new_steps else min(_TIMED_STEPS, len(steps))
        total, times = torch.zeros((), device=self.hardware.device), [time.perf_counter()]
        averaged, title = self.schedule.averaged_among(steps), self.schedule.title(steps.stop)
        with progress_bar(len(steps), title, "step") as bar:
            for taken, (step, loss) in enumerate(zip(steps, losses, strict=True), 1):
                total += loss
                if step in averaged:
                    average.add()
                if taken % read_every == 0 or taken == len(steps) or taken <= last_timed:
                    _require_finite(stepper, float(total), title)
                    bar.set_postfix(loss=f"{float(total) / taken:.4f}", refresh=False)
                    times.append(time.perf_counter())
                if taken == last_timed:
                    self._estimate_time(float(np.median(np.diff(times))), steps.start)
                bar.update()
        return float(total) / len(steps)

    def _validate(self, stepper: Stepper) -> ValidationScore:
        logits, _ = predict_logits(stepper.forward, self.data.validation, self.hardware)
        if self.recipe.both_orders:
            logits = mean_of_orders(logits)
        return self.data.score(logits[:, 1] - logits[:, 0])

    def _estimate_time(self, step_seconds: float, steps_done: int) -> None:
        schedule = self.schedule
        validating = _COST_OF_PREDICTING * len(self.data.validation) / schedule.batch_size
        seconds = step_seconds * (1 + validating / schedule.round_steps)
        steps_left = (
            max(steps - steps_done, schedule.round_steps) for steps in schedule.expected_steps
        )
        ends = dict.fromkeys(duration(max(1, seconds * steps)) for steps in steps_left)
        log.info(
            "Estimated time: about %s, at %s an epoch.",
            " to ".join(ends),
            duration(max(1, seconds * schedule.epoch_steps)),
        )


def _require_finite(stepper: Stepper, loss: float, title: str) -> None:
    # A scale that keeps halving means that every step is skipped, though the loss looks sound.
    if math.isfinite(loss) and stepper.optimizer.loss_scale >= 1:
        return
    what = "The gradients overflowed" if math.isfinite(loss) else f"The loss became {loss}"
    raise NotFiniteError(
        f"{what} in {title.lower()}, in {stepper.hardware.precision}. Lower --learning-rate, or "
        "add a warm-up with --warmup-ratio 0.1."
    )
