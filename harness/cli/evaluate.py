"""harness evaluate"""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from harness.cli import options
from harness.cli.output import print_json, say
from harness.cli.results import print_result

log = logging.getLogger(__name__)


def evaluate(
    context: typer.Context,
    model: Annotated[str, typer.Option("--model", "-m", help="A Hub id or a local folder.")],
    task: Annotated[
        list[str] | None,
        typer.Option("--task", "-t", help="A task's name or YAML file. Repeatable; default bnpc."),
    ] = None,
    train_on: options.TrainOn = None,
    split: options.Split = options.SplitName.test,
    seed: options.Seed = 0,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="Run this many seeds.")] = 1,
    limit: Annotated[
        int | None, typer.Option(help="Use a stratified sample of this size from each split.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The submission file; default ./results/.")
    ] = None,
    save_model: Annotated[Path | None, typer.Option(help="Save the fine-tuned model here.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Run again what is finished.")] = False,
    as_json: options.Json = False,
    mode: options.ModeOption = options.Mode.auto,
    revision: options.Revision = None,
    trust_remote_code: options.TrustRemoteCode = False,
    device: options.Device = "auto",
    precision: options.PrecisionOption = options.Precision.auto,
    epochs: options.Epochs = None,
    learning_rate: options.LearningRate = None,
    batch_size: options.BatchSize = None,
    patience: options.Patience = None,
    max_length: options.MaxLength = None,
    weight_decay: options.WeightDecay = None,
    warmup_ratio: options.WarmupRatio = None,
    max_grad_norm: options.MaxGradNorm = None,
    normalize: options.Normalize = None,
    data_dir: options.DataDir = None,
    cache_dir: options.CacheDir = None,
) -> None:
    """Fine-tune and score a model, and write its submission.

    Example: harness evaluate --model csebuetnlp/banglabert
    """
    from harness.models.protocol import ModelOptions
    from harness.models.registry import resolve_model
    from harness.recipe import Recipe
    from harness.runs.evaluation import evaluate_model
    from harness.runs.settings import Settings

    settings = Settings(
        tasks=task or ["bnpc"],
        train_on=train_on or [],
        split=split.value,
        seeds=range(seed, seed + seeds),
        recipe=options.fields_given(Recipe, context),
        limit=limit,
        force=force,
        output=output,
        save_model=save_model,
    )
    spec = resolve_model(model, ModelOptions(**options.fields_given(ModelOptions, context)))
    evaluation = evaluate_model(spec, settings, options.open_catalogue(data_dir, cache_dir))
    if as_json:
        results = [asdict(result) for result in evaluation.results]
        print_json(
            {"name": evaluation.submission.name, "results": results, "path": evaluation.path}
        )
    else:
        say(evaluation.submission.name)
        for result in evaluation.results:
            print_result(result)
    log.info("Wrote %s", evaluation.path)
