"""The board as one HTML file, and the site that holds it with the manual."""

from pathlib import Path
from urllib.parse import unquote

import pytest

import harness
from harness.reports.filters import Filters
from harness.reports.ranking import hidden_in_words, verdict_on
from harness.reports.static_site import static_site
from tests import toy
from tests.reports.small_board import BOARD, TASKS, Html


def test_it_is_inert_and_every_link_leads_to_a_section(small_board):
    page = Html(static_site(small_board, [], Filters()))
    assert toy.HOSTILE in page.text and not page.tags & {"script", "img", "link", "iframe"}
    assert not [name for name, _ in page.attributes if name.startswith("on")]
    sections = page.values_of("id")
    assert sections[0] == "table-core" and len(set(sections)) == len(sections)
    targets = {unquote(address) for address in page.values_of("href")} - {"#"}
    assert targets == {f"#{section}" for section in sections}


def test_it_says_what_the_terminal_does(small_board):
    page = Html(harness.export(task=TASKS, board=BOARD, format="html"))
    view = harness.board(TASKS[0], board=BOARD).tables["toy"]
    text = " ".join(page.text.split())
    assert str(verdict_on(view)) in text and hidden_in_words(view) in text
    without = Html(harness.export(task=TASKS, board=BOARD, format="html", reported=False))
    assert "91.50" in page.text and "91.50" not in without.text


def test_an_entry_s_link_stays_one_attribute(toy_task):
    link = "https://example.org/'onclick=x"
    made = harness.score(toy.labels("test")[::-1], toy_task, links=[link], output="mine.json")
    harness.submit(made, toy_task, board=BOARD)
    page = Html(harness.export(task=toy_task, board=BOARD, format="html"))
    assert link in page.values_of("href") and not page.values_of("onclick")


@pytest.mark.slow
def test_the_published_site_works_with_no_script(browser):
    from playwright.sync_api import expect

    from tools.build_site import build

    build(Path("pages"))
    page = browser.new_page(viewport={"width": 360, "height": 740}, java_script_enabled=False)
    page.goto(Path("pages/index.html").resolve().as_uri())
    expect(page.locator("section:visible")).to_have_count(1)
    leader = page.locator(".verdict a:visible").first
    name = leader.inner_text()
    leader.focus()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    expect(page.locator("pre:visible")).to_contain_text("harness ")
    page.get_by_role("link", name="Transfer", exact=True).click()
    expect(page.locator(".matrix:visible")).to_have_count(3)
    assert page.locator("body").bounding_box()["width"] <= 360
    manual = page.get_by_role("link", name="Manual").get_attribute("href")
    assert "Getting started" in Path("pages", manual, "index.html").read_text(encoding="utf-8")
