"""Write the reference and the JSON Schemas from the code: python tools/write_reference.py"""

import ast
import dataclasses
import inspect
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import harness
from harness.boards.reported import PaperFile
from harness.cli import app
from harness.data.suite import SuiteFile
from harness.data.task import TaskFile
from harness.models.llm.prompt import PromptFile
from harness.models.spec import SavedRecord
from harness.submission.format import Submission

DOCS = Path(__file__).parents[1] / "docs"
PACKAGE = DOCS.with_name("harness")
SCHEMAS = {
    "submission/submission.schema.json": Submission,
    "data/task.schema.json": TaskFile,
    "data/suite.schema.json": SuiteFile,
    "models/saved.schema.json": SavedRecord,
    "models/llm/prompts/prompt.schema.json": PromptFile,
    "boards/reported.schema.json": PaperFile,
}
NOTICE = "<!-- Generated from the code. To renew it: python tools/write_reference.py -->"

COMMANDS_INTRODUCTION = """\
Every command and flag, as `harness COMMAND --help` gives them. To see them at work, start with
[Getting started](getting-started.md). The files in the one-line examples stand for your own.

Results go to stdout; progress and warnings go to stderr. The exit status is 0 on success, 1 on bad
input or a failed check, and 2 on bad usage. `--json` gives figures as fractions. A flag that would
have no effect is refused, and so is a second value for a flag that takes one.
`harness --version` prints the version, and `harness --install-completion` adds shell completion."""

API_INTRODUCTION = """\
Every public name of the `harness` package. [Using Python](python.md) shows them at work.
A function's `**options` are its command's flags, written with underscores. A `Reference` is a name
or a path, and `References` is one of those or a list of them. `harness.METRIC_PATH` is the path
that `evaluate.load` takes for the benchmark's metrics."""


def pages() -> dict[Path, str]:
    return {
        DOCS / "commands.md": _page("Commands", COMMANDS_INTRODUCTION, _commands()),
        DOCS / "api.md": _page("Python API", API_INTRODUCTION, _python_names()),
        **{
            PACKAGE / name: json.dumps(kind.json_schema(), indent=2) + "\n"
            for name, kind in SCHEMAS.items()
        },
    }


def _page(title: str, introduction: str, blocks: Iterator[str]) -> str:
    return "\n\n".join([f"# {title}", NOTICE, introduction, *blocks]) + "\n"


