"""The commands' flags: those that several share, and those made from groups of options."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import make_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument
from typer.core import TyperCommand, TyperOption

from harness.options import Option, flag_of, limits_of

MODEL_HELP = "A Hub id, a local folder, baseline/NAME, or api/NAME."
TASK_HELP = "A task's name, YAML file, folder or data file."

Predictions = Annotated[
    Path, Argument(metavar="FILE", help="A submission, or a prediction file with --task.")
]
Tasks = Annotated[list[str] | None, typer.Option("--task", "-t", help=f"{TASK_HELP} Repeatable.")]
TrainOn = Annotated[
    list[str] | None, typer.Option(help="A task that is trained on. Repeat it to combine several.")
]
Suites = Annotated[list[str] | None, typer.Option(help="A suite's name. Repeatable.")]
SubmissionOutput = Annotated[
    Path | None, typer.Option("--output", "-o", help="The submission; default in ./results/.")
]
Lemmas = Annotated[
    str | None, typer.Option(help="A spaCy model whose lemmas WPD and LD use: en_core_web_sm.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, with figures as fractions.")]


def with_flags(options: Sequence[Option] = ()) -> type[TyperCommand]:
    """A kind of command. Its function finds the options that were given in its context's `obj`."""

    class Command(TyperCommand):
        def get_params(self, ctx: Any) -> list[Any]:
            # Only now, since making every command's flags would slow each command's start.
            if options and not any(flag.name == options[0].name for flag in self.params):
                self.params += _flags(options)
            return super().get_params(ctx)

        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            """No value on the command line is dropped, and none is made up."""
            _, _, in_order = self.make_parser(ctx).parse_args(list(args))
            rest = super().parse_args(ctx, args)
            for flag, times in Counter(in_order).items():
                if times > 1 and _takes_one_value(flag) and not ctx.resilient_parsing:
                    names = " / ".join([*flag.opts, *flag.secondary_opts])
                    ctx.fail(f"{names} is given {times} times, and takes one value. Give it once.")
            values = {option.name: ctx.params.pop(option.name, None) for option in options}
            # As in Python, a function can then tell `--split test` from no --split.
            ctx.obj = {flag.name: values[flag.name] for flag in in_order if flag.name in values}
            return rest

    return Command


def _takes_one_value(flag: object) -> bool:
    """A switch such as --json has no other value to lose."""
    if not isinstance(flag, TyperOption) or flag.multiple:
        return False
    return not flag.is_flag or bool(flag.secondary_opts)


def _flags(options: Sequence[Option]) -> list[Any]:
    """Typer makes flags only of a callable's parameters, and a dataclass is such a callable."""
    holder = typer.Typer(add_completion=False)
    holder.command()(make_dataclass("Flags", map(_field, options)))
    return typer.main.get_command(holder).params


def _field(option: Option) -> tuple[str, Any, Any]:
    kind, help_text, spelling = option.kind, option.field.description, flag_of(option.name)
    is_recipe = option.group.defaults_to_task
    if option.choices:
        # In the column of types, a list of choices would cut the flags' names short.
        help_text = f"{help_text} One of: {', '.join(option.choices)}."
        # Typer has no list of choices, so the option checks those itself.
        kind = str if option.is_list else Literal[tuple(option.choices)]
    if kind is bool and (option.field.default or is_recipe):
        spelling += f"/{flag_of(f'no_{option.name}')}"
    # A recipe checks its own ranges, alike for flags and for task files.
    least, most = (None, None) if is_recipe else limits_of(option.field)
    flag = typer.Option(
        spelling,
        help=help_text,
        metavar="<choice>" if option.choices else None,
        rich_help_panel=option.group.title or None,
        case_sensitive=False,
        min=least,
        max=most,
    )
    annotation = (list[kind] if option.is_list else kind) | None  # type: ignore[valid-type]
    return option.name, Annotated[annotation, flag], None if is_recipe else option.field.default
