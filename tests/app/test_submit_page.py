"""The Submit page, with no browser."""

import json
from pathlib import Path

import pytest

import harness
from harness.app import uploads
from harness.app.site import open_site
from harness.reports.filters import Filters, view_of
from harness.submission import drafts
from harness.submission.drafts import Reading, Upload
from tests import toy
from tests.app.visiting import html_of, labelled, names_no_flag_or_path, text_of, visit
from tests.submission.conftest import toy_run, with_mistakes
from tests.toy_board import BOARD, contents

pytestmark = pytest.mark.usefixtures("hosted")


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows)


def submission(**changes):
    return json.dumps({"format": 1, "name": "Mine", "runs": [toy_run(**changes)]})


TWO_COLUMNS = table(ours=with_mistakes(5), theirs=with_mistakes(3))
PROBABILITIES = table(prob=[0.2 + 0.6 * label for label in with_mistakes(5)])


def uploaded(content, app=None):
    app = app or visit("submit")
    app.file_uploader[0].set_value(("mine.csv", content.encode(), "text/plain"))
    return app.run()


def type_in(app, label, text):
    return labelled([*app.text_input, *app.text_area], label).set_value(text).run()


def test_the_pairs_are_those_that_the_command_exports_and_the_sample_is_valid(toy_task):
    site = open_site()
    task = site.catalogue.task("toy")
    harness.tasks(toy_task, export="pairs.csv", hide_labels=True)
    assert uploads.pairs_to_predict(site, task) == Path("pairs.csv").read_bytes()
    Path("sample.csv").write_bytes(uploads.sample_file(site, task))
    report = harness.validate("sample.csv", toy_task)
    assert report.valid and not report.warnings


def test_each_remedy_names_a_field_and_never_a_flag(tmp_path):
    shuffled = table(label=toy.labels("test")[::-1], prediction=with_mistakes(5))
    files = {
        TWO_COLUMNS: "Choose one with “Column”",
        PROBABILITIES: "give “Threshold”",
        table(index=range(1, 49), prediction=with_mistakes(5)): "give “First id” 1",
        table(prediction=toy.labels("validation")): "That many would fit toy validation.",
        table(prediction=[0, 1] * 192): "would fit starter test",
        shuffled: "not in the split's order",
        submission(predictions=toy.labels("train")): "would fit toy train",
        submission(task="elsewhere"): "There is no task 'elsewhere'",
        submission(partial=True, ids=[0, 1], predictions=[1, 0]): "only whole ones",
        '{"format": 1, "runs": [': "is not valid JSON",
        "": "1 problem",
    }
    app = visit("submit")
    for content, said in files.items():
        shown = text_of(uploaded(content, app))
        assert said in shown and names_no_flag_or_path(shown, tmp_path)


def test_the_command_says_which_split_a_wrong_length_would_fit_too(cli, toy_task):
    Path("mine.csv").write_text(table(prediction=toy.labels("validation")))
    assert cli("validate", "mine.csv", "-t", toy_task).refused("fit toy validation", "--split")


def test_a_prediction_file_is_read_again_when_its_reading_changes():
    app = uploaded(PROBABILITIES)
    assert 'class="mine"' not in html_of(app)
    assert 'class="mine"' in html_of(labelled(app.number_input, "Threshold").set_value(0.5).run())


def test_an_upload_is_parsed_once_however_many_details_are_typed(monkeypatch):
    app, parsed, parse = visit("submit"), [], drafts.read_json_object

    def counted(content, name):
        parsed.append(name)
        return parse(content, name)

    monkeypatch.setattr(drafts, "read_json_object", counted)
    type_in(uploaded(submission(), app), "Name", "Renamed")
    assert "Renamed" in html_of(app) and parsed == ["mine.csv"]


def test_the_name_follows_the_column_until_it_is_typed_and_a_typo_wipes_nothing():
    app = uploaded(TWO_COLUMNS)
    for column in ("ours", "theirs"):
        assert type_in(app, "Column", column).text_input(key="name").value == f"mine {column}"
    type_in(type_in(app, "Name", "Typed"), "Description", "Also typed")
    assert "no columns named 'ourz'" in text_of(type_in(app, "Column", "ourz"))
    type_in(app, "Column", "ours")
    assert app.text_input(key="name").value == "Typed"
    assert labelled(app.text_area, "Description").value == "Also typed"


def test_a_second_file_of_the_same_name_is_not_said_to_be_on_the_board(monkeypatch):
    monkeypatch.setenv("HARNESS_ACCEPT_SUBMISSIONS", "1")
    app = uploaded(table(prediction=with_mistakes(5)))
    assert "pull request" not in text_of(app)
    added = text_of(labelled(app.button, "Add to this board").click().run())
    (stored,) = BOARD.glob("mine-*.json")
    assert "It is on the board." in added and f"by deleting {stored.name}" in added
    before = contents()
    uploaded(table(prediction=with_mistakes(3)), app)
    refused = text_of(labelled(app.button, "Add to this board").click().run())
    assert "It is on the board." not in refused and "is not stored" in refused
    assert contents() == before


def test_a_board_that_takes_no_uploads_stores_none_and_links_to_its_repository(monkeypatch):
    monkeypatch.setenv("HARNESS_REPOSITORY", "https://example.org/lab/board")
    app, site, before = uploaded(submission()), open_site(), contents()
    assert "open a pull request" in text_of(app)
    assert [link.proto.url for link in app.get("link_button")] == ["https://example.org/lab/board"]
    assert "Add to this board" not in [button.label for button in app.button]
    found = uploads.validate_upload(site, Upload("mine.json", submission().encode()), Reading())
    with pytest.raises(harness.HarnessError, match="--accept-submissions"):
        uploads.accept(site, uploads.preview(found.submission, site.leaderboard).entry)
    assert contents() == before


@pytest.mark.parametrize(("train_on", "extent"), [(["toy"], "models"), (["mrpc"], "all")])
def test_the_rank_that_is_foretold_is_the_one_it_gets(on_board, write, train_on, extent):
    transfer = toy_run(train_on=["qqp"], predictions=with_mistakes(24))
    on_board("submit", write(transfer, toy_run(predictions=with_mistakes(3)), name="Rival"))
    site, mine = open_site(), write(toy_run(train_on=train_on), name="Mine")
    found = uploads.validate_upload(site, Upload.read(Path(mine)), Reading())
    (foretold,) = uploads.preview(found.submission, site.leaderboard).tables
    on_board("submit", mine)
    after = view_of(open_site().leaderboard, "toy", Filters(extent=extent))
    assert [row.rank for row in foretold.rows] == [row.rank for row in after.rows]


def test_a_task_whose_labels_are_hidden_says_so(toy_task):
    toy.write_csv(toy_task.with_name("test.csv"), toy.pairs("test"), ("sentence1", "sentence2"))
    shown = text_of(uploaded(table(prediction=with_mistakes(5))))
    assert "The labels of toy test are hidden" in shown
