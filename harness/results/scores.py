"""The one scorer: from a submission's predictions and the gold labels to results."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Annotated

from pydantic import AfterValidator, StrictFloat

from harness.data.catalogue import Catalogue
from harness.records import Figure, Interval, as_whole
from harness.results.operating_point import OperatingPoint, operating_point
from harness.results.tallies import has_hidden_labels, tally
from harness.scoring.bootstrap import Tally, has_width, interval, is_reliable
from harness.scoring.metrics import CELLS, metrics_for
from harness.scoring.pair_scores import score_metrics
from harness.submission.cells import Cell, is_partial, runs_by_cell
from harness.submission.format import Run
from harness.submission.pair_scores import gold_and_scores
from harness.submission.subsets import as_stored

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    """One cell's figures, as fractions. They are means over its seeds and samples."""

    task: str
    split: str
    train_on: list[str]
    n: int
    main_metric: str
    score: Figure
    interval: Interval
    interval_reliable: bool
    groups: int
    # A stored result lacks the metrics that were added after it was scored.
    metrics: dict[str, StrictFloat]
    confusion: dict[str, Annotated[StrictFloat, AfterValidator(as_whole)]]
    seeds: list[int]
    seed_scores: list[float]
    # The standard deviation between seeds, where there are several.
    spread: float | None
    partial: bool
    # With --target-precision or --target-recall.
    operating_point: OperatingPoint | None = None

    @property
    def cell(self) -> Cell:
        return Cell(self.task, self.split, tuple(self.train_on))


def score_cell(runs: Sequence[Run], catalogue: Catalogue, metric: str | None = None) -> Result:
    cell, counts = Cell.of(runs[0]), tally(runs, catalogue)
    metric = metric or catalogue.task(cell.task).metric
    by_seed = counts.seed_scores(metric)
    confusion = counts.mean_confusion.tolist()
    ends = rounded_interval(counts, metric)
    metrics = {name: rounded(counts.score(name)) for name in metrics_for(metric, confusion)}
    return Result(
        task=cell.task,
        split=cell.split,
        train_on=list(cell.train_on),
        n=round(sum(confusion)),
        main_metric=metric,
        score=rounded(counts.score(metric)),
        interval=ends,
        interval_reliable=is_reliable(counts.group_sizes) and has_width(ends),
        groups=len(counts.counts),
        metrics=metrics | _score_metrics(runs, catalogue),
        confusion=dict(zip(CELLS, map(rounded_count, confusion), strict=True)),
        seeds=list(by_seed),
        seed_scores=[rounded(value) for value in by_seed.values()],
        spread=rounded(stdev(by_seed.values())) if len(by_seed) > 1 else None,
        partial=is_partial(runs, catalogue),
        operating_point=operating_point(runs, counts),
    )


def _score_metrics(runs: Sequence[Run], catalogue: Catalogue) -> dict[str, float]:
    """The means of those that every run has, since a mean of only some would mislead."""
    by_run = []
    for run in runs:
        found = gold_and_scores(run, catalogue)
        if found is None:
            return {}
        by_run.append(score_metrics(*found, as_stored(run).probabilities is not None))
    names = [name for name in by_run[0] if all(name in metrics for metrics in by_run)]
    return {name: rounded(fmean(metrics[name] for metrics in by_run)) for name in names}


def score_runs(
    runs: Sequence[Run], catalogue: Catalogue, metric: str | None = None
) -> list[Result]:
    """A result for each cell whose gold labels are public, by default in its task's metric."""
    results = []
    for cell, members in runs_by_cell(runs).items():
        if has_hidden_labels(members, catalogue):
            log.warning(
                "The labels of %s %s are hidden, so it gets no score.", cell.task, cell.split
            )
        else:
            results.append(score_cell(members, catalogue, metric))
    return results


def rounded(value: float) -> float:
    return round(value, 8)


def rounded_count(mean: float) -> float:
    """A number of pairs, which is whole unless it is a mean over several runs."""
    return int(mean) if mean.is_integer() else round(mean, 2)


def rounded_interval(counts: Tally, metric: str) -> list[float]:
    return [rounded(end) for end in interval(counts, metric)]
