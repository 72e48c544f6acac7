"""harness cache"""

from dataclasses import asdict
from typing import Annotated

import typer

from harness.cli import options
from harness.cli.arguments import Arguments
from harness.cli.options import option
from harness.cli.output import print_json, print_table, say


def cache(
    context: typer.Context,
    kinds: Annotated[
        list[str] | None,
        typer.Argument(help="What to clear: downloads (the default), weights, runs or replies."),
    ] = None,
    clear: Annotated[bool, option(None, "--clear", help="Delete downloads, or KINDS.")] = False,
    tasks: options.Tasks = None,
    as_json: options.Json = False,
    data_dir: options.DataDir = None,
    cache_dir: options.CacheDir = None,
) -> None:
    """Show what is stored, or clear it. Finished runs and API replies go only when named.

    Example: harness cache --clear downloads weights
    """
    from rich.filesize import decimal

    from harness.runs import cache as caching

    if kinds and not clear:
        raise typer.BadParameter("to delete these, pass --clear.")
    catalogue = Arguments(context).catalogue()
    named = [kind.lower() for kind in kinds or ["downloads"]]
    freed = caching.clear(named, catalogue) if clear else 0
    folder, stored = catalogue.locations.cache_dir, caching.stored(catalogue)
    if as_json:
        print_json({"folder": folder, "freed": freed, "stored": list(map(asdict, stored))})
        return
    say(f"Freed {decimal(freed)} in {folder}" if clear else str(folder))
    rows = [[one.kind, one.items, decimal(one.bytes), one.description] for one in stored]
    print_table(["kind", "items", "size", ""], rows)
    say("Models are in the Hugging Face cache, which `hf cache` manages.")
