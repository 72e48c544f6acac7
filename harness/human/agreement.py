"""How far raters agree beyond chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from harness.reports.table import Number, Table, Value
from harness.scoring.metrics import Floats


@dataclass(frozen=True)
class PairwiseKappa:
    raters: list[str]
    pairs: int
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    # Over the pairs that every rater answered. None where kappa is undefined.
    fleiss_kappa: float | None
    fleiss_pairs: int
    cohen_kappa: list[PairwiseKappa]


def agreement(raters: Sequence[str], answers: Floats) -> Agreement:
    """`answers` is shaped [pairs, raters], with NaN for a gap. Each value is its own category."""
    pairwise = []
    for first, second in combinations(range(len(raters)), 2):
        shared = _without_gaps(answers[:, [first, second]])
        names = [raters[first], raters[second]]
        pairwise.append(PairwiseKappa(names, len(shared), _cohen_kappa(shared)))
    complete = _without_gaps(answers)
    return Agreement(_fleiss_kappa(complete), len(complete), pairwise)


def _without_gaps(answers: Floats) -> Floats:
    return np.asarray(answers[~np.isnan(answers).any(axis=1)])


def _has_kappa(answers: Floats) -> bool:
    """It takes two raters, and two different answers."""
    return answers.shape[1] > 1 and len(np.unique(answers)) > 1


def _cohen_kappa(answers: Floats) -> float | None:
    from statsmodels.stats.inter_rater import cohens_kappa, to_table

    if not _has_kappa(answers):
        return None
    counts, _ = to_table(answers)
    return float(cohens_kappa(counts, return_results=False))


def _fleiss_kappa(answers: Floats) -> float | None:
    from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    if not _has_kappa(answers):
        return None
    counts, _ = aggregate_raters(answers)
    return float(fleiss_kappa(counts))


def agreement_table(found: Agreement) -> Table:
    def row(raters: str, pairs: int, kappa: float | None) -> list[Value]:
        return [raters, pairs, "undefined" if kappa is None else Number(kappa, 4)]

    rows = [row("all (Fleiss)", found.fleiss_pairs, found.fleiss_kappa)]
    for two in found.cohen_kappa:
        rows.append(row(f"{' and '.join(two.raters)} (Cohen)", two.pairs, two.kappa))
    return Table("Agreement", ["raters", "pairs", "kappa"], rows)
