"""The cells that a submission's runs make up, and a run's answers beside the gold labels."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.data.catalogue import Catalogue
from harness.data.sources import read_upstream
from harness.data.split import Split, concatenate
from harness.data.task import without_sample
from harness.errors import HarnessError
from harness.scoring.metrics import Floats
from harness.submission.format import Run, Validation
from harness.submission.prediction_file import read_predictions

Ints = NDArray[np.int64]


class SubsetRun(Run):
    """It holds no predictions, so it can be listed with no data at hand. It is never stored."""

    whole_run: Run


def with_subset_runs(runs: Sequence[Run], catalogue: Catalogue) -> list[Run]:
    """The runs, and those that follow from them wherever a subset has none of its own."""
    extended = list(runs)
    for subset, whole in catalogue.subsets.items():
        answered = {_split_and_training(run) for run in runs if run.task == subset}
        for run in runs:
            if run.task != whole or run.partial or _split_and_training(run) in answered:
                continue
            if run.split in catalogue.task(subset).splits:
                cell: dict[str, Any] = {
                    "split": run.split,
                    "train_on": run.train_on,
                    "seed": run.seed,
                }
                extended.append(SubsetRun.model_construct(task=subset, whole_run=run, **cell))
    return extended


def _split_and_training(run: Run) -> tuple[str, frozenset[str]]:
    return run.split, frozenset(map(without_sample, run.train_on))


def as_stored(run: Run) -> Run:
    """The run that the submission holds."""
    return run.whole_run if isinstance(run, SubsetRun) else run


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


def gold_and_scores(run: Run, catalogue: Catalogue) -> tuple[Ints, Floats] | None:
    """In the order of the pairs' ids. None for a run that has only labels."""
    stored = as_stored(run)
    if stored.pair_scores is None:
        return None
    gold, _ = gold_and_predicted(run, catalogue)
    scores = np.array(stored.pair_scores, np.float64)
    if stored.ids is not None:
        scores = scores[np.argsort(stored.ids)]
    if isinstance(run, SubsetRun):
        scores = scores[np.array(catalogue.split(run.task, run.split).kept_rows)]
    return gold, scores


def joined_validation(tasks: Sequence[str], catalogue: Catalogue) -> Split:
    return concatenate([catalogue.split(task, "validation") for task in tasks])


def validation_split(validation: Validation, catalogue: Catalogue) -> Split:
    """The pairs that the record is for, in its order, with their gold labels."""
    whole = joined_validation(validation.tasks, catalogue)
    ids = range(len(whole)) if validation.ids is None else list(map(int, validation.ids))
    fits = len(ids) == len(validation.predictions) and max(ids, default=0) < len(whole)
    if whole.fingerprint != validation.fingerprint or not fits:
        raise HarnessError(
            "The run's validation scores were made on other data than the validation split of "
            f"{' + '.join(validation.tasks)} now has. Evaluate the model again."
        )
    return whole if validation.ids is None else whole.take(ids)
