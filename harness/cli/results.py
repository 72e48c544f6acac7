"""How scores are printed."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from typing import TYPE_CHECKING

from harness.cli.output import print_json, print_rows, print_table, say
from harness.display import UNRELIABLE, metric_title, percent, span, trained_on

if TYPE_CHECKING:
    from harness.data.suite import Suite
    from harness.results.evaluation import Evaluation
    from harness.results.matrix import Matrix
    from harness.results.scores import Reached, Result

log = logging.getLogger(__name__)

_PARTIAL = "Partial: made on a sample, so not comparable with full runs."
_MOST_SHOWN_IN_FULL = 2


def print_evaluations(evaluations: Sequence["Evaluation"], as_json: bool) -> None:
    if as_json:
        print_json(as_document(evaluations))
        log_remarks(evaluations)
        return
    said: list[str] = []
    for evaluation in evaluations:
        _print_evaluation(evaluation)
        # On stdout, so that the score is never piped or pasted without it.
        for caution in evaluation.suite.cautions if evaluation.suite else []:
            say(f"{caution}\n")
            said.append(caution)
    log_remarks(evaluations, said)


def log_remarks(evaluations: Sequence["Evaluation"], said: Sequence[str] = ()) -> None:
    """What to keep in mind about the scores, and where they were written."""
    cautions = chain.from_iterable(evaluation.cautions for evaluation in evaluations)
    for caution in dict.fromkeys(cautions):
        if caution not in said:
            log.info("Note: %s", caution)
    for evaluation in evaluations:
        if evaluation.path:
            log.info("Wrote %s", evaluation.path)


def print_next_steps(evaluation: "Evaluation") -> None:
    if evaluation.next_steps:
        log.info("\nWhat to try next:")
    for step in evaluation.next_steps:
        log.info("  %s", step)


def as_document(evaluations: Sequence["Evaluation"]) -> dict[str, list[object]]:
    """What --json prints. Every record carries its submission's name."""
    document: dict[str, list[object]] = {
        key: [] for key in ("results", "suites", "swaps", "paths", "failures", "warnings")
    }
    for evaluation in evaluations:
        name = {"name": evaluation.submission.name}
        document["results"] += [
            name | _result_record(evaluation, one) for one in evaluation.results
        ]
        if evaluation.matrix:
            document["suites"].append(name | _suite_record(evaluation, evaluation.matrix))
        document["swaps"] += [name | asdict(swap) for swap in evaluation.swaps]
        if evaluation.path:
            document["paths"].append(evaluation.path)
        document["failures"] += evaluation.failures
        document["warnings"] += [name | asdict(warning) for warning in evaluation.warnings]
        if hasattr(evaluation, "slices"):
            slices = document.setdefault("slices", [])
            slices += [name | asdict(part) for part in evaluation.slices]
    return document


def _result_record(evaluation: "Evaluation", result: "Result") -> dict[str, object]:
    size = evaluation.train_size_of(result)
    return asdict(result) | ({"train_size": size} if size else {})


def _suite_record(evaluation: "Evaluation", matrix: "Matrix") -> dict[str, object]:
    scores = evaluation.task_scores
    return asdict(matrix) | {
        "task_scores": scores,
        "missing": [task for task, score in scores.items() if score is None],
        "caution": evaluation.suite.caution if evaluation.suite else "",
    }


def _print_evaluation(evaluation: "Evaluation") -> None:
    say(evaluation.submission.name)
    if evaluation.matrix and evaluation.suite and not evaluation.suite.transfer:
        _print_task_scores(evaluation.suite, evaluation.matrix, evaluation)
    elif evaluation.matrix:
        _print_matrix(evaluation.matrix)
    elif len(evaluation.results) > _MOST_SHOWN_IN_FULL:
        _print_summary(evaluation.results, evaluation)
    else:
        for result in evaluation.results:
            _print_result(result, evaluation.training_of(result))
    for result in evaluation.results:
        print_operating_point(result)
    for swap in evaluation.swaps:
        say(
            f"Swapping the sentences changes {swap.changed:.2%} of the answers on {swap.task}, "
            f"trained on {trained_on(swap.train_on)}."
        )
    if hasattr(evaluation, "slices"):
        from harness.reports.slices import slice_tables

        for table in slice_tables(evaluation.slices):
            print_table(table)


