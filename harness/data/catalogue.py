"""The tasks that a command can name, each read and loaded at most once."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import RLock

import numpy as np
from numpy.typing import NDArray

from harness.config import CorpusOptions, FolderOptions
from harness.data.columns import Columns
from harness.data.download import PinnedFile, is_present
from harness.data.loading import SplitLoader, Tasks, files_for_scoring, files_for_splits
from harness.data.own_data import (
    DATA_SUFFIXES,
    has_ascii_name,
    is_mostly_bangla,
    own_name,
    task_from_data,
)
from harness.data.split import Split, concatenate
from harness.data.task import Task, read_task, without_sample
from harness.errors import DataUnavailableError, HarnessError, Message, quoted, suggest
from harness.formats.documents import MEGABYTE
from harness.locations import Locations, bundled
from harness.options import Keywords, References, several
from harness.recipe import Recipe

# A folder that holds this task file, as a challenge's kit does, is read as the file says.
KIT_FILE = "kit.yaml"
_TASK_SUFFIXES = (".yaml", ".yml")

# A task's name, and a split's.
SplitKey = tuple[str, str]

_BUNDLED_TASKS = bundled("tasks").resolve()
# Either is read in a second or so.
_MOST_PAIRS = 10_000
_MOST_BYTES = 10 * MEGABYTE


class Catalogue:
    def __init__(self, locations: Locations, corpus: CorpusOptions | None = None) -> None:
        """`corpus` says how to read data that comes with no task file."""
        self.locations = locations
        self._corpus = corpus or CorpusOptions()
        self.columns = Columns.from_options(self._corpus)
        self._bundled = {path.stem: path for path in sorted(bundled("tasks").glob("*.yaml"))}
        self._tasks: dict[str, Task] = {}
        self._names_by_path: dict[Path, str] = {}
        self._unnamed_in_ascii: list[str] = []
        self._splits = SplitCache(self, locations)

    def names(self) -> list[str]:
        return sorted({*self._bundled, *self._tasks})

    def task(self, name: str) -> Task:
        """By name alone, so that what a submission says can never open a file."""
        whole = without_sample(name)
        if whole not in self._tasks:
            if whole not in self._bundled:
                cause = f"There is no task {quoted(name)}. {suggest(whole, self.names())}"
                own = "For a task of your own, give its YAML file, folder or data file with --task."
                raise HarnessError(Message(cause, at_terminal=own))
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
        # Reading every task file takes a second, so only those that can be subsets are.
        derived = [name for name, path in self._bundled.items() if b"derived" in path.read_bytes()]
        tasks = map(self.task, derived)
        return {task.name: task.subset_of for task in tasks if task.subset_of}

    @property
    def former_names(self) -> Mapping[str, str]:
        """From what version 0.1.0 called a corpus with no ASCII in its name, to its name now."""
        renamed: dict[str, str] = {}
        for name in self._unnamed_in_ascii:
            former = "entry"
            while former in renamed or former in self.names():
                former = f"own-{former}"
            renamed[former] = name
        return renamed

    def sample_names(self, tasks: Sequence[str]) -> list[str]:
        names = []
        for task in tasks:
            names += self.task(task).sample_names
        return names

    def one_sample(self, name: str) -> Task:
        task = self.task(name)
        if task.samples > 1:
            raise HarnessError(f"{name} has {task.samples} samples. {_choose_a_sample(task)}")
        return task

    def resolve(self, reference: str | Path) -> Task:
        """What the user typed: a name, or their own task, which can be named from then on."""
        name, path = str(reference).lower(), Path(reference).expanduser()
        is_sample = name.partition("/")[2].isdigit() and not path.exists()
        is_name = isinstance(reference, str) and (name in self.names() or is_sample)
        is_path = path.exists() or name.endswith(_TASK_SUFFIXES + DATA_SUFFIXES)
        if is_name or not is_path:
            return self.task(name)
        if (path / KIT_FILE).is_file():
            return self.resolve(path / KIT_FILE)
        if (path / "suite.yaml").is_file() and any(path.glob(f"*/{KIT_FILE}")):
            suite = path / "suite.yaml"
            raise HarnessError(f"{path} is a kit of several tasks. Give --suite {suite}.")
        if path.resolve() not in self._names_by_path:
            add = self._add_task_file if name.endswith(_TASK_SUFFIXES) else self._add_data
            self._names_by_path[path.resolve()] = add(path)
        return self.task(self._names_by_path[path.resolve()])

    def split(self, task: str, split: str) -> Split:
        return self._splits.split(task, split)

    def joint_groups(self, splits: Sequence[tuple[str, str]]) -> list[NDArray[np.int64]]:
        """Each split's groups in one numbering, since splits can share sentences."""
        return self._splits.joint_groups(splits)

    def pinned_files(self, name: str, splits: Sequence[str] | None = None) -> list[PinnedFile]:
        """The files that these splits are made from; by default, all that the task can need."""
        return files_for_splits(self.task(name), splits, self)

    def absent_files(self, name: str, splits: Sequence[str]) -> list[PinnedFile]:
        """What would have to be downloaded to score runs on these splits, in all samples."""
        files = files_for_scoring(self.task(name), splits, self)
        return [file for file in files if not is_present(file, self.locations)]

    def _add_task_file(self, path: Path) -> str:
        task = read_task(path)
        if task.name in self.names() and self.task(task.name) != task:
            raise HarnessError(
                f"{path} names its task '{task.name}', and another task has that name. Change "
                "its `name`, so that their scores can't be confused."
            )
        return self._tasks.setdefault(task.name, task).name

    def _add_data(self, path: Path) -> str:
        name = own_name(path)
        while name in self.names():
            name = f"own-{name}"
        task = self._tasks[name] = task_from_data(path, name, self._corpus)
        if not has_ascii_name(path):
            self._unnamed_in_ascii.append(name)
        last_split = list(task.splits)[-1]
        if is_mostly_bangla(self.split(name, last_split).pairs):
            self._tasks[name] = task.replace(language="bn", recipe=Recipe(normalize=True))
        return name


