"""The parts of the CUDA graph path that run on any device."""

import numpy as np
import pytest
import torch

from harness.training.forward import PackedForward
from harness.training.schedules import epoch_batches
from tests import tiny
from tests.training.stand_ins import pretend_graphs, setup

BATCHES = epoch_batches(40, 16, seed=0, epoch=1)


def losses(stepper, batches=BATCHES):
    return [float(loss) for loss in stepper.run(batches, [1e-3] * len(batches))]


@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_fixed_shapes_with_filler_rows_and_a_short_last_batch_change_no_loss(
    architecture, monkeypatch
):
    pretend_graphs(monkeypatch)
    graphed, shapes = setup(architecture).stepper("graph"), set()
    graphed.forward.model.get_input_embeddings().register_forward_pre_hook(
        lambda _, inputs: shapes.add(inputs[0].shape)
    )
    assert losses(graphed) == pytest.approx(losses(setup(architecture).stepper("packed")), abs=1e-5)
    assert (shapes, graphed.path) == ({(3, 128), (2, 128)}, "graph")


def test_each_number_of_rows_is_captured_once(monkeypatch):
    captures = []
    pretend_graphs(monkeypatch, lambda step: captures.append(step) or step)
    graphed, packed = setup().stepper("graph"), setup().stepper("packed")
    by_length = np.argsort(graphed.examples.pairs.lengths)
    for epoch in ([by_length[:4]], [by_length[-16:], by_length[:4], by_length[:3]]):
        assert losses(graphed, epoch) == pytest.approx(losses(packed, epoch), abs=1e-5)
    assert len(captures) == 2


@pytest.mark.skipif(torch.cuda.is_available(), reason="capture must fail")
def test_a_failed_capture_steps_down_with_a_message(caplog):
    graphed = setup().stepper("graph")
    assert losses(graphed) == losses(setup().stepper("packed"))
    assert graphed.path == "packed"
    assert "can't be captured" in caplog.text


def test_a_capture_that_runs_out_of_memory_half_way_leaves_no_gradient(monkeypatch):
    def no_memory():
        raise torch.OutOfMemoryError("CUDA out of memory")

    def capture(step):
        with monkeypatch.context() as patch:
            patch.setattr(graphed.optimizer, "step", no_memory)
            step()

    pretend_graphs(monkeypatch, capture)
    graphed = setup().stepper("graph")
    assert losses(graphed) == losses(setup().stepper("packed"))


def test_deberta_builds_its_relative_positions_only_once(monkeypatch):
    """Building them copies from the host, which would fail every capture."""
    from transformers.models.deberta_v2 import modeling_deberta_v2

    model, built = tiny.classifier("deberta-v2"), []
    build = modeling_deberta_v2.build_relative_position
    monkeypatch.setattr(
        modeling_deberta_v2,
        "build_relative_position",
        lambda *layers, **sizes: built.append(sizes) or build(*layers, **sizes),
    )
    forward = PackedForward(model)
    batch = forward.batch(tiny.tokenized(model)[0], np.arange(16))
    for _ in range(3):
        forward.logits(batch)
    assert len(built) == 1
