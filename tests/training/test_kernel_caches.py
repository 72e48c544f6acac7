"""oneDNN's own log shows whether it has let go of the kernel for a shape that is long past."""

import os
import subprocess
import sys

import pytest
import torch

# In a new process, since the limits are read only once.
ONE_SHAPE_BEFORE_AND_AFTER_MANY = """
import torch
from harness.training.hardware import Hardware

Hardware.choose("cpu")
weights = torch.ones(8, 8).to_mkldnn()
for rows in [777, *range(1, 100), 777]:
    torch.nn.functional.linear(torch.ones(rows, 8).to_mkldnn(), weights)
"""


def times_built(**limits):
    others = {name: value for name, value in os.environ.items() if "CACHE_CAPACITY" not in name}
    log = subprocess.run(
        [sys.executable, "-c", ONE_SHAPE_BEFORE_AND_AFTER_MANY],
        env={**others, **limits, "ONEDNN_VERBOSE": "profile_create"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    return sum("cache_miss" in line and "mb777" in line for line in log.splitlines())


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch has no oneDNN here")
def test_old_kernels_are_dropped_unless_the_user_sets_a_higher_limit():
    assert times_built() == 2
    assert times_built(ONEDNN_PRIMITIVE_CACHE_CAPACITY="1024") == 1
