"""The figures of `harness plot`: which rows each shows, and at what size."""

import logging
import textwrap
from collections.abc import Mapping, Sequence

import altair as alt

from harness.boards.standings import Standing, Standings
from harness.data.catalogue import Catalogue
from harness.data.statistics import distributions
from harness.data.task import without_sample
from harness.display import metric_title, trained_on
from harness.errors import HarnessError, UsageError, quoted, some_of, suggest
from harness.reports.charts.curves import (
    ScoredPairs,
    learning_curves,
    overlap_histograms,
    precision_recall,
    reliability,
    require_few_lines,
)
from harness.reports.charts.scores import (
    MOST_DOTS,
    heat_map,
    label_of,
    plottable,
    score_dots,
    score_grid,
)
from harness.reports.charts.style import AXIS_WIDTH, FONT_SIZE, WIDTHS, Chart, Figure
from harness.reports.layouts import matrix_rows, with_papers_as_rows
from harness.reports.naming import Sourced, as_whole, by_curve
from harness.reports.ranking import hidden_in_words
from harness.reports.request import Request, entry_on
from harness.results.scores import Result, score_cell
from harness.scoring.metrics import METRICS
from harness.submission.cells import as_stored, gold_and_predicted, gold_and_scores, runs_by_cell
from harness.submission.format import Run, Submission

log = logging.getLogger(__name__)


# In a heat map: the least that a cell's figure needs, and what the rows' names take.
_CELL_WIDTH, _NAMES_WIDTH = 22, 86
_LETTER_WIDTH = 4

# For each name, its results by training size.
Curves = Mapping[str, Mapping[int, Result]]


