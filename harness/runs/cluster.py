"""Trainings as Ray tasks. Ray schedules them, and runs one again if its worker dies.

All that it needs travels with the task, and its predictions come back as the result, so workers
need no shared disk: only the harness, and a way to the model's host.
"""

import logging
import socket
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.config import ClusterOptions
from harness.errors import HarnessError, first_line
from harness.files import atomic_writer, model_files
from harness.locations import Locations
from harness.models.protocol import Predictions
from harness.models.spec import ModelSpec
from harness.runs.execute import Work, execute
from harness.runs.saving import saving_model
from harness.runs.store import Store, uses_device
from harness.runs.training import Training

log = logging.getLogger(__name__)


_RETRIES = 3
_SECONDS_TO_CONNECT = 10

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


def run_on_cluster(
    all_work: Sequence[Work], cluster: ClusterOptions
) -> Iterator[tuple[Work, Exception]]:
    """Store the predictions on this machine, yielding each piece of work that fails."""
    # Ray prints news of dead workers on stdout, which is for results.
    with redirect_stdout(sys.stderr), _connected(cluster.ray_address) as ray:
        running = _send(ray, all_work, cluster)
        log.info("Sent %d trainings to Ray.", len(running))
        while running:
            (finished,), _ = ray.wait(list(running))
            work = running.pop(finished)
            try:
                outcome = ray.get(finished)
            except ray.exceptions.RayError as error:
                cause = getattr(error, "cause", None)
                yield work, cause if isinstance(cause, Exception) else error
                continue
            try:
                _keep(outcome, work)
            except HarnessError as error:
                yield work, error


def _send(ray: Any, all_work: Sequence[Work], cluster: ClusterOptions) -> dict[Any, Work]:
    """The unfinished work, by Ray's references to its outcomes."""
    # A worker that ends after each training frees its GPU's memory. Ray arranges that by
    # itself only for GPUs asked for here, and not through `options`.
    remote = ray.remote(max_calls=1)(work_on)
    running = {}
    files_by_source: dict[str, Any] = {}
    for work in all_work:
        store, model = work.store, work.plan.model
        if work.force:
            with store.exclusive():
                store.clear()
        if work.take_stored():
            continue
        if model.source not in files_by_source:
            files_by_source[model.source] = ray.put(local_files(model))
        order = Order(
            training=replace(store.training, targets=[*work.waiting, *work.wanted_validation()]),
            locations=None if cluster.ray_address else store.locations,
            force=work.force,
            save_model=work.save_model is not None,
        )
        task = remote.options(max_retries=_RETRIES, **_resources(ray, model, cluster))
        running[task.remote(order, files_by_source[model.source])] = work
    return running


def _keep(outcome: Outcome, work: Work) -> None:
    with work.store.exclusive():
        work.keep_all(outcome.predictions)
    if work.save_model:
        with saving_model(work.save_model) as folder:
            write_files(outcome.saved_model, folder)
    log.info("Finished %s.", work.plan.title)


@contextmanager
def _connected(address: str | None) -> Iterator[Any]:
    try:
        import ray
    except ImportError as error:
        raise HarnessError('--ray needs Ray. In the clone, run: pip install ".[ray]"') from error
    if ray.is_initialized():
        yield ray
        return
    quiet: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.ERROR}
    try:
        if address:
            _require_listening(address)
            ray.init(address, **quiet)
        else:
            ray.init("local", include_dashboard=False, **quiet)
    except (OSError, OverflowError, RuntimeError, ValueError) as error:
        raise HarnessError(
            f"Could not reach Ray at {address or 'this machine'}: {first_line(error)}. "
            "Check --ray-address against what `ray start --head` printed."
        ) from error
    try:
        yield ray
    finally:
        ray.shutdown()


def _require_listening(address: str) -> None:
    """Ray itself would go on trying for many minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if port.isdecimal():
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_CONNECT).close()


def _resources(ray: Any, model: ModelSpec, cluster: ClusterOptions) -> dict[str, float]:
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    cpus, gpus = cluster.cpus_per_training, cluster.gpus_per_training
    if not uses_device(model) or model.options.device == "cpu":
        gpus = 0
    elif gpus is None:
        gpus = 1 if any(node.get("GPU") for node in nodes) else 0
    if not any(node.get("GPU", 0) >= gpus and node.get("CPU", 0) >= cpus for node in nodes):
        shortage = f"No node has the {cpus} CPUs and {gpus} GPUs that a training asks for"
        if not cluster.ray_address:
            raise HarnessError(f"{shortage}. Lower --cpus-per-training or --gpus-per-training.")
        log.warning("%s, so it waits for one to join.", shortage)
    return {"num_cpus": cpus, "num_gpus": gpus}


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
