"""One entry: its scores, its weakest slices, and how it was made."""

import streamlit as st

from harness.app import address
from harness.app.site import Site, open_site
from harness.app.widgets import draw, draw_plain_table, explain_slices, note
from harness.reports.describe import EntryPage, entry_page, sliceable_rows
from harness.reports.pages import AppLinks
from harness.reports.slices import weaknesses_on


def show() -> None:
    site = open_site()
    entries = {entry.submission.name: entry for entry in site.leaderboard.entries}
    leader = [row.name for row in site.front_table.front[:1]] if site.front_table else []
    names = sorted(entries, key=lambda name: (name not in leader, name.casefold()))
    if not names:
        draw("masthead", "Models", "The board has no entry yet.")
        return
    with st.container(width=480):
        name = address.choice("Model", names, "entry", clears=["slices"])
    page = entry_page(entries[name], site.leaderboard)
    draw("entry_scores", page, AppLinks(overall=site.leaderboard.overall))
    # They take longest, so they are drawn last.
    slices = st.container()
    draw("entry_method", page)
    with slices:
        _weakest_slices(site, page)


def _weakest_slices(site: Site, page: EntryPage) -> None:
    rows = sliceable_rows(page, site.catalogue)
    tasks = list(rows)
    if not tasks:
        note("Its weakest slices need a task's pairs, which the Examples page can fetch.")
        return
    in_view = address.given("task")
    with st.container(width=320):
        default = in_view if in_view in tasks else None
        task = address.choice("Weakest slices of", tasks, "slices", default=default)
    found = weaknesses_on(task, rows[task], site.catalogue)
    if found.slices:
        draw_plain_table(found.table)
        explain_slices()
    else:
        note("No slice that is large enough to judge is weaker than the whole.")
