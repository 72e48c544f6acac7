"""The one way to open a submission, whatever form it is handed in."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from harness.config import EntryOptions
from harness.data.catalogue import Catalogue
from harness.data.task import without_sample
from harness.errors import DataUnavailableError, HarnessError, Message, UsageError, quoted, some_of
from harness.submission.cells import gold_and_predicted
from harness.submission.drafts import Draft, Upload, draft_from_predictions
from harness.submission.format import Run, Submission
from harness.submission.prediction_file import as_json_file
from harness.submission.reading import Reading
from harness.submission.selection import Selection
from harness.submission.subsets import as_stored, with_subset_runs
from harness.submission.validation import Report, validate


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
    reading = reading or Reading()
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
        report = validate(draft, catalogue)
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
