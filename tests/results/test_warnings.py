"""A doubtful result carries its warning everywhere."""

import json
import shutil
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from jsonschema import Draft202012Validator

import harness
from harness.boards.entries import Board
from harness.boards.leaderboard import Leaderboard
from harness.submission.format import Run, Submission
from harness.submission.warnings import find_warnings
from tests import toy
from tests.submission.conftest import toy_run, with_mistakes
from tests.toy_board import BOARD, edit

RELEASED = Path(__file__).parents[1] / "promises" / "format-1"
GOLD = toy.labels("test")

# By kind: what a run needs to get it, and how its message goes.
DOUBTFUL = {
    "one_class": ({"predictions": [0] * 48}, "every prediction is 0"),
    "inverted": ({"predictions": [1 - label for label in GOLD]}, "Are they inverted?"),
    "implausibly_perfect": ({"predictions": GOLD}, "Check that these are not the gold labels"),
    "unparsed_replies": (
        {"details": {"unparsed": 12, "cut_off": 7, "refused": 2}},
        "12 of 48 replies",
    ),
    "test_pairs_in_training": ({"details": {"test_pairs_in_training": 6}}, "6 of 48 test pairs"),
}


def kinds(warnings):
    return [warning["kind"] if isinstance(warning, dict) else warning.kind for warning in warnings]


def delete_stored_warnings(document):
    for run in document["runs"]:
        del run["details"]["warnings"]


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_a_warning_is_everywhere_and_deleting_it_hides_nothing(
    cli, on_board, write, toy_task, kind
):
    changes, phrase = DOUBTFUL[kind]
    file = write(toy_run(**changes))
    assert kinds(cli("validate", file, "-t", toy_task, "--json").json["warnings"]) == [kind]
    evaluated = cli("evaluate", "--predictions", file, "-t", toy_task, "-o", "out.json", "--json")
    for finished in (evaluated, on_board("submit", file, "--json")):
        assert kinds(finished.json["warnings"]) == [kind] and finished.err.count(phrase) == 1
        written = json.loads(Path(finished.json["paths"][0]).read_text())
        assert kinds(written["runs"][0]["details"]["warnings"]) == [kind]
        Draft202012Validator(Submission.json_schema()).validate(written)

    edit(delete_stored_warnings)
    verified = on_board("verify", "--strict")
    assert verified.code == 0 and phrase in verified.out
    assert kinds(on_board("board", "--json").json["toy"][0]["warnings"]) == [kind]
    table = on_board("board")
    assert kind.replace("_", " ") in table.out and phrase in table.err
    for format in ("csv", "markdown", "latex", "html"):
        assert phrase in on_board("export", "--format", format).out
    card = ModelCard(f"---\n{on_board('export', 'Entry', '--format', 'model-card').out}---\n")
    for result in card.data.eval_results:
        assert "warning" in result.metric_name and phrase in result.metric_args["warning"]
    other = write(name="Other", file="other.json")
    (compared,) = on_board("compare", "Entry", other, "--json").json["comparisons"]
    assert phrase in compared["warnings"][0]


def test_a_sound_result_gets_none(on_board, write):
    details = {"unparsed": 0, "test_pairs_in_training": 0}
    submitted = on_board("submit", write(toy_run(details=details)), "--json")
    assert submitted.json["warnings"] == [] and "Warning" not in submitted.err
    assert "warning" not in on_board("export").out


def test_the_causes_of_unparsed_replies_are_named(write, toy_task):
    file = write(toy_run(**DOUBTFUL["unparsed_replies"][0]))
    (warning,) = harness.validate(file, toy_task).warnings
    for part in ("(25.0%)", "limit of tokens: 7", "endpoint: 2"):
        assert part in warning.message


@pytest.mark.parametrize(
    "details",
    [
        {"unparsed": "many", "test_pairs_in_training": True},
        {"unparsed": -1, "warnings": "mine"},
        {"warnings": [1, {"kind": []}, {"kind": "one_class", "message": 2, "task": "toy"}]},
    ],
)
def test_details_of_another_shape_are_kept_and_not_read(write, toy_task, details):
    report = harness.validate(write(toy_run(details=details)), toy_task)
    assert not report.warnings and report.submission.runs[0].details == details


def test_a_stored_warning_goes_when_it_no_longer_holds(on_board, write):
    on_board("submit", write(toy_run(predictions=GOLD)))
    edit(lambda document: document["runs"][0].update(predictions=with_mistakes(5)))
    (entry,) = BOARD.glob("entry-*.json")
    assert on_board("submit", entry, "--force", "--json").json["warnings"] == []
    assert "warnings" not in entry.read_text()


def test_one_doubtful_seed_among_several_shows_with_no_data_at_hand(on_board, write, catalogue):
    on_board("submit", write(toy_run(), toy_run(seed=1, predictions=GOLD)))
    (row,) = Leaderboard.open(Board([BOARD]), catalogue).standings("toy").rows
    assert [(warning.kind, warning.seed) for warning in row.warnings] == [
        ("implausibly_perfect", 1)
    ]


def test_the_first_release_s_entries_get_their_warnings_with_no_data(catalogue):
    rows = Leaderboard.open(Board([RELEASED / "board"]), catalogue).standings("kept").rows
    *others, perfect = rows
    assert kinds(perfect.warnings) == ["implausibly_perfect"] and not perfect.interval_reliable
    assert not any(row.warnings for row in others)


def test_a_model_s_run_warns_also_when_it_was_stored(cli, toy_task):
    for _ in range(2):
        finished = cli("evaluate", "-m", "baseline/bleu", "-t", toy_task, "--json")
        assert finished.err.count("implausibly perfect") == 1
        assert kinds(finished.json["warnings"]) == ["implausibly_perfect"]
        assert "implausibly_perfect" in Path(finished.json["paths"][0]).read_text()
    assert "already finished" in finished.err


