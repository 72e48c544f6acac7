"""How often --target-precision and --target-recall keep their promise on real pairs.

It scores `baseline/features` on the tasks of `core` and `languages`. For each, the threshold comes
from the real validation split and is tried on test. Then the two splits are pooled and dealt out
again by groups, which makes them alike, as the promise assumes.
"""

import argparse
from collections import Counter
from tempfile import TemporaryDirectory

import numpy as np

import harness
from harness.data.catalogue import open_catalogue
from harness.data.split import concatenate
from harness.data.suite import bundled_suites
from harness.errors import HarnessError
from harness.scoring.metrics import score
from harness.scoring.targets import threshold_for
from harness.submission.cells import validation_split

TARGETS = [("precision", 0.95), ("precision", 0.8), ("recall", 0.9)]


def reached(metric, target, scores, split, is_validation):
    """On the other pairs, or None if the target is refused."""
    # One group can hold most of a corpus, and leave the other side with too little.
    if min(len(set(split.labels[side])) for side in (is_validation, ~is_validation)) < 2:
        return None
    seen = [values[is_validation] for values in (scores, split.labels, split.groups)]
    try:
        threshold, _ = threshold_for({metric: target}, *seen)
    except HarnessError:
        return None
    return score(metric, split.labels[~is_validation], scores[~is_validation] >= threshold)


def own_runs():
    for task in sorted({*bundled_suites()["core"].tasks, *bundled_suites()["languages"].tasks}):
        with TemporaryDirectory() as folder:
            evaluation = harness.evaluate("baseline/features", task, output=f"{folder}/run.json")
        yield evaluation.submission.runs[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resplits", type=int, default=200)
    resplits = parser.parse_args().resplits
    catalogue, random = open_catalogue({}), np.random.default_rng(0)
    counts = {wanted: Counter() for wanted in TARGETS}
    titles = [f"{metric.capitalize()} {target}" for metric, target in TARGETS]
    print(f"| Task | Validation pairs | {' | '.join(titles)} |\n|---|---|---|---|---|")
    for run in own_runs():
        validation = validation_split(run.validation, catalogue)
        pooled = concatenate([validation, catalogue.split(run.task, "test")])
        scores = np.array([*run.validation.pair_scores, *run.pair_scores])
        as_published, cells = np.arange(len(pooled)) < len(validation), []
        for wanted in TARGETS:
            found = reached(*wanted, scores, pooled, as_published)
            is_missed = found is not None and found < wanted[1]
            cells.append("refused" if found is None else f"{found:.1%}{' (missed)' * is_missed}")
            for _ in range(resplits):
                dealt = random.random(pooled.groups.max() + 1) < as_published.mean()
                found = reached(*wanted, scores, pooled, dealt[pooled.groups])
                outcome = "refused" if found is None else "kept" if found >= wanted[1] else "missed"
                counts[wanted][outcome] += 1
        print(f"| `{run.task}` | {len(validation):,} | {' | '.join(cells)} |", flush=True)
    rates = []
    for count in counts.values():
        promised = count["kept"] + count["missed"]
        rates.append(f"kept {count['kept'] / promised:.1%} of {promised:,} times")
    print(f"| All, dealt out again {resplits} times | | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
