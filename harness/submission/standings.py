"""The table of a task or a suite: recomputed rows with their ranks, and the papers' among them.

It is made from stored scores and ranks, so it needs a dataset only where the ranks are outdated.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import fmean
from typing import Any

from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites
from harness.errors import HarnessError, quoted, suggest
from harness.submission.board import Board, Entry
from harness.submission.cells import Cell, as_stored, runs_by_cell, with_borrowed
from harness.submission.format import Run
from harness.submission.matrix import Matrix, by_place, headline_places, matrix_of
from harness.submission.ranks import (
    Ranking,
    current_ranking,
    fields_by_subject,
    stored_rankings,
    suite_subject,
)
from harness.submission.reported import Reported, reported_on


class Origin(StrEnum):
    PREDICTIONS = "recomputed"
    UPSTREAM = "recomputed from upstream"
    REPORTED = "reported"


class Training(StrEnum):
    OWN = "the task"
    OTHER = "another task"
    EXTRA = "extra data"
    NOTHING = "nothing"


@dataclass(frozen=True)
class Standing:
    name: str
    origin: Origin
    train_on: Sequence[str]
    training: Sequence[Training]
    metric: str
    # None for a suite that is incomplete.
    score: float | None
    metrics: Mapping[str, float]
    interval: Sequence[float] | None = None
    interval_reliable: bool = True
    # The best and the worst rank that the paired tests allow.
    rank: Sequence[int] | None = None
    seeds: int | None = None
    kind: str = "other"
    parameters: int | None = None
    # For one seed. As the entry declares them: times can't be recomputed.
    training_seconds: float | None = None
    description: str = ""
    links: Sequence[str] = ()
    extra_training_data: Sequence[str] = ()
    source: str = ""
    matrix: Matrix | None = None


@dataclass(frozen=True)
class Standings:
    # A task's or a suite's name.
    subject: str
    metric: str
    rows: Sequence[Standing]
    warnings: Sequence[str] = ()
    # What the tasks' files say of their own flaws.
    cautions: Sequence[str] = ()
    suite: Suite | None = None


@dataclass
class Leaderboard:
    catalogue: Catalogue
    entries: Sequence[Entry]
    figures: Sequence[Reported] = ()
    rankings: Mapping[str, Ranking] = field(default_factory=dict)
    # Why any of the board's files could not be read.
    failures: Sequence[str] = ()

    @classmethod
    def open(cls, board: Board, catalogue: Catalogue) -> "Leaderboard":
        entries, failures = board.entries()
        figures, unreadable = reported_on(board)
        try:
            rankings = stored_rankings(board)
        except HarnessError as error:
            rankings, unreadable = {}, [*unreadable, str(error)]
        return cls(catalogue, entries, figures, rankings, failures + unreadable)

    def tasks(self) -> list[str]:
        """Those with any row, BnPC first."""
        names = {r.task for entry in self.entries for r in entry.results if r.split == "test"}
        return sorted(names | {f.task for f in self.figures}, key=lambda n: (n != "bnpc", n))

    def suites(self) -> list[str]:
        tasks = set(self.tasks())
        return [name for name, suite in bundled_suites().items() if tasks >= set(suite.tasks)]

    def runs(self, entry: Entry) -> Mapping[Cell, Sequence[Run]]:
        return runs_by_cell(with_borrowed(entry.submission.runs, self.catalogue))

    def standings(self, subject: str) -> Standings:
        suite, known = bundled_suites().get(subject), self.catalogue.names()
        if not suite and subject not in (choices := [*known, *self.tasks()]):
            raise HarnessError(
                f"The board has no task or suite {quoted(subject)}. "
                f"{suggest(subject, [*choices, *bundled_suites()])}"
            )
        rows = list(self._suite_rows(suite) if suite else self._task_rows(subject))
        tasks = [
            self.catalogue.task(t) for t in (suite.tasks if suite else [subject]) if t in known
        ]
        metric = suite.metric if suite else tasks[0].metric if tasks else rows[0].metric
        key, warnings = suite_subject(subject) if suite else subject, list(self.failures)
        if contenders := fields_by_subject(self.entries, self.catalogue, key).get(key):
            if ranking := current_ranking(self.rankings, key, contenders, self.catalogue):
                rows = [_ranked(row, ranking) for row in rows]
            else:
                warnings.append(
                    f"The stored ranks are out of date, and new ones need the data of {subject}."
                )
        # A figure in another metric can't be placed among the others, so it goes last.
        rows.sort(key=lambda row: (row.score is None, row.metric != metric, -(row.score or 0)))
        cautions = [f"{task.name}: {task.caution}" for task in tasks if task.caution]
        return Standings(subject, metric, rows, warnings, cautions, suite)

    def _task_rows(self, task: str) -> Iterator[Standing]:
        known = self.catalogue.task(task) if task in self.catalogue.names() else None
        own = (known and known.subset_of) or task
        for entry in self.entries:
            cells = self.runs(entry)
            for result in entry.results:
                if (result.task, result.split) == (task, "test"):
                    yield Standing(
                        **_about(entry, cells.get(result.cell, []), result.train_on, [own]),
                        metric=result.main_metric,
                        score=result.score,
                        metrics=result.metrics,
                        interval=result.interval,
                        interval_reliable=result.interval_reliable,
                    )
        for figure in self.figures:
            if figure.task == task:
                metric = known.metric if known and known.metric in figure.metrics else ""
                metric = metric or list(figure.metrics)[-1]
                yield Standing(
                    **_about_figure(figure, figure.train_on, [own]),
                    metric=metric,
                    score=figure.metrics[metric],
                    metrics=figure.metrics,
                )

    def _suite_rows(self, suite: Suite) -> Iterator[Standing]:
        for entry in self.entries:
            results = by_place(suite, {result.cell: result for result in entry.results})
            if not results:
                continue
            used = {result.cell for result in results.values()}
            runs = [run for run in entry.submission.runs if Cell.of(run) in used]
            train_on = [task for task in suite.tasks if any(task in c.train_on for c in used)]
            row = _suite_row(suite, {place: r.metrics for place, r in results.items()})
            for stored in entry.suites:
                if stored.suite == suite.name and row["score"] is not None:
                    row["interval"] = stored.interval
            yield Standing(**_about(entry, runs, train_on, suite.tasks, whole=True), **row)
        tables: dict[tuple[str, str, str], dict[Cell, Reported]] = {}
        for figure in self.figures:
            if figure.suite == suite.name:
                cell = Cell(figure.task, "test", tuple(sorted(figure.train_on)))
                tables.setdefault((figure.paper, figure.table, figure.name), {})[cell] = figure
        for figures in tables.values():
            metrics = {place: f.metrics for place, f in by_place(suite, figures).items()}
            about = _about_figure(next(iter(figures.values())), suite.tasks, suite.tasks)
            yield Standing(**about, **_suite_row(suite, metrics))


def _suite_row(
    suite: Suite, cells: Mapping[tuple[int, str], Mapping[str, float]]
) -> dict[str, Any]:
    matrix = matrix_of(
        suite, {p: of[suite.metric] for p, of in cells.items() if suite.metric in of}
    )
    counted = [cells.get(place, {}) for place in headline_places(suite)]
    shared = [name for name in counted[0] if all(name in metrics for metrics in counted)]
    means = {name: fmean(metrics[name] for metrics in counted) for name in shared}
    return {"metric": suite.metric, "score": matrix.score, "metrics": means, "matrix": matrix}


def _ranked(row: Standing, ranking: Ranking) -> Standing:
    contender = (row.name, () if row.matrix else tuple(row.train_on))
    return row if row.origin == Origin.REPORTED else replace(row, rank=ranking.ranks.get(contender))


def _training(train_on: Sequence[str], own: Sequence[str], extra: bool) -> list[Training]:
    applies = {
        Training.OWN: set(train_on) & set(own),
        Training.OTHER: set(train_on) - set(own),
        Training.EXTRA: extra,
    }
    return [label for label, found in applies.items() if found] or [Training.NOTHING]


def _about(
    entry: Entry,
    runs: Sequence[Run],
    train_on: Sequence[str],
    own: Sequence[str],
    whole: bool = False,
) -> dict[str, Any]:
    """With `whole`, the time is that of all the trainings, and otherwise that of one."""
    submission, stored = entry.submission, list(map(as_stored, runs))
    model, extra = submission.model or {}, submission.extra_training_data or []
    seeds = len({run.seed for run in stored})
    declared = {run.key[2:]: (run.details or {}).get("training_seconds") for run in stored}
    times = [s for s in declared.values() if isinstance(s, int | float) and 0 <= s < 1e12]
    return {
        "name": submission.name,
        "origin": Origin.UPSTREAM if any(run.upstream for run in stored) else Origin.PREDICTIONS,
        "train_on": train_on,
        "training": _training(train_on, own, bool(extra)),
        "seeds": seeds,
        "kind": model.get("kind", "other"),
        "parameters": min(model.get("parameters", 0), 10**15) or None,
        "training_seconds": sum(times) / (seeds if whole else len(times)) if times else None,
        "description": submission.description or "",
        "links": submission.links or [],
        "extra_training_data": extra,
        "source": entry.path.name,
    }


def _about_figure(figure: Reported, train_on: Sequence[str], own: Sequence[str]) -> dict[str, Any]:
    family = (figure.model or "").partition("/")[0]
    by_mode = {"finetune": "fine-tuned", "zero-shot": "untrained"}.get(figure.mode, "other")
    return {
        "name": figure.name,
        "origin": Origin.REPORTED,
        "train_on": train_on,
        "training": _training(train_on, own, extra=False),
        "kind": figure.kind or (family if family in ("baseline", "api") else by_mode),
        "description": figure.note,
        "source": f"{figure.paper}, {figure.table}",
    }
