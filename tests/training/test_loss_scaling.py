"""fp16, against torch's own GradScaler, which the plain path uses."""

import copy

import pytest
import torch

from harness.recipe import Recipe
from harness.training import optimizer
from harness.training.hardware import Hardware, NotFiniteError
from harness.training.schedules import epoch_batches
from tests import tiny
from tests.training.stand_ins import fine_tune, setup

FP16 = Hardware(torch.device("cpu"), "fp16")
BATCH = epoch_batches(40, 16, seed=0, epoch=1)[0]


def weights(stepper):
    return torch.cat([parameter.detach().flatten() for parameter in stepper.optimizer.parameters])


@pytest.mark.parametrize("path", ["packed", "plain"])
def test_an_overflow_skips_the_step_and_halves_the_scale(path):
    stepper = setup(precision="fp16", loss_scale=2.0**30).stepper(path)
    before = weights(stepper)
    list(stepper.run([BATCH] * 2, [1e-3] * 2))
    assert stepper.optimizer.loss_scale == 2.0**28
    assert torch.equal(weights(stepper), before)
    assert {float(state["step"]) for state in stepper.optimizer.moments().values()} == {0}


def test_the_scale_doubles_after_a_run_of_sound_steps(monkeypatch):
    monkeypatch.setattr(optimizer, "_STEPS_BEFORE_DOUBLING", 2)
    stepper = setup(precision="fp16", loss_scale=8.0).stepper("packed")
    scales = [stepper.optimizer.loss_scale for _ in stepper.run([BATCH] * 4, [1e-3] * 4)]
    assert scales == [8, 16, 16, 32]


@pytest.mark.parametrize("max_grad_norm", [0.0, 0.01])
def test_scaling_keeps_gradients_that_fp16_would_round_to_zero(max_grad_norm):
    def gradient(precision, loss_scale):
        recipe = Recipe(batch_size=16, max_grad_norm=max_grad_norm)
        made = setup("bert", precision, recipe=recipe, loss_scale=loss_scale)
        made.model.classifier.weight.data.mul_(1e-5)
        stepper = made.stepper("packed")
        list(stepper.run([BATCH], [1e-3]))
        return stepper.optimizer.moments()[0]["exp_avg"]

    exact = gradient("fp32", 1.0)
    assert (gradient("fp16", 2.0**16) - exact).norm() < 0.05 * exact.norm()
    assert (gradient("fp16", 1.0) - exact).norm() > 0.5 * exact.norm()


def train(model, folder, scores, hardware=FP16):
    def score():
        if not scores:
            raise KeyboardInterrupt
        return scores.pop(0)

    return fine_tune(
        model, score, Recipe(learning_rate=1e-3, batch_size=2, epochs=2), hardware, folder
    )


def test_a_resumed_training_goes_on_with_its_scale(tmp_path):
    unbroken, resumed = tiny.classifier("bert"), tiny.classifier("bert")
    # Gradients large enough to overflow, so that the scale has fallen by the end of an epoch.
    for model in (unbroken, resumed):
        model.classifier.weight.data.mul_(20)
    history = train(unbroken, tmp_path / "a", [0.1, 0.2])
    assert history[0].loss_scale < optimizer.FIRST_LOSS_SCALE
    with pytest.raises(KeyboardInterrupt):
        train(copy.deepcopy(resumed), tmp_path / "b", [0.1])
    train(resumed, tmp_path / "b", [0.2])
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), atol=0, rtol=0)


def test_a_training_resumes_on_another_path(tmp_path):
    packed, plain = (Hardware(torch.device("cpu"), fast_path=fast) for fast in (True, False))
    expected = train(tiny.classifier("bert"), tmp_path / "a", [0.1, 0.2], packed)
    with pytest.raises(KeyboardInterrupt):
        train(tiny.classifier("bert"), tmp_path / "b", [0.1], packed)
    history = train(tiny.classifier("bert"), tmp_path / "b", [0.2], plain)
    assert [epoch.path for epoch in history] == ["packed", "plain"]
    assert history[1].loss == pytest.approx(expected[1].loss, abs=1e-3)


def test_gradients_that_always_overflow_are_an_error_though_the_loss_is_finite(tmp_path):
    model = tiny.classifier("bert")
    model.classifier.weight.register_hook(lambda gradient: gradient * torch.inf)
    with pytest.raises(NotFiniteError, match="gradients overflowed"):
        train(model, tmp_path, [0.1, 0.2])
