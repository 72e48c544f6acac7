import pytest
import streamlit as st

from harness.app.site import forget_site
from tests.submission.conftest import write  # noqa: F401
from tests.toy_board import BOARD, on_board, three_entries  # noqa: F401


@pytest.fixture
def hosted(monkeypatch, toy_task, three_entries):  # noqa: F811
    """The pages serve a lab's board, with three entries on its own task."""
    monkeypatch.setenv("HARNESS_BOARD", str(BOARD))
    monkeypatch.setenv("HARNESS_TASKS", str(toy_task))


@pytest.fixture(autouse=True)
def nothing_kept_between_tests():
    yield
    forget_site()
    st.cache_resource.clear()
