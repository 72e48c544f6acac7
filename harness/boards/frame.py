"""The one frame of scores, from which every table of a board is made.

It has a line for each cell and metric. Samples, subsets, outdated runs and papers' figures are
resolved here, so nothing that reads the frame has to know of them.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import pandas as pd

from harness.boards.entries import Entry
from harness.boards.outdated import CurrentData
from harness.boards.reported import Reported
from harness.data.catalogue import Catalogue
from harness.results.scores import Result
from harness.submission.cells import as_stored


class Origin(StrEnum):
    PREDICTIONS = "recomputed"
    UPSTREAM = "recomputed from upstream"
    REPORTED = "reported"
    # Made on other data than the task now has, so it has no score and no rank.
    OUTDATED = "outdated"


class ScoreLine(NamedTuple):
    """Its fields are the frame's columns."""

    name: str
    # The entry's file, or the paper and its table.
    source: str
    origin: Origin
    task: str
    train_on: tuple[str, ...]
    metric: str
    score: float | None
    # True once in each cell: for the metric that it was scored in, which has the interval.
    is_main: bool
    low: float | None = None
    high: float | None = None
    interval_reliable: bool = True
    seeds: int = 0
    # The suite that a paper's table is of.
    suite: str = ""


CELL = ["name", "source", "task", "train_on"]


def score_frame(
    task: str, split: str, entries: Sequence[Entry], figures: Sequence[Reported], data: CurrentData
) -> pd.DataFrame:
    lines: list[ScoreLine] = []
    for entry in entries:
        for result in entry.results:
            if (result.task, result.split) == (task, split):
                lines += _of_result(result, entry, data)
    whole = whole_task(task, data.catalogue)
    for figure in figures:
        # A subset is cut for people to answer, so their figure on the whole is its yardstick.
        if figure.task == task or (figure.task == whole and figure.kind == "human"):
            lines += _of_figure(figure, task)
    frame = pd.DataFrame(lines, columns=ScoreLine._fields).drop_duplicates([*CELL, "metric"])
    return frame.astype({"score": float, "low": float, "high": float, "is_main": bool})


def whole_task(task: str, catalogue: Catalogue) -> str:
    """A board can hold entries on a task whose file was not given."""
    return (task in catalogue.names() and catalogue.task(task).subset_of) or task


def _of_result(result: Result, entry: Entry, data: CurrentData) -> Iterator[ScoreLine]:
    runs = list(map(as_stored, data.runs_by_cell(entry).get(result.cell, [])))
    origin = Origin.UPSTREAM if any(run.upstream for run in runs) else Origin.PREDICTIONS
    name, source, seeds = entry.submission.name, entry.path.name, len(result.seeds)
    train_on, main = result.cell.train_on, result.main_metric
    if any(map(data.why_outdated, runs)):
        yield ScoreLine(
            name, source, Origin.OUTDATED, result.task, train_on, main, None, True, seeds=seeds
        )
        return
    for metric, score in (result.metrics | {main: result.score}).items():
        low, high = result.interval if metric == main else (None, None)
        yield ScoreLine(
            name,
            source,
            origin,
            result.task,
            train_on,
            metric,
            score,
            metric == main,
            low,
            high,
            result.interval_reliable,
            seeds,
        )


def _of_figure(figure: Reported, task: str) -> Iterator[ScoreLine]:
    """A paper's table ends with its main metric."""
    cell = figure.name, figure.source, Origin.REPORTED, task, tuple(figure.train_on)
    for metric, score in figure.metrics.items():
        is_main = metric == list(figure.metrics)[-1]
        yield ScoreLine(*cell, metric, score, is_main, suite=figure.suite or "")
