"""harness validate"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from harness.cli import options
from harness.cli.arguments import Arguments
from harness.cli.output import print_json, say


def validate(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A submission, or a bare file with --task.")],
    tasks: options.Tasks = None,
    split: options.Split = options.SplitName.test,
    columns: options.Columns = None,
    as_json: options.Json = False,
    column: options.Column = None,
    threshold: options.Threshold = None,
    first_id: options.FirstId = 0,
    data_dir: options.DataDir = None,
    cache_dir: options.CacheDir = None,
) -> None:
    """Report every problem in a prediction file, each with its place and its fix.

    Example: harness validate predictions.csv --task bnpc
    """
    from harness.submission.validation import validate_file

    arguments = Arguments(context)
    report = validate_file(file, arguments.reading(), arguments.catalogue())
    unchecked = [f"runs[{number}]: {reason}" for number, reason in report.unchecked.items()]
    if as_json:
        lists = {
            kind: list(map(asdict, getattr(report, kind))) for kind in ("problems", "warnings")
        }
        print_json({"valid": not report.problems, **lists, "unchecked": unchecked})
    else:
        for kind, findings in (("Problem", report.problems), ("Warning", report.warnings)):
            for finding in findings:
                say(f"{kind} at {finding}")
        for reason in unchecked:
            say(f"Not checked against its data, {reason}")
        say(f"{file} is {'not ' * bool(report.problems)}valid.")
    if report.problems:
        raise typer.Exit(1)
