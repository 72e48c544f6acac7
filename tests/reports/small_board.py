"""A board on two toy tasks, which stand in for those of `core`, with a paper of its own."""

from html.parser import HTMLParser
from pathlib import Path

import pytest
import yaml

from harness.boards.entries import Board
from harness.boards.leaderboard import Leaderboard
from harness.boards.submit import add_to_board
from harness.data.suite import Suite, bundled_suites
from harness.locations import bundled
from harness.submission.format import Run, Submission
from tests import toy
from tests.submission.conftest import with_mistakes

BOARD = Path("board")
TASKS = ["toy/toy.yaml", "other/other.yaml"]


def run(task, train_on, wrong_every, offset=0):
    return Run(
        task=task,
        split="test",
        train_on=train_on,
        seed=0,
        predictions=with_mistakes(wrong_every, offset),
    )


def papers_row(name, score, model, train_on=("toy",), **more):
    scores = {"toy": [score]}
    return {"name": name, "model": model, "train_on": list(train_on), "scores": scores, **more}


ENTRIES = [
    Submission(
        name="Good",
        model={"kind": "fine-tuned", "id": "lab/Encoder", "parameters": 9_000_000},
        # Its transfer row is the best on the board.
        runs=[run("toy", ["toy"], 16), run("toy", ["other"], 48), run("other", ["other"], 12)],
    ),
    Submission(
        name="Close",
        model={"kind": "embedding", "id": "lab/Encoder", "parameters": 1_000_000},
        runs=[run("toy", [], 12, 1), run("other", [], 10, 1)],
    ),
    Submission(name="Poor", runs=[run("toy", ["toy"], 2), run("other", ["other"], 48, 1)]),
    Submission(name=toy.HOSTILE, description=toy.HOSTILE, runs=[run("toy", ["toy"], 2, 1)]),
]
PAPERS_ROWS = [
    papers_row("Giant", 99.0, "lab/giant", mode="finetune"),
    papers_row("Their encoder", 91.5, "lab/encoder", mode="finetune"),
    papers_row("Their encoder", 60.0, "lab/encoder", ["other"], mode="finetune"),
    # It has an entry's name, and is another model.
    papers_row("Poor", 55.0, "lab/small", mode="finetune"),
    {"name": "Readers", "kind": "human", "train_on": [], "scores": {"toy": [88.0]}},
]


@pytest.fixture
def small_board(catalogue, monkeypatch):
    """Its tables."""
    for task in TASKS:
        catalogue.resolve(toy.write_task(Path(task).parent.resolve()))
    core = Suite(name="core", metric="macro_f1", tasks=["toy", "other"], transfer=False)
    monkeypatch.setitem(bundled_suites(), "core", core)
    board = Board([BOARD])
    for submission in ENTRIES:
        add_to_board(board, submission, catalogue)
    table = {"title": "Table 1", "metrics": ["weighted_f1"], "rows": PAPERS_ROWS}
    paper = {"format": 1, "paper": "A paper", "citation": "A paper.", "tables": [table]}
    (BOARD / "reported").mkdir()
    (BOARD / "reported/paper.yaml").write_text(yaml.safe_dump(paper))
    return Leaderboard.open(board, catalogue)


def shipped_board(catalogue):
    return Leaderboard.open(Board([bundled("submissions")]), catalogue)


def names(view):
    return [row.name for row in view.rows]


class Html(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values_of(self, attribute):
        return [value for name, value in self.attributes if name == attribute]
