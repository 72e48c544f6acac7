"""`harness reproduce`: running a paper's table, to set our figures beside theirs."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, overload

from harness import config
from harness.boards.entries import Board
from harness.boards.reported import Reported, reported_on
from harness.config import ClusterOptions, Config, ModelOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.outputs import check_outputs
from harness.display import Tabular, metric_title, span, trained_on
from harness.errors import HarnessError, UsageError, quoted, suggest
from harness.files import require_writable_file, slug, write_text
from harness.keywords import takes
from harness.locations import bundled
from harness.models.registry import resolve_model
from harness.options import Reference, optional_path, refuse_unused, several
from harness.reports.table import Table, Value, change, points
from harness.reports.writers import WRITERS, table_format
from harness.results.scores import Result, score_runs
from harness.runs.experiments import carry_out, prepare
from harness.runs.plan import Experiment, configure
from harness.runs.unused_flags import needs_a_model, without_unused_flags
from harness.submission.format import Run

log = logging.getLogger(__name__)


_RowNames = str | Sequence[str] | None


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


def _run_rows(
    rows: Sequence[Reported], asked: Config, cluster: ClusterOptions, catalogue: Catalogue
) -> Iterator[Reproduced]:
    _refuse_unused(rows, asked.model_options)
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


def _refuse_unused(rows: Sequence[Reported], options: ModelOptions) -> None:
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
    refuse_unused([name for name in asked if name not in read], "on these rows")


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
    prepared = prepare(Experiment(spec, without_unused_flags(spec, asked, suite), suite), catalogue)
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


class Reproduction(Tabular, list[Reproduced]):
    """The paper's figure and ours, for each cell of its table."""

    def records(self) -> list[dict[str, Any]]:
        return [asdict(row) for row in self]


@overload
def reproduce(
    table: str, rows: _RowNames = ..., *, list_rows: Literal[True], **options: Any
) -> list[Reported]: ...
@overload
def reproduce(
    table: str, rows: _RowNames = ..., *, list_rows: Literal[False] = ..., **options: Any
) -> Reproduction: ...


@takes(config.REPRODUCE)
def reproduce(
    table: str,
    rows: _RowNames = None,
    *,
    list_rows: bool = False,
    output: Reference | None = None,
    **options: Any,
) -> Reproduction | list[Reported]:
    """Run a paper's table: bnpc (Table 5), bangla-cross (Table 8), or a full English suite.

    `rows` are names or families, such as "bleu,svm". `list_rows` gives the paper's rows, and runs
    none of them. `output` also writes the table, as .csv, .md or .tex.
    """
    choices = []
    for names in several(rows):
        choices += str(names).split(",")
    chosen = chosen_rows(table, choices)
    path = optional_path(output)
    if list_rows and path:
        raise UsageError("--output has no effect with --list, which runs nothing. Leave one out.")
    if list_rows:
        return chosen
    catalogue = open_catalogue(options)
    if path:
        table_format(path)
        require_writable_file(path)
        read = [ModelOptions.of(options).vectors]
        check_outputs({"--output": path}, read, catalogue)
    reproduced = _run_rows(chosen, Config.of(options), ClusterOptions.of(options), catalogue)
    found = Reproduction(reproduced)
    if path and any(row.ours is not None for row in found):
        kind = table_format(path)
        write_text(
            path, WRITERS[kind](reproduction_table(found, chosen[0], for_sheet=kind == "csv"))
        )
        log.info("Wrote %s", path)
    elif path:
        log.warning("No row could be run, so %s was not written.", path)
    return found


def reproduction_table(rows: Sequence[Reproduced], source: Reported, for_sheet: bool) -> Table:
    """A sheet has no room for a note under it, so its rows hold their own."""
    notes = list(dict.fromkeys(row.note for row in rows if row.note))
    names_tasks = for_sheet or len({row.task for row in rows}) > 1
    cells = []
    for row in rows:
        line: dict[str, Value] = {"row": row.name}
        if names_tasks:
            line |= {"trained on": trained_on(row.train_on), "tested on": row.task}
        line |= {
            "paper": points(row.paper),
            "ours": "not run" if row.ours is None else points(row.ours),
            "difference": change(row.difference),
            "95% interval": span(row.interval),
        }
        if notes:
            line["note"] = row.note if for_sheet or not row.note else str(notes.index(row.note) + 1)
        cells.append(line)
    note = [
        f"Figures are {metric_title(rows[0].metric)}. The paper's are as reported.",
        source.note,
    ]
    note += [f"({number}) {text}" for number, text in enumerate(notes, 1)]
    title = f"{source.paper}, {source.table}, reproduced"
    return Table.of(title, cells).with_notes(*note)
