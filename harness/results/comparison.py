"""Two submissions on the same pairs: the paired difference, and McNemar's counts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from harness.data.catalogue import Catalogue
from harness.display import Tabular, trained_on
from harness.errors import HarnessError, quoted
from harness.results.scores import has_hidden_labels, rounded_count, share_right, tally
from harness.scoring.bootstrap import ALPHA, is_reliable
from harness.scoring.metrics import direction
from harness.scoring.paired import difference
from harness.submission.cells import Cell, as_stored, pair_ids, runs_by_cell
from harness.submission.format import Run, Submission
from harness.submission.warnings import find_warnings, sentences_about


@dataclass(frozen=True)
class Comparison:
    """Each list holds the first submission's value, then the second's."""

    task: str
    split: str
    metric: str
    names: list[str]
    train_on: list[list[str]]
    scores: list[float]
    # The first score minus the second.
    difference: float
    interval: list[float]
    p_value: float
    significant: bool
    interval_reliable: bool
    # With several seeds or samples, these are means over every pairing of their runs.
    mcnemar: dict[str, float]
    # A sentence for each thing that makes either side's score doubtful.
    warnings: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        if not self.significant:
            return "These pairs can't tell them apart."
        return f"{'A' if direction(self.metric) * self.difference > 0 else 'B'} is better."


@dataclass(frozen=True)
class ReportedComparison:
    """A submission beside a figure that a paper reports, which has no predictions to pair with.

    Each list holds A's value, then B's.
    """

    task: str
    split: str
    metric: str
    names: list[str]
    train_on: list[list[str]]
    scores: list[float]
    difference: float
    # From the submission's own interval: it takes the paper's figure as exact.
    interval: list[float]
    interval_reliable: bool
    # For the reported side, its paper and table; for the other, None.
    sources: list[str | None]
    # What can be concluded.
    verdict: str
    warnings: list[str] = field(default_factory=list)
    # There is no paired test.
    p_value: None = None
    significant: None = None
    mcnemar: None = None


class Comparisons(Tabular, list[Comparison | ReportedComparison]):
    """One for each cell that the two have in common."""

    def records(self) -> list[dict[str, object]]:
        return [
            {
                "task": found.task,
                "metric": found.metric,
                "a": found.names[0],
                "b": found.names[1],
                "a_train_on": trained_on(found.train_on[0]),
                "b_train_on": trained_on(found.train_on[1]),
                "a_score": found.scores[0],
                "b_score": found.scores[1],
                "difference": found.difference,
                "low": found.interval[0],
                "high": found.interval[1],
                "p_value": found.p_value,
                "verdict": found.verdict,
            }
            for found in self
        ]


def compare_submissions(first: Submission, second: Submission, catalogue: Catalogue) -> Comparisons:
    first_cells, second_cells = runs_by_cell(first.runs), runs_by_cell(second.runs)
    names = [first.name, second.name]
    fine_tuned = first.is_fine_tuned, second.is_fine_tuned
    comparisons = Comparisons()
    for cell, runs in first_cells.items():
        for counterpart in _counterparts(cell, first_cells, second_cells):
            others = second_cells[counterpart]
            warnings = warnings_about(first, runs, catalogue)
            warnings += warnings_about(second, others, catalogue)
            found = compare_cells(runs, others, names, fine_tuned, catalogue)
            comparisons.append(replace(found, warnings=warnings))
    if not comparisons:
        raise HarnessError(
            f"There is nothing to compare: {quoted(first.name)} has {_splits_of(first_cells)}, and "
            f"{quoted(second.name)} has {_splits_of(second_cells)}. Both need the same task and "
            "split."
        )
    return comparisons


def warnings_about(submission: Submission, runs: Sequence[Run], catalogue: Catalogue) -> list[str]:
    """For the submission's side of a comparison, which is these runs."""
    warnings = find_warnings(submission, catalogue, runs=[as_stored(run) for run in runs])
    return sentences_about(submission.name, warnings)


def _splits_of(cells: Collection[Cell]) -> str:
    return ", ".join(sorted({f"{cell.task} {cell.split}" for cell in cells}))


def _counterparts(
    cell: Cell, first_cells: Collection[Cell], second_cells: Collection[Cell]
) -> list[Cell]:
    """Cells trained alike are compared where the two have any; otherwise all on the same split."""
    same_split = [
        other for other in second_cells if (other.task, other.split) == (cell.task, cell.split)
    ]
    if any(other in first_cells for other in same_split):
        return [cell] if cell in same_split else []
    return same_split


def compare_cells(
    first: Sequence[Run],
    second: Sequence[Run],
    names: list[str],
    fine_tuned: tuple[bool, bool],
    catalogue: Catalogue,
) -> Comparison:
    """Each side is one cell's runs."""
    first_cell, second_cell = Cell.of(first[0]), Cell.of(second[0])
    task, split = first_cell.task, first_cell.split
    if _pairs_covered(first, catalogue) != _pairs_covered(second, catalogue):
        raise HarnessError(
            f"The two cover different pairs of {task} {split}, and a paired test needs the same. "
            "Run both in full, or with the same --limit."
        )
    if has_hidden_labels(first, catalogue):
        raise HarnessError(f"The labels of {task} {split} are hidden. Compare on another split.")
    metric = catalogue.task(task).metric
    first_tally = replace(tally(first, catalogue), is_fine_tuned=fine_tuned[0])
    second_tally = replace(tally(second, catalogue), is_fine_tuned=fine_tuned[1])
    found = difference(first_tally, second_tally, metric)
    return Comparison(
        task=task,
        split=split,
        metric=metric,
        names=names,
        train_on=[list(first_cell.train_on), list(second_cell.train_on)],
        scores=[first_tally.score(metric), second_tally.score(metric)],
        difference=found.value,
        interval=list(found.interval),
        p_value=found.p_value,
        significant=found.p_value < ALPHA,
        interval_reliable=is_reliable(first_tally.group_sizes) and found.varies,
        mcnemar=_mcnemar(first, second, catalogue),
    )


def _pairs_covered(runs: Sequence[Run], catalogue: Catalogue) -> set[tuple[str, bytes]]:
    return {(run.task, pair_ids(run, catalogue).tobytes()) for run in runs}


def _mcnemar(first: Sequence[Run], second: Sequence[Run], catalogue: Catalogue) -> dict[str, float]:
    samples = sorted({run.task for run in first})
    first_right = np.concatenate([share_right(first, sample, catalogue) for sample in samples])
    second_right = np.concatenate([share_right(second, sample, catalogue) for sample in samples])
    shares = {
        "both_right": first_right * second_right,
        "only_first_right": first_right * (1 - second_right),
        "only_second_right": (1 - first_right) * second_right,
        "both_wrong": (1 - first_right) * (1 - second_right),
    }
    return {
        # Rounded first, since a sum of shares can miss a whole number by a hair.
        name: rounded_count(round(float(share.sum()) / len(samples), 2))
        for name, share in shares.items()
    }
