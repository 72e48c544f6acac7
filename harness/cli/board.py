"""harness board"""

import logging
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from harness.cli import options
from harness.cli.arguments import Arguments
from harness.cli.output import metric_title, percent, print_json, print_table, say, span
from harness.cli.results import UNRELIABLE, print_cautions, trained_on

if TYPE_CHECKING:
    from harness.submission.standings import Standing

log = logging.getLogger(__name__)


def board(
    context: typer.Context,
    tasks: options.Tasks = None,
    columns: options.Columns = None,
    as_json: options.Json = False,
    board: options.Board = None,
    data_dir: options.DataDir = None,
    cache_dir: options.CacheDir = None,
) -> None:
    """Print the board for a task (bnpc by default). Overlapping rank ranges are ties.

    Example: harness board --task bnpc
    """
    from harness.submission.board import Board
    from harness.submission.standings import standings

    catalogue = Arguments(context).catalogue()
    names = dict.fromkeys(catalogue.resolve(task).name for task in tasks or ["bnpc"])
    tables = [standings(Board.locate(board), name, catalogue) for name in names]
    for warning in dict.fromkeys(warning for table in tables for warning in table.warnings):
        log.warning("%s", warning)
    if as_json:
        print_json({table.task: [asdict(row) for row in table.rows] for table in tables})
        return
    for table in tables:
        metric = catalogue.task(table.task).metric
        say(f"{table.task} test")
        print_table(
            [
                "rank",
                "entry",
                "trained on",
                metric_title(metric),
                "95% interval",
                "seeds",
                "origin",
            ],
            [_cells(row, metric) for row in table.rows],
        )
        if not all(row.interval_reliable for row in table.rows):
            say(UNRELIABLE)
        print_cautions([table.task], catalogue)
        say()


def _cells(row: "Standing", metric: str) -> list[object]:
    return [
        "-".join(map(str, dict.fromkeys(row.rank or []))),
        row.name,
        trained_on([*row.train_on, *["extra data"] * bool(row.extra_training_data)]),
        percent(row.score) + ("" if row.metric == metric else f" ({metric_title(row.metric)})"),
        span(row.interval) if row.interval else "",
        row.seeds or "",
        row.origin if row.interval else f"{row.origin}: {row.source}",
    ]
