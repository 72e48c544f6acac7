"""Drawing. Streamlit reads most text as Markdown, so users' text goes only through these."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from harness.phrases import Grid
from harness.reports.pages import part

_PAIRS_ON_A_PAGE = 20


def draw(macro: str, *arguments: Any) -> None:
    if html := part(macro, *arguments).strip():
        st.html(html)


def caution(*lines: str) -> None:
    draw("cautions", lines)


def note(text: str) -> None:
    draw("note", text)


def grid(table: Grid) -> None:
    if table.rows:
        draw("grid", table)


def choice(label: str, options: Sequence[str], key: str, where: Any = st, **settings: Any) -> str:
    """A select box whose choice lives in the URL."""
    return str(where.selectbox(label, options, key=key, bind="query-params", **settings))


def choices(label: str, options: Sequence[str], key: str, where: Any = st) -> list[str]:
    chosen = where.multiselect(label, options, key=key, bind="query-params", placeholder="Any")
    return list(chosen)


def one_page_of(ids: Sequence[int], key: str) -> Sequence[int]:
    pages = -(-len(ids) // _PAIRS_ON_A_PAGE)
    note(f"{len(ids):,} pairs")
    page = 1
    if pages > 1:
        page = st.number_input(f"Page, of {pages}", 1, pages, key=f"{key}-{pages}", width=160)
    return ids[(page - 1) * _PAIRS_ON_A_PAGE : page * _PAIRS_ON_A_PAGE]
