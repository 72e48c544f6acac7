"""From experiments to scored submissions on disk, or to a list of what they would do."""

import logging
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from harness.config import ClusterOptions
from harness.data.catalogue import Catalogue
from harness.data.download import is_present
from harness.display import percent
from harness.errors import HarnessError, first_line
from harness.files import digest, require_writable_file
from harness.models.hub.checkpoint import weights_are_cached
from harness.models.spec import ModelSpec
from harness.results.evaluation import Evaluation, Swap, results_path, scored
from harness.runs.cluster import run_on_cluster
from harness.runs.execute import Work, execute, finished_runs
from harness.runs.leaks import report_left_out
from harness.runs.plan import Experiment, Plan, plan
from harness.runs.saving import files_at_stake, model_folders, needs_saving, note_warnings
from harness.runs.store import Store
from harness.runs.training import load_target, load_training, validation_tasks
from harness.submission.cells import runs_by_cell
from harness.submission.format import Run, Submission
from harness.submission.validation import described
from harness.submission.warnings import sentences

log = logging.getLogger(__name__)


@dataclass
class Prepared:
    """One model's evaluation, with its data loaded and nothing trained yet."""

    experiment: Experiment
    # Still without runs.
    submission: Submission
    seeds: set[int]
    path: Path | None = None
    work: list[Work] = field(default_factory=list)
    # From what could not be run to why.
    failures: dict[str, Exception] = field(default_factory=dict)
    # Where --save-model keeps each training's model.
    folders: dict[Work, Path] = field(default_factory=dict)
    # Those folders, and the files in them that it writes or deletes.
    saved_files: list[Path] = field(default_factory=list)

    @property
    def keys(self) -> list[str]:
        """Of its stored trainings."""
        return [work.store.key for work in self.work]


def prepare(
    experiment: Experiment, catalogue: Catalogue, plans: Sequence[Plan] | None = None
) -> Prepared:
    """Everything that can be refused is refused here, before any training starts."""
    plans, force = plans or plan(experiment, catalogue), experiment.config.force
    model, suite = plans[0].model, experiment.suite
    prepared = Prepared(experiment, description(model, experiment), {one.seed for one in plans})
    folders = model_folders(plans, experiment.save_model)
    for one, folder in zip(plans, folders, strict=True):
        if folder:
            prepared.saved_files += [folder, *files_at_stake(folder)]
        targets = []
        for task in one.test_on:
            try:
                targets.append(load_target(task, experiment, catalogue))
            except HarnessError as error:
                prepared.failures[f"{model.name} tested on {task}"] = error
        if not targets:
            continue
        try:
            training = load_training(one, targets, experiment, catalogue)
            store = Store.find(training, catalogue.locations, force)
        except HarnessError as error:
            prepared.failures[one.title] = error
            continue
        is_saved = folder is not None and not needs_saving(folder, store, force)
        if is_saved:
            log.info("%s already holds this model.", folder)
        prepared.work.append(work := Work(store, force, None if is_saved else folder))
        if folder:
            prepared.folders[work] = folder
    if prepared.work:
        subject = suite.name if suite else plans[0].test_on[0]
        default_path = results_path(model.name, subject, _digest_of(prepared))
        prepared.path = experiment.output or default_path
        require_writable_file(prepared.path)
        if prepared.failures:
            log.warning("Some cells can't be run: %s", "; ".join(prepared.failures))
    return prepared


def carry_out(
    models: Sequence[Prepared], cluster: ClusterOptions, catalogue: Catalogue
) -> list[Evaluation]:
    """A cell that fails is reported in its evaluation, and the others go on.

    If none finishes, the first one's error is raised.
    """
    owners: dict[Work, Prepared] = {}
    for prepared in models:
        owners |= dict.fromkeys(prepared.work, prepared)
    report_left_out([work.store.training for work in owners])
    for work, error in _run(list(owners), cluster):
        owners[work].failures[work.plan.title] = error
        if len(owners) > 1:
            log.warning("%s failed; the others go on. %s", work.plan.title, first_line(error))
    evaluations = [_finish(prepared, catalogue) for prepared in models]
    if not any(evaluation.submission.runs for evaluation in evaluations):
        failures = next(prepared.failures for prepared in models if prepared.failures)
        raise next(iter(failures.values()))
    return evaluations


def description(model: ModelSpec, experiment: Experiment) -> Submission:
    """The submission, still without runs."""
    facts = {"kind": model.family.kind, "id": model.id, "revision": model.revision}
    known_facts = {name: value for name, value in facts.items() if value}
    seen = [extra.declaration for extra in experiment.extra_data]
    if model.saved.trained_on:
        seen.insert(0, f"{model.id} was trained on {' + '.join(model.saved.trained_on)}"[:300])
    if model.has_unknown_training:
        seen.insert(0, f"The pairs that the makers of {model.id} trained it on")
    entry = {"name": model.name, **experiment.entry.also_declaring(seen).changed()}
    return described(model=known_facts, search=experiment.search, **entry)


