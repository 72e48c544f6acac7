"""The Overall, Tasks, Models and Transfer pages."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import harness
from harness.app.site import forget_site, open_site
from harness.reports.filters import Filters, view_of
from harness.reports.ranking import ranking_table, table_text
from harness.scoring.metrics import METRICS, Metric
from tests import toy
from tests.app.visiting import PATHS, SCRIPT
from tests.browser import leaderboard, settle
from tests.reports.small_board import BOARD, TASKS, Html, run, small_board  # noqa: F401


@pytest.fixture
def hosted(monkeypatch, small_board):  # noqa: F811
    monkeypatch.setenv("HARNESS_BOARD", str(BOARD))
    monkeypatch.setenv("HARNESS_TASKS", ":".join(TASKS))
    yield
    forget_site()


def visit(name, **query):
    app = AppTest.from_string(SCRIPT.format(path=PATHS.get(name, name)))
    app.query_params.update(query)
    assert not app.run(timeout=300).exception
    return Html(" ".join(element.proto.body for element in app.get("html")))


def test_a_lab_s_board_opens_on_its_task_and_links_open_theirs(hosted):
    assert visit("overall").values_of("aria-label") == ["toy"]
    assert visit("ranking", task="OTHER").values_of("aria-label") == ["other"]
    assert visit("ranking", origin="reported").values_of("class").count("reported") == 5
    overall = visit("overall", suite="core", find="o")
    assert "lacks other" in overall.text
    assert "?suite=core&find=o&sort=other" in overall.values_of("href")


def test_every_name_leads_to_its_page(hosted):
    from urllib.parse import parse_qsl

    links = [link for link in visit("ranking").values_of("href") if link.startswith("model?")]
    queries = [dict(parse_qsl(link.removeprefix("model?"))) for link in set(links)]
    assert {query["entry"] for query in queries} == {"Good", "Close", "Poor", toy.HOSTILE}
    page = visit("model", entry=toy.HOSTILE)
    assert page.text.count(toy.HOSTILE) == 2 and "img" not in page.tags


def test_a_download_is_what_the_command_exports(hosted):
    view = view_of(open_site().leaderboard, "toy", Filters())
    assert table_text(ranking_table(view, "latex"), view, "latex") == harness.export(
        task=TASKS[0], board=BOARD, format="latex"
    )


def test_a_new_metric_is_offered_and_older_entries_are_named(hosted, monkeypatch):
    negatives_found = Metric("negatives found", lambda counts: counts[..., 0] / counts.sum(axis=-1))
    monkeypatch.setitem(METRICS, "true_negatives", negatives_found)
    newer = harness.score(run("toy", [], 5).predictions, TASKS[0], output="newer.json")
    harness.submit(newer, TASKS[0], board=BOARD)
    page = visit("ranking", metric="true_negatives")
    assert "stored without negatives found" in page.text and "--force" not in page.text
    assert page.values_of("class").count("recomputed") == 1


@pytest.mark.parametrize("name", ["overall", "ranking", "model", "transfer"])
def test_an_empty_board_says_so(name, monkeypatch):
    BOARD.mkdir()
    monkeypatch.setenv("HARNESS_BOARD", str(BOARD))
    assert "no entry" in visit(name).text.lower()
    forget_site()


@pytest.mark.slow
def test_the_shipped_board_on_a_phone(browser, tmp_path):
    from playwright.sync_api import expect

    expect.set_options(timeout=120_000)
    page = browser.new_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
    page.set_default_timeout(120_000)
    with leaderboard(tmp_path) as (url, _):
        page.goto(url)
        expect(page.locator(".verdict a").first).to_be_in_viewport()
        first_name = page.locator("table.standings tbody th").first
        settle(page)
        first_name.evaluate("cell => cell.scrollIntoView({block: 'center'})")
        page.locator(".board").evaluate("board => board.scrollLeft = board.scrollWidth")
        expect(first_name).to_be_in_viewport(ratio=0.95)

        page.goto(f"{url}/tasks?task=bnpc")
        row = page.locator("table.standings tr").filter(has_text="xlm-roberta-base")
        expect(row).to_contain_text("85.35")
        expect(row).to_contain_text("85.96")
        page.get_by_role("link", name="size", exact=True).press("Enter")
        expect(page.locator("th[aria-sort]")).to_have_text("size")
        assert page.url.endswith("?task=bnpc&sort=size")
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").click()
        _, first_line, *_ = Path(download.value.path()).read_text(encoding="utf-8").splitlines()
        assert first_name.locator("a").inner_text() in first_line

        row.get_by_role("link").press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("FacebookAI/xlm-roberta-base")
        expect(page.locator("pre")).to_contain_text("--model FacebookAI/xlm-roberta-base")

        page.goto(f"{url}/transfer?suite=english-rectified")
        for text in ("+8.60", "Before: ", "After: ", "changes the test labels"):
            expect(page.locator("body")).to_contain_text(text)
