"""Every public command, flag, Python name and argument, one to a line."""

import dataclasses
import inspect
import re

import typer

import harness
from harness.cli import app


def commands(command=None, name="harness"):
    command = command or typer.main.get_command(app)
    yield name, command
    for child, found in getattr(command, "commands", {}).items():
        yield from commands(found, f"{name} {child}")


def flags(command):
    return command.get_params(typer.Context(command, help_option_names=[]))


def keywords(function):
    """Its own parameters, and the options that its docstring lists."""
    options = re.findall(r"`(\w+)`", (function.__doc__ or "").partition("\nOptions: ")[2])
    return [name for name in inspect.signature(function).parameters if name != "options"] + options


def lines():
    for name, command in commands():
        names = [flag for p in flags(command) for flag in (*p.opts, *p.secondary_opts)]
        yield f"{name}: {' '.join(sorted(flag for flag in names if flag.startswith('-')))}"
    for name in harness.__all__:
        value, members = getattr(harness, name), []
        if inspect.isfunction(value):
            members = keywords(value)
        elif inspect.isclass(value):
            fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else []
            own = [n for base in value.__mro__ if "harness" in base.__module__ for n in vars(base)]
            members = sorted({n for n in (*own, *(f.name for f in fields)) if n[0] != "_"})
        yield f"harness.{name}: {' '.join(members)}"
