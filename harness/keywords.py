"""What every public function does with its arguments before it starts."""

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from harness.config import CorpusOptions
from harness.errors import HarnessError, suggest
from harness.locations import bundled
from harness.options import Option, checked, refuse_unused

# The parameters that can name a file or a folder of pairs.
_NAMING_DATA = ("task", "name", "train_on", "pairs", "suite")
# These also say how a file given with --extra-train is read.
_FOR_ONE_TABLE = {"columns", "labels", "cut"}

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def takes(
    options: Sequence[Option] = (),
) -> Callable[[Callable[Arguments, Returned]], Callable[Arguments, Returned]]:
    """Let a function's `**options` be these and no others, and check every argument's type.

    An option that is None counts as not given. The function's docstring gets a list of them.
    """
    names = [option.name for option in options]

    def decorate(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        signature = inspect.signature(function)
        own = {name: one for name, one in signature.parameters.items() if name != "options"}

        @wraps(function)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
            for name in kwargs.keys() - {*names, *own}:
                raise HarnessError(f"There is no option '{name}'. {suggest(name, [*names, *own])}")
            bound = signature.bind(*args, **kwargs)
            for name in own.keys() & bound.arguments.keys():
                bound.arguments[name] = checked(name, bound.arguments[name], own[name].annotation)
            if given := bound.arguments.pop("options", None):
                values: dict[str, Any] = {}
                for group in dict.fromkeys(option.group for option in options):
                    values |= group.of(
                        {one.name: given.get(one.name) for one in options if one.group is group}
                    ).given()
                _require_own_corpus(bound.arguments, values)
                bound.arguments["options"] = values
            return function(*bound.args, **bound.kwargs)

        if names:
            listed = textwrap.fill(f"Options: {', '.join(f'`{name}`' for name in names)}.", 96)
            call.__doc__ = f"{inspect.getdoc(function)}\n\n{listed}"
        return call

    return decorate


def _require_own_corpus(arguments: Mapping[str, Any], options: Mapping[str, Any]) -> None:
    """The options that say how a corpus is read are refused where no such corpus is named."""
    given = [name for name, value in CorpusOptions.among(options).items() if value != ""]
    if not given or (options.get("extra_train") and set(given) <= _FOR_ONE_TABLE):
        return
    for parameter, value in arguments.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            # An evaluation brings along the corpus that it was scored on.
            if hasattr(item, "catalogue") or _can_be_corpus(parameter, item):
                return
    why = "Only a data file or a folder is read so, and a task file says that for itself."
    refuse_unused(given, "here", why)


def _can_be_corpus(parameter: str, value: object) -> bool:
    if parameter not in _NAMING_DATA or not isinstance(value, str | Path):
        return False
    name = str(value).lower()
    if name.endswith((".yaml", ".yml")):
        # A suite's file can list data files.
        return parameter == "suite"
    is_bundled = name in {path.stem for path in bundled("tasks").rglob("*.yaml")}
    return isinstance(value, Path) or parameter == "pairs" or not is_bundled
