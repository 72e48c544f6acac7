"""HTML that needs no script and no network. The templates escape every value."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, urlencode

import jinja2

from harness.boards.entries import file_name
from harness.boards.leaderboard import Subject
from harness.boards.standings import Standing, Standings
from harness.data.suite import bundled_suites
from harness.display import UNRELIABLE, metric_title, percent, signed, span
from harness.errors import for_visitor
from harness.reports.describe import placings_table
from harness.reports.ranking import Column, Part, columns_of, hidden_in_words, notes_on, verdict_on
from harness.reports.transfer import rectification_table
from harness.results.matrix import Matrix
from harness.text.measures import TITLES

# A matrix is tinted alike whatever it holds, so that two of them can be compared by eye.
_PALEST_SCORE = 0.4
_DEEPEST_DIFFERENCE = 0.25
# With more, and each in a language of its own, the languages head the columns.
_MOST_TASKS_BY_NAME = 5

_MACRO_FILES = ("parts.html", "table.html", "matrices.html", "entry.html")


class Links:
    """None means that there is no such page."""

    def entry(self, name: str) -> str | None:
        return None

    def table(self, subject: Subject) -> str | None:
        return None

    def heading(self, column: Column) -> str | None:
        return None

    def every_row(self) -> str | None:
        return None


@dataclass(frozen=True)
class AppLinks(Links):
    # The address of the table on screen. Without one, its headings don't sort it.
    query: Mapping[str, Sequence[str]] | None = None
    # The rankings that the front page has.
    overall: Collection[Subject] = field(default_factory=tuple)

    def entry(self, name: str) -> str:
        return f"model?{urlencode({'entry': name})}"

    def table(self, subject: Subject) -> str:
        if subject in self.overall:
            return f"./?{urlencode({'suite': subject.key})}"
        suite = bundled_suites().get(subject.name)
        if suite and suite.transfer:
            return f"transfer?{urlencode({'suite': subject.name})}"
        return f"tasks?{urlencode({'task': subject.name})}"

    def heading(self, column: Column) -> str | None:
        return self._with("sort", column.key) if column.value else None

    def every_row(self) -> str | None:
        return self._with("rows", "all")

    def _with(self, key: str, value: str) -> str | None:
        if self.query is None:
            return None
        return f"?{urlencode({**self.query, key: value}, doseq=True)}"


@dataclass(frozen=True)
class SiteLinks(Links):
    """With no script nothing can be sorted, so a task's heading leads to the task's own table."""

    # Of all the site's sections.
    anchors: Collection[str]
    # The table on screen.
    subject: Subject | None = None

    def entry(self, name: str) -> str | None:
        return self._to(entry_anchor(name))

    def table(self, subject: Subject) -> str | None:
        return self._to(table_anchor(subject))

    def heading(self, column: Column) -> str | None:
        return self.table(Subject(column.task)) if column.task else None

    def every_row(self) -> str | None:
        return self._to(table_anchor(self.subject, every_row=True)) if self.subject else None

    def _to(self, anchor: str) -> str | None:
        return f"#{quote(anchor)}" if anchor in self.anchors else None


def entry_anchor(name: str) -> str:
    return f"model-{file_name(name).removesuffix('.json')}"


def table_anchor(subject: Subject, every_row: bool = False) -> str:
    return f"{'all' if every_row else 'table'}-{subject.key}"


class Range(NamedTuple):
    start: float
    end: float

    def share(self, value: float) -> float:
        """How far along it a value lies, from 0 to 1."""
        if self.start == self.end:
            return 1.0
        return min(max((value - self.start) / (self.end - self.start), 0.0), 1.0)

    def place(self, value: float) -> str:
        return f"{100 * self.share(value):.1f}%"


class DetailCell(NamedTuple):
    text: str
    tint: float = 0
    is_best: bool = False


@dataclass(frozen=True)
class Layout:
    # Of the plot of intervals, if the table has room for one.
    axis: Range | None
    # The scores that the main one is a mean of, and the other columns that any row fills.
    details: list[Column]
    others: list[Column]
    # From the worst to the best of the ranked rows in each of `details`, by its key.
    ranges: Mapping[str, Range]
    # Every column, by its key.
    named: Mapping[str, Column]

    def detail(self, column: Column, row: Standing) -> DetailCell:
        value = column.value(row) if column.value else None
        if value is None or row.score is None:
            is_lacking = column.task in row.missing
            return DetailCell("\N{EN DASH}" if is_lacking else column.text(row))
        scores = self.ranges[column.key]
        return DetailCell(column.text(row), round(scores.share(value), 2), value == scores.end)


def layout_of(view: Standings) -> Layout:
    columns = columns_of(view)
    details = [column for column in columns if column.part == Part.DETAIL]
    others = [
        column
        for column in columns
        if column.part in (Part.FIGURE, Part.TEXT) and any(map(column.text, view.rows))
    ]
    with_score = [row for row in view.rows if row.score is not None]
    ranges = {}
    for column in details:
        values = [column.value(row) for row in with_score if column.value]
        if scores := sorted(value for value in values if value is not None):
            worst, best = (
                (scores[-1], scores[0]) if column.lowest_first else (scores[0], scores[-1])
            )
            ranges[column.key] = Range(worst, best)
    has_tasks = any(column.task for column in details)
    named = {column.key: column for column in columns if column not in details}
    return Layout(None if has_tasks else _axis(view), details, others, ranges, named)


def heading_of(column: Column, view: Standings) -> tuple[str, str]:
    """A column's title, and the small print under it."""
    suite, languages = view.suite, view.languages
    if suite is None or column.part != Part.DETAIL:
        return column.title, ""
    if column.task is None:
        return column.title, "goal" if suite.goals else ""
    for goal, tasks in suite.goals.items():
        if column.task in tasks:
            return column.title, goal
    if len(set(languages.values())) == len(languages) > _MOST_TASKS_BY_NAME:
        return languages[column.task], column.title
    return column.title, languages.get(column.task, "")


