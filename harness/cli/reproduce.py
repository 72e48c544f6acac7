"""harness reproduce"""

from dataclasses import asdict
from typing import Annotated

import typer

from harness.cli import options
from harness.cli.arguments import Arguments
from harness.cli.options import option
from harness.cli.output import print_json, print_table, say
from harness.phrases import percent, signed, span, trained_on


def reproduce(
    context: typer.Context,
    table: Annotated[
        str,
        typer.Argument(help="bnpc (Table 5), bangla-cross (Table 8), or a full English suite."),
    ],
    rows: Annotated[
        list[str] | None,
        option(None, "--rows", "--row", help="Names or families, such as bleu,svm,XLM-RoBERTa."),
    ] = None,
    show: Annotated[bool, option(None, "--list", help="List the rows, and run none.")] = False,
    seed: options.Seed = 0,
    seeds: options.Seeds = 1,
    limit: options.Limit = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
    precision: options.Precision = options.PrecisionName.auto,
    vectors: options.Vectors = None,
    api_base: options.ApiBase = None,
    ray: options.Ray = False,
    ray_address: options.RayAddress = None,
    gpus_per_training: options.Gpus = None,
    cpus_per_training: options.Cpus = 1,
    data_dir: options.DataDir = None,
    cache_dir: options.CacheDir = None,
) -> None:
    """Run a paper's table, and print the paper's figures, ours and the difference.

    Example: harness reproduce bnpc --rows baseline
    """
    from harness.runs import reproduction

    chosen = reproduction.chosen_rows(
        table, [name for row in rows or [] for name in row.split(",")]
    )
    if show:
        print_table(["row", "model"], dict.fromkeys((row.name, row.model) for row in chosen))
        return
    arguments = Arguments(context)
    how = arguments.model_options(), arguments.settings(), arguments.catalogue()
    found = list(reproduction.reproduce(chosen, *how))
    notes = {note: n for n, note in enumerate(dict.fromkeys(r.note for r in found if r.note), 1)}
    if as_json:
        print_json({"rows": [asdict(row) for row in found]})
    else:
        print_table(
            [
                "row",
                "trained on",
                "tested on",
                "paper",
                "ours",
                "difference",
                "95% interval",
                "note",
            ],
            [
                [
                    *(row.name, trained_on(row.train_on), row.task, percent(row.paper)),
                    "not run" if row.ours is None else percent(row.ours),
                    signed(row.difference),
                    span(row.interval),
                    notes.get(row.note, ""),
                ]
                for row in found
            ],
        )
        for note, number in notes.items():
            say(f"({number}) {note}")
    if all(row.ours is None for row in found):
        raise typer.Exit(1)
