"""What an evaluation would do, found without downloading data or weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from harness.data.catalogue import Catalogue
from harness.data.download import is_present
from harness.models.hub.checkpoint import weights_are_cached
from harness.models.spec import ModelSpec
from harness.runs.plan import Experiment, Plan, plan
from harness.runs.store import Store
from harness.runs.training import load_target, load_training, validation_tasks


@dataclass(frozen=True)
class PlannedTraining:
    model: str
    train_on: Sequence[str]
    test_on: Sequence[str]
    seed: int
    # "cached", "partly done", "to run" or "needs a download".
    state: str
    train_size: int | None = None


@dataclass(frozen=True)
class DryRun:
    trainings: Sequence[PlannedTraining]
    # From a file or a model to where it comes from.
    downloads: dict[str, str]


def dry_run(experiments: Sequence[Experiment], catalogue: Catalogue) -> DryRun:
    trainings = []
    downloads: dict[str, str] = {}
    for experiment in experiments:
        model = experiment.model
        for one in plan(experiment, catalogue):
            absent = _absent_data(one, experiment.config.split, catalogue)
            state = "needs a download" if absent else _state(one, experiment, catalogue)
            downloads |= absent
            if state != "cached" and _needs_weights(model):
                downloads[model.id] = f"https://huggingface.co/{model.id}"
            trainings.append(
                PlannedTraining(
                    model.name, one.train_on, one.test_on, one.seed, state, experiment.train_size
                )
            )
    return DryRun(trainings, downloads)


def _absent_data(one: Plan, test_split: str, catalogue: Catalogue) -> dict[str, str]:
    needed = list(product(one.train_on, one.model.family.learns_from))
    needed += [(task, test_split) for task in one.test_on]
    if not one.as_published:
        needed += [(task, "test") for task in one.train_on if "test" in catalogue.task(task).splits]
    for task in one.test_on:
        needed += [(name, "validation") for name in validation_tasks(one, task, catalogue)]
    absent = {}
    for task, split in needed:
        for file in catalogue.pinned_files(task, [split]):
            if not is_present(file, catalogue.locations):
                absent[file.path] = file.url
        hub = catalogue.task(task).hub
        if hub and not Path(hub.dataset).exists():
            absent[hub.dataset] = "the Hub, unless datasets has it cached"
    return absent


def _state(one: Plan, experiment: Experiment, catalogue: Catalogue) -> str:
    force = experiment.config.force
    targets = [load_target(task, experiment.config, catalogue) for task in one.test_on]
    training = load_training(one, targets, experiment, catalogue)
    store = Store.find(training, catalogue.locations, force)
    if force or not any(store.folder.glob("*.json")):
        return "to run"
    return "partly done" if store.waiting() else "cached"


def _needs_weights(model: ModelSpec) -> bool:
    return model.is_on_hub and not weights_are_cached(model.id, model.revision)
