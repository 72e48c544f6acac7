"""`harness compare`: two systems on the same pairs, or one beside a paper's figure."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness import config
from harness.boards.entries import Board, locate_board
from harness.boards.reported import Reported, reported_on
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.task import cautions_of
from harness.display import metric_title
from harness.errors import HarnessError, UsageError, quoted, some_of
from harness.keywords import takes
from harness.options import References
from harness.results.comparison import (
    Comparison,
    Comparisons,
    ReportedComparison,
    compare_cells,
    compare_submissions,
    warnings_about,
)
from harness.results.scores import has_hidden_labels, rounded, score_cell
from harness.results.slices import SliceDifference, compare_slices
from harness.scoring.metrics import METRICS, direction
from harness.submission.cells import Cell, runs_by_cell
from harness.submission.format import Run, Submission
from harness.submission.opening import (
    open_submission,
    reading_of,
    require_prediction_file,
    selection_of,
)

if TYPE_CHECKING:
    from harness.boards.leaderboard import Leaderboard

log = logging.getLogger(__name__)


_NO_TEST = "The paper gives no predictions, so there is no paired test."


@takes(config.COMPARE)
def compare(
    a: object,
    b: object,
    task: References = None,
    *,
    column: Sequence[str] | None = None,
    threshold: Sequence[float] | None = None,
    **options: Any,
) -> Comparisons:
    """The paired difference, A minus B, in each cell that the two share.

    Each is an `Evaluation`, the name of an entry on the board, or anything that `score` takes.
    One of them can be a paper's row, such as "BanglaBERT", and then there is no paired test.
    `column` and `threshold` are for prediction files: one value for both, or a list of A's and B's.
    """
    catalogue, board = open_catalogue(options, task, [a, b]), locate_board(options)
    columns, thresholds = _for_each_side(column, "column"), _for_each_side(threshold, "threshold")
    figures = [figures_named(source, board) for source in (a, b)]
    if all(figures):
        raise UsageError(
            "Both are papers' figures, with no predictions, so nothing can be said of their "
            "difference. Give an entry or a file as one of them."
        )
    find_entry = partial(require_entry, board)
    selection, reports = selection_of(options, catalogue), {}
    for side, source in enumerate((a, b)):
        if figures[side]:
            continue
        reading = reading_of(
            options | {"column": columns[side], "threshold": thresholds[side]}, task
        )
        reports[side] = open_submission(
            source, catalogue, reading, find_entry=find_entry, selection=selection
        )
    require_prediction_file(options, list(reports.values()))
    for name, values in (("column", columns), ("threshold", thresholds)):
        if values[0] == values[1]:
            require_prediction_file({name: values[0]}, list(reports.values()))
        elif any(figures):
            raise UsageError(f"One side is a paper's figure, so give --{name} once.")
        else:
            for side, report in reports.items():
                require_prediction_file({name: values[side]}, [report])
    if figures[0]:
        return beside_reported(reports[1].accepted(), figures[0], catalogue, paper_first=True)
    if figures[1]:
        return beside_reported(reports[0].accepted(), figures[1], catalogue)
    return compare_submissions(reports[0].accepted(), reports[1].accepted(), catalogue)


def _for_each_side(values: Sequence[object] | None, name: str) -> tuple[object, object]:
    if not values:
        return None, None
    if len(values) > 2:
        raise UsageError(f"Give --{name} once for both, or twice: for A, and for B.")
    return values[0], values[-1]


def figures_named(source: object, board: Board) -> list[Reported]:
    """The papers' figures under that name. A file or an entry of the same name comes first."""
    if not isinstance(source, str) or board.find(source):
        return []
    figures, _ = reported_on(board)
    named = [figure for figure in figures if figure.name.casefold() == source.casefold()]
    return [] if named and Path(source).is_file() else named


def require_entry(board: Board, name: str) -> Path:
    """As the board's own `require`, but a name that is nearly a paper's row is pointed to it."""
    if not board.find(name):
        figures, _ = reported_on(board)
        rows = {figure.name.casefold(): figure.name for figure in figures}
        if nearest := get_close_matches(name.casefold()[:100], rows, n=1, cutoff=0.85):
            raise HarnessError(
                f"{quoted(name, 200)} is not a file, an entry or a paper's row. Did you mean "
                f"{quoted(rows[nearest[0]])}?"
            )
    return board.require(name)


def beside_reported(
    submission: Submission,
    figures: Sequence[Reported],
    catalogue: Catalogue,
    paper_first: bool = False,
) -> Comparisons:
    cells = runs_by_cell(submission.runs)
    comparisons = Comparisons()
    for task in dict.fromkeys(figure.task for figure in figures):
        on_task = [figure for figure in figures if figure.task == task]
        for cell, figure in _pairings([cell for cell in cells if cell.task == task], on_task):
            comparisons.append(_compare(submission, cells[cell], figure, catalogue, paper_first))
    if not comparisons:
        reported = some_of(list(dict.fromkeys(figure.task for figure in figures)))
        raise HarnessError(
            f"There is nothing to compare: {quoted(figures[0].name)} is reported on the test split "
            f"of {reported}, and {quoted(submission.name)} has no run there."
        )
    for note in dict.fromkeys(figure.note for figure in figures if figure.note):
        if any(note in comparison.warnings for comparison in comparisons):
            log.warning("%s", note)
    return comparisons


