"""How far raters agree beyond chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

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
    from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa, to_table

    def complete(columns: Sequence[int]) -> Floats:
        chosen = answers[:, columns]
        return np.asarray(chosen[~np.isnan(chosen).any(axis=1)])

    pairwise = []
    for two in combinations(range(len(raters)), 2):
        shared = complete(two)
        varies = len(np.unique(shared)) > 1
        kappa = float(cohens_kappa(to_table(shared)[0], return_results=False)) if varies else None
        pairwise.append(PairwiseKappa([raters[column] for column in two], len(shared), kappa))
    shared = complete(range(len(raters)))
    varies = len(raters) > 1 and len(np.unique(shared)) > 1
    fleiss = float(fleiss_kappa(aggregate_raters(shared)[0])) if varies else None
    return Agreement(fleiss, len(shared), pairwise)
