"""harness audit"""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from harness.cli import options
from harness.cli.arguments import Arguments
from harness.cli.options import option
from harness.cli.output import print_grid, print_json, say

log = logging.getLogger(__name__)


def audit(
    context: typer.Context,
    names: Annotated[
        list[str], typer.Argument(metavar="TASK...", help="Tasks, suites, or your own data.")
    ],
    html: Annotated[Path | None, option(None, help="Also write one HTML file, with plots.")] = None,
    lemmas: options.Lemmas = None,
    columns: options.Columns = None,
    as_json: options.Json = False,
    data_dir: options.DataDir = None,
    cache_dir: options.CacheDir = None,
) -> None:
    """Check a dataset for repeats, leaks between its splits, and shortcuts.

    Example: harness audit tapaco --html tapaco.html
    """
    from harness.analysis import audit as auditing
    from harness.files import refuse_overwriting, require_writable_file, write_text
    from harness.reports.findings import audit_grids, leakage_grid
    from harness.reports.pages import audit_page

    if html:
        require_writable_file(html)
        for name in names:
            refuse_overwriting(Path(name), html)
    found = auditing.audit(names, Arguments(context).catalogue(), lemmas)
    if html:
        write_text(html, audit_page(found))
        log.info("Wrote %s", html)
    if as_json:
        print_json(asdict(found))
        return
    for task in found.tasks:
        say(task.task)
        for line in (task.findings or [auditing.NOTHING_FOUND]) + task.notes:
            say(f"  {line}")
        say()
        for grid in audit_grids(task):
            print_grid(grid)
    print_grid(leakage_grid("Leakage between tasks", found.between_tasks))
