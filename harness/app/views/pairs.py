"""The Compare and Examples pages: entries on the same test pairs."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from harness.analysis.examples import NEARLY_ALL, Examples
from harness.app import address, state
from harness.app.picking import choose_sample, choose_task, has_data
from harness.app.site import Site, open_site
from harness.app.widgets import caution, draw_plain_table, explain_slices, lead, note, paged_pairs
from harness.boards.compare import SlicedComparison
from harness.data.statistics import LABEL_TITLES
from harness.data.task import Task
from harness.display import UNRELIABLE, metric_title, percent, signed, span
from harness.reports.slices import difference_table

_VIEWS = {"slices": "Slices", "a": "Only A is right", "b": "Only B is right"}

_ANY = "Any"
_HARD = f"Only pairs that at least {NEARLY_ALL:.0%} of the models miss"
_FILTERS = ("slice", "label", "wrong", "right", "hard")


def show_compare() -> None:
    site = open_site()
    lead("Is one entry really better than another, and on which pairs?")
    task_column, first_column, second_column = st.columns([2, 3, 3])
    with task_column:
        task = choose_task(site, site.tasks_with("test"), clears=["a", "b"])
    names = list(site.leaderboard.rows_by_name(task.name))
    if len(names) < 2:
        caution(f"{task.name} doesn't have two current entries yet. Choose another task.")
        return
    understand = partial(row_called, task=task.name, rows=names)
    with first_column:
        first = address.choice("A", names, "a", understand=understand)
    with second_column:
        other = names[1 if first == names[0] else 0]
        second = address.choice("B", names, "b", default=other, understand=understand)
    if first == second:
        caution("A and B are the same entry. Change one of them.")
        return
    if not has_data(site, [task.name]):
        return
    found = state.comparison(site, task.name, first, second)
    _verdict(found)
    view = address.choice("Look at", list(_VIEWS), "view", _VIEWS.__getitem__, buttons=True)
    if view == "slices":
        explain_slices()
        with st.container(key="slices"):
            draw_plain_table(difference_table(found.slices))
    else:
        right, wrong = (first, second) if view == "a" else (second, first)
        _disagreements(site, task, right, wrong)


def _verdict(found: SlicedComparison) -> None:
    overall, metric = found.overall, metric_title(found.overall.metric)
    st.header(overall.verdict, anchor=False)
    caution([*found.cautions, *overall.warnings])
    if not overall.interval_reliable:
        caution(UNRELIABLE)
    with st.container(key="figures", horizontal=True):
        st.metric("A", percent(overall.scores[0]))
        st.metric("B", percent(overall.scores[1]))
        st.metric("A minus B", signed(overall.difference))
    odds = "is unlikely to" if overall.significant else "could"
    p_value = "p < 0.001" if overall.p_value < 0.001 else f"p = {overall.p_value:.2g}"
    st.text(
        f"Scores are {metric}. A gap this large {odds} come from the choice of test pairs alone. "
        f"Its 95% interval is {span(overall.interval)}, and {p_value}."
    )
    if found.fewest_seeds == 1:
        note("A fine-tuned entry with one seed is allowed the usual spread between seeds.")


def _disagreements(site: Site, task: Task, right: str, wrong: str) -> None:
    sample = choose_sample(site, task)
    if task.samples > 1:
        note(f"These pairs are of {sample} alone. The scores are of all {task.samples} samples.")
    examples = state.examples(site, sample)
    paged_pairs(examples, examples.choose(wrong=[wrong], right=[right]), task)


def show_examples() -> None:
    site = open_site()
    lead("Read a task's test pairs, and find those that models get wrong.")
    with st.container(key="task", horizontal=True):
        task = choose_task(site, site.tasks_with("test"), clears=_FILTERS)
        sample = choose_sample(site, task)
    if not has_data(site, [task.name]):
        return
    examples = state.examples(site, sample)
    with st.expander("Filters", expanded=any(map(address.given, _FILTERS))):
        ids = _filtered(examples, task.name)
    paged_pairs(examples, ids, task)


def _filtered(examples: Examples, task: str) -> list[int]:
    slices = {f"{name.family}: {name.part}": name for name in examples.slices}
    labels = {title: label for label, title in LABEL_TITLES.items()}
    slice_column, label_column = st.columns(2)
    with slice_column:
        part = slices.get(address.choice("Slice", [_ANY, *slices], "slice"))
    with label_column:
        label = labels.get(address.choice("Label", [_ANY, *labels], "label"))
    rows = list(examples.wrong)
    understand = partial(row_called, task=task, rows=rows)
    wrong_column, right_column = st.columns(2)
    with wrong_column:
        wrong = address.choices("Wrong", rows, "wrong", understand=understand)
    with right_column:
        right = address.choices("Right", rows, "right", understand=understand)
    hard = address.switch(_HARD, "hard")
    explain_slices()
    return examples.choose(part, label, wrong, right, hard)


def row_called(name: str, task: str, rows: Sequence[str]) -> str:
    """An entry's name means its training on the task, so links last when it gains others."""
    on_task = f"{name.strip()}, on {task}"
    known = {row.casefold() for row in rows}
    return on_task if name.casefold() not in known and on_task.casefold() in known else name
