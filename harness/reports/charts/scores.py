"""A table's scores: as dots with intervals, against their cost, or as a heat map.

A name stands above its dot and not beside it, so that the plot has the whole width of a phone's
screen or a paper's column.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import altair as alt
import pandas as pd

from harness.boards.frame import Origin
from harness.boards.standings import Standing, Standings, TrainedOn, in_table_order
from harness.display import metric_title, trained_on
from harness.reports.charts.style import BLUE, FONT_SIZE, GREY, ORANGE, Chart, name_lines
from harness.results.matrix import Matrix
from harness.scoring.metrics import direction

MOST_DOTS = 30

COSTS = ("Parameters", "Training seconds")
_MOST_LABELLED_POINTS = 10

# Each row's name, and its score on each task.
ScoreRows = Sequence[tuple[str, Mapping[str, float | None]]]
_LABEL_LENGTH = 18


def plottable(table: Standings) -> list[Standing]:
    rows = in_table_order(table.rows, table.metric)
    return [row for row in rows if row.score is not None and row.metric == table.metric]


def frame_of(rows: Sequence[Standing]) -> pd.DataFrame:
    # The number keeps namesakes apart, and no cell of a downloaded chart can start a formula.
    return pd.DataFrame(
        {
            "entry": f"{number} {label_of(row)}",
            "trained on": f"on {trained_on(row.train_on)}",
            "origin": "reported" if row.is_reported else "recomputed",
            "score": round(100 * (row.score or 0), 2),
            "low": 100 * row.interval[0] if row.interval else None,
            "high": 100 * row.interval[1] if row.interval else None,
            "Parameters": row.parameters,
            "Training seconds": row.training_seconds or None,
        }
        for number, row in enumerate(rows, 1)
    )


def label_of(row: Standing) -> str:
    # The sign goes first, since a long label is cut short.
    name = f"\N{WARNING SIGN} {row.name}" if row.warnings else row.name
    if TrainedOn.OTHER in row.training:
        return f"{name}, on {trained_on(row.train_on)}"
    return name


def with_names(frame: pd.DataFrame) -> Chart:
    return alt.Chart(frame).transform_calculate(name=without_number("entry"))


def without_number(field: str) -> str:
    """A Vega expression."""
    return f"slice(datum.{field}, indexof(datum.{field}, ' ') + 1)"


def score_dots(table: Standings, font_size: int = 12, with_papers: bool = False) -> Chart | None:
    """A dot and an interval for each row, and a line for each landmark.

    `with_papers` puts a paper's figure for a row's model on the same line.
    """
    rows = plottable(table)[:MOST_DOTS]
    if not rows:
        return None
    names = [name_lines(label_of(row)) for row in rows]
    line_count, line_height = max(map(len, names)), font_size + 2
    labels = []
    for number, lines in enumerate(names):
        # Blank lines come first, so that every name ends just above its dot.
        labels.append(f"{number} " + "\n" * (line_count - len(lines)) + "\n".join(lines))
    places = list(labels)
    for row, label in zip(list(rows), labels, strict=True):
        if with_papers and row.paper and row.paper.metric == table.metric:
            places.append(label)
            rows.append(row.paper)
    frame = frame_of(rows).assign(label=places)
    names_axis = alt.Axis(
        labelExpr=f"split({without_number('label')}, '\\n')",
        labelAlign="left",
        labelBaseline="top",
        labelFontSize=font_size,
        labelLineHeight=line_height,
        labelOffset=-line_count * line_height - font_size / 8,
        labelPadding=0,
        labelLimit=0,
        labelOverlap=False,
        domain=False,
        ticks=False,
        grid=True,
    )
    # The padding makes room above the first row for its name.
    steps = alt.Scale(type="point", padding=0.55, align=0.75)
    base = with_names(frame).encode(
        y=alt.Y("label:N", sort=labels, title=None, axis=names_axis, scale=steps),
        tooltip=["name:N", "trained on:N", "score:Q", "origin:N"],
    )

    def along_x(field: str) -> alt.X:
        title = metric_title(table.metric)
        return alt.X(field, title=title).scale(zero=False).axis(grid=False, tickCount=6)

    dots = base.mark_point(filled=False, opacity=1, strokeWidth=1).encode(
        x=along_x("score:Q"), **_by_origin(set(frame["origin"]), font_size)
    )
    intervals = base.mark_rule(color=BLUE, size=font_size / 6)
    layers = [
        *_landmark_layers(table.landmarks, font_size),
        intervals.encode(x=along_x("low:Q"), x2="high:Q"),
        dots,
    ]
    return alt.layer(*layers).properties(height=alt.Step(line_count * line_height + font_size + 3))


def _by_origin(present: set[str], font_size: int) -> dict[str, Any]:
    """The encodings. A hollow mark can lie over a filled one, and both be seen with no colour."""
    styles: dict[str, Sequence[str | float]] = {
        "color": [BLUE, GREY],
        "fill": [BLUE, "transparent"],
        "shape": ["circle", "diamond"],
        "size": [font_size**2 / 3, font_size**2],
    }
    legend = {"orient": "bottom", "title": None} if "reported" in present else None
    encodings = {}
    for channel, values in styles.items():
        scale = {"domain": ["recomputed", "reported"], "range": values}
        encodings[channel] = {
            "field": "origin",
            "type": "ordinal",
            "scale": scale,
            "legend": legend,
        }
    return encodings


def _landmark_layers(landmarks: Mapping[str, float], font_size: int) -> list[Chart]:
    layers = []
    for number, (name, score) in enumerate(landmarks.items()):
        line = alt.Chart(pd.DataFrame([{"line": name, "score": 100 * score}])).encode(x="score:Q")
        # Each label has its own height, so that close ones don't overlap.
        label = line.mark_text(dy=-font_size * (number + 0.8), color=ORANGE, fontSize=font_size)
        layers.append(line.mark_rule(color=ORANGE, strokeDash=[3, 3], opacity=0.6))
        layers.append(label.encode(text="line:N", y=alt.value(0)))
    return layers


def score_against_cost(table: Standings, cost: str) -> Chart | None:
    """Each entry's best row that declares that one of COSTS. None if no row with a score does."""
    rows = [row for row in plottable(table) if row.origin != Origin.REPORTED]
    if not rows:
        return None
    frame = frame_of(rows).dropna(subset=[cost])
    names = pd.Series([row.name for row in rows])[frame.index]
    frame = frame[~names.duplicated()]
    if frame.empty:
        return None
    cost_axis = alt.X(f"{cost}:Q").scale(type="log", padding=40).axis(format="~s", grid=False)
    score_axis = alt.Y("score:Q", title=metric_title(table.metric))
    base = with_names(frame).encode(
        x=cost_axis,
        y=score_axis.scale(zero=False, padding=20).axis(format=".1f"),
        tooltip=["name:N", "trained on:N", "score:Q", f"{cost}:Q"],
    )
    points = base.mark_circle(size=90, color=BLUE, opacity=1)
    if len(frame) > _MOST_LABELLED_POINTS:
        return points
    return points + base.mark_text(dy=-12, color=GREY, limit=130).encode(text="name:N")


