"""`harness submit`: putting an entry on the board, or adding runs to one that is there."""

import logging
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from filelock import FileLock

from harness import config
from harness.boards.entries import Board, Entry, file_name, locate_board, refuse_unfit
from harness.config import EntryOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.errors import HarnessError, quoted
from harness.files import remove_unfinished, require_writable_folder, write_text
from harness.keywords import takes
from harness.options import References
from harness.results.evaluation import Evaluation
from harness.submission.cells import runs_by_cell
from harness.submission.format import Run, Submission
from harness.submission.opening import (
    open_submission,
    reading_of,
    require_prediction_file,
    selection_of,
)
from harness.submission.settings import joined_searches, made_with
from harness.submission.warnings import find_warnings, sentences_about

log = logging.getLogger(__name__)


@takes(config.SUBMIT)
def submit(
    predictions: object,
    task: References = None,
    *,
    train_on: References = None,
    add: bool = False,
    force: bool = False,
    **options: Any,
) -> Evaluation:
    """Validate and score an `Evaluation`, or anything that `score` takes, and put it on the board.

    `add` keeps the runs that the entry of this name already has. `force` replaces what is there.
    """
    catalogue = open_catalogue(options, task, [predictions])
    report = open_submission(
        predictions,
        catalogue,
        reading_of(options, task, train_on),
        entry=EntryOptions.of(options),
        selection=selection_of(options, catalogue, train_on),
        every_task=True,
    )
    require_prediction_file(options, [report])
    entry = add_to_board(locate_board(options), report.accepted(), catalogue, force, add)
    return Evaluation(entry.submission, entry.results, catalogue, entry.path)


def add_to_board(
    board: Board,
    submission: Submission,
    catalogue: Catalogue,
    force: bool = False,
    add: bool = False,
) -> Entry:
    """`add` keeps the runs that the entry already has; `force` lets runs be replaced."""
    refuse_unfit(submission.runs, catalogue)
    _refuse_unlike_seeds(submission)
    folder = board.folders[-1]
    require_writable_folder(folder)
    with FileLock(folder / ".lock"):
        existing = board.find(submission.name)
        if existing and add:
            earlier = open_submission(existing, catalogue).valid_submission()
            submission = merged(earlier, submission, force, catalogue)
        elif existing and not force:
            raise HarnessError(
                f"The board already has {quoted(submission.name, 130)}, in {existing}. Choose "
                "another --name, pass --add to add these runs to it, or --force to replace it."
            )
        entry = Entry.scored(folder / file_name(submission.name), submission, catalogue)
        remove_unfinished(folder)
        write_text(entry.path, entry.to_text())
    return entry


def merged(earlier: Submission, later: Submission, force: bool, catalogue: Catalogue) -> Submission:
    """The runs of both, described as the later one is. `force` lets a run be replaced."""
    is_one_model = _model_of(earlier) == _model_of(later)
    if not is_one_model:
        earlier, later = _with_model_in_runs(earlier), _with_model_in_runs(later)
    runs = {run.key: run for run in earlier.runs}
    for run in later.runs:
        if run.key in runs and not force and not _have_same_answers(runs[run.key], run):
            raise HarnessError(
                f"The entry already has other predictions for {run.task} {run.split} with that "
                f"training and seed {run.seed}. Pass --force with --add to replace them."
            )
        runs[run.key] = run
    added_keys = {run.key for run in later.runs}
    kept = [run for run in earlier.runs if run.key not in added_keys]
    if kept and sorted(earlier.members or []) != sorted(later.members or []):
        raise HarnessError(
            "The entry and these runs are not of one ensemble: their members differ. Choose "
            "another --name, or replace the entry with --force and no --add."
        )

    given = {name: value for name, value in vars(later).items() if value is not None}
    # Declared data stays declared, since the earlier runs stay.
    extra_data = [*(earlier.extra_training_data or []), *(later.extra_training_data or [])]
    both = earlier.replace(**given).replace(
        runs=list(runs.values()),
        extra_training_data=list(dict.fromkeys(extra_data)) or None,
        # A trial was made even if its winner's runs are now replaced.
        search=joined_searches([earlier, later]),
        members=later.members,
    )
    if kept and not is_one_model:
        kind = earlier.kind if earlier.kind == later.kind else "other"
        both = both.replace(model={"kind": kind})
    _refuse_unlike_seeds(both)
    _log_new_warnings(both, later, catalogue)
    return both


def _model_of(submission: Submission) -> str | None:
    return (submission.model or {}).get("id")


def _with_model_in_runs(submission: Submission) -> Submission:
    """An entry of several models, each on its own tasks, names none as a whole."""
    name = _model_of(submission)
    runs = [run.noting(model=run.facts.model or name) if name else run for run in submission.runs]
    return submission.replace(runs=runs)


def _log_new_warnings(both: Submission, later: Submission, catalogue: Catalogue) -> None:
    """Those of the earlier runs, and those that only the two together show."""
    logged = {(warning.run_key, warning.kind) for warning in find_warnings(later, catalogue)}
    found = find_warnings(both, catalogue)
    new = [warning for warning in found if (warning.run_key, warning.kind) not in logged]
    for sentence in sentences_about(both.name, new):
        log.warning("%s", sentence)


def _have_same_answers(first: Run, second: Run) -> bool:
    return (
        first.predictions == second.predictions
        and first.ids == second.ids
        and first.upstream == second.upstream
    )


def _refuse_unlike_seeds(submission: Submission) -> None:
    """A cell's runs are averaged as seeds, which they are only with one model and one config."""
    for cell, runs in runs_by_cell(submission.runs).items():
        where, distinct = f"{cell.task} {cell.split}", []
        for run in runs if len({run.seed for run in runs}) > 1 else ():
            if (settings := made_with(run, submission)) not in distinct:
                distinct.append(settings)
        for old, new in combinations(distinct, 2):
            _require_alike(old, new, where)
        if len(distinct) > 1:
            log.warning(
                "Only some of the runs on %s record their recipe. All are averaged as seeds of one "
                "model, so check that they were made alike.",
                where,
            )


def _require_alike(old: Mapping[str, Any], new: Mapping[str, Any], where: str) -> None:
    differing = [name for name in old if name in new and old[name] != new[name]]
    if ("model" in old) != ("model" in new):
        differing.insert(0, "model")
    if differing:
        name = differing[0]
        raise HarnessError(
            f"The runs on {where} have another model or recipe: {quoted(name)} is "
            f"{quoted(old.get(name))} in one, and {quoted(new.get(name))} in another. They would "
            "be averaged as seeds of one model. Choose another --name, or replace the entry with "
            "--force and no --add."
        )
