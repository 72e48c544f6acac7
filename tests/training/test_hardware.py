"""The choice of precision, on hardware that is described and not present."""

import numpy as np
import pytest
import torch

from harness.training.forward import PackedForward
from harness.training.hardware import Hardware
from tests import tiny


@pytest.mark.parametrize(
    ("kernels", "has_bf16", "precision"),
    [("AVX512", True, "bf16"), ("AVX512", False, "fp32"), ("AVX2", False, "fp32")],
)
def test_a_cpu_gets_bf16_only_if_it_has_it(monkeypatch, kernels, has_bf16, precision):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: kernels)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_bf16})
    assert Hardware.choose("cpu").precision == precision


def test_a_gpu_without_bf16_steps_down_with_a_message(monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation
    )
    assert Hardware.choose() == Hardware(torch.device("cuda"), "fp32")
    assert "no bf16" in caplog.text


@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_bf16_gives_nearly_the_gradients_of_fp32(architecture):
    model = tiny.classifier(architecture, dropout=0.1).train()
    data, labels = tiny.tokenized(model, size=24)
    forward, gradients = PackedForward(model), []
    for precision in ("fp32", "bf16"):
        torch.manual_seed(0)
        with Hardware(torch.device("cpu"), precision).autocast():
            logits = forward.logits(forward.batch(data, np.arange(24)))
        loss = torch.nn.functional.cross_entropy(logits.float(), torch.from_numpy(labels))
        gradients.append(
            torch.cat([g.flatten() for g in torch.autograd.grad(loss, model.parameters())])
        )
    assert 0 < (gradients[0] - gradients[1]).norm() < 0.1 * gradients[0].norm()