def why_no_chart(table: Standings, cost: str) -> str:
    """For where `score_against_cost` gives None."""
    if table.rows and frame_of(table.rows)[cost].notna().any():
        return f"The rows that declare their {cost.lower()} have no score in this table."
    return f"None of these rows declares its {cost.lower()}."


def heat_map(matrix: Matrix, title: str) -> Chart | None:
    """A row for each training, and a column for each task that it is tested on."""
    rows = []
    for train_on, cells in zip(matrix.rows, matrix.cells, strict=True):
        name = "all" if len(train_on) > 1 and len(matrix.rows) > 1 else trained_on(train_on)
        rows.append((name, dict(zip(matrix.tasks, cells, strict=True))))
    chart = score_grid(rows, "trained on", matrix.metric)
    return chart.properties(title=name_lines(title)) if chart else None


def score_grid(rows: ScoreRows, row_title: str | None, metric: str) -> Chart | None:
    """Darker cells are better. Every cell has its figure, so none depends on colour."""
    records, row_labels = [], []
    column_labels = {task: f"{number} {task}" for number, task in enumerate(rows[0][1])}
    for number, (name, scores) in enumerate(rows):
        row_labels.append(_label(number, name))
        for task, score in scores.items():
            if score is not None:
                place = {"row": row_labels[-1], "column": column_labels[task]}
                records.append({**place, "score": 100 * score})
    if not records:
        return None
    lines = f"split({without_number('label')}, '\\n')"
    axis = partial(alt.Axis, labelExpr=lines, labelLimit=0, labelOverlap=False, domain=False)
    x = alt.X("column:N", title="tested on").scale(domain=list(column_labels.values()))
    y = alt.Y("row:N", title=row_title).scale(domain=row_labels)
    # Vega centres only a label's first line on its row.
    centred = alt.ExprRef(f"(1 - length({lines})) * {FONT_SIZE / 2 + 1}")
    base = alt.Chart(pd.DataFrame(records)).encode(
        x=x.axis(axis(labelAngle=-30)), y=y.axis(axis(labelOffset=centred))
    )
    colours = alt.Color("score:Q", scale=_colours(metric), legend=None)
    squares = base.mark_rect(tooltip=False).encode(color=colours)
    text = alt.Text("score:Q", format=".1f")
    figures = base.mark_text(color="black", fontSize=FONT_SIZE, tooltip=False).encode(text=text)
    most_lines = 1 + max(label.count("\n") for label in row_labels)
    return (squares + figures).properties(height=alt.Step((FONT_SIZE + 2) * (most_lines + 0.9)))


def _label(number: int, name: str) -> str:
    return f"{number} " + "\n".join(name_lines(name, _LABEL_LENGTH, most=3))


def _colours(metric: str) -> alt.Scale:
    """A light scale, so that black figures can be read on every cell."""
    stops, colours = [40, 100] if direction(metric) > 0 else [0, 60], ["#f7fbff", "#5aa5dd"]
    return alt.Scale(
        domain=stops, range=colours[:: direction(metric)], clamp=True, interpolate="rgb"
    )
