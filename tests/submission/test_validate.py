import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from harness.submission.format import Submission
from tests import toy
from tests.submission.conftest import toy_run, with_mistakes

LABELS = with_mistakes(5)


@pytest.fixture
def validate(cli, toy_task, write):
    def run(*runs, **changes):
        finished = cli("validate", write(*runs, **changes), "-t", toy_task, "--json")
        report = json.loads(finished.out)
        assert finished.code == (not report["valid"])
        return {
            kind: "\n".join(f"{item['place']}: {item['message']}" for item in report[kind])
            for kind in ("problems", "warnings")
        }

    return run


def test_the_minimum_is_valid(validate):
    assert validate() == {"problems": "", "warnings": ""}


def test_every_problem_is_reported_at_once_with_its_place(validate):
    problems = validate(
        toy_run(predictions=[*LABELS[:3], 2, "yes"], seed="one"),
        toy_run(task="bnpcc", train_on=["wikipedia"]),
        toy_run(ids=[0, 0, 77, *range(3, 48)]),
        toy_run(task_version=2, fingerprint="0123", probabilities=[1.5]),
        toy_run(predictions=None, prediction=LABELS),
        links=["javascript:alert(1)"],
        name="two\nlines",
    )["problems"]
    for expected in (
        "runs[0].seed: 'one' is of the wrong kind",
        "runs[0].predictions: not allowed: 2 at [3], 'yes' at [4]",
        "runs[0].predictions: 5 predictions, but toy test has 48 pairs",
        "runs[1].task: There is no task 'bnpcc'. Did you mean 'bnpc'?",
        "runs[1].train_on: There is no task 'wikipedia'",
        "runs[2].ids: ids 0 repeated; 77 unknown; 1, 2 missing",
        "runs[3].task_version: made for version 2",
        "runs[3].fingerprint: made on other data",
        "runs[3].probabilities: not allowed: 1.5",
        "runs[3].probabilities: 1 for 48 predictions",
        "runs[4]: 'prediction' is not a known field. Did you mean 'predictions'?",
        "links[0]: 'javascript:alert(1)' is not allowed",
        "name: 'two\\nlines' is not allowed",
    ):
        assert expected in problems


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([toy_run(), toy_run()], "runs[1]: repeats runs[0]"),
        ([toy_run(task="banglaparaphrase")], "banglaparaphrase/1"),
        ([toy_run(task="../toy/toy.yaml")], "There is no task"),
        ([toy_run(predictions=None, upstream="gold")], "no upstream file"),
        ([toy_run(details={"loss": float("nan")})], "no NaN"),
        ([toy_run(predictions=[], ids=[], partial=True)], "0 predictions"),
        (
            [toy_run(seed=s, partial=True, ids=[s], predictions=[1]) for s in (0, 1)],
            "different pairs",
        ),
        ([toy_run(details={"note": "\ud800"})], "half a character"),
        (["run"], "runs[0]: 'run' is of the wrong kind"),
    ],
)
def test_other_faults(validate, runs, message):
    assert message in validate(*runs)["problems"]


def test_a_newer_format_and_repeated_keys(validate, cli, toy_task, write):
    assert "Upgrade the harness" in validate(format=2)["problems"]
    path = Path(write(toy_run(predictions=[1])))
    path.write_text(path.read_text().replace('"seed": 0', '"seed": 0, "seed": 1'))
    assert cli("validate", path, "-t", toy_task).refused(
        "'seed': this JSON key is repeated", "48 pairs"
    )


@pytest.mark.parametrize(
    ("predictions", "warning"),
    [
        ([1] * 48, "every prediction is 1"),
        ([1 - label for label in LABELS], "inverted"),
        (toy.labels("test"), "implausibly perfect"),
    ],
)
def test_warnings(validate, predictions, warning):
    report = validate(toy_run(predictions=predictions))
    assert warning in report["warnings"] and not report["problems"]


@pytest.mark.parametrize("field", ["predictions", "probabilities", "ids"])
@pytest.mark.parametrize("value", [0, 1, 1.0, 0.5, -1, 2.5, True, None, "1", [1]])
def test_the_quick_list_checks_agree_with_the_published_schema(validate, field, value):
    run = toy_run(**{"partial": True, "ids": [1], "predictions": [1], field: [value]})
    schema = Draft202012Validator(Submission.json_schema())
    accepted = schema.is_valid({"format": 1, "name": "Entry", "runs": [run]})
    assert accepted == (not validate(run)["problems"])


def test_shuffled_ids_score_the_same_and_stated_scores_are_ignored(cli, toy_task, write):
    def score(*runs, **changes):
        return cli(
            "evaluate", "--predictions", write(*runs, **changes), "-t", toy_task, "--json"
        ).result

    assert score(toy_run(ids=list(range(48))[::-1], predictions=LABELS[::-1])) == score()
    assert score(scores={"results": [{"score": 1.0}]})["metrics"]["accuracy"] == pytest.approx(
        38 / 48
    )


def test_seeds_are_one_result_with_a_wider_interval(cli, toy_task, write):
    def result(*everies):
        runs = [toy_run(seed=seed, predictions=with_mistakes(n)) for seed, n in enumerate(everies)]
        return cli("evaluate", "--predictions", write(*runs), "-t", toy_task, "--json").result

    steady, erratic = result(4, 4, 4), result(2, 4, 48)
    assert steady["interval"] == result(4)["interval"] and steady["spread"] == 0
    assert erratic["score"] == pytest.approx(sum(result(n)["score"] for n in (2, 4, 48)) / 3)
    widths = [high - low for low, high in (steady["interval"], erratic["interval"])]
    assert widths[1] > 2 * widths[0]
