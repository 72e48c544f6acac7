"""The one way to open a submission, whatever form it is handed in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import config
from harness.config import EntryOptions, PredictionFileOptions, RunOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.task import without_sample
from harness.errors import DataUnavailableError, HarnessError, Message, UsageError, quoted, some_of
from harness.keywords import takes
from harness.options import Keywords, Reference, References, refuse_unused, several
from harness.submission.cells import as_stored, gold_and_predicted, with_subset_runs
from harness.submission.drafts import Draft, Reading, Selection, Upload, draft_from_predictions
from harness.submission.format import Run, Submission
from harness.submission.prediction_file import as_json_file
from harness.submission.validation import Report, validate_draft


def open_submission(
    source: object,
    catalogue: Catalogue,
    reading: Reading | None = None,
    *,
    entry: EntryOptions | None = None,
    find_entry: Callable[[str], Path] | None = None,
    selection: Selection | None = None,
    every_task: bool = False,
) -> Report:
    """Read and validate it. The report lists its problems, and `accepted()` gives the submission.

    `source` is a path or an `Upload` (of a submission or a prediction file), a `Submission`, or
    predictions as a Python object. With `find_entry`, which is a board's `require`, it can also be
    an entry's name. `entry` replaces the submission's own name, authors and so on.

    Where `reading` names tasks, the runs on other tasks are left out, unless `every_task`.
    So are those outside `selection`; with `every_task`, they are refused.
    """
    # An evaluation stands for its submission.
    source, reading = getattr(source, "submission", source), reading or Reading()
    tasks = {catalogue.resolve(task).name for task in reading.tasks}
    chosen = set() if every_task else tasks
    try:
        draft = _draft(source, reading, catalogue, find_entry)
        draft = replace(draft, document=Submission.migrate(draft.document, catalogue.former_names))
        if chosen:
            draft = _with_runs_on(chosen, draft, catalogue)
        if selection and not draft.from_prediction_file:
            if every_task:
                selection.require_all_of(draft)
            draft = selection.chosen_from(draft)
        if entry:
            draft = replace(draft, document=draft.document | entry.changed())
        report = validate_draft(draft, catalogue)
    except (DataUnavailableError, UsageError):
        raise
    except HarnessError as error:
        return Report.of_unreadable(_name_of(source), error)
    if report.submission and not report.unchecked and chosen & catalogue.subsets.keys():
        report.submission = _cut_to_subsets(chosen, report.submission, catalogue)
    return report


def _name_of(source: object) -> str:
    if isinstance(source, Upload | Submission):
        return source.name
    return str(source) if isinstance(source, str | Path) else "predictions"


def _draft(
    source: object, reading: Reading, catalogue: Catalogue, find_entry: Callable[[str], Path] | None
) -> Draft:
    if isinstance(source, Submission):
        return Draft(source.name, source.to_json())
    if isinstance(source, Upload):
        upload = source
    elif not isinstance(source, str | Path):
        # An object is read as its JSON would be, so that it gets every check that a file gets.
        upload = Upload(_name_of(source), as_json_file(source))
    elif find_entry and not Path(source).is_file():
        upload = Upload.read(find_entry(str(source)))
    else:
        upload = Upload.read(Path(source))
    return upload.draft or draft_from_predictions(upload, reading, catalogue)


def _is_on(tasks: set[str], run_task: str) -> bool:
    return run_task in tasks or without_sample(run_task) in tasks


def _with_runs_on(tasks: set[str], draft: Draft, catalogue: Catalogue) -> Draft:
    """Runs on other tasks go before validation, so that their data is not needed."""
    if not draft.runs:
        return draft
    run_tasks, wanted = draft.run_tasks, set(tasks)
    for subset, whole in catalogue.subsets.items():
        if subset in tasks and subset not in run_tasks:
            wanted.add(whole)
    runs = [run for run, task in zip(draft.runs, run_tasks, strict=True) if _is_on(wanted, task)]
    if not runs:
        present = some_of([quoted(task) for task in dict.fromkeys(run_tasks)])
        cause = f"{draft.source} has no run on {', '.join(sorted(wanted))}, only on {present}."
        raise HarnessError(Message(cause, "Check {task}."))
    return replace(draft, document=draft.document | {"runs": runs})


def _cut_to_subsets(tasks: set[str], submission: Submission, catalogue: Catalogue) -> Submission:
    """Runs on a subset, such as bnpc-human, are cut from the runs on the whole task."""
    runs = [
        _standing_alone(run, catalogue)
        for run in with_subset_runs(submission.runs, catalogue)
        if _is_on(tasks, run.task)
    ]
    return submission.replace(runs=runs or submission.runs)


def _standing_alone(run: Run, catalogue: Catalogue) -> Run:
    stored = as_stored(run)
    if stored is run:
        return run
    _, predicted = gold_and_predicted(run, catalogue)
    return Run(
        task=run.task,
        split=run.split,
        train_on=run.train_on,
        seed=run.seed,
        details=stored.details,
        predictions=predicted.tolist(),
    )


def reading_of(options: Keywords, tasks: References, train_on: References = None) -> Reading:
    """`train_on` is None for the task itself, and `[]` or "none" for nothing."""
    trained_on = None if train_on is None else several(train_on)
    run = RunOptions.of(options)
    return Reading(
        tasks=several(tasks),
        split=run.split,
        train_on=[] if _means_nothing(trained_on) else trained_on,
        seed=run.seed,
        **PredictionFileOptions.among(options),
    )


def selection_of(options: Keywords, catalogue: Catalogue, train_on: References = None) -> Selection:
    """Only what was given: the defaults are for prediction files, and choose among no runs."""
    tasks = reading_of(options, None, train_on).train_on
    names = None if tasks is None else [catalogue.resolve(task).name for task in tasks]
    return Selection(options.get("split"), options.get("seed"), names)


def require_prediction_file(options: Keywords, reports: Sequence[Report]) -> None:
    """The options for reading a prediction file need one among what was opened."""
    given = list(PredictionFileOptions.of(options).changed())
    if given and not any(report.from_prediction_file or report.error for report in reports):
        sources = " and ".join(report.source for report in reports)
        why = "A submission's labels are already decided, and only a prediction file is read so."
        refuse_unused(given, f"on {sources}", why)


def _means_nothing(tasks: Sequence[Reference] | None) -> bool:
    return [str(task).lower() for task in tasks or []] in (["none"], ["nothing"])


@takes(config.VALIDATE)
def validate(predictions: object, task: References = None, **options: Any) -> Report:
    """Every problem in a submission, or in anything that `score` takes, with its place and fix.

    Problems are not raised: see the report's `valid`, `problems` and `warnings`.
    """
    catalogue = open_catalogue(options, task, [predictions])
    report = open_submission(
        predictions,
        catalogue,
        reading_of(options, task),
        selection=selection_of(options, catalogue),
        every_task=True,
    )
    require_prediction_file(options, [report])
    return report
