"""The commands that fill a board, check it, and show it."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option, Typer

import harness
from harness import config
from harness.cli import flags
from harness.cli.flags import with_flags
from harness.cli.output import print_file, print_json, print_rows, print_table, say
from harness.cli.results import print_evaluations
from harness.config import PLOT_KINDS
from harness.display import UNRELIABLE, metric_title, percent, signed, span, trained_on

if TYPE_CHECKING:
    from harness.boards.standings import Standings
    from harness.results.comparison import Comparison, ReportedComparison

app = Typer()


@app.command(cls=with_flags(config.VALIDATE))
def validate(
    context: Context,
    predictions: flags.Predictions,
    task: flags.Tasks = None,
    as_json: flags.Json = False,
) -> None:
    """Report every problem in a prediction file, each with its place and its fix.

    Example: harness validate predictions.csv --task bnpc
    """
    report = harness.validate(predictions, task, **context.obj)
    unchecked = [f"runs[{number}]: {reason}" for number, reason in report.unchecked.items()]
    if as_json:
        print_json(
            {
                "valid": report.valid,
                "problems": [asdict(problem) for problem in report.problems],
                "warnings": [asdict(warning) for warning in report.warnings],
                "unchecked": unchecked,
            }
        )
    else:
        for problem in report.problems:
            say(f"Problem at {problem}")
        for warning in report.warnings:
            say(f"Warning at {warning}")
        for reason in unchecked:
            say(f"Not checked against its data, {reason}")
        say(f"{predictions} is valid." if report.valid else f"{predictions} is not valid.")
    if not report.valid:
        raise Exit(1)


@app.command(cls=with_flags(config.SUBMIT))
def submit(
    context: Context,
    predictions: flags.Predictions,
    task: flags.Tasks = None,
    train_on: flags.TrainOn = None,
    add: Annotated[bool, Option("--add", help="Add to the entry of this name.")] = False,
    force: Annotated[bool, Option("--force", help="Replace what is there.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Validate a prediction file, score it, and add it to the board.

    Example: harness submit predictions.csv --task bnpc --name "My model"
    """
    entry = harness.submit(
        predictions, task, train_on=train_on, add=add, force=force, **context.obj
    )
    print_evaluations([entry], as_json)


@app.command(cls=with_flags(config.BOARD))
def verify(
    context: Context,
    strict: Annotated[
        bool, Option("--strict", help="Also fail if a run's data can't be had.")
    ] = False,
    write_ranks: Annotated[
        bool, Option("--write-ranks", help="Store the regenerated ranks in ranks.json.")
    ] = False,
    task: flags.Tasks = None,
    as_json: flags.Json = False,
) -> None:
    """Recompute every entry of the board, and fail on any difference from its stored scores.

    Example: harness verify --strict
    """
    verdict = harness.verify(task, strict=strict, write_ranks=write_ranks, **context.obj)
    found = verdict.found
    if as_json:
        print_json(asdict(found))
    else:
        for failure in found.failures:
            say(f"Failed: {failure}")
        for warning in found.warnings:
            say(f"Warning: {warning}")
        for run in found.unchecked:
            say(f"Not checked, for want of its data: {run}")
        for reason in found.unavailable:
            say(reason)
        if found.outdated_ranks:
            say(f"--write-ranks would update the ranks on {', '.join(found.outdated_ranks)}.")
        warnings = f" Warnings: {len(found.warnings)}." if found.warnings else ""
        say(
            f"{found.entries} entries: {found.runs_checked} runs recomputed, "
            f"{len(found.unchecked)} not checked, {len(found.failures)} failures.{warnings}"
        )
    if not verdict.passed:
        raise Exit(1)


_SIDE = "A submission, a prediction file with --task, an entry's name, or a paper's row."
_TWICE = "For prediction files. Give it twice for A and B to differ."


@app.command(cls=with_flags(config.COMPARE))
def compare(
    context: Context,
    a: Annotated[str, Argument(metavar="A", help=_SIDE)],
    b: Annotated[str, Argument(metavar="B", help=_SIDE)],
    task: flags.Tasks = None,
    column: Annotated[list[str] | None, Option(help=_TWICE)] = None,
    threshold: Annotated[list[float] | None, Option(help=_TWICE)] = None,
    as_json: flags.Json = False,
) -> None:
    """The paired difference between two entries, with its interval and p-value.

    Example: harness compare baseline/features baseline/bleu --task bnpc
    """
    comparisons = harness.compare(a, b, task, column=column, threshold=threshold, **context.obj)
    if as_json:
        print_json({"comparisons": [asdict(comparison) for comparison in comparisons]})
    else:
        for comparison in comparisons:
            _print_comparison(comparison)


