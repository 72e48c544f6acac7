"""`harness board`: the tables of tasks and suites."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from harness import config
from harness.boards.entries import locate_board
from harness.boards.leaderboard import Leaderboard
from harness.boards.standings import Standing, Standings
from harness.data.catalogue import open_catalogue
from harness.display import Tabular
from harness.keywords import takes
from harness.options import References, several
from harness.reports.filters import Extent, Filters, view_of
from harness.reports.transfer import before_and_after
from harness.submission.warnings import kinds_in_words

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class BoardTables(Tabular):
    """The mappings are by the name of a task or a suite."""

    tables: Mapping[str, Standings]
    # For a rectified suite: its rows beside those of the suite that it rectifies.
    before_and_after: Mapping[str, list[tuple[Standing, Standing]]]
    # What the tables were made from: a DataFrame with a line for each cell and metric.
    scores: Any

    def records(self) -> list[dict[str, Any]]:
        tables = self.tables.items()
        return [{"subject": name, **row.to_json()} for name, table in tables for row in table.rows]

    def _summary(self) -> Any:
        summary = self.to_dataframe().filter(["subject", "rank", "name", "train_on", "score"])
        rows = chain.from_iterable(table.rows for table in self.tables.values())
        kinds = [", ".join(kinds_in_words(row.warnings)) for row in rows]
        return summary.assign(warnings=kinds) if any(kinds) else summary


@takes(config.RANKING)
def board(task: References = None, *, suite: References = None, **options: Any) -> BoardTables:
    """The board's table for each task (bnpc by default) and each suite.

    It has a row for each model, or with `all=True` every row. `.scores` is a long DataFrame of
    every figure on those tasks.
    """
    catalogue = open_catalogue(options, task)
    opened, filters = (
        Leaderboard.open(locate_board(options), catalogue),
        Filters.of(options, catalogue),
    )
    subjects = [catalogue.resolve(one).name for one in several(task)]
    subjects += [str(one).lower() for one in several(suite)]
    tables = {name: view_of(opened, name, filters) for name in subjects or ["bnpc"]}
    warnings, cautions, tasks = list[str](), list[str](), list[str]()
    for table in tables.values():
        warnings += [*table.warnings, *table.row_warnings]
        cautions += table.cautions
        tasks += table.suite.tasks if table.suite else [table.subject]
    for caution in dict.fromkeys(cautions):
        log.info("Note: %s", caution)
    for warning in dict.fromkeys(warnings):
        log.warning("%s", warning)
    every_row = replace(filters, extent=Extent.ALL)
    rectified = {
        name: before_and_after(opened, view_of(opened, name, every_row)) for name in tables
    }
    return BoardTables(tables, rectified, opened.scores(tasks))
