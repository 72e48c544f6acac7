"""`harness export`: tables for a paper, a static page, or a model card."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from harness import config
from harness.boards.entries import Entry
from harness.boards.standings import Standing
from harness.config import ExportOptions
from harness.data.catalogue import Catalogue
from harness.data.outputs import check_outputs
from harness.data.suite import Suite, bundled_suites
from harness.data.task import Task
from harness.display import metric_title, trained_on
from harness.errors import HarnessError, UsageError
from harness.files import require_writable_file, slug, write_text
from harness.keywords import takes
from harness.options import Keywords, Reference, References, optional_path, refuse_unused, several
from harness.reports.layouts import Layouts
from harness.reports.ranking import ranking_table, table_text
from harness.reports.request import Request, given_flags
from harness.reports.static_site import static_site
from harness.reports.writers import SUFFIXES
from harness.results.evaluation import Entries, several_entries
from harness.results.scores import Result
from harness.submission.cells import runs_behind
from harness.submission.warnings import RunWarning, find_warnings, kinds_in_words, sentences

log = logging.getLogger(__name__)


_FORMATS_BY_SUFFIX = {**SUFFIXES, ".html": "html", ".yaml": "model-card", ".yml": "model-card"}
# The flags that a format or a layout has no use for.
_UNUSED = {
    "html": ("layout", "split"),
    "model-card": ("layout", "split", "metric", "all", "top", "train_on"),
    "slices": ("metric",),
}

# The Hub refuses a card whose `dataset.type` is anything else.
_HUB_ID = re.compile(r"(?:[\w-]+/)?[\w.-]+", re.ASCII)
_HUB_FILE = re.compile(
    r"https://huggingface\.co/datasets/(?P<type>[\w-]+/[\w.-]+)/resolve/(?P<revision>\w+)/"
    r"(?P<config>[\w-]+)/(?P<split>\w+)-\d+-of-\d+\.parquet"
)
# Bundled tasks that are read from elsewhere, and whose splits hold the same pairs as these.
_ALSO_ON_THE_HUB = {"mrpc": {"type": "nyu-mll/glue", "config": "mrpc"}}


@takes(config.EXPORT)
def export(
    entries: Entries = None,
    task: References = None,
    *,
    suite: References = None,
    output: Reference | None = None,
    **options: Any,
) -> str:
    """Tables, a static page of the whole board, or a model card's model-index block, as text.

    `entries` are files, entries' names, papers' rows or evaluations, which are ranked among
    themselves in place of the board. `output` also writes the text, and its suffix is the default
    `format`.
    """
    chosen, path = ExportOptions.of(options), optional_path(output)
    sources, kind = several_entries(entries), chosen.format or _format_of(path)
    _refuse_unused(kind, chosen.layout, options)
    if path:
        require_writable_file(path)
    request = Request.of(sources, task, suite, options)
    check_outputs(
        {"--output": path}, [*sources, *several(suite), request.on_disk], request.catalogue
    )
    if kind == "model-card":
        text = _model_card(request)
    elif kind == "html":
        text = _static_site(request)
    else:
        text = _tables(request, chosen.layout, kind)
    if path:
        write_text(path, text)
        log.info("Wrote %s", path)
    return text


def _format_of(output: Path | None) -> str:
    if output is None:
        return "markdown"
    if output.suffix.lower() not in _FORMATS_BY_SUFFIX:
        raise UsageError(f"Give --format, or end --output in {', '.join(_FORMATS_BY_SUFFIX)}.")
    return _FORMATS_BY_SUFFIX[output.suffix.lower()]


def _refuse_unused(kind: str, layout: str, options: Keywords) -> None:
    given = given_flags(options, ExportOptions)
    for choice, where in ((kind, f"with --format {kind}"), (layout, f"with --layout {layout}")):
        refuse_unused([name for name in _UNUSED.get(choice, ()) if name in given], where)


def _model_card(request: Request) -> str:
    """With tasks or suites, of the results on those."""
    board = request.leaderboard() if len(request.sources) == 1 else None
    if not board or not board.entries:
        raise UsageError("A model card is for one entry or submission file.")
    entry, catalogue = board.entries[0], request.catalogue
    named = [subject for subject in request.subjects if isinstance(subject, str)]
    blocks = []
    for suite in (subject for subject in request.subjects if isinstance(subject, Suite)):
        for row in replace(board, known_suites={suite.name: suite}).unranked(suite.name).rows:
            blocks += _headline(row, suite)
            cells = dict.fromkeys(row.cells.values())
            blocks += [
                _result(entry.result_of(one), suite.metric, entry, catalogue) for one in cells
            ]
    for result in entry.results:
        if result.task in named or not request.subjects:
            blocks.append(_result(result, result.main_metric, entry, catalogue))
    if not blocks:
        raise HarnessError(f"The entry has no run on {', '.join(request.tasks)}.")
    card = {"model-index": [{"name": entry.submission.name, "results": blocks}]}
    return yaml.safe_dump(card, sort_keys=False, allow_unicode=True, width=1000)


def _static_site(request: Request) -> str:
    names = []
    for subject in request.subjects:
        if isinstance(subject, Suite) and subject.name not in bundled_suites():
            raise UsageError("A site shows only bundled suites. Export your own as a table.")
        names.append(subject if isinstance(subject, str) else subject.name)
    leaderboard = request.leaderboard()
    if not names and not leaderboard.tasks():
        raise HarnessError("The board is empty. Add an entry with `harness submit`.")
    for failure in leaderboard.failures:
        log.warning("%s", failure)
    return static_site(leaderboard, names, request.filters)


def _tables(request: Request, layout: str, kind: str) -> str:
    suites = [subject for subject in request.subjects if isinstance(subject, Suite)]
    if layout == "matrix" and not 0 < len(suites) == len(request.subjects):
        raise UsageError("A matrix is a suite's. Give --suite, and no --task.")
    if layout == "slices" and suites:
        raise UsageError("Slices are a task's. Give --task in place of --suite.")
    if kind == "csv" and len(request.subjects) > 1:
        raise HarnessError("A CSV holds one table. Give one --task or --suite.")
    texts = []
    for standings in request.tables():
        layouts = Layouts(standings, request.catalogue, kind == "csv", request.wants_every_row)
        table = (
            ranking_table(standings, kind) if layout == "ranking" else getattr(layouts, layout)()
        )
        texts.append(table_text(table, standings, kind))
    return "\n".join(texts)


def _headline(row: Standing, suite: Suite) -> list[dict[str, object]]:
    """None where the entry lacks some of the suite."""
    if row.score is None:
        return []
    dataset = {"name": suite.title, "type": f"paraphrase-harness/{slug(suite.name)}"}
    metric = _metric(suite.metric, row.score, f"mean over {suite.name}", row.warnings)
    return [_block({**dataset, "split": "test"}, [metric])]


def _result(result: Result, main: str, entry: Entry, catalogue: Catalogue) -> dict[str, object]:
    runs = runs_behind(result.cell, entry.submission.runs, catalogue)
    warnings = find_warnings(entry.submission, catalogue, runs=runs)
    scores, task = {**result.metrics, result.main_metric: result.score}, catalogue.task(result.task)
    about = f"trained on {trained_on(result.train_on)}"
    shown = [metric for metric in dict.fromkeys([main, "accuracy"]) if metric in scores]
    metrics = [_metric(metric, scores[metric], about, warnings) for metric in shown]
    return _block({"name": task.name, **hub_dataset(task, result.split)}, metrics)


def _metric(
    metric: str, value: float, about: str, warnings: Sequence[RunWarning]
) -> dict[str, object]:
    name = f"{metric_title(metric)}, {about}"
    fields: dict[str, object] = {"type": metric, "name": name, "value": round(value, 4)}
    if warnings:
        # The Hub shows the name beside the figure, and keeps `args`.
        fields["name"] = f"{name} (warning: {', '.join(kinds_in_words(warnings))})"
        fields["args"] = {"warning": " ".join(sentences(warnings))}
    return fields


def _block(dataset: dict[str, str], metrics: list[dict[str, object]]) -> dict[str, object]:
    task = {"type": "text-classification", "name": "Paraphrase identification"}
    return {"task": task, "dataset": dataset, "metrics": metrics}


def hub_dataset(task: Task, split: str) -> dict[str, str]:
    """The dataset's id, and the Hub's own names for the part that was scored."""
    source = task.source(split)
    is_drawn = task.draw is not None and split in task.draw.shares
    if not (is_drawn or task.negatives_from):
        hub = task.hub
        if hub and source.hub_split and not source.file and _HUB_ID.fullmatch(hub.dataset):
            part = hub.model_dump(exclude={"dataset"}, exclude_none=True)
            return {"type": hub.dataset, **part, "split": source.hub_split}
        pinned = task.files.get(source.file or "")
        if pinned and (found := _HUB_FILE.fullmatch(pinned.url)):
            return found.groupdict()
    if task.name in _ALSO_ON_THE_HUB:
        return {**_ALSO_ON_THE_HUB[task.name], "split": split}
    # An id is required. The name alone could be that of other data: the Hub has a `tapaco`.
    return {"type": f"paraphrase-harness/{slug(task.name)}", "split": split}
