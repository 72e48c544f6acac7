"""Every public command, flag, Python name and argument, one to a line."""

import dataclasses
import inspect

import typer

import harness
from harness.cli import app


def commands(command=None, name="harness"):
    command = command or typer.main.get_command(app)
    yield name, command
    for child, found in getattr(command, "commands", {}).items():
        yield from commands(found, f"{name} {child}")


def lines():
    for name, command in commands():
        flags = [flag for p in command.params for flag in (*p.opts, *p.secondary_opts)]
        yield f"{name}: {' '.join(sorted(flag for flag in flags if flag.startswith('-')))}"
    for name in harness.__all__:
        value, members = getattr(harness, name), []
        if inspect.isfunction(value):
            members = list(inspect.signature(value).parameters)
        elif inspect.isclass(value):
            fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else []
            own = [n for base in value.__mro__ if "harness" in base.__module__ for n in vars(base)]
            members = sorted({n for n in (*own, *(f.name for f in fields)) if n[0] != "_"})
        yield f"harness.{name}: {' '.join(members)}"
