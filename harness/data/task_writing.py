"""Writing the task file of a corpus that was read with flags, for its owner to edit."""

import os
from pathlib import Path

import yaml

from harness.data.catalogue import Catalogue
from harness.data.draw_record import record_path
from harness.data.task import Task, reading_keys
from harness.errors import HarnessError
from harness.files import require_writable_file, write_text

_HEADING = """\
# Fill in the language, the licence and the citation. Give this file to --task.
# After a change to the data, raise the version, so that old scores are not taken for new ones.
"""


def files_to_write(task: Task, path: Path) -> list[Path]:
    """The task file and, where splits are drawn, the record that keeps them as they are."""
    return [path, path.with_suffix(".splits.json")] if task.draw else [path]


def write_task_file(task: Task, path: Path, catalogue: Catalogue) -> None:
    _require_possible(task, path)
    splits = {}
    for name, source in task.splits.items():
        catalogue.split(task.name, name)  # A task file that doesn't load is never written.
        relative = os.path.relpath(task.folder / (source.file or ""), path.resolve().parent)
        splits[name] = {"file": Path(relative).as_posix()}
    document = {
        "format": 1,
        "name": task.name,
        "version": task.version,
        "description": task.description,
        "language": task.language,
        "licence": task.licence,
        "citation": task.citation,
        "metric": task.metric,
        **reading_keys(task.columns),
        "splits": splits,
    }
    if task.draw:
        _, record = files_to_write(task, path)
        document["draw"] = {"shares": {**task.draw.shares}, "record": record.name}
        cached = record_path(task, task.draw, catalogue.locations)
        if cached.is_file():
            write_text(record, cached.read_text())
    text = yaml.safe_dump(document, sort_keys=False, default_flow_style=None, allow_unicode=True)
    write_text(path, _HEADING + text)


def _require_possible(task: Task, path: Path) -> None:
    if task.file:
        raise HarnessError(f"{task.name} already has a task file. Copy {task.file}, and edit that.")
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise HarnessError(f"A task file is YAML. End {path} in .yaml, or use --export for pairs.")
    for file in files_to_write(task, path):
        require_writable_file(file)
        if file.exists():
            raise HarnessError(f"{file} exists, and may be edited. Delete it, or change --output.")
