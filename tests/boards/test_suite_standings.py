"""A suite's table: which runs count, its views and goals, and what is shown with no data."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.metrics import f1_score

from harness.boards.entries import Board
from harness.boards.leaderboard import Leaderboard
from harness.boards.submit import add_to_board
from harness.boards.verify import verify_board
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites
from harness.errors import HarnessError
from harness.locations import Locations
from harness.submission.format import Run, Submission
from tests import toy
from tests.submission.conftest import with_mistakes

BOARD = Board([Path("board")])
SUITES = [
    Suite(name="overall", metric="macro_f1", tasks=["a", "b"], transfer=False),
    Suite(
        name="tongues",
        metric="macro_f1",
        tasks=["a", "b"],
        transfer=False,
        training="own",
        transfer_tasks=["c"],
        transfer_from=["a"],
    ),
    Suite(
        name="abroad",
        metric="error_rate",
        tasks=["a", "b", "c"],
        caution="Mind the gap.",
        transfer=False,
        training="elsewhere",
        goals={"one": ["a"], "two": ["b", "c"]},
    ),
]


@pytest.fixture
def tasks(catalogue, tmp_path):
    for name in "abc":
        catalogue.resolve(toy.write_task(tmp_path / name))
    return catalogue


@pytest.fixture
def publish(monkeypatch):
    """Entries that are submitted before this is called are older than the suites."""

    def add_suites():
        for suite in SUITES:
            monkeypatch.setitem(bundled_suites(), suite.name, suite)

    return add_suites


@pytest.fixture
def submit(tasks):
    def entry(name, *runs, add=False):
        add_to_board(BOARD, Submission(name=name, runs=runs), tasks, add=add)

    return entry


def run(task, train_on, wrong_every, seed=0):
    return Run(
        task=task,
        split="test",
        train_on=list(train_on),
        seed=seed,
        predictions=with_mistakes(wrong_every),
    )


def macro_f1(wrong_every):
    return f1_score(toy.labels("test"), with_mistakes(wrong_every), average="macro")


def table(catalogue, suite, train_on=()):
    return Leaderboard.open(BOARD, catalogue).standings(suite, train_on)


def rows(catalogue, suite, train_on=()):
    return {row.name: row for row in table(catalogue, suite, train_on).rows}


def test_any_entry_with_a_run_on_each_task_has_the_headline(tasks, publish, submit):
    publish()
    submit("Own", run("a", "a", 24), run("b", "b", 16))
    submit("Nothing", run("a", "", 2), run("b", "", 2))
    submit("Together", run("a", "ab", 12), run("b", "ab", 12))
    submit("Another", run("a", "c", 8), run("b", "c", 8))
    submit("Joined", run("a", "a", 6), run("a", "a", 12, seed=1))
    submit("Joined", run("b", "", 6, seed=7), add=True)
    submit("Half", run("a", "a", 48))
    found = rows(tasks, "overall")
    assert list(found) == ["Own", "Together", "Another", "Joined", "Nothing", "Half"]
    assert found["Own"].score == pytest.approx((macro_f1(24) + macro_f1(16)) / 2)
    assert found["Joined"].score == pytest.approx(macro_f1(6) * 0.75 + macro_f1(12) * 0.25)
    assert found["Another"].task_scores["b"].train_on == found["Another"].train_on == ["c"]
    half = found.pop("Half")
    assert (half.score, half.interval, half.rank, half.missing) == (None, None, None, ["b"])
    assert half.task_scores["a"].score == pytest.approx(macro_f1(48))
    assert all(row.interval[0] < row.score < row.interval[1] for row in found.values())
    assert found["Own"].rank[0] == 1 and found["Nothing"].rank == (5, 5)


def test_of_several_trainings_a_fixed_rule_picks_and_not_the_score(tasks, publish, submit):
    publish()
    preferred_first = ["a", "", "ac", "abc", "b", "c", "bc"]
    for skipped in range(len(preferred_first)):
        # The less a training is preferred, the better it scores.
        runs = [run("a", one, 3 + place) for place, one in enumerate(preferred_first)][skipped:]
        submit(f"Without {skipped}", *reversed(runs))
    found = rows(tasks, "overall")
    counted = [found[f"Without {skipped}"].task_scores["a"] for skipped in range(len(found))]
    assert ["".join(one.train_on) for one in counted] == preferred_first


def test_entries_older_than_a_suite_get_all_of_it_even_with_no_data(tasks, publish, submit):
    runs = [run("a", "a", 24), run("b", "b", 16)]
    submit("Old", *runs)
    submit("Old and poor", run("a", "a", 2), run("b", "b", 2))
    publish()
    submit("New", *runs)
    before = verify_board(BOARD, tasks)
    assert not before.failures and "suite:overall" in before.outdated_ranks
    fresh = table(tasks, "overall")
    verify_board(BOARD, tasks, write_ranks=True)
    stored = table(Catalogue(Locations.resolve()), "overall")
    assert [row.to_json() for row in stored.rows] == [row.to_json() for row in fresh.rows]
    assert not stored.warnings
    new, old, _ = sorted(stored.rows, key=lambda row: row.name)
    assert (old.score, old.interval, old.rank) == (new.score, new.interval, (1, 2))
    assert {row.name for row in stored.front} == {"New", "Old"}


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("interval", [0.9, 0.99], "not those that its entries give"),
        ("ties", [1], "not those that its entries give"),
        ("ties", [2], "is damaged"),
        ("ties", [[1]], "is damaged"),
    ],
)
def test_verify_catches_an_edited_interval_or_tie(tasks, publish, submit, key, value, message):
    submit("Good", run("a", "a", 24), run("b", "b", 16))
    submit("Poor", run("a", "a", 2), run("b", "b", 2))
    publish()
    verify_board(BOARD, tasks, write_ranks=True)
    file = Path("board/ranks.json")
    document = json.loads(file.read_text())
    document["tasks"]["suite:overall"]["ranks"][0][key] = value
    file.write_text(json.dumps(document))
    try:
        failures = verify_board(BOARD, tasks).failures
    except HarnessError as error:
        failures = [str(error)]
    assert message in failures[0]


def test_an_entry_that_is_edited_after_verify_is_checked_again(tasks, submit):
    submit("Entry", run("a", "a", 24))
    verify_board(BOARD, tasks, write_ranks=True)
    path = BOARD.find("Entry")
    path.write_text(path.read_text().replace('"seed": 0', '"seed": "zero"'))
    leaderboard = Leaderboard.open(BOARD, tasks)
    assert not leaderboard.entries and "seed" in leaderboard.failures[0]


def test_ties_follow_the_paired_tests_and_not_the_ranges(tasks, submit):
    gold = toy.labels("test")
    for wrong in (1, 7, 13):
        labels = [label ^ (place < wrong) for place, label in enumerate(gold)]
        submit(
            f"{wrong} wrong",
            Run(task="a", split="test", train_on=["a"], seed=0, predictions=labels),
        )
    # Seeds this far apart can be told from nothing, so every range overlaps with the leader's.
    submit("Erratic", run("a", "a", 48), run("a", "a", 2, seed=1))
    submit("Erratic too", run("a", "a", 24), run("a", "a", 2, seed=1))
    verify_board(BOARD, tasks, write_ranks=True)
    found = table(Catalogue(Locations.resolve()), "a")
    worst = next(row for row in found.rows if row.name == "13 wrong")
    assert found.front[0].name == "1 wrong" and worst.rank[0] <= found.front[0].rank[1]
    assert worst not in found.front[1:]
    assert {"Erratic", "Erratic too"} <= {row.name for row in found.front[1:]}
    without_leader = replace(found, rows=[worst])
    assert without_leader.front == [worst]


def test_both_views_are_ranked_and_a_model_that_learns_nothing_is_in_both(tasks, publish, submit):
    publish()
    submit("In language", run("a", "a", 24), run("b", "b", 24))
    submit("Transfer", *(run(task, "a", 24) for task in "abc"))
    submit("Untrained", *(run(task, "", 2) for task in "abc"))
    verify_board(BOARD, tasks, write_ranks=True)
    no_data = Catalogue(Locations.resolve())
    own, transfer = rows(no_data, "tongues"), rows(no_data, "tongues", ["a"])
    assert {name: (row.rank, row.missing) for name, row in own.items()} == {
        "In language": ((1, 1), []),
        "Untrained": ((2, 2), []),
        "Transfer": (None, ["b"]),
    }
    assert {name: (row.rank, row.missing) for name, row in transfer.items()} == {
        "Transfer": ((1, 1), []),
        "Untrained": ((2, 2), []),
        "In language": (None, ["b", "c"]),
    }
    assert transfer["Transfer"].interval and list(transfer["Transfer"].task_scores) == [*"abc"]
    with pytest.raises(HarnessError, match="Leave out --train-on"):
        table(tasks, "abroad", ["a"])


def test_goals_weigh_alike_lower_is_better_and_each_training_is_a_row(tasks, publish, submit):
    publish()
    on_a = [run("a", "a", 2), run("b", "a", 2), run("c", "a", 2)]
    on_b = [run("a", "b", 48), run("b", "b", 12), run("c", "b", 6)]
    submit("Encoder", *on_a, *on_b, run("a", "c", 4), run("b", "", 4), run("c", "", 4))
    assert not verify_board(BOARD, tasks, write_ranks=True).failures
    found = table(Catalogue(Locations.resolve()), "abroad")
    assert [(row.train_on, row.rank, row.missing) for row in found.rows] == [
        (["b"], (1, 1), []),
        (["a"], (2, 2), []),
        ([], None, ["a"]),
        (["c"], None, ["b", "c"]),
    ]
    best = found.rows[0]
    assert best.matrix.goals == pytest.approx({"one": 1 / 48, "two": 6 / 48})
    assert best.score == pytest.approx(3.5 / 48) == 1 - best.metrics["accuracy"]
    assert best.interval[0] < best.score < best.interval[1]
    assert found.cautions == ["abroad: Mind the gap."]


def test_another_training_does_not_stand_in_for_an_outdated_one(tasks, publish, submit):
    publish()
    submit("Stale", run("a", "a", 48), run("a", "", 48), run("b", "b", 48))
    submit("Current", run("a", "a", 2), run("b", "b", 2))
    path = BOARD.find("Stale")
    document = json.loads(path.read_text())
    document["runs"][0]["task_version"] = 7
    path.write_text(json.dumps(document))
    found = rows(tasks, "overall")
    assert found["Current"].rank == (1, 1) and found["Stale"].origin == "outdated"
