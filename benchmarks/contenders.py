"""The harness and its peers, each doing one kind of work. speed.py runs each in its own process."""

import json
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from common import peak_gigabytes
from torch.utils.flop_counter import FlopCounterMode

import harness
from harness.data.sampling import stratified_sample
from harness.data.split import Split
from harness.recipe import Recipe
from harness.training.forward import choose_forward
from harness.training.hardware import Hardware
from harness.training.inference import predict_logits
from harness.training.loop import epoch_batches, make_stepper
from harness.training.tokens import takes_segment_ids, tokenize_pairs
from harness.training.vocabulary import Vocabulary

# How each Trainer pads, and its arguments. None reorders pairs by length: that is another recipe.
TRAINERS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "run_glue defaults": ({"padding": "max_length", "max_length": 128}, {}),
    "Trainer, dynamic padding": ({}, {}),
    "Trainer, TF32": ({}, {"tf32": True}),
    "Trainer, bf16": ({}, {"bf16": True}),
    "Trainer, bf16, few shapes": ({"pad_to_multiple_of": 32}, {"bf16": True}),
}


@dataclass
class Work:
    model: str
    task: str
    device: str
    batch_size: int
    learning_rate: float
    steps: int
    epochs: int
    limit: int | None
    random_weights: bool
    seed: int = 0

    def __post_init__(self) -> None:
        self.hardware = Hardware.choose(self.device)
        self.on_gpu = self.hardware.device.type == "cuda"
        self.warm_up = 10 if self.on_gpu else 2
        self.loaded = harness.load_task(self.task)
        self.recipe = Recipe(self.learning_rate, self.batch_size, self.epochs)

    def split(self, name: str) -> Split:
        split = self.loaded[name]
        split = split.take(stratified_sample(split, self.limit or len(split)))
        return split.normalized() if self.loaded.definition.recipe.normalize else split

    def load(self) -> tuple[Any, Any]:
        transformers.set_seed(self.seed)
        auto = transformers.AutoModelForSequenceClassification
        if self.random_weights:
            model = auto.from_config(transformers.AutoConfig.from_pretrained(self.model))
        else:
            model = auto.from_pretrained(self.model, dtype=torch.float32)
        return model, transformers.AutoTokenizer.from_pretrained(self.model)

    def batches(self, train: Split) -> list[Any]:
        return epoch_batches(len(train), self.batch_size, 0, 1)[: self.warm_up + self.steps]

    def now(self) -> float:
        if self.on_gpu:
            torch.cuda.synchronize()
        return time.perf_counter()


def step(work: Work, who: str) -> dict[str, float]:
    (model, tokenizer), train, marks = work.load(), work.split("train"), []
    batches = work.batches(train)

    def finished(number: int) -> None:
        if number in (work.warm_up, len(batches)):
            marks.append(work.now())

    if who == "harness":
        data = tokenize_pairs(train.pairs, tokenizer, model, work.recipe.max_length)
        whole_table = Vocabulary(model, data)
        stepper = make_stepper(model, data, train.labels, work.recipe, work.hardware)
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
    found = {"seconds": (marks[1] - marks[0]) / (len(batches) - work.warm_up), "peak": peak(work)}
    if who == "harness":
        # The arithmetic that the timed steps did: a forward pass, and twice that going back.
        with FlopCounterMode(display=False) as counter, torch.no_grad():
            stepper.forward.logits(stepper.forward.batch(data, batches[-1]))
        tokens = np.mean([data.lengths[members].sum() for members in batches[work.warm_up :]])
        operations = 3 * counter.get_total_flops() * tokens / data.lengths[batches[-1]].sum()
        found["share"] = operations / found["seconds"] / product_rate(work, model, int(tokens))
    return found


def product_rate(work: Work, model: Any, tokens: int) -> float:
    """Operations a second in the three products that a feed-forward layer's step takes."""
    narrow, wide = model.config.hidden_size, 4 * model.config.hidden_size
    dtype = torch.bfloat16 if work.hardware.precision == "bf16" else torch.float32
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
            names = ("device", "batch_size", "learning_rate", "epochs", "limit", "seed")
            score = harness.evaluate(
                work.model,
                work.task,
                mode="finetune",
                patience=0,
                data_dir=work.loaded.catalogue.locations.data_dir
                or work.loaded.catalogue.locations.downloads,
                cache_dir=folder,
                output=Path(folder, "submission.json"),
                **{name: getattr(work, name) for name in names},
            ).score
            return {"score": score, "peak": peak(work)}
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
        return {"score": trainer.predict(test).metrics[f"test_{metric}"], "peak": peak(work)}


def inference(work: Work, who: str) -> dict[str, float]:
    """From text to outputs, on a model that is loaded and warm."""
    (model, tokenizer), pairs = work.load(), work.split("test").pairs
    model, device = model.eval().to(work.hardware.device), str(work.hardware.device)
    at_once = 256 if work.on_gpu else 32
    peers_type = torch.bfloat16 if work.hardware.precision == "bf16" else torch.float32
    if who == "harness":

        def predict(some: Any) -> object:
            data = tokenize_pairs(some, tokenizer, model, work.recipe.max_length)
            return predict_logits(choose_forward(model, data), data, work.hardware)

    elif who == "CrossEncoder.predict":
        from sentence_transformers import CrossEncoder

        with tempfile.TemporaryDirectory() as folder:
            model.save_pretrained(folder), tokenizer.save_pretrained(folder)
            encoder = CrossEncoder(folder, device=device, model_kwargs={"dtype": peers_type})

        def predict(some: Any) -> object:
            return encoder.predict(some, batch_size=at_once, show_progress_bar=False)

    else:
        model = model.to(peers_type)
        pipeline = transformers.pipeline(
            "text-classification", model, tokenizer=tokenizer, device=device
        )

        def predict(some: Any) -> object:
            return pipeline([{"text": a, "text_pair": b} for a, b in some], batch_size=at_once)

    predict(pairs[:at_once])
    started = work.now()
    predict(pairs)
    return {"seconds": work.now() - started, "peak": peak(work)}


def peak(work: Work) -> float:
    return torch.cuda.max_memory_allocated() / 1e9 if work.on_gpu else peak_gigabytes()


if __name__ == "__main__":
    part, who, settings = sys.argv[1:]
    measure = {"step": step, "run": run, "inference": inference}[part]
    print(f"\n{json.dumps(measure(Work(**json.loads(settings)), who))}")
