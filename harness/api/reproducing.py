"""Running a paper's table."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Literal, overload

from harness import config
from harness.api.arguments import open_catalogue
from harness.api.keywords import takes
from harness.api.outputs import check_outputs
from harness.boards.reported import Reported
from harness.config import ClusterOptions, Config, ModelOptions
from harness.display import Tabular
from harness.errors import UsageError
from harness.files import require_writable_file, write_text
from harness.options import Reference, optional_path, several
from harness.reports.formats import FORMATS, table_format
from harness.reports.paper.reproduced import reproduction_grid
from harness.runs import reproduction
from harness.runs.reproduction import Reproduced

log = logging.getLogger(__name__)

Rows = str | Sequence[str] | None


class Reproduction(Tabular, list[Reproduced]):
    """The paper's figure and ours, for each cell of its table."""

    def records(self) -> list[dict[str, Any]]:
        return [asdict(row) for row in self]


@overload
def reproduce(
    table: str, rows: Rows = ..., *, list_rows: Literal[True], **options: Any
) -> list[Reported]: ...
@overload
def reproduce(
    table: str, rows: Rows = ..., *, list_rows: Literal[False] = ..., **options: Any
) -> Reproduction: ...


@takes(config.REPRODUCE)
def reproduce(
    table: str,
    rows: Rows = None,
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
    chosen = reproduction.chosen_rows(table, choices)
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
    reproduced = reproduction.reproduce(
        chosen, Config.of(options), ClusterOptions.of(options), catalogue
    )
    found = Reproduction(reproduced)
    if path and any(row.ours is not None for row in found):
        kind = table_format(path)
        write_text(
            path, FORMATS[kind](reproduction_grid(found, chosen[0], for_sheet=kind == "csv"))
        )
        log.info("Wrote %s", path)
    elif path:
        log.warning("No row could be run, so %s was not written.", path)
    return found
