"""Which of a board's runs were made on other data than their tasks now have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.boards.entries import Entry
from harness.data.catalogue import Catalogue, is_published, quick_split, split_if_present
from harness.data.split import Split
from harness.data.task import without_sample
from harness.errors import HarnessError, Message
from harness.submission.cells import Cell, runs_by_cell, with_subset_runs
from harness.submission.format import Run

_REMEDY = "Predict on the task as it is now, and submit again with {force}."


@dataclass(frozen=True)
class _Current:
    """What is known of a split as it is now."""

    version: int
    # None if it can't be read, or would take long.
    split: Split | None = None
    # With nothing else to go by: the fingerprints that the entries of this version give it.
    fingerprints: frozenset[str] = frozenset()


@dataclass
class CurrentData:
    """The data behind a board. A split is looked at only when a table first needs it."""

    catalogue: Catalogue
    entries: Sequence[Entry]
    # By task: a warning, if its data is here and could not be read.
    unreadable: dict[str, str] = field(default_factory=dict)
    _known: dict[tuple[str, str], _Current] = field(default_factory=dict)
    _cells: dict[Path, dict[Cell, list[Run]]] = field(default_factory=dict)

    def runs_by_cell(self, entry: Entry) -> Mapping[Cell, list[Run]]:
        """With those on subsets, such as bnpc-human, which follow from the entry's own."""
        if entry.path not in self._cells:
            runs = with_subset_runs(entry.submission.runs, self.catalogue)
            self._cells[entry.path] = runs_by_cell(runs)
        return self._cells[entry.path]

    def has(self, run: Run) -> bool:
        """Whether the run's split has been read."""
        return self._current(run).split is not None

    def why_outdated(self, run: Run) -> str | None:
        current = self._current(run)
        if run.task_version not in (None, current.version):
            return Message(
                f"it was made on version {run.task_version} of the task, which is at version "
                f"{current.version}, so it has no score.",
                _REMEDY,
            )
        if current.split is not None and run.fingerprint not in (None, current.split.fingerprint):
            return Message(
                "it was made on other pairs or gold labels than the task now has, so it has no "
                "score.",
                _REMEDY,
            )
        if len(current.fingerprints) > 1:
            return Message(
                "the entries on this task were made on different data, and only the task's data "
                "can tell which are current.",
                at_terminal="Give it with --task.",
            )
        return None

    def _current(self, run: Run) -> _Current:
        key = (run.task, run.split)
        if key not in self._known:
            self._known[key] = self._look_at(run.task, run.split)
        return self._known[key]

    def _look_at(self, task: str, split: str) -> _Current:
        catalogue, whole_name = self.catalogue, without_sample(task)
        if whole_name not in catalogue.names():
            version = max((run.task_version or 1 for run in self._runs_on(task, split)), default=1)
            return self._as_entries_say(task, split, version)
        version = catalogue.task(whole_name).version
        if is_published(whole_name, catalogue):
            return _Current(version, quick_split(task, split, catalogue))
        # Users correct their own data, and can forget the version. So it is worth any wait.
        try:
            found = split_if_present(task, split, catalogue)
        except HarnessError as error:
            doubt = f"The scores on {whole_name} may be out of date: its data can't be read."
            self.unreadable[whole_name] = Message(doubt, at_terminal=str(error))
            found = None
        if found is None:
            return self._as_entries_say(task, split, version)
        return _Current(version, found)

    def _as_entries_say(self, task: str, split: str, version: int) -> _Current:
        runs = [run for run in self._runs_on(task, split) if run.task_version == version]
        fingerprints = frozenset(run.fingerprint for run in runs if run.fingerprint)
        return _Current(version, fingerprints=fingerprints)

    def _runs_on(self, task: str, split: str) -> list[Run]:
        runs = []
        for entry in self.entries:
            runs += [run for run in entry.submission.runs if (run.task, run.split) == (task, split)]
        return runs
