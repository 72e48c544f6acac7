"""A board that has been read, and the table of any task or suite on it.

Tables are made from stored scores and ranks, so they need a dataset only where ranks are outdated.
Scores that were made on other data than a task now has are never shown.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from harness.boards.entries import RANKS_FILE, Board, Entry, unreadable
from harness.boards.outdated import CurrentData
from harness.boards.ranks import (
    Ranking,
    RowId,
    Subject,
    current_ranking,
    suite_subject,
    task_subject,
)
from harness.boards.ranks_file import read_ranks
from harness.boards.reported import Reported, reported_on
from harness.boards.rows import confusion_counts, suite_rows, task_rows
from harness.boards.standings import Origin, Standing, Standings
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites
from harness.data.task import cautions_of
from harness.errors import HarnessError, quoted, suggest
from harness.phrases import trained_on
from harness.results.scores import Result
from harness.scoring.bootstrap import has_width
from harness.scoring.metrics import METRICS, direction, is_one_class
from harness.submission.cells import runs_by_cell
from harness.submission.format import Run, Submission
from harness.submission.subsets import with_subset_runs


@dataclass(frozen=True)
class ScoredRuns:
    """An entry's runs on one test split with one training, and their stored result."""

    runs: Sequence[Run]
    result: Result
    is_human: bool
    submission: Submission


@dataclass
class Leaderboard:
    catalogue: Catalogue
    entries: Sequence[Entry]
    figures: Sequence[Reported] = ()
    rankings: Mapping[str, Ranking] = field(default_factory=dict)
    # Why any of the board's files could not be read.
    failures: Sequence[str] = ()

    @classmethod
    def open(cls, board: Board, catalogue: Catalogue) -> "Leaderboard":
        try:
            ranks, rank_failures = read_ranks(board), []
        except HarnessError as error:
            ranks, rank_failures = {}, [unreadable(RANKS_FILE, error)]
        entries, entry_failures = board.entries(catalogue.former_names)
        figures, figure_failures = reported_on(board)
        failures = [
            *entry_failures,
            *figure_failures,
            *rank_failures,
        ]
        return cls(catalogue, entries, figures, ranks, failures)

    @cached_property
    def data(self) -> CurrentData:
        return CurrentData(self.catalogue, self.entries)

    def tasks(self) -> list[str]:
        """Those with any row, BnPC first."""
        names = {result.task for result in _test_results(self.entries)}
        names.update(figure.task for figure in self.figures)
        return sorted(names, key=lambda name: (name != "bnpc", name))

    def suites(self) -> list[str]:
        """The bundled suites in which every task has a row."""
        tasks = set(self.tasks())
        return sorted(name for name, suite in bundled_suites().items() if tasks >= set(suite.tasks))

    def standings(self, subject: str, train_on: Sequence[str] = ()) -> Standings:
        """The table of a task or a suite, the best row first.

        `train_on` chooses the view of a suite in which one training is tested on every task.
        """
        suite = _suite_called(subject, train_on)
        table = self._unranked(subject, suite)
        to_rank = self._to_rank(table)
        if to_rank is None:
            return table
        ranking = current_ranking(to_rank, self.rankings.get(to_rank.name), self.catalogue)
        if ranking is None:
            warning = f"The stored ranks are out of date, and new ones need the data of {subject}."
            return replace(table, warnings=[*table.warnings, warning])
        rows = [_ranked(row, table.row_id(row), ranking) for row in table.rows]
        return replace(table, rows=rows, ranking=ranking)

    def scored_runs(self, task: str) -> dict[str, ScoredRuns]:
        """Those on a task's test split, the best first, each under a name that no other has."""
        found = {}
        for entry in self._current_entries([task]):
            submission = entry.submission
            cells = runs_by_cell(with_subset_runs(submission.runs, self.catalogue))
            results = [
                result
                for result in entry.results
                if (result.task, result.split) == (task, "test") and result.cell in cells
            ]
            is_human = _is_human(submission)
            for result in results:
                name = submission.name
                if len(results) > 1:
                    name += f", on {trained_on(result.train_on)}"
                found[name] = ScoredRuns(cells[result.cell], result, is_human, submission)
        best_first = sorted(found, key=lambda name: -_merit(found[name].result))
        return {name: found[name] for name in best_first}

    def landmarks(
        self, subject: str, metric: str, train_on: Sequence[str] = ()
    ) -> dict[str, float]:
        """What always giving the commoner label scores, and what people do."""
        found = {}
        suite = _suite_called(subject, train_on)
        tasks = suite.tasks if suite else [subject]
        entries = self._current_entries(tasks)
        counts = {result.task: confusion_counts(result) for result in _test_results(entries)}
        # On a set of one class, the commoner label is the answer key.
        has_majority = all(task in counts and not is_one_class(counts[task]) for task in tasks)
        if metric in METRICS and has_majority:
            found["majority"] = fmean(_majority_score(counts[task], metric) for task in tasks)
        people = [entry for entry in entries if _is_human(entry.submission)]
        for row in task_rows(subject, people, self.figures, self.data):
            if row.kind == "human" and metric in row.metrics:
                name = "people (reported)" if row.origin == Origin.REPORTED else "people"
                found.setdefault(name, row.metrics[metric])
        return found

    def _current_entries(self, tasks: Sequence[str]) -> list[Entry]:
        return [self.data.without_outdated(entry, tasks) for entry in self.entries]

    def _to_rank(self, table: Standings) -> Subject | None:
        if table.suite is None:
            entries = self._current_entries([table.subject])
            return task_subject(table.subject, entries, self.catalogue)
        # Another training must not stand in for an outdated one, in a row that shows no score.
        scored = {row.source for row in table.rows if row.score is not None}
        entries = self._current_entries(table.suite.tasks)
        return suite_subject(table.suite, [one for one in entries if one.path.name in scored])

    def _unranked(self, subject: str, suite: Suite | None) -> Standings:
        known = self.catalogue.names()
        if suite:
            rows = list(suite_rows(suite, self.entries, self.figures, self.data))
            metric, tasks = suite.metric, suite.tasks
        else:
            self._require_task(subject)
            rows = list(task_rows(subject, self.entries, self.figures, self.data))
            metric = self.catalogue.task(subject).metric if subject in known else rows[0].metric
            tasks = [subject]
        rows.sort(key=lambda row: _place_in_table(row, metric))
        cautions = suite.cautions if suite else []
        cautions += cautions_of(self.catalogue.task(task) for task in tasks if task in known)
        unchecked = [self.data.unreadable[task] for task in tasks if task in self.data.unreadable]
        return Standings(subject, metric, rows, [*self.failures, *unchecked], cautions, suite)

    def _require_task(self, name: str) -> None:
        tasks = [*self.catalogue.names(), *self.tasks()]
        if name not in tasks:
            hint = suggest(name, [*tasks, *bundled_suites()])
            raise HarnessError(f"The board has no task or suite {quoted(name)}. {hint}")


