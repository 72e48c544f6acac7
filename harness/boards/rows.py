"""Making a table's rows from entries' stored scores and from papers' figures.

It needs no data. Where the data is at hand, rows are checked against it for their warnings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from harness.boards.entries import Entry
from harness.boards.outdated import CurrentData
from harness.boards.reported import Reported
from harness.boards.row_scores import RowScores, suite_scores
from harness.boards.standings import Origin, Standing, Training
from harness.data.suite import Suite
from harness.results.matrix import by_place, views_of
from harness.results.scores import Result
from harness.scoring.bootstrap import has_width
from harness.scoring.metrics import CELLS
from harness.submission.cells import Cell, runs_behind
from harness.submission.format import Run
from harness.submission.search import trials_behind
from harness.submission.warning_checks import find_warnings
from harness.submission.warnings import Kind, RunWarning

# Entries declare these themselves, and an absurd one must not break the table or a chart.
_MOST_PARAMETERS = 10**15
_MOST_SECONDS = 1e12


def task_rows(
    task: str, entries: Sequence[Entry], figures: Sequence[Reported], data: CurrentData
) -> Iterator[Standing]:
    """A row for each of an entry's trainings, and then the papers' rows."""
    catalogue = data.catalogue
    # A board can hold entries on a task whose file was not given.
    definition = catalogue.task(task) if task in catalogue.names() else None
    whole_task = definition.subset_of if definition and definition.subset_of else task
    for entry in entries:
        for result in entry.results:
            if (result.task, result.split) == (task, "test"):
                metric = definition.metric if definition else result.main_metric
                yield _entry_row_on_task(entry, result, metric, whole_task, data)
    for figure in figures:
        is_people_on_whole_task = figure.task == whole_task and figure.kind == "human"
        if figure.task == task or is_people_on_whole_task:
            if definition and definition.metric in figure.metrics:
                metric = definition.metric
            else:
                metric = list(figure.metrics)[-1]
            scores = RowScores(metric, figure.metrics[metric], figure.metrics)
            yield _reported_row(figure, scores, figure.train_on, [whole_task])


def suite_rows(
    suite: Suite, entries: Sequence[Entry], figures: Sequence[Reported], data: CurrentData
) -> Iterator[Standing]:
    """A row for each entry that has any of the suite's cells, and then the papers' rows."""
    for entry in entries:
        for view in views_of(suite, [result.cell for result in entry.results]):
            if row := _entry_row_on_suite(entry, view, data):
                yield row
    papers_rows: dict[tuple[str, str, str], dict[Cell, Reported]] = {}
    for figure in figures:
        if figure.suite == suite.name:
            cells = papers_rows.setdefault((figure.paper, figure.table, figure.name), {})
            cells[Cell(figure.task, "test", tuple(sorted(figure.train_on)))] = figure
    for cells in papers_rows.values():
        for view in views_of(suite, cells):
            if placed := by_place(view, cells):
                train_on = view.train_on if view.has_one_training else view.tasks
                any_figure = next(iter(placed.values()))
                yield _reported_row(any_figure, suite_scores(view, placed), train_on, view.tasks)


def _entry_row_on_task(
    entry: Entry, result: Result, metric: str, whole_task: str, data: CurrentData
) -> Standing:
    """In `metric` if it is stored, since a task's file can name another than it once did."""
    runs = runs_behind(result.cell, entry.submission.runs, data.catalogue)
    scores = RowScores(result.main_metric, result.score, result.metrics)
    if metric != result.main_metric and metric in result.metrics:
        scores = RowScores(metric, result.metrics[metric], result.metrics)
    times = _training_times(runs)
    row = replace(
        _entry_row(entry, runs, scores, result.train_on, [whole_task]),
        interval=result.interval if scores.metric == result.main_metric else None,
        interval_reliable=result.interval_reliable,
        training_seconds=sum(times) / len(times) if times else None,
    )
    return _checked(row, entry, runs, data)


def _entry_row_on_suite(entry: Entry, suite: Suite, data: CurrentData) -> Standing | None:
    results = by_place(suite, {result.cell: result for result in entry.results})
    if not results:
        return None
    cells = {result.cell for result in results.values()}
    runs = [run for run in entry.submission.runs if Cell.of(run) in cells]
    trained_on: set[str] = set()
    for cell in cells:
        trained_on.update(cell.train_on)
    train_on = [task for task in suite.tasks if task in trained_on]
    train_on += sorted(trained_on.difference(train_on))
    scores = suite_scores(suite, results)
    interval = None if scores.score is None else entry.suite_interval(suite)
    # Cells can differ in their seeds. Each has at least this many.
    seeds = min(len(result.seeds) for result in results.values())
    row = replace(
        _entry_row(entry, runs, scores, train_on, suite.tasks),
        interval=interval,
        interval_reliable=interval is None or has_width(interval),
        seeds=seeds,
        training_seconds=_seconds_for_one_seed(runs),
    )
    return _checked(row, entry, runs, data)


