"""Choosing a task, and offering to fetch the data that it lacks. Nothing is downloaded unasked."""

from collections.abc import Sequence

import streamlit as st

from harness.app import address
from harness.app.site import Site, forget_site
from harness.app.widgets import caution, report
from harness.data.download import PinnedFile, fetch
from harness.data.task import Task
from harness.errors import HarnessError

_SEE_STARTER = '<p><a href="?task=starter">Or see starter</a>, which needs no download.</p>'


def choose_task(site: Site, tasks: Sequence[str], clears: Sequence[str] = ()) -> Task:
    """Each is listed with its language, so that typing either finds it."""

    name = address.choice(
        "Task",
        sorted(tasks, key=lambda task: (task not in site.own_tasks, task)),
        "task",
        site.title_of,
        default=site.first_task(tasks),
        clears=["sample", *clears],
        # A link can name a sample, as in indicnlg/2.
        understand=lambda wanted: site.task_named(wanted) or wanted,
    )
    return site.catalogue.task(name)


def choose_sample(site: Site, task: Task) -> str:
    """Its name. There is nothing to choose if the task has only one."""
    linked = address.given("task") or ""
    number = linked.partition("/")[2] if site.task_named(linked) == task.name else ""
    numbers = [str(one) for one in range(1, task.samples + 1)]
    if number and number not in numbers:
        address.notice(f"The link asks for {linked}, and {task.name} has no such sample.")
    if task.samples == 1:
        return task.name
    default = number if number in numbers else None
    chosen = address.choice("Sample", numbers, "sample", default=default, buttons=True)
    return task.sample_names[numbers.index(chosen)]


def has_data(
    site: Site, tasks: Sequence[str], splits: Sequence[str] = ("test",), or_starter: bool = True
) -> bool:
    """If not, it draws the offer. `or_starter` adds a link to this page for the bundled task."""
    absent = [file for task in tasks for file in site.catalogue.absent_files(task, splits)]
    if not absent:
        return True
    lines = ["This needs data that the board doesn't have yet."]
    for task in tasks:
        lines.append(f"The licence of {task}: {site.catalogue.task(task).licence}.")
    caution(" ".join(lines))
    # Submit can make the offer twice: for the pairs to predict, and for an upload.
    key = f"fetch {or_starter}"
    if st.button("Fetch the data", key, type="primary", on_click=address.update):
        _fetch(site, absent)
    if or_starter:
        st.html(_SEE_STARTER)
    return False


def _fetch(site: Site, files: Sequence[PinnedFile]) -> None:
    """A failure is said in place, so that the rest of the page stays."""
    try:
        with st.spinner("Downloading"):
            for file in files:
                fetch(file, site.catalogue.locations)
    except HarnessError as error:
        report(error)
        return
    forget_site()
    st.cache_resource.clear()
    st.rerun()
