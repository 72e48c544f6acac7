"""A challenge's rules, and the refusals whose words may reach a team."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from harness.challenges import times
from harness.config import PredictionFileOptions
from harness.errors import HarnessError, Problem, for_visitor
from harness.options import flag_of
from harness.submission.format import InvalidSubmissionError

log = logging.getLogger(__name__)


_FLAGS = {name: flag_of(name) for name in PredictionFileOptions.model_fields}

# Of a fraction. More would let a team work out a small public part's confusion matrix.
PUBLIC_DECIMALS = 3
_TIMES = ("deadline", "closed_at")


class RefusedError(HarnessError):
    """What a team asked for is against the rules."""


class WrongTokenError(RefusedError):
    pass


class LimitError(RefusedError):
    """The same request may succeed later."""


class RefusedFileError(RefusedError):
    """Its problems were found with the kit alone, so they say nothing of the labels."""

    def __init__(self, source: str, problems: Sequence[Problem]) -> None:
        self.problems = problems
        # Without the remedies that name flags which `harness challenge submit` lacks.
        worded = [Problem(one.place, for_visitor(one.message, _FLAGS)) for one in problems]
        super().__init__(f"{InvalidSubmissionError(source, worded)}\nIt cost no attempt.")


@dataclass(frozen=True)
class Rules:
    name: str
    description: str
    deadline: datetime | None
    daily_limit: int
    total_limit: int | None
    # "open" or "closed".
    registration: str
    public_share: float
    closed_at: datetime | None = None

    def changed_by(self, options: Mapping[str, Any]) -> "Rules":
        """`options` are some of `RuleOptions`."""
        changes = dict(options)
        if "deadline" in changes:
            deadline = changes["deadline"] = times.parse_deadline(changes["deadline"])
            if deadline and deadline < times.now():
                log.warning(
                    "The deadline, %s, has passed, so no attempt is taken. `harness challenge "
                    "rules` can move it.",
                    times.shown(deadline),
                )
        changed = replace(self, **changes)
        if not changed.name.strip():
            raise HarnessError("--name is empty. Give the challenge a name, or leave it out.")
        return changed

    def why_over(self, moment: datetime) -> str | None:
        if self.closed_at:
            return f"The challenge was closed at {times.shown(self.closed_at)}."
        if self.deadline and moment > self.deadline:
            return f"The deadline passed at {times.shown(self.deadline)}."
        return None

    def require_running(self, moment: datetime) -> None:
        if reason := self.why_over(moment):
            raise RefusedError(reason)


def read_rules(connection: Connection) -> Rules:
    row = dict(connection.execute("SELECT * FROM rules").fetchone())
    del row["checksum"]
    for name in _TIMES:
        row[name] = row[name] and datetime.fromisoformat(row[name])
    return Rules(**row)


def read_checksum(connection: Connection) -> str:
    """Of the frozen files that every score depends on."""
    return str(connection.execute("SELECT checksum FROM rules").fetchone()[0])


def write_rules(connection: Connection, rules: Rules, checksum: str | None = None) -> None:
    """Only a new challenge gives `checksum`."""
    row = asdict(rules)
    row["checksum"] = checksum or read_checksum(connection)
    for name in _TIMES:
        row[name] = row[name] and row[name].isoformat()
    connection.execute("DELETE FROM rules")
    places = ", ".join(f":{name}" for name in row)
    connection.execute(f"INSERT INTO rules ({', '.join(row)}) VALUES ({places})", row)