def _checked(row: Standing, entry: Entry, runs: Sequence[Run], data: CurrentData) -> Standing:
    """With the warnings of its runs. If any of them is outdated, it loses its figures."""
    outdated = [
        RunWarning.of(run, entry.submission.runs.index(run), Kind.OUTDATED, reason)
        for run in runs
        if (reason := data.why_outdated(run))
    ]
    if outdated:
        return replace(
            row,
            origin=Origin.OUTDATED,
            score=None,
            metrics={},
            interval=None,
            interval_reliable=True,
            matrix=None,
            task_scores={},
            warnings=outdated,
        )
    stored_counts = {result.cell: confusion_counts(result) for result in entry.results}

    def has_data(run: Run) -> bool:
        # An upstream file has its checksum, and reading it would only keep the table waiting.
        return run.upstream is None and data.has(run)

    warnings = find_warnings(entry.submission, data.catalogue, has_data, stored_counts, runs)
    return replace(row, warnings=warnings)


def confusion_counts(result: Result) -> list[float]:
    return [result.confusion.get(cell, 0) for cell in CELLS]


def _entry_row(
    entry: Entry,
    runs: Sequence[Run],
    scores: RowScores,
    train_on: Sequence[str],
    own_tasks: Sequence[str],
) -> Standing:
    submission = entry.submission
    model, extra_data = submission.model or {}, submission.extra_training_data or []
    return Standing(
        name=submission.name,
        origin=Origin.UPSTREAM if any(run.upstream for run in runs) else Origin.PREDICTIONS,
        train_on=train_on,
        training=_training(train_on, own_tasks, extra_data),
        metric=scores.metric,
        score=scores.score,
        metrics=scores.metrics,
        seeds=len({run.seed for run in runs}),
        kind=model.get("kind", "other"),
        parameters=min(model.get("parameters", 0), _MOST_PARAMETERS) or None,
        description=submission.description or "",
        links=submission.links or [],
        extra_training_data=extra_data,
        source=entry.path.name,
        trials=trials_behind(submission, train_on or own_tasks),
        members=submission.members or (),
        matrix=scores.matrix,
        task_scores=scores.task_scores,
        missing=scores.missing,
    )


def _reported_row(
    figure: Reported, scores: RowScores, train_on: Sequence[str], own_tasks: Sequence[str]
) -> Standing:
    return Standing(
        name=figure.name,
        origin=Origin.REPORTED,
        train_on=train_on,
        training=_training(train_on, own_tasks, extra_data=[]),
        metric=scores.metric,
        score=scores.score,
        metrics=scores.metrics,
        kind=_reported_kind(figure),
        description=figure.note,
        source=f"{figure.paper}, {figure.table}",
        matrix=scores.matrix,
        task_scores=scores.task_scores,
        missing=scores.missing,
    )


def _reported_kind(figure: Reported) -> str:
    if figure.kind:
        return figure.kind
    family = (figure.model or "").partition("/")[0]
    if family in ("baseline", "api"):
        return family
    return {"finetune": "fine-tuned", "zero-shot": "untrained"}.get(figure.mode, "other")


def _training(
    train_on: Sequence[str], own_tasks: Sequence[str], extra_data: Sequence[str]
) -> list[Training]:
    labels = []
    if set(train_on) & set(own_tasks):
        labels.append(Training.OWN)
    if set(train_on) - set(own_tasks):
        labels.append(Training.OTHER)
    if extra_data:
        labels.append(Training.EXTRA)
    return labels or [Training.NOTHING]


def _seconds_for_one_seed(runs: Sequence[Run]) -> float | None:
    """One seed of a suite takes all of its trainings, each of which may have its own seeds."""
    by_training: dict[frozenset[str], list[Run]] = {}
    for run in runs:
        by_training.setdefault(frozenset(run.train_on), []).append(run)
    declared = [_training_times(members) for members in by_training.values()]
    return sum(fmean(times) for times in declared if times) if any(declared) else None


def _training_times(runs: Sequence[Run]) -> list[float]:
    """The declared seconds of each training. One training can be behind several runs."""
    declared = {(frozenset(run.train_on), run.seed): run.facts.training_seconds for run in runs}
    return [seconds for seconds in declared.values() if seconds is not None]
