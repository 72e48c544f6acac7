"""Matrices: two side by side, their difference, and before and after rectification."""

import streamlit as st

from harness.app import address
from harness.app.site import Site, open_site
from harness.app.widgets import draw, draw_plain_table, note
from harness.boards.frame import Origin
from harness.reports.pages import AppLinks
from harness.reports.transfer import (
    TransferView,
    before_and_after,
    first_side,
    matrix_suites,
    rectification_table,
    rectified_suites,
    second_side,
    sides_of,
)


def show() -> None:
    site = open_site()
    suites = matrix_suites(site.leaderboard)
    if not suites:
        note("No entry has been trained on one task of a suite and tested on the others.")
        return
    # The sentence depends on the choices, and is read before them.
    above = st.container()
    suite_column, first_column, second_column = st.columns(3)
    with suite_column:
        suite = address.choice("Suite", suites, "suite", clears=["a", "b", "rectified"])
    sides = sides_of(site.leaderboard, suite)
    if not sides:
        note("No entry has any of this suite's cells.")
        return
    with first_column:
        first = address.choice("Entry", list(sides), "a", default=first_side(sides), clears=["b"])
    second = second_side(sides, first)
    if second:
        with second_column:
            others = [label for label in sides if label != first]
            second = address.choice("Beside it", others, "b", default=second)
    view = TransferView(sides[first], sides[second] if second else None)
    with above:
        draw("transfer_sentence", view)
    note(view.first.suite.description)
    draw("side_by_side", view, AppLinks())
    draw("folded", "Cautions", view.task_cautions)
    for rectified in rectified_suites(site.leaderboard, suite):
        _before_and_after(site, rectified)


def _before_and_after(site: Site, rectified_suite: str) -> None:
    pairs = before_and_after(site.leaderboard, site.leaderboard.standings(rectified_suite))
    if not pairs:
        return
    draw_plain_table(rectification_table(pairs))
    by_name = {}
    for before, after in pairs:
        remark = " (reported)" if before.origin == Origin.REPORTED else ""
        by_name[before.name + remark] = before, after
    with st.container(width=400):
        name = address.choice("Before and after, for", list(by_name), "rectified")
    draw("rectified_pair", *by_name[name], AppLinks())
