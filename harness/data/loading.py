"""From a task's definition to one of its splits, and to the files that those need."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Protocol

import numpy as np

from harness.data.checks import inverted_labels, missing_sentences
from harness.data.columns import (
    Columns,
    has_label_column,
    may_hold_labels,
    present_tags,
    read_split,
    refuse_a_row_for_each_rater,
    showing_first_rows,
)
from harness.data.derived import add_negatives, controlled_splits, rectified, sample_of
from harness.data.download import PinnedFile
from harness.data.roles import parse_label
from harness.data.sampling import draw_splits, recorded_splits
from harness.data.sources import read_file, read_source, read_sources
from harness.data.split import Split, concatenate, join_files
from harness.data.task import Derived, Draw, HeldOut, SplitSource, Task
from harness.errors import HarnessError
from harness.formats.sheet import Sheet
from harness.locations import Locations
from harness.text.words import letters_and_digits

log = logging.getLogger(__name__)


class Tasks(Protocol):
    """Where a task finds the others that it is made from. The catalogue is one."""

    def task(self, name: str) -> Task: ...

    def one_sample(self, name: str) -> Task: ...

    def split(self, task: str, split: str) -> Split: ...


class SplitLoader:
    """Reads one task's splits, each source only when it is needed and only once."""

    def __init__(self, task: Task, locations: Locations, others: Tasks) -> None:
        self._task, self._locations, self._others = task, locations, others
        # Drawn and controlled splits are all made at once.
        self._made_together: Mapping[str, Split] = {}

    def load(self, name: str) -> Split:
        task, source = self._task, self._task.source(name)
        if task.derived:
            split = self._derive(task.derived, name)
        elif task.draw and name in task.draw.shares:
            split = self._draw(task.draw, name)
        else:
            split = self._read(name)
        if task.held_out and name != "test":
            split = self._hold_out(split, task.held_out, name)
        if not len(split):
            raise HarnessError(
                f"The {name} split of {task.name} is empty: there are too few pairs, or shared "
                "sentences connect nearly all of them. Add pairs, or give a file for each split."
            )
        if task.negatives_from:
            split = add_negatives(task, split, self._others.split(task.negatives_from, name))
        self._check_counts(name, split, source)
        tags = {tag: _tag_values(ranges, len(split)) for tag, ranges in source.tag_ranges.items()}
        return replace(split, tags={**split.tags, **tags})

    def _derive(self, derived: Derived, name: str) -> Split:
        if derived.method == "controlled":
            if not self._made_together:
                names = self._others.task(derived.source).splits
                corpus = concatenate([self._others.split(derived.source, one) for one in names])
                self._made_together = controlled_splits(corpus)
            return self._made_together[name]
        source = self._others.split(derived.source, name)
        if derived.method == "sample":
            return sample_of(source, derived.size)
        return rectified(source, derived.spacy_model, derived.spacy_model_version, self._locations)

    def _draw(self, draw: Draw, name: str) -> Split:
        if not self._made_together:
            task = self._task
            whole = self._read("train" if "train" in draw.shares else name)
            if task.drawn_from:
                self._check_counts("train", whole, task.drawn_from)
            if task.is_own_file(name):
                self._made_together = recorded_splits(whole, task, draw, self._locations)
            else:
                drawn = draw_splits(whole, draw)
                self._made_together = {split: whole.take(ids) for split, ids in drawn.items()}
        return self._made_together[name]

    def _read(self, name: str) -> Split:
        task = self._task
        tables = read_sources(task, name, self._locations)
        split = join_files([self._read_one(table, name) for table in tables])
        self._check_count(name, "rows", len(split.kept_rows or split), task.source(name).rows)
        if task.is_own_file(name):
            _warn_of_signs(split, " + ".join(table.source for table in tables), task)
        return self._with_own_tags(split) if name == "test" else split

    def _read_one(self, table: Sheet, name: str) -> Split:
        if self._task.is_own_file(name):
            refuse_a_row_for_each_rater(table, self._task.columns)
        with showing_first_rows(table) if self._task.is_own_file(name) else nullcontext():
            return self._from_table(table, name)

    def _from_table(self, table: Sheet, name: str) -> Split:
        task, columns = self._task, self._task.columns
        if name != "test" and "test" in task.splits and not self._draws("test"):
            # Tags slice the test scores, so the other files need not have them.
            columns = columns.replace(tags=present_tags(table, columns))
        if task.held_out:
            # The columns that tell the held-out rows travel as tags, until they have been used.
            columns = columns.replace(tags=[*columns.tags, *task.held_out.columns])
        if (label := task.source(name).label) is not None:
            return _all_labelled(label, table, columns, name)
        if has_label_column(table, columns):
            return read_split(table, columns, name=name)
        if task.negatives_from and not columns.label:
            return _all_labelled(1, table, columns, name)
        is_unlabelled = name == "test" and self._lacks_labels(table, columns)
        split = read_split(table, columns, labelled=not is_unlabelled, name=name)
        log.warning("%s has no label column, so it can be predicted but not scored.", table.source)
        return split

    def _lacks_labels(self, test: Sheet, columns: Columns) -> bool:
        """Until another file shows that the label column's name is known, any column may be it."""
        task = self._task
        other = next((name for name in task.splits if name != "test"), None)
        is_known = other and has_label_column(read_source(task, other, self._locations), columns)
        return not may_hold_labels(test, columns, any_values=not is_known)

    def _draws(self, name: str) -> bool:
        return self._task.draw is not None and name in self._task.draw.shares

    def _with_own_tags(self, split: Split) -> Split:
        own = [tag for tag in self._task.columns.tags if tag in split.tags]
        return replace(split, tags={tag: split.tags[tag] for tag in own})

    def _hold_out(self, split: Split, held_out: HeldOut, name: str) -> Split:
        """The listed rows for validation, and the rest for train."""
        listed = {_row_key(cells) for cells in self._held_out_rows(held_out)}
        first, second = held_out.columns
        ids = []
        for index, cells in enumerate(zip(split.tags[first], split.tags[second], strict=True)):
            belongs_to = "validation" if _row_key(cells) in listed else "train"
            if belongs_to == name:
                ids.append(index)
        return self._with_own_tags(split.take(ids))

    def _held_out_rows(self, held_out: HeldOut) -> Sequence[Sequence[str]]:
        if held_out.as_in:
            return self._others.split(held_out.as_in, "validation").pairs
        table = read_file(self._task, held_out.listed_in or "", self._locations)
        return [row.cells for row in table.rows]

    def _check_counts(self, name: str, split: Split, source: SplitSource) -> None:
        self._check_count(name, "pairs", len(split), source.pairs)
        self._check_count(name, "positives", int((split.labels == 1).sum()), source.positives)

    def _check_count(self, name: str, things: str, found: int, expected: int | None) -> None:
        if expected is not None and found != expected:
            file = " and ".join(self._task.source(name).files) or "its source"
            raise HarnessError(
                f"The {name} split of {self._task.name} has {found:,} {things}, and its task file "
                f"expects {expected:,}. Restore {file}, or correct the task file and raise its "
                "version."
            )


def _all_labelled(label: int, table: Sheet, columns: Columns, name: str) -> Split:
    split = read_split(table, columns, labelled=False, name=name)
    return replace(split, labels=np.full(len(split), label, np.int64))


def _warn_of_signs(split: Split, source: str, task: Task) -> None:
    signs, labels = missing_sentences(split.pairs), task.columns.labels
    # Whoever has said what the labels mean has thought about it, but perhaps for another file.
    is_turned_by_flag = task.file is None and any(
        {parse_label(text), label} == {0, 1} for text, label in labels.items()
    )
    if is_turned_by_flag and inverted_labels(split):
        raise HarnessError(
            f"With --labels, the labels of {source} seem inverted. That flag is for every data "
            "file of a command. To say it of one, write its task file: harness tasks FILE "
            "--labels ... -o task.yaml."
        )
    if not labels:
        signs += inverted_labels(split)
    for sign in signs:
        log.warning("%s: %s", source, sign)


def _row_key(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(letters_and_digits, cells))


def _tag_values(ranges: Mapping[str, Sequence[int]], size: int) -> list[str]:
    values = np.full(size, "", object)
    for value, (first, last) in ranges.items():
        values[first : last + 1] = str(value)
    return list(values)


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
