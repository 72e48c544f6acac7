"""The record of attempts, and the limits on them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import PurePath
from sqlite3 import Connection

from harness.challenges import times
from harness.challenges.rules import LimitError, RefusedError, read_rules
from harness.challenges.teams import Team
from harness.errors import HarnessError
from harness.files import slug
from harness.submission.drafts import Upload
from harness.submission.format import Submission


@dataclass(frozen=True)
class Attempt:
    # Numbered from 1, across all teams.
    id: int
    team: str
    time: datetime
    file_name: str
    # Rounded before it is stored, so that neither a rank nor a default tells more.
    public_score: float
    # By its team, as the final one.
    chosen: bool
    # By the organiser. It is kept, and counts for nothing.
    removed: bool

    @property
    def export_name(self) -> str:
        """Safe on every system, whatever its team called the file."""
        return f"{self.id}-{slug(self.team)}.{slug(PurePath(self.file_name).suffix or 'txt')}"


@dataclass(frozen=True)
class Allowance:
    """How many more attempts a team has."""

    today: int
    in_all: int | None


def read_attempts(connection: Connection, team: Team | None = None) -> list[Attempt]:
    """From the first on."""
    rows = connection.execute(
        "SELECT attempts.*, name, chosen_attempt FROM attempts JOIN teams ON team = teams.id "
        "WHERE :team IS NULL OR team = :team ORDER BY attempts.id",
        {"team": team.id if team else None},
    )
    return [
        Attempt(
            id=row["id"],
            team=row["name"],
            time=datetime.fromisoformat(row["time"]),
            file_name=row["file_name"],
            public_score=row["public_score"],
            chosen=row["id"] == row["chosen_attempt"],
            removed=bool(row["removed"]),
        )
        for row in rows
    ]


def allowance(connection: Connection, team: Team, moment: datetime) -> Allowance:
    rules = read_rules(connection)
    made, made_today = connection.execute(
        "SELECT count(*), count(*) FILTER (WHERE time >= ?) FROM attempts "
        "WHERE team = ? AND NOT removed",
        (times.start_of(moment.date()).isoformat(), team.id),
    ).fetchone()
    today = max(0, rules.daily_limit - made_today)
    if rules.total_limit is None:
        return Allowance(today, None)
    in_all = max(0, rules.total_limit - made)
    return Allowance(min(today, in_all), in_all)


def require_allowed(connection: Connection, team: Team, moment: datetime) -> None:
    rules, left = read_rules(connection), allowance(connection, team, moment)
    rules.require_running(moment)
    if left.in_all == 0:
        raise RefusedError(f"Your team has reached the total limit of {rules.total_limit:,}.")
    if left.today == 0:
        tomorrow = times.start_of(moment.date()) + timedelta(days=1)
        raise LimitError(
            f"Your team has reached the daily limit of {rules.daily_limit:,}. The next day starts "
            f"at {times.shown(tomorrow)}."
        )


def record(
    connection: Connection, team: Team, upload: Upload, submission: Submission, public_score: float
) -> Attempt:
    """In a writing transaction, so that no other attempt comes between the check and the record."""
    moment = times.now()
    require_allowed(connection, team, moment)
    added = connection.execute(
        "INSERT INTO attempts (team, time, file_name, public_score) VALUES (?, ?, ?, ?)",
        (team.id, moment.isoformat(), upload.name, public_score),
    )
    connection.execute(
        "INSERT INTO files VALUES (?, ?, ?)",
        (added.lastrowid, json.dumps(submission.to_json()), upload.content),
    )
    return read_attempts(connection, team)[-1]


def choose(connection: Connection, team: Team, number: int | None) -> None:
    """None goes back to the best public one."""
    read_rules(connection).require_running(times.now())
    own = [attempt.id for attempt in counted(read_attempts(connection, team))]
    if number is not None and number not in own:
        raise RefusedError(f"Your team has no attempt {number}. Choose one of its own.")
    connection.execute("UPDATE teams SET chosen_attempt = ? WHERE id = ?", (number, team.id))


def remove(connection: Connection, number: int) -> None:
    if number not in [attempt.id for attempt in counted(read_attempts(connection))]:
        raise HarnessError(
            f"There is no attempt {number}, or it is already removed. `harness challenge attempts` "
            "lists them."
        )
    connection.execute("UPDATE attempts SET removed = 1 WHERE id = ?", (number,))
    connection.execute("UPDATE teams SET chosen_attempt = NULL WHERE chosen_attempt = ?", (number,))


def counted(attempts: Sequence[Attempt]) -> list[Attempt]:
    return [attempt for attempt in attempts if not attempt.removed]


def file_of(connection: Connection, attempt: Attempt) -> bytes:
    """As it was handed in."""
    found = connection.execute("SELECT content FROM files WHERE attempt = ?", (attempt.id,))
    return bytes(found.fetchone()[0])


def submission_of(connection: Connection, attempt: Attempt) -> Submission:
    """As it was read when it was handed in, which no later reader can change."""
    found = connection.execute("SELECT submission FROM files WHERE attempt = ?", (attempt.id,))
    document = json.loads(found.fetchone()[0])
    return Submission.load(document, "An attempt")
