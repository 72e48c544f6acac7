"""The table of a task or a suite: its rows, and how the frame of scores is pivoted into them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

from harness.boards.entries import Entry
from harness.boards.frame import CELL, Origin, ScoreLine
from harness.data.suite import Suite
from harness.results.matrix import (
    Matrix,
    Place,
    by_place,
    headline_places,
    matrix_of,
    suite_mean,
    views_of,
)
from harness.scoring.metrics import direction
from harness.scoring.paired import Ranking
from harness.submission.cells import Cell
from harness.submission.format import Run
from harness.submission.warnings import RunWarning, sentences, sentences_about

# The key of a table's main column.
SCORE_KEY = "score"
# Marks the fields of a row that --json leaves out.
_INTERNAL = {"internal": True}


class TrainedOn(StrEnum):
    """What a row was trained on, as seen from the task that it is tested on."""

    OWN = "the task"
    OTHER = "another task"
    EXTRA = "extra data"
    NOTHING = "nothing"


class Hidden(StrEnum):
    """Why rows are hidden, worded to follow their number. A row counts for the first that fits."""

    SEARCH = "by the search"
    KIND = "of another kind"
    TRAINING = "with another training"
    ORIGIN = "of another origin"
    NOT_REPORTED = "reported"
    METRIC = "without this metric"
    TRANSFER = "trained on other tasks"
    PAPERS = "more from papers"
    TOP = "further down"


class RowId(NamedTuple):
    name: str
    # Empty in a suite where an entry has one row for all its trainings.
    train_on: tuple[str, ...]


@dataclass(frozen=True)
class TaskScore:
    """One task's part in a suite's score."""

    score: float
    train_on: Sequence[str]


@dataclass(frozen=True, eq=False)
class Standing:
    """One row. Its fields, down to `paper`, are the keys of `harness board --json`."""

    name: str
    origin: Origin
    train_on: Sequence[str]
    metric: str
    # None for a suite that is incomplete, and for an outdated row.
    score: float | None = None
    metrics: Mapping[str, float] = field(default_factory=dict)
    interval: Sequence[float] | None = None
    interval_reliable: bool = True
    # The best and the worst rank that the paired tests allow.
    rank: tuple[int, int] | None = None
    seeds: int | None = None
    training: Sequence[TrainedOn] = ()
    kind: str = "other"
    parameters: int | None = None
    # For one seed. As the entry declares them: times can't be recomputed.
    training_seconds: float | None = None
    description: str = ""
    links: Sequence[str] = ()
    extra_training_data: Sequence[str] = ()
    # The entry's file, or the paper and its table.
    source: str = ""
    matrix: Matrix | None = None
    warnings: Sequence[RunWarning] = ()
    # In a suite with one score for each task: those that the row has, and the tasks that it lacks.
    task_scores: Mapping[str, TaskScore] = field(default_factory=dict)
    missing: Sequence[str] = ()
    # How many recipes were tried on validation, where the entry comes from a search.
    trials: int | None = None
    # The entries that it combines, if it is an ensemble.
    members: Sequence[str] = ()
    # The papers' best row of this model with this training.
    paper: "Standing | None" = field(default=None, repr=False)

    # The view of the suite that it is a row of, and the cell at each of that view's places.
    suite: Suite | None = field(default=None, repr=False, metadata=_INTERNAL)
    cells: Mapping[Place, Cell] = field(default_factory=dict, repr=False, metadata=_INTERNAL)
    entry: Entry | None = field(default=None, repr=False, metadata=_INTERNAL)
    runs: Sequence[Run] = field(default=(), repr=False, metadata=_INTERNAL)
    # What --model and --mode would take. It is all that ties a paper's row to an entry's.
    model_and_mode: tuple[str, str] | None = field(default=None, repr=False, metadata=_INTERNAL)
    # Made on a sample. No board takes such a row, but a file can be shown.
    is_partial: bool = field(default=False, repr=False, metadata=_INTERNAL)
    # Trained on another task, or on more tasks than the same model's main row was.
    is_transfer: bool = field(default=False, repr=False, metadata=_INTERNAL)

    @property
    def id(self) -> RowId:
        has_row_a_training = self.suite is None or self.suite.training == "elsewhere"
        return RowId(self.name, tuple(sorted(self.train_on)) if has_row_a_training else ())

    @property
    def is_reported(self) -> bool:
        return self.origin == Origin.REPORTED

    @property
    def is_disqualified(self) -> bool:
        """Whether it has a score that can't be believed."""
        return self.score is not None and any(one.kind.forfeits_rank for one in self.warnings)

    @property
    def competes(self) -> bool:
        """Whether it gets a rank, for which paired tests need its answer to every pair."""
        is_whole = self.score is not None and not self.is_partial
        return bool(self.runs) and is_whole and not self.is_disqualified

    @property
    def merit(self) -> float:
        """Its score, turned so that higher is better."""
        return direction(self.metric) * (self.score or 0)

    @property
    def warning_sentences(self) -> list[str]:
        return sentences(self.warnings)

    def to_json(self) -> dict[str, Any]:
        record = {one.name: getattr(self, one.name) for one in fields(self) if not one.metadata}
        return record | {
            "matrix": self.matrix and asdict(self.matrix),
            "warnings": list(map(asdict, self.warnings)),
            "task_scores": {task: asdict(one) for task, one in self.task_scores.items()},
            "paper": self.paper and self.paper.to_json(),
        }


