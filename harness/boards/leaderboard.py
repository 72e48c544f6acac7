"""A board that has been read, and the table of any task or suite on it.

Tables are made from stored scores and ranks, so they need a dataset only where ranks are outdated.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pandas as pd

from harness.boards.entries import RANKS_FILE, Board, Entry, unreadable
from harness.boards.frame import Origin, score_frame, whole_task
from harness.boards.outdated import CurrentData
from harness.boards.ranks import (
    TableRanks,
    compute_ranks,
    ranks_digest,
    ranks_key,
    read_ranks,
    rivals_in,
)
from harness.boards.reported import Reported, reported_on
from harness.boards.rows import of_entry, of_figure, warnings_of, with_papers, with_transfer_marked
from harness.boards.standings import SCORE_KEY, Standing, Standings, in_table_order, pivot
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites
from harness.data.task import cautions_of
from harness.display import counted, trained_on
from harness.errors import HarnessError, quoted, suggest
from harness.results.matrix import by_place, headline_places, views_of
from harness.scoring.bootstrap import has_width
from harness.scoring.metrics import METRICS, is_one_class
from harness.submission.cells import Cell

REPORTED_PEOPLE = "people (reported)"
_OVERALL_SUITES = ("core", "languages", "paraphrasus")


class Subject(NamedTuple):
    """A task, a suite, or a suite's view of one training."""

    name: str
    train_on: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """As an address gives it."""
        return "-from-".join([self.name, *self.train_on])

    @property
    def title(self) -> str:
        return " from ".join([self.name, *self.train_on])

    @property
    def command(self) -> str:
        """That runs a suite."""
        training = "".join(f" --train-on {task}" for task in self.train_on)
        return f"harness evaluate --model YOUR-MODEL --suite {self.name}{training} -o mine.json"


