"""The pages, run by Streamlit with no browser, and the functions behind them."""

from pathlib import Path

import pytest

import harness
import harness.app
from harness.app import uploads
from harness.app.site import open_site
from harness.boards.compare import compare_rows
from harness.reports.filters import Filters, view_of
from harness.reports.slices import SLICE_MEANINGS
from harness.results.slices import slice_masks
from harness.submission.drafts import Reading, Upload
from tests import toy
from tests.app.visiting import html_of, labelled, names_no_flag_or_path, text_of, visit
from tests.human.test_studies import ANSWERS, filled, save
from tests.submission.conftest import toy_run, with_mistakes
from tests.toy_board import BOARD, correct_labels


def test_pages_and_commands_give_the_same_answers(hosted, toy_task, write):
    site = open_site()
    rows = [row.to_json() for row in view_of(site.leaderboard, "toy", Filters()).rows]
    assert rows == [
        row.to_json() for row in harness.board(toy_task, board=BOARD).tables["toy"].rows
    ]
    compared = harness.compare("Good", "Poor", toy_task, board=BOARD)
    assert [compare_rows(site.leaderboard, "toy", "Good", "Poor").overall] == compared
    faulty = Path(write(toy_run(predictions=[2])))
    problems = uploads.validate_upload(site, Upload.read(faulty), Reading()).problems
    assert problems and problems == harness.validate(faulty, toy_task).problems


def test_the_site_is_read_again_only_when_the_board_changes(hosted, on_board, write):
    before = open_site()
    assert open_site() is before and len(before.leaderboard.entries) == 3
    on_board("submit", write())
    after = open_site()
    assert len(after.leaderboard.entries) == 4 and after.catalogue is before.catalogue


@pytest.mark.parametrize("version", [1, 2])
def test_labels_that_are_corrected_while_it_serves_outdate_the_scores(
    hosted, on_board, write, toy_task, version
):
    app = visit("ranking")
    assert html_of(app).count('<tr class="recomputed"') == 3
    correct_labels(toy_task, version)
    assert html_of(app.run()).count('<tr class="outdated"') == 3
    on_board("submit", write(name="Poor"), "--force")
    shown = html_of(app.run())
    assert (shown.count('<tr class="recomputed"'), shown.count('<tr class="outdated"')) == (1, 2)
    assert "it has no score" in shown and "need the data" not in shown
    assert "--force" not in shown and "--force" in on_board("board").out + on_board("board").err
    assert list(open_site().leaderboard.rows_by_name("toy")) == ["Poor"]


def test_the_pages_show_an_entry_s_warning(hosted, on_board, write):
    gold = write(toy_run(predictions=toy.labels("test")), name="Gold")
    on_board("submit", gold)
    assert "implausibly perfect. Check" in html_of(visit("ranking"))
    assert "Gold, on toy test" in html_of(visit("compare", a="Gold"))


@pytest.mark.parametrize("name", ["compare", "examples", "datasets", "submit"])
def test_a_lab_s_own_task_is_the_first_and_is_chosen(hosted, name):
    picker = labelled(visit(name).selectbox, "Task")
    assert (picker.value, picker.options[0]) == ("toy", "toy · English")


def test_compare_s_link_opens_the_same_two_after_a_is_changed(hosted):
    app = visit("compare")
    app.selectbox(key="?a").select(app.selectbox(key="?b").value).run()
    on_screen = [box.value for box in app.selectbox]
    assert on_screen[2] == "Good"
    assert [box.value for box in visit("compare", **app.query_params).selectbox] == on_screen


def test_compare_says_what_is_wrong_with_a_link(hosted):
    assert "“A” has no choice 'Gone'" in text_of(visit("compare", a="Gone"))
    assert "the same entry" in text_of(visit("compare", a="good", b="GOOD"))
    assert "mrpc doesn't have two current entries" in text_of(visit("compare", task="mrpc"))


@pytest.fixture
def two_samples(monkeypatch, cli, write, tmp_path):
    """A board with two entries on a task that has two samples and a caution."""
    for number in (1, 2):
        toy.write_csv(tmp_path / "twice" / f"test-{number}.csv", toy.rows("test"))
    splits = {"test": {"file": "test-{sample}.csv"}}
    task = toy.write_task(tmp_path / "twice", samples=2, splits=splits, caution="It leaks.")
    for name, mistakes in (("Good", [48, 48]), ("Poor", [2, 4])):
        runs = [
            toy_run(task=f"twice/{number}", train_on=[], predictions=with_mistakes(every))
            for number, every in enumerate(mistakes, 1)
        ]
        assert cli("submit", write(*runs, name=name), "-t", task, "--board", BOARD).code == 0
    monkeypatch.setenv("HARNESS_BOARD", str(BOARD))
    monkeypatch.setenv("HARNESS_TASKS", str(task))


def test_compare_gives_the_task_s_caution_and_names_the_sample(two_samples):
    first, second = (text_of(visit("compare", view="a", sample=one)) for one in "12")
    assert "A is better." in first and "twice: It leaks." in first
    assert "23 of 48 pairs" in first and "of twice/1 alone" in first
    assert "11 of 48 pairs" in second and "of twice/2 alone" in second


