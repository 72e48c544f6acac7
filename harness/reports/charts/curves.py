"""Plots of lines, each with its own dash and shape for greyscale: curves and histograms."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import altair as alt
import numpy as np
import pandas as pd
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

from harness.data.statistics import BINS, LABEL_TITLES, Distribution
from harness.display import metric_title, percent
from harness.errors import HarnessError
from harness.reports.charts.style import GREY, PLOT_HEIGHT, Chart, name_lines
from harness.results.scores import Result
from harness.scoring.metrics import (
    CALIBRATION_BINS,
    Floats,
    calibration_error,
    score,
    score_metrics,
)
from harness.submission.cells import Ints
from harness.text.measures import TITLES

_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#222222", "#cc79a7", "#b8860b", "#56b4e9", "#777777"]
_DASHES = [[1, 0], [5, 2], [1, 1.5], [6, 2, 1, 2], [2.5, 2.5], [9, 2], [5, 2, 1, 2, 1, 2], [1, 4]]
_SHAPES = [
    "circle",
    "square",
    "triangle-up",
    "diamond",
    "triangle-down",
    "cross",
    "triangle-right",
    "triangle-left",
]
_KEY_LENGTH = 22
_LINE_HEIGHT = 10
_BAR_SPACING = 1.6

# More can't be seen in print.
_MOST_POINTS = 500

# A dataset's, by measure and then by label.
Distributions = Mapping[str, Mapping[str, Distribution]]
_PANEL_HEIGHT = 80
_SPACING = 14


class Point(NamedTuple):
    x: float
    y: float
    # The ends of an error bar.
    low: float | None = None
    high: float | None = None
    is_marked: bool = True
    is_joined: bool = True


class Line(NamedTuple):
    name: str
    points: Sequence[Point]


def require_few_lines(count: int, remedy: str) -> None:
    if count > len(_COLOURS):
        raise HarnessError(
            f"That makes {count} lines, and at most {len(_COLOURS)} can be told apart. {remedy}."
        )


def draw_lines(lines: Sequence[Line], x: alt.X, y: alt.Y, interpolate: str = "linear") -> Chart:
    """`x` and `y` encode the fields of those names."""
    layers = []
    for number, line in enumerate(lines):
        if not line.points:
            continue
        base = alt.Chart(pd.DataFrame(line.points).reset_index()).encode(x=x)
        if any(point.low is not None for point in line.points):
            # Side by side, so that each line's bars can be told from the others'.
            aside = _BAR_SPACING * (number - (len(lines) - 1) / 2)
            bars = base.mark_rule(color=_COLOURS[number], size=0.6, xOffset=aside)
            layers.append(bars.encode(y=_field(y, "low"), y2="high"))
        stroke = _stroke(base, number, interpolate).encode(y=y, order="index:Q")
        layers.append(stroke.transform_filter("datum.is_joined"))
        layers.append(_marker(base, number).encode(y=y).transform_filter("datum.is_marked"))
    return alt.layer(*layers)


def with_key(plot: Chart, names: Sequence[str]) -> Chart:
    """Vega's own legend shows a line's dash or its shape, but not both."""
    layers, top = [], 0
    for number, name in enumerate(names):
        text = name_lines(name, length=46, most=3)
        places = {"x": [0, _KEY_LENGTH], "name": [text, text]}
        base = alt.Chart(pd.DataFrame(places)).encode(y=alt.value(top))
        one = base.transform_filter("datum.x == 0")
        label = one.mark_text(align="left", lineHeight=_LINE_HEIGHT)
        layers += [
            _stroke(base, number).encode(x=alt.X("x:Q", scale=None, axis=None)),
            _marker(one, number).encode(x=alt.value(_KEY_LENGTH / 2)),
            label.encode(x=alt.value(_KEY_LENGTH + 4), text="name:N"),
        ]
        top += _LINE_HEIGHT * len(text) + 1
    key = alt.layer(*layers, view=alt.ViewBackground(stroke=None))
    return alt.vconcat(plot, key.properties(width=_KEY_LENGTH, height=top - 6), spacing=8)


def _field(y: alt.Y, name: str) -> alt.Y:
    """The same axis and scale, for another field."""
    other = y.copy()
    other["shorthand"] = f"{name}:Q"
    return other


def _stroke(base: Chart, number: int, interpolate: str = "linear") -> Chart:
    colour, dash = _COLOURS[number], _DASHES[number]
    return base.mark_line(color=colour, strokeDash=dash, size=1.1, interpolate=interpolate)


def _marker(base: Chart, number: int) -> Chart:
    colour, shape = _COLOURS[number], _SHAPES[number]
    return base.mark_point(color=colour, shape=shape, filled=True, opacity=1, size=22)


def learning_curves(curves: Mapping[str, Mapping[int, Result]], metric: str, width: int) -> Chart:
    """For each name, its results by training size. The bars are 95% intervals."""
    lines, sizes = [], set[int]()
    for name, results in curves.items():
        points = [_point(size, results[size]) for size in sorted(results)]
        lines.append(Line(name, points))
        sizes.update(results)
    x = alt.X("x:Q", title="training pairs").scale(type="log", nice=False, padding=8)
    y = alt.Y("y:Q", title=metric_title(metric)).scale(zero=False)
    x = x.axis(values=sorted(sizes), format=",d", labelOverlap="greedy", labelSeparation=3)
    plot = draw_lines(lines, x, y).properties(width=width, height=PLOT_HEIGHT)
    return with_key(plot, list(curves))


def _point(size: int, result: Result) -> Point:
    low, high = result.interval
    return Point(size, 100 * result.score, 100 * low, 100 * high)


class ScoredPairs(NamedTuple):
    gold: Ints
    predicted: Ints
    scores: Floats


def precision_recall(runs: Mapping[str, ScoredPairs], width: int) -> Chart:
    """A curve's mark is where the run's own predictions lie."""
    lines = [_pr_line(name, run) for name, run in runs.items()]
    x = alt.X("x:Q", title="recall").scale(domain=[0, 100])
    y = alt.Y("y:Q", title="precision").scale(zero=False, domainMax=100)
    plot = draw_lines(lines, x.axis(tickCount=5), y.axis(tickCount=5), interpolate="step-before")
    return with_key(plot.properties(width=width, height=PLOT_HEIGHT), [one.name for one in lines])


def _pr_line(name: str, run: ScoredPairs) -> Line:
    precisions, recalls, _ = precision_recall_curve(run.gold, run.scores)
    # The last is scikit-learn's own point at no recall, which no threshold gives.
    kept = np.unique(np.linspace(0, len(recalls) - 2, _MOST_POINTS).round().astype(int))[::-1]
    points = [Point(100 * recalls[at], 100 * precisions[at], is_marked=False) for at in kept]
    recall, precision = (score(one, run.gold, run.predicted) for one in ("recall", "precision"))
    if run.predicted.any():
        points.append(Point(100 * recall, 100 * precision, is_joined=False))
    average = score_metrics(run.gold, run.scores, are_probabilities=False)["average_precision"]
    return Line(f"{name}: AP {percent(average)}", points)


def reliability(runs: Mapping[str, ScoredPairs], width: int) -> Chart:
    """A well calibrated model lies on the diagonal. The bins are the calibration error's."""
    lines = [_reliability_line(name, run) for name, run in runs.items()]
    x = alt.X("x:Q", title="mean probability").scale(domain=[0, 1]).axis(tickCount=5)
    y = alt.Y("y:Q", title="share of paraphrases").scale(domain=[0, 1]).axis(tickCount=5)
    ends = alt.Chart(pd.DataFrame({"x": [0, 1], "y": [0, 1]}))
    plot = ends.mark_line(color=GREY, size=0.5).encode(x=x, y=y) + draw_lines(lines, x, y)
    return with_key(plot.properties(width=width, height=PLOT_HEIGHT), [one.name for one in lines])


