"""One fine-tuning step: the harness beside transformers.Trainer with dynamic padding.

Both get the same checkpoint, recipe and batches, each in the same order.
"""

import argparse
import tempfile
import time
from typing import Any

import numpy as np
import torch
import transformers
from common import machine

from harness.data.catalogue import Catalogue
from harness.data.split import Split
from harness.locations import Locations
from harness.recipe import Recipe
from harness.training.hardware import Hardware
from harness.training.loop import epoch_batches, make_stepper
from harness.training.tokens import Ids, takes_segment_ids, tokenize_pairs
from harness.training.vocabulary import Vocabulary

RECIPE = Recipe()


class Clock(transformers.TrainerCallback):
    """The mean time of the steps that follow the warm-up."""

    def __init__(self, warm_up: int, total: int) -> None:
        self.warm_up, self.total = warm_up, total
        self.marks: list[float] = []

    def finished(self, step: int) -> None:
        if step in (self.warm_up, self.total):
            if torch.cuda.is_available():
                torch.cuda.synchronize()
            self.marks.append(time.perf_counter())

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.finished(state.global_step)

    @property
    def step_seconds(self) -> float:
        return (self.marks[1] - self.marks[0]) / (self.total - self.warm_up)


def run_harness(
    model: Any, tokenizer: Any, train: Split, batches: list[Ids], hardware: Hardware, clock: Clock
) -> None:
    data = tokenize_pairs(train.pairs, tokenizer, model, RECIPE.max_length)
    Vocabulary(model, data)
    stepper = make_stepper(model, data, train.labels, RECIPE, hardware)
    for step, _ in enumerate(stepper.run(batches, [RECIPE.learning_rate] * len(batches)), 1):
        clock.finished(step)
    print(f"harness: {stepper.forward.layout}, CUDA graph {stepper.uses_cuda_graph}")


def run_trainer(
    model: Any, tokenizer: Any, train: Split, batches: list[Ids], hardware: Hardware, clock: Clock
) -> None:
    class InOrder(transformers.Trainer):
        def _get_train_sampler(self, *_: Any) -> Any:
            return torch.utils.data.SequentialSampler(rows)

    settings = {"truncation": True, "return_token_type_ids": takes_segment_ids(model)}
    rows = [
        {**tokenizer(*train.pairs[index], **settings), "labels": int(train.labels[index])}
        for index in np.concatenate(batches)
    ]
    with tempfile.TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            per_device_train_batch_size=RECIPE.batch_size,
            learning_rate=RECIPE.learning_rate,
            max_steps=len(batches),
            save_strategy="no",
            report_to=[],
            disable_tqdm=True,
            use_cpu=hardware.device.type == "cpu",
        )
        collator = transformers.DataCollatorWithPadding(tokenizer)
        trainer = InOrder(model, arguments, collator, train_dataset=rows, callbacks=[clock])
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="FacebookAI/xlm-roberta-base")
    parser.add_argument("--task", default="bnpc")
    parser.add_argument("--device", default="auto")
    parser.add_argument(
        "--random-weights", action="store_true", help="needs only config and tokenizer"
    )
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    hardware = Hardware.choose(options.device)
    train = Catalogue(Locations.resolve()).split(options.task, "train").normalized()
    warm_up, total = (2, 14) if hardware.device.type == "cpu" else (10, 160)
    batches = epoch_batches(len(train), RECIPE.batch_size, seed=0, epoch=1)[:total]
    tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
    auto_class, times = transformers.AutoModelForSequenceClassification, []
    for run in (run_trainer, run_harness):
        if options.random_weights:
            model = auto_class.from_config(transformers.AutoConfig.from_pretrained(options.model))
        else:
            model = auto_class.from_pretrained(options.model, dtype=torch.float32)
        clock = Clock(warm_up, len(batches))
        run(model, tokenizer, train, batches, hardware, clock)
        times.append(clock.step_seconds)
    weights = "random" if options.random_weights else "real"
    print(f"{machine()}; {hardware.name}")
    print(f"torch {torch.__version__}, transformers {transformers.__version__}")
    print(f"{options.model} ({weights} weights) on {options.task}, {len(batches) - warm_up} steps")
    print(f"Trainer, dynamic padding, fp32: {1000 * times[0]:.1f} ms a step")
    print(f"harness, {hardware.precision}: {1000 * times[1]:.1f} ms a step")
    print(f"ratio: {times[0] / times[1]:.2f}")


if __name__ == "__main__":
    main()
