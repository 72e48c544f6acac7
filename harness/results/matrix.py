"""A suite's scores: its matrix, and the means of its cells."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple, TypeVar

from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites
from harness.records import Figure, Interval
from harness.results.scores import has_hidden_labels, rounded, rounded_interval, tally
from harness.scoring.bootstrap import Tally, has_width
from harness.submission.cells import Cell, is_partial, runs_by_cell
from harness.submission.format import Run

Value = TypeVar("Value")
# The tasks that a cell was trained on, in order of their names.
Training = tuple[str, ...]


class Place(NamedTuple):
    """Where a cell lies in a suite's matrix."""

    row: int
    tested_on: str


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
    score: Figure | None
    interval: Interval | None
    on_diagonal: float | None
    off_diagonal: float | None
    partial: bool
    # The mean of each goal's tasks, where the suite has goals.
    goals: dict[str, float | None] = field(default_factory=dict)

    @property
    def interval_reliable(self) -> bool:
        return self.interval is None or has_width(self.interval)

    def task_score(self, task: str) -> float | None:
        """In a suite with one score for each task."""
        column = (row[self.tasks.index(task)] for row in self.cells[: len(self.tasks)])
        return next((score for score in column if score is not None), None)

    def goal_score(self, goal: str) -> float | None:
        return self.goals.get(goal)

    @property
    def headline_cells(self) -> int:
        """How many of the cells that the means cover have a score."""
        headline_rows = self.cells[: len(self.tasks)]
        return sum(len(row) - row.count(None) for row in headline_rows)


def by_place(suite: Suite, found: Mapping[Cell, Value], split: str = "test") -> dict[Place, Value]:
    """What there is for each place. A model that trains on nothing fills a whole column."""
    trainings: dict[str, list[Training]] = {}
    for cell in found:
        if cell.split == split:
            trainings.setdefault(cell.task, []).append(cell.train_on)
    placed = {}
    for row, (train_on, tasks) in enumerate(suite.rows):
        for task in tasks:
            chosen = _training_that_counts(suite, tuple(sorted(train_on)), trainings.get(task, []))
            if chosen is not None:
                placed[Place(row, task)] = found[Cell(task, split, chosen)]
    return placed


def _training_that_counts(
    suite: Suite, wanted: Training, available: Collection[Training]
) -> Training | None:
    """Of an entry's trainings for one task. Scores play no part, so nothing is chosen on test."""
    choices = [wanted] if suite.training == "elsewhere" else [wanted, ()]
    if not suite.transfer and not suite.has_one_training and len(wanted) == 1:
        fewest_first = sorted(available, key=lambda tasks: (len(tasks), tasks))
        choices += [tasks for tasks in fewest_first if wanted[0] in tasks]
        if suite.training == "any":
            choices += fewest_first
    return next((tasks for tasks in choices if tasks in available), None)


def views_of(suite: Suite, cells: Collection[Cell], split: str = "test") -> list[Suite]:
    """One for each score that an entry has on the suite.

    That is the suite itself or, where its tasks are only for testing, a view for each training.
    """
    if suite.training != "elsewhere" or suite.train_on:
        return [suite]
    tested = [cell for cell in cells if cell.task in suite.tasks and cell.split == split]
    return [suite.trained_on(tasks) for tasks in sorted({cell.train_on for cell in tested})]


def headline_places(suite: Suite) -> list[Place]:
    """Those that the suite's score is the mean of: all but the combined row's."""
    places = []
    for row, (_, tasks) in enumerate(suite.headline_rows):
        places += [Place(row, task) for task in tasks]
    return places


def suite_mean(
    suite: Suite, scores: Mapping[Place, float], places: Sequence[Place]
) -> float | None:
    """Of these places, or None if any has no score. Each goal weighs the same."""
    if not places or not all(place in scores for place in places):
        return None
    weights = [suite.weight(place.tested_on) for place in places]
    return rounded(fmean([scores[place] for place in places], weights))


def task_scores(suite: Suite, matrix: Matrix) -> dict[str, float | None]:
    """Each task's score, or None if it was not run. A full matrix has no such thing."""
    if suite.transfer:
        return {}
    return {task: matrix.task_score(task) for task in suite.tasks}


def matrix_of(suite: Suite, scores: Mapping[Place, float]) -> Matrix:
    """From its cells' scores alone, and so with no interval."""
    # One training's row has no diagonal.
    square = [] if suite.has_one_training else headline_places(suite)
    diagonal = [place for place in square if suite.tasks[place.row] == place.tested_on]
    headline, rows = headline_places(suite), suite.rows

    def cells_of(row: int) -> list[float | None]:
        return [scores.get(Place(row, task)) for task in suite.tasks]

    def mean_over(tasks: Sequence[str]) -> float | None:
        return suite_mean(suite, scores, [place for place in headline if place.tested_on in tasks])

    return Matrix(
        suite=suite.name,
        metric=suite.metric,
        tasks=list(suite.tasks),
        rows=[list(train_on) for train_on, _ in rows],
        cells=[cells_of(row) for row in range(len(rows))],
        score=suite_mean(suite, scores, headline),
        interval=None,
        on_diagonal=suite_mean(suite, scores, diagonal),
        off_diagonal=suite_mean(suite, scores, [one for one in square if one not in diagonal]),
        partial=False,
        goals={goal: mean_over(tasks) for goal, tasks in suite.goals.items()},
    )


def difference_of(suite: Suite, first: Matrix, second: Matrix) -> Matrix:
    """The first minus the second, in the cells that both have."""
    differences = {}
    for row, (first_row, second_row) in enumerate(zip(first.cells, second.cells, strict=True)):
        for task, ours, theirs in zip(suite.tasks, first_row, second_row, strict=True):
            if ours is not None and theirs is not None:
                differences[Place(row, task)] = ours - theirs
    return matrix_of(suite, differences)


def headline_runs(suite: Suite, runs: Sequence[Run], split: str = "test") -> list[list[Run]]:
    """The runs at each of the headline places, all of which must have some."""
    placed = by_place(suite, runs_by_cell(runs), split)
    return [placed[place] for place in headline_places(suite)]


def headline_tally(
    suite: Suite, runs: Sequence[Run], catalogue: Catalogue, split: str = "test"
) -> Tally:
    """A cell has its weight in the suite, however many runs it has."""
    counted: list[Run] = []
    weights: list[float] = []
    for members in headline_runs(suite, runs, split):
        counted += members
        weights += [suite.weight(Cell.of(members[0]).task) / len(members)] * len(members)
    return tally(counted, catalogue, weights)


def score_suite(
    suite: Suite, runs: Sequence[Run], catalogue: Catalogue, split: str = "test"
) -> Matrix:
    scores, partial = {}, False
    for place, members in by_place(suite, runs_by_cell(runs), split).items():
        if not has_hidden_labels(members, catalogue):
            scores[place] = rounded(tally(members, catalogue).score(suite.metric))
            partial = partial or is_partial(members, catalogue)
    matrix = replace(matrix_of(suite, scores), partial=partial)
    if matrix.score is None:
        return matrix
    counts = headline_tally(suite, runs, catalogue, split)
    return replace(matrix, interval=rounded_interval(counts, suite.metric))


def covers(runs: Sequence[Run], suite: Suite) -> bool:
    """Whether these runs give the suite's score."""
    return by_place(suite, runs_by_cell(runs)).keys() >= set(headline_places(suite))


def covered_suites(runs: Sequence[Run]) -> list[Suite]:
    return [suite for suite in bundled_suites().values() if covers(runs, suite)]
