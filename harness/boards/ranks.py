"""A table's paired tests, and ranks.json, which stores them so that showing it needs no dataset.

They depend on the predictions, on the data that those were made on, and on the metric. So they are
stored with a digest of exactly those.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import ConfigDict, model_validator

from harness.boards.entries import RANKS_FILE, Board
from harness.boards.standings import RowId, Standing, Standings
from harness.data.catalogue import Catalogue
from harness.errors import HarnessError
from harness.files import digest, write_text
from harness.records import Document, Interval, Record
from harness.results.matrix import headline_runs, headline_tally
from harness.results.scores import rounded_interval, tally
from harness.scoring.bootstrap import SEED_SPREAD
from harness.scoring.paired import Ranking
from harness.submission.cells import SubsetRun, as_stored
from harness.submission.format import Run, json_text

# Raise it when ranks are computed differently, so that stored ones are out of date.
_METHOD = 3


class _RankedRow(Record):
    name: str
    train_on: list[str]
    # Among all the rows.
    best: int
    worst: int
    # The places in its table's list of the rows that it is tied with.
    ties: Sequence[int] = ()
    # Of a suite's score, where the row's entry doesn't store it.
    interval: Interval | None = None


class TableRanks(Record):
    digest: str
    # The best first.
    ranks: list[_RankedRow]

    @model_validator(mode="after")
    def _check_ties(self) -> Self:
        if not all(0 <= tie < len(self.ranks) for row in self.ranks for tie in row.ties):
            raise ValueError("A tie is with no row.")
        return self

    @cached_property
    def by_id(self) -> dict[RowId, _RankedRow]:
        return {RowId(row.name, tuple(row.train_on)): row for row in self.ranks}

    @cached_property
    def ranking(self) -> Ranking[RowId]:
        ids = [RowId(row.name, tuple(row.train_on)) for row in self.ranks]
        return Ranking({id_: {ids[tie] for tie in row.ties} for id_, row in self.by_id.items()})


class _RanksFile(Document):
    model_config = ConfigDict(extra="ignore")

    # By `ranks_key`.
    tasks: dict[str, TableRanks]


def ranks_key(table: Standings) -> str:
    """A task's name, or "suite:" and a suite's, which no task can have. A view adds its tasks."""
    suite = table.suite
    return ":".join(["suite", suite.name, *sorted(suite.train_on)]) if suite else table.subject


def rivals_in(table: Standings, catalogue: Catalogue) -> list[Standing]:
    """The rows that get a rank. Some tasks' files say that none does."""
    is_known_task = table.suite is None and table.subject in catalogue.names()
    if is_known_task and not catalogue.task(table.subject).ranked:
        return []
    return sorted((row for row in table.rows if row.competes), key=lambda row: row.id)


def compute_ranks(table: Standings, catalogue: Catalogue) -> TableRanks:
    tallies, intervals = {}, {}
    for row in rivals_in(table, catalogue):
        if row.suite:
            counts = headline_tally(row.suite, row.runs, catalogue, table.split)
        else:
            counts = tally(row.runs, catalogue)
        tallies[row.id] = replace(counts, is_fine_tuned=row.kind == "fine-tuned")
        if row.suite and row.interval is None:
            intervals[row.id] = rounded_interval(counts, table.main_metric)
    ranking = Ranking.of(tallies, table.main_metric)
    ties, ranks = ranking.ties, ranking.among(tallies)
    places = {id_: place for place, id_ in enumerate(ties)}
    rows = [
        _RankedRow(
            name=id_.name,
            train_on=list(id_.train_on),
            best=ranks[id_][0],
            worst=ranks[id_][1],
            ties=sorted(places[other] for other in others),
            interval=intervals.get(id_),
        )
        for id_, others in ties.items()
    ]
    return TableRanks(digest=ranks_digest(table, catalogue), ranks=rows)


def ranks_digest(table: Standings, catalogue: Catalogue) -> str:
    """Of all that the ranks depend on: not of the runs' order, nor of runs that don't count."""
    rows = []
    for row in rivals_in(table, catalogue):
        cells = headline_runs(row.suite, row.runs, table.split) if row.suite else [list(row.runs)]
        spread = SEED_SPREAD if row.kind == "fine-tuned" else 0
        rows.append([row.id, spread, [_content_of(runs, catalogue) for runs in cells]])
    weights = list(map(table.suite.weight, table.suite.tasks)) if table.suite else None
    return digest([_METHOD, table.main_metric, weights, rows])


def _content_of(runs: Sequence[Run], catalogue: Catalogue) -> list[object]:
    content: list[object] = []
    for run in sorted(runs, key=lambda run: run.key):
        stored = as_stored(run)
        subset_version = catalogue.task(run.task).version if isinstance(run, SubsetRun) else None
        data = [stored.fingerprint, stored.task_version, subset_version]
        answers = [stored.ids, stored.predictions, stored.unanswered, stored.upstream]
        content.append([stored.key, answers, data])
    return content


def read_ranks(board: Board) -> dict[str, TableRanks]:
    """A later folder's hide an earlier one's."""
    found: dict[str, TableRanks] = {}
    for path in filter(Path.exists, (folder / RANKS_FILE for folder in board.folders)):
        try:
            stored, _ = _RanksFile.parse(json.loads(path.read_bytes()), str(path))
        except ValueError:
            stored = None
        if stored is None:
            raise HarnessError(
                f"{path} is damaged. Delete it, and run `harness verify --write-ranks`."
            )
        found |= stored.tasks
    return found


def store_ranks(board: Board, ranks: Mapping[str, TableRanks]) -> None:
    document = _RanksFile(tasks=dict(sorted(ranks.items()))).to_json()
    write_text(board.folders[-1] / RANKS_FILE, json_text(document) + "\n")
