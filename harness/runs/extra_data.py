"""Pairs that --extra-train adds to a task's train split."""

import logging
from dataclasses import dataclass
from pathlib import Path

from harness.config import Config
from harness.data.catalogue import Catalogue
from harness.data.checks import inverted_labels, missing_sentences
from harness.data.columns import (
    Columns,
    find_split_column,
    read_split,
    refuse_a_row_for_each_rater,
    showing_first_rows,
)
from harness.data.own_data import DATA_SUFFIXES
from harness.data.sources import read_data_file
from harness.data.split import Split
from harness.errors import HarnessError, UsageError

log = logging.getLogger(__name__)

_LONGEST_NAME = 200


@dataclass(frozen=True)
class ExtraData:
    # A file's name without its folder, or a task's train split in words.
    name: str
    split: Split

    @property
    def declaration(self) -> str:
        """As an entry lists it. Whoever has the same pairs gets the same fingerprint."""
        return f"{self.name} ({len(self.split):,} pairs, fingerprint {self.split.fingerprint})"


def read_extra_data(config: Config, catalogue: Catalogue) -> list[ExtraData]:
    """Each is a file of labelled pairs, or a task, which gives its train split."""
    by_fingerprint: dict[str, ExtraData] = {}
    tasks = [catalogue.task(name) for name in (*config.task, *config.train_on)]
    # A task that has no task file is what --columns, --labels and --cut were given for.
    are_flags_taken = any(task.file is None for task in tasks)
    for reference in config.extra_train or []:
        extra = _read(reference, are_flags_taken, catalogue)
        if extra.split.hidden:
            raise HarnessError(
                f"{extra.name} has hidden labels (-1), so nothing can be learnt from it. Label "
                "its pairs, or leave it out of --extra-train."
            )
        first = by_fingerprint.setdefault(extra.split.fingerprint, extra)
        if first is not extra:
            raise UsageError(f"{extra.name} has the same pairs as {first.name}. Give them once.")
    return list(by_fingerprint.values())


def _read(reference: str, are_flags_taken: bool, catalogue: Catalogue) -> ExtraData:
    path = Path(reference).expanduser()
    suffix = path.suffix.lower()
    is_data_file = suffix in DATA_SUFFIXES or (path.is_file() and suffix not in (".yaml", ".yml"))
    if is_data_file:
        name = "".join(filter(str.isprintable, path.name))[-_LONGEST_NAME:]
        return ExtraData(name, _read_file(path, catalogue.columns, are_flags_taken))
    if not path.exists() and reference.lower().partition("/")[0] not in catalogue.names():
        raise HarnessError(
            f"--extra-train {reference} is neither a file nor a task. Check the path; "
            "`harness tasks` lists the tasks."
        )
    task = catalogue.one_sample(catalogue.resolve(reference).name)
    return ExtraData(f"The train split of {task.name}", catalogue.split(task.name, "train"))


def _read_file(path: Path, flags: Columns, are_flags_taken: bool) -> Split:
    """All of its rows. As a task, a single file would lose some to splits of its own.

    Flags that are another file's apply only if this one can't be read without them.
    """
    table, columns = read_data_file(path), Columns() if are_flags_taken else flags
    with showing_first_rows(table):
        try:
            split = read_split(table, columns)
        except HarnessError:
            split = read_split(table, columns := flags)
    refuse_a_row_for_each_rater(table, columns)
    signs = missing_sentences(split.pairs)
    if not columns.labels and (inverted := inverted_labels(split)):
        if flags.labels:
            raise HarnessError(
                f"The labels of {path} seem inverted, and --labels is the task's. Make 1 a "
                "paraphrase in it, or give --extra-train a task file with its own `labels`."
            )
        signs += inverted
    if column := find_split_column(table, columns):
        signs.append(f"All of its rows are trained on, whatever the column '{column}' says.")
    for sign in signs:
        log.warning("%s: %s", table.source, sign)
    return split
