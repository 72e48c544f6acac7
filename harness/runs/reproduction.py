"""Running the rows of a paper's table, to set our figures beside theirs."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.boards.entries import Board
from harness.boards.reported import Reported, reported_on
from harness.config import ClusterOptions, Config, ModelOptions
from harness.data.catalogue import Catalogue
from harness.errors import HarnessError, quoted, suggest
from harness.files import slug
from harness.locations import bundled
from harness.models.registry import resolve_model
from harness.options import refuse_unread
from harness.results.scores import Result, score_runs
from harness.runs.evaluation import carry_out, prepare
from harness.runs.plan import Experiment, configure
from harness.runs.unread import as_read_by, needs_a_model
from harness.submission.format import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reproduced:
    name: str
    task: str
    train_on: Sequence[str]
    metric: str
    paper: float
    ours: float | None
    difference: float | None
    interval: Sequence[float] | None
    # Why the row was not run, or what to know about it.
    note: str


def chosen_rows(table: str, choices: Sequence[str]) -> list[Reported]:
    """A choice is a row's name or model, or a family such as `baseline` or `svm`."""
    figures, _ = reported_on(Board([bundled("submissions")]))
    tables = {figure.reproduce_as for figure in figures if figure.reproduce_as}
    if table.lower() not in tables:
        raise HarnessError(f"There is no table {quoted(table)}. {suggest(table, tables)}")
    rows = [figure for figure in figures if figure.reproduce_as == table.lower()]
    if not choices:
        return rows
    known: set[str] = set()
    for row in rows:
        known |= _names(row)
    for choice in choices:
        if slug(choice) not in known:
            raise HarnessError(
                f"{table} has no row {quoted(choice)}. {suggest(slug(choice), known)}"
            )
    chosen = {slug(choice) for choice in choices}
    return [row for row in rows if _names(row) & chosen]


def _names(row: Reported) -> set[str]:
    """What chooses the row. For baseline/svm:U, also `baseline`, `svm` and `svm:U`."""
    model = row.model or ""
    owner, _, rest = model.partition("/")
    family = [owner, rest.partition(":")[0], rest] if owner in ("baseline", "api") else []
    return {slug(name) for name in (row.name, model, *family)}


def reproduce(
    rows: Sequence[Reported], asked: Config, cluster: ClusterOptions, catalogue: Catalogue
) -> Iterator[Reproduced]:
    _refuse_unread(rows, asked.model_options)
    # A model has a row for each cell of a suite, and one evaluation fills them all.
    by_name: dict[str, list[Reported]] = {}
    for row in rows:
        by_name.setdefault(row.name, []).append(row)
    for cells in by_name.values():
        try:
            results, note = _run(cells[0], asked, cluster, catalogue)
        except HarnessError as error:
            results, note = [], str(error)
            log.warning("%s was not run. %s", cells[0].name, note)
        for cell in cells:
            yield _beside(cell, results, note)


def _refuse_unread(rows: Sequence[Reported], options: ModelOptions) -> None:
    """By the models' names, since a row whose model can't be had must not stop the others."""
    read = set()
    for model in (row.model or "" for row in rows):
        if model.startswith("api/"):
            read.add("api_base")
        elif not model.startswith("baseline/"):
            read |= {"device", "precision"}
        elif "E" in model.partition(":")[2].split("+"):
            read.add("vectors")
    asked = [name for name, value in options.changed().items() if needs_a_model(name, value)]
    refuse_unread([name for name in asked if name not in read], "on these rows")


def _run(
    row: Reported,
    asked: Config,
    cluster: ClusterOptions,
    catalogue: Catalogue,
) -> tuple[Sequence[Result], str]:
    """The results, and a note on them."""
    if row.upstream and not asked.api_base:
        # Nobody's money is spent unless they name an endpoint.
        run = Run(task=row.task, split="test", train_on=row.train_on, seed=0, upstream=row.upstream)
        return score_runs([run], catalogue), "Recomputed from the authors' file."
    options = asked.given() | {"mode": row.mode, "recipe": "paper"}
    asked, suite = configure(options, catalogue, None if row.suite else row.task, suite=row.suite)
    spec = resolve_model(row.model or "", asked.model_options)
    prepared = prepare(Experiment(spec, as_read_by(spec, asked, suite), suite), catalogue)
    (evaluation,) = carry_out([prepared], cluster, catalogue)
    return evaluation.results, evaluation.failures[0] if evaluation.failures else ""


def _beside(cell: Reported, results: Sequence[Result], note: str) -> Reproduced:
    # A paper's table ends with its main metric.
    metric, paper = list(cell.metrics.items())[-1]
    not_run = Reproduced(
        cell.name,
        cell.task,
        cell.train_on,
        metric,
        paper,
        ours=None,
        difference=None,
        interval=None,
        note=note,
    )
    for result in results:
        if result.task == cell.task and sorted(result.train_on) == sorted(cell.train_on):
            ours = result.metrics[metric]
            return replace(
                not_run,
                ours=ours,
                difference=ours - paper,
                interval=result.interval,
                note="Partial run." if result.partial else note,
            )
    return not_run
