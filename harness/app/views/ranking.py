"""The front page and the Tasks page: a table, with its filters, downloads and plots."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from harness.app import address
from harness.app.site import Site, open_site
from harness.app.widgets import caution, download, draw, note
from harness.boards.frame import Origin
from harness.boards.standings import Standings, TrainedOn
from harness.display import metric_title
from harness.files import slug
from harness.reports.filters import Extent, Filters, view_of
from harness.reports.pages import AppLinks
from harness.reports.ranking import ranking_table, table_text
from harness.reports.static_site import QUESTION

# Each button's title, with its format and its file's suffix.
_DOWNLOADS = {"CSV": ("csv", "csv"), "Markdown": ("markdown", "md"), "LaTeX": ("latex", "tex")}
_MAIN_METRIC = "main"
_INTERVALS = "Intervals"
_EXTENTS: dict[str, str] = {
    Extent.MODELS: "One for each model",
    Extent.PAPERS: "With the papers' other models",
    Extent.ALL: "Every row, with transfer",
}


def show_overall() -> None:
    site = open_site()
    rankings = {subject.key: subject for subject in site.leaderboard.overall}
    links_to_ranking = bool(rankings and address.given("suite"))
    if site.opens_on_a_task and not links_to_ranking:
        draw("masthead", "Leaderboard", "")
        show_tasks()
        return
    draw("masthead", QUESTION, site.leaderboard.summary)
    with st.container(key="rankings", horizontal=True, horizontal_alignment="distribute"):
        titles = {key: subject.title for key, subject in rankings.items()}
        chosen = address.choice(
            "Ranking", list(rankings), "suite", titles.__getitem__, clears=["sort"], buttons=True
        )
        with st.container(width=280):
            search = address.search("Search", "find", placeholder="Search the models")
    subject = rankings[chosen]
    filters = Filters(search, train_on=subject.train_on, sort=address.given("sort"))
    view = view_of(site.leaderboard, subject.name, filters)
    draw_table(site, view)
    with tools():
        draw_downloads(view)
    draw_chart(view)
    draw("invitation", subject)


def show_tasks() -> None:
    site = open_site()
    first = site.leaderboard.first_task(site.own_tasks)
    if first is None:
        caution(["The board has no entry yet.", *site.leaderboard.failures])
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        subject = address.choice(
            "Task",
            site.leaderboard.tasks() + site.leaderboard.suites(),
            "task",
            site.title_of,
            default=first,
            clears=["sort"],
            # A link can name a sample, as in indicnlg/2.
            understand=lambda wanted: site.task_named(wanted) or wanted,
        )
        search = address.search("Search", "search")
        with tools():
            with st.popover("Filters", icon=":material/filter_list:"):
                filters = _filters(site, subject, search)
            view = view_of(site.leaderboard, subject, filters)
            draw_downloads(view)
    draw_table(site, view)
    draw_chart(view)


def tools() -> DeltaGenerator:
    return st.container(horizontal=True, width="content", gap="xsmall")


def _filters(site: Site, subject: str, search: str) -> Filters:
    whole = site.leaderboard.standings(subject)
    # Of the whole board, so that a choice outlasts a change of task.
    every_kind = {one.submission.kind for one in site.leaderboard.entries} | {
        row.kind for row in whole.rows
    }
    kinds = address.choices("Kind of model", sorted(every_kind), "kind")
    training = address.choices("Trained on", [label.value for label in TrainedOn], "trained")
    origins = address.choices("Origin", [origin.value for origin in Origin], "origin")
    implied = Filters(training=training, origins=origins).extent_in_effect
    extent = address.choice("Rows", list(_EXTENTS), "rows", _EXTENTS.__getitem__, default=implied)
    metrics = [_MAIN_METRIC, *whole.metrics]
    metric = address.choice("Metric", metrics, "metric", metric_title)
    return Filters(
        search,
        kinds,
        training,
        origins,
        metric=None if metric == _MAIN_METRIC else metric,
        extent=Extent(extent),
        sort=address.given("sort"),
    )


def draw_table(site: Site, view: Standings) -> None:
    query = {key: st.query_params.get_all(key) for key in st.query_params}
    draw("board_table", view, AppLinks(query, site.leaderboard.overall))


def draw_downloads(view: Standings) -> None:
    def text(kind: str) -> str:
        return table_text(ranking_table(view, kind), view, kind)

    for title, (kind, suffix) in _DOWNLOADS.items():
        download(title, f"{slug(view.title)}.{suffix}", partial(text, kind))


def draw_chart(view: Standings) -> None:
    # Only now, so that the table does not wait for altair.
    from harness.reports.charts.scores import (
        COSTS,
        MOST_DOTS,
        score_against_cost,
        score_dots,
        why_no_chart,
    )

    shown = address.choice("Plot the scores with", [*COSTS, _INTERVALS], "chart", buttons=True)
    if shown == _INTERVALS:
        chart = score_dots(view)
        remark = f"The first {MOST_DOTS} rows." if len(view.rows) > MOST_DOTS else ""
    elif chart := score_against_cost(view, shown):
        remark = "Costs are as each entry declares them, on its own hardware."
    else:
        remark = why_no_chart(view, shown)
    if chart:
        st.altair_chart(chart, width="stretch")
    note(remark)
