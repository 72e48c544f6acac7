"""The commands about data and this machine: tasks, audit, rectify, cache and doctor."""

import logging
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option, Typer

import harness
from harness import config
from harness.cli import flags
from harness.cli.flags import with_flags
from harness.cli.output import print_json, print_rows, print_table, say
from harness.config import SPLITS
from harness.reports.table import Value

if TYPE_CHECKING:
    from harness.data.listing import TaskListing
    from harness.data.task import Task
    from harness.diagnosis import Diagnosis

log = logging.getLogger(__name__)

app = Typer()

_WIDTH = 100


@app.command(cls=with_flags(config.TASKS))
def tasks(
    context: Context,
    name: Annotated[str | None, Argument(help="A task, a suite, or your own data.")] = None,
    language: Annotated[
        str | None, Option(help="List only the tasks in this language: Persian, or fa.")
    ] = None,
    download: Annotated[
        bool, Option("--download", help="Fill the data directory, or else the cache.")
    ] = False,
    export: Annotated[
        Path | None, Option(help="Write --split as .csv, .tsv, .json(l) or .xlsx.")
    ] = None,
    hide_labels: Annotated[
        bool, Option("--hide-labels", help="Leave the labels out of --export.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write your corpus's task file, to edit.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """List the tasks and suites, or describe, download or export one.

    Example: harness tasks bnpc --export test.csv
    """
    found = harness.tasks(
        name,
        language=language,
        download=download,
        export=export,
        hide_labels=hide_labels,
        output=output,
        **context.obj,
    )
    if (export or output) and not as_json:
        return
    if as_json:
        print_json({"tasks": found.records(), "suites": [one.facts for one in found.suites]})
    elif found.suites or name is None:
        # Descriptions make the list of all tasks too wide to read.
        _print_lists(found, is_whole=name is None and language is None)
    else:
        _print_one_task(found)


def _print_lists(found: "TaskListing", is_whole: bool) -> None:
    header = ["task", "language", *SPLITS, "metric"] + ([] if is_whole else ["description"])
    for title, members in found.groups().items():
        say(title)
        print_rows(header, [_row(task)[: len(header)] for task in members])
        say()
    for note in {task.licence_note for task in found.tasks} - {""}:
        say(f"* {note}\n")
    if found.suites:
        say("Suites")
        rows: list[list[Value]] = [
            [one.name, len(one.tasks), one.metric, one.description] for one in found.suites
        ]
        print_rows(["suite", "tasks", "metric", "description"], rows)
        for caution in chain.from_iterable(suite.cautions for suite in found.suites):
            say(fill(caution, _WIDTH, subsequent_indent="  "))
        say()
    say("`harness tasks NAME` describes a task or a suite, and --language keeps one language.")


def _row(task: "Task") -> list[str]:
    sizes = []
    for split in SPLITS:
        source = task.splits.get(split)
        # A size that the task file doesn't give is known only after the download.
        sizes.append("-" if source is None else f"{source.pairs:,}" if source.pairs else "?")
    name = f"{task.name} *" if task.licence_note else task.name
    return [name, task.language_name, *sizes, task.metric, task.description]


def _print_one_task(found: "TaskListing") -> None:
    (facts,) = found.records()
    if name := facts.pop("language_name"):
        facts["language"] = name if name == facts["language"] else f"{name} ({facts['language']})"
    if note := facts.pop("licence_note"):
        facts["licence"] += f". {note}"
    for fact, value in facts.items():
        if isinstance(value, dict):
            value = ", ".join(f"{key} {item}" for key, item in _known(value).items())
        if value != "":
            say(f"{fact}: {value}")


def _known(values: dict[str, object]) -> dict[str, object]:
    return {key: "-" if value is None else value for key, value in values.items()}


@app.command(cls=with_flags(config.DATA))
def audit(
    context: Context,
    task: Annotated[
        list[str], Argument(metavar="TASK...", help="Tasks, suites, or your own data.")
    ],
    html: Annotated[Path | None, Option(help="Also write one HTML file, with plots.")] = None,
    lemmas: flags.Lemmas = None,
    as_json: flags.Json = False,
) -> None:
    """Check a dataset for repeats, leaks between its splits, and shortcuts.

    Example: harness audit tapaco --html tapaco.html
    """
    found = harness.audit(task, html=html, lemmas=lemmas, **context.obj)
    if as_json:
        print_json(asdict(found))
        return

    for audited in found.tasks:
        say(audited.task)
        for line in (audited.findings or [audited.NOTHING_FOUND]) + audited.notes:
            say(f"  {line}")
        say()
        for table in audited.tables:
            print_table(table)
    print_table(found.leakage_between_tasks)


@app.command(cls=with_flags(config.DATA))
def rectify(
    context: Context,
    task: Annotated[str, Argument(help=flags.TASK_HELP)],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A folder; ./TASK-rectified by default.")
    ] = None,
    spacy_model: Annotated[str, Option(help="Finds the entities.")] = "en_core_web_sm",
    force: Annotated[bool, Option("--force", help="Replace the folder's files.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Write a task whose paraphrases agree in their named entities, and a record of each change.

    Example: harness rectify mrpc -o mrpc-rectified
    """
    done = harness.rectify(task, output=output, spacy_model=spacy_model, force=force, **context.obj)
    if as_json:
        print_json(asdict(done))
    else:
        outcomes = list(next(iter(done.counts.values())))
        rows: list[list[Value]] = [
            [split, *counts.values()] for split, counts in done.counts.items()
        ]
        print_rows(["split", *outcomes], rows)
    log.info("Wrote %s, for --task, and the changes in %s", done.task_file, done.record)


@app.command(cls=with_flags(config.FOLDERS))
def cache(
    context: Context,
    kinds: Annotated[
        list[str] | None,
        Argument(help="What to clear: downloads (the default), weights, runs or replies."),
    ] = None,
    clear: Annotated[bool, Option("--clear", help="Delete downloads, or KINDS.")] = False,
    task: flags.Tasks = None,
    as_json: flags.Json = False,
) -> None:
    """Show what is stored, or clear it. Finished runs and API replies go only when named.

    Example: harness cache --clear downloads weights
    """
    from rich.filesize import decimal

    found = harness.cache(kinds, clear=clear, task=task, **context.obj)
    if as_json:
        print_json(asdict(found))
        return
    say(f"Freed {decimal(found.freed)} in {found.folder}" if clear else str(found.folder))
    rows: list[list[Value]] = [
        [one.kind, one.items, decimal(one.bytes), one.description] for one in found.stored
    ]
    print_rows(["kind", "items", "size", ""], rows)
    say("Models are in the Hugging Face cache, which `hf cache` manages.")


_MARKS = {"ok": "", "note": "note", "fault": "FAULT"}


@app.command(cls=with_flags(config.DOCTOR))
def doctor(context: Context, as_json: flags.Json = False) -> None:
    """Check this machine: its libraries, its device, the folders and the data.

    Example: harness doctor --device cuda
    """
    diagnosis = harness.doctor(**context.obj)
    if as_json:
        findings = [asdict(finding) for finding in diagnosis.findings]
        print_json({"ok": diagnosis.ok, "findings": findings})
    else:
        _print_diagnosis(diagnosis)
    if not diagnosis.ok:
        raise Exit(1)


def _print_diagnosis(diagnosis: "Diagnosis") -> None:
    sections: dict[str, list[str]] = {}
    for finding in diagnosis.findings:
        line = f"  {_MARKS[finding.status]:<5}  {finding.name}: {finding.value}"
        sections.setdefault(finding.section, []).append(line)
    for section, lines in sections.items():
        say(section)
        for line in lines:
            say(line)
        say()
    say("All is well." if diagnosis.ok else "Not all is well: see each line marked FAULT.")
