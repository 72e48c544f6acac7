"""A plan with its data: all that a worker needs, and no test label."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from harness.config import SplitName
from harness.data.catalogue import Catalogue
from harness.data.overlap import PairSet
from harness.data.sampling import stratified_sample
from harness.data.split import Pair, Split, concatenate
from harness.errors import HarnessError
from harness.files import digest, file_sha256
from harness.models.spec import ModelSpec
from harness.runs.extra_data import ExtraData
from harness.runs.plan import Experiment, Plan
from harness.submission.cells import joined_validation

log = logging.getLogger(__name__)

# Raise it when a change to the code changes predictions, so that stored ones are not reused.
METHOD_VERSION = 3
_NO_PAIRS = Split([], np.zeros(0, np.int64))
# The model options that say where and how fast a model runs, and not what it answers. A store
# tells precisions apart by itself, and what --recipe decides is in the key already.
_OPTIONS_OUTSIDE_KEY = (
    "recipe",
    "device",
    "precision",
    "fast_path",
    "trust_remote_code",
    "concurrency",
    "timeout",
    "retries",
)
_OPTIONS_NAMING_FILES = ("prompt", "vectors")


@dataclass(frozen=True)
class Target:
    """Pairs to predict."""

    task: str
    task_version: int
    split: SplitName
    fingerprint: str
    pairs: Sequence[Pair]
    # Set where --limit left pairs out.
    ids: Sequence[int] | None = None
    # Also predict each pair the other way round, to count the answers that change.
    swap_check: bool = False

    @cached_property
    def key(self) -> str:
        """Predictions depend on the text alone, so they outlive a corrected gold label."""
        return digest({"pairs": self.pairs, "swap_check": self.swap_check})


@dataclass(frozen=True)
class ValidationSet:
    """The validation pairs whose scores a run keeps, and on which a decision is fitted."""

    tasks: Sequence[str]
    target: Target
    split: Split


@dataclass(frozen=True)
class Training:
    plan: Plan
    # Empty where the model doesn't learn from that split.
    train: Split
    validation: Split
    # Whether --limit left out any of those pairs.
    sampled: bool
    targets: Sequence[Target]
    # With --train-size, how many of the task's own pairs `train` holds.
    train_size: int | None = None
    # By the tested task, for those that have one.
    validation_sets: Mapping[str, ValidationSet] = field(default_factory=dict)
    # How many test pairs were taken out of "train", "validation" and "extra_train".
    left_out: Mapping[str, int] = field(default_factory=dict)
    # The names of what --extra-train added to `train`.
    extra_names: Sequence[str] = ()
    # How many validation pairs were taken out of that.
    validation_left_out: int = 0

    @property
    def data_names(self) -> list[str]:
        """Of all that the model learns from, or has its decision fitted on."""
        names = [*self.plan.train_on, *self.extra_names]
        for one in self.validation_sets.values() if self.plan.model.decide.is_asked else ():
            names += [f"{task} validation" for task in one.tasks if task not in names]
        return names

    @property
    def validation_targets(self) -> list[Target]:
        return [one.target for one in self.validation_sets.values()]

    @cached_property
    def key(self) -> str:
        """All that decides what is learnt. The device is recorded, but is not part of it."""
        plan = self.plan
        data = [self.train.fingerprint, self.validation.fingerprint]
        recipe = dict(plan.recipe)
        parts = [METHOD_VERSION, plan.model.identity, data, recipe, plan.metric, plan.seed]
        if options := _plugin_options(plan.model):
            parts.append(options)
        return digest(parts)

    def of_model(self, model: ModelSpec) -> "Training":
        return replace(self, plan=replace(self.plan, model=model))


def _plugin_options(model: ModelSpec) -> dict[str, Any]:
    """Nothing says which options a user's own model reads, so each that is set counts."""
    if not model.factory:
        return {}
    options = {}
    for name, value in model.options.changed().items():
        if name in _OPTIONS_NAMING_FILES and Path(value).is_file():
            options[name] = file_sha256(Path(value))
        elif name not in _OPTIONS_OUTSIDE_KEY:
            options[name] = value
    return options


def load_training(
    plan: Plan, targets: Sequence[Target], experiment: Experiment, catalogue: Catalogue
) -> Training:
    tested = plan.test_on if plan.model.decide.is_asked else [target.task for target in targets]
    needs_test_pairs = experiment.extra_data or not plan.as_published
    test_tasks = [*plan.train_on, *tested] if needs_test_pairs else []
    test_pairs = PairSet.of_test_splits(test_tasks, catalogue)
    unwanted = PairSet() if plan.as_published else test_pairs
    splits, left_out, sampled = dict.fromkeys(("train", "validation"), _NO_PAIRS), {}, False
    for name in plan.model.family.learns_from:
        clean, left_out[name] = _split_to_learn_from(plan, name, unwanted, catalogue)
        splits[name], ids = _limited(clean, experiment.config.limit)
        sampled = sampled or ids is not None
    sets = _validation_sets(plan, tested, experiment.config.limit, unwanted, catalogue)
    training = Training(
        plan, splits["train"], splits["validation"], sampled, targets, None, sets, left_out
    )
    return _with_extra_data(
        _of_size(training, experiment.train_size), experiment.extra_data, test_pairs
    )


def _of_size(training: Training, size: int | None) -> Training:
    """A larger sample holds every smaller one of its seed. Validation and test stay whole."""
    if not size:
        return training
    sample = training.train.take(stratified_sample(training.train, size, training.plan.seed))
    sampled = training.sampled or len(sample) < len(training.train)
    return replace(training, train=sample, sampled=sampled, train_size=len(sample))


