"""The whole board as one HTML file. It has no script: an address's anchor chooses what is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.boards.leaderboard import Leaderboard, Subject
from harness.boards.standings import Standings
from harness.reports.describe import entry_page
from harness.reports.filters import Extent, Filters, view_of
from harness.reports.pages import SiteLinks, entry_anchor, table_anchor, whole_page
from harness.reports.transfer import before_and_after, default_matrices, matrix_suites

QUESTION = "Which model is best at spotting paraphrases?"


class _Section(NamedTuple):
    anchor: str
    subject: Subject
    view: Standings


def static_site(
    board: Leaderboard,
    subjects: Sequence[str],
    filters: Filters,
    menu: Mapping[str, str] | None = None,
) -> str:
    """With no subjects, all of them. `menu` adds links to other sites, by their titles."""
    board = board if filters.reported else replace(board, figures=())
    chosen = [Subject(name, tuple(filters.train_on)) for name in subjects]
    chosen = chosen or _every_subject(board, filters)
    sections = []
    for subject in chosen:
        own = replace(filters, train_on=subject.train_on)
        sections.append(_Section(table_anchor(subject), subject, view_of(board, subject.name, own)))
        if sections[-1].view.has_more:
            whole = view_of(board, subject.name, replace(own, extent=Extent.ALL))
            sections.append(_Section(table_anchor(subject, every_row=True), subject, whole))
    entries = sorted(board.entries, key=lambda entry: entry.submission.name.casefold())
    pages = {entry_anchor(entry.submission.name): entry_page(entry, board) for entry in entries}
    anchors = {*pages, *(section.anchor for section in sections)}
    suites = [name for name in matrix_suites(board) if not subjects or name in subjects]
    matrices = {name: default_matrices(board, name) for name in suites}
    return whole_page(
        "site.html",
        title="Paraphrase leaderboard",
        question=QUESTION,
        summary=board.summary,
        menu=menu or {},
        overall=[subject for subject in chosen if subject in board.overall],
        tables=sections,
        matrices={name: view for name, view in matrices.items() if view},
        rectified=lambda name: before_and_after(board, board.standings(name)),
        pages=pages,
        links_of=lambda subject=None: SiteLinks(anchors, subject),
    )


def _every_subject(board: Leaderboard, filters: Filters) -> list[Subject]:
    """The front page comes first."""
    front = board.first_task()
    tasks = sorted(board.tasks(), key=lambda name: name != front)
    if filters.train_on:
        return [Subject(task, tuple(filters.train_on)) for task in tasks]
    return list(dict.fromkeys([*board.overall, *map(Subject, [*tasks, *board.suites()])]))
