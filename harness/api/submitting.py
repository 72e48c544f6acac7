"""Checking predictions, adding them to the board, and checking the board."""

from dataclasses import dataclass
from typing import Any

from harness import config
from harness.api.arguments import (
    as_source,
    locate_board,
    open_catalogue,
    reading_of,
    require_prediction_file,
    selection_of,
)
from harness.api.keywords import takes
from harness.boards.verification import Verification
from harness.boards.verification import verify as verify_board
from harness.config import EntryOptions
from harness.options import References
from harness.results.evaluation import Evaluation
from harness.submission.opening import open_submission
from harness.submission.validation import Report


@dataclass(frozen=True)
class Verdict:
    passed: bool
    found: Verification


@takes(config.VALIDATE)
def validate(predictions: object, task: References = None, **options: Any) -> Report:
    """Every problem in a submission, or in anything that `score` takes, with its place and fix.

    Problems are not raised: see the report's `valid`, `problems` and `warnings`.
    """
    catalogue = open_catalogue(options, task, [predictions])
    report = open_submission(
        as_source(predictions),
        catalogue,
        reading_of(options, task),
        selection=selection_of(options, catalogue),
        every_task=True,
    )
    require_prediction_file(options, [report])
    return report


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
        as_source(predictions),
        catalogue,
        reading_of(options, task, train_on),
        entry=EntryOptions.of(options),
        selection=selection_of(options, catalogue, train_on),
        every_task=True,
    )
    require_prediction_file(options, [report])
    entry = locate_board(options).submit(report.accepted(), catalogue, force, add)
    return Evaluation(entry.submission, entry.results, catalogue, entry.path)


@takes(config.BOARD)
def verify(
    task: References = None, *, strict: bool = False, write_ranks: bool = False, **options: Any
) -> Verdict:
    """Recompute every entry of the board. It passes if nothing differs from what is stored.

    `task` gives your own tasks that the board has. With `strict`, a run whose data can't be had
    fails too. `write_ranks` stores the regenerated ranks.
    """
    found = verify_board(locate_board(options), open_catalogue(options, task), write_ranks)
    failed = found.failures or (strict and found.unchecked)
    return Verdict(not failed, found)
