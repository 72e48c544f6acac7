"""Telling two systems apart."""

from collections.abc import Sequence
from functools import partial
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
from harness.errors import UsageError
from harness.options import References
from harness.reports.paper.beside_reported import beside_reported, figures_named, require_entry
from harness.results.comparison import Comparisons, compare_submissions
from harness.submission.opening import open_submission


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
            as_source(source), catalogue, reading, find_entry=find_entry, selection=selection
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