def _print_task_scores(suite: "Suite", matrix: "Matrix", evaluation: "Evaluation") -> None:
    """A line for each task, and the headline under them."""
    # Imported here because it loads numpy, which `--help` must not wait for.
    from harness.results.matrix import by_place

    say(f"{suite.title}, {metric_title(suite.metric)}")
    results = evaluation.results
    split = results[0].split if results else "test"
    counted = by_place(suite, {result.cell: result for result in results}, split)
    if counted:
        _print_summary(list(counted.values()), evaluation)
    for goal, mean in matrix.goals.items():
        if mean is not None:
            say(f"Goal {goal} ({', '.join(suite.goals[goal])}): {percent(mean)}")
    if matrix.score is None or matrix.interval is None:
        tested = {place.tested_on for place in counted if place.row < len(suite.headline_rows)}
        missing = ", ".join(task for task in suite.tasks if task not in tested)
        say(f"Incomplete: there is no mean without {missing}.")
    else:
        count, part = (len(suite.goals), "goal") if suite.goals else (len(suite.tasks), "task")
        heading = f"Mean of the {count} {part}s" if count > 1 else "Overall"
        say(f"{heading}: {percent(matrix.score)}, 95% interval {span(matrix.interval)}")
    if not matrix.interval_reliable:
        say(UNRELIABLE)
    if matrix.partial:
        say(_PARTIAL)
    say()


def _print_matrix(matrix: "Matrix") -> None:
    say(f"{matrix.suite}, {metric_title(matrix.metric)}")
    rows = []
    for train_on, cells in zip(matrix.rows, matrix.cells, strict=True):
        scores = ["-" if cell is None else percent(cell) for cell in cells]
        rows.append([trained_on(train_on), *scores])
    print_rows(["trained on \\ tested on", *matrix.tasks], rows)
    if matrix.score is None or matrix.interval is None:
        say("Incomplete: some cells are missing, so there is no mean.")
    else:
        aside = ", the combined row aside" if len(matrix.rows) > len(matrix.tasks) else ""
        say(f"Mean{aside}: {percent(matrix.score)}, 95% interval {span(matrix.interval)}")
    if not matrix.interval_reliable:
        say(UNRELIABLE)
    for where, mean in (("On", matrix.on_diagonal), ("Off", matrix.off_diagonal)):
        if mean is not None:
            say(f"{where} the diagonal: {percent(mean)}")
    if matrix.partial:
        say(_PARTIAL)
    say()


def _print_summary(results: Sequence["Result"], evaluation: "Evaluation") -> None:
    print_rows(
        ["task", "split", "trained on", "pairs", "metric", "score", "95% interval", "seeds", ""],
        [_summary_row(result, evaluation.training_of(result)) for result in results],
    )
    say()


def _summary_row(result: "Result", training: str) -> list[str]:
    seeds = str(len(result.seeds))
    if result.spread:
        seeds += f" (SD {percent(result.spread)})"
    remarks = []
    if result.partial:
        remarks.append("partial")
    if not result.interval_reliable:
        remarks.append("unreliable interval")
    return [
        result.task,
        result.split,
        training,
        f"{result.n:,}",
        metric_title(result.main_metric),
        percent(result.score),
        span(result.interval),
        seeds,
        " ".join(remarks),
    ]


def _print_result(result: "Result", training: str) -> None:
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
        say(UNRELIABLE)
    if result.partial:
        say(_PARTIAL)
    say()
    metrics = result.metrics
    counts = ", ".join(f"{cell.upper()} {count:,}" for cell, count in result.confusion.items())
    if "f1" in metrics:
        _print_averages(metrics)
        say(f"accuracy {percent(metrics['accuracy'])}, MCC {metrics['mcc']:.4f}; {counts}")
        print_score_metrics(metrics)
    else:
        say(f"accuracy {percent(metrics['accuracy'])}; {counts}")
        say("Every pair has the same gold label, so there is no F1 or MCC.")
    say()


def _print_averages(metrics: Mapping[str, float]) -> None:
    rows = []
    for average, prefix in (("weighted", "weighted_"), ("macro", "macro_"), ("binary", "")):
        figures = [percent(metrics[prefix + name]) for name in ("precision", "recall", "f1")]
        rows.append([average, *figures])
    print_rows(["", "precision", "recall", "F1"], rows)


def print_score_metrics(metrics: Mapping[str, float]) -> None:
    names = [
        name for name in ("roc_auc", "average_precision", "calibration_error") if name in metrics
    ]
    if names:
        say(", ".join(f"{metric_title(name)} {percent(metrics[name])}" for name in names))


def print_operating_point(result: "Result") -> None:
    point = result.operating_point
    if point is None:
        return
    thresholds = ", ".join(map(str, dict.fromkeys(point["thresholds"])))
    say(f"At the threshold from validation ({thresholds}), {result.task} {result.split} gives")
    for metric, reached in (("precision", point["precision"]), ("recall", point["recall"])):
        figure = f"{metric} {percent(reached['score'])}, 95% interval {span(reached['interval'])}"
        say(f"  {figure}{_verdict(reached)}")
    for rarer in point["rarer"]:
        say(
            f"  precision about {percent(rarer['precision'])} where {rarer['share']:.0%} of the "
            "pairs are paraphrases"
        )
    say()


def _verdict(reached: "Reached") -> str:
    target = reached["target"]
    if target is None:
        return ""
    low, high = reached["interval"]
    if reached["missed"]:
        doubt = ", perhaps by chance" if target <= high else ""
        return f": missed the target of {percent(target)}{doubt}"
    return f": met the target of {percent(target)}{', but not surely' if low < target else ''}"
