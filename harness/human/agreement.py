"""How far raters agree beyond chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from harness.errors import HarnessError, quoted
from harness.reports.table import Number, Table, Value
from harness.scoring.metrics import Floats

# In standard deviations.
_FAR_BELOW_CHANCE = -2.5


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


def refuse_inverted_rater(raters: Sequence[str], answers: Floats) -> None:
    """One whose answers fall as the others' rise has read the scale backwards."""
    deviates = {}
    for place, name in enumerate(raters):
        others = np.delete(answers, place, axis=1)
        shared = ~np.isnan(answers[:, place]) & ~np.isnan(others).all(axis=1)
        own, consensus = answers[shared, place], np.nanmean(others[shared], axis=1)
        if len(own) and np.ptp(own) and np.ptp(consensus):
            # By chance, a correlation is 0 with a standard deviation of 1 / sqrt(pairs).
            deviates[name] = round(np.corrcoef(own, consensus)[0, 1] * np.sqrt(len(own)), 6)
    lowest = min(deviates.values(), default=0)
    if lowest < _FAR_BELOW_CHANCE:
        names = " or ".join(quoted(name) for name, found in deviates.items() if found == lowest)
        raise HarnessError(
            f"The answers of {names} go against the others', as if the scale were inverted. The "
            "higher answer means a paraphrase. Turn them round, or leave that rater out."
        )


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
