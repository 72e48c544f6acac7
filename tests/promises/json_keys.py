"""Each command's --json output, run on the format-1 files, as the paths of its keys."""

import shutil
from pathlib import Path

STORED = Path(__file__).parent / "format-1"

# Of the one team in STORED's challenge.
TOKEN = "3c0329e4bf35d69e142d6814d9900c11b13a503f99ea7137"

# To be run in a copy of STORED.
COMMANDS = {
    "evaluate": "evaluate -m baseline/bleu -t task.yaml --swap-check --slices",
    "evaluate a suite": "evaluate -m baseline/bleu --suite suite.yaml",
    "evaluate predictions": "evaluate --predictions by-hand.json -t task.yaml",
    "evaluate as a dry run": "evaluate -m baseline/bleu -t task.yaml --dry-run",
    "predict": "predict test.csv -m baseline/features --train-on task.yaml",
    "tasks": "tasks",
    "evaluate a curve": "evaluate -m baseline/bleu -t task.yaml --train-size 8 --train-size 16",
    "evaluate with a target": "evaluate -m baseline/bleu -t task.yaml --target-recall 0.6",
    "tune": "tune -m baseline/bleu -t task.yaml --normalize --no-normalize",
    "ensemble": "ensemble bleu.json features.json -t task.yaml",
    "describe": "describe baseline/bleu -t task.yaml --board board",
    # With no --vectors, the row is listed as not run, and needs no data.
    "reproduce": "reproduce bnpc --rows svm:E",
    "validate a doubtful file": "validate by-the-harness.json -t task.yaml",
    "validate a faulty file": "validate task.yaml -t task.yaml",
    "submit": "submit by-hand.json -t task.yaml --board new-board",
    "verify": "verify -t task.yaml --board board",
    "compare": "compare by-hand.json by-the-harness.json -t task.yaml",
    "board": "board -t task.yaml --board board",
    "board of a suite": "board --suite bangla-cross",
    "audit": "audit task.yaml leaky",
    "rectify": "rectify task.yaml",
    "cache": "cache",
    # Without a device to try, it is quick.
    "doctor": "doctor --device none",
    "human score": "human score rater-1.csv rater-2.csv -t task.yaml --entry by-hand.json",
    "human aggregate": "human aggregate ratings.csv -o corpus.csv",
    "challenge submit": f"challenge submit challenge challenge-attempt.json --token {TOKEN}",
    "challenge attempts": "challenge attempts challenge",
    "challenge choose": f"challenge choose challenge 1 --token {TOKEN}",
    "challenge board": "challenge board challenge",
    "challenge close": "challenge close challenge",
}


def copy_files(folder):
    shutil.copytree(STORED, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("cache"))
    (folder / "leaky").mkdir()
    for split in ("train", "validation", "test"):
        shutil.copy(STORED / "test.csv", folder / "leaky" / f"{split}.csv")


def paths(value, prefix=""):
    """{"results": [{"n": 1}]} gives "results" and "results[].n"."""
    found = set()
    if isinstance(value, list):
        for item in value:
            found |= paths(item, f"{prefix}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            path = f"{prefix}.{key}" if prefix else key
            found |= {path} | paths(item, path)
    return found
