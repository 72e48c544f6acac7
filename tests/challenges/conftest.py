"""Challenges on the toy task, made with a known seed and without the audit."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

import harness
from harness.challenges import hosting, times
from tests import toy

PAIRS = 160


def write_task(folder, flipped=False, **changes):
    path = toy.write_task(Path(folder), **changes)
    rows = [(first, second, label ^ flipped) for first, second, label in toy.rows("test", PAIRS)]
    toy.write_csv(path.with_name("test.csv"), rows)
    return path


def create(task, folder="cup", seed="a seed", **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.token_hex", lambda: seed)
        patch.setattr(hosting, "cautions_for_organiser", lambda *arguments: [])
        return harness.challenge_create(task, folder, **options)


def gold(folder="cup", task="toy"):
    lines = Path(folder, "tasks", f"{task}-challenge", "test.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def answers(public=0, private=0, folder="cup", task="toy"):
    """The gold labels, with so many mistakes in each part."""
    left, labels = {"public": public, "private": private}, []
    for pair in gold(folder, task):
        labels.append(pair["label"] ^ (left[pair["part"]] > 0))
        left[pair["part"]] -= 1
    return labels


def write_answers(labels, name="answers.csv"):
    return toy.write_csv(Path(name), enumerate(labels), ["index", "prediction"])


def hand_in(token, public=0, private=0):
    return harness.challenge_submit("cup", write_answers(answers(public, private)), token=token)


@pytest.fixture
def cup():
    return create(write_task("toy"), daily_limit=3)


@pytest.fixture
def owls(cup):
    return harness.challenge_team("cup", "Owls")


@pytest.fixture
def clock(monkeypatch):
    def set_to(text):
        moment = datetime.fromisoformat(text).replace(tzinfo=UTC)
        monkeypatch.setattr(times, "now", lambda: moment)

    set_to("2030-01-01 12:00:00")
    return set_to
