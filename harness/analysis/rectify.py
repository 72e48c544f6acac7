"""Writing a rectified copy of any task, with a record of each change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from harness import config
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.derived import Change, apply_changes, find_changes
from harness.data.outputs import check_outputs
from harness.data.split import SPLIT_NAMES, Split
from harness.data.task import Task
from harness.errors import HarnessError
from harness.files import (
    atomic_folder,
    holds_finished_files,
    require_writable_place,
    slug,
    write_text,
)
from harness.formats.writing import write_table
from harness.keywords import takes
from harness.options import Reference, optional_path
from harness.text.parsing import DEFAULT_MODEL, installed_version


class _ChangeRow(NamedTuple):
    """A row of changes.xlsx."""

    split: str
    id: int
    change: str
    sentence1: str
    sentence2: str
    only_in_1: str
    only_in_2: str
    corrected_sentence1: str
    corrected_sentence2: str


_TASK_FILE, _RECORD = "task.yaml", "changes.xlsx"
_CHANGE_COLUMNS = ["index" if name == "id" else name for name in _ChangeRow._fields]


@dataclass(frozen=True)
class Rectification:
    task_file: Path
    record: Path
    # For each split: its paraphrases, and how many of them were kept, corrected and flipped.
    counts: Mapping[str, Mapping[str, int]]


def folder_for(task: Task, folder: Path | None) -> Path:
    return folder or Path(_name_for(task))


def files_in(folder: Path) -> list[Path]:
    """All that rectifying writes or deletes there."""
    names = [_TASK_FILE, _RECORD, *(f"{split}.jsonl" for split in SPLIT_NAMES)]
    return [folder / name for name in names]


def rectify_task(
    task: Task, model: str, folder: Path | None, catalogue: Catalogue, force: bool = False
) -> Rectification:
    folder = folder_for(task, folder)
    if holds_finished_files(folder) and not force:
        raise HarnessError(f"{folder} is not empty. Give --output another folder, or pass --force.")
    if model.startswith("en_") and not task.language.lower().startswith(("en", "und")):
        raise HarnessError(
            f"{task.name} is in '{task.language}', and {model} finds entities only in English. "
            "Name a spaCy model for that language with --spacy-model."
        )
    description = f"{task.name}, rectified with {model} {installed_version(model)}."
    sources = {split: catalogue.split(task.name, split) for split in task.splits}
    require_writable_place(folder)
    changes = {split: find_changes(source, model) for split, source in sources.items()}

    change_rows, counts = [], {}
    with atomic_folder(folder, superseded=files_in(folder), last=_TASK_FILE) as new:
        for split, source in sources.items():
            _write_split(new / f"{split}.jsonl", apply_changes(source, changes[split]))
            change_rows += [_change_row(split, change, source) for change in changes[split]]
            counts[split] = _count(changes[split], source)
        write_table(new / _RECORD, _CHANGE_COLUMNS, change_rows)
        write_text(new / _TASK_FILE, _task_file(task, _name_for(task), description, sources))
    return Rectification(folder / _TASK_FILE, folder / _RECORD, counts)


def _name_for(task: Task) -> str:
    return f"{slug(task.name)[:54]}-rectified"


def _count(changes: Sequence[Change], source: Split) -> dict[str, int]:
    paraphrases = int((source.labels == 1).sum())
    actions = [change.action for change in changes]
    return {
        "paraphrases": paraphrases,
        "kept": paraphrases - len(changes),
        "corrected": actions.count("corrected"),
        "flipped": actions.count("flipped"),
    }


def _task_file(task: Task, name: str, description: str, splits: Mapping[str, Split]) -> str:
    tags_by_split = [set(split.tags) for split in splits.values()]
    shared_tags = sorted(set.intersection(*tags_by_split))
    document = {
        "format": 1,
        "name": name,
        "version": 1,
        "description": description,
        "language": task.language,
        "licence": task.licence,
        "citation": task.citation,
        "metric": task.metric,
        "caution": "Its labels were changed by a rule, and nobody has checked them.",
        **task.recipe_keys,
        "columns": {"group": "group", "tags": [f"tag_{tag}" for tag in shared_tags]},
        "splits": {split: {"file": f"{split}.jsonl"} for split in splits},
    }
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True)


def _write_split(path: Path, split: Split) -> None:
    columns: dict[str, Sequence[object]] = {
        "sentence1": [first for first, _ in split.pairs],
        "sentence2": [second for _, second in split.pairs],
        "label": split.labels.tolist(),
        "group": split.group_names or [],
    }
    for tag, values in split.tags.items():
        columns[f"tag_{tag}"] = values
    write_table(path, list(columns), list(zip(*columns.values(), strict=True)))


def _change_row(split: str, change: Change, source: Split) -> _ChangeRow:
    first, second = source.pairs[change.index]
    return _ChangeRow(
        split=split,
        id=change.index,
        change=change.action,
        sentence1=first,
        sentence2=second,
        only_in_1="; ".join(change.differing[0]),
        only_in_2="; ".join(change.differing[1]),
        corrected_sentence1=change.pairs[0][0] if change.pairs else "",
        corrected_sentence2=change.pairs[1][1] if change.pairs else "",
    )


@takes(config.DATA)
def rectify(
    task: Reference,
    *,
    output: Reference | None = None,
    spacy_model: str = DEFAULT_MODEL,
    force: bool = False,
    **options: Any,
) -> Rectification:
    """Write a task whose paraphrases agree in their named entities, and a record of each change.

    `output` is a folder, ./TASK-rectified by default. `force` replaces its files.
    """
    catalogue = open_catalogue(options)
    source = catalogue.one_sample(catalogue.resolve(task).name)
    folder = folder_for(source, optional_path(output))
    check_outputs({"--output": files_in(folder)}, catalogue=catalogue)
    return rectify_task(source, spacy_model, folder, catalogue, force)
