"""Real Chromium on a real server."""

import json
import os
import re
import shutil
import sys
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from harness.locations import bundled
from tests import toy
from tests.browser import (
    choose,
    choose_task,
    downloaded,
    expand,
    free_port,
    go,
    leaderboard,
    running,
    settle,
    shows,
    upload,
)
from tests.submission.conftest import with_mistakes

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


@pytest.fixture
def page(browser):
    opened, faults = browser.new_page(viewport={"width": 1400, "height": 1000}), []
    opened.set_default_timeout(60_000)
    opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))

    def stay_on_loopback(route):
        faults.append(route.request.url)
        route.abort()

    opened.route(lambda url: not url.startswith("http://127.0.0.1:"), stay_on_loopback)
    yield opened
    opened.close()
    assert not faults


def field(page, label):
    return page.get_by_label(label, exact=True)


def chosen(page, label):
    return page.get_by_role("combobox", name=re.compile(rf"\b{label}$"))


def contrast(element):
    """Of its text on its own background, as WCAG defines it."""
    luminances = []
    for part in ("color", "backgroundColor"):
        colour = element.evaluate(f"element => getComputedStyle(element).{part}")
        channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
        red, green, blue = (((value + 0.055) / 1.055) ** 2.4 for value in channels)
        luminances.append(0.2126 * red + 0.7152 * green + 0.0722 * blue)
    return (max(luminances) + 0.05) / (min(luminances) + 0.05)


def fits_the_screen(page):
    return page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.json")}


def test_a_shared_link_back_and_a_download_all_hold_what_is_on_screen(page, browser, tmp_path):
    rows = "table.standings tbody tr.recomputed th[scope=row]"
    with leaderboard(tmp_path) as (url, _):
        page.goto(f"{url}/tasks")
        shows(page, "xlm-roberta-base")
        page.get_by_role("button", name="Filters").click()
        choose(page, "Kind of model", "embedding")
        page.keyboard.press("Escape")
        expect(page.locator(rows).filter(has_text="baseline/")).to_have_count(0)
        choose_task(page, "mrpc")
        shows(page, "English news")
        choose_task(page, "bnpc")
        expect(page.get_by_role("region", name="bnpc", exact=True)).to_be_visible()
        settle(page)
        on_screen = page.locator(rows).all_text_contents()
        assert any("LaBSE" in name for name in on_screen)
        with browser.new_page() as friend:
            friend.goto(page.url)
            expect(friend.locator(rows)).to_have_text(on_screen)

        choose_task(page, "indicnlg")
        expect(page.get_by_role("region", name="indicnlg", exact=True)).to_be_visible()
        for title in ("Compare", "People", "Datasets"):
            go(page, title)
        expect(chosen(page, "Task")).to_have_value("indicnlg · Bangla")
        for _ in range(4):
            page.go_back()
        expect(page.get_by_role("region", name="bnpc", exact=True)).to_be_visible()
        expect(page.locator(rows)).to_have_text(on_screen)

        page.goto(f"{url}/tasks?task=BNPC")
        shows(page, "xlm-roberta-base")
        settle(page)
        # With no Enter, and no pause before the click.
        field(page, "Search").press_sequentially("gpt")
        saved = downloaded(page, "CSV")[0]
        assert "GPT-3.5" in saved and "xlm-roberta" not in saved
        expect(page.locator(rows)).to_have_count(len(saved.splitlines()) - 1)
        assert "search=gpt" in page.url
        assert downloaded(page, "CSV")[0] == saved


def test_the_pages_of_pairs_on_real_data(page, real, tmp_path):
    with leaderboard(tmp_path) as (url, _):
        page.goto(f"{url}/compare?a=FacebookAI/xlm-roberta-base&b=baseline/bleu")
        shows(page, "A is better.")
        shows(page, "they differ")
        page.get_by_text("Only A is right").click()
        expect(page.locator(".pair").first).to_be_visible()

        go(page, "Examples")
        shows(page, "1,394 pairs")
        expect(page.locator(".pair mark").first).to_be_visible()
        expand(page, "Filters")
        choose(page, "Slice", "topic: sports")
        shows(page, "249 of 1,394 pairs")
        page.goto(f"{url}/examples?wrong=GPT-3.5 Turbo (4-shot)&label=paraphrase")
        shows(page, "152 of 1,394 pairs")
        page.goto(f"{url}/examples?task=parsinlu-qqp")
        expect(page.locator(".pair p").first).to_have_css("direction", "rtl")

        page.goto(f"{url}/datasets?task=tapaco")
        shows(page, "252 of 337 paraphrases")
        expect(page.locator(".plots figure")).to_have_count(8)

        page.get_by_role("button", name="Main menu").click()
        shows(page, "Dark")

        page.goto(f"{url}/submit")
        upload(page, "mine.txt", "\n".join(map(str, real.split("bnpc", "test").labels)))
        shows(page, "implausibly perfect")
        expect(page.locator("tr.mine td").first).to_have_text("")
        shows(page, "open a pull request")
        expect(page.get_by_role("button", name="Add to this board")).to_have_count(0)
        assert not (tmp_path / "user-data").exists()


