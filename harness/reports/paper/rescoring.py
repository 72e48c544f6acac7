"""The tables that no board holds: on validation, or for a suite of the user's own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from harness.boards.entries import Entry, file_name
from harness.boards.ranks import Ranking, RowId
from harness.boards.standings import Origin, Standing, Standings, TaskScore
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite
from harness.data.task import cautions_of
from harness.errors import HarnessError, quoted
from harness.reports.filters import merit
from harness.results.matrix import by_place, headline_places, headline_tally, score_suite, views_of
from harness.results.scores import Result, score_runs
from harness.results.tallies import tally
from harness.scoring.bootstrap import Tally
from harness.submission.cells import runs_by_cell
from harness.submission.format import Run, Submission
from harness.submission.pair_scores import validation_split
from harness.submission.warning_checks import find_warnings

# A row, and the counts that rank it.
_Scored = tuple[Standing, Tally | None]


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


def standings_of(
    subject: str | Suite, entries: Sequence[Entry], catalogue: Catalogue, split: str
) -> Standings:
    """Of entries that `entry_on` gave for the subject's tasks."""
    scored: list[_Scored] = []
    if isinstance(subject, Suite):
        table = Standings(
            subject.name, subject.metric, [], cautions=subject.cautions, suite=subject
        )
        for entry in entries:
            views = views_of(subject, [result.cell for result in entry.results], split)
            scored += [_suite_row(entry, view, catalogue, split) for view in views if entry.results]
    else:
        table = Standings(subject, catalogue.task(subject).metric, [])
        for entry in entries:
            scored += [_task_row(entry, result, catalogue) for result in entry.results]
    tasks = [
        catalogue.task(task) for task in (table.suite.tasks if table.suite else [table.subject])
    ]
    rows = [row for row, _ in scored]
    rows.sort(key=lambda row: (row.score is None, -merit(row)))
    table = replace(table, rows=rows, cautions=[*table.cautions, *cautions_of(tasks)])
    tallies = {
        table.row_id(row): replace(counts, is_fine_tuned=row.kind == "fine-tuned")
        for row, counts in scored
        if counts
    }
    return _ranked(table, tallies) if tallies and all(task.ranked for task in tasks) else table


def _ranked(table: Standings, tallies: Mapping[RowId, Tally]) -> Standings:
    ranking = Ranking.of(tallies, table.metric)
    rows = [replace(row, rank=ranking.ranks.get(table.row_id(row))) for row in table.rows]
    return replace(table, rows=rows, ranking=ranking)


def _task_row(entry: Entry, result: Result, catalogue: Catalogue) -> _Scored:
    runs = runs_by_cell(entry.submission.runs)[result.cell]
    row = replace(
        _row(entry, runs, result.train_on, result.main_metric, catalogue),
        score=result.score,
        metrics=result.metrics,
        interval=result.interval,
        interval_reliable=result.interval_reliable,
    )
    return row, tally(runs, catalogue)


def _suite_row(entry: Entry, suite: Suite, catalogue: Catalogue, split: str) -> _Scored:
    runs = entry.submission.runs
    matrix = score_suite(suite, runs, catalogue, split)
    results = by_place(suite, {result.cell: result for result in entry.results}, split)
    is_trained = any(result.train_on for result in results.values())
    train_on = (suite.train_on or suite.tasks) if is_trained else []
    row = replace(_row(entry, runs, train_on, suite.metric, catalogue), matrix=matrix)
    if not suite.transfer:
        found = {
            one.task: TaskScore(one.metrics[suite.metric], one.train_on) for one in results.values()
        }
        missing = [task for task in suite.tasks if task not in found]
        row = replace(row, task_scores=found, missing=missing)
    if matrix.score is None:
        return row, None
    headline = [results[place] for place in headline_places(suite)]
    weights, means = [suite.weight(result.task) for result in headline], {}
    for name in headline[0].metrics:
        if all(name in result.metrics for result in headline):
            means[name] = fmean([result.metrics[name] for result in headline], weights)
    row = replace(
        row,
        score=matrix.score,
        metrics=means,
        interval=matrix.interval,
        interval_reliable=matrix.interval_reliable,
    )
    return row, headline_tally(suite, runs, catalogue, split)


def _row(
    entry: Entry, runs: Sequence[Run], train_on: Sequence[str], metric: str, catalogue: Catalogue
) -> Standing:
    """With no figures yet."""
    submission = entry.submission
    return Standing(
        name=submission.name,
        origin=Origin.PREDICTIONS,
        train_on=train_on,
        training=[],
        metric=metric,
        score=None,
        metrics={},
        seeds=len({run.seed for run in runs}),
        kind=(submission.model or {}).get("kind", "other"),
        extra_training_data=submission.extra_training_data or [],
        source=entry.path.name,
        warnings=find_warnings(submission, catalogue, runs=runs),
    )
