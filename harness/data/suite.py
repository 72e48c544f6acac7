"""A suite: a list of tasks, what is trained on for each, and how their scores add up to one."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from harness.data.catalogue import Catalogue
from harness.data.task import Metric, Name, Task
from harness.display import trained_on
from harness.errors import HarnessError, quoted, suggest
from harness.formats.documents import read_yaml
from harness.locations import bundled
from harness.recipe import RecipeOptions, says_how_to_train
from harness.records import Document, unique

_Tasks = Annotated[Sequence[str], Field(min_length=1), *unique()]


class SuiteFile(Document):
    """A suite, as its YAML file gives it."""

    is_typed_by_hand = True

    name: Name
    metric: Metric
    tasks: _Tasks
    description: str = ""
    # Shown wherever the suite is.
    caution: str = ""
    # Options of Recipe that replace the training task's.
    recipe: RecipeOptions = RecipeOptions()
    # It is a paper's table, so it follows the paper's recipe, on the data as published.
    paper: bool = False
    # Without it, each task is tested only on itself.
    transfer: bool = True
    # Adds a row trained on all the tasks together.
    combined: bool = False
    # The suite that this one is a rectified version of.
    rectifies: str | None = None
    # Without transfer, which runs on a task count: "any", those trained on it or on nothing
    # ("own"), or, where the tasks are only for testing, those of one training ("elsewhere").
    training: Literal["any", "own", "elsewhere"] = "any"
    # From a goal's name to its tasks. With goals, the score is the mean of the goals' means.
    goals: Mapping[str, _Tasks] = {}
    # Tasks that can't be trained on, and join the others when one training is tested on all.
    transfer_tasks: _Tasks = ()
    # The tasks whose views a board ranks and offers, beside the suite as it is.
    transfer_from: _Tasks = ()


class Suite(SuiteFile):
    # `trained_on` sets it.
    train_on: Sequence[str] = ()

    @property
    def facts(self) -> dict[str, Any]:
        """As JSON values."""
        return self.model_dump(exclude={"format"}) | {"recipe": self.recipe.given()}

    @property
    def has_one_training(self) -> bool:
        """Whether every task is tested on what `train_on` names, and not on itself."""
        return bool(self.train_on) or self.training == "elsewhere"

    @property
    def has_views(self) -> bool:
        """Whether a board has another table of it for each `train_on`."""
        return not self.transfer and self.training != "elsewhere"

    @property
    def title(self) -> str:
        return self.name + (f", trained on {trained_on(self.train_on)}" if self.train_on else "")

    @property
    def cautions(self) -> list[str]:
        return [f"{self.name}: {self.caution}"] if self.caution else []

    @property
    def rows(self) -> list[tuple[Sequence[str], Sequence[str]]]:
        """What each row trains on and is tested on."""
        rows = self.headline_rows
        if self.combined and len(self.tasks) > 1 and not self.has_one_training:
            rows.append((self.tasks, self.tasks))
        return rows

    @property
    def headline_rows(self) -> list[tuple[Sequence[str], Sequence[str]]]:
        """Those that count for the suite's score: all but the combined one."""
        if self.has_one_training:
            return [(self.train_on, self.tasks)]
        return [([task], self.tasks if self.transfer else [task]) for task in self.tasks]

    def weight(self, task: str) -> float:
        """Of its cells in the suite's score, relative to other tasks'."""
        for tasks in self.goals.values():
            if task in tasks:
                return 1 / len(tasks)
        return 1.0

    def views(self) -> list["Suite"]:
        """Those that a board ranks: the suite as it is, and one for each of `transfer_from`."""
        return [self, *(self.trained_on([task]) for task in self.transfer_from)]

    def trained_on(self, train_on: Sequence[str]) -> "Suite":
        """The view in which one training is tested on every task. A matrix has no such view."""
        if self.transfer or not train_on:
            return self
        tasks = list(dict.fromkeys([*self.tasks, *self.transfer_tasks]))
        return self.replace(tasks=tasks, train_on=list(dict.fromkeys(train_on)))


def follows_written_recipe(task: Task, suite: Suite | None) -> bool:
    """Whether, with no --recipe, a file's recipe stands in place of the standard one."""
    return task.keeps_recipe or bool(
        suite and (suite.paper or says_how_to_train(suite.recipe.given()))
    )


def _read_suite(path: Path) -> Suite:
    suite = Suite.model_construct(**dict(SuiteFile.load(read_yaml(path), str(path))))
    _check_keys_agree(suite, path)
    return suite


def _check_keys_agree(suite: Suite, path: Path) -> None:
    has_one_score_a_task = suite.goals or suite.transfer_tasks or suite.transfer_from
    if suite.transfer and (has_one_score_a_task or suite.training != "any"):
        raise HarnessError(
            f"{path}: `training`, `goals`, `transfer_tasks` and `transfer_from` are for a suite "
            "with one score for each task. Add `transfer: false`."
        )
    if suite.training == "elsewhere" and (suite.transfer_tasks or suite.transfer_from):
        raise HarnessError(
            f"{path}: with `training: elsewhere` no task is trained on. List them all under "
            "`tasks`, and leave out `transfer_tasks` and `transfer_from`."
        )
    in_goals = sorted(chain.from_iterable(suite.goals.values()))
    if suite.goals and (in_goals != sorted(suite.tasks) or suite.transfer_tasks):
        raise HarnessError(
            f"{path}: `goals` must name each of `tasks` once, and no other task. A suite with "
            "goals has no `transfer_tasks`."
        )


@cache
def bundled_suites() -> Mapping[str, Suite]:
    files = sorted((bundled("tasks") / "suites").glob("*.yaml"))
    return {path.stem: _read_suite(path) for path in files}


def resolve_suite(
    reference: str | Path, catalogue: Catalogue, train_on: Sequence[str | Path] = ()
) -> Suite:
    """A bundled suite's name, or a YAML file whose tasks are names or paths from its folder."""
    suite = _find_suite(reference, catalogue)
    return suite.trained_on([catalogue.resolve(task).name for task in train_on])


def _find_suite(reference: str | Path, catalogue: Catalogue) -> Suite:
    name, path = str(reference).lower(), Path(reference).expanduser()
    if not name.endswith((".yaml", ".yml")):
        if name not in bundled_suites():
            raise HarnessError(
                f"There is no suite {quoted(name)}. {suggest(name, bundled_suites())}"
            )
        return bundled_suites()[name]
    suite = _with_task_names(_read_suite(path), path.parent, catalogue)
    if bundled_suites().get(suite.name, suite) != suite:
        raise HarnessError(f"{path} has the name of a bundled suite. Change its `name`.")
    return suite


def _with_task_names(suite: Suite, folder: Path, catalogue: Catalogue) -> Suite:
    def names(references: Sequence[str]) -> Sequence[str]:
        located = [_locate_task(task, folder, catalogue) for task in references]
        return [catalogue.resolve(task).name for task in located] or references

    return suite.replace(
        tasks=names(suite.tasks),
        goals={goal: names(tasks) for goal, tasks in suite.goals.items()},
        transfer_tasks=names(suite.transfer_tasks),
        transfer_from=names(suite.transfer_from),
    )


def _locate_task(reference: str, folder: Path, catalogue: Catalogue) -> str | Path:
    is_beside_suite = reference not in catalogue.names() and (folder / reference).exists()
    return folder / reference if is_beside_suite else reference