def _choose_a_sample(task: Task) -> str:
    return f"Choose from: {', '.join(task.sample_names)}."


def open_catalogue(
    options: Keywords, tasks: References = None, sources: Sequence[object] = ()
) -> Catalogue:
    """It knows `tasks` by their names, so submissions and boards can name the user's own.

    An evaluation among `sources` gives its catalogue, which knows the tasks that it was scored on.
    """
    catalogue = next((one.catalogue for one in sources if hasattr(one, "catalogue")), None)
    if catalogue is None:
        folders = FolderOptions.of(options)
        corpus = CorpusOptions.of(options)
        catalogue = Catalogue(Locations.resolve(folders.data_dir, folders.cache_dir), corpus)
    for task in several(tasks):
        catalogue.resolve(task)
    return catalogue


class SplitCache:
    def __init__(self, tasks: Tasks, locations: Locations) -> None:
        self._tasks, self._locations = tasks, locations
        # The app's visitors share one cache.
        self._lock = RLock()
        self._loaders: dict[str, SplitLoader] = {}
        self._loading: set[SplitKey] = set()
        self._splits: dict[SplitKey, Split] = {}
        # Remembered, so that each of a board's entries doesn't wait for the same host.
        self._failures: dict[SplitKey, str] = {}
        self._joint_groups: dict[tuple[SplitKey, ...], list[NDArray[np.int64]]] = {}

    def split(self, task: str, split: str) -> Split:
        key = (task, split)
        with self._lock:
            if key in self._failures:
                raise DataUnavailableError(self._failures[key])
            if key not in self._splits:
                self._splits[key] = self._load(task, split)
            return self._splits[key]

    def _load(self, task: str, split: str) -> Split:
        key = (task, split)
        if key in self._loading:
            raise HarnessError(f"The task {task} is built from itself. Name another task in it.")
        if task not in self._loaders:
            definition = self._tasks.one_sample(task)
            self._loaders[task] = SplitLoader(definition, self._locations, self._tasks)
        self._loading.add(key)
        try:
            return self._loaders[task].load(split)
        except DataUnavailableError as error:
            self._failures[key] = error.message
            raise
        finally:
            self._loading.remove(key)

    def joint_groups(self, splits: Sequence[SplitKey]) -> list[NDArray[np.int64]]:
        key = tuple(splits)
        if key not in self._joint_groups:
            loaded = [self._tasks.split(task, split) for task, split in splits]
            ends = np.cumsum([len(split) for split in loaded])
            self._joint_groups[key] = np.split(concatenate(loaded).groups, ends[:-1])
        return self._joint_groups[key]


def is_published(task: str, catalogue: Catalogue) -> bool:
    """Whether it is a bundled task of files with checksums, whose data follows from its version."""
    definition = catalogue.task(task)
    source = catalogue.task(definition.derived.source) if definition.derived else definition
    return definition.folder == _BUNDLED_TASKS and bool(source.files)


def split_if_present(task: str, split: str, catalogue: Catalogue) -> Split | None:
    """None if it needs a download."""
    return None if catalogue.absent_files(task, [split]) else catalogue.split(task, split)


def quick_split(task: str, split: str, catalogue: Catalogue) -> Split | None:
    """None also if it is large, takes long to make, or can't be read."""
    try:
        is_quick = _is_quick(catalogue.task(task), split, catalogue)
        return split_if_present(task, split, catalogue) if is_quick else None
    except HarnessError:
        return None


def _is_quick(task: Task, split: str, catalogue: Catalogue) -> bool:
    source = task.source(split)
    if task.derived:
        is_sample = task.subset_of not in (None, task.name)
        return is_sample and _is_quick(catalogue.task(task.derived.source), split, catalogue)
    if source.file is None:
        return bool(task.templates)
    if source.file in task.files:
        size = source.rows or source.pairs
        # A drawn split's size says nothing of the file that it is cut from.
        is_drawn = task.draw is not None and split in task.draw.shares
        return size is not None and size <= _MOST_PAIRS and not is_drawn
    path = task.folder / source.file
    return path.is_file() and path.stat().st_size <= _MOST_BYTES
