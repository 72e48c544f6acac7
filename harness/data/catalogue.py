"""The tasks that a command can name, each read and loaded at most once."""

from pathlib import Path

from harness.data.loading import load_split
from harness.data.split import Split
from harness.data.task import Task, read_task
from harness.errors import HarnessError, quoted, suggest
from harness.locations import Locations, bundled


class Catalogue:
    def __init__(self, locations: Locations) -> None:
        self.locations = locations
        self._bundled = {path.stem: path for path in sorted(bundled("tasks").glob("*.yaml"))}
        self._tasks: dict[str, Task] = {}
        self._splits: dict[tuple[str, str], Split] = {}

    def names(self) -> list[str]:
        return sorted({*self._bundled, *self._tasks})

    def task(self, name: str) -> Task:
        """By name alone, so that what a submission says can never open a file."""
        if name not in self._tasks:
            if name not in self._bundled:
                raise HarnessError(
                    f"There is no task {quoted(name)}. {suggest(name, self.names())} For a task of "
                    "your own, give its YAML file with --task."
                )
            self._tasks[name] = read_task(self._bundled[name])
        return self._tasks[name]

    def resolve(self, reference: str | Path) -> Task:
        """What the user typed: a name, or a task file, which can be named from then on."""
        name, path = str(reference).lower(), Path(reference).expanduser()
        if name in self.names() or not name.endswith((".yaml", ".yml")):
            return self.task(name)
        task = read_task(path)
        if task.name in self.names() and self.task(task.name) != task:
            raise HarnessError(
                f"{path} names its task '{task.name}', and another task has that name. Change "
                "its `name`, so that their scores can't be confused."
            )
        return self._tasks.setdefault(task.name, task)

    def split(self, task: str, split: str) -> Split:
        if (task, split) not in self._splits:
            self._splits[task, split] = load_split(self.task(task), split, self.locations)
        return self._splits[task, split]
