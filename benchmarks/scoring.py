"""Scoring a file, resampling a large split, and verifying a large board.

The predictions are synthetic (gold labels with noise), and live only in a temporary folder.
"""

import statistics
import tempfile
from pathlib import Path

import numpy as np
import scipy.stats
from common import RANDOM, machine, noisy, python, seconds, write_large_board
from sklearn.metrics import f1_score

from harness.data.catalogue import Catalogue
from harness.locations import Locations
from harness.scoring.bootstrap import RESAMPLES, Tally, group_counts, interval

HARNESS_SCRIPT = """
import atexit, sys
atexit.register(lambda: print("torch imported:", "torch" in sys.modules))
from harness.cli import main
main(["evaluate", "--predictions", "predictions.csv", "--task", "bnpc"])
"""
PEER_SCRIPT = """
import pandas, sklearn.metrics
gold, ours = pandas.read_csv("gold.csv"), pandas.read_csv("predictions.csv")
print(sklearn.metrics.classification_report(gold.label, ours.prediction))
"""


def whole_process(gold: np.ndarray, folder: Path) -> None:
    np.savetxt(folder / "gold.csv", gold, "%d", header="label", comments="")
    np.savetxt(folder / "predictions.csv", noisy(gold, 0.2), "%d", header="prediction", comments="")
    ours, peer = (
        statistics.median(
            seconds(lambda s=script: python("-c", s, folder=folder)) for _ in range(5)
        )
        for script in (HARNESS_SCRIPT, PEER_SCRIPT)
    )
    print(f"Scoring a BnPC file, whole process (median of 5): {ours:.2f} s")
    print(" ", python("-c", HARNESS_SCRIPT, folder=folder).splitlines()[-1])
    print(f"  pandas and scikit-learn, with no interval: {peer:.2f} s; ratio {peer / ours:.1f}")


def resampling(pairs: int = 40_000) -> None:
    gold = (RANDOM.random(pairs) < 0.37).astype(np.int64)
    predicted = noisy(gold, 0.15)
    # Mostly single pairs with a tail of larger groups, as in QQP.
    groups = np.repeat(np.arange(pairs), RANDOM.geometric(0.7, pairs))[:pairs]

    def ours() -> None:
        counts = group_counts(gold, predicted, groups, groups.max() + 1)
        interval(Tally(counts[:, None], [0]), "weighted_f1")

    def peer() -> None:
        scipy.stats.bootstrap(
            (gold, predicted),
            lambda a, b: f1_score(a, b, average="weighted"),
            n_resamples=RESAMPLES,
            batch=100,
            paired=True,
            vectorized=False,
            method="percentile",
        )

    fast, slow = seconds(ours), seconds(peer)
    print(
        f"{RESAMPLES:,} resamples of {pairs:,} pairs in {groups.max() + 1:,} groups: {fast:.3f} s"
    )
    print(f"  scipy.stats.bootstrap around f1_score: {slow:.1f} s; ratio {slow / fast:.0f}")


def large_board(folder: Path, entries: int = 200) -> None:
    write_large_board(folder, entries)
    took = seconds(lambda: python("-m", "harness", "verify", "--write-ranks", "--board", folder))
    print(f"Verifying and ranking {entries} entries, whole process: {took:.1f} s")


def main() -> None:
    catalogue = Catalogue(Locations.resolve())
    gold = catalogue.split("bnpc", "test").labels
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        whole_process(gold, Path(folder))
        large_board(Path(folder, "board"))
    resampling()


if __name__ == "__main__":
    main()