def _with_extra_data(
    training: Training, extra_data: Sequence[ExtraData], test_pairs: PairSet
) -> Training:
    if not extra_data:
        return training
    splits, count, in_validation = [training.train], 0, 0
    # Whatever is chosen on validation would be chosen by memory.
    validations = [training.validation, *(one.split for one in training.validation_sets.values())]
    validation_pairs = PairSet(list(chain.from_iterable(one.pairs for one in validations)))
    for extra in extra_data:
        clean = extra.split.take(test_pairs.ids_of_others(extra.split.pairs))
        if training.train.fingerprint in (extra.split.fingerprint, clean.fingerprint):
            raise HarnessError(
                f"{extra.name} is what {training.plan.model.name} is trained on anyway. Leave it "
                "out of --extra-train."
            )
        splits.append(clean.take(validation_pairs.ids_of_others(clean.pairs)))
        count += len(extra.split) - len(clean)
        in_validation += len(clean) - len(splits[-1])
    left_out = {**training.left_out, "extra_train": count}
    names = [extra.name for extra in extra_data]
    return replace(
        training,
        train=concatenate(splits),
        left_out=left_out,
        extra_names=names,
        validation_left_out=in_validation,
    )


def validation_tasks(plan: Plan, tested: str, catalogue: Catalogue) -> list[str]:
    """What was trained on, or else the tested task. None, unless each has a validation split."""
    tasks = list(plan.train_on) or [catalogue.task(tested).subset_of or tested]
    return tasks if all("validation" in catalogue.task(task).splits for task in tasks) else []


def _validation_sets(
    plan: Plan, tested: Sequence[str], limit: int | None, unwanted: PairSet, catalogue: Catalogue
) -> dict[str, ValidationSet]:
    """A model that needs no validation split still runs without one."""
    by_tasks: dict[tuple[str, ...], ValidationSet] = {}
    found, decide = {}, plan.model.decide
    for task in tested:
        tasks = tuple(validation_tasks(plan, task, catalogue))
        try:
            if tasks and tasks not in by_tasks:
                by_tasks[tasks] = _validation_set(tasks, limit, unwanted, catalogue)
        except HarnessError as error:
            if decide.is_asked:
                raise
            log.info("No validation scores will be kept. %s", error)
        if tasks in by_tasks:
            found[task] = by_tasks[tasks]
        elif decide.is_asked:
            raise HarnessError(
                f"{decide.flags} needs a validation split, and {' + '.join(plan.train_on) or task} "
                "has none. Give it one in a task file, or use a task that has one."
            )
    return found


def _validation_set(
    tasks: Sequence[str], limit: int | None, unwanted: PairSet, catalogue: Catalogue
) -> ValidationSet:
    whole, title = joined_validation(tasks, catalogue), " + ".join(tasks)
    if whole.hidden:
        raise HarnessError(f"The validation split of {title} has hidden labels (-1). Label it.")
    sample, ids = _clean_sample(whole, unwanted, limit, f"The validation split of {title}")
    version = catalogue.task(tasks[0]).version
    target = Target(title, version, "validation", whole.fingerprint, sample.pairs, ids)
    return ValidationSet(list(tasks), target, sample)


def load_target(task: str, experiment: Experiment, catalogue: Catalogue) -> Target:
    config = experiment.config
    whole = catalogue.split(task, config.split)
    unwanted = PairSet.of_test_splits([task] if experiment.is_trial else [], catalogue)
    sample, ids = _clean_sample(whole, unwanted, config.limit, f"{task} {config.split}")
    return Target(
        task=task,
        task_version=catalogue.task(task).version,
        split=config.split,
        fingerprint=whole.fingerprint,
        pairs=sample.pairs,
        ids=ids,
        swap_check=config.swap_check,
    )


def _clean_sample(
    whole: Split, unwanted: PairSet, limit: int | None, title: str
) -> tuple[Split, list[int] | None]:
    """As `_limited` gives it, of the pairs that are not unwanted."""
    clean_ids = _ids_outside_test(whole, unwanted, title)
    if len(clean_ids) == len(whole):
        return _limited(whole, limit)
    sample, places = _limited(whole.take(clean_ids), limit)
    return sample, [clean_ids[at] for at in places or range(len(sample))]


def _limited(split: Split, limit: int | None) -> tuple[Split, list[int] | None]:
    """A sample and its pairs' ids, or the whole split and None."""
    if limit is None or limit >= len(split):
        return split, None
    ids = stratified_sample(split, limit)
    return split.take(ids), ids


def _split_to_learn_from(
    plan: Plan, name: str, unwanted: PairSet, catalogue: Catalogue
) -> tuple[Split, int]:
    """And how many test pairs were taken out of it."""
    whole = concatenate([catalogue.split(task, name) for task in plan.train_on])
    title = f"The {name} split of {' + '.join(plan.train_on)}"
    if whole.hidden:
        raise HarnessError(
            f"{title} has hidden labels (-1), so nothing can be learnt from it. Label those rows "
            "or remove them."
        )
    if len(set(whole.labels.tolist())) < 2:
        raise HarnessError(
            f"{title} has only the label {whole.labels[0]}, and learning needs both. For a corpus "
            "of paraphrases alone, set `negatives_from` in a task file."
        )
    ids = _ids_outside_test(whole, unwanted, title)
    return whole.take(ids), len(whole) - len(ids)


def _ids_outside_test(split: Split, test_pairs: PairSet, title: str) -> list[int]:
    ids = test_pairs.ids_of_others(split.pairs)
    if set(split.labels[ids].tolist()) != set(split.labels.tolist()):
        raise HarnessError(
            f"{title} repeats the test split: {len(split) - len(ids):,} of its {len(split):,} "
            "pairs are test pairs, and too few are left to learn from. Give it pairs of its own."
        )
    return ids