def _axis(view: Standings) -> Range | None:
    """Between whole tens of points."""
    values: list[float] = []
    for row in view.rows:
        if row.score is not None and row.metric == view.metric:
            values += row.interval or [row.score]
    if not values:
        return None
    values += view.landmarks.values()
    return Range(math.floor(10 * min(values)) / 10, math.ceil(10 * max(values)) / 10)


def matrix_tint(value: float, is_difference: bool) -> float:
    if is_difference:
        return round(Range(0, _DEEPEST_DIFFERENCE).share(abs(value)), 2)
    return round(Range(_PALEST_SCORE, 1).share(value), 2)


def row_titles(matrix: Matrix) -> list[str]:
    return ["all of them" if len(tasks) > 1 else tasks[0] for tasks in matrix.rows]


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("harness.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        hidden_in_words=hidden_in_words,
        notes_on=notes_on,
        verdict_on=verdict_on,
        placings_table=placings_table,
        heading_of=heading_of,
        layout_of=layout_of,
        matrix_tint=matrix_tint,
        row_titles=row_titles,
        rectification_table=rectification_table,
        app_links=AppLinks(),
        no_links=Links(),
        unreliable=UNRELIABLE,
        measure_titles=TITLES,
        zip=zip,
    )
    environment.filters.update(
        for_visitor=for_visitor,
        metric_title=metric_title,
        percent=percent,
        signed=signed,
        span=span,
    )
    return environment


def part(name: str, *arguments: object, **named: object) -> str:
    """One of the macros that the app shares with the whole pages."""
    modules = [_environment().get_template(file).module for file in _MACRO_FILES]
    macro = next(getattr(module, name) for module in modules if hasattr(module, name))
    return str(macro(*arguments, **named))


def whole_page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values)
