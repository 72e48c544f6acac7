"""Training on a real CUDA device. The CPU stands in for one in the other files."""

import copy
import json
from pathlib import Path

import numpy as np
import pytest
import torch

from harness.recipe import Recipe
from harness.training.hardware import Hardware
from harness.training.lora import Adapters
from harness.training.paths import PathCheck, Setup, path_faults
from harness.training.schedules import epoch_batches
from harness.training.step import LabelledTokens
from harness.training.vocabulary import Vocabulary
from tests import tiny
from tests.training.stand_ins import fine_tune

pytestmark = pytest.mark.gpu
PRECISIONS = ["fp32", "bf16", "fp16"]
# Heads as wide as a real model's, so that the GPU picks the same attention kernels.
WIDE = {"hidden_size": 128, "pooler_hidden_size": 128, "initializer_range": 0.05}


def on_gpu(architecture="xlm-roberta", precision="bf16", dropout=0.0, lora=0, pairs=40):
    model = tiny.classifier(architecture, dropout, **WIDE).train()
    examples = LabelledTokens(*tiny.tokenized(model, size=pairs))
    if lora:
        Adapters(model, lora)
    Vocabulary(model, examples.pairs)
    recipe = Recipe(learning_rate=1e-3, batch_size=16)
    return Setup(model.to("cuda"), examples, recipe, Hardware.choose("cuda", precision))


@pytest.mark.parametrize("lora", [0, 4])
@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_both_fast_paths_pass_the_check(architecture, precision, lora):
    check = PathCheck(on_gpu(architecture, precision, lora=lora))
    assert (check.fault("graph"), check.fault("packed")) == (None, None)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_doctor_finds_no_fault(precision):
    assert path_faults(Hardware.choose("cuda", precision)) == {"graph": None, "packed": None}


def test_the_command_s_defaults_learn_on_the_graph_path(cli, tiny_bert, toy_task):
    finished = cli("evaluate", "-m", tiny_bert, "-t", toy_task, "--json")
    (run,) = json.loads(Path(finished.json["paths"][0]).read_text())["runs"]
    assert finished.result["score"] > 0.9 and run["details"]["path"] == "graph"


def test_each_replay_draws_its_own_dropout():
    stepper = on_gpu(dropout=0.1).stepper("graph")
    losses = [float(loss) for loss in stepper.run([np.arange(16)] * 5, [0.0] * 5)]
    assert len(set(losses)) == 5 and stepper.path == "graph"


def test_a_graph_skips_the_steps_that_overflow_and_lowers_the_scale():
    setup = on_gpu(precision="fp16")
    before = copy.deepcopy(setup.model.state_dict())
    stepper = Setup(**{**vars(setup), "loss_scale": 2.0**40}).stepper("graph")
    list(stepper.run(epoch_batches(40, 16, 0, 1), [1e-3] * 3))
    assert (stepper.optimizer.loss_scale, stepper.path) == (2.0**37, "graph")
    torch.testing.assert_close(setup.model.state_dict(), before, atol=0, rtol=0)


def test_training_goes_on_after_a_capture_that_cuda_refuses(caplog):
    setup = on_gpu(dropout=0.1)
    # Reading a value makes the host wait, which is forbidden in a capture.
    setup.model.classifier.register_forward_hook(lambda _, __, out: out + 0 * out.sum().item())
    stepper = setup.stepper("graph")
    losses = [float(loss) for loss in stepper.run([np.arange(16)] * 30, [3e-4] * 30)]
    assert stepper.path == "packed" and "can't be captured" in caplog.text
    assert losses[-1] < losses[0] / 2


def trained(architecture, folder, scores, precision="bf16"):
    model = tiny.classifier(architecture, 0.1, **WIDE)
    recipe = Recipe(learning_rate=1e-3, batch_size=48, epochs=3)
    hardware = Hardware.choose("cuda", precision)
    history = fine_tune(model, iter(scores).__next__, recipe, hardware, folder, size=400)
    assert {one.path for one in history} == {"graph"}
    return model.state_dict()


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("architecture", ["bert", "deberta-v2", "modernbert"])
def test_the_same_seed_gives_the_same_weights(architecture, precision, tmp_path):
    first, second = (
        trained(architecture, tmp_path / name, [0.1, 0.2, 0.3], precision) for name in "ab"
    )
    torch.testing.assert_close(first, second, atol=0, rtol=0)


def test_a_resumed_training_equals_an_unbroken_one(tmp_path):
    with pytest.raises(StopIteration):
        trained("bert", tmp_path / "broken", [0.1])
    resumed = trained("bert", tmp_path / "broken", [0.2, 0.3])
    unbroken = trained("bert", tmp_path / "whole", [0.1, 0.2, 0.3])
    torch.testing.assert_close(resumed, unbroken, atol=0, rtol=0)


@pytest.fixture
def small_card():
    """Of 400 MB."""
    torch.cuda.empty_cache()
    total = torch.cuda.get_device_properties(0).total_memory
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + 4e8) / total)
    yield
    torch.cuda.set_per_process_memory_fraction(1.0)


def test_a_batch_that_the_card_cannot_hold_is_taken_in_parts(small_card, tmp_path):
    model = tiny.classifier("bert", **WIDE, intermediate_size=16384)
    recipe = Recipe(learning_rate=1e-4, batch_size=400, epochs=2)
    hardware = Hardware.choose("cuda", "fp32")
    history = fine_tune(model, iter([0.1, 0.2]).__next__, recipe, hardware, tmp_path, size=400)
    assert history[-1].pairs_at_once < 400 and history[-1].path == "packed"
    assert history[1].loss < history[0].loss
