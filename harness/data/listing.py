"""`harness tasks` and `load_task`: listing, downloading, exporting and loading tasks."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from harness import config
from harness.config import RunOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.checks import follow_a_pattern
from harness.data.download import download_all
from harness.data.outputs import check_outputs
from harness.data.roles import LABEL_NAMES
from harness.data.sampling import record_path
from harness.data.split import SPLIT_NAMES, Split
from harness.data.suite import Suite, bundled_suites
from harness.data.task import Task as Task
from harness.data.task import reading_keys
from harness.display import Tabular
from harness.errors import HarnessError, UsageError, quoted
from harness.files import require_writable_file, write_text
from harness.formats.writing import write_table
from harness.keywords import takes
from harness.options import Reference, optional_path
from harness.text.languages import language_name, language_names

log = logging.getLogger(__name__)


_MORE_LANGUAGES = "More languages"
_DERIVED = "Made from another task"
_BUNDLED = "Bundled, with nothing to download"

_HEADING = """\
# Fill in the language, the licence and the citation. Give this file to --task.
# After a change to the data, raise the version, so that old scores are not taken for new ones.
"""


@dataclass(frozen=True, repr=False)
class TaskListing(Tabular):
    tasks: Sequence[Task]
    suites: Sequence[Suite]

    def records(self) -> list[dict[str, Any]]:
        return [_facts(task) for task in self.tasks]

    def groups(self) -> dict[str, list[Task]]:
        """By title: each language that has several corpora, and then the other kinds of task."""
        corpora = Counter(task.language_name for task in self.tasks if not _is_made_here(task))
        groups: dict[str, list[Task]] = {}
        for task in sorted(self.tasks, key=lambda task: (task.language_name, task.name)):
            groups.setdefault(_group(task, corpora), []).append(task)
        last = [title for title in (_MORE_LANGUAGES, _DERIVED, _BUNDLED) if title in groups]
        return {title: groups[title] for title in [*sorted(groups.keys() - last), *last]}

    def _summary(self) -> Any:
        return self.to_dataframe()[["name", "language_name", "metric", "licence", "description"]]


def _is_made_here(task: Task) -> bool:
    return bool(task.templates or task.derived)


def _group(task: Task, corpora_by_language: Counter[str]) -> str:
    language = task.language_name
    if _is_made_here(task):
        return _BUNDLED if task.templates else _DERIVED
    if corpora_by_language[language] == 1 and len(corpora_by_language) > 1:
        return _MORE_LANGUAGES
    return language if "train" in task.splits else f"{language}, only for testing"


def _facts(task: Task) -> dict[str, Any]:
    return {
        "name": task.name,
        "version": task.version,
        "description": task.description,
        "caution": task.caution,
        "language": task.language,
        "language_name": task.language_name,
        "licence": task.licence,
        "licence_note": task.licence_note,
        "citation": task.citation,
        "homepage": task.homepage,
        "metric": task.metric,
        "ranked": task.ranked,
        "samples": task.samples,
        "pairs": {split: source.pairs for split, source in task.splits.items()},
        "recipe": task.recipe.settings,
        "uses_standard_recipe": not task.keeps_recipe,
    }


@takes(config.TASKS)
def tasks(
    name: Reference | None = None,
    *,
    language: str | None = None,
    download: bool = False,
    export: Reference | None = None,
    hide_labels: bool = False,
    output: Reference | None = None,
    **options: Any,
) -> TaskListing:
    """Every task and suite, or the one that is named.

    `language`, a code or a name, keeps the tasks in that language. `download` fetches their
    files. `export` writes one task's `split` as a table, without its labels if `hide_labels`.
    `output` writes the task file of a folder or a data file.
    """
    catalogue = open_catalogue(options)
    suite = bundled_suites().get(str(name).lower()) if name else None
    references: Sequence[Reference]
    if suite:
        references, suites = [*suite.tasks, *suite.transfer_tasks], [suite]
    elif name:
        references, suites = [name], []
    else:
        references, suites = catalogue.names(), list(bundled_suites().values())
    chosen = [catalogue.resolve(reference) for reference in references]
    table, task_file = optional_path(export), optional_path(output)
    if (table or task_file) and suites:
        raise UsageError("--export and --output need the name of one task.")
    if hide_labels and not table:
        raise UsageError(
            "--hide-labels changes what --export writes. Add --export, or leave it out."
        )
    split = RunOptions.of(options).split
    if split != "test" and not table:
        raise UsageError("--split chooses what --export writes. Add --export, or leave it out.")
    is_one_task = not suites
    if language is not None:
        if is_one_task:
            raise UsageError("--language chooses among several tasks. Leave it out, or the task.")
        chosen = _in_language(chosen, language)
        names = {task.name for task in chosen}
        suites = [one for one in suites if names.intersection(one.tasks)]
    written = files_to_write(chosen[0], task_file) if task_file else None
    check_outputs({"--export": table, "--output": written}, catalogue=catalogue)
    if download:
        files = []
        for task in chosen:
            files += catalogue.pinned_files(task.name)
        download_all(files, catalogue.locations)
    if task_file:
        write_task_file(chosen[0], task_file, catalogue)
        log.info("Wrote %s", task_file)
    if table:
        _export(catalogue.split(chosen[0].name, split), table, hide_labels)
    elif is_one_task:
        chosen = [_with_counts(task, catalogue) for task in chosen]
    return TaskListing(chosen, suites)


def _in_language(tasks: Sequence[Task], language: str) -> list[Task]:
    wanted = {name.casefold() for name in language_names(language)}
    chosen, known = [], set()
    for task in tasks:
        names = language_names(task.language)
        known.update(names)
        if wanted.intersection(map(str.casefold, names)):
            chosen.append(task)
    if not chosen:
        raise HarnessError(
            f"None of these tasks is in {quoted(language_name(language) or language)}. Give "
            f"--language the name or the code of one of: {', '.join(sorted(known))}."
        )
    return chosen


def _export(split: Split, path: Path, hide_labels: bool) -> None:
    records = split.records()
    header = [name for name in records[0] if not (hide_labels and name == "label")]
    write_table(path, header, [list(map(record.get, header)) for record in records])
    log.info("Wrote %s", path)
    if hide_labels and follow_a_pattern(split.labels):
        log.warning(
            "The order of these pairs gives their labels away. `harness challenge create` "
            "shuffles them."
        )


def _with_counts(task: Task, catalogue: Catalogue) -> Task:
    """A user's own files are counted. Nothing is downloaded for it."""
    splits = dict(task.splits)
    for name, source in task.splits.items():
        if source.pairs is None and task.is_own_file(name) and not task.negatives_from:
            split = catalogue.split(task.sample_names[0], name)
            splits[name] = source.replace(pairs=len(split))
    return task.replace(splits=splits)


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