def _as_markdown(text: str) -> str:
    """Plain help text, with flags as code and nothing that Markdown would take for markup."""
    pieces = re.split(r"(`[^`]*`|(?<![\w-])--[a-z][a-z-]*)", text)
    for position, piece in enumerate(pieces):
        if piece.startswith("--"):
            pieces[position] = f"`{piece}`"
        elif not piece.startswith("`"):
            pieces[position] = re.sub(r"([*\[\]|])", r"\\\1", piece).replace("<", "&lt;")
    return "".join(pieces)


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _leaves(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
        return
    for word, child in command.commands.items():
        yield from _leaves(child, f"{name} {word}")


def _commands() -> Iterator[str]:
    commands = dict(_leaves(typer.main.get_command(app), "harness"))
    overview = []
    for name, command in commands.items():
        summary = " ".join(command.help.split("\n\n")[0].split())
        overview.append([f"[`{name}`](#{name.replace(' ', '-')})", _as_markdown(summary)])
    yield _table(["Command", "Job"], overview)
    for name, command in commands.items():
        yield f"## {name}"
        yield from _description(command.help)
        yield from _parameter_tables(command)


def _description(help_text: str) -> Iterator[str]:
    for paragraph in help_text.split("\n\n"):
        line = " ".join(paragraph.split())
        if line.startswith("Example: "):
            yield f"Example: `{line.removeprefix('Example: ')}`"
        else:
            yield _as_markdown(line)


def _parameter_tables(command: Any) -> Iterator[str]:
    """One for each of the panels that --help draws."""
    panels: dict[str, list[list[str]]] = {}
    for parameter in command.get_params(typer.Context(command, help_option_names=[])):
        if getattr(parameter, "hidden", False):
            continue
        panel = parameter.rich_help_panel or "Arguments and flags"
        row = [_spelling(parameter), _as_markdown(parameter.help or ""), _default(parameter)]
        panels.setdefault(panel, []).append(row)
    for panel, rows in panels.items():
        yield _table([panel, "Meaning", "Default"], rows)


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return f"`{parameter.metavar or parameter.name.upper()}`"
    flags = [*parameter.opts, *parameter.secondary_opts]
    if not parameter.is_flag:
        flags[0] += " VALUE"
    return ", ".join(f"`{flag}`" for flag in flags)


def _default(parameter: Any) -> str:
    default = parameter.default
    if parameter.required:
        return "required"
    if default is True:
        return "on"
    if default is None or default is False or default in ("", (), []):
        return ""
    return f"`{default}`"


def _python_names() -> Iterator[str]:
    public = {name: getattr(harness, name) for name in harness.__all__}
    yield "## Functions"
    for name, value in public.items():
        if inspect.isfunction(value):
            yield from _function(name, value)
    yield "## Classes"
    for name, value in public.items():
        if inspect.isclass(value):
            yield from _class(name, value)


def _syntax(definition: Any) -> Any:
    """Types are taken as they are written, since each Python version prints them differently."""
    return ast.parse(textwrap.dedent(inspect.getsource(definition))).body[0]


def _signature(name: str, node: ast.FunctionDef) -> str:
    parameters = ast.unparse(node.args).removeprefix("self").removeprefix("cls").removeprefix(", ")
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    return f"{name}({parameters}){returns}"


def _head(function: Any, node: ast.FunctionDef) -> str:
    """The lines from `def` to the colon, laid out as the source has them."""
    lines = inspect.getsource(function).splitlines()[node.lineno - 1 : node.body[0].lineno - 1]
    return "\n".join(lines).strip().removeprefix("def ").removesuffix(":")


def _function(name: str, function: Any) -> Iterator[str]:
    node = _syntax(function)
    yield f"### harness.{name}"
    yield f"```py\n{_head(function, node)}\n```"
    if text := ast.get_docstring(node):
        yield _as_markdown(text)
    _, _, options = function.__doc__.partition("\n\nOptions: ")
    if options:
        yield f"Options: {' '.join(options.split())}"


def _class(name: str, kind: type) -> Iterator[str]:
    yield f"### harness.{name}"
    if text := ast.get_docstring(_syntax(kind)):
        yield _as_markdown(text)
    members: dict[str, str] = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("harness."):
            members |= _members(base)
    if members:
        yield "\n".join(members.values())


def _members(kind: type) -> dict[str, str]:
    """A line for each public field, property and method that the class itself defines."""
    lines = {}
    source = inspect.getsource(kind).splitlines()
    for node in _syntax(kind).body:
        if isinstance(node, ast.AnnAssign) and dataclasses.is_dataclass(kind):
            name = ast.unparse(node.target)
            spelling = f"{name}: {ast.unparse(node.annotation)}"
            meaning = _comment_above(source, node.lineno)
        elif isinstance(node, ast.FunctionDef):
            name, spelling = node.name, _method_spelling(node)
            meaning = " ".join((ast.get_docstring(node) or "").split())
        else:
            continue
        if not name.startswith("_"):
            lines[name] = (
                f"- `{spelling}`. {_as_markdown(meaning)}" if meaning else f"- `{spelling}`"
            )
    return lines


def _method_spelling(node: ast.FunctionDef) -> str:
    is_property = any("property" in ast.unparse(decorator) for decorator in node.decorator_list)
    if is_property and node.returns:
        return f"{node.name}: {ast.unparse(node.returns)}"
    return _signature(node.name, node)


def _comment_above(source: list[str], line_number: int) -> str:
    comments: list[str] = []
    for line in reversed(source[: line_number - 1]):
        if not line.lstrip().startswith("#"):
            break
        comments.insert(0, line.strip().removeprefix("# "))
    return " ".join(comments)


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
        print(path)
