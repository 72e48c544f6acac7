"""The one scorer: from a submission's predictions and the gold labels to results."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, StrictFloat
from typing_extensions import TypedDict

from harness.data.catalogue import Catalogue
from harness.records import Figure, Interval, as_whole
from harness.scoring.bootstrap import Tally, group_counts, has_width, interval, is_reliable
from harness.scoring.metrics import CELLS, Floats, metrics_for, score_metrics
from harness.submission.cells import (
    Cell,
    as_stored,
    gold_and_predicted,
    gold_and_scores,
    is_partial,
    pair_ids,
    runs_by_cell,
)
from harness.submission.format import Run, Submission

log = logging.getLogger(__name__)


_RARER_SHARES = (0.1, 0.01)
_DIGITS = 8


def tally(
    runs: Sequence[Run],
    catalogue: Catalogue,
    weights: Sequence[float] = (),
    within: Mapping[str, NDArray[np.bool_]] | None = None,
) -> Tally:
    """Runs on the same pairs get the same groups, so their tallies can be compared.

    `within` says, for each task, which of its pairs count.
    """
    splits = sorted({(run.task, run.split) for run in runs})
    groups_by_split = dict(zip(splits, catalogue.joint_groups(splits), strict=True))
    group_count = 1 + max(int(groups.max()) for groups in groups_by_split.values())
    by_run = []
    for run in runs:
        ids = pair_ids(run, catalogue)
        gold, predicted = gold_and_predicted(run, catalogue)
        groups = groups_by_split[run.task, run.split][ids]
        if within:
            counted = within[run.task][ids]
            gold, predicted, groups = gold[counted], predicted[counted], groups[counted]
        by_run.append(group_counts(gold, predicted, groups, group_count))
    counts = np.stack(by_run, axis=1)
    has_pairs = counts.any(axis=(1, 2))
    setups = [(run.task, run.split, frozenset(run.train_on)) for run in runs]
    trainings = [train_on for *_, train_on in setups]
    return Tally(counts[has_pairs], [run.seed for run in runs], weights, setups, trainings)


def share_right(runs: Sequence[Run], sample: str, catalogue: Catalogue) -> Floats:
    """For each pair of one sample's split, the share of the runs on it that get the pair right."""
    is_right = []
    for run in runs:
        if run.task == sample:
            gold, predicted = gold_and_predicted(run, catalogue)
            is_right.append(gold == predicted)
    return np.asarray(np.mean(is_right, axis=0))


def has_hidden_labels(runs: Sequence[Run], catalogue: Catalogue) -> bool:
    return any(catalogue.split(run.task, run.split).hidden for run in runs)


class Reached(TypedDict):
    """A precision or a recall."""

    score: float
    interval: list[float]
    # None for the one that was left free.
    target: float | None
    missed: bool


class Rarer(TypedDict):
    """The precision to expect where only this share of the pairs are paraphrases."""

    share: float
    precision: float


class OperatingPoint(TypedDict):
    # One for each run.
    thresholds: list[float]
    precision: Reached
    recall: Reached
    rarer: list[Rarer]


def operating_point(runs: Sequence[Run], counts: Tally) -> OperatingPoint | None:
    """None unless all of a cell's runs had the same target."""
    thresholds, all_targets = [], []
    for run in runs:
        decision = as_stored(run).decision
        if decision is None or decision.threshold is None or not decision.targets:
            return None
        thresholds.append(decision.threshold)
        all_targets.append(decision.targets)
    targets = all_targets[0]
    if any(others != targets for others in all_targets):
        return None
    return OperatingPoint(
        thresholds=thresholds,
        precision=_reached("precision", targets.get("precision"), counts),
        recall=_reached("recall", targets.get("recall"), counts),
        rarer=_where_rarer(counts),
    )


def _where_rarer(counts: Tally) -> list[Rarer]:
    tn, fp, fn, tp = counts.counts.sum(axis=0).mean(axis=0).tolist()
    if not (tp and tn + fp):
        return []
    # That no false alarm was seen doesn't show that there are none.
    recall, false_alarms = tp / (tp + fn), max(fp, 0.5) / (tn + fp)
    rarer = []
    for share in _RARER_SHARES:
        if share < (tp + fn) / (tn + fp + fn + tp):
            precision = share * recall / (share * recall + (1 - share) * false_alarms)
            rarer.append(Rarer(share=share, precision=round(precision, _DIGITS)))
    return rarer


def _reached(metric: str, target: float | None, counts: Tally) -> Reached:
    score = round(counts.score(metric), _DIGITS)
    ends = list(interval(counts, metric))
    if not has_width(ends):
        ends = _without_any_spread(metric, score, counts)
    return Reached(
        score=score,
        interval=[round(end, _DIGITS) for end in ends],
        target=target,
        missed=target is not None and score < target,
    )


def _without_any_spread(metric: str, score: float, counts: Tally) -> list[float]:
    """Twenty right out of twenty is the same in every resample, and still far from certain.

    This is Wilson's interval, with the groups that hold any of the metric's pairs as its trials.
    """
    from statsmodels.stats.proportion import proportion_confint

    _, fp, fn, tp = counts.counts.sum(axis=1).T
    groups = int(((fp if metric == "precision" else fn) + tp > 0).sum())
    if not groups:
        return [0.0, 1.0]
    return [float(end) for end in proportion_confint(groups * score, groups, method="wilson")]


def with_operating_points(submission: Submission, catalogue: Catalogue) -> Submission:
    """Each run's own, in its details. It is there for the file's readers, and is never read."""
    runs = []
    for run in submission.runs:
        if run.decision and not has_hidden_labels([run], catalogue):
            point = operating_point([run], tally([run], catalogue))
            if point:
                run = run.noting(operating_point=point)
        runs.append(run)
    return submission if runs == list(submission.runs) else submission.replace(runs=runs)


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
    def counts(self) -> list[float]:
        """The confusion counts, as the metrics take them."""
        return [self.confusion.get(cell, 0) for cell in CELLS]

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
