"""Which rows a table has, and what it says of them."""

from dataclasses import replace

import pytest

import harness
from harness.boards.frame import Origin
from harness.boards.leaderboard import Subject
from harness.boards.standings import Hidden
from harness.reports import transfer
from harness.reports.filters import Extent, Filters, view_of
from harness.reports.ranking import hidden_in_words, notes_on, ranking_table, verdict_on
from harness.reports.table import Rank
from tests import toy
from tests.reports.small_board import BOARD, TASKS, names, shipped_board


@pytest.fixture
def view(small_board):
    return lambda subject="toy", **filters: view_of(small_board, subject, Filters(**filters))


def column(view, title):
    table = ranking_table(view, "markdown")
    return {row[1]: row[table.header.index(title)] for row in table.texts}


def test_a_task_has_a_row_for_each_model_and_the_best_reported_one(view):
    shown = view()
    assert names(shown)[:3] == ["Giant", "Good", "Close"] and len(shown.rows) == 5
    assert column(shown, "trained on")["Good"] == "toy"
    assert shown.hidden == {Hidden.TRANSFER: 2, Hidden.PAPERS: 3}
    assert hidden_in_words(shown).startswith("5 of 10 rows are hidden")
    assert shown.landmarks["people (reported)"] == 0.88 and "majority" in shown.landmarks
    assert set(names(view(extent=Extent.PAPERS))) == set(names(shown))
    assert names(view(extent=Extent.PAPERS)).count("Poor") == 2
    assert len(view(extent=Extent.ALL).rows) == 10 and not view(extent=Extent.ALL).hidden


def test_a_paper_s_figure_goes_by_model_mode_and_training_and_never_by_name(view):
    in_paper = column(view(), "in the paper")
    assert (in_paper["Good"], in_paper["Close"], in_paper["Poor"]) == ("91.50", "", "")
    assert column(view(train_on=["other"]), "in the paper") == {"Good": "60.00"}
    without = view(reported=False)
    assert "in the paper" not in ranking_table(without, "csv").header and list(
        without.landmarks
    ) == ["majority"]


def test_ranks_count_the_table_s_models_and_no_search_changes_them(view):
    ranks = column(view(), "rank")
    assert (ranks["Good"], ranks["Close"], ranks["Poor"]) == ("1-2", "1-2", "3-4")
    assert column(view(extent=Extent.ALL, reported=False), "rank")["Poor"] == "4-5"
    assert column(view(search="poor"), "rank") == {"Poor": "3-4"}


def test_the_sentence_names_the_leader_s_ties_and_no_others(view):
    sentence = str(verdict_on(view(top=2)))
    assert sentence.startswith("Good leads with 93.") and "can't be told from Close." in sentence
    assert "A paper reports 99.00 for Giant" in sentence
    narrowed = str(verdict_on(view(kinds=["embedding", "other"])))
    assert narrowed.startswith("Of these rows, Close leads") and "clearly ahead" in narrowed
    assert "no paired test" in str(verdict_on(view(metric="mcc")))


def test_every_hidden_row_is_counted_once(view):
    for filters in (
        {"search": "fine-tuned 9M"},
        {"kinds": ["embedding"], "top": 1},
        {"origins": [Origin.REPORTED]},
        {"metric": "mcc"},
        {"train_on": ["other"], "reported": False},
    ):
        shown = view(**filters)
        assert shown.rows and len(shown.rows) + sum(shown.hidden.values()) == 10, filters


