"""Fine-tuning: epochs, validation, early stopping and resuming."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from harness.progress import progress_bar
from harness.recipe import Recipe
from harness.training.checkpoints import Checkpoints, Epoch, best_epoch
from harness.training.forward import PackedForward, choose_forward
from harness.training.graph import GraphStepper
from harness.training.hardware import Hardware, NotFiniteError
from harness.training.inference import predict_logits
from harness.training.step import Stepper, learning_rates
from harness.training.tokens import Ids, TokenizedPairs
from harness.training.vocabulary import Vocabulary

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingData:
    train: TokenizedPairs
    labels: Ids
    validation: TokenizedPairs
    # From the labels predicted for the validation pairs to a score; higher is better.
    score: Callable[[Ids], float]


def epoch_batches(pairs: int, batch_size: int, seed: int, epoch: int) -> list[Ids]:
    # RandomState, unlike Generator, promises the same stream in every NumPy version.
    order = np.random.RandomState([seed, epoch]).permutation(pairs)
    return [order[start : start + batch_size] for start in range(0, pairs, batch_size)]


def make_stepper(
    model: Any, data: TokenizedPairs, labels: Ids, recipe: Recipe, hardware: Hardware
) -> Stepper:
    """The fastest kind of step that this model and device allow."""
    forward = choose_forward(model.to(hardware.device), data)
    graphed = hardware.device.type == "cuda" and isinstance(forward, PackedForward)
    return (GraphStepper if graphed else Stepper)(forward, data, labels, recipe, hardware)


def fine_tune(
    model: Any, data: TrainingData, recipe: Recipe, seed: int, hardware: Hardware, folder: Path
) -> list[Epoch]:
    """Leave `model` with its best epoch's weights and its whole vocabulary.

    Whatever `folder` already holds of this training is not done again.
    """
    checkpoints = Checkpoints(folder)
    history = checkpoints.history()
    vocabulary = Vocabulary(model, data.train, data.validation)
    if not _is_finished(history, recipe):
        stepper = make_stepper(model, data.train, data.labels, recipe, hardware)
        log.info(
            "Training on %s pairs in %s batches of %d, with %s embedding rows.",
            f"{len(data.train):,}",
            stepper.forward.layout,
            recipe.batch_size,
            f"{vocabulary.rows_trained:,}",
        )
        if history:
            log.info("Resuming after epoch %d.", len(history))
            checkpoints.load_weights(history[-1], model)
            checkpoints.load_optimizer(history[-1], stepper.optimizer)
        while not _is_finished(history, recipe):
            epoch = _run_epoch(stepper, data, seed, len(history) + 1)
            history.append(epoch)
            checkpoints.save(history, model, stepper.optimizer, _is_finished(history, recipe))
            log.info(
                "Epoch %d of %d: loss %.4f, validation %.2f (%.0f s)",
                *(epoch.number, recipe.epochs, epoch.loss, 100 * epoch.validation, epoch.seconds),
            )
    best = best_epoch(history)
    stopped = "Stopped early. " if len(history) < recipe.epochs else ""
    log.info("%sKeeping epoch %d, the best on validation.", stopped, best.number)
    checkpoints.load_weights(best, model)
    rates = learning_rates(recipe, len(data.train))
    taken = rates[: best.number * len(rates) // recipe.epochs]
    vocabulary.restore(math.prod(1 - rate * recipe.weight_decay for rate in taken))
    model.to(hardware.device)
    return history


def _is_finished(history: list[Epoch], recipe: Recipe) -> bool:
    if not history:
        return False
    epochs_since_best = len(history) - best_epoch(history).number
    return len(history) >= recipe.epochs or 0 < recipe.patience <= epochs_since_best


def _run_epoch(stepper: Stepper, data: TrainingData, seed: int, number: int) -> Epoch:
    started = time.perf_counter()
    recipe, hardware = stepper.recipe, stepper.hardware
    batches = epoch_batches(len(data.train), recipe.batch_size, seed, number)
    # Dropout is seeded anew each epoch, so a resumed training equals an unbroken one.
    torch.manual_seed(int(np.random.RandomState([seed, number, 1]).randint(2**31)))
    rates = learning_rates(recipe, len(data.train))
    done = (number - 1) * len(batches)
    # Reading a loss makes the host wait for the GPU.
    report_every = 1 if hardware.device.type == "cpu" else 50
    total = torch.zeros((), device=hardware.device)
    with progress_bar(len(rates), f"Epoch {number}/{recipe.epochs}", "step", done) as bar:
        for step, loss in enumerate(stepper.run(batches, rates[done : done + len(batches)]), 1):
            total += loss
            if step % report_every == 0 or step == len(batches):
                mean_loss = float(total) / step
                if not math.isfinite(mean_loss):
                    raise NotFiniteError(
                        f"The loss became {mean_loss} in epoch {number}, in {hardware.precision}. "
                        "Lower --learning-rate, or add a warm-up with --warmup-ratio 0.1."
                    )
                bar.set_postfix(loss=f"{mean_loss:.4f}", refresh=False)
            bar.update()
    logits, _ = predict_logits(stepper.forward, data.validation, hardware)
    return Epoch(
        number=number,
        loss=round(mean_loss, 6),
        validation=data.score(logits.argmax(axis=1)),
        seconds=round(time.perf_counter() - started, 1),
        device=hardware.name,
        precision=hardware.precision,
        layout=stepper.forward.layout,
        cuda_graph=stepper.uses_cuda_graph,
        pairs_at_once=stepper.pairs_at_once,
    )