@pytest.mark.parametrize(
    ("model", "is_collapsed"),
    [
        ({"kind": "fine-tuned", "id": "bert"}, True),
        ({"kind": "baseline", "id": "baseline/features"}, True),
        ({"kind": "baseline", "id": "baseline/majority"}, False),
        ({"kind": "baseline"}, False),
    ],
)
def test_a_majority_baseline_is_no_collapse_but_no_interval_of_zero_width_is_reliable(
    tmp_path, write, model, is_collapsed
):
    task = toy.write_task(tmp_path / "toy", metric="f1")
    found = harness.score(write(toy_run(predictions=[0] * 48), model=model), task)
    assert kinds(found.warnings) == (["one_class"] if is_collapsed else [])
    assert found.results[0].interval == [0, 0] and not found.results[0].interval_reliable
    assert not harness.compare(found, found, task)[0].interval_reliable


@pytest.mark.parametrize(
    ("gold_ones", "predicted_ones", "expected"), [(80, 1, ["one_class"]), (80, 9, []), (1, 0, [])]
)
def test_collapse_allows_for_strays_and_for_lopsided_gold_labels(
    toy_task, gold_ones, predicted_ones, expected
):
    rows = [(f"a{number}", f"b{number}", int(number < gold_ones)) for number in range(200)]
    toy.write_csv(toy_task.with_name("test.csv"), rows)
    found = harness.score([int(number < predicted_ones) for number in range(200)], toy_task)
    assert kinds(found.warnings) == expected


@pytest.mark.parametrize(("split", "repeats"), [("train", 30), ("validation", 2), ("train", 1)])
def test_test_pairs_in_the_training_data_are_counted(toy_task, split, repeats):
    test = toy.rows("test", 200)
    toy.write_csv(toy_task.with_name("test.csv"), test)
    swapped = [(second, first, label) for first, second, label in test[:repeats]]
    toy.write_csv(toy_task.with_name(f"{split}.csv"), toy.rows(split) + swapped)
    predictions = [label ^ (number % 5 == 0) for number, (_, _, label) in enumerate(test)]
    messages = [warning.message for warning in harness.score(predictions, toy_task).warnings]
    if repeats == 1:
        assert not messages
    else:
        assert f"{repeats} of 200 test pairs ({repeats / 2:.1f}%)" in messages[0]
    assert not harness.score(predictions, toy_task, train_on=[]).warnings


def test_training_on_another_task_that_holds_the_test_pairs(tmp_path, toy_task):
    other = toy.write_task(tmp_path / "other")
    shutil.copy(toy_task.with_name("test.csv"), other.with_name("train.csv"))
    (warning,) = harness.score(with_mistakes(5), toy_task, train_on=other).warnings
    assert "48 of 48 test pairs (100.0%)" in warning.message


def bnpc_predictions(real, task="bnpc"):
    labels = real.split(task, "test").labels.tolist()
    return [label ^ (number % 4 == 0) for number, label in enumerate(labels)]


def test_scoring_on_bnpc_reads_no_training_data(real, monkeypatch):
    asked, split = set(), type(real).split

    def recorded(self, task, name):
        asked.add(name)
        return split(self, task, name)

    run = Run(
        task="bnpc", split="test", train_on=["bnpc"], seed=0, predictions=bnpc_predictions(real)
    )
    monkeypatch.setattr(type(real), "split", recorded)
    assert not find_warnings(Submission(name="Entry", runs=[run]), real) and asked == {"test"}


@pytest.mark.parametrize("task", ["bnpc", "tapaco", "mrpc", "mrpc-r1", "parade", "indicnlg/1"])
def test_bundled_tasks_repeat_too_few_test_pairs_to_need_counting(real, task):
    seen = {
        frozenset(pair) for name in ("train", "validation") for pair in real.split(task, name).pairs
    }
    test = real.split(task, "test").pairs
    assert sum(frozenset(pair) in seen for pair in test) < 0.01 * len(test)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_subset_s_run_that_contradicts_the_whole_run(real, cli, write, seed):
    whole = toy_run(task="bnpc", train_on=["bnpc"], predictions=bnpc_predictions(real))
    kept = real.split("bnpc-human", "test").kept_rows
    agreeing = [label for label, is_kept in zip(whole["predictions"], kept, strict=True) if is_kept]

    def add(predictions):
        subset = toy_run(task="bnpc-human", train_on=["bnpc"], seed=seed, predictions=predictions)
        return cli("submit", write(subset), "--add", "--force", "--board", BOARD, "--json")

    cli("submit", write(whole), "--board", BOARD)
    assert add(agreeing).json["warnings"] == []
    assert (
        "3 of 300 predictions (1.0%) differ"
        in add([1 - x for x in agreeing[:3]] + agreeing[3:]).err
    )
    edit(lambda document: document["runs"][1].pop("details"))
    assert "its own bnpc run" in cli("verify", "--board", BOARD).out
    tables = cli("board", "-t", "bnpc", "-t", "bnpc-human", "--board", BOARD, "--json").json
    assert kinds(tables["bnpc-human"][0]["warnings"]) == ["contradicts_whole_run"]
    assert tables["bnpc"][0]["warnings"] == []


def test_a_subset_s_score_carries_the_whole_run_s_counts(real, write):
    predictions, details = bnpc_predictions(real), {"unparsed": 400}
    file = write(toy_run(task="bnpc", train_on=[], predictions=predictions, details=details))
    (warning,) = harness.score(file, "bnpc-human").warnings
    assert "400 of 1,394 replies" in warning.message
