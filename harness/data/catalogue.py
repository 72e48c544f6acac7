"""The tasks that a command can name, each read and loaded at most once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import RLock

import numpy as np
from numpy.typing import NDArray

from harness.data.columns import Columns
from harness.data.download import PinnedFile, is_present
from harness.data.loading import SplitLoader
from harness.data.own_data import DATA_SUFFIXES, is_mostly_bangla, task_from_data
from harness.data.split import Split, concatenate
from harness.data.task import Task, read_task, without_sample
from harness.errors import DataUnavailableError, HarnessError, quoted, suggest
from harness.files import slug
from harness.locations import Locations, bundled
from harness.recipe import Recipe


class Catalogue:
    def __init__(self, locations: Locations, columns: Columns | None = None) -> None:
        """`columns` names the columns of data that comes with no task file."""
        self.locations = locations
        self.columns = columns or Columns()
        self._bundled = {path.stem: path for path in sorted(bundled("tasks").glob("*.yaml"))}
        self._tasks: dict[str, Task] = {}
        self._resolved: dict[Path, str] = {}
        self._loaders: dict[str, SplitLoader] = {}
        self._splits: dict[tuple[str, str], Split] = {}
        self._unavailable: dict[tuple[str, str], str] = {}
        self._lock = RLock()
        self._loading: set[tuple[str, str]] = set()
        self._joint_groups: dict[tuple[tuple[str, str], ...], list[NDArray[np.int64]]] = {}

    def names(self) -> list[str]:
        return sorted({*self._bundled, *self._tasks})

    def task(self, name: str) -> Task:
        """By name alone, so that what a submission says can never open a file."""
        whole = without_sample(name)
        if whole not in self._tasks:
            if whole not in self._bundled:
                raise HarnessError(
                    f"There is no task {quoted(name)}. {suggest(whole, self.names())} For a task "
                    "of your own, give its YAML file, folder or data file with --task."
                )
            self._tasks[whole] = read_task(self._bundled[whole])
        task = self._tasks[whole]
        if name == whole:
            return task
        if name not in task.sample_names:
            raise HarnessError(f"There is no task {quoted(name)}. {_choose_a_sample(task)}")
        return task.sample(name)

    @cached_property
    def subsets(self) -> Mapping[str, str]:
        """From each bundled task that is part of another, such as bnpc-human, to that other."""
        tasks = map(self.task, self._bundled)
        return {task.name: task.subset_of for task in tasks if task.subset_of}

    def sample_names(self, tasks: Sequence[str]) -> list[str]:
        return [sample for task in tasks for sample in self.task(task).sample_names]

    def one_sample(self, name: str) -> Task:
        task = self.task(name)
        if task.samples > 1:
            raise HarnessError(f"{name} has {task.samples} samples. {_choose_a_sample(task)}")
        return task

    def resolve(self, reference: str | Path) -> Task:
        """What the user typed: a name, or their own task, which can be named from then on."""
        name, path = str(reference).lower(), Path(reference).expanduser()
        is_name = isinstance(reference, str) and (
            name in self.names() or (name.partition("/")[2].isdigit() and not path.exists())
        )
        if is_name or not (path.exists() or name.endswith((".yaml", ".yml", *DATA_SUFFIXES))):
            return self.task(name)
        if path.resolve() not in self._resolved:
            add = self._add_task_file if name.endswith((".yaml", ".yml")) else self._add_data
            self._resolved[path.resolve()] = add(path)
        return self.task(self._resolved[path.resolve()])

    def split(self, task: str, split: str) -> Split:
        # The app's visitors share one catalogue.
        with self._lock:
            return self._split(task, split)

    def _split(self, task: str, split: str) -> Split:
        key = (task, split)
        if key in self._unavailable:
            raise DataUnavailableError(self._unavailable[key])
        if key not in self._splits:
            if key in self._loading:
                raise HarnessError(
                    f"The task {task} is built from itself. Name another task in it."
                )
            if task not in self._loaders:
                self._loaders[task] = SplitLoader(self.one_sample(task), self.locations, self)
            self._loading.add(key)
            try:
                self._splits[key] = self._loaders[task].load(split)
            except DataUnavailableError as error:
                # Remembered, so that each of a board's entries doesn't wait for the same host.
                self._unavailable[key] = str(error)
                raise
            finally:
                self._loading.remove(key)
        return self._splits[key]

    def pinned_files(self, name: str, splits: Sequence[str] | None = None) -> list[PinnedFile]:
        """The files that these splits are made from; by default, all that the task can need."""
        task = self.task(name)
        if task.derived and task.derived.source != name:
            whole = task.derived.method == "controlled"
            source = self.task(task.derived.source)
            return self.pinned_files(
                source.name, list(source.splits if whole else splits or task.splits)
            )
        files = [] if splits else list(task.files.values())
        for split in splits or task.splits:
            held_out = task.held_out if split != "test" else None
            own = (task.source(split).file, held_out and held_out.listed_in)
            files += [task.files[file] for file in own if file and file in task.files]
            borrowed = ((task.negatives_from, split), (held_out and held_out.as_in, "validation"))
            for other, other_split in borrowed:
                if other and other != name:
                    files += self.pinned_files(other, [other_split])
        return list(dict.fromkeys(files))

    def absent_files(self, name: str, splits: Sequence[str]) -> list[PinnedFile]:
        """What would have to be downloaded to score runs on these splits, in all samples."""
        task = self.task(name)
        splits = [split for split in splits if split in task.splits]
        files = [f for sample in task.sample_names for f in self.pinned_files(sample, splits)]
        whole = self.task(task.subset_of or name)
        upstream = [one.file for one in whole.upstream_predictions.values() if one.split in splits]
        files += [whole.files[file] for file in upstream if file in whole.files]
        return [file for file in dict.fromkeys(files) if not is_present(file, self.locations)]

    def joint_groups(self, splits: Sequence[tuple[str, str]]) -> list[NDArray[np.int64]]:
        """Each split's groups in one numbering, since splits can share sentences."""
        key = tuple(splits)
        if key not in self._joint_groups:
            loaded = [self.split(*name) for name in splits]
            ends = np.cumsum([len(split) for split in loaded])
            self._joint_groups[key] = np.split(concatenate(loaded).groups, ends[:-1])
        return self._joint_groups[key]

    def _add_task_file(self, path: Path) -> str:
        task = read_task(path)
        if task.name in self.names() and self.task(task.name) != task:
            raise HarnessError(
                f"{path} names its task '{task.name}', and another task has that name. Change "
                "its `name`, so that their scores can't be confused."
            )
        return self._tasks.setdefault(task.name, task).name

    def _add_data(self, path: Path) -> str:
        name = slug(path.resolve().name if path.is_dir() else path.name.partition(".")[0])
        while name in self.names():
            name = f"own-{name}"
        task = self._tasks[name] = task_from_data(path, name, self.columns)
        if is_mostly_bangla(self.split(name, list(task.splits)[-1]).pairs):
            self._tasks[name] = replace(task, language="bn", recipe=Recipe(normalize=True))
        return name


def _choose_a_sample(task: Task) -> str:
    return f"Choose from: {', '.join(task.sample_names)}."