@dataclass(eq=False)
class Leaderboard:
    """Each table is made when it is first asked for, and kept."""

    catalogue: Catalogue
    entries: Sequence[Entry]
    figures: Sequence[Reported] = ()
    ranks: Mapping[str, TableRanks] = field(default_factory=dict)
    # Why any of the board's files could not be read.
    failures: Sequence[str] = ()
    split: str = "test"
    known_suites: Mapping[str, Suite] = field(default_factory=bundled_suites)

    def __post_init__(self) -> None:
        self.data = CurrentData(self.catalogue, self.entries)
        self._frame, self._table = cache(self._make_frame), cache(self._make_table)

    @classmethod
    def open(cls, board: Board, catalogue: Catalogue) -> "Leaderboard":
        entries, entry_failures = board.entries(catalogue.former_names)
        figures, figure_failures = reported_on(board)
        ranks, failures = {}, entry_failures + figure_failures
        try:
            ranks = read_ranks(board)
        except HarnessError as error:
            failures.append(unreadable(RANKS_FILE, error))
        return cls(catalogue, entries, figures, ranks, failures)

    @cached_property
    def entry_counts(self) -> Counter[str]:
        """How many entries have a score on each task."""
        counts = Counter[str]()
        for entry in self.entries:
            counts.update({result.task for result in entry.results if result.split == self.split})
        return counts

    def tasks(self) -> list[str]:
        """Those with any row, BnPC first."""
        names = {*self.entry_counts, *(figure.task for figure in self.figures)}
        return sorted(names, key=lambda name: (name != "bnpc", name))

    def suites(self) -> list[str]:
        """Those in which every task has a row."""
        tasks = set(self.tasks())
        return sorted(name for name, one in self.known_suites.items() if tasks >= set(one.tasks))

    def first_task(self, own_tasks: Sequence[str] = ()) -> str | None:
        """A host's own or BnPC, if it has entries, and otherwise the task that has the most."""
        preferred = [task for task in (*own_tasks, "bnpc") if task in self.entry_counts]
        return max(preferred[:1] or self.tasks(), key=self.entry_counts.__getitem__, default=None)

    @cached_property
    def overall(self) -> list[Subject]:
        """The front page's rankings: those that any entry has run whole."""
        return [
            Subject(name, tuple(view.train_on))
            for name in _OVERALL_SUITES
            for view in self.known_suites[name].views()
            if any(_has_run_whole(entry, view) for entry in self.entries)
        ]

    @cached_property
    def summary(self) -> str:
        languages: set[str] = set()
        for task in set(self.entry_counts).intersection(self.catalogue.names()):
            languages.update(filter(None, self.catalogue.task(task).language_name.split(" and ")))
        models, tasks = counted(len(self.entries), "model"), counted(len(self.entry_counts), "task")
        where = f" in {len(languages)} languages" if len(languages) > 1 else ""
        return f"{models} on {tasks}{where}, each scored from its own predictions."

    def scores(self, tasks: Iterable[str]) -> pd.DataFrame:
        """The frame of scores on these tasks."""
        return pd.concat(map(self._frame, dict.fromkeys(tasks)), ignore_index=True)

    def standings(
        self, subject: str, train_on: Sequence[str] = (), metric: str | None = None
    ) -> Standings:
        """Every row of a task or a suite, the best first.

        `train_on` chooses the view of a suite in which one training is tested on every task.
        """
        suite = self.known_suites.get(subject)
        if train_on and not (suite and suite.has_views):
            raise HarnessError(f"{subject} has one table for all trainings. Leave out --train-on.")
        return self._table(subject, tuple(train_on), metric)

    def unranked(
        self, subject: str, train_on: Sequence[str] = (), metric: str | None = None
    ) -> Standings:
        """With the rows' figures, runs and warnings, and without all that takes longer."""
        suite = self.known_suites.get(subject)
        if suite:
            suite = suite.trained_on(train_on)
            frame, main, own_tasks = self.scores(suite.tasks), suite.metric, suite.tasks
            frame = frame[(frame["origin"] != Origin.REPORTED) | (frame["suite"] == subject)]
        else:
            frame, main = self._frame(subject), self._metric_of(subject)
            own_tasks = [whole_task(subject, self.catalogue)]
        metric = metric or main
        entries = {entry.path.name: entry for entry in self.entries}
        figures = {(figure.source, figure.name): figure for figure in self.figures}
        rows = []
        for row in pivot(frame, suite, metric, self.split):
            if row.is_reported:
                row = of_figure(row, figures[row.source, row.name], own_tasks)
            else:
                row = of_entry(row, entries[row.source], own_tasks, self.data)
                row = replace(row, warnings=warnings_of(row, self.data))
            if metric != main:
                row = replace(row, interval=None)
            elif row.suite and row.entry and row.score is not None:
                row = _with_interval(row, row.entry.suite_interval(row.suite))
            rows.append(row)
        return Standings(subject, main, metric, in_table_order(rows, metric), suite, self.split)

    def rows_by_name(self, task: str) -> dict[str, Standing]:
        """Entries' current rows on a task, the best first, each under a name that no other has."""
        rows = [row for row in self.unranked(task).rows if row.runs and row.score is not None]
        counts = Counter(row.name for row in rows)
        return {
            row.name + (f", on {trained_on(row.train_on)}" if counts[row.name] > 1 else ""): row
            for row in rows
        }

    def _make_frame(self, task: str) -> pd.DataFrame:
        return score_frame(task, self.split, self.entries, self.figures, self.data)

    def _metric_of(self, task: str) -> str:
        """Where the task's file was not given, the one that its first row was scored in."""
        if task in self.catalogue.names():
            return self.catalogue.task(task).metric
        if task not in self.tasks():
            hint = suggest(task, [*self.catalogue.names(), *self.tasks(), *self.known_suites])
            raise HarnessError(f"The board has no task or suite {quoted(task)}. {hint}")
        frame = self._frame(task)
        return str(frame["metric"][frame["is_main"]].iloc[0])

    def _make_table(self, subject: str, train_on: tuple[str, ...], metric: str | None) -> Standings:
        table = self.unranked(subject, train_on, metric)
        if table.metric not in (*METRICS, *table.metrics):
            raise HarnessError(
                f"There is no metric {quoted(metric)}. {suggest(table.metric, METRICS)}"
            )
        suite, catalogue = table.suite, self.catalogue
        names = suite.tasks if suite else [subject]
        tasks = [catalogue.task(name) for name in names if name in catalogue.names()]
        rows = table.rows
        if not suite and all(
            "train" in catalogue.task(one.subset_of or one.name).splits for one in tasks
        ):
            rows = with_transfer_marked(rows)
        unreadable = [self.data.unreadable[name] for name in names if name in self.data.unreadable]
        people = [
            row for row in rows if row.is_reported and row.kind == "human" and row.description
        ]
        table = replace(
            table,
            rows=with_papers(rows),
            description=suite.description if suite else "".join(one.description for one in tasks),
            languages={task.name: task.language_name for task in tasks if suite},
            warnings=[*self.failures, *unreadable],
            cautions=[*(suite.cautions if suite else []), *cautions_of(tasks)],
            scale=self._scale(names, table.metric, suite),
            scale_note="".join(f"{row.source}: {row.description}" for row in people[:1]),
        )
        return self._ranked(table) if table.metric == table.main_metric else table

    def _ranked(self, table: Standings) -> Standings:
        if not rivals_in(table, self.catalogue):
            return table
        found = self._current_ranks(table)
        if found is None:
            stale = (
                f"The stored ranks are out of date, and new ones need the data of {table.subject}."
            )
            return replace(table, warnings=[*table.warnings, stale])
        ranks, rows = found.ranking.among(found.by_id), []
        for row in table.rows:
            if row.competes:
                row = _with_interval(row, found.by_id[row.id].interval)
                row = replace(row, rank=ranks[row.id])
            rows.append(row)
        return replace(table, rows=rows, ranking=found.ranking, ranked=len(ranks))

    def _current_ranks(self, table: Standings) -> TableRanks | None:
        """The stored ones if they are current, else new ones, or None if the data allows none."""
        catalogue, stored = self.catalogue, self.ranks.get(ranks_key(table))
        if stored and stored.digest == ranks_digest(table, catalogue):
            return (
                stored
                if all(row.id in stored.by_id for row in rivals_in(table, catalogue))
                else None
            )
        tasks = table.suite.tasks if table.suite else [table.subject]
        try:
            is_absent = any(catalogue.absent_files(task, [self.split]) for task in tasks)
            return None if is_absent else compute_ranks(table, catalogue)
        except HarnessError:
            # A task's file was not given, or its data can't be read.
            return None

    def _scale(
        self, tasks: Sequence[str], metric: str, suite: Suite | None
    ) -> dict[str, dict[str, float]]:
        """What always giving the commoner label scores, and what people do."""
        scale: dict[str, dict[str, float]] = {"majority": {}}
        entries = {entry.path.name: entry for entry in self.entries}
        people = {name for name, entry in entries.items() if entry.submission.kind == "human"}
        reported = {(one.source, one.name) for one in self.figures if one.kind == "human"}
        for task in tasks:
            frame, key = self._frame(task), task if suite else SCORE_KEY
            for line in frame[frame["metric"] == metric].dropna(subset="score").itertuples():
                if line.source in people or (line.source, line.name) in reported:
                    name = "people" if line.source in people else REPORTED_PEOPLE
                    scale.setdefault(name, {}).setdefault(key, line.score)
                if line.source in entries and key not in scale["majority"]:
                    cell = Cell(task, self.split, line.train_on)
                    counts = entries[line.source].result_of(cell).counts
                    # On a set of one class, the commoner label is the answer key.
                    if metric in METRICS and not is_one_class(counts):
                        scale["majority"][key] = _majority_score(counts, metric)
        if suite and len(scale["majority"]) == len(tasks):
            weights = list(map(suite.weight, tasks))
            scale["majority"][SCORE_KEY] = fmean(scale["majority"].values(), weights)
        return {name: scores for name, scores in scale.items() if scores}


def _has_run_whole(entry: Entry, suite: Suite) -> bool:
    cells = {result.cell: result for result in entry.results}
    return any(
        by_place(view, cells).keys() >= {*headline_places(view)} for view in views_of(suite, cells)
    )


def _with_interval(row: Standing, interval: Sequence[float] | None) -> Standing:
    return (
        replace(row, interval=interval, interval_reliable=has_width(interval)) if interval else row
    )


def _majority_score(confusion: Sequence[float], metric: str) -> float:
    """Any run's confusion counts tell how many gold labels there are of each kind."""
    tn, fp, fn, tp = confusion
    negatives, positives = tn + fp, fn + tp
    always_no, always_yes = [negatives, 0, positives, 0], [0, negatives, 0, positives]
    counts = always_no if negatives >= positives else always_yes
    return float(METRICS[metric](np.array(counts, np.float64)))
