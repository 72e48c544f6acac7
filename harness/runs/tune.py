"""`harness tune`: each trial is an ordinary run on validation, and the best is tested once."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from statistics import fmean
from typing import Any

from harness import config
from harness.config import MAX_TRIALS, ClusterOptions, DecisionOptions, EntryOptions, SearchOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.outputs import check_outputs
from harness.data.sampling import shuffle_key
from harness.data.task import without_sample
from harness.errors import UsageError
from harness.files import require_writable_file
from harness.keywords import takes
from harness.models.protocol import Model
from harness.models.registry import resolve_model
from harness.options import Reference, References, optional_path
from harness.recipe import RecipeChanges, RecipeOptions
from harness.results.evaluation import Evaluation
from harness.results.scores import rounded, tally
from harness.runs.experiments import Prepared, carry_out, description, prepare
from harness.runs.extra_data import read_extra_data
from harness.runs.plan import Experiment, Plan, configure, plan
from harness.runs.saving import model_folders
from harness.runs.unused_flags import refuse_unused_flags
from harness.scoring.metrics import to_maximise
from harness.submission.cells import runs_by_cell
from harness.submission.format import Trial
from harness.submission.settings import named_by_differences

log = logging.getLogger(__name__)


_LONGEST_FAILURE = 500

# The values to try, by the recipe's fields.
Grid = Mapping[str, Sequence[Any]]


@dataclass(frozen=True, repr=False)
class TunedEvaluation(Evaluation):
    """What `tune` returns: the winner's evaluation."""

    @property
    def trials(self) -> list[dict[str, Any]]:
        """From the best validation score down, each named by what differs."""
        search = self.submission.search or []
        names = trial_names([trial["settings"] for trial in search])
        return [{"name": name, **trial} for name, trial in zip(names, search, strict=True)]


@takes(config.TUNE)
def tune(
    model: Reference | Model,
    task: References = None,
    *,
    train_on: References = None,
    suite: Reference | None = None,
    output: Reference | None = None,
    save_model: Reference | None = None,
    **options: Any,
) -> TunedEvaluation:
    """Try recipes on validation, and then evaluate the best one as `evaluate` does.

    Give a list for each of the recipe's keywords to vary, as in `learning_rate=[1e-5, 3e-5]`.
    `trials` samples that grid, and `seeds` is for the winner. The result has `.trials`.
    """
    cluster, grid = ClusterOptions.of(options), RecipeOptions.among(options)
    catalogue = open_catalogue(options, task)
    asked, chosen_suite = configure(
        {**options, **dict.fromkeys(grid)}, catalogue, task, train_on, suite
    )
    recipes = recipes_to_try(grid, SearchOptions.of(options).trials, asked.seed)
    # Each of its settings is the grid's largest, so it has LoRA if any recipe does.
    largest = asked.replace(**{name: max(one[name] for one in recipes) for name in recipes[0]})
    spec = resolve_model(model, largest.model_options, DecisionOptions.of(options))
    refuse_unused_flags([spec], largest, chosen_suite, cluster)
    experiment = Experiment(
        spec,
        asked.replace(mode=spec.options.mode),
        chosen_suite,
        read_extra_data(asked, catalogue),
        EntryOptions.of(options),
        optional_path(output),
        optional_path(save_model),
    )
    _require_possible(experiment, catalogue)
    inputs = [model, asked.prompt, asked.vectors, suite, *(asked.extra_train or [])]
    check_outputs({"--output": experiment.output}, inputs, catalogue)

    trials = Search(experiment, catalogue).run(recipes, cluster)

    chosen = experiment.config.replace(**trials[0]["settings"])
    winner = prepare(replace(experiment, config=chosen, search=trials), catalogue)
    # The search has just trained the first seed, and only its predictions on test are wanted.
    winner.work = [
        replace(one, force=one.force and one.plan.seed != asked.seed) for one in winner.work
    ]
    outputs = {"--output": experiment.output, "--save-model": winner.saved_files}
    check_outputs(outputs, inputs, catalogue)
    (evaluation,) = carry_out([winner], cluster, catalogue)
    for failure in evaluation.failures:
        log.error("%s", failure)
    return TunedEvaluation(**vars(evaluation))


def _require_possible(experiment: Experiment, catalogue: Catalogue) -> None:
    """Refuse now what would fail after the search, as far as that needs no look at test."""
    description(experiment.model, experiment)
    plans = plan(experiment, catalogue)
    model_folders(plans, experiment.save_model)
    for one in plans:
        for task in one.test_on:
            catalogue.task(task).source(experiment.config.split)
    if experiment.output:
        require_writable_file(experiment.output)