def test_streamlit_run_on_a_phone_with_no_data_and_no_torch(page, tmp_path):
    shutil.copytree(bundled("submissions"), "board")
    Path("board/broken.json").write_text('{"format": 1, "runs": [')
    Path("blocked").mkdir()
    for library in ("torch", "transformers"):
        Path(f"blocked/{library}.py").write_text("raise ImportError")
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", bundled("leaderboard") / "app.py"]
    command += ["--server.port", port, "--server.headless", "true"]
    path = os.pathsep.join(["blocked", str(bundled("leaderboard").parent)])
    environment = {"HARNESS_BOARD": "board", "PYTHONPATH": path}
    page.set_viewport_size({"width": 360, "height": 740})
    with running(command, port, tmp_path, environment) as (url, process):
        page.goto(f"{url}/compare")
        expect(page.get_by_role("button", name="Fetch the data")).to_be_visible()
        page.get_by_role("link", name="Or see starter").click()
        shows(page, "A is better")
        on_starter = {
            "Tasks": "broken.json can't be read",
            "Transfer": "99.94",
            "Examples": "384 pairs",
            "Datasets": "No shortcut, leak or repeat",
            "People": "74.96",
            "Submit": "32MB",
            "Compare": "The largest differences first",
        }
        for title, text in on_starter.items():
            page.get_by_role("link", name=title, exact=True).first.press("Enter")
            shows(page, text)
            settle(page)
            assert fits_the_screen(page), title
        sockets = psutil.Process(process.pid).net_connections()
        assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
    assert not (tmp_path / "cache").exists()


def test_uploads_to_a_board_that_accepts_them(page, cli, toy_task, three_entries, tmp_path):
    before = contents("board")
    probabilities = "\n".join(str(0.454 + 0.002 * label) for label in with_mistakes(5))
    arguments = ["-t", toy_task, "--board", "board", "--accept-submissions"]
    page.emulate_media(color_scheme="dark")
    with leaderboard(tmp_path, *arguments) as (url, _):
        page.goto(f"{url}/submit")
        pairs, name = downloaded(page, "Pairs to predict")
        assert (name, len(pairs.splitlines())) == ("toy-test.csv", 49)
        upload(page, "GOOD.txt", probabilities)
        shows(page, "give “Threshold”")
        field(page, "Threshold").fill("0.455")
        field(page, "Threshold").press("Enter")
        shows(page, "already has an entry")
        add = page.get_by_role("button", name="Add to this board")
        assert contrast(add) >= 4.5

        field(page, "Description").fill(toy.HOSTILE)
        go(page, "People")
        go(page, "Submit")
        shows(page, "GOOD.txt, which you uploaded before")
        expect(field(page, "Description")).to_have_value(toy.HOSTILE)
        expect(field(page, "Threshold")).to_have_value("0.455")

        # Each is still being typed when the button is clicked.
        field(page, "Name").fill(toy.HOSTILE)
        assert json.loads(downloaded(page, "Download the entry")[0])["name"] == toy.HOSTILE
        settle(page)
        field(page, "Other paraphrase or NLI data, one a line").fill("XNLI")
        text, name = downloaded(page, "Download the entry")
        assert json.loads(text)["extra_training_data"] == ["XNLI"]
        assert contents("board") == before
        add.click()
        shows(page, "It is on the board.")
        assert contents("board") == {**before, name: text.encode()}

        for title in ("Tasks", "Compare", "Examples", "People"):
            go(page, title)
            if title == "Tasks":
                shows(page, toy.HOSTILE)
                assert f"'{toy.HOSTILE}" in downloaded(page, "CSV")[0]
            if title == "Compare":
                expect(chosen(page, "B")).to_have_value(toy.HOSTILE)
            expect(page.locator("img[src=x], a[href^=javascript], .katex")).to_have_count(0)
    assert cli("verify", "--strict", "-t", toy_task, "--board", "board").code == 0


def test_a_port_in_use_is_named(cli, serve):
    port = serve(SimpleHTTPRequestHandler).rpartition(":")[2]
    assert cli("leaderboard", "--port", port).refused("another --port")