def _suite_called(subject: str, train_on: Sequence[str]) -> Suite | None:
    suite = bundled_suites().get(subject)
    if train_on and not (suite and suite.has_views):
        raise HarnessError(f"{subject} has one table for all trainings. Leave out --train-on.")
    return suite.trained_on(train_on) if suite else None


def _place_in_table(row: Standing, metric: str) -> tuple[bool, bool, float, int]:
    """A figure in another metric can't be placed among the others, so it follows them.

    Rows with no score go last, and of those the ones that lack the fewest tasks go first.
    """
    merit = direction(row.metric) * (row.score or 0)
    return row.score is None, row.metric != metric, -merit, len(row.missing)


def _merit(result: Result) -> float:
    return direction(result.main_metric) * result.score


def _test_results(entries: Sequence[Entry]) -> list[Result]:
    results = []
    for entry in entries:
        results += [result for result in entry.results if result.split == "test"]
    return results


def _is_human(submission: Submission) -> bool:
    return (submission.model or {}).get("kind") == "human"


def _majority_score(confusion: Sequence[float], metric: str) -> float:
    """Any run's confusion counts tell how many gold labels there are of each kind."""
    tn, fp, fn, tp = confusion
    negatives, positives = tn + fp, fn + tp
    always_no, always_yes = [negatives, 0, positives, 0], [0, negatives, 0, positives]
    counts = always_no if negatives >= positives else always_yes
    return float(METRICS[metric](np.array(counts, np.float64)))


def _ranked(row: Standing, row_id: RowId, ranking: Ranking) -> Standing:
    if row.origin == Origin.REPORTED or row.score is None:
        return row
    row = replace(row, rank=ranking.ranks.get(row_id))
    if row.interval is None and (interval := ranking.intervals.get(row_id)):
        return replace(row, interval=interval, interval_reliable=has_width(interval))
    return row
