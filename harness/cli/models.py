"""The commands that run models: evaluate, tune, ensemble, predict and reproduce."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option, Typer

import harness
from harness import config
from harness.cli import flags
from harness.cli.flags import with_flags
from harness.cli.output import print_file, print_json, print_rows, say
from harness.cli.results import as_document, log_remarks, print_evaluations, print_next_steps
from harness.display import UNRELIABLE, metric_title, percent, signed, span, trained_on

if TYPE_CHECKING:
    from harness.results.evaluation import Evaluation
    from harness.runs.experiments import DryRun
    from harness.runs.reproduce import Reproduction

app = Typer()


@app.command(cls=with_flags(config.EVALUATE))
def evaluate(
    context: Context,
    model: Annotated[
        list[str] | None, Option("--model", "-m", help=f"{flags.MODEL_HELP} Repeatable.")
    ] = None,
    predictions: Annotated[
        Path | None, Option(help="Score this submission or prediction file.")
    ] = None,
    task: flags.Tasks = None,
    train_on: flags.TrainOn = None,
    suite: Annotated[str | None, Option(help="A suite's name or YAML file.")] = None,
    output: flags.SubmissionOutput = None,
    save_model: Annotated[Path | None, Option(help="Save the fine-tuned model here.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the work, and do none.")] = False,
    slices: Annotated[bool, Option("--slices", help="Also score parts of the split.")] = False,
    errors: Annotated[Path | None, Option(help="Write the mistakes, with their text.")] = None,
    glue: Annotated[Path | None, Option(help="Also write a GLUE-style TSV, or zip.")] = None,
    lemmas: flags.Lemmas = None,
    as_json: flags.Json = False,
) -> None:
    """Score a model (on bnpc by default) or a prediction file, and write its submission.

    Example: harness evaluate --model csebuetnlp/banglabert
    """
    found: Any = harness.evaluate(
        model,
        task,
        predictions=predictions,
        train_on=train_on,
        suite=suite,
        output=output,
        save_model=save_model,
        dry_run=dry_run,
        slices=slices,
        errors=errors,
        glue=glue,
        lemmas=lemmas,
        **context.obj,
    )
    if dry_run:
        _print_dry_run(found, as_json)
        return
    evaluations = found if model else [found]
    is_curve = len(context.obj.get("train_size") or []) > 1
    # With --slices or --swap-check, each size has more to show than a line.
    if is_curve and not (as_json or slices or context.obj.get("swap_check")):
        _print_curve(evaluations)
    else:
        print_evaluations(evaluations, as_json)
    if any(evaluation.failures for evaluation in evaluations):
        raise Exit(1)
    if model and not is_curve:
        print_next_steps(evaluations[-1])


def _print_curve(evaluations: list["Evaluation"]) -> None:
    curves: dict[str, list[list[str]]] = {}
    for evaluation in evaluations:
        for result in evaluation.results:
            title = (
                f"{evaluation.submission.name}: {metric_title(result.main_metric)} on "
                f"{result.task} {result.split}, trained on {trained_on(result.train_on)}"
            )
            size = evaluation.train_size_of(result)
            figures = [percent(result.score), span(result.interval), percent(result.spread) or "-"]
            curves.setdefault(title, []).append([f"{size:,}" if size else "-", *figures])
    for title, rows in curves.items():
        say(title)
        print_rows(["train size", "score", "95% interval", "SD of seeds"], rows)
        say()
    if not all(one.interval_reliable for each in evaluations for one in each.results):
        say(UNRELIABLE)
    log_remarks(evaluations)


def _print_dry_run(planned: "DryRun", as_json: bool) -> None:
    if as_json:
        print_json(asdict(planned))
        return
    rows = []
    for one in planned.trainings:
        size = f" ({one.train_size:,} pairs)" if one.train_size else ""
        training = trained_on(one.train_on) + size
        rows.append([one.model, training, str(one.seed), one.state, ", ".join(one.test_on)])
    print_rows(["model", "trained on", "seed", "state", "tested on"], rows)
    say("\nTo download:" if planned.downloads else "\nNothing to download.")
    for name, source in planned.downloads.items():
        say(f"  {name} from {source}")


@app.command(cls=with_flags(config.TUNE))
def tune(
    context: Context,
    model: Annotated[str, Option("--model", "-m", help=flags.MODEL_HELP)],
    task: flags.Tasks = None,
    train_on: flags.TrainOn = None,
    suite: Annotated[str | None, Option(help="A suite's name or YAML file.")] = None,
    output: flags.SubmissionOutput = None,
    save_model: Annotated[Path | None, Option(help="Save the winner here.")] = None,
    as_json: flags.Json = False,
) -> None:
    """Try recipes on validation, and then test only the best.

    Example: harness tune -m csebuetnlp/banglabert --learning-rate 1e-5 --learning-rate 3e-5
    """
    tuned = harness.tune(
        model,
        task,
        train_on=train_on,
        suite=suite,
        output=output,
        save_model=save_model,
        **context.obj,
    )
    if as_json:
        print_json({**as_document([tuned]), "trials": tuned.trials})
        log_remarks([tuned])
    else:
        _print_trials(tuned.trials)
        print_evaluations([tuned], as_json=False)
    if tuned.failures:
        raise Exit(1)


def _print_trials(trials: list[dict[str, Any]]) -> None:
    winner, rows = trials[0], []
    for trial in trials:
        score = "failed" if trial["failure"] else percent(trial["score"])
        rows.append([trial["name"], score, "chosen" if trial["chosen"] else ""])
    metric = " and ".join(map(metric_title, winner["metric"].split(" and ")))
    say(f"Trials on the validation split of {', '.join(winner['tasks'])}, seed {winner['seed']}")
    print_rows(["trial", metric, ""], rows)
    say()


@app.command(cls=with_flags(config.ENSEMBLE))
def ensemble(
    context: Context,
    members: Annotated[
        list[str], Argument(metavar="FILE...", help="Submissions, or entries' names.")
    ],
    task: flags.Tasks = None,
    output: flags.SubmissionOutput = None,
    as_json: flags.Json = False,
) -> None:
    """Combine submissions into one, with weights and a threshold fitted on validation.

    Example: harness ensemble first.json second.json -o both.json
    """
    found = harness.ensemble(members, task, output=output, **context.obj)
    if as_json:
        print_json({**as_document([found]), "members": found.members})
        log_remarks([found])
        return
    print_rows(
        ["member", "weight"], [[one["name"], f"{one['weight']:.2f}"] for one in found.members]
    )
    say()
    print_evaluations([found], as_json=False)


@app.command(cls=with_flags(config.PREDICT))
def predict(
    context: Context,
    pairs: Annotated[
        Path, Argument(metavar="FILE", help="Pairs as CSV, TSV, JSON Lines, parquet or xlsx.")
    ],
    model: Annotated[str, Option("--model", "-m", help=flags.MODEL_HELP)],
    train_on: flags.TrainOn = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv, .tsv, .json(l) or .xlsx to write.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Label your own pairs, with a saved model or one that is trained on --train-on.

    Example: harness predict --model saved-model/ pairs.csv -o labelled.csv
    """
    labelled = harness.predict(model, pairs, train_on=train_on, output=output, **context.obj)
    if as_json:
        _print_records(labelled.each_record())
    elif not output:
        for line in labelled.tsv_lines():
            print_file(line)