def of_table(kind: str, table: Standings, request: Request, width: str | None) -> Figure:
    for caution in table.cautions:
        log.info("Note: %s", caution)
    title, points = f"{table.title} {table.split}", WIDTHS[width or "column"]
    if not with_papers_as_rows(table):
        raise HarnessError(f"{title} has no rows. {hidden_in_words(table)}")
    if kind == "scores":
        chart = _scores(table, points)
    elif kind == "matrix":
        chart, points = _matrices(table, matrix_rows(table, request.wants_every_row), width)
    else:
        draw = precision_recall if kind == "pr" else reliability
        chart = draw(_scored_pairs(table, request, kind == "calibration"), points - AXIS_WIDTH)
    if table.suite and table.suite.caution:
        lines = textwrap.wrap(table.suite.cautions[0], points // _LETTER_WIDTH)
        note = alt.Title(lines, orient="bottom", anchor="start", frame="bounds")
        chart = alt.vconcat(chart, title=note)
    has_metric = kind in ("scores", "matrix")
    return Figure(
        chart, points, f"{metric_title(table.metric)} on {title}" if has_metric else title
    )


def _scores(table: Standings, width: int) -> Chart:
    if len(plottable(table)) > MOST_DOTS:
        raise HarnessError(f"A figure holds {MOST_DOTS} rows. Name the entries, or give --top.")
    chart = score_dots(table, FONT_SIZE, with_papers=True)
    if chart is None:
        raise HarnessError(f"No row has a score on the whole of {table.title} {table.split}.")
    return chart.properties(width=width - FONT_SIZE)


def _matrices(table: Standings, rows: Sequence[Standing], width: str | None) -> tuple[Chart, int]:
    """A heat map for each row or, where a task has one score, one map with a line for each row."""
    assert table.suite is not None
    needed = _NAMES_WIDTH + _CELL_WIDTH * (len(table.suite.tasks) + 1)
    points = WIDTHS[width or ("column" if needed <= WIDTHS["column"] else "page")]
    if needed > points:
        remedy = "Give --width page" if needed <= WIDTHS["page"] else "Export it as a table"
        raise HarnessError(f"The tasks of {table.title} don't fit side by side. {remedy}.")
    matrices = [(_name(row), row.matrix) for row in rows if row.matrix]
    if table.suite.transfer:
        columns = 2 if 2 * needed <= points and len(rows) > 1 else 1
        panels = [heat_map(matrix, name) for name, matrix in matrices]
    else:
        lines = [
            (
                name,
                {task: matrix.task_score(task) for task in matrix.tasks} | {"mean": matrix.score},
            )
            for name, matrix in matrices
        ]
        panels, columns = [score_grid(lines, None, table.metric)], 1
    sized = [one.properties(width=points // columns - _NAMES_WIDTH) for one in panels if one]
    if not sized:
        raise HarnessError(f"No row of {table.title} has {metric_title(table.metric)}.")
    return alt.concat(*sized, columns=columns, spacing=8), points


def _name(row: Standing) -> str:
    return f"{row.name} (reported)" if row.is_reported else label_of(row)


def _scored_pairs(
    table: Standings, request: Request, needs_probabilities: bool
) -> dict[str, ScoredPairs]:
    """Each row's first run, by its name in the key. Seeds' scores are not on one scale."""
    catalogue, rows, found = request.catalogue, with_papers_as_rows(table), {}
    left_out = [row for row in rows if row.is_reported and request.wants_every_row]
    for row in (row for row in rows if not row.is_reported):
        runs = sorted(row.runs, key=lambda run: (run.seed, run.task, list(run.train_on)))
        run, scored = runs[0], gold_and_scores(runs[0], catalogue)
        if scored is None or (needs_probabilities and as_stored(run).probabilities is None):
            left_out.append(row)
            continue
        gold, scores = scored
        if gold.min() == gold.max():
            raise HarnessError(f"All pairs of {table.title} have one label, so it has no curve.")
        name = label_of(row)
        if name in found:
            name += f", on {trained_on(row.train_on)}"
        if len(runs) > 1:
            name += f", seed {run.seed}" if run.task == table.subject else f", on {run.task}"
        found[name] = ScoredPairs(gold, gold_and_predicted(run, catalogue)[1], scores)
    lacking = "probabilities" if needs_probabilities else "scores for each pair"
    if not found:
        remedy = "with --calibrate" if needs_probabilities else "again, or give a file of scores"
        raise HarnessError(f"No row of {table.title} has {lacking}. Evaluate a model {remedy}.")
    if left_out:
        names = some_of([quoted(row.name) for row in left_out])
        log.warning("These have no %s, so they are left out: %s.", lacking, names)
    require_few_lines(len(found), "Name fewer, or give --top")
    return found


def curves_of(
    submissions: Sourced, tasks: Sequence[str], split: str, metric: str | None, catalogue: Catalogue
) -> Curves:
    """A run that was made without --train-size stands at the size of the whole train split."""
    if metric and metric not in METRICS:
        raise HarnessError(f"There is no metric {quoted(metric)}. {suggest(metric, METRICS)}")
    task = tasks[0] if tasks else _only_task(submissions)
    curves: dict[str, dict[int, Result]] = {}
    for name, members in by_curve(submissions).items():
        for submission in members:
            runs = entry_on(split, as_whole(submission), [task], catalogue).submission.runs
            if not runs:
                raise HarnessError(f"{quoted(name)} has no run on {task} {split}.")
            for cell, cell_runs in runs_by_cell(runs).items():
                is_own = cell.train_on == (task,)
                label = name if is_own else f"{name}, on {trained_on(cell.train_on)}"
                size = _size(submission, cell_runs[0], catalogue)
                curve = curves.setdefault(label, {})
                if size in curve:
                    raise HarnessError(
                        f"Two of the files of {quoted(label)} were trained on {size:,} pairs, and "
                        "record nothing that tells them apart. Leave one out."
                    )
                curve[size] = score_cell(cell_runs, catalogue, metric)
    if not any(len(curve) > 1 for curve in curves.values()):
        raise HarnessError(
            "A curve needs a model at two sizes or more. Repeat --train-size in `harness "
            "evaluate`, and give every file that it writes."
        )
    return curves


def _only_task(submissions: Sourced) -> str:
    tasks: set[str] = set()
    for submission in submissions.values():
        tasks.update(without_sample(run.task) for run in submission.runs)
    if len(tasks) != 1:
        found = some_of(sorted(tasks)) or "no task"
        raise UsageError(f"A curve is of one task, and these have runs on {found}. Give --task.")
    return tasks.pop()


def _size(submission: Submission, run: Run, catalogue: Catalogue) -> int:
    if not run.train_on:
        name = quoted(submission.name)
        raise HarnessError(f"{name} was trained on nothing, so it has no place on a curve.")
    size = next(one.train_size for one in submission.runs if one.train_on == run.train_on)
    return size or sum(len(catalogue.split(task, "train")) for task in run.train_on)


def of_curves(curves: Curves, width: str | None) -> Figure:
    require_few_lines(len(curves), "Give fewer models' files")
    points = WIDTHS[width or "column"]
    any_result, *_ = next(iter(curves.values())).values()
    chart = learning_curves(curves, any_result.main_metric, points - AXIS_WIDTH)
    return Figure(chart, points, f"{any_result.task} {any_result.split}")


def of_overlap(
    tasks: Sequence[str],
    split: str,
    measures: Sequence[str],
    catalogue: Catalogue,
    width: str | None,
) -> Figure:
    require_few_lines(len(tasks), "Name fewer tasks")
    datasets = {}
    for task in tasks:
        # A task's samples differ only in the pairs that were drawn.
        sample = catalogue.task(task).sample_names[0]
        pairs = catalogue.split(sample, split)
        if pairs.hidden:
            raise HarnessError(f"The labels of {task} {split} are hidden. Give another --split.")
        found = distributions(pairs, None)
        datasets[sample] = {measure: found[measure] for measure in measures}
    points = WIDTHS[width or "column"]
    chart = overlap_histograms(datasets, points - AXIS_WIDTH)
    return Figure(chart, points, f"the {split} pairs of {', '.join(datasets)}")
