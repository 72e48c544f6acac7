"""The CPU time of verifying a board that has every suite, and of a large board's first table.

The entries are synthetic: gold labels with noise. Most are copies of a few, which saves making
them and costs the board as much as different ones would.
"""

import json
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from common import machine, noisy

from harness.boards.entries import Board, file_name
from harness.boards.leaderboard import Leaderboard
from harness.boards.submit import add_to_board
from harness.boards.verify import verify_board
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites
from harness.locations import Locations
from harness.submission.format import Run, Submission

ERROR_RATES = [0.1, 0.2, 0.3]
# What a run is tested on, and what it was trained on.
Cell = tuple[str, str]


def cells_of(suites: Sequence[Suite]) -> list[Cell]:
    cells = []
    for suite in suites:
        for (trained_on,), tasks in suite.rows:
            cells += [(task, trained_on) for task in tasks]
    return list(dict.fromkeys(cells))


def write_board(folder: Path, cells: Sequence[Cell], entries: int) -> Board:
    catalogue, board = Catalogue(Locations.resolve()), Board([folder])
    originals = []
    for number, error_rate in enumerate(ERROR_RATES):
        runs = []
        for task, trained_on in cells:
            labels = noisy(catalogue.split(task, "test").labels, error_rate).tolist()
            runs.append(
                Run(task=task, split="test", train_on=[trained_on], seed=0, predictions=labels)
            )
        entry = add_to_board(board, Submission(name=f"entry {number}", runs=runs), catalogue)
        originals.append(json.loads(entry.path.read_bytes()))
    for number in range(len(originals), entries):
        copy = originals[number % len(originals)] | {"name": f"entry {number}"}
        (folder / file_name(copy["name"])).write_text(json.dumps(copy, separators=(",", ":")))
    return board


def cpu_seconds(work: Callable[[Catalogue], object]) -> float:
    """With a new catalogue, so that reading the data counts."""
    start = time.process_time()
    work(Catalogue(Locations.resolve()))
    return time.process_time() - start


def write_ranks(board: Board, catalogue: Catalogue) -> None:
    if failures := verify_board(board, catalogue, write_ranks=True).failures:
        raise SystemExit(failures[0])


def show_table(board: Board, subject: str, catalogue: Catalogue) -> None:
    Leaderboard.open(board, catalogue).standings(subject)


def main() -> None:
    print(machine())
    suites = bundled_suites()
    core, paraphrasus = suites["core"], suites["paraphrasus"].trained_on(["mrpc"])
    boards = [
        (40, "core", cells_of([core, *suites["languages"].views(), paraphrasus])),
        (500, "bnpc", [("bnpc", "bnpc")]),
        (500, "core", cells_of([core])),
    ]
    for entries, subject, cells in boards:
        with tempfile.TemporaryDirectory() as folder:
            board = write_board(Path(folder), cells, entries)
            verifying = cpu_seconds(partial(write_ranks, board))
            showing = cpu_seconds(partial(show_table, board, subject))
        print(
            f"{entries} entries of {len(cells)} runs: verify {verifying:.1f} s; "
            f"the table of {subject} {showing:.2f} s"
        )


if __name__ == "__main__":
    main()