@dataclass(frozen=True, repr=False)
class LoadedTask(Tabular):
    """`task["test"]` is a split, which is fetched when it is first asked for."""

    definition: Task
    catalogue: Catalogue

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def splits(self) -> list[str]:
        return [name for name in SPLIT_NAMES if name in self.definition.splits]

    def __getitem__(self, split: str) -> Split:
        return self.catalogue.split(self.name, split)

    def records(self) -> list[dict[str, Any]]:
        records = []
        for name in self.splits:
            records += [{"split": name, **record} for record in self[name].records()]
        return records

    def to_datasets(self, splits: Sequence[str] = ()) -> Any:
        """A `datasets.DatasetDict` with index, sentence1, sentence2 and label."""
        import datasets

        label = datasets.ClassLabel(names=list(LABEL_NAMES.values()))
        by_split = datasets.DatasetDict()
        for name in splits or self.splits:
            dataset = datasets.Dataset.from_list(self[name].records())
            by_split[name] = dataset.cast_column("label", label)
        return by_split

    def _summary(self) -> Any:
        import pandas

        task = self.definition
        facts = {"language": task.language, "metric": task.metric, "licence": task.licence}
        return pandas.DataFrame(
            {"task": self.name, "split": name, "pairs": self._size(name), **facts}
            for name in self.splits
        )

    def _size(self, split: str) -> int:
        """As the task file states it, if it does, so that printing a task downloads nothing."""
        return self.definition.splits[split].pairs or len(self[split])


@takes(config.DATA)
def load_task(task: Reference = "bnpc", **options: Any) -> LoadedTask:
    """A task by its name, YAML file, folder or data file. `columns` is "FIRST,SECOND,LABEL"."""
    catalogue = open_catalogue(options)
    return LoadedTask(catalogue.one_sample(catalogue.resolve(task).name), catalogue)
