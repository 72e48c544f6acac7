"""The `harness` command. Each command is thin: parse, call its public function, print."""

import io
import sys
from typing import Annotated

import typer

import harness
from harness.cli import boards, challenge, data, human, models
from harness.cli.output import log_to_stderr, printable, say
from harness.errors import HarnessError, UsageError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"harness {harness.__version__}")
        raise typer.Exit


@app.callback()
def _group(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A benchmark for paraphrase identification in twelve languages."""


for _commands in (models, boards, data):
    app.add_typer(_commands.app)
app.add_typer(human.app, name="human")
app.add_typer(challenge.app, name="challenge")


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows, or an ASCII locale, could not hold Bangla.
        sys.stdout.reconfigure(encoding="utf-8")
    with log_to_stderr():
        try:
            app(arguments, prog_name="harness")
        except HarnessError as error:
            print(f"Error: {printable(str(error))}", file=sys.stderr)
            sys.exit(2 if isinstance(error, UsageError) else 1)
        except OSError as error:
            print(f"Error: {printable(str(error))}. Check that path and its disk.", file=sys.stderr)
            sys.exit(1)
