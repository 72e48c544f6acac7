"""What a threshold that was chosen for a target, on validation, then gave on the tested split."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from harness.data.catalogue import Catalogue
from harness.results.tallies import has_hidden_labels, tally
from harness.scoring.bootstrap import Tally, has_width, interval
from harness.submission.format import Run, Submission
from harness.submission.subsets import as_stored

_DIGITS = 8


class Reached(TypedDict):
    """A precision or a recall."""

    score: float
    interval: list[float]
    # None for the one that was left free.
    target: float | None
    missed: bool


class OperatingPoint(TypedDict):
    # One for each run.
    thresholds: list[float]
    precision: Reached
    recall: Reached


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
    )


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
    _, fp, fn, tp = counts.counts.sum(axis=1).T
    groups = int(((fp if metric == "precision" else fn) + tp > 0).sum())
    z_squared = 1.96**2
    centre = groups * score + z_squared / 2
    arm = (z_squared * (groups * score * (1 - score) + z_squared / 4)) ** 0.5
    return [
        max(0.0, (centre - arm) / (groups + z_squared)),
        min(1.0, (centre + arm) / (groups + z_squared)),
    ]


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
