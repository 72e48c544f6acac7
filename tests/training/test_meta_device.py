"""The graph's step on torch's meta device, which shows with no GPU what a capture would refuse.

That is a wait for a value, or a copy from the host. It tests neither kernels nor casts.
"""

from contextlib import nullcontext

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from transformers.models.modernbert import modeling_modernbert

from harness.training import encoders, layers
from harness.training.forward import packed_forward
from harness.training.graph import GraphStepper
from harness.training.hardware import Hardware
from harness.training.lora import Adapters
from harness.training.optimizer import FusedOptimizer
from harness.training.step import LabelledTokens
from harness.training.vocabulary import Vocabulary
from tests import tiny
from tests.training.stand_ins import RECIPE, pretend_graphs


class NoHostTensors(TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, arguments=(), named=None):
        result = operation(*arguments, **(named or {}))
        tensors = [one for one in tree_leaves((arguments, named, result)) if torch.is_tensor(one)]
        # A lone number on the host is passed to a kernel as an argument, unless it is copied.
        on_host = [one for one in tensors if one.is_cpu and (one.ndim or "copy" in str(operation))]
        if on_host and any(one.is_meta for one in tensors):
            raise RuntimeError(f"{operation} reads from the host")
        return result


class NoLiterals(TorchFunctionMode):
    """torch.tensor copies its values to the device without dispatching."""

    def __torch_function__(self, function, types, arguments=(), named=None):
        result = function(*arguments, **(named or {}))
        builds = function in (torch.tensor, torch.as_tensor, torch.Tensor.new_tensor)
        if builds and result.is_meta and not torch.is_tensor(arguments[-1]):
            raise RuntimeError("a literal is read from the host")
        return result


class Meta(Hardware):
    def autocast(self):
        return nullcontext()


@pytest.fixture
def path_on_meta(monkeypatch):
    def capture(step):
        with NoLiterals(), NoHostTensors():
            step()
        return step

    pretend_graphs(monkeypatch, capture)
    # The meta device has no autocast to ask about.
    for module in (layers, encoders):
        monkeypatch.setattr(module, "product_dtype", lambda states: states.dtype)
    # Only some versions of transformers ask.
    monkeypatch.setattr(modeling_modernbert, "maybe_autocast", lambda **_: nullcontext(), False)

    def path(architecture, lora=0):
        model, hardware = tiny.classifier(architecture, 0.1), Meta(torch.device("meta"), "fp16")
        examples = LabelledTokens(*tiny.tokenized(model, size=16))
        if lora:
            Adapters(model, lora)
        Vocabulary(model, examples.pairs)
        optimizer = FusedOptimizer(model.train().to("meta"), RECIPE, hardware)
        stepper = GraphStepper(packed_forward(model), optimizer, examples, 16, hardware)
        stepper._capture_new_shapes([np.arange(4)], [[[0, 1, 2, 3]]])
        return stepper.path

    return path


@pytest.mark.parametrize("lora", [0, 4])
@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_every_architecture_s_step_can_be_captured(architecture, lora, path_on_meta):
    assert path_on_meta(architecture, lora) == "graph"


def test_a_wait_for_a_value_shows(path_on_meta, monkeypatch, caplog):
    monkeypatch.setattr(FusedOptimizer, "_update_scale", lambda _, overflowed: bool(overflowed))
    assert path_on_meta("bert") == "packed" and "item()" in caplog.text


def test_a_copy_from_the_host_shows(path_on_meta, monkeypatch, caplog):
    mask = layers.attention_mask
    monkeypatch.setattr(layers, "attention_mask", lambda *o: mask(*o) + torch.ones(1).to("meta"))
    assert path_on_meta("bert") == "packed" and "reads from the host" in caplog.text


def test_a_literal_shows(path_on_meta, monkeypatch, caplog):
    monkeypatch.setattr(encoders.DebertaEncoder, "_relative_positions", lambda *_: None)
    assert path_on_meta("deberta-v2") == "packed" and "from the host" in caplog.text
