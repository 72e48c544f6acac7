"""The human baseline, as papers report it and as the board's own studies give it."""

import streamlit as st

from harness.app import state
from harness.app.widgets import choice, draw, grid, note
from harness.data.task import without_sample
from harness.human.baseline import stored_answers, study
from harness.phrases import Grid, metric_title, percent
from harness.reports.findings import study_grids


def show() -> None:
    leaderboard = state.leaderboard()
    reported = [
        [f.name, f.task, f"{percent(score)} {metric_title(metric)}", f"{f.paper}. {f.note}"]
        for f in leaderboard.figures
        for metric, score in f.metrics.items()
        if f.kind == "human"
    ]
    grid(Grid("Reported by papers", ["who", "task", "score", "source"], reported))
    st.subheader("Studies on this board", anchor=False)
    studies = {
        f"{entry.submission.name}, on {run.task}": run
        for entry in leaderboard.entries
        for run in entry.submission.runs
        if stored_answers(run) is not None and state.known_tasks([without_sample(run.task)])
    }
    if not studies:
        st.markdown("None yet. To run one, give each rater a sheet, and score what comes back:")
        st.code(
            "harness human sheet --raters 5 -o sheets\n"
            "harness human score sheets/*.xlsx -o people.json\nharness submit people.json",
            language="sh",
        )
    else:
        run = studies[choice("Study", list(studies), "study")]
        if state.has_data([run.task], [run.split]):
            for table in study_grids(study(run, state.catalogue())):
                grid(table)
    for task in (task for task in leaderboard.tasks() if task in state.catalogue().subsets):
        st.subheader("People and models on the same pairs", anchor=False)
        note(f"{task}: {state.catalogue().task(task).description}")
        draw("standings", state.standings(task))
