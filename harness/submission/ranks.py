"""Rank ranges for each task. They are stored beside the entries, and regenerated from them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from harness.data.catalogue import Catalogue
from harness.errors import DataUnavailableError, HarnessError, first_line
from harness.files import digest, write_text
from harness.submission.board import RANKS_FILE, Board, Entry
from harness.submission.cells import runs_by_cell, tally
from harness.submission.format import Run, to_json

FORMAT = 1

# An entry's name, and what it was trained on.
Contender = tuple[str, tuple[str, ...]]
Field = Mapping[Contender, Sequence[Run]]


@dataclass(frozen=True)
class Ranking:
    # Of the predictions that were ranked: it tells whether a stored ranking is still current.
    digest: str
    ranks: Mapping[Contender, tuple[int, int]]


def fields_by_task(entries: Sequence[Entry], catalogue: Catalogue) -> Mapping[str, Field]:
    fields: dict[str, dict[Contender, Sequence[Run]]] = {}
    for entry in sorted(entries, key=lambda entry: entry.submission.name):
        for cell, runs in runs_by_cell(entry.submission.runs).items():
            known = cell.task in catalogue.names()
            if cell.split == "test" and (not known or catalogue.task(cell.task).ranked):
                fields.setdefault(cell.task, {})[entry.submission.name, cell.train_on] = runs
    return fields


def field_digest(field: Field) -> str:
    return digest(
        [
            [contender, [[run.key, run.ids, run.predictions, run.upstream] for run in runs]]
            for contender, runs in field.items()
        ]
    )


def rank(task: str, field: Field, catalogue: Catalogue) -> Ranking:
    from harness.scoring.paired import rank_ranges

    tallies = [tally(runs, catalogue) for runs in field.values()]
    ranges = rank_ranges(tallies, catalogue.task(task).metric)
    return Ranking(field_digest(field), dict(zip(field, ranges, strict=True)))


def current_ranking(board: Board, task: str, field: Field, catalogue: Catalogue) -> Ranking | None:
    """The stored ranking if it is current, else a new one, or None if that needs absent data."""
    stored = stored_rankings(board).get(task)
    if stored and stored.digest == field_digest(field):
        return stored
    try:
        return rank(task, field, catalogue) if task in catalogue.names() else None
    except DataUnavailableError:
        return None


def stored_rankings(board: Board) -> dict[str, Ranking]:
    rankings = {}
    for path in (folder / RANKS_FILE for folder in board.folders):
        if not path.exists():
            continue
        try:
            for task, stored in json.loads(path.read_bytes())["tasks"].items():
                ranks = {
                    (row["name"], tuple(row["train_on"])): (int(row["best"]), int(row["worst"]))
                    for row in stored["ranks"]
                }
                rankings[task] = Ranking(stored["digest"], ranks)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise HarnessError(
                f"{path} is damaged ({first_line(error)}). Delete it, and run `harness verify "
                "--write-ranks`."
            ) from error
    return rankings


def write_rankings(board: Board, rankings: Mapping[str, Ranking]) -> None:
    tasks: dict[str, Any] = {
        task: {
            "digest": ranking.digest,
            "ranks": [
                {"name": name, "train_on": list(train_on), "best": best, "worst": worst}
                for (name, train_on), (best, worst) in ranking.ranks.items()
            ],
        }
        for task, ranking in sorted(rankings.items())
    }
    write_text(board.folders[-1] / RANKS_FILE, to_json({"format": FORMAT, "tasks": tasks}) + "\n")
