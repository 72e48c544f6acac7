"""What a cluster's worker is sent, does, and sends back.

All that it needs travels with the task, and its predictions come back as the result, so workers
need no shared disk: only the harness, and a way to the model's host.
"""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from harness.files import atomic_writer
from harness.locations import Locations
from harness.models.hub.checkpoint import model_files
from harness.models.protocol import Predictions
from harness.models.spec import ModelSpec
from harness.runs.execute import Work, execute
from harness.runs.store import Store
from harness.runs.training import Training

# Contents by relative path.
Files = Mapping[str, bytes]
# Where files are put on a worker.
_MODEL, _VECTORS, _SAVED = "model", "vectors", "saved"


@dataclass(frozen=True)
class Order:
    training: Training
    # A cluster started on the user's machine shares its cache, so its trainings resume as others
    # do. Any other worker has a cache of its own.
    locations: Locations | None
    force: bool
    save_model: bool


@dataclass(frozen=True)
class Outcome:
    # By the targets' keys.
    predictions: Mapping[str, Predictions]
    saved_model: Files


def local_files(model: ModelSpec) -> Files:
    """What the model reads from this machine's disk."""
    if Path(model.source).is_absolute() and not model.factory:
        files = _read_model(Path(model.source))
        return {f"{_MODEL}/{name}": content for name, content in files.items()}
    if model.revision and model.options.vectors:
        vectors = Path(model.options.vectors)
        return {f"{_VECTORS}{vectors.suffix}": vectors.read_bytes()}
    return {}


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        with atomic_writer(folder / name) as stream:
            stream.write(content)


def work_on(order: Order, files: Files) -> Outcome:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_files(files, folder)
        training = order.training.of_model(_reading_from(folder, order.training.plan.model))
        store = Store.find(training, order.locations or Locations.resolve(), order.force)
        work = Work(store, order.force, folder / _SAVED if order.save_model else None)
        execute(work)
        return Outcome(work.finished, _read_model(folder / _SAVED))


def _reading_from(folder: Path, model: ModelSpec) -> ModelSpec:
    """The model, with the copies of its local files in place of the originals."""
    if (folder / _MODEL).exists():
        model = replace(model, source=str(folder / _MODEL))
    for vectors in folder.glob(f"{_VECTORS}*"):
        model = replace(model, options=model.options.replace(vectors=str(vectors)))
    return model


def _read_model(folder: Path) -> Files:
    return {name: path.read_bytes() for name, path in model_files(folder).items()}