def _pairings(cells: Sequence[Cell], figures: Sequence[Reported]) -> list[tuple[Cell, Reported]]:
    """Those trained alike where there are any; otherwise all."""
    every, alike = [], []
    for cell in (cell for cell in cells if cell.split == "test"):
        every += [(cell, figure) for figure in figures]
        alike += [(cell, one) for one in figures if tuple(sorted(one.train_on)) == cell.train_on]
    return alike or every


def _compare(
    submission: Submission,
    runs: Sequence[Run],
    figure: Reported,
    catalogue: Catalogue,
    paper_first: bool,
) -> ReportedComparison:
    metric = _shared_metric(figure, catalogue)
    if has_hidden_labels(runs, catalogue):
        raise HarnessError(f"The labels of {figure.task} test are hidden, so it has no score.")
    ours, theirs = score_cell(runs, catalogue, metric), figure.metrics[metric]
    if ours.partial:
        raise HarnessError(
            f"{quoted(submission.name)} was run on a part of {figure.task}, and the paper's figure "
            "is for all of it. Run it in full."
        )
    # 1 where the submission is A, and -1 where it is B.
    order = -1 if paper_first else 1
    difference = rounded(order * (ours.score - theirs))
    interval = sorted(rounded(order * (end - theirs)) for end in ours.interval)
    warnings = warnings_about(submission, runs, catalogue)
    return ReportedComparison(
        task=figure.task,
        split="test",
        metric=metric,
        names=[submission.name, figure.name][::order],
        train_on=[ours.train_on, list(figure.train_on)][::order],
        scores=[ours.score, theirs][::order],
        difference=difference,
        interval=interval,
        interval_reliable=ours.interval_reliable,
        sources=[None, f"{figure.paper}, {figure.table}"][::order],
        verdict=f"{_NO_TEST} {_conclusion(difference, interval, metric)}",
        warnings=[*warnings, figure.note] if figure.note else warnings,
    )


def _shared_metric(figure: Reported, catalogue: Catalogue) -> str:
    """The task's own if the paper reports it. A paper's table ends with its main metric."""
    for metric in (catalogue.task(figure.task).metric, *reversed(list(figure.metrics))):
        if metric in figure.metrics and metric in METRICS:
            return metric
    reported = ", ".join(map(metric_title, figure.metrics))
    raise HarnessError(
        f"{quoted(figure.name)} is reported in {reported}, which the harness doesn't compute."
    )


def _conclusion(difference: float, interval: Sequence[float], metric: str) -> str:
    """However two scores correlate, their difference's margin is at most the sum of theirs."""
    low, high = interval
    if low <= 0 <= high:
        return "The gap is within the margin of one score, so it shows neither to be better."
    ahead = "A" if direction(metric) * difference > 0 else "B"
    margin = difference - low if difference > 0 else high - difference
    if abs(difference) <= 2 * margin:
        return (
            f"{ahead} is ahead by more than the margin of one score. But the paper's figure has "
            "a margin too, and the two together could explain the gap."
        )
    return (
        f"{ahead} is ahead by more than twice the margin of one score. So {ahead} is better, if "
        "the paper tested on the same pairs and its margin is no wider."
    )


@dataclass(frozen=True)
class SlicedComparison:
    overall: Comparison
    slices: list[SliceDifference]
    # Of the side that has fewer.
    fewest_seeds: int
    # What the task's file says of its own flaws.
    cautions: list[str]


def compare_rows(board: "Leaderboard", task: str, first: str, second: str) -> SlicedComparison:
    """The test of `compare`, between any two of `rows_by_name`: also two trainings of one entry."""
    rows, catalogue = board.rows_by_name(task), board.catalogue
    ours, theirs = rows[first], rows[second]
    fine_tuned = ours.kind == "fine-tuned", theirs.kind == "fine-tuned"
    overall = compare_cells(ours.runs, theirs.runs, [first, second], fine_tuned, catalogue)
    warnings = []
    for row in (ours, theirs):
        assert row.entry is not None
        warnings += warnings_about(row.entry.submission, row.runs, catalogue)
    return SlicedComparison(
        overall=replace(overall, warnings=warnings),
        slices=compare_slices(ours.runs, theirs.runs, catalogue),
        fewest_seeds=min(ours.seeds or 1, theirs.seeds or 1),
        cautions=cautions_of([catalogue.task(task)]),
    )
