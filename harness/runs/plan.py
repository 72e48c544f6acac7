"""Which trainings an evaluation needs. Planning reads no data."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.config import Config, EntryOptions
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, follows_written_recipe, resolve_suite
from harness.data.task import Task
from harness.errors import HarnessError, UsageError
from harness.models.llm.prompt import Prompt
from harness.models.spec import ModelSpec
from harness.options import Reference, References, several
from harness.recipe import Recipe
from harness.runs.extra_data import ExtraData
from harness.scoring.metrics import to_maximise
from harness.submission.format import Trial

log = logging.getLogger(__name__)

DEFAULT_TASK = "bnpc"


@dataclass(frozen=True)
class Experiment:
    """One model's evaluation: what was asked for, and where its results go."""

    model: ModelSpec
    config: Config
    # The config's suite, as `resolve_suite` gives it, and its `extra_train`.
    suite: Suite | None = None
    extra_data: Sequence[ExtraData] = ()
    entry: EntryOptions = field(default_factory=EntryOptions)
    # By default, a file in ./results/.
    output: Path | None = None
    save_model: Path | None = None
    # The trials that chose the recipe.
    search: Sequence[Trial] | None = None
    # Its scores choose a recipe, so test pairs are left out of those that it is scored on.
    is_trial: bool = False

    @property
    def train_size(self) -> int | None:
        """A learning curve is an experiment for each size."""
        return self.config.train_size[0] if self.config.train_size else None

    @property
    def recorded_config(self) -> Config | None:
        """No command can name an object of the user's own."""
        if self.model.instance:
            return None
        revision = self.model.revision if self.model.is_on_hub else None
        return self.config.replace(model=self.model.id, revision=revision).for_publishing()


def configure(
    options: Mapping[str, Any],
    catalogue: Catalogue,
    task: References = None,
    train_on: References = None,
    suite: Reference | None = None,
) -> tuple[Config, Suite | None]:
    """From a function's arguments. The catalogue then knows the tasks by the config's names."""
    tested, trained = (
        [catalogue.resolve(one).name for one in several(given)] for given in (task, train_on)
    )
    found = resolve_suite(suite, catalogue, trained) if suite else None
    if found and (tested or (trained and found.transfer)):
        flags = "--task and --train-on" if found.transfer else "--task"
        raise HarnessError(f"A suite names its own tasks. Leave out {flags}.")
    named = {"task": tested, "train_on": trained, "suite": found and found.name}
    return Config.of({**options, **named}), found


@dataclass(frozen=True)
class Plan:
    """One training, which serves every test set in its row. Tasks are named as runs name them."""

    model: ModelSpec
    train_on: Sequence[str]
    test_on: Sequence[str]
    recipe: Recipe
    # What checkpoints and thresholds are chosen by. Higher is better in it.
    metric: str
    seed: int
    # What tells it from the model's other trainings in one command, such as a trial's settings.
    label: str = ""
    # Whether test pairs stay in the task's train and validation splits, as they did for its paper.
    as_published: bool = False

    @property
    def title(self) -> str:
        tasks = " + ".join(self.train_on) or ", ".join(self.test_on)
        title = f"{self.model.name} on {tasks}, seed {self.seed}"
        return f"{title}, {self.label}" if self.label else title


@dataclass(frozen=True)
class _Row:
    """A row of the matrix of training sets by test sets."""

    train_on: Sequence[Task]
    test_on: Sequence[Task]


def plan(experiment: Experiment, catalogue: Catalogue) -> list[Plan]:
    model, rows = experiment.model, _rows(experiment, catalogue)
    if experiment.config.seeds > 1 and not model.family.seeded:
        log.info("%s has no randomness, so one seed is run.", model.name)
        experiment = replace(experiment, config=experiment.config.replace(seeds=1))
    learning = [row for row in rows if _learns_in(row, model, experiment)]
    others = [row for row in rows if row not in learning]
    plans = _plans_with_training(model, learning, experiment)
    plans += _plans_without_training(model.without_threshold(), others, experiment)
    if experiment.train_size:
        plans = [replace(one, label=f"train size {experiment.train_size}") for one in plans]
    if model.options.recipe == "paper" or (experiment.suite and experiment.suite.paper):
        plans = [replace(one, as_published=True) for one in plans]
    return _with_prompt_languages(plans, catalogue)


def _learns_in(row: _Row, model: ModelSpec, experiment: Experiment) -> bool:
    """A model that has a verdict of its own gives that, where no pairs can set its threshold."""
    if model.family.learns_from != ("validation",) or not model.family.has_verdict:
        return bool(model.family.learns_from)
    if experiment.config.train_on:
        return True
    return bool(row.train_on) and all("validation" in task.splits for task in row.train_on)