def test_the_overall_ranking_lists_what_a_model_lacks_below_the_ranked(view, small_board):
    assert small_board.overall == [Subject("core")]
    shown = view("core")
    assert names(shown) == ["Good", "Close", "Poor", toy.HOSTILE]
    assert column(shown, "lacks")[toy.HOSTILE] == "other" and not column(shown, "rank")[toy.HOSTILE]
    cells = [float(column(shown, title)["Good"]) for title in ("toy", "other", "mean macro F1")]
    assert cells[2] == pytest.approx((cells[0] + cells[1]) / 2, abs=0.01)
    assert shown.scale["majority"].keys() == {"score", "toy", "other"}
    by_other = view("core", sort="OTHER")
    assert names(by_other) == ["Poor", "Close", "Good", toy.HOSTILE]
    assert verdict_on(by_other) == verdict_on(shown)
    assert names(view("core", sort="size"))[:2] == ["Close", "Good"]
    assert "no column 'nope'" in view("core", sort="nope").warnings[0]


def test_where_lower_is_better_the_lowest_comes_first(view):
    shown = view(metric="error_rate")
    assert names(shown)[:2] == ["Good", "Close"] and "Lower is better." in notes_on(shown)


def test_the_command_prints_models_and_its_json_is_that_table(cli, small_board):
    def board(*flags):
        return cli("board", "-t", TASKS[0], "--board", BOARD, *flags)

    printed = board().out
    assert printed.startswith("toy test: Good leads") and "5 of 10 rows are hidden" in printed
    assert "Their encoder" not in printed and board("--all").out.count("Their encoder") == 2
    for flags, count in (((), 5), (["--all"], 10)):
        rows = board("--json", *flags).json["toy"]
        lines = board(*flags).out.splitlines()[2 : 2 + count]
        ranks = [str(Rank(*row["rank"])) if row["rank"] else "" for row in rows]
        assert [line[:4].strip() for line in lines] == ranks
    assert board("--json").json["toy"][1]["paper"]["score"] == 0.915
    assert [row["name"] for row in board("--json", "--top", 2).json["toy"]] == ["Giant", "Good"]
    transferred = board("--json", "--no-reported", "--train-on", TASKS[1]).json["toy"]
    assert [(row["name"], row["train_on"]) for row in transferred] == [("Good", ["other"])]
    assert board("--train-on", "nope").refused("no task 'nope'")
    found = harness.board(TASKS[0], board=BOARD)
    assert len(found.to_dataframe()) == 5 and "Their encoder" not in repr(found)
    figures = found.scores.query("name == 'Their encoder'")
    assert dict(zip(figures["train_on"], figures["score"], strict=True)) == {
        ("toy",): 0.915,
        ("other",): 0.6,
    }


def test_a_board_of_transfer_rows_alone_shows_them(small_board):
    good = next(entry for entry in small_board.entries if entry.submission.name == "Good")
    only_transfer = replace(
        good,
        results=[result for result in good.results if result.train_on == ["other"]],
        submission=good.submission.replace(runs=good.submission.runs[1:]),
    )
    alone = replace(small_board, entries=[only_transfer], figures=())
    assert names(view_of(alone, "toy", Filters())) == ["Good"]


def test_the_shipped_board_s_papers_stand_beside_our_rows(catalogue):
    views = shipped_board(catalogue)
    shown = view_of(views, "bnpc", Filters())
    in_paper = column(shown, "in the paper")
    assert len(set(names(shown))) == len(shown.rows) and "BanglaBERT" in in_paper
    assert in_paper["FacebookAI/xlm-roberta-base"] == "85.96"
    assert in_paper["GPT-3.5 Turbo (4-shot)"] == "80.53"
    assert in_paper["GPT-3.5 Turbo (zero-shot)"] == "51.51"
    assert "GPT-3.5 Turbo (4-shot)" in names(
        view_of(views, "bnpc", Filters(origins=["recomputed"]))
    )

    opening = transfer.default_matrices(views, transfer.matrix_suites(views)[0])
    assert opening.first.is_whole and not opening.first.row.is_reported
    assert opening.second.row.is_reported and opening.difference
    lite = transfer.default_matrices(views, "english-lite")
    assert lite.second.label.endswith("(reported, other data)") and lite.difference is None
    assert "other data" in lite.cautions[-1]