def _reliability_line(name: str, run: ScoredPairs) -> Line:
    shares, means = calibration_curve(run.gold, run.scores, n_bins=CALIBRATION_BINS)
    points = [Point(mean, share) for mean, share in zip(means, shares, strict=True)]
    return Line(f"{name}: ECE {percent(calibration_error(run.gold, run.scores))}", points)


def overlap_histograms(datasets: Mapping[str, Distributions], width: int) -> Chart:
    """A row for each measure, a panel for each label, and a line for each dataset."""
    panel_width = (width - _SPACING) // len(LABEL_TITLES)
    rows: list[Chart] = []
    for measure in next(iter(datasets.values())):
        panels: list[Chart] = []
        for label in LABEL_TITLES.values():
            lines = [
                _histogram_line(name, found[measure].get(label)) for name, found in datasets.items()
            ]
            if not any(line.points for line in lines):
                continue
            x = alt.X("x:Q", title=TITLES[measure]).scale(domain=[0, 1]).axis(values=[0, 0.5, 1])
            # The panels share a scale, so only the first has its labels.
            y = alt.Y("y:Q", title=None if panels else "% of pairs")
            panel = draw_lines(lines, x, y.axis(tickCount=4, labels=not panels))
            title = "" if rows else label
            panels.append(panel.properties(width=panel_width, height=_PANEL_HEIGHT, title=title))
        rows.append(alt.hconcat(*panels, spacing=_SPACING / 3).resolve_scale(y="shared"))
    return with_key(alt.vconcat(*rows, spacing=6), list(datasets))


def _histogram_line(name: str, distribution: Distribution | None) -> Line:
    shares = distribution.histogram if distribution else []
    return Line(name, [Point((bin + 0.5) / BINS, 100 * share) for bin, share in enumerate(shares)])
