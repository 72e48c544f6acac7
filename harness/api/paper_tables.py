"""The tables that `export` and `plot` are asked for: the board's, or some entries' own."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.api.arguments import as_source, locate_board, open_catalogue
from harness.api.ranking import filters_of
from harness.boards.entries import Board, Entry, file_name
from harness.boards.leaderboard import Leaderboard
from harness.boards.reported import Reported
from harness.config import RowOptions, ScoreOptions, SplitName
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites, resolve_suite
from harness.data.task import without_sample
from harness.errors import HarnessError, UsageError, quoted, some_of
from harness.options import Keywords, Options, References, several
from harness.reports.filters import Extent, Filters
from harness.reports.paper.beside_reported import figures_named, require_entry
from harness.reports.paper.naming import told_apart
from harness.reports.paper.rescoring import entry_on, standings_of
from harness.reports.paper.table import PaperTable
from harness.reports.rankings import TableView, table_view, view_of
from harness.reports.rows import WholeTable
from harness.submission.format import Submission
from harness.submission.opening import open_submission
from harness.submission.reading import Reading

log = logging.getLogger(__name__)

# A task's name, or a suite.
Subject = str | Suite


@dataclass(frozen=True)
class Request:
    # Files, entries' names, papers' rows or evaluations. With none, it is for the whole board.
    sources: Sequence[object]
    subjects: Sequence[Subject]
    split: SplitName
    filters: Filters
    on_disk: Board
    catalogue: Catalogue

    @classmethod
    def of(
        cls, sources: Sequence[object], tasks: References, suites: References, options: Keywords
    ) -> "Request":
        catalogue = open_catalogue(options, tasks, sources)
        scores, rows = ScoreOptions.of(options), RowOptions.of(options)
        on_disk = locate_board(options)
        if not rows.reported and any(figures_named(source, on_disk) for source in sources):
            raise UsageError("--no-reported would hide a paper's row that you name. Leave one out.")
        if rows.all and scores.split != "test":
            raise UsageError("--all has no effect here: a validation table has every row.")
        names = dict.fromkeys(catalogue.resolve(task).name for task in several(tasks))
        subjects: list[Subject] = list(names)
        subjects += [resolve_suite(suite, catalogue) for suite in several(suites)]
        filters = filters_of(options, catalogue, scores.metric)
        if sources and not rows.all:
            # A paper's row that is named must show, though it may not be the best.
            filters = replace(filters, extent=Extent.PAPERS)
        return cls(sources, subjects, scores.split, filters, on_disk, catalogue)

    @property
    def tasks(self) -> list[str]:
        """The subjects that are tasks, and the tasks of those that are suites."""
        tasks: list[str] = []
        for subject in self.subjects:
            tasks += [subject] if isinstance(subject, str) else subject.tasks
        return list(dict.fromkeys(tasks))

    def submissions(self) -> dict[str, Submission]:
        """Those among the sources, by the sources' names."""
        tasks = [subject for subject in self.subjects if isinstance(subject, str)]
        # Choosing the tasks' runs would drop those that a suite needs.
        has_suite, found = len(tasks) < len(self.subjects), {}
        for number, source in enumerate(self.sources, 1):
            if figures_named(source, self.on_disk):
                continue
            submission = open_submission(
                as_source(source),
                self.catalogue,
                Reading(tasks=tasks, split=self.split),
                find_entry=partial(require_entry, self.on_disk),
                every_task=has_suite,
            ).accepted()
            label = str(source) if isinstance(source, str | Path) else f"number {number}"
            if label in found:
                raise HarnessError(f"Two of them are {quoted(label, 200)}. Give each once.")
            found[label] = submission
        return found

    def leaderboard(self) -> Leaderboard:
        """The board, or one of just the sources, which is stored nowhere."""
        if not self.sources:
            return Leaderboard.open(self.on_disk, self.catalogue)
        entries = []
        for submission in told_apart(self.submissions()):
            if not any(run.split == "test" for run in submission.runs):
                raise HarnessError(
                    f"{quoted(submission.name)} has no test run. Give --split validation."
                )
            path = Path(file_name(submission.name))
            entries.append(Entry.scored(path, submission, self.catalogue))
        return Leaderboard(self.catalogue, entries, self.figures())

    def tables(self) -> list[PaperTable]:
        """With no subject, the first task's. Their warnings are logged."""
        tables = self._test_tables() if self.split == "test" else self._validation_tables()
        warnings: list[str] = []
        for table in tables:
            warnings += [*table.view.table.warnings, *table.view.table.row_warnings]
        for warning in dict.fromkeys(warnings):
            log.warning("%s", warning)
        return tables

    def _test_tables(self) -> list[PaperTable]:
        board = self.leaderboard()
        submissions = [entry.submission for entry in board.entries]
        own_tasks = _first_task(submissions) if self.sources else []
        subjects = self.subjects or own_tasks or board.tasks()[:1]
        if not subjects:
            raise HarnessError("The board is empty. Add an entry with `harness submit`.")
        tables = []
        for subject in subjects:
            if isinstance(subject, Suite) and subject.name not in bundled_suites():
                tables.append(self._rescored(subject, submissions))
            else:
                name = subject if isinstance(subject, str) else subject.name
                wants_every_row = self.filters.extent != Extent.MODELS
                tables.append(PaperTable(self._view(board, name), board, "test", wants_every_row))
        self._warn_of_unshown(board, tables)
        return tables

    def _view(self, board: Leaderboard, subject: str) -> TableView:
        view = table_view(board, subject, self.filters)
        if self.sources and view.has_more and not self.filters.top and _unshown(board, [view]):
            # Something that was named has only rows that were trained on other tasks.
            return table_view(board, subject, replace(self.filters, extent=Extent.ALL))
        return view

    def _validation_tables(self) -> list[PaperTable]:
        if figures := self.figures():
            raise UsageError(f"{quoted(figures[0].name)} is reported on test, not on validation.")
        if self.sources:
            submissions = told_apart(self.submissions())
        else:
            submissions = [entry.submission for entry in self.leaderboard().entries]
        subjects = self.subjects or _first_task(submissions)
        return [self._rescored(subject, submissions) for subject in subjects]

    def _rescored(self, subject: Subject, submissions: Sequence[Submission]) -> PaperTable:
        if isinstance(subject, Suite) and subject.has_views:
            subject = subject.trained_on(self.filters.train_on)
        name = subject if isinstance(subject, str) else subject.name
        tasks = [subject] if isinstance(subject, str) else subject.tasks
        entries = [entry_on(self.split, one, tasks, self.catalogue) for one in submissions]
        without = [quoted(entry.submission.name) for entry in entries if not entry.results]
        if len(without) == len(entries) or (self.sources and without):
            raise HarnessError(
                f"There is no run on {name} {self.split} in {some_of(without) or 'the board'}. "
                f"Evaluate with --split {self.split}."
            )
        whole = WholeTable.of(standings_of(subject, entries, self.catalogue, self.split))
        view = view_of(whole, replace(self.filters, extent=Extent.ALL))
        return PaperTable(view, Leaderboard(self.catalogue, entries), self.split)

    def figures(self) -> list[Reported]:
        """The papers' rows among the sources."""
        figures = []
        for source in self.sources:
            figures += figures_named(source, self.on_disk)
        return figures

    def _warn_of_unshown(self, board: Leaderboard, tables: Sequence[PaperTable]) -> None:
        """What was named is never left out in silence."""
        if not self.sources or self.filters.top or self.filters.train_on:
            return
        if missing := _unshown(board, [table.view for table in tables]):
            titles = ", ".join(table.title for table in tables)
            log.warning("These have no row in %s: %s.", titles, some_of(missing))


def _unshown(board: Leaderboard, views: Sequence[TableView]) -> list[str]:
    """The board's entries and papers' rows that none of the views has, as a message names them."""
    shown: set[str] = set()
    for view in views:
        shown.update(row.standing.name for row in view.rows)
        shown.update(row.paper.name for row in view.rows if row.paper)
    names = [entry.submission.name for entry in board.entries]
    names += [figure.name for figure in board.figures]
    return [quoted(name) for name in dict.fromkeys(names) if name not in shown]


def given_flags(options: Keywords, own: type[Options]) -> set[str]:
    """Those of the job's own group, and of the shared ones, that are not at their defaults."""
    given = set(options.keys() & {"board"})
    for group in (own, ScoreOptions, RowOptions):
        given.update(group.of(options).changed())
    return {"no_reported" if name == "reported" else name for name in given}


def _first_task(submissions: Sequence[Submission]) -> list[str]:
    """As a board lists them, with BnPC first."""
    tasks: set[str] = set()
    for submission in submissions:
        tasks.update(without_sample(run.task) for run in submission.runs)
    return sorted(tasks, key=lambda name: (name != "bnpc", name))[:1]
