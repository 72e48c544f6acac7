"""A board's tables."""

import json
from collections import Counter

import pytest

from harness.boards.entries import Board
from harness.boards.reported import reported_on
from harness.locations import bundled
from tests.toy_board import BOARD, edit, ranks


@pytest.mark.parametrize("broken", ["{", "[1]", '{"format": 1, "name": "x", "runs": [{}]}', None])
def test_a_broken_file_is_reported_and_hides_nothing(on_board, three_entries, write, broken):
    if broken:
        (BOARD / "entry-0.json").write_text(broken)
    else:
        on_board("submit", write())
        edit(lambda document: document["scores"]["results"][0].update(score="high"))
    shown = on_board("board", "--json")
    assert len(ranks(shown)) == 3 and "entry-" in shown.err
    assert on_board("verify").refused("entry-")


@pytest.mark.parametrize(
    "change",
    [{"predictions": [1]}, {"predictions": ["yes"] * 48}, {"ids": [0] * 48}, {"task": "bnpc"}],
)
def test_an_edited_entry_is_reported_and_the_others_keep_their_ranks(
    on_board, three_entries, change
):
    path = next(BOARD.glob("good-*.json"))
    document = json.loads(path.read_text())
    document["runs"][0].update(change)
    path.write_text(json.dumps(document))
    shown = on_board("board", "--json")
    assert ranks(shown) == {"Poor": [1, 2], "Also poor": [1, 2]} and path.name in shown.err


def test_the_three_kinds_of_row_are_told_apart(cli):
    rows = cli("board", "--json", "--all").json["bnpc"]
    found = {(row["origin"], round(100 * row["score"], 2), bool(row["rank"])) for row in rows}
    assert {("reported", 87.91, False), ("reported", 80.53, False)} <= found
    assert {("recomputed from upstream", 80.53, True), ("recomputed", 76.10, True)} <= found
    assert all(
        row["interval"] is None and "Saha" in row["source"] for row in rows if not row["rank"]
    )


def test_the_papers_tables_are_whole():
    figures, failures = reported_on(Board([bundled("submissions")]))
    counts = Counter(figure.reproduce_as for figure in figures)
    assert not failures
    assert [counts[name] for name in ("bnpc", "bangla-cross", "bnpc-english", "english")] == [
        34,
        32,
        3,
        24,
    ]
