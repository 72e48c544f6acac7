"""The parts of the CUDA graph path that run on any device."""

import copy

import pytest
import torch

from harness.recipe import Recipe
from harness.training.forward import PackedForward
from harness.training.graph import GraphStepper, fixed_shape_plan, leaving_no_trace
from harness.training.hardware import Hardware
from harness.training.loop import epoch_batches
from harness.training.step import Stepper
from tests import tiny

RECIPE = Recipe(learning_rate=1e-3, batch_size=16)
BATCHES = epoch_batches(40, 16, seed=0, epoch=1)


def stepper(kind, architecture="xlm-roberta"):
    model = tiny.classifier(architecture)
    data, labels = tiny.tokenized(model, size=40)
    return kind(PackedForward(model), data, labels, RECIPE, Hardware(torch.device("cpu")))


def losses(of):
    return [float(loss) for loss in of.run(BATCHES, [1e-3] * 3)]


@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_fixed_shapes_with_filler_rows_and_a_short_last_batch_change_no_loss(architecture):
    graphed = stepper(GraphStepper, architecture)
    plan = fixed_shape_plan(graphed.data, graphed.labels, BATCHES, 16, least_rows=5)
    assert plan[0].shape == (3, 5, 128)
    fixed = [float(graphed.step_on([field[step] for field in plan])) for step in range(3)]
    assert fixed == pytest.approx(losses(stepper(Stepper, architecture)), abs=1e-5)


@pytest.mark.parametrize("epochs_before", [0, 1])
def test_warm_up_steps_leave_no_trace(epochs_before):
    warmed, untouched = stepper(Stepper), stepper(Stepper)
    for _ in range(epochs_before):
        losses(warmed), losses(untouched)
    before = copy.deepcopy(warmed.forward.model.state_dict())
    with leaving_no_trace(warmed.optimizer):
        losses(warmed)
    torch.testing.assert_close(warmed.forward.model.state_dict(), before, atol=0, rtol=0)
    assert losses(warmed) == losses(untouched)


@pytest.mark.skipif(torch.cuda.is_available(), reason="capture must fail")
def test_a_failed_capture_steps_down_with_a_message(caplog):
    graphed = stepper(GraphStepper)
    assert losses(graphed) == losses(stepper(Stepper))
    assert not graphed.uses_cuda_graph
    assert "can't be captured" in caplog.text
