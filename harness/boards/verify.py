"""`harness verify`: recomputing a whole board, and naming each difference from what it stores."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from harness import config
from harness.boards.entries import (
    RANKS_FILE,
    Board,
    Entry,
    file_name,
    locate_board,
    unfit_for_board,
)
from harness.boards.leaderboard import Leaderboard
from harness.boards.ranks import (
    TableRanks,
    compute_ranks,
    ranks_digest,
    ranks_key,
    read_ranks,
    rivals_in,
    store_ranks,
)
from harness.boards.reported import reported_on
from harness.boards.standings import Standings
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.suite import bundled_suites
from harness.errors import HarnessError, quoted
from harness.keywords import takes
from harness.options import References
from harness.results.matrix import covered_suites, score_suite
from harness.results.scores import Result, score_runs
from harness.submission.cells import Cell, runs_by_cell, with_subset_runs
from harness.submission.format import Run
from harness.submission.opening import open_submission
from harness.submission.warnings import sentences

# Above the rounding of stored figures, and below what one prediction in 400,000 changes.
_TOLERANCE = 1e-7

# Every entry stores these. Never add to them: an entry may be older than any other metric.
_FIRST_METRICS = (
    "weighted_f1",
    "weighted_precision",
    "weighted_recall",
    "macro_f1",
    "macro_precision",
    "macro_recall",
    "f1",
    "precision",
    "recall",
    "accuracy",
    "mcc",
)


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


def verify_board(board: Board, catalogue: Catalogue, write_ranks: bool = False) -> Verification:
    _, unreadable_figures = reported_on(board)
    verifier = _Verifier(catalogue, Verification(failures=unreadable_figures))
    for path in board.entry_files():
        verifier.check_entry(path)
    # Ranks among entries that are wrong would mean nothing.
    if not verifier.found.failures:
        stored = read_ranks(board)
        if write_ranks:
            store_ranks(board, verifier.new_ranks(stored))
        else:
            verifier.check_ranks(stored)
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

    def new_ranks(self, stored: Mapping[str, TableRanks]) -> dict[str, TableRanks]:
        """A table whose data can't be had keeps its stored ones."""
        ranks = {}
        for key, table in self._ranked_tables().items():
            if self._has_data(table):
                ranks[key] = compute_ranks(table, self.catalogue)
            elif key in stored:
                ranks[key] = stored[key]
        return ranks

    def check_ranks(self, stored: Mapping[str, TableRanks]) -> None:
        for key, table in self._ranked_tables().items():
            if not self._has_data(table):
                continue
            if key not in stored or stored[key].digest != ranks_digest(table, self.catalogue):
                self.found.outdated_ranks.append(key)
            elif any(
                _differences(
                    stored[key].to_json(), compute_ranks(table, self.catalogue).to_json(), key
                )
            ):
                self.found.failures.append(
                    f"{RANKS_FILE}: the ranks on {key} are not those that its entries give. "
                    "Run `harness verify --write-ranks`."
                )

    def _ranked_tables(self) -> dict[str, Standings]:
        board = Leaderboard(self.catalogue, self.entries)
        tables = [board.unranked(task) for task in board.tasks()]
        for suite in bundled_suites().values():
            tables += [board.unranked(suite.name, view.train_on) for view in suite.views()]
        return {ranks_key(table): table for table in tables if rivals_in(table, self.catalogue)}

    def _has_data(self, table: Standings) -> bool:
        return self.tasks_without_data.isdisjoint(
            table.suite.tasks if table.suite else [table.subject]
        )


@dataclass(frozen=True)
class VerifiedBoard:
    passed: bool
    found: Verification


@takes(config.BOARD)
def verify(
    task: References = None, *, strict: bool = False, write_ranks: bool = False, **options: Any
) -> VerifiedBoard:
    """Recompute every entry of the board. It passes if nothing differs from what is stored.

    `task` gives your own tasks that the board has. With `strict`, a run whose data can't be had
    fails too. `write_ranks` stores the regenerated ranks.
    """
    found = verify_board(locate_board(options), open_catalogue(options, task), write_ranks)
    failed = found.failures or (strict and found.unchecked)
    return VerifiedBoard(not failed, found)


def score_differences(
    entry: Entry, cells_without_data: Collection[Cell], catalogue: Catalogue
) -> Iterator[str]:
    """A sentence for each. The entry's submission must be valid."""
    all_runs = entry.submission.runs
    runs = [run for run in all_runs if Cell.of(run) not in cells_without_data]

    cells = runs_by_cell(with_subset_runs(all_runs, catalogue))
    if sorted(result.cell for result in entry.results) != sorted(cells):
        yield "Its stored scores are not for the cells that its runs make up."
    stored_results = {result.cell: result for result in entry.results}
    for fresh in score_runs(with_subset_runs(runs, catalogue), catalogue):
        if fresh.cell in stored_results:
            yield from _result_differences(stored_results[fresh.cell], fresh)

    suites = {suite.name: suite for suite in covered_suites(all_runs)}
    tasks_without_data = {cell.task for cell in cells_without_data}
    for stored in entry.suites:
        if stored.suite not in suites:
            yield f"It stores a score for the suite {quoted(stored.suite)}, without its runs."
        elif tasks_without_data.isdisjoint(suites[stored.suite].tasks):
            matrix = score_suite(suites[stored.suite], runs, catalogue)
            yield from _differences(asdict(stored), asdict(matrix), stored.suite)


def _result_differences(stored: Result, fresh: Result) -> Iterator[str]:
    place = f"{fresh.task} {fresh.split}"
    stored_rest, fresh_rest = replace(stored, metrics={}), replace(fresh, metrics={})
    yield from _differences(asdict(stored_rest), asdict(fresh_rest), place)
    for name, value in stored.metrics.items():
        if name in fresh.metrics:
            yield from _differences(value, fresh.metrics[name], f"{place} metrics {name}")
        else:
            yield (
                f"{place} stores the metric {quoted(name)}, which can't be recomputed. Upgrade "
                "the harness, or submit the entry again with --force."
            )
    for name in _FIRST_METRICS:
        if name in fresh.metrics and name not in stored.metrics:
            yield f"{place} lacks the metric {name}. Submit the entry again with --force."


def _differences(stored: object, fresh: object, place: str) -> Iterator[str]:
    """Between two JSON values, each as deep inside them as it can be placed."""
    if isinstance(fresh, dict) and isinstance(stored, dict) and stored.keys() == fresh.keys():
        for key in fresh:
            yield from _differences(stored[key], fresh[key], f"{place} {key}")
    elif isinstance(fresh, list) and isinstance(stored, list) and len(stored) == len(fresh):
        for stored_item, fresh_item in zip(stored, fresh, strict=True):
            yield from _differences(stored_item, fresh_item, place)
    elif not _agree(stored, fresh):
        yield f"{place} is stored as {quoted(stored)}, and recomputes to {quoted(fresh)}."


def _agree(stored: object, fresh: object) -> bool:
    if isinstance(stored, float) and isinstance(fresh, float):
        return abs(stored - fresh) <= _TOLERANCE
    return stored == fresh
