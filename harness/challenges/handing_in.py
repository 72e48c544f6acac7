"""Reading a team's file with the kit alone, so that no refusal or warning depends on a label."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from harness.challenges.rules import RefusedFileError
from harness.config import PredictionFileOptions
from harness.data.catalogue import Catalogue
from harness.errors import HarnessError, Problem, quoted, some_of
from harness.formats.documents import MEGABYTE
from harness.submission.cells import runs_by_cell
from harness.submission.drafts import Draft, Reading, Upload
from harness.submission.format import InvalidSubmissionError, Run, Submission
from harness.submission.opening import open_submission
from harness.submission.validation import Report

_LONGEST_FILE_NAME = 100
# The host needs neither, and checking `validation` would load any task that it names.
_UNREAD_KEYS = ("validation", "train_size")


@dataclass(frozen=True)
class Accepted:
    # Whole runs on the test split of every task, and no others.
    submission: Submission
    warnings: list[str]


def plain_file_name(name: str) -> str:
    """Without its sender's folders, and fit to be shown."""
    last = name.replace("\\", "/").rpartition("/")[2]
    return "".join(filter(str.isprintable, last))[-_LONGEST_FILE_NAME:] or "predictions"


def too_large(megabytes: int) -> Problem:
    message = f"it is over the limit of {megabytes} MB. Give only each pair's index and prediction."
    return Problem("the file", message)


def read_attempt(
    upload: Upload,
    kit: Catalogue,
    tasks: Sequence[str],
    options: PredictionFileOptions,
    megabytes: int,
) -> Accepted:
    try:
        report = _open(upload, kit, tasks, options, megabytes)
    except HarnessError as error:
        report = Report.of_unreadable(upload.name, error)
    if report.submission is None:
        raise RefusedFileError(upload.name, report.problems)
    runs = [run for run in report.submission.runs if run.split == "test"]
    if problems := list(_coverage_problems(runs, tasks)):
        raise RefusedFileError(upload.name, problems)
    keys = {run.key for run in runs}
    warnings = [f"{one.task}: {one.message}" for one in report.warnings if one.run_key in keys]
    return Accepted(report.submission.replace(runs=runs), list(dict.fromkeys(warnings)))


def _open(
    upload: Upload,
    kit: Catalogue,
    tasks: Sequence[str],
    options: PredictionFileOptions,
    megabytes: int,
) -> Report:
    limit = megabytes * MEGABYTE
    if len(upload.content) > limit or sum(map(len, upload.files.values())) > limit:
        raise InvalidSubmissionError(upload.name, [too_large(megabytes)])
    if upload.draft:
        if options.changed():
            raise HarnessError(
                "It is a submission, whose labels are already decided. Leave out the column, the "
                "threshold and the first id."
            )
        _require_made_on_the_kit(upload.draft, tasks)
        upload = Upload(upload.name, json.dumps(_for_the_host(upload.draft)).encode())
    return open_submission(upload, kit, Reading(tasks=tasks, **vars(options)))


def _require_made_on_the_kit(draft: Draft, tasks: Sequence[str]) -> None:
    if draft.problems:
        raise InvalidSubmissionError(draft.source, draft.problems)
    if draft.runs and not set(tasks) & set(draft.run_tasks):
        present = some_of([quoted(task) for task in dict.fromkeys(draft.run_tasks)])
        raise HarnessError(
            f"Its runs are on {present}, and not on {some_of(tasks)}. Run the model on the kit, "
            "whose pairs are in an order of their own."
        )


def _for_the_host(draft: Draft) -> dict[str, Any]:
    """A team may train on tasks that the host doesn't have, so those become extra training data.

    The draft is not validated yet, and whatever is malformed is left for validation to name.
    """
    document, others = dict(draft.document), []
    runs = []
    for run in draft.runs:
        if isinstance(run, dict):
            run = {key: value for key, value in run.items() if key not in _UNREAD_KEYS}
            trained_on = run.get("train_on")
            if isinstance(trained_on, list) and all(isinstance(one, str) for one in trained_on):
                others += [task for task in trained_on if task != run.get("task")]
                run["train_on"] = [task for task in trained_on if task == run.get("task")]
        runs.append(run)
    if runs:
        document["runs"] = runs
    if others and isinstance(stated := document.get("extra_training_data", []), list):
        document["extra_training_data"] = [*stated, *dict.fromkeys(others)]
    return document


def _coverage_problems(runs: Sequence[Run], tasks: Sequence[str]) -> Iterator[Problem]:
    for task in tasks:
        own = [run for run in runs if run.task == task]
        if not own:
            yield Problem(task, "no run is on its test split. Predict every test pair of the kit.")
        elif any(run.partial for run in own):
            yield Problem(task, "its runs are partial. Run again on all the data.")
        elif len(runs_by_cell(own)) > 1:
            yield Problem(task, "its runs were trained in several ways. Keep those of one.")
