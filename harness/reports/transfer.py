"""A suite's matrices: one beside another, and before and after rectification."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, product

from harness.boards.frame import Origin
from harness.boards.leaderboard import Leaderboard
from harness.boards.standings import Standing, Standings
from harness.data.suite import Suite, bundled_suites
from harness.display import metric_title, percent
from harness.reports.table import Table, Value, change, points
from harness.results.matrix import Matrix, difference_of
from harness.submission.warnings import sentences_about

RECTIFICATION_CAVEAT = (
    "Rectification changes the test labels too, so a gain need not mean a better model. In the "
    "paper, each figure is from one run, and transfer from PAWS to MRPC fell."
)


@dataclass(frozen=True)
class Side:
    """One of the matrices that can be shown for a suite."""

    row: Standing
    suite: Suite
    # Of the suite's tasks.
    cautions: Sequence[str]
    # It is of the suite's lite or full counterpart, and so of other pairs.
    is_other_data: bool = False

    @property
    def is_whole(self) -> bool:
        return self.row.score is not None

    @property
    def label(self) -> str:
        standing, remarks = self.row, []
        if standing.origin in (Origin.REPORTED, Origin.OUTDATED):
            remarks.append(str(standing.origin))
        elif not self.is_whole:
            remarks.append("incomplete")
        if self.is_other_data:
            remarks.append("other data")
        return f"{standing.name} ({', '.join(remarks)})" if remarks else standing.name


@dataclass(frozen=True)
class TransferView:
    first: Side
    second: Side | None

    @property
    def sides(self) -> list[Side]:
        return [self.first, self.second] if self.second else [self.first]

    @property
    def is_on_same_pairs(self) -> bool:
        return self.second is not None and self.first.suite == self.second.suite

    @property
    def difference(self) -> Matrix | None:
        """The first minus the second."""
        ours, theirs = self.first.row.matrix, self.sides[-1].row.matrix
        if ours and theirs and self.is_on_same_pairs:
            return difference_of(self.first.suite, ours, theirs)
        return None

    @property
    def sentence(self) -> str:
        standing, suite = self.first.row, self.first.suite
        matrix, metric = standing.matrix, metric_title(suite.metric)
        opening = f"Each cell is {metric} when trained on the row's task and tested on the column's"
        if matrix is None or matrix.on_diagonal is None or matrix.off_diagonal is None:
            return f"{opening}."
        if not standing.train_on:
            return f"{opening}; {standing.name} trains on nothing, so its rows are alike."
        return (
            f"{opening}: {standing.name} averages {percent(matrix.on_diagonal)} on the task that "
            f"it learnt, and {percent(matrix.off_diagonal)} on the others."
        )

    @property
    def task_cautions(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(side.cautions for side in self.sides)))

    @property
    def cautions(self) -> list[str]:
        reported = [side.row for side in self.sides if side.row.is_reported]
        lines = list(dict.fromkeys(row.description for row in reported if row.description))
        if self.second and not self.is_on_same_pairs:
            lines.append(
                f"The first is on {self.first.suite.name} and the second on "
                f"{self.second.suite.name}, which is other data. Compare their patterns, and not "
                "their figures."
            )
        return lines


def matrix_suites(board: Leaderboard) -> list[str]:
    """Those that are a matrix, or that a paper reports. The best one to open on comes first."""
    whole = {matrix.suite for entry in board.entries for matrix in entry.suites}
    reported = {figure.suite for figure in board.figures}
    beside_a_paper = reported | {figure.lite_suite for figure in board.figures}
    suites = [bundled_suites()[name] for name in board.suites()]
    suites = [suite for suite in suites if suite.transfer or suite.name in reported]
    suites.sort(
        key=lambda suite: (
            not suite.transfer,
            suite.name not in whole,
            suite.name not in beside_a_paper,
        )
    )
    return [suite.name for suite in suites]


def sides_of(board: Leaderboard, name: str) -> dict[str, Side]:
    """By their labels. The suite's own rows, and the whole ones of its lite or full counterpart."""
    sides = {}
    for suite in [bundled_suites()[name], *_counterparts(board, name)]:
        table = board.standings(suite.name)
        for row in table.rows:
            side = Side(row, suite, table.cautions, is_other_data=suite.name != name)
            if side.is_whole or not side.is_other_data:
                sides[side.label] = side
    return sides


def _counterparts(board: Leaderboard, name: str) -> list[Suite]:
    pairs = {(figure.suite, figure.lite_suite) for figure in board.figures}
    return [
        suite
        for other, suite in bundled_suites().items()
        if (name, other) in pairs or (other, name) in pairs
    ]


def first_side(sides: Mapping[str, Side]) -> str:
    """The best whole recomputed matrix, and of those one that a paper has too."""
    papers_models = {side.row.model_and_mode for side in sides.values() if side.row.is_reported} - {
        None
    }

    def unfitness(label: str) -> tuple[bool, ...]:
        side = sides[label]
        has_paper = side.row.model_and_mode in papers_models
        is_trained = bool(side.row.train_on)
        is_fit = side.is_whole, not side.row.is_reported, not side.is_other_data, has_paper
        return tuple(not fits for fits in (*is_fit, is_trained))

    return min(sides, key=unfitness)


def second_side(sides: Mapping[str, Side], first: str) -> str | None:
    """The paper's matrix of the same model, or else the papers' best, or else another entry's."""

    def unfitness(label: str) -> tuple[bool, ...]:
        side = sides[label]
        return (
            not side.is_whole,
            not side.row.is_reported,
            side.row.model_and_mode != sides[first].row.model_and_mode,
        )

    return min((label for label in sides if label != first), key=unfitness, default=None)


def default_matrices(board: Leaderboard, name: str) -> TransferView | None:
    """None if nothing on the board has any of the suite's cells."""
    sides = sides_of(board, name)
    if not sides:
        return None
    first = first_side(sides)
    return TransferView(sides[first], sides.get(second_side(sides, first) or ""))


def rectified_suites(board: Leaderboard, name: str) -> list[str]:
    """The suite itself if it is a rectified one, and those on the board that rectify it."""
    suites = [bundled_suites()[other] for other in board.suites()]
    return [one.name for one in suites if one.rectifies and name in (one.name, one.rectifies)]


def before_and_after(board: Leaderboard, after: Standings) -> list[tuple[Standing, Standing]]:
    """The rows that are whole both in a rectified suite and in the suite that it rectifies."""
    if not (after.suite and after.suite.rectifies):
        return []
    before = board.standings(after.suite.rectifies)
    return [
        (old, new)
        for old, new in product(before.rows, after.rows)
        if (old.name, old.origin) == (new.name, new.origin) and None not in (old.score, new.score)
    ]


def rectification_table(pairs: Sequence[tuple[Standing, Standing]]) -> Table:
    rows: list[list[Value]] = []
    for old, new in pairs:
        before, after = _off_diagonal(old), _off_diagonal(new)
        rows.append([old.name, points(before), points(after), change(after - before), old.origin])
    note = ["Each figure is the mean off the diagonal.", RECTIFICATION_CAVEAT]
    for old, new in pairs:
        note += sentences_about(old.name, [*old.warnings, *new.warnings])
    return Table(
        "Transfer before and after rectification",
        ["entry", "before", "after", "change", "origin"],
        rows,
        " ".join(note),
    )


def _off_diagonal(row: Standing) -> float:
    return (row.matrix.off_diagonal or 0) if row.matrix else 0
