"""A task's table: recomputed rows with their ranks, and the papers' rows among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from harness.data.catalogue import Catalogue
from harness.submission.board import Board, Entry
from harness.submission.cells import runs_by_cell
from harness.submission.ranks import current_ranking, fields_by_task
from harness.submission.reported import reported_on


class Origin(StrEnum):
    PREDICTIONS = "recomputed"
    UPSTREAM = "recomputed from upstream"
    REPORTED = "reported"


@dataclass(frozen=True)
class Standing:
    name: str
    origin: Origin
    train_on: Sequence[str]
    metric: str
    score: float
    interval: Sequence[float] | None = None
    interval_reliable: bool = True
    # The best and the worst rank that the paired tests allow.
    rank: Sequence[int] | None = None
    seeds: int | None = None
    extra_training_data: Sequence[str] = ()
    source: str = ""


@dataclass(frozen=True)
class Standings:
    task: str
    rows: Sequence[Standing]
    warnings: Sequence[str]


def standings(board: Board, task: str, catalogue: Catalogue) -> Standings:
    entries, warnings = board.entries()
    figures, failures = reported_on(board)
    rows = _recomputed(board, entries, task, catalogue, warnings)
    main = catalogue.task(task).metric if task in catalogue.names() else ""
    for figure in figures:
        if figure.task == task:
            metric = main if main in figure.metrics else list(figure.metrics)[-1]
            source = f"{figure.paper}, {figure.table}"
            rows.append(
                Standing(
                    figure.name,
                    Origin.REPORTED,
                    figure.train_on,
                    metric,
                    figure.metrics[metric],
                    source=source,
                )
            )
    if not rows:
        catalogue.task(task)
    # A figure in another metric can't be placed among the others, so it goes last.
    rows.sort(key=lambda row: (row.metric != main, -row.score))
    return Standings(task, rows, warnings + failures)


def _recomputed(
    board: Board, entries: Sequence[Entry], task: str, catalogue: Catalogue, warnings: list[str]
) -> list[Standing]:
    field = fields_by_task(entries, catalogue).get(task)
    ranking = current_ranking(board, task, field, catalogue) if field else None
    if field and not ranking:
        warnings.append(f"The stored ranks are out of date, and new ones need the data of {task}.")
    rows = []
    for entry in entries:
        submission, cells = entry.submission, runs_by_cell(entry.submission.runs)
        for result in entry.results:
            if (result.task, result.split) != (task, "test"):
                continue
            is_upstream = any(run.upstream for run in cells.get(result.cell, []))
            contender = (submission.name, result.cell.train_on)
            rows.append(
                Standing(
                    name=submission.name,
                    origin=Origin.UPSTREAM if is_upstream else Origin.PREDICTIONS,
                    train_on=result.train_on,
                    metric=result.main_metric,
                    score=result.score,
                    interval=result.interval,
                    interval_reliable=result.interval_reliable,
                    rank=ranking.ranks.get(contender) if ranking else None,
                    seeds=len(result.seeds),
                    extra_training_data=submission.extra_training_data or (),
                    source=entry.path.name,
                )
            )
    return rows