def _print_comparison(found: "Comparison | ReportedComparison") -> None:
    say(f"{found.task} {found.split}, {metric_title(found.metric)}")
    for number, side in enumerate("AB"):
        about = f"{found.names[number]}, trained on {trained_on(found.train_on[number])}"
        if found.p_value is None and found.sources[number]:
            about += f", as reported in {found.sources[number]}"
        say(f"  {side}  {percent(found.scores[number])}  {about}")
    test = "if the paper's figure is exact" if found.p_value is None else f"p = {found.p_value:.2g}"
    say(f"A - B = {signed(found.difference)}, 95% interval {span(found.interval)}, {test}")
    say(found.verdict)
    if not found.interval_reliable:
        say(UNRELIABLE)
    if found.mcnemar:
        both, only_a, only_b, neither = (f"{count:,}" for count in found.mcnemar.values())
        counts = f"both right {both}, only A {only_a}, only B {only_b}, neither {neither}"
        say(f"McNemar's counts: {counts}")
    say()


@app.command(cls=with_flags(config.RANKING))
def board(
    context: Context,
    task: flags.Tasks = None,
    suite: flags.Suites = None,
    as_json: flags.Json = False,
) -> None:
    """Print the board for a task (bnpc by default) or a suite, with a row for each model.

    The first line names the leader, and those that paired tests can't tell from it.

    Example: harness board --suite core --top 5
    """
    from harness.reports.transfer import rectification_table

    found = harness.board(task, suite=suite, **context.obj)
    if as_json:
        tables = found.tables.items()
        print_json({subject: [row.to_json() for row in table.rows] for subject, table in tables})
        return
    for subject, table in found.tables.items():
        _print_standings(table)
        print_table(rectification_table(found.before_and_after[subject]))


def _print_standings(standings: "Standings") -> None:
    from harness.reports.ranking import (
        hidden_in_words,
        notes_on,
        ranking_table,
        scale_in_words,
        verdict_on,
    )

    table, verdict = ranking_table(standings, "terminal"), verdict_on(standings)
    say(f"{table.title}: {verdict}" if verdict.words else table.title)
    if table.rows:
        print_rows(table.header, table.rows)
    elif not standings.hidden:
        say("No entry has a run on it. Add one with `harness submit`.")
    hidden = hidden_in_words(standings) + (" --all shows more." if standings.has_more else "")
    for line in filter(None, [scale_in_words(standings), *notes_on(standings), hidden]):
        say(line)
    say()


@app.command(cls=with_flags(config.BOARD))
def describe(
    context: Context,
    entry: Annotated[
        str, Argument(metavar="ENTRY", help="An entry's name, or a submission's file.")
    ],
    task: Annotated[
        list[str] | None, Option("--task", "-t", help="Show its weakest slices here. Repeatable.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Print an entry's scores, recipe, cost and weakest slices, and the command that reruns it.

    Example: harness describe baseline/features --task starter
    """
    from harness.reports.describe import placings_table

    found = harness.describe(entry, task, **context.obj)
    if as_json:
        print_json(found.to_json())
        return
    page = found.page
    say(page.name)
    if page.entry.submission.description:
        say(page.entry.submission.description)
    for name, text in page.facts.items():
        say(f"{name}: {text}")
    say()
    for title, scores in page.score_groups.items():
        print_table(placings_table(title, scores))
    for table in [*page.method_tables, *(one.table for one in found.weaknesses)]:
        print_table(table)
    say("Reproduce it")
    for line in [*page.reproduction.commands, *page.reproduction.notes]:
        say(line)


@app.command(cls=with_flags(config.LEADERBOARD))
def leaderboard(
    context: Context,
    task: flags.Tasks = None,
    challenge: Annotated[
        Path | None, Option(help="A challenge's folder, to serve in place of the board.")
    ] = None,
) -> None:
    """Serve the leaderboard. Give --task for each task of your own that the board has.

    Example: harness leaderboard --port 8501
    """
    harness.leaderboard(task, challenge=challenge, **context.obj)


@app.command(cls=with_flags(config.EXPORT))
def export(
    context: Context,
    entries: Annotated[
        list[str] | None,
        Argument(help="Files, entries or papers' rows, to rank together. Else the board."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Else stdout.")] = None,
    task: flags.Tasks = None,
    suite: flags.Suites = None,
) -> None:
    """Write tables, a static page of the whole board, or a model card's model-index block.

    Example: harness export --task bnpc --no-reported -o table.tex
    """
    text = harness.export(entries, task, suite=suite, output=output, **context.obj)
    if not output:
        print_file(text)


@app.command(cls=with_flags(config.PLOT))
def plot(
    context: Context,
    kind: Annotated[str, Argument(help=f"One of: {', '.join(PLOT_KINDS)}.")],
    output: Annotated[Path, Option("--output", "-o", help="A .pdf, .svg or .png file.")],
    entries: Annotated[
        list[str] | None,
        Argument(help="Files, entries or papers' rows. Else the board. For overlap: tasks."),
    ] = None,
    task: flags.Tasks = None,
    suite: flags.Suites = None,
) -> None:
    """Draw a figure for a paper: the width of an ACL column, and readable in greyscale.

    Example: harness plot scores --task bnpc -o scores.pdf
    """
    harness.plot(kind, entries, task, suite=suite, output=output, **context.obj)
