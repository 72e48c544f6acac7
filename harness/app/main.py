"""The leaderboard's pages, and their addresses."""

from harness.app import address
from harness.app.site import open_site
from harness.app.views import datasets, model, pairs, people, ranking, submit, transfer
from harness.app.widgets import Page, run_pages

PAGES = [
    Page("", "Overall", ranking.show_overall, has_own_heading=True),
    Page("tasks", "Tasks", ranking.show_tasks),
    Page("model", "Models", model.show, has_own_heading=True),
    Page("transfer", "Transfer", transfer.show),
    Page("compare", "Compare", pairs.show_compare),
    Page("examples", "Examples", pairs.show_examples),
    Page("datasets", "Datasets", datasets.show),
    Page("people", "People", people.show),
    Page("submit", "Submit", submit.show),
]


def main() -> None:
    run_pages("Paraphrase leaderboard", PAGES, _task_in_view)


def _task_in_view() -> dict[str, str]:
    """It goes along to the next page. A suite doesn't, as the other pages show one task."""
    given = address.given("task")
    task = open_site().task_named(given) if given else None
    return {"task": task} if task else {}
