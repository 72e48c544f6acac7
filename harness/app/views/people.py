"""The human baseline, as papers report it and as the board's own studies give it."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from harness.app import address
from harness.app.picking import has_data
from harness.app.site import Site, open_site
from harness.app.widgets import draw, draw_plain_table, lead, note
from harness.boards.reported import Reported
from harness.data.task import without_sample
from harness.display import metric_title, percent
from harness.human.study import studies_on, study, study_tables
from harness.reports.filters import Filters, view_of
from harness.reports.table import Table
from harness.submission.format import Run

_NO_STUDY = (
    "None yet. In a study, each rater answers a sheet of test pairs, and their majority vote is "
    "scored as any entry is. The manual's page on people has the steps."
)


def show() -> None:
    site = open_site()
    lead("How well people do, beside the models.")
    if figures := [one for one in site.leaderboard.figures if one.kind == "human"]:
        st.header("Reported by papers", anchor=False)
        note(
            "A paper's raters answered other pairs than those below, so the two can't be compared."
        )
        with st.container(key="facts"):
            for figure in figures:
                draw_plain_table(_reported_table(figure))
    st.header("Studies on this board", anchor=False)
    studies = studies_on(site.leaderboard)
    _studies(site, studies)
    studied = {without_sample(run.task) for run in studies.values()}
    for task in site.leaderboard.tasks():
        # A subset is cut small for a study, and answered by every run on the whole task.
        if task in studied or task in site.catalogue.subsets:
            _same_pairs(site, task)


def _reported_table(figure: Reported) -> Table:
    scores = [f"{percent(score)} {metric_title(name)}" for name, score in figure.metrics.items()]
    rows = [["task", figure.task], ["score", ", ".join(scores)], ["source", figure.paper]]
    return Table(figure.name, [], rows, figure.note)


def _studies(site: Site, studies: Mapping[str, Run]) -> None:
    if not studies:
        st.text(_NO_STUDY)
        return
    run = studies[address.choice("Study", list(studies), "study")]
    if has_data(site, [run.task], [run.split], or_starter=False):
        for table in study_tables(study(run, site.catalogue)):
            draw_plain_table(table)


def _same_pairs(site: Site, task: str) -> None:
    # The papers' rows are from other pairs.
    table = replace(view_of(site.leaderboard, task, Filters(reported=False)), scale={})
    if not table.rows:
        return
    has_people = any(row.kind == "human" for row in table.rows)
    title = (
        "People and models on the same pairs"
        if has_people
        else "Models on the pairs set aside for people"
    )
    st.header(title, anchor=False)
    note(" ".join([f"{task}:", site.catalogue.task(task).description or "its test split."]))
    draw("standings", table)
