from pathlib import Path

import pytest

from harness.config import ModelOptions
from harness.models.protocol import Job
from harness.models.registry import resolve_model
from harness.recipe import Recipe


@pytest.fixture
def build():
    """A model as the harness makes it, before any fitting."""

    def make(reference, recipe=None, metric="weighted_f1", seed=0, **options):
        spec = resolve_model(str(reference), ModelOptions(device="cpu", **options))
        how = (spec.options, spec.prompt, recipe or Recipe(), seed, metric)
        folders = Path("run"), Path("cache").resolve()
        return spec.build(Job(spec.source, spec.revision, *how, *folders, frozen=spec.frozen))

    return make
