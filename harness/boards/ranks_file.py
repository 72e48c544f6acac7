"""ranks.json: a board's rankings, stored so that it can be shown with no dataset at hand."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from pydantic import ConfigDict, model_validator

from harness.boards.entries import RANKS_FILE, Board
from harness.boards.ranks import Ranking, RowId
from harness.errors import HarnessError
from harness.files import write_text
from harness.records import Document, Interval, Record
from harness.submission.format import json_text


class _StoredRow(Record):
    name: str
    train_on: list[str]
    best: int
    worst: int
    interval: Interval | None = None
    # The places in its ranking's list of the rows that it is tied with.
    ties: Sequence[int] = ()


class _StoredRanking(Record):
    digest: str
    ranks: list[_StoredRow]

    @model_validator(mode="after")
    def _check_ties(self) -> Self:
        count = len({(row.name, *row.train_on) for row in self.ranks})
        if not {tie for row in self.ranks for tie in row.ties} <= set(range(count)):
            raise ValueError("A tie is with no row.")
        return self


class _RanksFile(Document):
    model_config = ConfigDict(extra="ignore")

    # By a task's name, or by "suite:" and a suite's.
    tasks: dict[str, _StoredRanking]


def read_ranks(board: Board) -> dict[str, Ranking]:
    """By subject. A later folder's ranking hides an earlier one's."""
    rankings = {}
    for path in filter(Path.exists, (folder / RANKS_FILE for folder in board.folders)):
        try:
            stored, _ = _RanksFile.parse(json.loads(path.read_bytes()), str(path))
        except ValueError:
            stored = None
        if stored is None:
            raise HarnessError(
                f"{path} is damaged. Delete it, and run `harness verify --write-ranks`."
            )
        for subject, ranking in stored.tasks.items():
            rows = {RowId(row.name, tuple(row.train_on)): row for row in ranking.ranks}
            rankings[subject] = Ranking(
                ranking.digest,
                ranks={id_: (row.best, row.worst) for id_, row in rows.items()},
                ties={id_: row.ties for id_, row in rows.items()},
                intervals={id_: row.interval for id_, row in rows.items() if row.interval},
            )
    return rankings


def store_ranks(board: Board, rankings: Mapping[str, Ranking]) -> None:
    subjects = {subject: _as_stored(rankings[subject]) for subject in sorted(rankings)}
    write_text(
        board.folders[-1] / RANKS_FILE, json_text(_RanksFile(tasks=subjects).to_json()) + "\n"
    )


def _as_stored(ranking: Ranking) -> _StoredRanking:
    rows = [
        _StoredRow(
            name=row.name,
            train_on=list(row.train_on),
            best=best,
            worst=worst,
            interval=list(ranking.intervals.get(row, ())) or None,
            ties=list(ranking.ties[row]),
        )
        for row, (best, worst) in ranking.ranks.items()
    ]
    return _StoredRanking(digest=ranking.digest, ranks=rows)
