"""Tables for a paper, a static page or a model card."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import config
from harness.api.arguments import Entries, several_entries
from harness.api.keywords import takes
from harness.api.outputs import check_outputs
from harness.api.paper_tables import Request, given_flags
from harness.config import ExportOptions
from harness.data.suite import Suite, bundled_suites
from harness.errors import HarnessError, UsageError
from harness.files import require_writable_file, write_text
from harness.options import Keywords, Reference, References, optional_path, refuse_unread, several
from harness.reports.exporting import layout_text
from harness.reports.formats import SUFFIXES
from harness.reports.model_card import model_index
from harness.reports.static_site import static_site

log = logging.getLogger(__name__)

_FORMATS_BY_SUFFIX = {**SUFFIXES, ".html": "html", ".yaml": "model-card", ".yml": "model-card"}
# The flags that a format or a layout has no use for.
_UNREAD = {
    "html": ("layout", "split"),
    "model-card": ("layout", "split", "metric", "all", "top", "train_on"),
    "slices": ("metric",),
}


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
    _refuse_unread(kind, chosen.layout, options)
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


def _refuse_unread(kind: str, layout: str, options: Keywords) -> None:
    given = given_flags(options, ExportOptions)
    for choice, where in ((kind, f"with --format {kind}"), (layout, f"with --layout {layout}")):
        refuse_unread([name for name in _UNREAD.get(choice, ()) if name in given], where)


def _model_card(request: Request) -> str:
    """With tasks or suites, of the results on those."""
    entries = request.leaderboard().entries if len(request.sources) == 1 else []
    if not entries:
        raise UsageError("A model card is for one entry or submission file.")
    entry, tasks = entries[0], request.tasks
    results = [result for result in entry.results if not tasks or result.task in tasks]
    if not results:
        raise HarnessError(f"The entry has no run on {', '.join(tasks)}.")
    return model_index(replace(entry, results=results), request.catalogue)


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
    return "\n".join(layout_text(table, layout, kind) for table in request.tables())