def recipes_to_try(grid: Grid, trials: int | None, seed: int) -> list[RecipeChanges]:
    """In the grid's order: by each field's name, and then from its smallest value up."""
    from sklearn.model_selection import ParameterGrid

    axes = {name: sorted(set(values)) for name, values in grid.items() if values}
    for name, values in axes.items():
        for value in values:
            RecipeOptions.of({name: value})
    size = math.prod(map(len, axes.values()))
    if size == 1:
        raise UsageError(
            "There is nothing to choose between. Repeat a recipe flag, as in --learning-rate 1e-5 "
            "--learning-rate 3e-5, or use `harness evaluate`."
        )
    if trials is None and size > MAX_TRIALS:
        raise UsageError(
            f"The grid has {size:,} recipes, over the limit of {MAX_TRIALS:,}. Sample it with "
            "--trials."
        )
    if trials and trials > size:
        log.info("The grid has only %d recipes, so each is tried once.", size)
    numbers = _drawn(size, trials, seed) if trials and trials < size else range(size)
    # It finds a recipe by its number without listing the grid, which can be vast.
    recipes = ParameterGrid(axes)
    return [dict(sorted(recipes[number].items())) for number in numbers]


def _drawn(size: int, wanted: int, seed: int) -> list[int]:
    """A larger draw holds every smaller one, so raising --trials reuses the finished trials."""
    numbers: set[int] = set()
    for attempt in count():
        numbers.add(int.from_bytes(shuffle_key(seed, attempt)) % size)
        if len(numbers) == wanted:
            break
    return sorted(numbers)


def trial_names(recipes: Sequence[RecipeChanges]) -> list[str]:
    return [name or "the only trial" for name in named_by_differences(recipes)]


@dataclass(frozen=True)
class Search:
    # The winner's. Each trial has its first seed, and a recipe of its own.
    experiment: Experiment
    catalogue: Catalogue

    def run(self, recipes: Sequence[RecipeChanges], cluster: ClusterOptions) -> list[Trial]:
        """The winner first, and failed trials last. Of equal scores, the earlier recipe wins."""
        names = trial_names(recipes)
        prepared = [
            self._prepare(recipe, name) for recipe, name in zip(recipes, names, strict=True)
        ]
        evaluations = carry_out(prepared, cluster, self.catalogue)
        trials = list(map(self._record, recipes, evaluations))
        if all(trial["score"] is None for trial in trials):
            raise next(iter(prepared[0].failures.values()))
        for trial, name in zip(trials, names, strict=True):
            if trial["failure"]:
                log.warning("The trial with %s has no score. %s", name, trial["failure"])
        trials.sort(key=lambda trial: math.inf if trial["score"] is None else -trial["score"])
        trials[0]["chosen"] = True
        return trials

    def _trial(self, recipe: RecipeChanges) -> Experiment:
        winner = self.experiment
        # A target precision is met by the winner alone, and plays no part in choosing it.
        model = replace(winner.model, decide=DecisionOptions())
        config = winner.config.replace(**recipe, seeds=1, split="validation")
        return Experiment(model, config, winner.suite, winner.extra_data, is_trial=True)

    def _plans(self, recipe: RecipeChanges) -> list[Plan]:
        """The winner's trainings, each scored where its checkpoint and threshold are chosen."""
        plans: dict[tuple[str, ...], Plan] = {}
        for one in plan(self._trial(recipe), self.catalogue):
            whole_tasks = [self.catalogue.task(task).subset_of or task for task in one.test_on]
            scored_on = tuple(one.train_on or dict.fromkeys(whole_tasks))
            plans.setdefault(scored_on, replace(one, test_on=scored_on))
        return list(plans.values())

    def _prepare(self, recipe: RecipeChanges, name: str) -> Prepared:
        plans = [replace(one, label=name) for one in self._plans(recipe)]
        prepared = prepare(replace(self._trial(recipe), suite=None), self.catalogue, plans)
        submission = prepared.submission.replace(name=f"The trial with {name}")
        # The store has its predictions, and the winner's submission its score.
        return replace(prepared, submission=submission, path=None)

    def _record(self, recipe: RecipeChanges, evaluation: Evaluation) -> Trial:
        plans, metrics = self._plans(recipe), {}
        for one in plans:
            for task in map(without_sample, one.test_on):
                # A model that learns nothing has no metric in its plan.
                metrics[task] = one.metric or to_maximise(self.catalogue.task(task).metric)
        score, failure = None, None
        if evaluation.failures:
            # The entry is published, and the cache's place on this machine is nobody's business.
            cache = str(self.catalogue.locations.cache_dir)
            failure = evaluation.failures[0].replace(cache, "CACHE")[:_LONGEST_FAILURE]
        else:
            cells = runs_by_cell(evaluation.submission.runs).items()
            scores = [tally(runs, self.catalogue).score(metrics[cell.task]) for cell, runs in cells]
            score = rounded(fmean(scores))
        return Trial(
            model=plans[0].model.name,
            tasks=sorted(metrics),
            settings=dict(recipe),
            seed=self.experiment.config.seed,
            metric=" and ".join(dict.fromkeys(metrics.values())),
            score=score,
            failure=failure,
            chosen=False,
        )