def _with_prompt_languages(plans: Sequence[Plan], catalogue: Catalogue) -> list[Plan]:
    """A prompt names the language of its pairs, so each wording of it is a plan of its own."""
    divided = []
    for whole in plans:
        tasks_by_prompt: dict[Prompt | None, list[str]] = {}
        for name in whole.test_on:
            prompt = whole.model.prompt
            prompt = prompt and prompt.in_language(catalogue.task(name).language)
            tasks_by_prompt.setdefault(prompt, []).append(name)
        for prompt, names in tasks_by_prompt.items():
            divided.append(replace(whole, model=replace(whole.model, prompt=prompt), test_on=names))
    return divided


def _plans_with_training(
    model: ModelSpec, rows: Sequence[_Row], experiment: Experiment
) -> list[Plan]:
    suite = experiment.suite
    if rows and suite and suite.has_one_training and not suite.train_on:
        raise UsageError(
            f"The tasks of {suite.name} are only for testing, and {model.name} learns from data. "
            "Say where with --train-on, as in `--train-on mrpc`."
        )
    plans = []
    for row in rows:
        recipe = _recipe(row.train_on[0], model, experiment)
        if model.family.is_fine_tuned:
            model.require_encoder(recipe.encoder)
        # A suite that only tests has no say in how a model is chosen.
        chooser = suite if suite and suite.training != "elsewhere" else row.train_on[0]
        metric = to_maximise(chooser.metric)
        for seed in experiment.config.each_seed:
            for samples in _training_samples(row.train_on):
                plans.append(Plan(model, samples, _sample_names(row.test_on), recipe, metric, seed))
    return plans


def _plans_without_training(
    model: ModelSpec, rows: Sequence[_Row], experiment: Experiment
) -> list[Plan]:
    """Each test set is predicted once, whatever rows it stands in."""
    tasks_by_recipe: dict[Recipe, list[Task]] = {}
    for row in rows:
        for task in row.test_on:
            tasks = tasks_by_recipe.setdefault(_recipe(task, model, experiment), [])
            if task not in tasks:
                tasks.append(task)
    plans = []
    for seed in experiment.config.each_seed:
        for recipe, tasks in tasks_by_recipe.items():
            plans.append(Plan(model, [], _sample_names(tasks), recipe, metric="", seed=seed))
    return plans


def _rows(experiment: Experiment, catalogue: Catalogue) -> list[_Row]:
    def resolve(references: Sequence[str]) -> list[Task]:
        tasks = [catalogue.resolve(reference) for reference in references]
        return list({task.name: task for task in tasks}.values())

    if experiment.suite:
        return [_Row(resolve(train), resolve(test)) for train, test in experiment.suite.rows]
    test_on = resolve(experiment.config.task or [DEFAULT_TASK])
    if experiment.config.train_on:
        return [_Row(resolve(experiment.config.train_on), test_on)]
    return [_Row(resolve([task.subset_of or task.name]), [task]) for task in test_on]


def _sample_names(tasks: Sequence[Task]) -> list[str]:
    names = []
    for task in tasks:
        names += task.sample_names
    return names


def _training_samples(tasks: Sequence[Task]) -> list[list[str]]:
    """One training for each sample. Combined tasks go through their samples in step."""
    trainings = []
    for number in range(max(task.samples for task in tasks)):
        trainings.append([task.sample_names[number % task.samples] for task in tasks])
    return trainings


def _reads_whole_recipe(model: ModelSpec) -> bool:
    return model.family.is_fine_tuned or model.factory is not None


def _recipe(task: Task, model: ModelSpec, experiment: Experiment) -> Recipe:
    """The task's, changed by the suite, then by how a saved model was trained, then by the user."""
    recipe = task.recipe.replace(normalize=task.recipe.normalize and model.family.normalizes)
    if experiment.suite:
        recipe = recipe.with_changes(experiment.suite.recipe.given())
    default = "paper" if follows_written_recipe(task, experiment.suite) else "standard"
    if model.family.is_fine_tuned and (model.options.recipe or default) == "standard":
        recipe = recipe.as_standard()
    if not _reads_whole_recipe(model):
        # Only a model that was trained so is asked both ways round.
        recipe = recipe.replace(both_orders=False)
    if not model.family.is_fine_tuned:
        recipe = recipe.replace(**model.preprocessing)
    recipe = recipe.with_changes(experiment.config.recipe_changes)
    # What a model never reads must not make its stored predictions look different.
    return recipe if _reads_whole_recipe(model) else Recipe(**recipe.preprocessing)