def _digest_of(prepared: Prepared) -> str:
    """A submission holds its splits' fingerprints, so its name follows the gold labels too."""
    parts: list[object] = []
    for work in prepared.work:
        targets = [(one.key, one.fingerprint) for one in work.store.training.targets]
        parts.append([work.store.key, work.plan.as_published, *targets])
    if prepared.submission.search:
        parts.append(prepared.submission.search)
    if decision := prepared.work[0].plan.model.decide.changed():
        parts.append(decision)
    return digest(parts)


def _run(all_work: Sequence[Work], cluster: ClusterOptions) -> Iterator[tuple[Work, Exception]]:
    """Run it all, yielding each piece that fails."""
    here, on_cluster = [], []
    for work in all_work:
        # API models only wait on a server, and their key and reply cache stay on this machine.
        if cluster.uses_ray and work.plan.model.family.kind != "api":
            on_cluster.append(work)
        else:
            here.append(work)
    if on_cluster:
        yield from run_on_cluster(on_cluster, cluster)
    for work in here:
        try:
            execute(work)
        except Exception as error:  # A model's own code can raise anything.
            # Its frames would keep the failed model in memory while the next one trains.
            traceback.clear_frames(error.__traceback__)
            yield work, error


def _finish(prepared: Prepared, catalogue: Catalogue) -> Evaluation:
    runs = _runs_with_every_seed(prepared)
    submission = _with_runs(prepared.submission, runs)
    failures = []
    for cell, error in prepared.failures.items():
        reason = str(error) if isinstance(error, HarnessError) else repr(error)
        failures.append(f"{cell}: {reason}")
    evaluation = scored(
        submission, catalogue, None, prepared.experiment.suite, prepared.experiment.config.split
    )
    path = prepared.path if runs else None
    if path:
        evaluation.submission.write(path)
    for work, folder in prepared.folders.items():
        if work.plan.title not in prepared.failures:
            note_warnings(folder, _warnings_about(work.plan, evaluation))
    swaps = _swaps(runs) if prepared.experiment.config.swap_check else []
    return replace(evaluation, path=path, failures=failures, swaps=swaps)


def _warnings_about(plan: Plan, evaluation: Evaluation) -> list[str]:
    """What whoever loads this training's model should be told."""
    own = tuple(sorted(plan.train_on)), plan.seed
    found = sentences(one for one in evaluation.warnings if one.run_key[2:] == own)
    for run in evaluation.submission.runs:
        point: Any = (run.details or {}).get("operating_point")
        for metric in ("precision", "recall") if point and run.key[2:] == own else ():
            reached = point[metric]
            if reached["missed"]:
                found.append(
                    f"{run.task} {run.split}: its {metric} was {percent(reached['score'])}, which "
                    f"missed the target of {percent(reached['target'])}."
                )
    return found


def _runs_with_every_seed(prepared: Prepared) -> list[Run]:
    """A mean of fewer seeds is not what was asked for. The finished ones stay in the store."""
    runs: list[Run] = []
    for work in prepared.work:
        try:
            runs += finished_runs(work)
        except HarnessError as error:  # Such as a target precision that is out of reach.
            prepared.failures[work.plan.title] = error
    experiment = prepared.experiment
    notes: dict[str, object] = {"suite": experiment.suite.name} if experiment.suite else {}
    if experiment.extra_data:
        notes["extra_train"] = [extra.declaration for extra in experiment.extra_data]
    runs = [run.noting(**notes).replace(config=experiment.recorded_config) for run in runs]

    seeds: dict[tuple[str, ...], set[int]] = {}
    for run in runs:
        seeds.setdefault((run.task, *run.train_on), set()).add(run.seed)
    return [run for run in runs if seeds[(run.task, *run.train_on)] == prepared.seeds]


def _with_runs(submission: Submission, runs: Sequence[Run]) -> Submission:
    """And with the model's size, which is known only once it has been loaded."""
    sizes = [{"parameters": run.facts.parameters} for run in runs if run.facts.parameters]
    return submission.replace(
        model={**(submission.model or {}), **(sizes[0] if sizes else {})}, runs=runs
    )


def _swaps(runs: Sequence[Run]) -> list[Swap]:
    swaps = []
    for cell, members in runs_by_cell(runs).items():
        changed = [run.details["changed_by_swap"] for run in members if run.details]
        swaps.append(Swap(cell.task, cell.train_on, fmean(changed)))
    return swaps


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


def plan_only(experiments: Sequence[Experiment], catalogue: Catalogue) -> DryRun:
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
    targets = [load_target(task, experiment, catalogue) for task in one.test_on]
    training = load_training(one, targets, experiment, catalogue)
    store = Store.find(training, catalogue.locations, force)
    if force or not any(store.folder.glob("*.json")):
        return "to run"
    return "partly done" if store.waiting() else "cached"


def _needs_weights(model: ModelSpec) -> bool:
    return model.is_on_hub and not weights_are_cached(model.id, model.revision)
