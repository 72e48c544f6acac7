"""Where each task comes from, and what its audit finds."""

from collections.abc import Sequence

import streamlit as st

from harness.app import state
from harness.app.picking import choose_sample, choose_task, has_data
from harness.app.site import Site, open_site
from harness.app.widgets import caution, draw, draw_plain_table, lead, link
from harness.data.task import Task, cautions_of
from harness.display import metric_title
from harness.reports.table import Table


def show() -> None:
    site = open_site()
    lead("Where each task's pairs come from, and how far a score on them can be trusted.")
    tasks = list(map(site.catalogue.task, site.catalogue.names()))
    with st.expander(f"All {len(tasks)} tasks"):
        draw_plain_table(tasks_table(tasks))
    with st.container(key="task", horizontal=True):
        task = choose_task(site, [one.name for one in tasks])
        sample = choose_sample(site, task)
    with st.container(key="facts"):
        draw_plain_table(facts_table(task, _sources(site, task, sample)))
    link("The corpus's home page", task.homepage)
    caution(cautions_of([task]))
    st.header("Audit", anchor=False)
    if has_data(site, [task.name], list(task.splits)):
        draw("audit", state.audit(site, sample))


def _sources(site: Site, task: Task, sample: str) -> list[str]:
    """The task's home page, or else the addresses that its files come from."""
    folders = {file.url.rpartition("/")[0] for file in site.catalogue.pinned_files(sample)}
    return [task.homepage] if task.homepage else sorted(folders)


def facts_table(task: Task, sources: Sequence[str]) -> Table:
    facts = {
        "description": task.description,
        "language": task.language_name,
        "pairs": _sizes(task),
        "main metric": metric_title(task.metric),
        "licence": task.licence,
        "citation": task.citation,
        "source": " ".join(sources),
    }
    rows = [[fact, value] for fact, value in facts.items() if value]
    return Table(f"{task.name}, version {task.version}", [], rows)


def tasks_table(tasks: Sequence[Task]) -> Table:
    rows = [[task.name, task.language_name, _sizes(task), task.licence] for task in tasks]
    return Table("Tasks", ["task", "language", "pairs", "licence"], rows)


def _sizes(task: Task) -> str:
    sizes = [
        f"{name} {split.pairs:,}" if split.pairs else name for name, split in task.splits.items()
    ]
    return ", ".join(sizes) + (f", in each of {task.samples} samples" if task.samples > 1 else "")
