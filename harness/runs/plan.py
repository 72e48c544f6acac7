"""Which trainings an evaluation needs. Planning reads no data."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.data.catalogue import Catalogue
from harness.data.suite import Suite
from harness.data.task import Task
from harness.models.families import FINE_TUNED
from harness.models.registry import ModelSpec
from harness.recipe import Recipe
from harness.runs.settings import Settings

log = logging.getLogger(__name__)

_READ_WITHOUT_TRAINING = ("normalize", "max_length")


@dataclass(frozen=True)
class Plan:
    """One training, which serves every test set in its row. Tasks are named as runs name them."""

    model: ModelSpec
    train_on: Sequence[str]
    test_on: Sequence[str]
    recipe: Recipe
    metric: str
    seed: int

    @property
    def title(self) -> str:
        on = " + ".join(self.train_on) or ", ".join(self.test_on)
        return f"{self.model.name} on {on}, seed {self.seed}"


def plan(
    model: ModelSpec, settings: Settings, suite: Suite | None, catalogue: Catalogue
) -> list[Plan]:
    _warn_of_unused(model, settings)
    seeds = list(dict.fromkeys(settings.seeds))[: None if model.family.seeded else 1]
    rows = _rows(settings, suite, catalogue)
    plans = []
    if model.family.learns_from:
        for train_on, test_on in rows:
            recipe = _recipe(train_on[0], model, settings, suite)
            metric = suite.metric if suite else train_on[0].metric
            plans += [
                Plan(model, samples, _sample_names(test_on), recipe, metric, seed)
                for seed in seeds
                for samples in _training_samples(train_on)
            ]
        return plans
    # With no training, each test set is predicted once, whatever rows it stands in.
    by_recipe: dict[Recipe, list[Task]] = {}
    for task in {task.name: task for _, test_on in rows for task in test_on}.values():
        by_recipe.setdefault(_recipe(task, model, settings, suite), []).append(task)
    return [
        Plan(model, [], _sample_names(tasks), recipe, "", seed)
        for seed in seeds
        for recipe, tasks in by_recipe.items()
    ]


def _rows(
    settings: Settings, suite: Suite | None, catalogue: Catalogue
) -> list[tuple[list[Task], list[Task]]]:
    def resolve(references: Sequence[str | Path]) -> list[Task]:
        tasks = [catalogue.resolve(reference) for reference in references]
        return list({task.name: task for task in tasks}.values())

    if suite:
        return [(resolve(train_on), resolve(test_on)) for train_on, test_on in suite.rows]
    tests, sources = resolve(settings.tasks or ["bnpc"]), resolve(settings.train_on)
    if sources:
        return [(sources, tests)]
    return [(resolve([task.subset_of or task.name]), [task]) for task in tests]


def _sample_names(tasks: Sequence[Task]) -> list[str]:
    return [name for task in tasks for name in task.sample_names]


def _training_samples(tasks: Sequence[Task]) -> list[list[str]]:
    """One training for each sample. Combined tasks go through their samples in step."""
    return [
        [task.sample_names[number % task.samples] for task in tasks]
        for number in range(max(task.samples for task in tasks))
    ]


def _recipe(task: Task, model: ModelSpec, settings: Settings, suite: Suite | None) -> Recipe:
    recipe = replace(task.recipe, normalize=task.recipe.normalize and model.family.normalizes)
    recipe = replace(recipe, **{**(suite.recipe if suite else {}), **settings.recipe})
    if model.family == FINE_TUNED or model.factory:
        return recipe
    # What a model never reads must not make its stored predictions look different.
    return Recipe(**{name: getattr(recipe, name) for name in _READ_WITHOUT_TRAINING})


def _warn_of_unused(model: ModelSpec, settings: Settings) -> None:
    unused = [name for name in settings.recipe if name not in _READ_WITHOUT_TRAINING]
    if unused and model.family != FINE_TUNED and not model.factory:
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in unused)
        log.warning(
            "%s is not being fine-tuned (--mode finetune), so it ignores %s.", model.name, flags
        )
    if settings.train_on and not model.family.learns_from:
        log.warning("%s uses no training data, so it ignores --train-on.", model.name)
    if len(set(settings.seeds)) > 1 and not model.family.seeded:
        log.info("%s has no randomness, so one seed is run.", model.name)
