"""Test pairs to read."""

import streamlit as st

from harness.analysis.examples import NEARLY_ALL
from harness.analysis.statistics import LABEL_TITLES
from harness.app import state
from harness.app.widgets import choice, choices, draw, note, one_page_of

_ANY = "Any"


def show() -> None:
    catalogue = state.catalogue()
    tasks = dict.fromkeys([*state.known_tasks(state.leaderboard().tasks()), *catalogue.names()])
    tested = [task for task in tasks if "test" in catalogue.task(task).splits]
    columns = st.columns(3)
    sample = choice("Task", catalogue.sample_names(tested), "task", columns[0])
    if not state.has_data([sample]):
        return
    examples = state.examples(sample)
    slices = {": ".join(name): name for name in examples.slices}
    labels = {title: label for label, title in LABEL_TITLES.items()}
    part = choice("Slice", [_ANY, *slices], "slice", columns[1])
    label = choice("Label", [_ANY, *labels], "label", columns[2])
    left, right = st.columns(2)
    ids = examples.choose(
        slices.get(part),
        labels.get(label),
        wrong=choices("Wrong", list(examples.wrong), "wrong", left),
        right=choices("Right", list(examples.wrong), "right", right),
        hard=st.checkbox(
            f"Only pairs that nearly every model misses ({NEARLY_ALL:.0%} of those above chance)",
            key="hard",
            bind="query-params",
        ),
    )
    draw("pairs", [examples.example(index) for index in one_page_of(ids, "page")])
    note(f"Shared words are marked. Licence: {catalogue.task(sample).licence}.")
