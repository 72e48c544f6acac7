"""A task's or a suite's standings as a table: its columns, its notes, and who leads.

The terminal, the exports, the app and the static site all draw these.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from operator import attrgetter, methodcaller
from typing import NamedTuple

from harness.boards.frame import Origin
from harness.boards.leaderboard import REPORTED_PEOPLE
from harness.boards.standings import SCORE_KEY, Hidden, Standing, Standings
from harness.data.suite import Suite
from harness.display import UNRELIABLE, metric_title, model_size, percent, span, trained_on
from harness.progress import duration
from harness.reports.table import Rank, Table, Value, points, text_of
from harness.reports.writers import WRITERS
from harness.results.matrix import Matrix, headline_places
from harness.scoring.metrics import direction
from harness.submission.warnings import kinds_in_words

_REPORTED_MARK, _WARNING_MARK = "†", "‡"

_MOST_NAMED = 6
_NARROWING = (Hidden.SEARCH, Hidden.KIND, Hidden.TRAINING, Hidden.ORIGIN)


class Part(StrEnum):
    """What a column is to a page, which folds some into the cells of others."""

    # The rank, the name, the score and its interval, and what is said under the name.
    HEAD = "head"
    # A score that the main one is a mean of.
    DETAIL = "detail"
    FIGURE = "figure"
    TEXT = "text"


@dataclass(frozen=True)
class Column:
    # As `sort` in an address gives it.
    key: str
    title: str
    cell: Callable[[Standing], Value]
    part: Part = Part.HEAD
    # What a column that can be sorted is sorted by, the best or the cheapest first.
    value: Callable[[Standing], float | None] | None = None
    lowest_first: bool = False
    # The task whose scores it holds.
    task: str | None = None
    # Whether a terminal or a paper has room for it.
    is_brief: bool = True

    def text(self, row: Standing) -> str:
        return text_of(self.cell(row))

    def order(self, row: Standing) -> tuple[bool, bool, bool, float]:
        value = self.value(row) if self.value else None
        goes_last = row.score is None, row.is_disqualified, value is None
        return *goes_last, (value or 0) * (1 if self.lowest_first else -1)


def columns_of(table: Standings) -> list[Column]:
    """A column that only some boards need is there only if one of the rows fills it."""

    def if_filled(*columns: Column) -> list[Column]:
        return [column for column in columns if any(map(column.cell, table.rows))]

    suite, title = table.suite, metric_title(table.metric)
    is_mean_of_tasks = suite is not None and not suite.transfer
    score = Column(
        SCORE_KEY,
        f"mean {title}" if is_mean_of_tasks else title,
        lambda row: _score(row, table),
        value=lambda row: row.score if row.metric == table.metric else None,
        lowest_first=direction(table.metric) < 0,
    )
    paper = Column("reported", "in the paper", lambda row: _score(row.paper, table), Part.FIGURE)
    training = Column("trained", "trained on", training_of, Part.HEAD if suite else Part.TEXT)
    details = _details(suite, table.metric) if suite else []
    return [
        Column("rank", "rank", lambda row: row.rank and Rank(*row.rank)),
        Column("entry", "entry", lambda row: row.name),
        score,
        Column("interval", "95% interval", lambda row: span(row.interval)),
        *if_filled(paper),
        *([*details, training, _SEEDS] if is_mean_of_tasks else [training, _SEEDS, *details]),
        *if_filled(Column("trials", "trials", lambda row: row.trials, Part.FIGURE)),
        Column("kind", "kind", lambda row: row.kind, is_brief=False),
        _cost("size", "size", lambda row: row.parameters, model_size),
        _cost("time", "training time", lambda row: row.training_seconds, duration),
        Column("origin", "origin", origin_of),
        *if_filled(
            Column("lacks", "lacks", lambda row: ", ".join(row.missing)),
            Column("warnings", "warnings", _warnings_in_brief),
        ),
    ]


_SEEDS = Column("seeds", "seeds", lambda row: row.seeds, Part.FIGURE)


def _cost(
    key: str,
    title: str,
    value: Callable[[Standing], float | None],
    in_words: Callable[[float | None], str],
) -> Column:
    def cell(row: Standing) -> str:
        return in_words(value(row))

    return Column(key, title, cell, Part.FIGURE, value, lowest_first=True, is_brief=False)


def _details(suite: Suite, metric: str) -> list[Column]:
    def column(key: str, of: Callable[[Matrix], float | None], task: str | None = None) -> Column:
        def value(row: Standing) -> float | None:
            return of(row.matrix) if row.matrix else None

        title, lowest_first = key.removeprefix(f"{suite.name}-"), direction(metric) < 0
        return Column(
            key, title, lambda row: points(value(row)), Part.DETAIL, value, lowest_first, task
        )

    if suite.transfer:
        on, off = (attrgetter(name) for name in ("on_diagonal", "off_diagonal"))
        return [column("on diagonal", on), column("off diagonal", off)]
    goals = [column(goal, methodcaller("goal_score", goal)) for goal in suite.goals]
    return goals + [column(task, methodcaller("task_score", task), task) for task in suite.tasks]


def _score(row: Standing | None, table: Standings) -> Value:
    if row is None:
        return None
    if row.score is None and row.matrix and row.suite and row.suite.transfer:
        return f"incomplete: {row.matrix.headline_cells} of {len(headline_places(row.suite))}"
    return points(row.score, "" if row.metric == table.metric else f"({metric_title(row.metric)})")


def training_of(row: Standing) -> str:
    sources = list(row.train_on)
    if row.suite and len(sources) > 1 and not row.suite.has_one_training:
        on_itself = [list(found.train_on) == [task] for task, found in row.task_scores.items()]
        if all(on_itself) and (on_itself or row.score is not None):
            sources = ["each task"]
    if row.extra_training_data:
        sources.append("extra data")
    return trained_on(sources)


def origin_of(row: Standing) -> str:
    return f"{row.origin}: {row.source}" if row.is_reported else row.origin


def _warnings_in_brief(row: Standing) -> str:
    unreliable = [] if row.interval_reliable else ["unreliable interval"]
    return ", ".join([*kinds_in_words(row.warnings), *unreliable])


def _warnings_in_full(row: Standing) -> str:
    return " ".join([*row.warning_sentences, *([] if row.interval_reliable else [UNRELIABLE])])


def ranking_table(table: Standings, medium: str) -> Table:
    """For the "terminal", or for one of the formats of `WRITERS`."""
    columns = [one for one in columns_of(table) if one.is_brief or medium in ("csv", "markdown")]
    notes = [scale_in_words(table), *notes_on(table), hidden_in_words(table)]
    if medium == "csv":
        # No note can follow it.
        columns = [
            replace(one, cell=_warnings_in_full) if one.key == "warnings" else one
            for one in columns
        ]
    elif medium == "markdown":
        notes.insert(0, str(verdict_on(table)))
    elif medium == "latex":
        columns, before = _for_a_paper(columns, table)
        notes = [*before, *notes, *marks_explained(table.rows)]
    return Table(
        f"{table.title} {table.split}",
        [column.title for column in columns],
        [[column.cell(row) for column in columns] for row in table.rows],
        bold_rows=unbeaten(table.rows),
        label_columns=2 if columns[0].key == "rank" else 1,
    ).with_notes(*notes)


def _for_a_paper(columns: Sequence[Column], table: Standings) -> tuple[list[Column], list[str]]:
    """Without what a mark on a name, an empty cell or a sentence of the caption can say."""
    kept, uniform = [], []
    for column in columns:
        if column.key == "entry":
            column = replace(column, cell=marked_name)
        elif column.key == SCORE_KEY:
            column = replace(
                column, cell=lambda row: None if row.score is None else _score(row, table)
            )
        # A paper's row has no seeds or trials, and needs none.
        texts = {column.text(row) for row in table.rows if column.cell(row) or not row.is_reported}
        if column.key in ("trained", "seeds", "trials") and len(texts) == 1 and all(texts):
            uniform.append(f"{column.title}: {texts.pop()}")
        elif column.key not in ("origin", "warnings", "lacks") and (any(texts) or not table.rows):
            kept.append(column)
    notes = [f"In every row, {'; '.join(uniform)}."] if uniform else []
    if table.suite and any(row.score is None for row in table.rows):
        notes.append("A row that lacks some of the suite's cells has no score.")
    return kept, notes


def unbeaten(rows: Sequence[Standing]) -> list[int]:
    return [number for number, row in enumerate(rows) if row.rank and row.rank[0] == 1]


def marked_name(row: Standing) -> str:
    name = row.name + (" (outdated)" if row.origin == Origin.OUTDATED else "")
    return name + (_REPORTED_MARK if row.is_reported else _WARNING_MARK if row.warnings else "")


def marks_explained(rows: Sequence[Standing]) -> list[str]:
    lines = []
    if sources := dict.fromkeys(row.source for row in rows if row.is_reported):
        lines.append(f"{_REPORTED_MARK} As reported in {'; '.join(sources)}.")
    if any(row.warnings for row in rows):
        lines.append(f"{_WARNING_MARK} It carries a warning.")
    return lines


def scale_in_words(table: Standings) -> str:
    scores = [f"{name} {percent(score)}" for name, score in table.landmarks.items()]
    return f"For scale: {', '.join(scores)}." if scores else ""


def hidden_in_words(table: Standings) -> str:
    hidden = sum(table.hidden.values())
    if not hidden:
        return ""
    reasons = ", ".join(f"{table.hidden[why]:,} {why}" for why in Hidden if why in table.hidden)
    verb = "is" if hidden == 1 else "are"
    return f"{hidden:,} of {hidden + len(table.rows):,} rows {verb} hidden: {reasons}."


def notes_on(table: Standings) -> list[str]:
    """How to read it."""
    rows, notes = table.rows, []
    if direction(table.metric) < 0:
        notes.append("Lower is better.")
    if table.metric != table.main_metric:
        main = metric_title(table.main_metric)
        notes.append(f"Intervals and ranks are given for the main metric, {main}.")
    if worst_ranks := [row.rank[1] for row in rows if row.rank]:
        notes.append(
            "A rank such as 2-4 gives the best and the worst place that paired tests allow "
            "(Holm, 5%)."
        )
        if max(worst_ranks) > len(worst_ranks):
            notes.append("Ranks also count rows that are not shown.")
    if any(row.is_disqualified for row in rows):
        notes.append(
            "A row that is implausibly perfect, or was trained on its test pairs, has no rank."
        )
    if not all(row.interval_reliable for row in rows):
        notes.append(UNRELIABLE)
    papers = [row.paper for row in rows if row.paper]
    if sources := dict.fromkeys(paper.source for paper in papers):
        notes.append(f"“In the paper” is the same model's figure in {'; '.join(sources)}.")
    if reported := [row for row in rows if row.is_reported]:
        notes.append("A reported row has no predictions, so it has no interval and no rank.")
    for paper in papers + reported:
        if paper.description and paper.kind != "human":
            notes.append(f"{paper.source}: {paper.description}")
    if table.scale_note and REPORTED_PEOPLE in table.scale:
        notes.append(table.scale_note)
    return list(dict.fromkeys(notes))


def table_text(table: Table, standings: Standings, kind: str) -> str:
    """As `harness export` writes it, and as the app offers it."""
    return WRITERS[kind](table.with_notes(*standings.row_warnings, *standings.cautions))


class Words(NamedTuple):
    text: str
    # The entry that they name.
    entry: str | None = None


@dataclass(frozen=True)
class Verdict:
    words: Sequence[Words] = ()
    # Of a paper's figure that is better than the leader's.
    aside: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, ["".join(words.text for words in self.words), self.aside]))


def verdict_on(table: Standings) -> Verdict:
    """Where a filter hides rivals, the leader leads only these rows."""
    believed = [row for row in table.best_first if not row.is_disqualified]
    scored = [row for row in believed if row.score is not None and row.metric == table.metric]
    entries = [row for row in scored if not row.is_reported]
    if not entries:
        return Verdict()
    leader, *ties = table.front or entries[:1]
    is_narrowed = any(why in table.hidden for why in _NARROWING)
    opening = [Words("Of these rows, ")] if is_narrowed else []
    opening.append(_name(leader, entries))
    score = f"{percent(leader.score)} {metric_title(table.metric)}"
    if direction(table.metric) < 0:
        score += " (lower is better)"
    if leader.warnings:
        score += " (which carries a warning)"
    aside = _better_paper(scored[0], leader)
    if len(entries) == 1:
        which = "a score" if len(believed) == len(table.best_first) else "a believable score"
        ending = f" is the only entry with {which}: {score}."
        return Verdict([*opening, Words(ending)], aside=aside)
    if not leader.rank:
        ending = f" has the best score, {score}, but no paired test says that its lead is real."
        return Verdict([*opening, Words(ending)], aside=aside)
    if ties:
        ending = f" leads with {score}, but can't be told from "
        words = [*opening, Words(ending), *_list(ties, entries), Words(".")]
    else:
        ending = f" leads with {score}, clearly ahead of all other ranked entries."
        words = [*opening, Words(ending)]
    return Verdict(words, aside)


def _name(row: Standing, entries: Sequence[Standing]) -> Words:
    has_namesake = sum(other.name == row.name for other in entries) > 1
    text = f"{row.name} trained on {trained_on(row.train_on)}" if has_namesake else row.name
    return Words(text, row.name)


def _list(rows: Sequence[Standing], entries: Sequence[Standing]) -> list[Words]:
    named = rows if len(rows) <= _MOST_NAMED else rows[: _MOST_NAMED - 1]
    items = [_name(row, entries) for row in named]
    if len(named) < len(rows):
        items.append(Words(f"{len(rows) - len(named):,} more"))
    words = items[:1]
    for number, item in enumerate(items[1:], 2):
        words += [Words(" or " if number == len(items) else ", "), item]
    return words


def _better_paper(best: Standing, leader: Standing) -> str:
    if not best.is_reported or best.merit <= leader.merit:
        return ""
    return (
        f"A paper reports {percent(best.score)} for {best.name}, which can't be tested without "
        "its predictions."
    )
