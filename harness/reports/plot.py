"""`harness plot`: figures for a paper."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness import config
from harness.config import PLOT_KINDS, PlotOptions
from harness.data.outputs import check_outputs
from harness.data.suite import Suite
from harness.errors import UsageError, quoted, suggest
from harness.files import atomic_writer, require_writable_file
from harness.keywords import takes
from harness.options import Keywords, Reference, References, refuse_unused, several
from harness.reports.request import Request, given_flags
from harness.results.evaluation import Entries, Evaluation, several_entries

log = logging.getLogger(__name__)


_SUFFIXES = (".pdf", ".svg", ".png")
_ROWS = ("all", "top", "no_reported", "train_on")
# The options that each kind has no use for.
_UNUSED = {
    "scores": ("measure",),
    "matrix": ("measure",),
    "curve": ("measure", *_ROWS),
    "pr": ("measure", "metric", "no_reported"),
    "calibration": ("measure", "metric", "no_reported"),
    "overlap": ("metric", "board", *_ROWS),
}


@takes(config.PLOT)
def plot(
    kind: str,
    entries: Entries = None,
    task: References = None,
    *,
    suite: References = None,
    output: Reference | None = None,
    **options: Any,
) -> Any:
    """A figure: scores, matrix, curve, pr, calibration or overlap. It gives the Altair chart.

    `entries` are as for `export`; for overlap, they are tasks. `output` writes the figure at the
    size of an ACL column or page, as .pdf, .svg or .png.
    """
    if kind not in PLOT_KINDS:
        raise UsageError(f"There is no kind of plot {quoted(kind)}. {suggest(kind, PLOT_KINDS)}")
    _refuse_unused(kind, options)
    path, sources = _figure_path(output), several_entries(entries)
    if kind == "overlap":
        task, sources = [*_as_tasks(sources), *several(task)], []
    request = Request.of(sources, task, suite, options)
    _require_subjects(kind, request)
    inputs = [*sources, *several(suite), request.on_disk]
    check_outputs({"--output": path}, inputs, request.catalogue)

    # Only now, so that a refusal does not wait for Altair.
    from harness.reports.charts import figures
    from harness.reports.charts.style import printed

    chosen, catalogue, split = PlotOptions.of(options), request.catalogue, request.split
    if kind == "overlap":
        measures = chosen.measure or ["overlap"]
        figure = figures.of_overlap(request.tasks, split, measures, catalogue, chosen.width)
    elif kind == "curve":
        tasks, metric = request.tasks, request.filters.metric
        curves = figures.curves_of(request.submissions(), tasks, split, metric, catalogue)
        figure = figures.of_curves(curves, chosen.width)
    else:
        (table,) = request.tables()
        figure = figures.of_table(kind, table, request, chosen.width)
    if path:
        content = printed(figure, path.suffix.lower())
        with atomic_writer(path) as stream:
            stream.write(content)
        log.info("Wrote %s: %s.", path, figure.subject)
    return figure.chart


def _refuse_unused(kind: str, options: Keywords) -> None:
    given = given_flags(options, PlotOptions)
    refuse_unused([name for name in _UNUSED[kind] if name in given], f"on the {kind} plot")


def _figure_path(output: Reference | None) -> Path | None:
    if output is None:
        return None
    path = Path(output)
    if path.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"End --output in one of {', '.join(_SUFFIXES)}.")
    require_writable_file(path)
    return path


def _as_tasks(sources: Sequence[Reference | Evaluation]) -> list[Reference]:
    tasks = [source for source in sources if not isinstance(source, Evaluation)]
    if len(tasks) < len(sources):
        raise UsageError("The overlap plot is of tasks, and not of evaluations.")
    return tasks


def _require_subjects(kind: str, request: Request) -> None:
    subjects = request.subjects
    has_suite = any(isinstance(subject, Suite) for subject in subjects)
    if kind == "overlap":
        if not subjects:
            raise UsageError("Name the tasks whose overlap to plot, or give --suite.")
    elif len(subjects) > 1:
        raise UsageError(f"The {kind} plot is of one table. Give one --task or --suite.")
    elif kind == "matrix" and not has_suite:
        raise UsageError("The matrix plot is of a suite. Give --suite.")
    elif kind in ("curve", "pr", "calibration") and has_suite:
        raise UsageError(f"The {kind} plot is of one task. Give --task in place of --suite.")
    elif kind == "curve" and (not request.sources or request.figures()):
        raise UsageError("Name the files that `harness evaluate --train-size` wrote.")
