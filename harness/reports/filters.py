"""Choosing a table's rows, and counting those that each choice hides."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from harness.boards.frame import Origin
from harness.boards.leaderboard import REPORTED_PEOPLE, Leaderboard
from harness.boards.standings import SCORE_KEY, Hidden, Standing, Standings, TrainedOn
from harness.config import RowOptions
from harness.data.catalogue import Catalogue
from harness.display import metric_title, model_size, percent, trained_on
from harness.errors import quoted, some_of
from harness.options import Keywords
from harness.progress import duration
from harness.reports.ranking import columns_of, origin_of
from harness.submission.warnings import kinds_in_words


class Extent(StrEnum):
    # A row for each model, and the best that a paper reports.
    MODELS = "models"
    # Also a row for each of the papers' other models.
    PAPERS = "papers"
    ALL = "all"


@dataclass(frozen=True)
class Filters:
    """An empty choice lets every row through."""

    search: str = ""
    kinds: Collection[str] = ()
    training: Collection[str] = ()
    origins: Collection[str] = ()
    metric: str | None = None
    extent: Extent | None = None
    reported: bool = True
    train_on: Sequence[str] = ()
    top: int | None = None
    # A column's key.
    sort: str | None = None

    @classmethod
    def of(cls, options: Keywords, catalogue: Catalogue, metric: str | None = None) -> "Filters":
        """From the keywords of `RowOptions`."""
        rows = RowOptions.of(options)
        train_on = [catalogue.resolve(task).name for task in rows.train_on or []]
        return cls(
            metric=metric,
            extent=Extent.ALL if rows.all else Extent.MODELS,
            reported=rows.reported,
            train_on=tuple(dict.fromkeys(train_on)),
            top=rows.top,
        )

    @property
    def extent_in_effect(self) -> Extent:
        """To ask for the papers' rows, or for transfer rows, is to ask for all of them."""
        asks_for_more = Origin.REPORTED in self.origins or TrainedOn.OTHER in self.training
        return self.extent or (Extent.ALL if asks_for_more else Extent.MODELS)


def view_of(board: Leaderboard, subject: str, filters: Filters) -> Standings:
    """The table that `harness board` prints."""
    suite = board.known_suites.get(subject)
    # Elsewhere each training has rows of its own in the one table, and the filter chooses them.
    train_on = filters.train_on if suite and suite.training != "elsewhere" else ()
    return filtered(board.standings(subject, train_on, filters.metric), filters)


def filtered(table: Standings, filters: Filters) -> Standings:
    extent, warnings = filters.extent_in_effect, list(table.warnings)
    # A search never changes a rank, but rows of another training are no rivals.
    outsiders = {row: why for row in table.rows if (why := _why_no_rival(row, table, filters))}
    rivals = [row for row in table.rows if row not in outsiders]
    ranks = table.ranking.among([row.id for row in rivals if row.rank]) if table.ranking else {}
    papers_rows = _papers_rows([row for row in rivals if not _lacks_metric(row, table)], extent)
    passed, older_entries, hidden = [], [], Counter[Hidden]()
    for row in table.rows:
        why = _why_hidden(row, table, filters) or outsiders.get(row)
        if why or (row.is_reported and row not in papers_rows):
            hidden[why or Hidden.PAPERS] += 1
        else:
            has_paper = row.paper and not _lacks_metric(row.paper, table) and not row.is_reported
            paper = row.paper if has_paper and filters.reported and extent != Extent.ALL else None
            passed.append(replace(row, rank=row.rank and ranks[row.id], paper=paper))
        if why == Hidden.METRIC and not row.is_reported:
            older_entries.append(quoted(row.name))
    if older_entries:
        warnings.append(
            f"These entries were stored without {metric_title(table.metric)}, so they are left "
            f"out: {some_of(list(dict.fromkeys(older_entries)))}. An entry gains it when it is "
            "submitted again."
        )
    sortable = {column.key.casefold(): column for column in columns_of(table) if column.value}
    if (filters.sort or SCORE_KEY).casefold() not in sortable:
        warnings.append(f"There is no column {quoted(filters.sort)}, so this is sorted by score.")
    column = sortable.get((filters.sort or "").casefold(), sortable[SCORE_KEY])
    rows = sorted(passed, key=column.order)[: filters.top]
    return replace(
        table,
        rows=rows,
        warnings=warnings,
        scale={
            name: one
            for name, one in table.scale.items()
            if filters.reported or name != REPORTED_PEOPLE
        },
        ranked=len(ranks),
        passed=passed,
        hidden=hidden + Counter({Hidden.TOP: len(passed) - len(rows)}),
        sorted_by=column.key,
    )


def _why_no_rival(row: Standing, table: Standings, filters: Filters) -> Hidden | None:
    if filters.train_on:
        is_view = table.suite is not None and table.suite.has_views
        return (
            None if is_view or sorted(row.train_on) == sorted(filters.train_on) else Hidden.TRAINING
        )
    return Hidden.TRANSFER if row.is_transfer and filters.extent_in_effect != Extent.ALL else None


def _why_hidden(row: Standing, table: Standings, filters: Filters) -> Hidden | None:
    if filters.search and not _mentions(row, filters.search):
        return Hidden.SEARCH
    if filters.kinds and row.kind not in filters.kinds:
        return Hidden.KIND
    if filters.training and not any(label in filters.training for label in row.training):
        return Hidden.TRAINING
    # What is recomputed from upstream is recomputed too.
    if filters.origins and not row.origin.startswith(tuple(filters.origins)):
        return Hidden.ORIGIN
    if not filters.reported and row.is_reported:
        return Hidden.NOT_REPORTED
    return Hidden.METRIC if _lacks_metric(row, table) else None


def _lacks_metric(row: Standing, table: Standings) -> bool:
    """Under the main metric, such a row stays, with its figure in its own."""
    is_asked_for = table.metric != table.main_metric
    return is_asked_for and bool(row.metrics) and table.metric not in row.metrics


def _mentions(row: Standing, search: str) -> bool:
    texts = [row.name, row.description, row.kind, origin_of(row), trained_on(row.train_on)]
    texts += [percent(row.score), model_size(row.parameters), duration(row.training_seconds)]
    texts += kinds_in_words(row.warnings)
    if row.extra_training_data:
        texts.append(TrainedOn.EXTRA)
    text = " ".join(texts).casefold()
    return all(word in text for word in search.casefold().split())


def _papers_rows(rows: Sequence[Standing], extent: Extent) -> set[Standing]:
    """The reported rows that get a row, and not just a column of an entry's."""
    reported = [row for row in rows if row.is_reported]
    if extent == Extent.ALL:
        return set(reported)
    # People are a landmark, and a model's lesser figures repeat its best.
    models = [row for row in reported if row.kind != "human" and row.paper is None]
    in_column = {row.paper for row in rows if not row.is_reported}
    return set(models if extent == Extent.PAPERS else models[:1]) - in_column
