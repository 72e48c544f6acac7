"""Recomputing a whole board, and naming every difference from what it stores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from harness.boards.entries import RANKS_FILE, Board, Entry, file_name, unfit_for_board
from harness.boards.ranks import (
    Ranking,
    RowId,
    Subject,
    all_subjects,
    rank,
    ranking_digest,
)
from harness.boards.ranks_file import read_ranks, store_ranks
from harness.boards.reported import reported_on
from harness.boards.score_checks import score_differences
from harness.data.catalogue import Catalogue
from harness.errors import HarnessError
from harness.submission.cells import Cell
from harness.submission.format import Run
from harness.submission.opening import open_submission
from harness.submission.subsets import with_subset_runs
from harness.submission.warnings import sentences

# Above the rounding of stored intervals.
_TOLERANCE = 1e-7


@dataclass
class Verification:
    entries: int = 0
    runs_checked: int = 0
    failures: list[str] = field(default_factory=list)
    # Doubtful results. They are no failures: their scores are as stored, and shown with these.
    warnings: list[str] = field(default_factory=list)
    # Runs whose data could not be had, and why not.
    unchecked: list[str] = field(default_factory=list)
    unavailable: list[str] = field(default_factory=list)
    # Tasks whose entries have changed since the ranks were written. That is no failure: a pull
    # request leaves the ranks alone, so that it conflicts with no other.
    outdated_ranks: list[str] = field(default_factory=list)


def verify(board: Board, catalogue: Catalogue, write_ranks: bool = False) -> Verification:
    _, unreadable_figures = reported_on(board)
    verifier = _Verifier(catalogue, Verification(failures=unreadable_figures))
    for path in board.entry_files():
        verifier.check_entry(path)
    # Ranks among entries that are wrong would mean nothing.
    if not verifier.found.failures:
        stored = read_ranks(board)
        if write_ranks:
            store_ranks(board, verifier.new_rankings(stored))
        else:
            verifier.check_rankings(stored)
    return verifier.found


class _Verifier:
    def __init__(self, catalogue: Catalogue, found: Verification) -> None:
        self.catalogue, self.found = catalogue, found
        self.entries: list[Entry] = []
        self.tasks_without_data: set[str] = set()

    def check_entry(self, path: Path) -> None:
        self.found.entries += 1
        try:
            self.found.failures += [f"{path.name}: {fault}" for fault in self._faults(path)]
        except HarnessError as error:
            self.found.failures.append(str(error))

    def _faults(self, path: Path) -> list[str]:
        entry = Entry.read(path, self.catalogue.former_names)
        report = open_submission(path, self.catalogue)
        submission = report.valid_submission()
        self.entries.append(entry)
        self.found.warnings += [f"{path.name}: {line}" for line in sentences(report.warnings)]

        faults = unfit_for_board(submission.runs, self.catalogue)
        right_name = file_name(submission.name)
        if path.name != right_name:
            faults.append(f"An entry with its name belongs in {right_name}. Rename it.")
        skipped = self._note_unchecked(path, submission.runs, report.unchecked)
        faults += score_differences(replace(entry, submission=submission), skipped, self.catalogue)
        return faults

    def _note_unchecked(
        self, path: Path, runs: Sequence[Run], reasons: Mapping[int, str]
    ) -> set[Cell]:
        """From the numbers of the runs that have no data, to the cells that can't be recomputed."""
        without_data = [runs[number] for number in reasons]
        for run in with_subset_runs(without_data, self.catalogue):
            self.tasks_without_data.add(Cell.of(run).task)
        skipped = {Cell.of(run) for run in without_data}
        for number, run in enumerate(runs):
            if Cell.of(run) in skipped:
                place = f"{path.name}: runs[{number}]"
                self.found.unchecked.append(f"{place} ({run.task} {run.split}, seed {run.seed})")
            else:
                self.found.runs_checked += 1
        for reason in reasons.values():
            if reason not in self.found.unavailable:
                self.found.unavailable.append(reason)
        return skipped

    def new_rankings(self, stored: Mapping[str, Ranking]) -> dict[str, Ranking]:
        """A subject whose data can't be had keeps its stored ranking."""
        rankings = {}
        for subject in all_subjects(self.entries, self.catalogue):
            if self._has_data(subject):
                rankings[subject.name] = rank(subject, self.catalogue)
            elif subject.name in stored:
                rankings[subject.name] = stored[subject.name]
        return rankings

    def check_rankings(self, stored: Mapping[str, Ranking]) -> None:
        for subject in all_subjects(self.entries, self.catalogue):
            if self._has_data(subject):
                self._check_ranking(subject, stored.get(subject.name))

    def _check_ranking(self, subject: Subject, stored: Ranking | None) -> None:
        if stored is None or stored.digest != ranking_digest(subject, self.catalogue):
            self.found.outdated_ranks.append(subject.name)
        elif not _agrees(stored, rank(subject, self.catalogue)):
            self.found.failures.append(
                f"{RANKS_FILE}: the ranks on {subject.name} are not those that its entries give. "
                "Run `harness verify --write-ranks`."
            )

    def _has_data(self, subject: Subject) -> bool:
        return self.tasks_without_data.isdisjoint(subject.tasks)


def _agrees(stored: Ranking, fresh: Ranking) -> bool:
    if stored.ranks != fresh.ranks or _ties(stored) != _ties(fresh):
        return False
    return all(
        np.allclose(stored.intervals[row], fresh.intervals[row], rtol=0, atol=_TOLERANCE)
        for row in stored.intervals.keys() & fresh.intervals.keys()
    )


def _ties(ranking: Ranking) -> dict[RowId, set[RowId]]:
    return {row: ranking.tied_with(row) for row in ranking.ranks}
