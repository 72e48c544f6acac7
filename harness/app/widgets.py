"""Drawing. Streamlit reads most text as Markdown, so users' text goes only through these."""

import base64
import json
import logging
import math
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import streamlit as st

from harness.analysis.examples import Examples
from harness.app import address
from harness.data.task import Task
from harness.errors import HarnessError, Message, Problem, for_visitor
from harness.reports.pages import part
from harness.reports.slices import SLICE_MEANINGS
from harness.reports.table import Table

log = logging.getLogger(__name__)


_PAIRS_ON_A_PAGE = 20
_FOR_THE_HOST = "This can't be shown. The server's log tells its host why."
_SAVE_FILE = """<script id="{id}">{{
const bytes = Uint8Array.from(atob("{content}"), letter => letter.charCodeAt(0));
const link = document.createElement("a");
link.href = URL.createObjectURL(new Blob([bytes], {{type: "application/octet-stream"}}));
link.download = {name};
link.click();
}}</script>"""

_STYLE = Path(__file__).with_name("frame.css")


def draw(macro: str, *arguments: object, **named: object) -> None:
    """A macro of reports/templates/parts.html."""
    if html := part(macro, *arguments, **named).strip():
        st.html(html)


def caution(lines: str | Sequence[str]) -> None:
    lines = [lines] if isinstance(lines, str) else lines
    draw("cautions", [for_visitor(line) for line in lines if line])


def report(error: HarnessError) -> None:
    """The host's log gets all of it. A plain message is for a terminal, and may name files."""
    log.warning("%s", error)
    caution(error.message if isinstance(error.message, Message) else _FOR_THE_HOST)


def lead(text: str) -> None:
    """The sentence under a page's heading."""
    with st.container(key="lead"):
        st.text(text)


def link(label: str, url: str) -> None:
    """Nothing, unless it is a web address."""
    if url.startswith(("https://", "http://")):
        st.link_button(label, url, icon=":material/open_in_new:")


def explain_slices() -> None:
    with st.expander("What the slices mean"), st.container(key="facts-of-slices"):
        draw_plain_table(SLICE_MEANINGS)


def note(text: str) -> None:
    draw("note", text)


def draw_plain_table(table: Table) -> None:
    if table.rows:
        draw("plain_table", table)


def problems(found: Sequence[Problem], fields: Mapping[str, str]) -> None:
    """`fields` gives the label of the page's field for each option that a remedy may name."""
    title = "1 problem" if len(found) == 1 else f"{len(found):,} problems"
    draw("heading", title)
    caution([f"{problem.place}: {for_visitor(problem.message, fields)}" for problem in found])


def download(label: str, name: str, make: Callable[[], str | bytes], primary: bool = False) -> None:
    """A button that saves a file, which is made only after the click has reached the server.

    `st.download_button` hands out the file of the run before, so it lacks what was typed last.
    """
    kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
    with st.container(width="content", gap=None):
        if not st.button(label, icon=":material/download:", type=kind, on_click=address.update):
            return
        made = make()
        script = _SAVE_FILE.format(
            # Streamlit would not run the same script twice in a row.
            id=uuid.uuid4(),
            content=base64.b64encode(made.encode() if isinstance(made, str) else made).decode(),
            name=json.dumps(name).replace("<", "\\u003c"),
        )
        st.html(script, unsafe_allow_javascript=True)


def paged_pairs(examples: Examples, ids: Sequence[int], task: Task) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        total = f"{len(examples.split):,} pairs"
        count = total if len(ids) == len(examples.split) else f"{len(ids):,} of {total}"
        st.text(count, width="stretch")
        page = address.page_number(max(1, math.ceil(len(ids) / _PAIRS_ON_A_PAGE)))
    counted = " Each model above chance counts once." if examples.model_count else ""
    note(f"Shared words are marked.{counted} Licence: {task.licence}.")
    caution(task.licence_note)
    shown = ids[(page - 1) * _PAIRS_ON_A_PAGE : page * _PAIRS_ON_A_PAGE]
    draw("pairs", [examples.example(index) for index in shown])


@dataclass(frozen=True)
class Page:
    # The front page's is empty.
    path: str
    # In the menu, and as the heading.
    title: str
    show: Callable[[], None]
    # Whether `show` draws the heading itself.
    has_own_heading: bool = False


def run_pages(
    name: str, pages: Sequence[Page], carried: Callable[[], Mapping[str, str]] = dict
) -> None:
    """`carried` gives the part of the address that goes along to every page but the front one."""
    st.set_page_config(name, layout="wide")
    routes = [
        st.Page(page.show, title=page.title, url_path=page.path or "front", default=not page.path)
        for page in pages
    ]
    # Streamlit's own menu would drop the query string.
    route = st.navigation(routes, position="hidden")
    current = next(page for page in pages if page.path == route.url_path)
    st.set_page_config(f"{current.title} · {name}")
    draw("style")
    st.html(_STYLE)
    try:
        kept = carried()
        with st.container(key="menu", horizontal=True, gap="xxsmall", vertical_alignment="center"):
            st.text(name)
            for page, target in zip(pages, routes, strict=True):
                st.page_link(target, query_params=kept if page.path else {})
        if not current.has_own_heading:
            st.title(current.title, anchor=False)
        address.place_notices()
        route.run()
    except HarnessError as error:
        report(error)
