import csv
import io
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

import harness
from harness.boards.entries import Board
from harness.boards.leaderboard import Leaderboard
from harness.locations import bundled
from harness.reports.filters import Filters, filtered, view_of
from tests import toy
from tests.submission.conftest import with_mistakes

SHIPPED = bundled("submissions")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def export(cli, toy_task):
    for name, every in ((toy.HOSTILE, 24), ("Poor", 2)):
        Path("p.json").write_text(json.dumps(with_mistakes(every)))
        about = [
            "--name",
            name,
            "--description",
            toy.HOSTILE,
            "--link",
            "https://example.org/'onclick=x",
        ]
        assert cli("submit", "p.json", "-t", toy_task, "--board", "board", *about).code == 0

    def run(suffix, *arguments):
        done = cli("export", "-t", toy_task, "--board", "board", "-o", f"out.{suffix}", *arguments)
        assert done.code == 0, done.err
        return Path(f"out.{suffix}").read_text(encoding="utf-8-sig")

    return run


def test_csv_holds_no_formula(export):
    best, worst = csv.DictReader(io.StringIO(export("csv")))
    assert (best["entry"], best["rank"], worst["rank"]) == (f"'{toy.HOSTILE}", "1", "2")


def test_markdown_renders_to_the_name_itself(export):
    page = Page(MarkdownIt("commonmark").enable("table").render(export("md")))
    assert toy.HOSTILE in page.text
    assert page.tags == {"h3", "table", "thead", "tbody", "tr", "th", "td", "p"}


def test_latex_runs_no_command_and_marks_the_winner(export):
    header, best, worst = (line for line in export("tex").splitlines() if " & " in line)
    assert r"\textbackslash{}input\{x\}" in best and r"\input" not in best
    assert (
        header.count(" & ") == best.count(" & ") and r"\textbf" in best and r"\textbf" not in worst
    )


def test_the_hub_reads_the_model_card_block(export):
    card = ModelCard(f"---\n{export('yaml', toy.HOSTILE)}---\n")
    assert card.data.model_name == toy.HOSTILE
    found = {result.metric_type: result.metric_value for result in card.data.eval_results}
    assert found["accuracy"] == round(46 / 48, 4)


def test_files_are_ranked_among_themselves(cli, toy_task):
    for name, every in (("a", 24), ("b", 16), ("c", 2)):
        harness.score(with_mistakes(every), toy_task, name=name, output=f"{name}.json")
    shown = cli("export", "a.json", "b.json", "c.json", "-t", toy_task, "--format", "csv").out
    assert [row[:2] for row in csv.reader(io.StringIO(shown))][1:] == [
        ["1 to 2", "a"],
        ["1 to 2", "b"],
        ["3", "c"],
    ]
    assert cli("export", "a.json", "a.json", "-t", toy_task).refused("Two of them")


@pytest.fixture
def shipped(catalogue):
    """With no dataset at hand."""
    return Leaderboard.open(Board([SHIPPED]), catalogue)


def test_a_part_of_a_suite_is_never_averaged(shipped):
    rows = {row.name: row for row in shipped.standings("bangla-cross").rows}
    part, whole = rows["FacebookAI/xlm-roberta-base"], rows["baseline/features"]
    assert (part.score, part.rank, part.metrics) == (None, None, {})
    assert whole.interval[0] < whole.score < whole.interval[1]
    assert rows["sahajBERT"].matrix.cells[2][2] == 1 and rows["sahajBERT"].rank is None


def test_the_paper_s_before_and_after_table(cli):
    shown = " ".join(cli("board", "--suite", "english-rectified").out.split())
    assert "DeBERTa-Large 60.43 69.04 +8.60 reported" in shown


def test_filters_and_landmarks(shipped):
    table = shipped.standings("bnpc")
    rows = filtered(
        table, Filters("SVM u+c2", training=["another task"], origins=["recomputed"])
    ).rows
    sources = {row.train_on[0] for row in rows}
    assert sources >= {"banglaparaphrase", "indicnlg", "tapaco"} and "bnpc" not in sources
    assert all("svm:u+c2" in row.name.lower() and row.rank for row in rows)
    by_mcc = view_of(shipped, "bnpc", Filters("4-shot", metric="mcc")).rows[0]
    assert (round(by_mcc.score, 4), by_mcc.interval, by_mcc.rank) == (0.5966, None, None)
    landmarks = shipped.standings("bnpc").landmarks
    assert landmarks == pytest.approx({"majority": 0.4383, "people (reported)": 0.7496}, abs=5e-5)
