"""A table's rows, with the results and the runs behind each."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import stdev

from harness.boards.entries import Entry
from harness.boards.leaderboard import Leaderboard
from harness.boards.standings import Origin, Standing, Standings
from harness.data.suite import Suite
from harness.reports.filters import merit
from harness.reports.rankings import TableView
from harness.results.matrix import Matrix, Place, by_place, headline_places, matrix_of, suite_mean
from harness.results.scores import Result, score_cell
from harness.results.tallies import tally
from harness.scoring.metrics import METRICS
from harness.submission.cells import Cell, runs_by_cell
from harness.submission.format import Run
from harness.submission.subsets import with_subset_runs

log = logging.getLogger(__name__)

BySeed = Mapping[int, float]


@dataclass(frozen=True)
class PaperTable:
    """All figures are in the metric of the view's table."""

    view: TableView
    # What the rows came from.
    board: Leaderboard
    split: str = "test"
    # Whether the rows were asked for, by their names or all at once.
    wants_every_row: bool = True

    @property
    def title(self) -> str:
        return f"{self.view.title} {self.split}"

    @property
    def metric(self) -> str:
        return self.view.table.metric

    @property
    def suite(self) -> Suite | None:
        return self.view.table.suite

    @property
    def standings(self) -> Standings:
        """A paper's figure that the view gives a column has a row here. Outdated rows have none."""
        rows: list[Standing] = []
        for row in self.view.rows:
            for standing in (row.standing, row.paper):
                if standing and standing.origin != Origin.OUTDATED and standing not in rows:
                    rows.append(standing)
        rows.sort(key=lambda row: (row.score is None, row.metric != self.metric, -merit(row)))
        return replace(self.view.table, rows=rows)

    @property
    def matrix_rows(self) -> list[Standing]:
        """A board's rows that have run a cell or two of a suite would crowd the whole ones out."""
        rows = self.standings.rows
        whole = [row for row in rows if row.score is not None]
        if self.wants_every_row or not any(row.origin != Origin.REPORTED for row in whole):
            return list(rows)
        if left_out := len(rows) - len(whole):
            log.info("Rows that lack some of the cells are left out: %d. --all has them.", left_out)
        return whole

    @property
    def entry_rows(self) -> list[Standing]:
        return [row for row in self.standings.rows if row.origin != Origin.REPORTED]

    def runs(self, row: Standing) -> list[Run]:
        """Behind an entry's row in a task's table."""
        return self._runs(row, self._task_cell(row))

    def seed_scores(self, row: Standing) -> BySeed:
        """Empty for a reported row, and for a suite whose cells have different seeds."""
        if row.origin == Origin.REPORTED or row.score is None:
            return {}
        if self.suite is None:
            return self._seed_scores(row, self._results(row)[self._task_cell(row)])
        suite, cells = self._suite_of(row), self.cell_seed_scores(row)
        places = headline_places(suite)
        seeds = cells[places[0]].keys()
        if any(cells[place].keys() != seeds for place in places):
            return {}
        means = {}
        for seed in seeds:
            scores = {place: cells[place][seed] for place in places}
            means[seed] = suite_mean(suite, scores, places) or 0.0
        return means

    def cell_seed_scores(self, row: Standing) -> dict[Place, BySeed]:
        if row.origin == Origin.REPORTED:
            return {}
        results = by_place(self._suite_of(row), self._results(row), self.split)
        return {
            place: self._seed_scores(row, result)
            for place, result in results.items()
            if self.metric in result.metrics
        }

    def matrix(self, row: Standing) -> Matrix:
        """Of a row in a suite's table."""
        suite = self._suite_of(row)
        if row.matrix and row.matrix.metric == self.metric:
            return row.matrix
        metrics: dict[Cell, Mapping[str, float]] = {
            cell: result.metrics for cell, result in self._results(row).items()
        }
        for figure in self.board.figures:
            if (figure.source, figure.name) == (row.source, row.name):
                metrics[Cell(figure.task, "test", tuple(sorted(figure.train_on)))] = figure.metrics
        placed = by_place(suite, metrics, self.split).items()
        scores = {place: found[self.metric] for place, found in placed if self.metric in found}
        return matrix_of(suite.replace(metric=self.metric), scores)

    def _suite_of(self, row: Standing) -> Suite:
        suite = self.suite
        assert suite is not None
        return suite.trained_on(row.train_on) if suite.training == "elsewhere" else suite

    def _task_cell(self, row: Standing) -> Cell:
        return Cell(self.view.table.subject, self.split, tuple(sorted(row.train_on)))

    def _entry(self, row: Standing) -> Entry:
        return next(entry for entry in self.board.entries if entry.path.name == row.source)

    def _results(self, row: Standing) -> dict[Cell, Result]:
        if row.origin == Origin.REPORTED:
            return {}
        return {result.cell: result for result in self._entry(row).results}

    def _runs(self, row: Standing, cell: Cell) -> list[Run]:
        runs = with_subset_runs(self._entry(row).submission.runs, self.board.catalogue)
        return runs_by_cell(runs)[cell]

    def _seed_scores(self, row: Standing, result: Result) -> BySeed:
        """Only the main metric is stored for each seed, so another needs the data."""
        if len(result.seeds) == 1:
            return {result.seeds[0]: result.metrics[self.metric]}
        if result.main_metric == self.metric:
            return dict(zip(result.seeds, result.seed_scores, strict=True))
        runs, catalogue = self._runs(row, result.cell), self.board.catalogue
        if self.metric in METRICS:
            return tally(runs, catalogue).seed_scores(self.metric)
        scores = {}
        for seed in result.seeds:
            of_seed = [run for run in runs if run.seed == seed]
            scores[seed] = score_cell(of_seed, catalogue).metrics[self.metric]
        return scores


def spread(scores: BySeed) -> float | None:
    """The sample standard deviation."""
    return stdev(scores.values()) if len(scores) > 1 else None


def has_several_trainings(rows: Sequence[Standing]) -> bool:
    return len({tuple(sorted(row.train_on)) for row in rows if row.train_on}) > 1
