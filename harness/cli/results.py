"""How scores are printed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from harness.cli.output import metric_title, percent, print_table, say, span

if TYPE_CHECKING:
    from harness.submission.scores import Result


def trained_on(tasks: Sequence[str]) -> str:
    return " + ".join(tasks) or "nothing"


def print_result(result: "Result") -> None:
    training = trained_on(result.train_on)
    say(f"{result.task} {result.split}, {result.n:,} pairs, trained on {training}")
    say(
        f"{metric_title(result.main_metric)} {percent(result.score)}, 95% interval "
        f"{span(result.interval)} from {result.groups:,} groups of pairs"
    )
    if result.spread is not None:
        each = ", ".join(map(percent, result.seed_scores))
        spread = percent(result.spread)
        say(f"Mean of {len(result.seeds)} seeds ({each}), standard deviation {spread}")
    if not result.interval_reliable:
        say(
            "The interval is unreliable: there are under 30 groups, or one holds over 10% of pairs."
        )
    if result.partial:
        say("Partial run: made on a sample, so not comparable with full runs.")
    say()
    metrics = result.metrics
    print_table(
        ["", "precision", "recall", "F1"],
        [
            [title, *(percent(metrics[prefix + name]) for name in ("precision", "recall", "f1"))]
            for title, prefix in (("weighted", "weighted_"), ("macro", "macro_"), ("binary", ""))
        ],
    )
    counts = ", ".join(f"{cell.upper()} {count:,}" for cell, count in result.confusion.items())
    say(f"accuracy {percent(metrics['accuracy'])}, MCC {metrics['mcc']:.4f}; {counts}")
    say()
