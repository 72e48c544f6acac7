"""The cells that a submission's runs make up, and a run's labels beside the gold ones."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.data.catalogue import Catalogue
from harness.data.sources import read_upstream
from harness.data.task import without_sample
from harness.errors import HarnessError
from harness.submission.format import Run
from harness.submission.prediction_file import read_predictions
from harness.submission.subsets import SubsetRun, as_stored, with_subset_runs

Ints = NDArray[np.int64]


class Cell(NamedTuple):
    """What the runs behind one result have in common. They differ in seed and in sample."""

    task: str
    split: str
    train_on: tuple[str, ...]

    @classmethod
    def of(cls, run: Run) -> "Cell":
        train_on = tuple(sorted({without_sample(task) for task in run.train_on}))
        return cls(without_sample(run.task), run.split, train_on)


def runs_by_cell(runs: Sequence[Run]) -> dict[Cell, list[Run]]:
    cells: dict[Cell, list[Run]] = {}
    for run in runs:
        cells.setdefault(Cell.of(run), []).append(run)
    return cells


def runs_behind(cell: Cell, runs: Sequence[Run], catalogue: Catalogue) -> list[Run]:
    """Those that give the cell its score, which for a subset can be the runs on the whole task."""
    return [as_stored(run) for run in with_subset_runs(runs, catalogue) if Cell.of(run) == cell]


def is_partial(runs: Sequence[Run], catalogue: Catalogue) -> bool:
    """Whether a cell's runs leave out pairs, or some of a task's samples."""
    cell = Cell.of(runs[0])
    # Each seed must pair every test sample with every training sample; "" stands for no training.
    tested = catalogue.task(cell.task).sample_names
    trained = catalogue.sample_names(cell.train_on) or [""]
    wanted = set(product(tested, trained))
    found_by_seed: dict[int, set[tuple[str, str]]] = {}
    for run in runs:
        found = found_by_seed.setdefault(run.seed, set())
        found.update(product([run.task], run.train_on or [""]))
    lacks_samples = any(found != wanted for found in found_by_seed.values())
    return lacks_samples or any(run.partial or _lacks_train_pairs(run, catalogue) for run in runs)


def _lacks_train_pairs(run: Run, catalogue: Catalogue) -> bool:
    if run.train_size is None:
        return False
    return run.train_size < sum(len(catalogue.split(task, "train")) for task in run.train_on)


def pair_ids(run: Run, catalogue: Catalogue) -> Ints:
    """The pairs that the run predicts, in rising order."""
    whole = len(catalogue.split(run.task, run.split))
    return np.arange(whole) if run.ids is None else np.sort(run.ids)


def gold_and_predicted(run: Run, catalogue: Catalogue) -> tuple[Ints, Ints]:
    """In the order of the pairs' ids."""
    split, labels = catalogue.split(run.task, run.split), run.predictions
    if isinstance(run, SubsetRun):
        _, on_whole_task = gold_and_predicted(run.whole_run, catalogue)
        return split.labels, on_whole_task[np.array(split.kept_rows)]
    task = catalogue.task(run.task)
    lacks_upstream = run.upstream is not None and run.upstream not in task.upstream_predictions
    if lacks_upstream or run.fingerprint not in (None, split.fingerprint):
        raise HarnessError(
            f"An entry was made on other data than {run.task} {run.split} now has. `harness "
            "verify` names it."
        )
    if run.upstream is not None:
        upstream = task.upstream_predictions[run.upstream]
        table = read_upstream(task, upstream, catalogue.locations)
        labels = read_predictions(table, split, run.task, column=upstream.column).labels
    ids = np.arange(len(split)) if run.ids is None else np.array(run.ids)
    gold, predicted = split.labels[ids], np.array(labels, np.int64)
    if run.unanswered and not split.hidden:
        places = list(run.unanswered)
        predicted[places] = 1 - gold[places]
    return gold[np.argsort(ids)], predicted[np.argsort(ids)]
