"""Fine-tuning, by the harness or by transformers.Trainer. speed.py runs each in its own process."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.utils.flop_counter import FlopCounterMode
from workload import Work

import harness
from harness.data.split import Split
from harness.training.paths import Setup, choose_path
from harness.training.schedules import epoch_batches
from harness.training.step import LabelledTokens
from harness.training.tokens import takes_segment_ids, tokenize_pairs
from harness.training.vocabulary import Vocabulary

# How each Trainer pads, and its arguments. None reorders pairs by length: that is another recipe.
TRAINERS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "run_glue defaults": ({"padding": "max_length", "max_length": 128}, {}),
    "Trainer, dynamic padding": ({}, {}),
    "Trainer, TF32": ({}, {"tf32": True}),
    "Trainer, bf16": ({}, {"bf16": True}),
    "Trainer, bf16, few shapes": ({"pad_to_multiple_of": 32}, {"bf16": True}),
    "Trainer, fp16": ({}, {"fp16": True}),
    # With CUDA graphs. All of BnPC's batches then have one shape, so it compiles only once.
    "Trainer, bf16, compiled": (
        {"pad_to_multiple_of": 96},
        {"bf16": True, "torch_compile_mode": "reduce-overhead"},
    ),
}


def step(work: Work, who: str) -> dict[str, float]:
    (model, tokenizer), train, marks = work.load(), work.split("train"), []
    started = work.now()
    warm_up = 10 if work.on_gpu else 2
    batches = epoch_batches(len(train), work.batch_size, 0, 1)[: warm_up + work.steps]

    def finished(number: int) -> None:
        if number in (warm_up, len(batches)):
            marks.append(work.now())

    if who == "harness":
        data = tokenize_pairs(train.pairs, tokenizer, model, work.recipe.max_length)
        whole_table = Vocabulary(model, data)
        model.to(work.hardware.device)
        setup = Setup(model, LabelledTokens(data, train.labels), work.recipe, work.hardware)
        stepper = setup.stepper(choose_path(setup))
        model.train()
        for number, _ in enumerate(stepper.run(batches, [work.learning_rate] * len(batches)), 1):
            finished(number)
        whole_table.restore()
    else:

        class Clock(transformers.TrainerCallback):
            def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
                finished(state.global_step)

        rows = as_rows(train.take(np.concatenate(batches).tolist()), model, tokenizer)
        settings = {"max_steps": len(batches), "train_sampling_strategy": "sequential"}
        with tempfile.TemporaryDirectory() as folder:
            trainer = make_trainer(
                work, who, model, tokenizer, folder, save_strategy="no", **settings
            )
            trainer.train_dataset = rows
            trainer.add_callback(Clock())
            trainer.train()
    found = {"seconds": (marks[1] - marks[0]) / (len(batches) - warm_up), "peak": work.peak()}
    found["warm-up"] = marks[0] - started
    if who == "harness":
        # The arithmetic that the timed steps did: a forward pass, and twice that going back.
        with FlopCounterMode(display=False) as counter, torch.no_grad():
            stepper.forward.logits(stepper.forward.batch(data, batches[-1]))
        tokens = np.mean([data.lengths[members].sum() for members in batches[warm_up:]])
        operations = 3 * counter.get_total_flops() * tokens / data.lengths[batches[-1]].sum()
        found["share"] = operations / found["seconds"] / product_rate(work, model, int(tokens))
    return found


def product_rate(work: Work, model: Any, tokens: int) -> float:
    """Operations a second in the three products that a feed-forward layer's step takes."""
    narrow, wide = model.config.hidden_size, 4 * model.config.hidden_size
    dtype = work.hardware.dtype
    shapes = ((tokens, narrow), (wide, narrow), (tokens, wide))
    inputs, weight, gradient = (torch.randn(s, dtype=dtype, device=model.device) for s in shapes)
    times = []
    for _ in range(20):
        started = work.now()
        _ = inputs @ weight.T, gradient @ weight, gradient.T @ inputs
        times.append(work.now() - started)
    return 6 * tokens * narrow * wide / float(np.median(times))


def as_rows(split: Split, model: Any, tokenizer: Any) -> list[dict[str, Any]]:
    settings = {
        "truncation": True,
        "max_length": 128,
        "return_token_type_ids": takes_segment_ids(model),
    }
    return [
        {**tokenizer(*pair, **settings), "labels": int(label)}
        for pair, label in zip(split.pairs, split.labels, strict=True)
    ]


def make_trainer(work: Work, who: str, model: Any, tokenizer: Any, folder: str, **more: Any) -> Any:
    padding, precision = TRAINERS[who]
    arguments = transformers.TrainingArguments(
        folder,
        per_device_train_batch_size=work.batch_size,
        per_device_eval_batch_size=256 if work.on_gpu else 32,
        learning_rate=work.learning_rate,
        optim="adamw_torch_fused",
        seed=work.seed,
        report_to=[],
        disable_tqdm=True,
        use_cpu=work.hardware.device.type == "cpu",
        **precision,
        **more,
    )
    collator = transformers.DataCollatorWithPadding(tokenizer, **padding)
    return transformers.Trainer(
        model, arguments, collator, eval_dataset=[], compute_metrics=harness.compute_metrics
    )


def run(work: Work, who: str) -> dict[str, float]:
    """Train, validate each epoch, keep the best, and score the test split."""
    metric = work.loaded.definition.metric
    with tempfile.TemporaryDirectory() as folder:
        if who == "harness":
            names = (
                "device",
                "precision",
                "batch_size",
                "learning_rate",
                "epochs",
                "limit",
                "seed",
            )
            score = harness.evaluate(
                work.model,
                work.task,
                mode="finetune",
                recipe="paper",
                patience=0,
                data_dir=work.loaded.catalogue.locations.data_dir
                or work.loaded.catalogue.locations.downloads,
                cache_dir=folder,
                output=Path(folder, "submission.json"),
                **{name: getattr(work, name) for name in names},
            ).score
            return {"score": score, "peak": work.peak()}
        model, tokenizer = work.load()
        settings = {
            "num_train_epochs": work.epochs,
            "eval_strategy": "epoch",
            "save_strategy": "epoch",
        }
        settings |= {"load_best_model_at_end": True, "metric_for_best_model": metric}
        trainer = make_trainer(
            work, who, model, tokenizer, folder, save_only_model=True, **settings
        )
        trainer.train_dataset, trainer.eval_dataset, test = (
            as_rows(work.split(name), model, tokenizer) for name in ("train", "validation", "test")
        )
        trainer.train()
        return {"score": trainer.predict(test).metrics[f"test_{metric}"], "peak": work.peak()}


if __name__ == "__main__":
    part, who, settings = sys.argv[1:]
    measure = {"step": step, "run": run}[part]
    print(f"\n{json.dumps(measure(Work(**json.loads(settings)), who))}")
