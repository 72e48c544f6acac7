"""Which pinned files a task's splits need, worked out from task files alone."""

from collections.abc import Sequence

from harness.data.download import PinnedFile
from harness.data.loading import Tasks
from harness.data.task import Task


def files_for_splits(task: Task, splits: Sequence[str] | None, tasks: Tasks) -> list[PinnedFile]:
    """With no splits named, all that the task can need."""
    if task.derived and task.derived.source != task.name:
        source = tasks.task(task.derived.source)
        # A controlled set pools all of its source's splits.
        needed = source.splits if task.derived.method == "controlled" else splits or task.splits
        return files_for_splits(source, list(needed), tasks)
    files = [] if splits else list(task.files.values())
    for split in splits or task.splits:
        files += _own_files(task, split)
        for other, other_split in _borrowed_splits(task, split):
            if other != task.name:
                files += files_for_splits(tasks.task(other), [other_split], tasks)
    return list(dict.fromkeys(files))


def _own_files(task: Task, split: str) -> list[PinnedFile]:
    names = list(task.source(split).files)
    if task.held_out and task.held_out.listed_in and split != "test":
        names.append(task.held_out.listed_in)
    return [task.files[name] for name in names if name in task.files]


def _borrowed_splits(task: Task, split: str) -> list[tuple[str, str]]:
    """The other tasks' splits that this one is made with."""
    borrowed = []
    if task.negatives_from:
        borrowed.append((task.negatives_from, split))
    if task.held_out and task.held_out.as_in and split != "test":
        borrowed.append((task.held_out.as_in, "validation"))
    return borrowed


def files_for_scoring(task: Task, splits: Sequence[str], tasks: Tasks) -> list[PinnedFile]:
    """Those of every sample, and the published predictions that entries can refer to."""
    splits = [split for split in splits if split in task.splits]
    files = []
    for sample in task.sample_names:
        files += files_for_splits(tasks.task(sample), splits, tasks)
    whole = tasks.task(task.subset_of or task.name)
    for upstream in whole.upstream_predictions.values():
        if upstream.split in splits:
            files += [whole.files[name] for name in upstream.files if name in whole.files]
    return list(dict.fromkeys(files))