def test_a_link_can_name_a_sample_as_it_first_did(two_samples):
    assert "12 of 48 pairs" in text_of(visit("examples", task="TWICE/2", wrong="Poor"))
    assert "twice has no such sample" in text_of(visit("examples", task="twice/3"))


def test_submit_s_sample_file_is_a_valid_upload_for_several_samples(two_samples):
    site = open_site()
    content = uploads.sample_file(site, site.catalogue.task("twice"))
    app = visit("submit")
    app.file_uploader[0].upload("mine.zip", content, "application/zip").run()
    assert 'class="mine"' in html_of(app)


def test_a_model_misses_a_pair_once_however_often_it_was_trained(hosted, on_board, write):
    elsewhere = toy_run(train_on=["mrpc"], predictions=with_mistakes(7))
    on_board("submit", write(toy_run(predictions=with_mistakes(5)), elsewhere))
    shown = text_of(visit("examples"))
    assert "Pair 5: not a paraphrase. Missed by 1 of 2 models." in shown
    assert "Pair 7: not a paraphrase. Missed by 0 of 2 models." in shown


def test_a_filter_turns_examples_to_the_first_page_and_says_how_many_pass(hosted):
    app = visit("examples", page="2")
    assert "Pair 20:" in text_of(app)
    shown = text_of(app.selectbox(key="?label").select("not a paraphrase").run())
    assert "30 of 48 pairs" in shown and "Pair 3:" in shown


@pytest.mark.parametrize("name", ["compare", "examples"])
def test_the_slices_are_explained_where_they_are_shown(hosted, name):
    shown = text_of(visit(name))
    families = {part.family for part in slice_masks(open_site().catalogue.split("toy", "test"))}
    assert "word position deviation" in shown
    assert families <= {row[0] for row in SLICE_MEANINGS.rows}


def test_a_study_on_a_lab_s_task_has_the_models_beside_it(hosted, cli, on_board, toy_task):
    sheets = cli("human", "sheet", "-t", toy_task, "--raters", 3).out.split()
    for path, answers in zip(sheets, ANSWERS, strict=True):
        save(path, filled(path, answers))
    scored = cli("human", "score", *sheets, "-t", toy_task, "-o", "people.json", "--json")
    on_board("submit", "people.json")
    app = visit("people")
    assert f"{scored.json['agreement']['fleiss_kappa']:.4f}" in text_of(app)
    assert "People and models on the same pairs" in text_of(app)
    assert html_of(app).count('<tr class="recomputed"') == 4


def test_a_paper_s_figure_is_not_among_those_on_the_same_pairs():
    papers, _, same_pairs = html_of(visit("people")).partition("bnpc-human:")
    assert "74.96" in papers
    assert 'class="recomputed"' in same_pairs and "74.96" not in same_pairs


@pytest.mark.parametrize("name", ["examples", "datasets", "compare", "submit"])
def test_a_task_with_one_class_and_only_a_test_split(monkeypatch, cli, write, tmp_path, name):
    task = toy.write_task(tmp_path / "one", metric="accuracy", splits={"test": {"file": "t.csv"}})
    toy.write_csv(task.with_name("t.csv"), [(*pair, 1) for pair in toy.pairs("test")])
    for every in (2, 5):
        run = toy_run(task="one", train_on=[], predictions=with_mistakes(every))
        cli("submit", write(run, name=f"Every {every}"), "-t", task, "--board", BOARD)
    monkeypatch.setenv("HARNESS_BOARD", str(BOARD))
    monkeypatch.setenv("HARNESS_TASKS", str(task))
    last_thing = {
        "examples": "Pair 19: paraphrase.",
        "datasets": "Measures by label",
        "compare": "The largest differences first",
        "submit": "Licence of the pairs: CC0",
    }
    assert last_thing[name] in text_of(visit(name))


def test_a_host_s_faults_go_to_its_log_and_no_page_names_a_path(hosted, toy_task, tmp_path, caplog):
    (BOARD / "broken.json").write_text('{"format": 1, "runs": [')
    toy_task.with_name("test.csv").write_text("what,is\nthis,file\n")
    shown = {name: text_of(visit(name)) for name in ("ranking", "examples", "datasets", "compare")}
    assert all(names_no_flag_or_path(text, tmp_path) for text in shown.values())
    assert "broken.json can't be read" in shown["ranking"] and "log tells" in shown["examples"]
    assert "broken.json is not valid JSON" in caplog.text and "test.csv" in caplog.text


def test_an_entry_whose_file_is_deleted_leaves_the_board_and_the_ranks(hosted, on_board):
    on_board("verify", "--write-ranks")
    assert html_of(visit("ranking")).count('<tr class="recomputed"') == 3
    next(BOARD.glob("good-*.json")).unlink()
    assert "Good" not in text_of(visit("ranking"))
    assert [row.rank[0] for row in open_site().leaderboard.standings("toy").rows] == [1, 1]
