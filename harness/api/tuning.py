"""Choosing a recipe on validation, and testing it once."""

import logging
from dataclasses import dataclass, replace
from typing import Any

from harness import config
from harness.api.arguments import open_catalogue
from harness.api.keywords import takes
from harness.api.outputs import check_outputs
from harness.config import ClusterOptions, DecisionOptions, EntryOptions, SearchOptions
from harness.data.catalogue import Catalogue
from harness.files import require_writable_file
from harness.models.protocol import Model
from harness.models.registry import resolve_model
from harness.options import Reference, References, optional_path
from harness.recipe import RecipeOptions
from harness.results.evaluation import Evaluation
from harness.runs.evaluation import carry_out, description, prepare
from harness.runs.extra_data import read_extra_data
from harness.runs.plan import Experiment, configure, plan
from harness.runs.saving import model_folders
from harness.runs.search import Search, recipes_to_try, trial_names
from harness.runs.unread import check_all_are_read

log = logging.getLogger(__name__)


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
    check_all_are_read([spec], largest, chosen_suite, cluster)
    experiment = Experiment(
        spec,
        asked.replace(mode=spec.options.mode),
        chosen_suite,
        read_extra_data(asked.extra_train or [], catalogue),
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
