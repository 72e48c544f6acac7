"""`harness evaluate`: scoring a model, or predictions that were made elsewhere."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, overload

from harness import config
from harness.config import (
    ClusterOptions,
    Config,
    DecisionOptions,
    EntryOptions,
    ModelOptions,
    PredictionFileOptions,
    RunOptions,
)
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.outputs import check_outputs
from harness.data.suite import Suite, resolve_suite
from harness.errors import HarnessError, UsageError
from harness.files import digest, require_writable_file
from harness.formats.writing import require_writable_table
from harness.keywords import takes
from harness.models.protocol import Model
from harness.models.registry import resolve_model
from harness.options import (
    Keywords,
    Reference,
    References,
    flag_of,
    optional_path,
    refuse_unused,
    several,
)
from harness.results.evaluation import Evaluation, results_path, scored
from harness.results.mistakes import write_glue, write_mistakes
from harness.results.slices import SliceScore, score_slices
from harness.runs.decided import decided
from harness.runs.experiments import DryRun, Prepared, carry_out, plan_only, prepare
from harness.runs.extra_data import read_extra_data
from harness.runs.plan import Experiment, configure
from harness.runs.unused_flags import needs_a_model, refuse_unused_flags, without_unused_flags
from harness.submission.format import Submission
from harness.submission.opening import (
    open_submission,
    reading_of,
    require_prediction_file,
    selection_of,
)
from harness.submission.validation import Report
from harness.text.parsing import installed_version

log = logging.getLogger(__name__)


OneModel = Reference | Model


@overload
def evaluate(
    model: OneModel | list[Any], task: References = ..., *, dry_run: Literal[True], **options: Any
) -> DryRun: ...
@overload
def evaluate(
    model: list[Any], task: References = ..., *, dry_run: Literal[False] = ..., **options: Any
) -> list[Evaluation]: ...
@overload
def evaluate(
    model: OneModel | None = ...,
    task: References = ...,
    *,
    dry_run: Literal[False] = ...,
    **options: Any,
) -> Evaluation: ...
@overload
def evaluate(
    model: OneModel | list[Any] | None = ..., task: References = ..., **options: Any
) -> Evaluation | list[Evaluation] | DryRun: ...


@takes(config.EVALUATE)
def evaluate(
    model: OneModel | list[Any] | None = None,
    task: References = None,
    *,
    predictions: object = None,
    train_on: References = None,
    suite: Reference | None = None,
    output: Reference | None = None,
    save_model: Reference | None = None,
    dry_run: bool = False,
    slices: bool = False,
    errors: Reference | None = None,
    glue: Reference | None = None,
    lemmas: str | None = None,
    **options: Any,
) -> Evaluation | list[Evaluation] | DryRun:
    """Run and score a model, or score `predictions`, and write the submission.

    `model` is anything that --model takes, or an object with `predict(pairs)` and, if it learns,
    `fit(train, validation)`. A list of models, or of several values of `train_size`, gives a list
    of evaluations, and `dry_run` gives the work that would be done. With `slices`, an evaluation
    has `.slices`. Every other keyword is the flag of that name, such as `epochs=3` or
    `mode="few-shot"`. Bad input raises `HarnessError`.
    """
    models, catalogue = _as_list(model), open_catalogue(options, task)
    if bool(models) == (predictions is not None):
        raise UsageError("Give either --model or --predictions.")
    explanations = Explanations(slices, optional_path(errors), optional_path(glue), lemmas)
    explanations.require_possible()
    path = optional_path(output)
    outputs = {"--output": path, "--errors": explanations.errors, "--glue": explanations.glue}
    if not models:
        _refuse_what_needs_a_model(options, dry_run, save_model)
        chosen_suite = resolve_suite(suite, catalogue, several(train_on)) if suite else None
        report = _open_predictions(predictions, task, train_on, options, catalogue)
        check_outputs(outputs, [predictions, suite], catalogue)
        return explanations.add_to(_of_predictions(report, options, chosen_suite, path, catalogue))

    asked, chosen_suite = configure(options, catalogue, task, train_on, suite)
    is_curve = len(asked.train_size or []) > 1
    if reading := list(PredictionFileOptions.of(options).changed()):
        raise UsageError(f"Options such as {flag_of(reading[0])} go with --predictions.")
    if (len(models) > 1 or is_curve) and (glue or errors):
        raise UsageError("--glue and --errors are for one model, and for one --train-size.")
    if len(models) > 1 and (output or save_model or "name" in options):
        raise HarnessError("--output, --name and --save-model are for one model. Run each alone.")
    if is_curve and save_model:
        raise UsageError("--save-model is for one --train-size.")

    # A misspelt model is refused now, and not after the others' hours of training.
    specs = [resolve_model(one, asked.model_options, DecisionOptions.of(options)) for one in models]
    cluster = ClusterOptions.of(options)
    refuse_unused_flags(specs, asked, chosen_suite, cluster)
    extra_data, experiments = read_extra_data(asked, catalogue), []
    for spec in specs:
        own = without_unused_flags(spec, asked, chosen_suite)
        experiment = Experiment(
            spec,
            own,
            chosen_suite,
            extra_data if own.extra_train else (),
            EntryOptions.of(options),
            path,
            optional_path(save_model),
        )
        experiments += _at_each_size(experiment)
    if dry_run:
        return plan_only(experiments, catalogue)
    prepared = _prepare_each(experiments, catalogue)
    paths = [one.path for one in prepared if one.path]
    check_outputs(
        {**outputs, "--output": paths if path else None, "--save-model": prepared[0].saved_files},
        [*models, asked.prompt, asked.vectors, suite, *(asked.extra_train or [])],
        catalogue,
    )
    evaluations = []
    for evaluation in carry_out(prepared, cluster, catalogue):
        for failure in evaluation.failures:
            log.error("%s", failure)
        evaluations.append(explanations.add_to(evaluation))
    return evaluations if is_curve or isinstance(model, list | tuple) else evaluations[0]


@takes(config.SCORE)
def score(
    predictions: object,
    task: References = None,
    *,
    train_on: References = None,
    output: Reference | None = None,
    **options: Any,
) -> Evaluation:
    """Score predictions as `evaluate(predictions=...)` does, but write nothing unless asked.

    `predictions` is a file, labels in the split's order (a list, an array or a tensor), a mapping
    or a pandas Series from pairs' ids to labels, or a DataFrame. Probabilities need `threshold`.
    `train_on` is the task itself by default, and `[]` for none. `output` writes a submission.
    """
    catalogue = open_catalogue(options, task)
    submission = _open_predictions(predictions, task, train_on, options, catalogue).accepted()
    path = optional_path(output)
    check_outputs({"--output": path}, [predictions], catalogue)
    _write(submission, path)
    return scored(submission, catalogue, path)


def _as_list(model: OneModel | list[Any] | None) -> list[OneModel]:
    if model is None:
        return []
    return list(model) if isinstance(model, list | tuple) else [model]


def _at_each_size(experiment: Experiment) -> list[Experiment]:
    """From the smallest up. Each is a submission of its own: curve.json gives curve-100.json."""
    sizes, model, output = experiment.config.train_size, experiment.model, experiment.output
    if not sizes:
        return [experiment]
    # The seed draws the sample, so it matters even to a model with no randomness of its own.
    seeded, each = replace(model, family=replace(model.family, seeded=True)), []
    for size in sorted(set(sizes)):
        path = (
            output.with_stem(f"{output.stem}-{size}") if output and len(set(sizes)) > 1 else output
        )
        asked = experiment.config.replace(train_size=[size])
        each.append(replace(experiment, model=seeded, config=asked, output=path))
    return each


def _prepare_each(experiments: Sequence[Experiment], catalogue: Catalogue) -> list[Prepared]:
    prepared: list[Prepared] = []
    for experiment in experiments:
        one = prepare(experiment, catalogue)
        if experiment.train_size and prepared and one.keys and one.keys == prepared[-1].keys:
            log.info("Size %d is left out: a smaller one has all of train.", experiment.train_size)
        else:
            prepared.append(one)
    return prepared


def _refuse_what_needs_a_model(
    options: Keywords, dry_run: bool, save_model: Reference | None
) -> None:
    given = Config.of(options)
    if given.limit or given.seeds > 1 or given.swap_check or dry_run or save_model:
        raise UsageError(
            "--limit, --seeds, --dry-run, --swap-check and --save-model go with --model."
        )
    asked = ModelOptions.of(options).changed() | given.recipe_changes
    asked |= ClusterOptions.of(options).changed()
    asked |= {name: options[name] for name in ("train_size", "extra_train") if options.get(name)}
    unused = [name for name, value in asked.items() if needs_a_model(name, value)]
    refuse_unused(unused, "with --predictions")


def _of_predictions(
    report: Report, options: Keywords, suite: Suite | None, path: Path | None, catalogue: Catalogue
) -> Evaluation:
    decide = DecisionOptions.of(options)
    submission = decided(report.accepted(), decide, catalogue)
    if "name" not in options:
        submission = submission.replace(name=decide.name_for(submission.name))
    if path is None and (report.from_prediction_file or decide.is_asked):
        path = results_path(submission.name, submission.runs[0].task, digest(submission.to_json()))
    evaluation = scored(submission, catalogue, path, suite, RunOptions.of(options).split)
    _write(evaluation.submission, path)
    return evaluation


def _open_predictions(
    predictions: object,
    task: References,
    train_on: References,
    options: Keywords,
    catalogue: Catalogue,
) -> Report:
    report = open_submission(
        predictions,
        catalogue,
        reading_of(options, task, train_on),
        entry=EntryOptions.of(options),
        selection=selection_of(options, catalogue, train_on),
    )
    require_prediction_file(options, [report])
    return report


def _write(submission: Submission, path: Path | None) -> None:
    if path:
        require_writable_file(path)
        submission.write(path)


@dataclass(frozen=True, repr=False)
class SlicedEvaluation(Evaluation):
    """What `evaluate` returns with `slices=True`."""

    slices: Sequence[SliceScore] = ()


@dataclass(frozen=True)
class Explanations:
    """What `evaluate` was asked for besides the score."""

    slices: bool
    errors: Path | None
    glue: Path | None
    lemmas: str | None

    def require_possible(self) -> None:
        """Refuse now what would otherwise fail after the training."""
        if self.glue:
            require_writable_file(self.glue)
        if self.errors:
            require_writable_table(self.errors)
        if self.lemmas and not self.slices:
            raise UsageError("--lemmas has no effect without --slices.")
        if self.lemmas:
            installed_version(self.lemmas)

    def add_to(self, evaluation: Evaluation) -> Evaluation:
        """Write the files, and give the evaluation its slices."""
        runs, catalogue = evaluation.submission.runs, evaluation.catalogue
        if self.errors:
            write_mistakes(self.errors, runs, catalogue)
        if self.glue:
            write_glue(runs, self.glue, catalogue)
        if not self.slices:
            return evaluation
        scores = score_slices(runs, catalogue, self.lemmas)
        return SlicedEvaluation(**vars(evaluation), slices=scores)