@dataclass(frozen=True)
class Standings:
    # A task's or a suite's name.
    subject: str
    # The one that it is ranked in, and the one that its figures are in.
    main_metric: str
    metric: str
    rows: Sequence[Standing]
    suite: Suite | None = None
    split: str = "test"
    description: str = ""
    # Of a suite's tasks.
    languages: Mapping[str, str] = field(default_factory=dict)
    # About the table as a whole.
    warnings: Sequence[str] = ()
    # What the files of the suite and the tasks say of their own flaws.
    cautions: Sequence[str] = ()
    # From "majority" or "people" to its score under SCORE_KEY, and under each task of a suite.
    scale: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    # What a paper says of its people's figure, where `scale` has that.
    scale_note: str = ""
    # The paired tests behind the rows' ranks, and how many rows those count.
    ranking: Ranking[RowId] | None = field(default=None, repr=False)
    ranked: int = 0
    # After a filter: every row that passed, the best first, however `rows` is sorted and cut.
    passed: Sequence[Standing] = field(default=(), repr=False)
    hidden: Mapping[Hidden, int] = field(default_factory=dict)
    sorted_by: str = SCORE_KEY

    @property
    def title(self) -> str:
        return self.suite.title if self.suite else self.subject

    @property
    def best_first(self) -> Sequence[Standing]:
        return self.passed or self.rows

    @cached_property
    def front(self) -> list[Standing]:
        """The leader, and the rows that none here beats: a 95% confidence set for the best."""
        ranked = [row for row in self.best_first if row.rank]
        ranks = self.ranking.among([row.id for row in ranked]) if self.ranking else {}
        return [row for row in ranked if ranks[row.id][0] == 1]

    @property
    def landmarks(self) -> dict[str, float]:
        return {name: one[SCORE_KEY] for name, one in self.scale.items() if SCORE_KEY in one}

    @property
    def has_more(self) -> bool:
        """Whether asking for every row would show more."""
        return Hidden.TRANSFER in self.hidden or Hidden.PAPERS in self.hidden

    @property
    def metrics(self) -> list[str]:
        """Those that any entry's row has, the main one first."""
        found = chain.from_iterable(row.metrics for row in self.rows if not row.is_reported)
        return list(dict.fromkeys([self.main_metric, *found]))

    @property
    def row_warnings(self) -> list[str]:
        """As sentences that name their rows."""
        return [line for row in self.rows for line in sentences_about(row.name, row.warnings)]


