"""Pairs that --extra-train adds to a task's train split."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.data.catalogue import Catalogue
from harness.data.checks import inverted_labels, missing_sentences
from harness.data.columns import find_split_column, read_split, showing_first_rows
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


def read_extra_data(references: Sequence[str], catalogue: Catalogue) -> list[ExtraData]:
    """Each is a file of labelled pairs, or a task, which gives its train split."""
    by_fingerprint: dict[str, ExtraData] = {}
    for reference in references:
        extra = _read(reference, catalogue)
        if extra.split.hidden:
            raise HarnessError(
                f"{extra.name} has hidden labels (-1), so nothing can be learnt from it. Label "
                "its pairs, or leave it out of --extra-train."
            )
        first = by_fingerprint.setdefault(extra.split.fingerprint, extra)
        if first is not extra:
            raise UsageError(f"{extra.name} has the same pairs as {first.name}. Give them once.")
    return list(by_fingerprint.values())


def _read(reference: str, catalogue: Catalogue) -> ExtraData:
    path = Path(reference).expanduser()
    suffix = path.suffix.lower()
    is_data_file = suffix in DATA_SUFFIXES or (path.is_file() and suffix not in (".yaml", ".yml"))
    if is_data_file:
        name = "".join(filter(str.isprintable, path.name))[-_LONGEST_NAME:]
        return ExtraData(name, _read_file(path, catalogue))
    if not path.exists() and reference.lower().partition("/")[0] not in catalogue.names():
        raise HarnessError(
            f"--extra-train {reference} is neither a file nor a task. Check the path; "
            "`harness tasks` lists the tasks."
        )
    task = catalogue.one_sample(catalogue.resolve(reference).name)
    return ExtraData(f"The train split of {task.name}", catalogue.split(task.name, "train"))


def _read_file(path: Path, catalogue: Catalogue) -> Split:
    """All of its rows. As a task, a single file would lose some to splits of its own."""
    table, columns = read_data_file(path), catalogue.columns
    with showing_first_rows(table):
        split = read_split(table, columns)
    signs = missing_sentences(split)
    if not columns.labels:
        signs += inverted_labels(split)
    if column := find_split_column(table, columns):
        signs.append(f"All of its rows are trained on, whatever the column '{column}' says.")
    for sign in signs:
        log.warning("%s: %s", table.source, sign)
    return split
