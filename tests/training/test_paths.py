"""Each way down from a fast path, by putting the fault into it."""

import copy

import pytest
import torch

from harness.training import graph, layers
from harness.training.hardware import NotFiniteError
from harness.training.optimizer import FusedOptimizer
from harness.training.paths import choose_path
from tests import tiny
from tests.training.stand_ins import pretend_gpu, pretend_graphs, setup
from tests.training.test_same_as_plain import assert_trains_like_the_plain_loop


@pytest.fixture(autouse=True)
def graphs_can_be_captured(monkeypatch):
    pretend_graphs(monkeypatch)


@pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16"])
@pytest.mark.parametrize("architecture", ["bert", "deberta", "deberta-v2", "modernbert"])
def test_a_sound_device_keeps_the_graph_and_the_check_leaves_no_trace(architecture, precision):
    made = setup(architecture, precision, dropout=0.1)
    before = copy.deepcopy(made.model.state_dict())
    assert choose_path(made) == "graph"
    torch.testing.assert_close(made.model.state_dict(), before, atol=0, rtol=0)


def capture_fails(monkeypatch):
    def capture(step):
        raise RuntimeError("operation not permitted when stream is capturing")

    pretend_graphs(monkeypatch, capture)


def replay_does_nothing(monkeypatch):
    def capture(step):
        loss = step()
        return lambda: loss

    pretend_graphs(monkeypatch, capture)


def replay_crashes(monkeypatch):
    def replay():
        raise RuntimeError("CUDA error: invalid argument")

    pretend_graphs(monkeypatch, lambda _: replay)


def capture_takes_a_step(monkeypatch):
    pretend_graphs(monkeypatch, lambda step: (step(), step)[1])


def rate_is_frozen_in_the_graph(monkeypatch):
    replay = graph.GraphStepper._replay

    def at_the_first_rate(self, *arguments):
        self.optimizer.set_rate(
            vars(self).setdefault("rate", self.optimizer.adam.param_groups[0]["lr"])
        )
        return replay(self, *arguments)

    monkeypatch.setattr(graph.GraphStepper, "_replay", at_the_first_rate)


def inputs_go_stale(monkeypatch):
    fresh, seen = graph.fixed_shape_inputs, {}

    def first_batch(*arguments):
        inputs = fresh(*arguments)
        return seen.setdefault(inputs[0].shape, inputs)

    monkeypatch.setattr(graph, "fixed_shape_inputs", first_batch)


def clipping_is_ignored(monkeypatch):
    def step(self):
        self.adam.step()
        self.zero_grad()

    monkeypatch.setattr(FusedOptimizer, "step", step)


def _change_gradients(monkeypatch, change):
    last_layer = layers.run_last_layer

    def run(layer, heads, states, *rest):
        if states.requires_grad:
            states.register_hook(change)
        return last_layer(layer, heads, states, *rest)

    monkeypatch.setattr("harness.training.encoders.run_last_layer", run)


def gradients_are_nan(monkeypatch):
    _change_gradients(monkeypatch, lambda gradient: gradient * torch.nan)


def gradients_stop_at_the_last_layer(monkeypatch):
    _change_gradients(monkeypatch, torch.zeros_like)


WAYS_DOWN = [
    (capture_fails, "packed"),
    (replay_does_nothing, "packed"),
    (replay_crashes, "packed"),
    (capture_takes_a_step, "packed"),
    (rate_is_frozen_in_the_graph, "packed"),
    (inputs_go_stale, "packed"),
    (clipping_is_ignored, "plain"),
    (gradients_are_nan, "plain"),
    (gradients_stop_at_the_last_layer, "plain"),
]


@pytest.mark.parametrize(("inject", "path"), WAYS_DOWN)
def test_a_fault_steps_down_says_so_and_trains_rightly(inject, path, monkeypatch, tmp_path, caplog):
    inject(monkeypatch)
    history = assert_trains_like_the_plain_loop(tiny.classifier("bert"), tmp_path, pretend_gpu())
    assert {epoch.path for epoch in history} == {path}
    assert f"Stepping down to the {path} path" in caplog.text


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
@pytest.mark.parametrize(("inject", "path"), WAYS_DOWN)
def test_half_precision_s_wider_tolerance_hides_no_fault(inject, path, precision, monkeypatch):
    inject(monkeypatch)
    assert choose_path(setup("bert", precision)) == path


def test_the_graph_path_trains_rightly_and_is_recorded(tmp_path):
    history = assert_trains_like_the_plain_loop(tiny.classifier("bert"), tmp_path, pretend_gpu())
    assert (history[-1].path, history[-1].cuda_graph) == ("graph", True)


def test_a_model_whose_plain_steps_overflow_is_not_blamed_on_a_path():
    made = setup("bert", "fp16")
    made.model.classifier.weight.data.fill_(1e6)
    with pytest.raises(NotFiniteError, match="Even plain steps"):
        choose_path(made)
