"""What `export` and `plot` are asked to show: the board's tables, or some entries' own."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from harness.boards.compare import figures_named, require_entry
from harness.boards.entries import Board, Entry, file_name, locate_board
from harness.boards.leaderboard import Leaderboard
from harness.boards.reported import Reported
from harness.boards.standings import Standings
from harness.config import RowOptions, ScoreOptions, SplitName
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.suite import Suite, resolve_suite
from harness.data.task import without_sample
from harness.errors import HarnessError, UsageError, quoted, some_of
from harness.options import Keywords, Options, References, several
from harness.reports.filters import Extent, Filters, view_of
from harness.reports.naming import told_apart
from harness.results.scores import score_runs
from harness.submission.cells import validation_split
from harness.submission.drafts import Reading
from harness.submission.format import Run, Submission
from harness.submission.opening import open_submission

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    # Files, entries' names, papers' rows or evaluations. With none, it is for the whole board.
    sources: Sequence[object]
    # Tasks' names, and suites.
    subjects: Sequence[str | Suite]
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
        subjects: list[str | Suite] = list(names)
        subjects += [resolve_suite(suite, catalogue) for suite in several(suites)]
        filters = Filters.of(options, catalogue, scores.metric)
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
                source,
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
            entries.append(Entry.to_show(submission, self.catalogue))
        return Leaderboard(self.catalogue, entries, self.figures())

    @property
    def wants_every_row(self) -> bool:
        """Whether the rows were asked for, by their names or all at once."""
        return self.filters.extent != Extent.MODELS or self.split != "test"

    def tables(self) -> list[Standings]:
        """With no subject, the first task's. Their warnings are logged."""
        tables = self._test_tables() if self.split == "test" else self._validation_tables()
        warnings = chain.from_iterable([*table.warnings, *table.row_warnings] for table in tables)
        for warning in dict.fromkeys(warnings):
            log.warning("%s", warning)
        return tables

    def _test_tables(self) -> list[Standings]:
        board = self.leaderboard()
        own_tasks = (
            _first_task([entry.submission for entry in board.entries]) if self.sources else []
        )
        subjects = self.subjects or own_tasks or board.tasks()[:1]
        if not subjects:
            raise HarnessError("The board is empty. Add an entry with `harness submit`.")
        tables = []
        for subject in subjects:
            table = _view(board, subject, self.filters)
            if (
                self.sources
                and table.has_more
                and not self.filters.top
                and _unshown(board, [table])
            ):
                # Something that was named has only rows that were trained on other tasks.
                table = _view(board, subject, replace(self.filters, extent=Extent.ALL))
            tables.append(table)
        # What was named is never left out in silence.
        is_uncut = self.sources and not (self.filters.top or self.filters.train_on)
        if is_uncut and (missing := _unshown(board, tables)):
            titles = ", ".join(f"{table.title} test" for table in tables)
            log.warning("These have no row in %s: %s.", titles, some_of(missing))
        return tables

    def _validation_tables(self) -> list[Standings]:
        if figures := self.figures():
            raise UsageError(f"{quoted(figures[0].name)} is reported on test, not on validation.")
        if self.sources:
            submissions = told_apart(self.submissions())
        else:
            submissions = [entry.submission for entry in self.leaderboard().entries]
        tables = []
        for subject in self.subjects or _first_task(submissions):
            name = subject if isinstance(subject, str) else subject.name
            tasks = (
                [name]
                if isinstance(subject, str)
                else subject.trained_on(self.filters.train_on).tasks
            )
            entries = [entry_on(self.split, one, tasks, self.catalogue) for one in submissions]
            without = [quoted(entry.submission.name) for entry in entries if not entry.results]
            if len(without) == len(entries) or (self.sources and without):
                raise HarnessError(
                    f"There is no run on {name} {self.split} in {some_of(without) or 'the board'}. "
                    f"Evaluate with --split {self.split}."
                )
            board = Leaderboard(self.catalogue, entries, split=self.split)
            tables.append(_view(board, subject, replace(self.filters, extent=Extent.ALL)))
        return tables

    def figures(self) -> list[Reported]:
        """The papers' rows among the sources."""
        figures = []
        for source in self.sources:
            figures += figures_named(source, self.on_disk)
        return figures


def _view(board: Leaderboard, subject: str | Suite, filters: Filters) -> Standings:
    if isinstance(subject, str):
        return view_of(board, subject, filters)
    return view_of(replace(board, known_suites={subject.name: subject}), subject.name, filters)


def _unshown(board: Leaderboard, tables: Sequence[Standings]) -> list[str]:
    """The board's entries and papers' rows that none of the tables has, as a message names them."""
    rows = [row for table in tables for row in table.rows]
    shown = {row.name for row in rows} | {row.paper.name for row in rows if row.paper}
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


def entry_on(
    split: str, submission: Submission, tasks: Sequence[str], catalogue: Catalogue
) -> Entry:
    """With only its runs on that split of these tasks, of which it may have none."""
    samples = catalogue.sample_names(tasks)
    runs = {run.key: run for run in submission.runs if run.split == split and run.task in samples}
    for run in submission.runs if split == "validation" else []:
        if (kept := _kept_validation(run, samples, catalogue)) and kept.key not in runs:
            runs[kept.key] = kept
    results = score_runs(list(runs.values()), catalogue)
    for result in results:
        if result.partial:
            raise HarnessError(
                f"{quoted(submission.name)} has only a part of {result.task} {split}, which can't "
                f"be set beside whole ones. Evaluate it with --split {split} and no --limit."
            )
    chosen = submission.replace(runs=list(runs.values()))
    return Entry(Path(file_name(submission.name)), chosen, results, [])


def _kept_validation(run: Run, samples: Sequence[str], catalogue: Catalogue) -> Run | None:
    """What a run's model gave the validation split of one of these tasks, as a run of its own."""
    kept = run.validation
    if kept is None or len(kept.tasks) != 1 or kept.tasks[0] not in samples:
        return None
    validation_split(kept, catalogue)  # It refuses what was made on other data.
    return Run(
        task=kept.tasks[0],
        split="validation",
        train_on=run.train_on,
        seed=run.seed,
        partial=run.partial or kept.ids is not None,
        train_size=run.train_size,
        ids=kept.ids,
        predictions=kept.predictions,
        probabilities=kept.probabilities,
        scores=kept.scores,
    )