def _print_records(records: Iterable[object]) -> None:
    """One JSON list, a record at a time."""
    for number, record in enumerate(records):
        print("," if number else "[", indent(json.dumps(record, indent=2), "  "), sep="\n", end="")
    print("\n]")


_HEADER = ["row", "trained on", "tested on", "paper", "ours", "difference", "95% interval", "note"]


@app.command(cls=with_flags(config.REPRODUCE))
def reproduce(
    context: Context,
    table: Annotated[
        str, Argument(help="bnpc (Table 5), bangla-cross (Table 8), or a full English suite.")
    ],
    rows: Annotated[
        list[str] | None,
        Option("--rows", help="Names or families, such as bleu,svm,XLM-RoBERTa."),
    ] = None,
    list_rows: Annotated[bool, Option("--list", help="List the rows, and run none.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the table: .csv, .md or .tex.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Run a paper's table, and print the paper's figures, ours and the difference.

    Example: harness reproduce bnpc --rows baseline
    """
    if list_rows:
        listed = harness.reproduce(table, rows, list_rows=True, output=output, **context.obj)
        named = dict.fromkeys((row.name, row.model) for row in listed)
        if as_json:
            print_json({"rows": [{"name": name, "model": model} for name, model in named]})
        else:
            print_rows(["row", "model"], named)
        return
    found = harness.reproduce(table, rows, list_rows=False, output=output, **context.obj)
    if as_json:
        print_json({"rows": found.records()})
    else:
        _print_reproduced(found)
    if all(row.ours is None for row in found):
        raise Exit(1)


def _print_reproduced(found: "Reproduction") -> None:
    notes = list(dict.fromkeys(row.note for row in found if row.note))
    lines = [
        [
            row.name,
            trained_on(row.train_on),
            row.task,
            percent(row.paper),
            "not run" if row.ours is None else percent(row.ours),
            signed(row.difference),
            span(row.interval),
            notes.index(row.note) + 1 if row.note else "",
        ]
        for row in found
    ]
    print_rows(_HEADER, lines)
    for number, note in enumerate(notes, 1):
        say(f"({number}) {note}")
