"""The one scorer: from a submission's predictions and the gold labels to results."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import stdev
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.data.catalogue import Catalogue
from harness.scoring.bootstrap import Tally, group_counts, interval, is_reliable
from harness.scoring.metrics import CELLS, METRICS
from harness.submission.format import Run, Submission

log = logging.getLogger(__name__)


class Cell(NamedTuple):
    """What the runs behind one result have in common."""

    task: str
    split: str
    train_on: tuple[str, ...]

    @classmethod
    def of(cls, run: Run) -> "Cell":
        return cls(run.task, run.split, tuple(sorted(run.train_on)))


@dataclass(frozen=True)
class Result:
    """Figures are fractions, and means over the seeds."""

    task: str
    split: str
    train_on: list[str]
    n: int
    main_metric: str
    score: float
    interval: list[float]
    interval_reliable: bool
    groups: int
    metrics: dict[str, float]
    confusion: dict[str, float]
    seeds: list[int]
    seed_scores: list[float]
    # The standard deviation between seeds, where there are several.
    spread: float | None
    partial: bool


def runs_by_cell(submission: Submission) -> dict[Cell, list[Run]]:
    cells: dict[Cell, list[Run]] = {}
    for run in submission.runs:
        cells.setdefault(Cell.of(run), []).append(run)
    return cells


def tally(runs: Sequence[Run], catalogue: Catalogue) -> tuple[Tally, NDArray[np.int64]]:
    """The counts for runs on the same pairs, and each of those pairs' group."""
    split = catalogue.split(runs[0].task, runs[0].split)
    ids = np.arange(len(split)) if runs[0].ids is None else np.sort(runs[0].ids)
    groups = np.unique(split.groups[ids], return_inverse=True)[1]
    counts = [
        group_counts(split.labels[ids], in_id_order(run), groups, groups.max() + 1) for run in runs
    ]
    return Tally(np.stack(counts, axis=1), [run.seed for run in runs]), groups


def in_id_order(run: Run) -> NDArray[np.int64]:
    predictions = np.array(run.predictions, np.int64)
    return predictions if run.ids is None else predictions[np.argsort(run.ids)]


def score_cell(cell: Cell, runs: Sequence[Run], catalogue: Catalogue) -> Result:
    metric = catalogue.task(cell.task).metric
    counts, groups = tally(runs, catalogue)
    by_seed = counts.seed_scores(metric)
    confusion = counts.counts.sum(axis=0).mean(axis=0).tolist()
    return Result(
        task=cell.task,
        split=cell.split,
        train_on=list(cell.train_on),
        n=len(groups),
        main_metric=metric,
        score=_rounded(counts.score(metric)),
        interval=[_rounded(end) for end in interval(counts, metric)],
        interval_reliable=is_reliable(groups),
        groups=len(counts.counts),
        metrics={name: _rounded(counts.score(name)) for name in METRICS},
        confusion={
            name: int(count) if count.is_integer() else round(count, 2)
            for name, count in zip(CELLS, confusion, strict=True)
        },
        seeds=list(by_seed),
        seed_scores=[_rounded(value) for value in by_seed.values()],
        spread=_rounded(stdev(by_seed.values())) if len(by_seed) > 1 else None,
        partial=any(run.partial for run in runs),
    )


def score_submission(submission: Submission, catalogue: Catalogue) -> list[Result]:
    """A result for each cell whose gold labels are public."""
    results = []
    for cell, runs in runs_by_cell(submission).items():
        if catalogue.split(cell.task, cell.split).hidden:
            log.warning("The labels of %s %s are hidden, so it gets no score.", *cell[:2])
        else:
            results.append(score_cell(cell, runs, catalogue))
    return results


def _rounded(value: float) -> float:
    return round(value, 8)
