"""Runs on a subset of a task, such as bnpc-human, which follow from the runs on the whole task."""

from collections.abc import Sequence
from typing import Any

from harness.data.catalogue import Catalogue
from harness.data.task import without_sample
from harness.submission.format import Run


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
