"""The CPU in a GPU's place, so that the code for GPUs runs, and faults can be put into it."""

from dataclasses import replace
from types import SimpleNamespace

import torch

from harness.recipe import Recipe
from harness.training import graph
from harness.training.checkpoints import Checkpoints
from harness.training.hardware import Hardware
from harness.training.loop import Trainer, TrainingData, ValidationScore
from harness.training.paths import Setup
from harness.training.schedules import Schedule, best_round
from harness.training.step import LabelledTokens
from tests import tiny

RECIPE = Recipe(learning_rate=1e-3, batch_size=16)


class PretendGpu(Hardware):
    is_accelerator = True
    has_graphs = True


def pretend_gpu(precision="fp32"):
    return PretendGpu(torch.device("cpu"), precision)


def pretend_graphs(monkeypatch, capture=lambda step: step):
    """As with real ones, there is a warm-up, and a replay reads the same tensors every time."""

    def recorder(warm_up):
        warm_up()
        return SimpleNamespace(capture=capture)

    monkeypatch.setattr(graph, "Recorder", recorder)


def setup(architecture="xlm-roberta", precision="fp32", dropout=0.0, **changes):
    model = tiny.classifier(architecture, dropout).train()
    examples = LabelledTokens(*tiny.tokenized(model, size=40))
    return replace(Setup(model, examples, RECIPE, pretend_gpu(precision)), **changes)


def fine_tune(model, score, recipe, hardware, folder, size=40, schedule=None):
    """One attempt to its end, in which `score()` gives each round's validation score."""
    data = TrainingData(
        *tiny.tokenized(model, size=size),
        tiny.tokenized(model, "validation")[0],
        lambda _: ValidationScore(score(), auc=0.9, threshold=0.0),
    )
    schedule, checkpoints = schedule or Schedule(recipe, size), Checkpoints(folder)
    trainer = Trainer(model, data, recipe, schedule, 0, hardware, checkpoints)
    while not (checkpoints.history and schedule.is_finished(checkpoints.history)):
        trainer.run_round()
    checkpoints.keep_best_and()
    trainer.keep(best_round(checkpoints.history))
    return checkpoints.history
