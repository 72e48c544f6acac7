"""A suite's scores: its matrix, and the means of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites
from harness.submission.cells import Cell, is_partial, runs_by_cell, tally
from harness.submission.format import Run
from harness.submission.scores import rounded, rounded_interval


@dataclass(frozen=True)
class Matrix:
    suite: str
    metric: str
    tasks: list[str]
    # What each row is trained on; the combined row comes last.
    rows: list[list[str]]
    # By row and task. None where the suite has no such cell, or it was not run.
    cells: list[list[float | None]]
    # The means leave the combined row out, and are None while any of their cells is missing.
    score: float | None
    interval: list[float] | None
    on_diagonal: float | None
    off_diagonal: float | None
    partial: bool


def suite_cells(
    suite: Suite, runs: Sequence[Run], split: str = "test"
) -> dict[tuple[int, str], list[Run]]:
    """The runs for each (row, task). A model that trains on nothing fills a whole column."""
    found = runs_by_cell(runs)
    return {
        (row, task): found.get(Cell(task, split, tuple(sorted(train_on))))
        or found.get(Cell(task, split, ()), [])
        for row, (train_on, tasks) in enumerate(suite.rows)
        for task in tasks
    }


def score_suite(
    suite: Suite, runs: Sequence[Run], catalogue: Catalogue, split: str = "test"
) -> Matrix:
    cells = {
        place: [run for run in members if not catalogue.split(run.task, split).hidden]
        for place, members in suite_cells(suite, runs, split).items()
    }
    scores = {
        place: rounded(tally(members, catalogue).score(suite.metric))
        for place, members in cells.items()
        if members
    }
    counted = [(row, task) for row, task in cells if row < len(suite.tasks)]
    diagonal = [(row, task) for row, task in counted if suite.tasks[row] == task]

    def mean(places: Sequence[tuple[int, str]]) -> float | None:
        is_whole = places and all(place in scores for place in places)
        return rounded(fmean(scores[place] for place in places)) if is_whole else None

    interval = None
    if mean(counted) is not None:
        members = [run for place in counted for run in cells[place]]
        weights = [1 / len(cells[place]) for place in counted for _ in cells[place]]
        interval = rounded_interval(tally(members, catalogue, weights), suite.metric)
    return Matrix(
        suite=suite.name,
        metric=suite.metric,
        tasks=list(suite.tasks),
        rows=[list(train_on) for train_on, _ in suite.rows],
        cells=[[scores.get((row, task)) for task in suite.tasks] for row in range(len(suite.rows))],
        score=mean(counted),
        interval=interval,
        on_diagonal=mean(diagonal),
        off_diagonal=mean([place for place in counted if place not in diagonal]),
        partial=any(is_partial(members, catalogue) for members in cells.values() if members),
    )


def covered_suites(runs: Sequence[Run]) -> list[Suite]:
    """The bundled suites whose headline these runs give."""
    return [
        suite
        for suite in bundled_suites().values()
        if all(
            members or row >= len(suite.tasks)
            for (row, _), members in suite_cells(suite, runs).items()
        )
    ]
