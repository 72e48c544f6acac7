"""The board's tables, as objects."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from harness import config
from harness.api.arguments import locate_board, open_catalogue
from harness.api.keywords import takes
from harness.boards.leaderboard import Leaderboard
from harness.boards.standings import Standing, Standings
from harness.config import RowOptions
from harness.data.catalogue import Catalogue
from harness.display import Tabular
from harness.options import Keywords, References, several
from harness.reports.board_views import BoardViews
from harness.reports.filters import Extent, Filters
from harness.reports.rankings import TableView
from harness.reports.transfer import before_and_after
from harness.submission.warnings import kinds_in_words

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class BoardTables(Tabular):
    """The mappings are by the name of a task or a suite."""

    # Every row, transfer rows and the papers' too, as --json prints them.
    tables: Mapping[str, Standings]
    # For a rectified suite: its rows beside those of the suite that it rectifies.
    before_and_after: Mapping[str, list[tuple[Standing, Standing]]]
    # What is printed: a row for each model, unless `all` was given.
    views: Mapping[str, TableView]

    def records(self) -> list[dict[str, Any]]:
        return _records(self.tables.values())

    def _summary(self) -> Any:
        import pandas

        shown = [view.table for view in self.views.values()]
        summary = pandas.DataFrame(_records(shown))
        summary = summary.filter(["subject", "rank", "name", "train_on", "score"])
        kinds = []
        for table in shown:
            kinds += [", ".join(kinds_in_words(row.warnings)) for row in table.rows]
        return summary.assign(warnings=kinds) if any(kinds) else summary


def _records(tables: Iterable[Standings]) -> list[dict[str, Any]]:
    records = []
    for table in tables:
        records += [{"subject": table.subject, **asdict(row)} for row in table.rows]
    return records


@takes(config.RANKING)
def board(task: References = None, *, suite: References = None, **options: Any) -> BoardTables:
    """The board's table for each task (bnpc by default) and each suite.

    It prints as a row for each model. `.tables` and `.to_dataframe()` have every row.
    """
    catalogue = open_catalogue(options, task)
    views = BoardViews(Leaderboard.open(locate_board(options), catalogue))
    filters = filters_of(options, catalogue)
    tables, rectified, shown = {}, {}, {}
    for subject in subjects_of(task, suite, catalogue) or ["bnpc"]:
        whole = views.whole(subject, filters.train_on).standings
        tables[subject], shown[subject] = filters.apply(whole), views.view(subject, filters)
        rectified[subject] = before_and_after(views, tables[subject])
    warnings: list[str] = []
    for table in tables.values():
        warnings += [*table.warnings, *table.cautions, *table.row_warnings]
    for warning in dict.fromkeys(warnings):
        log.warning("%s", warning)
    return BoardTables(tables, rectified, shown)


def filters_of(options: Keywords, catalogue: Catalogue, metric: str | None = None) -> Filters:
    """From the keywords of `RowOptions`."""
    rows = RowOptions.of(options)
    train_on = [catalogue.resolve(task).name for task in rows.train_on or []]
    return Filters(
        metric=metric,
        extent=Extent.ALL if rows.all else Extent.MODELS,
        reported=rows.reported,
        train_on=tuple(dict.fromkeys(train_on)),
        top=rows.top,
    )


def subjects_of(tasks: References, suites: References, catalogue: Catalogue) -> list[str]:
    names = [catalogue.resolve(task).name for task in several(tasks)]
    names += [str(suite).lower() for suite in several(suites)]
    return list(dict.fromkeys(names))
