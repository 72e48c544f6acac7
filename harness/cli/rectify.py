"""harness rectify"""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from harness.cli import options
from harness.cli.arguments import Arguments
from harness.cli.options import option
from harness.cli.output import print_json, print_table

log = logging.getLogger(__name__)


def rectify(
    context: typer.Context,
    task: Annotated[str, typer.Argument(help="A task's name, YAML file, folder or data file.")],
    output: Annotated[
        Path | None, option(None, "--output", "-o", help="A folder; ./TASK-rectified by default.")
    ] = None,
    spacy_model: Annotated[str, option(None, help="Finds the entities.")] = "en_core_web_sm",
    force: Annotated[bool, option(None, "--force", help="Replace the folder's files.")] = False,
    columns: options.Columns = None,
    as_json: options.Json = False,
    data_dir: options.DataDir = None,
    cache_dir: options.CacheDir = None,
) -> None:
    """Write a task whose paraphrases agree in their named entities, and a record of each change.

    Example: harness rectify mrpc -o mrpc-rectified
    """
    from harness.analysis import rectify as rectifying

    catalogue = Arguments(context).catalogue()
    source = catalogue.one_sample(catalogue.resolve(task).name)
    done = rectifying.rectify(source, spacy_model, output, catalogue, force)
    if as_json:
        print_json(asdict(done))
    else:
        rows = [[split, *counts.values()] for split, counts in done.counts.items()]
        print_table(["split", *next(iter(done.counts.values()))], rows)
    log.info("Wrote %s, for --task, and the changes in %s", done.task_file, done.record)
