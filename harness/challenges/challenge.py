"""A challenge's folder, and all that its organiser and its teams do with it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.challenges import attempts, standings, teams, times
from harness.challenges.attempts import Allowance, Attempt
from harness.challenges.database import Database
from harness.challenges.frozen import FrozenTasks
from harness.challenges.handing_in import plain_file_name, read_attempt
from harness.challenges.rules import (
    PUBLIC_DECIMALS,
    RefusedError,
    Rules,
    read_checksum,
    read_rules,
    write_rules,
)
from harness.challenges.standings import FinalBoard, PublicBoard
from harness.challenges.teams import Team
from harness.config import PredictionFileOptions
from harness.display import Tabular
from harness.errors import HarnessError
from harness.submission.drafts import Upload
from harness.submission.format import Submission

# How many teams there can be before visitors may register no more.
MOST_TEAMS = 1000


@dataclass(frozen=True)
class Receipt:
    """All that a team learns from an attempt."""

    attempt: int
    team: str
    time: str
    metric: str
    public_score: float
    left_today: int
    left_in_all: int | None
    # What was read, so that a team can see a misread file.
    predictions: int
    predicted_paraphrases: int
    warnings: list[str]


@dataclass(frozen=True, repr=False)
class History(Tabular):
    """Attempts, from the first on."""

    metric: str
    attempts: Sequence[Attempt]

    @cached_property
    def finals(self) -> list[Attempt]:
        """The one of each team that the final board would score now."""
        return standings.final_attempts(self.attempts, self.metric)

    def records(self) -> list[dict[str, Any]]:
        return [
            {**asdict(one), "time": one.time.isoformat(), "final": one in self.finals}
            for one in self.attempts
        ]


class Challenge:
    """It keeps only the frozen tasks in memory, so any number of processes can share the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database.open(folder)

    @cached_property
    def tasks(self) -> FrozenTasks:
        tasks = FrozenTasks(self.folder.resolve())
        with self.database.reading() as connection:
            if tasks.checksum != read_checksum(connection):
                raise HarnessError(
                    f"The frozen files in {self.folder} have changed, so new "
                    "scores would not compare with old ones. Restore them from a backup."
                )
        return tasks

    @property
    def metric(self) -> str:
        return self.tasks.suite.metric

    def rules(self) -> Rules:
        with self.database.reading() as connection:
            return read_rules(connection)

    def change_rules(self, options: Mapping[str, Any]) -> None:
        with self.database.writing() as connection:
            rules = read_rules(connection)
            if rules.closed_at:
                raise HarnessError(f"{rules.why_over(times.now())} Its rules can't change now.")
            write_rules(connection, rules.changed_by(options))

    def close(self) -> None:
        """For good, since the private scores can then be seen. Closing again changes nothing."""
        with self.database.writing() as connection:
            rules = read_rules(connection)
            write_rules(connection, replace(rules, closed_at=rules.closed_at or times.now()))

    def add_team(self, name: str, by_visitor: bool = False) -> str:
        with self.database.writing() as connection:
            rules = read_rules(connection)
            if by_visitor or rules.closed_at:
                rules.require_running(times.now())
            is_full = len(teams.team_names(connection)) >= MOST_TEAMS
            if by_visitor and (rules.registration != "open" or is_full):
                raise RefusedError("Registration is closed. Ask the organiser for a token.")
            return teams.add_team(connection, name)

    def replace_token(self, name: str) -> str:
        with self.database.writing() as connection:
            return teams.replace_token(connection, name)

    def team_named(self, name: str) -> Team:
        with self.database.reading() as connection:
            return teams.team_named(connection, name)

    def authenticate(self, token: str, address: str) -> Team:
        return teams.authenticate(self.database, token, address)

    def allowance(self, team: Team) -> Allowance:
        with self.database.reading() as connection:
            return attempts.allowance(connection, team, times.now())

    def require_allowed(self, team: Team) -> None:
        """To refuse before any work. What decides is the check that records the attempt."""
        with self.database.reading() as connection:
            attempts.require_allowed(connection, team, times.now())

    def hand_in(self, team: Team, upload: Upload, reading: PredictionFileOptions) -> Receipt:
        """It returns only once the attempt is on disk."""
        self.require_allowed(team)
        tasks, upload = self.tasks, Upload(plain_file_name(upload.name), upload.content)
        read = read_attempt(upload, tasks.kit, tasks.suite.tasks, reading, tasks.upload_megabytes)
        runs = read.submission.runs
        # Adding 0 turns -0.0 into 0.0, whose sign would tell one more bit.
        score = round(tasks.public_score(runs), PUBLIC_DECIMALS) + 0.0
        with self.database.writing() as connection:
            attempt = attempts.record(connection, team, upload, read.submission, score)
            left = attempts.allowance(connection, team, attempt.time)
        return Receipt(
            attempt=attempt.id,
            team=team.name,
            time=attempt.time.isoformat(),
            metric=self.metric,
            public_score=score,
            left_today=left.today,
            left_in_all=left.in_all,
            predictions=sum(len(run.predictions or []) for run in runs),
            predicted_paraphrases=int(sum(sum(run.predictions or []) for run in runs)),
            warnings=read.warnings,
        )

    def choose(self, team: Team, attempt: int | None) -> None:
        with self.database.writing() as connection:
            attempts.choose(connection, team, attempt)

    def remove(self, attempt: int) -> None:
        with self.database.writing() as connection:
            attempts.remove(connection, attempt)

    def history(self, team: Team | None = None) -> History:
        with self.database.reading() as connection:
            found = attempts.read_attempts(connection, team)
        return History(self.metric, found)

    def file_of(self, attempt: Attempt) -> bytes:
        with self.database.reading() as connection:
            return attempts.file_of(connection, attempt)

    def public_board(self) -> PublicBoard:
        rows = standings.public_rows(self.history().attempts, self.metric)
        return PublicBoard(self.rules().name, self.metric, rows)

    def final_board(self) -> FinalBoard:
        history = self.history_once_closed()
        public = standings.public_rows(history.attempts, self.metric)
        rows = standings.final_rows(self.final_submissions(history), public, self.tasks)
        return FinalBoard(self.rules().name, self.metric, rows)

    def history_once_closed(self) -> History:
        """The gate to all that tells of the private part."""
        if not self.rules().closed_at:
            raise HarnessError(
                "The private part is scored only after the close. End the challenge with "
                "`harness challenge close`."
            )
        return self.history()

    def final_submissions(self, history: History) -> dict[Attempt, Submission]:
        with self.database.reading() as connection:
            return {one: attempts.submission_of(connection, one) for one in history.finals}
