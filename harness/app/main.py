"""The frame around the pages."""

from collections.abc import Callable

import streamlit as st

from harness.app.views import compare, datasets, examples, people, ranking, submit, transfer
from harness.app.widgets import caution, draw
from harness.errors import HarnessError

PAGES: dict[str, Callable[[], None]] = {
    "Leaderboard": ranking.show,
    "Transfer": transfer.show,
    "Compare": compare.show,
    "Examples": examples.show,
    "Datasets": datasets.show,
    "People": people.show,
    "Submit": submit.show,
}


def main() -> None:
    st.set_page_config("Paraphrase leaderboard", layout="wide")
    pages = [st.Page(show, title=title, url_path=title.lower()) for title, show in PAGES.items()]
    page = st.navigation(pages, position="top")
    draw("style")
    st.html("<style>.stMainBlockContainer { padding-top: 4.5rem; }</style>")
    st.title(page.title, anchor=False)
    try:
        page.run()
    except HarnessError as error:
        caution(str(error))
