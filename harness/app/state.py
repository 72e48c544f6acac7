"""What is kept between the runs of a page: slow answers for all visitors, and one visitor's file.

Streamlit leaves arguments that start with an underscore out of a cache's key.
"""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from harness.analysis.audit import TaskAudit, audit_tasks
from harness.analysis.examples import Examples
from harness.app.site import Site
from harness.boards.compare import SlicedComparison, compare_rows
from harness.data.task import without_sample

Value = TypeVar("Value")


def examples(site: Site, sample: str) -> Examples:
    return _examples(site, site.version, sample)


@st.cache_resource(max_entries=8, show_spinner="Reading the pairs")
def _examples(_site: Site, version: str, sample: str) -> Examples:
    return Examples(sample, _site.leaderboard.rows_by_name(without_sample(sample)), _site.catalogue)


def comparison(site: Site, task: str, first: str, second: str) -> SlicedComparison:
    return _comparison(site, site.version, task, first, second)


@st.cache_resource(max_entries=64, show_spinner="Comparing")
def _comparison(_site: Site, version: str, task: str, first: str, second: str) -> SlicedComparison:
    return compare_rows(_site.leaderboard, task, first, second)


def audit(site: Site, sample: str) -> TaskAudit:
    """It doesn't depend on the board, so it outlives the board's version."""
    return _audit(site, site.data_version, sample)


@st.cache_resource(max_entries=32, show_spinner="Auditing, which is done once for each task")
def _audit(_site: Site, data_version: str, sample: str) -> TaskAudit:
    return audit_tasks([sample], _site.catalogue).tasks[0]


def for_this_visitor(name: str, depends_on: object, make: Callable[[], Value]) -> Value:
    """The value of that name, which is made again only when `depends_on` has changed."""
    kept: tuple[object, Value] | None = st.session_state.get(name)
    if kept is None or kept[0] != depends_on:
        kept = st.session_state[name] = (depends_on, make())
    return kept[1]