def in_table_order(rows: Iterable[Standing], metric: str) -> list[Standing]:
    """A figure in another metric can't be placed among the others, so it follows them.

    Then come scores that can't be believed. Rows with no score go last, and of those the ones
    that lack the fewest tasks go first.
    """

    def place(row: Standing) -> tuple[object, ...]:
        standing = row.score is None, row.is_disqualified, row.metric != metric
        order = *standing, -row.merit, len(row.missing)
        return *order, row.is_reported, "" if row.is_reported else row.source

    return sorted(rows, key=place)


class _CellScores(NamedTuple):
    # The cell's line in its main metric.
    line: ScoreLine
    metrics: dict[str, float]


def pivot(frame: pd.DataFrame, suite: Suite | None, metric: str, split: str) -> Iterator[Standing]:
    """Rows with their figures alone. Each training, or each view of a suite, has one."""
    frame = frame.assign(cell=frame.groupby(CELL, sort=False).ngroup())
    wide = frame.pivot(index="cell", columns="metric", values="score")[frame["metric"].unique()]
    by_source: dict[tuple[str, str], dict[Cell, _CellScores]] = {}
    main_lines = frame[frame["is_main"]].sort_values("cell").itertuples()
    for line, scores in zip(main_lines, wide.to_dict("records"), strict=True):
        metrics = {name: score for name, score in scores.items() if not math.isnan(score)}
        cell = Cell(line.task, split, tuple(sorted(line.train_on)))
        by_source.setdefault((line.name, line.source), {})[cell] = _CellScores(line, metrics)
    for cells in by_source.values():
        if suite is None:
            yield from (_on_task(cell, found, metric) for cell, found in cells.items())
            continue
        for view in views_of(suite, cells, split):
            if placed := by_place(view, {cell: cell for cell in cells}, split):
                yield _on_suite(view, placed, cells, metric)


def _on_task(cell: Cell, found: _CellScores, metric: str) -> Standing:
    """In `metric` if it has that, and otherwise in its own."""
    line, metrics = found
    metric = metric if metric in metrics else line.metric
    has_interval = metric == line.metric and not math.isnan(line.low or 0)
    return Standing(
        line.name,
        Origin(line.origin),
        list(line.train_on),
        metric,
        metrics.get(metric),
        metrics,
        [line.low or 0.0, line.high or 0.0] if has_interval else None,
        line.interval_reliable,
        seeds=line.seeds or None,
        source=line.source,
        cells={Place(0, cell.task): cell},
    )


def _on_suite(
    suite: Suite, placed: Mapping[Place, Cell], cells: Mapping[Cell, _CellScores], metric: str
) -> Standing:
    """A metric has a mean only if every headline cell has it."""
    lines = [cells[cell].line for cell in placed.values()]
    # One outdated cell, or one from upstream, speaks for the row.
    origin = max((Origin(line.origin) for line in lines), key=list(Origin).index)
    trained = set(chain.from_iterable(line.train_on for line in lines))
    train_on = [task for task in suite.tasks if task in trained] + sorted(trained - {*suite.tasks})
    if origin == Origin.REPORTED:
        train_on = list(suite.train_on if suite.has_one_training else suite.tasks)
    row = Standing(
        lines[0].name,
        origin,
        train_on,
        metric,
        # Cells can differ in their seeds. Each has at least this many.
        seeds=min(line.seeds for line in lines) or None,
        source=lines[0].source,
        suite=suite,
        cells=placed,
    )
    if origin == Origin.OUTDATED:
        return row
    by_metric: dict[str, dict[Place, float]] = {metric: {}}
    for place, cell in placed.items():
        for name, score in cells[cell].metrics.items():
            by_metric.setdefault(name, {})[place] = score
    headline, scores = headline_places(suite), by_metric[metric]
    means = {name: suite_mean(suite, found, headline) for name, found in by_metric.items()}
    by_task = {
        place.tested_on: TaskScore(scores[place], list(placed[place].train_on))
        for place in headline
        if place in scores and not suite.transfer
    }
    return replace(
        row,
        score=means[metric],
        metrics={name: mean for name, mean in means.items() if mean is not None},
        matrix=replace(matrix_of(suite, scores), metric=metric),
        task_scores=by_task,
        missing=[] if suite.transfer else [task for task in suite.tasks if task not in by_task],
    )
