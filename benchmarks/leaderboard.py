"""How soon a board of 500 synthetic entries shows its table, and answers a filter, in Chromium.

The peer is a Streamlit page that shows the same finished table from a CSV, with `st.table`.
"""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import machine, python, seconds, write_large_board

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.browser import chromium, free_port, leaderboard, running, settle

ENTRIES = 500
PEER = """
import pandas, streamlit as st
st.title("Peer")
table = pandas.read_csv("board.csv")
st.table(table[table.entry.str.contains(st.text_input("Search"))])
"""


def visit(browser: Any, url: str) -> tuple[float, float]:
    page = browser.new_page()

    def wait_for_rows(count: int) -> None:
        page.wait_for_function(f"document.querySelectorAll('tbody tr').length == {count}")

    def search(text: str, count: int) -> None:
        page.get_by_label("Search", exact=True).fill(text)
        page.keyboard.press("Enter")
        wait_for_rows(count)

    first = seconds(lambda: (page.goto(url), wait_for_rows(ENTRIES)))
    times = []
    for text, count in [("499", 1), ("entry", ENTRIES), ("49", 15), ("e", ENTRIES)]:
        settle(page)
        page.wait_for_timeout(1000)
        times.append(seconds(lambda text=text, count=count: search(text, count)))
    page.close()
    return first, statistics.fmean(times)


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, port = Path(name), free_port()
        write_large_board(folder / "board", ENTRIES)
        for command in (["verify", "--write-ranks"], ["export", "-o", "board.csv"]):
            python("-m", "harness", *command, "--board", "board", folder=folder)
        (folder / "peer.py").write_text(PEER)
        peer = [sys.executable, "-m", "streamlit", "run", "peer.py", f"--server.port={port}"]
        peer += ["--server.headless=true", "--server.address=127.0.0.1"]
        peer += ["--browser.gatherUsageStats=false"]
        servers = {
            "harness": leaderboard(folder, "--board", "board"),
            "peer": running(peer, port, folder),
        }
        found = {}
        for who, server in servers.items():
            with server as (url, _):
                found[who] = [visit(browser, url)[0], *visit(browser, url)]
    titles = ["the first visitor's table", "a later visitor's table", "a filter (mean of 4)"]
    for title, ours, theirs in zip(titles, found["harness"], found["peer"], strict=True):
        print(f"{title}: {ours:.2f} s; peer {theirs:.2f} s; ratio {theirs / ours:.2f}")


if __name__ == "__main__":
    main()
