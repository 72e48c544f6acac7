"""The choice of device and precision, on hardware that is described and not present."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from harness.errors import HarnessError
from harness.training import hardware as devices
from harness.training import hardware as precision
from harness.training.forward import PackedForward
from harness.training.hardware import Hardware, is_out_of_memory
from harness.training.inference import predict_logits
from tests import tiny

# Without its memory of the first answer.
MEASURE = precision.measure_bf16_speedup.__wrapped__


def time_bf16_at(monkeypatch, speedup):
    seconds = {torch.float32: speedup, torch.bfloat16: 1.0}
    monkeypatch.setattr(precision, "_time_linear_layer", seconds.get)
    monkeypatch.setattr(precision, "measure_bf16_speedup", MEASURE)


@pytest.mark.parametrize(("speedup", "chosen"), [(0.55, "fp32"), (1.1, "fp32"), (3.0, "bf16")])
def test_a_cpu_gets_bf16_only_if_it_is_clearly_faster(monkeypatch, speedup, chosen):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    time_bf16_at(monkeypatch, speedup)
    hardware = Hardware.choose("cpu")
    assert hardware.precision == chosen and f"{speedup:.2f} times" in hardware.precision_reason


def test_the_timing_is_kept_for_that_cpu_alone(monkeypatch, tmp_path):
    time_bf16_at(monkeypatch, 3.0)
    assert Hardware.choose("cpu", cache_dir=tmp_path).precision == "bf16"
    time_bf16_at(monkeypatch, 0.5)
    assert Hardware.choose("cpu", cache_dir=tmp_path).precision == "bf16"
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"cpu_name": "another"})
    assert Hardware.choose("cpu", cache_dir=tmp_path).precision == "fp32"


def test_a_damaged_or_unwritable_timing_is_taken_again(monkeypatch, tmp_path):
    time_bf16_at(monkeypatch, 3.0)
    Hardware.choose("cpu", cache_dir=tmp_path)
    (kept,) = tmp_path.glob("precision/*")
    kept.write_text("{")
    assert Hardware.choose("cpu", cache_dir=tmp_path).precision == "bf16"
    assert Hardware.choose("cpu", cache_dir=kept).precision == "bf16"


@pytest.fixture
def card(monkeypatch):
    def describe(major=8, amd=None, error=None):
        def multiply(device):
            if error and device.type == "cuda":
                raise RuntimeError(error)

        facts = SimpleNamespace(major=major, gcnArchName=amd)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: facts)
        monkeypatch.setattr(torch.version, "hip", amd and "7.0")
        monkeypatch.setattr(devices, "_multiply_on", multiply)

    return describe


@pytest.mark.parametrize(
    ("major", "amd", "chosen"),
    [
        (7, None, "fp16"),
        (8, None, "bf16"),
        (9, "gfx906:sramecc+:xnack-", "fp16"),
        (10, "gfx1030", "fp16"),
        (9, "gfx90a:sramecc+:xnack-", "bf16"),
        (11, "gfx1100", "bf16"),
    ],
)
def test_a_gpu_without_bf16_gets_fp16(card, major, amd, chosen):
    card(major, amd)
    assert Hardware.choose() == Hardware(torch.device("cuda"), chosen)


def test_a_card_that_torch_has_no_kernels_for(card, caplog):
    card(6, error="CUDA error: no kernel image is available for execution on the device")
    assert Hardware.choose().device.type == "cpu"
    assert "no kernel image" in caplog.text and "whl/cu126" in caplog.text
    with pytest.raises(HarnessError, match=r"whl/cu126.*--device cpu"):
        Hardware.choose("cuda")


@pytest.mark.parametrize(
    ("message", "ran_out"),
    [
        ("DefaultCPUAllocator: not enough memory: you tried to allocate 8 bytes.", True),
        ("DefaultCPUAllocator: can't allocate memory", True),
        ("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`", True),
        ("MPS backend out of memory", True),
        ("CUDA error: an illegal memory access was encountered", False),
    ],
)
def test_running_out_of_memory_is_known_however_it_is_worded(message, ran_out):
    assert is_out_of_memory(RuntimeError(message)) == ran_out


def test_cudnn_attention_is_off_while_a_model_runs():
    with Hardware(torch.device("cpu")).autocast():
        assert not torch.backends.cuda.cudnn_sdp_enabled()
    assert torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.parametrize(
    ("precision", "trains", "is_fused"),
    [("bf16", True, False), ("bf16", False, True), ("fp32", True, True)],
)
def test_a_cpu_trains_in_half_precision_without_fused_attention(precision, trains, is_fused):
    with torch.set_grad_enabled(trains), Hardware(torch.device("cpu"), precision).autocast():
        assert torch.backends.cuda.flash_sdp_enabled() == is_fused


@pytest.mark.parametrize("half", ["bf16", "fp16"])
@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_predicting_casts_the_weights_once_and_gives_them_back(architecture, half):
    model = tiny.classifier(architecture)
    data, forward = tiny.tokenized(model)[0], PackedForward(model)
    exact, _ = predict_logits(forward, data, Hardware(torch.device("cpu")))
    addresses, seen = [parameter.data_ptr() for parameter in model.parameters()], []
    linear = next(module for module in model.modules() if isinstance(module, torch.nn.Linear))
    linear.register_forward_pre_hook(lambda layer, _: seen.append(layer.weight.data))
    hardware = Hardware(torch.device("cpu"), half)
    logits, used = predict_logits(forward, data, hardware)
    assert used == half and 0 < np.abs(logits - exact).max() < 0.05
    assert len(seen) > 1
    assert {(w.data_ptr(), w.dtype) for w in seen} == {(seen[0].data_ptr(), hardware.dtype)}
    assert [parameter.data_ptr() for parameter in model.parameters()] == addresses


@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_bf16_gives_nearly_the_gradients_of_fp32(architecture):
    model = tiny.classifier(architecture, dropout=0.1).train()
    data, labels = tiny.tokenized(model, size=24)
    forward, gradients = PackedForward(model), []
    for name in ("fp32", "bf16"):
        torch.manual_seed(0)
        with Hardware(torch.device("cpu"), name).autocast():
            logits = forward.logits(forward.batch(data, np.arange(24)))
        loss = torch.nn.functional.cross_entropy(logits.float(), torch.from_numpy(labels))
        gradients.append(
            torch.cat([g.flatten() for g in torch.autograd.grad(loss, model.parameters())])
        )
    assert 0 < (gradients[0] - gradients[1]).norm() < 0.1 * gradients[0].norm()
