"""EuroEval's fine-tuning recipe, as of its version 18.3, taken with the harness's own steps."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
import torch
import transformers

from harness.data.split import Split
from harness.recipe import Recipe
from harness.training.hardware import Hardware
from harness.training.inference import predict_logits
from harness.training.paths import Setup, choose_path
from harness.training.schedules import epoch_batches
from harness.training.step import LabelledTokens
from harness.training.tokens import Ids, tokenize_pairs
from harness.training.vocabulary import Vocabulary

RATE, BATCH, WARM_UP, MOST_STEPS, STEPS_BETWEEN_CHECKS, PATIENCE = 2e-5, 32, 100, 10_000, 30, 2


def held_out_labels(checkpoint: str, splits: dict[str, Split], seed: int) -> Ids:
    """From the weights with the lowest validation loss, which is what EuroEval keeps."""
    torch.manual_seed(seed)
    hardware = Hardware.choose()
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        checkpoint, dtype=torch.float32
    )
    tokens = {
        name: tokenize_pairs(one.pairs, tokenizer, model, 256) for name, one in splits.items()
    }
    Vocabulary(model, *tokens.values())
    examples = LabelledTokens(tokens["train"], splits["train"].labels)
    setup = Setup(model.to(hardware.device), examples, Recipe(batch_size=BATCH), hardware)
    stepper = setup.stepper(choose_path(setup))

    batches, gold = _batches(len(splits["train"]), seed), splits["validation"].labels
    lowest_loss, checks_since, best_weights = math.inf, 0, {}
    for done in range(0, MOST_STEPS, STEPS_BETWEEN_CHECKS):
        rates = [_rate(step) for step in range(done, done + STEPS_BETWEEN_CHECKS)]
        model.train()
        list(stepper.run(list(itertools.islice(batches, len(rates))), rates))
        logits, _ = predict_logits(stepper.forward, tokens["validation"], hardware)
        loss = float(torch.nn.functional.cross_entropy(torch.tensor(logits), torch.tensor(gold)))
        checks_since += 1
        if loss < lowest_loss:
            lowest_loss, checks_since = loss, 0
            best_weights = {name: one.clone() for name, one in model.state_dict().items()}
        if checks_since == PATIENCE:
            break
    model.load_state_dict(best_weights)
    logits, _ = predict_logits(stepper.forward, tokens["test"], hardware)
    return np.argmax(logits, axis=1)


def _batches(pairs: int, seed: int) -> Iterator[Ids]:
    for epoch in itertools.count(1):
        yield from epoch_batches(pairs, BATCH, seed, epoch)


def _rate(step: int) -> float:
    return RATE * max(0.0, min(step / WARM_UP, (MOST_STEPS - step) / (MOST_STEPS - WARM_UP)))
