"""The study's cells: a checkpoint and a sample of a task, cut from its train split alone."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
import yaml

import harness
from harness.data.sampling import draw_splits, stratified_sample
from harness.data.split import Split
from harness.data.task import Draw

# Training pairs. PAWS gets the most, as no model leaves its plateau on few.
TRAIN_PAIRS = {"mrpc": 1000, "qqp-lite": 1500, "paws-lite": 2500, "bnpc": 600, "parade": 800}
VALIDATION_PAIRS, HELD_OUT_PAIRS = 300, 1000
_ENGLISH = ("mrpc", "qqp-lite", "paws-lite", "parade")

# What every cell is also trained with: release 0.1's recipe for `core`, and EuroEval's.
RIVALS = ("core-0.1", "euroeval")


class Checkpoint(NamedTuple):
    id: str
    tasks: tuple[str, ...]
    # The fixed recipes that it is given besides `core-0.1` and `euroeval`.
    other_recipes: tuple[str, ...]
    # The slowest get smaller samples.
    most_pairs: int = 2500


CHECKPOINTS = {
    "minilm": Checkpoint(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        (*_ENGLISH, "bnpc"),
        ("1e-4", "bi-encoder"),
    ),
    "distilroberta": Checkpoint("distilbert/distilroberta-base", _ENGLISH, ("1e-4",)),
    "xlm-r": Checkpoint(
        "FacebookAI/xlm-roberta-base", ("mrpc", "qqp-lite", "parade", "bnpc"), ("5e-5",), 800
    ),
    "modernbert": Checkpoint("answerdotai/ModernBERT-base", _ENGLISH, ("1e-4",), 600),
    "e5-small": Checkpoint("intfloat/e5-small-v2", _ENGLISH, ("5e-5", "bi-encoder")),
}
# No setting of the standard recipe was chosen with a score of these in view.
UNSEEN_CHECKPOINT, UNSEEN_TASK = "e5-small", "parade"


def cell_splits(checkpoint: str, task: str) -> dict[str, Split]:
    """No sentence is in two of them. The one called "test" is held out of the task's train."""
    whole = harness.load_task(task)["train"]
    rest = len(whole) - VALIDATION_PAIRS - HELD_OUT_PAIRS
    draw = Draw(shares={"train": rest, "validation": VALIDATION_PAIRS, "test": HELD_OUT_PAIRS})
    splits = {name: whole.take(ids) for name, ids in draw_splits(whole, draw).items()}
    size = min(TRAIN_PAIRS[task], CHECKPOINTS[checkpoint].most_pairs)
    splits["train"] = splits["train"].take(stratified_sample(splits["train"], size))
    if task == "bnpc":
        return {name: split.normalized() for name, split in splits.items()}
    return splits


def write_task(splits: dict[str, Split], recipe: dict[str, object], folder: Path) -> Path:
    """A task file of one's own keeps its `recipe`, and with none gets the standard one."""
    for name, split in splits.items():
        pd.DataFrame(split.records()).drop(columns="index").to_json(
            folder / f"{name}.jsonl", orient="records", lines=True
        )
    task = {
        "format": 1,
        "name": "sample",
        "version": 1,
        "language": "en",
        "licence": "That of the task it is cut from",
        "citation": "That of the task it is cut from",
        "metric": "macro_f1",
        "splits": {name: {"file": f"{name}.jsonl"} for name in splits},
        **({"recipe": recipe} if recipe else {}),
    }
    path = folder / "sample.yaml"
    path.write_text(yaml.safe_dump(task))
    return path
