"""harness human sheet, score and aggregate"""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

import harness
from harness import config
from harness.cli import flags
from harness.cli.flags import with_flags
from harness.cli.output import print_json, print_table, say
from harness.config import STUDY_TASK

log = logging.getLogger(__name__)

app = Typer(
    no_args_is_help=True,
    help="Run a study with people.\n\nExample: harness human sheet --raters 5",
)
_Task = Annotated[str, Option("--task", "-t", help=flags.TASK_HELP)]


@app.command(cls=with_flags(config.HUMAN_SHEET))
def sheet(
    context: Context,
    task: _Task = STUDY_TASK,
    pairs: Annotated[
        Path | None, Option(help="Unlabelled pairs to rate on five points, for a new corpus.")
    ] = None,
    output: Annotated[Path, Option("--output", "-o", help="A folder.")] = Path("sheets"),
) -> None:
    """Write a blind spreadsheet for each rater.

    Example: harness human sheet --raters 5 -o sheets
    """
    for path in harness.human_sheet(task, pairs=pairs, output=output, **context.obj):
        say(str(path))


@app.command(cls=with_flags(config.HUMAN_SCORE))
def score(
    context: Context,
    sheets: Annotated[list[Path], Argument(help="A filled sheet from each rater.")],
    task: _Task = STUDY_TASK,
    entries: Annotated[
        list[str] | None,
        Option("--entry", help="An entry or a file to score on the same pairs. Repeatable."),
    ] = None,
    disagreements: Annotated[
        Path | None, Option(help="Write the pairs where people, entries and gold differ.")
    ] = None,
    output: flags.SubmissionOutput = None,
    as_json: flags.Json = False,
) -> None:
    """Score raters and their agreement, and write their majority vote as a submission.

    Example: harness human score sheets/*.xlsx --entry baseline/features
    """
    found = harness.human_score(
        sheets, task, entries=entries, disagreements=disagreements, output=output, **context.obj
    )
    if as_json:
        print_json({**asdict(found.study), "path": found.path})
    else:
        from harness.human.study import study_tables

        for table in study_tables(found.study):
            print_table(table)
        say(f"They and the gold labels differ on {len(found.study.disagreements):,} pairs.")
    log.info("Wrote %s", found.path)


@app.command(cls=with_flags(config.HUMAN_AGGREGATE))
def aggregate(
    context: Context,
    files: Annotated[
        list[Path], Argument(help="A sheet from each rater, or one table of their columns.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The labelled pairs to write.")],
    raters: Annotated[str, Option(help="A,B,C: the raters' columns in one table.")] = "",
    as_json: flags.Json = False,
) -> None:
    """Turn five-point ratings into labels: a mean over 0.5 is a paraphrase, and 0.5 is dropped.

    Example: harness human aggregate sheets/*.xlsx -o corpus.xlsx
    """
    corpus = harness.human_aggregate(files, output, raters=raters, **context.obj)
    counts = {
        "pairs": len(corpus.rows),
        "positives": corpus.positives,
        "undecided": corpus.undecided,
        "unrated": corpus.unrated,
    }
    if as_json:
        print_json({**counts, "agreement": asdict(corpus.agreement)})
    else:
        from harness.human.agreement import agreement_table

        print_table(agreement_table(corpus.agreement))
        say(", ".join(f"{count:,} {what}" for what, count in counts.items()))
    log.info("Wrote %s, without the undecided and the unrated.", output)
