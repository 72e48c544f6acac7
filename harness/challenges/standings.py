"""The public board, from rounded scores alone, and the final board, from the private part."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from harness.challenges.attempts import Attempt, counted
from harness.challenges.frozen import FrozenTasks
from harness.display import Tabular
from harness.results.matrix import headline_tally
from harness.results.scores import rounded, rounded_interval, tally
from harness.scoring.bootstrap import has_width, is_reliable
from harness.scoring.metrics import direction
from harness.scoring.paired import rank_ranges
from harness.submission.format import Run, Submission


@dataclass(frozen=True)
class PublicRow:
    # Equal scores share one.
    place: int
    team: str
    score: float
    attempts: int
    # Of the first attempt that reached this score.
    time: datetime


@dataclass(frozen=True)
class FinalRow:
    # The best and the worst that it could hold, given which teams it differs from.
    rank: tuple[int, int]
    # By the score alone.
    place: int
    team: str
    score: float
    interval: list[float]
    interval_reliable: bool
    task_scores: dict[str, float]
    public_place: int
    # Upwards is positive.
    moved: int
    # The attempt that is scored here, and its own public score.
    attempt: int
    public_score: float


@dataclass(frozen=True, repr=False)
class PublicBoard(Tabular):
    name: str
    metric: str
    rows: Sequence[PublicRow]

    def records(self) -> list[dict[str, Any]]:
        return [{**asdict(row), "time": row.time.isoformat()} for row in self.rows]


@dataclass(frozen=True, repr=False)
class FinalBoard(Tabular):
    name: str
    metric: str
    rows: Sequence[FinalRow]

    def records(self) -> list[dict[str, Any]]:
        return [asdict(row) for row in self.rows]


def final_attempts(attempts: Sequence[Attempt], metric: str) -> list[Attempt]:
    """Each team's chosen attempt, or else its best public one."""
    finals = []
    for own in _by_team(attempts).values():
        chosen = [attempt for attempt in own if attempt.chosen]
        finals.append(_best(chosen or own, metric))
    return finals


def public_rows(attempts: Sequence[Attempt], metric: str) -> list[PublicRow]:
    by_team = _by_team(attempts)
    best = sorted((_best(own, metric) for own in by_team.values()), key=lambda one: one.id)
    places = _places([attempt.public_score for attempt in best], metric)
    rows = [
        PublicRow(place, one.team, one.public_score, len(by_team[one.team]), one.time)
        for place, one in zip(places, best, strict=True)
    ]
    return sorted(rows, key=lambda row: row.place)


def final_rows(
    finals: Mapping[Attempt, Submission], public: Sequence[PublicRow], tasks: FrozenTasks
) -> list[FinalRow]:
    if not finals:
        return []
    metric, public_places = tasks.suite.metric, {row.team: row.place for row in public}
    private = [tasks.on_private_part(submission.runs) for submission in finals.values()]
    tallies = [headline_tally(tasks.suite, runs, tasks.gold) for runs in private]
    scores = [rounded(counts.score(metric)) for counts in tallies]
    ranks, places = rank_ranges(tallies, metric), _places(scores, metric)
    rows = []
    for number, attempt in enumerate(finals):
        interval = rounded_interval(tallies[number], metric)
        rows.append(
            FinalRow(
                rank=ranks[number],
                place=places[number],
                team=attempt.team,
                score=scores[number],
                interval=interval,
                interval_reliable=is_reliable(tallies[number].group_sizes) and has_width(interval),
                task_scores=_task_scores(private[number], tasks),
                public_place=public_places[attempt.team],
                moved=public_places[attempt.team] - places[number],
                attempt=attempt.id,
                public_score=attempt.public_score,
            )
        )
    return sorted(rows, key=lambda row: (row.place, row.attempt))


def _task_scores(runs: Sequence[Run], tasks: FrozenTasks) -> dict[str, float]:
    scores = {}
    for task in tasks.suite.tasks:
        own = [run for run in runs if run.task == task]
        scores[task] = rounded(tally(own, tasks.gold).score(tasks.suite.metric))
    return scores


def _by_team(attempts: Sequence[Attempt]) -> dict[str, list[Attempt]]:
    by_team: dict[str, list[Attempt]] = {}
    for attempt in counted(attempts):
        by_team.setdefault(attempt.team, []).append(attempt)
    return by_team


def _best(attempts: Sequence[Attempt], metric: str) -> Attempt:
    """The first, of several."""
    return max(attempts, key=lambda attempt: direction(metric) * attempt.public_score)


def _places(scores: Sequence[float], metric: str) -> list[int]:
    merits = [direction(metric) * score for score in scores]
    return [1 + sum(other > merit for other in merits) for merit in merits]
