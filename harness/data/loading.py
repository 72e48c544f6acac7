"""From a task's definition to one of its splits."""

from pathlib import Path

from harness.data import templates
from harness.data.columns import read_split
from harness.data.documents import MEGABYTE, read_bytes
from harness.data.download import fetch
from harness.data.split import Split
from harness.data.tables import Table, read_table, table_from_json
from harness.data.task import Task
from harness.errors import HarnessError
from harness.locations import Locations

MAX_DATA_BYTES = 2048 * MEGABYTE


def load_split(task: Task, name: str, locations: Locations) -> Split:
    source = task.source(name)
    table = load_table(task, source.file, locations) if source.file else _generate(task, name)
    split = read_split(table, task.columns)
    found = {"pairs": len(split), "positives": int((split.labels == 1).sum())}
    for count, expected in (("pairs", source.pairs), ("positives", source.positives)):
        if expected is not None and found[count] != expected:
            raise HarnessError(
                f"The {name} split of {task.name} has {found[count]:,} {count}, and its task file "
                f"expects {expected:,}. Restore {table.source}, or correct the task file and raise "
                "its version."
            )
    return split


def locate(task: Task, file: str, locations: Locations) -> Path:
    return fetch(task.files[file], locations) if file in task.files else task.folder / file


def load_table(task: Task, file: str, locations: Locations) -> Table:
    path = locate(task, file, locations)
    return read_table(read_bytes(path, MAX_DATA_BYTES), str(path), task.literal_tabs)


def _generate(task: Task, name: str) -> Table:
    try:
        rows = templates.generate([task.folder / file for file in task.templates], name)
    except (OSError, ValueError) as error:
        raise HarnessError(f"The templates of {task.name} need mending: {error}") from error
    return table_from_json(rows, "its templates")
