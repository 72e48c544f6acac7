"""A task, as its YAML file defines it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.data.columns import Columns
from harness.data.documents import read_yaml
from harness.data.download import PinnedFile
from harness.data.schemas import require_valid
from harness.errors import HarnessError
from harness.recipe import Recipe

FORMAT = 1
SCHEMA = Path(__file__).with_name("task.schema.json")


@dataclass(frozen=True)
class SplitSource:
    # A pinned file's name, or a path from the task's folder.
    file: str | None = None
    pairs: int | None = None
    positives: int | None = None


@dataclass(frozen=True)
class Task:
    name: str
    version: int
    language: str
    licence: str
    citation: str
    metric: str
    splits: Mapping[str, SplitSource]
    folder: Path
    description: str = ""
    homepage: str = ""
    ranked: bool = True
    recipe: Recipe = field(default_factory=Recipe)
    columns: Columns = field(default_factory=Columns)
    literal_tabs: bool = False
    templates: Sequence[str] = ()
    files: Mapping[str, PinnedFile] = field(default_factory=dict)

    def source(self, split: str) -> SplitSource:
        if split not in self.splits:
            raise HarnessError(
                f"The task {self.name} has no {split} split, only {', '.join(self.splits)}. Choose "
                "another with --split, or another task to train on with --train-on."
            )
        return self.splits[split]


def read_task(path: Path) -> Task:
    document = read_yaml(path)
    require_valid(document, SCHEMA, FORMAT, str(path))
    fields: dict[str, Any] = {key: value for key, value in document.items() if key != "format"}
    labels = {str(text): label for text, label in fields.pop("labels", {}).items()}
    fields["columns"] = Columns(**fields.get("columns", {}), labels=labels)
    is_bangla = fields["language"].lower().split("-")[0] in ("bn", "ben", "bangla", "bengali")
    fields["recipe"] = Recipe(**{"normalize": is_bangla, **fields.get("recipe", {})})
    fields["files"] = {
        name: PinnedFile(name, **pin) for name, pin in fields.get("files", {}).items()
    }
    fields["splits"] = {name: SplitSource(**source) for name, source in fields["splits"].items()}
    task = Task(**fields, folder=path.resolve().parent)
    for name, source in task.splits.items():
        if not source.file and not task.templates:
            raise HarnessError(f"{path}: splits.{name} has no `file`. Name the file to read.")
    return task
