"""What a run records of the command that made it, and of pairs that got no answer."""

import json
from pathlib import Path

import harness
from tests import toy


def test_a_config_names_no_place_on_this_machine(toy_task, tmp_path):
    extra = toy.write_csv(tmp_path / "private" / "more.csv", toy.rows("more", 20))
    evaluation = harness.evaluate("baseline/svm:U", toy_task, extra_train=extra, force=True)
    (run,) = json.loads(evaluation.path.read_text())["runs"]
    assert run["config"] == {
        "model": "baseline/svm:U",
        "extra_train": ["more.csv"],
        "task": ["toy"],
    }


def test_a_flag_at_its_field_s_default_is_kept_since_it_fixes_the_setting(tiny_bert, toy_task):
    path = harness.evaluate(tiny_bert, toy_task, epochs=1, patience=2, device="cpu").path
    (run,) = harness.score(path, toy_task).submission.runs
    assert run.config.command().endswith("tiny-bert --epochs 1 --patience 2 --task toy")


def test_each_model_of_a_command_records_only_the_flags_that_it_read(toy_task):
    both = harness.evaluate(["baseline/random", "baseline/svm:U"], toy_task, train_size=40)
    assert [one.submission.runs[0].config.train_size for one in both] == [None, [40]]


def test_an_unanswered_pair_is_scored_as_wrong(toy_task):
    document = harness.score(toy.labels("test"), toy_task).submission.to_json()

    def with_unanswered(places):
        document["runs"][0]["unanswered"] = places
        Path("run.json").write_text(json.dumps(document))
        return "run.json"

    (result,) = harness.score(with_unanswered([0, 1, 7]), toy_task).results
    assert (result.confusion["fn"], result.confusion["fp"]) == (2, 1)
    (problem,) = harness.validate(with_unanswered([48]), toy_task).problems
    assert str(problem) == "runs[0].unanswered: Give places in `predictions`, from 0 to 47."
