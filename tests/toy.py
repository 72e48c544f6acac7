"""A small task that a tiny model learns in seconds: paraphrases say "also", the others "never"."""

import csv
import random

import yaml

WORDS = [f"w{number}" for number in range(60)]
SIZES = {"train": 96, "validation": 32, "test": 48}


def rows(split, size=None):
    rng = random.Random(split)
    made = []
    for index in range(size or SIZES[split]):
        label = int(index % 8 < 3)
        first = rng.sample(WORDS, rng.randint(3, 9))
        second = [*(first if label else rng.sample(WORDS, rng.randint(3, 9)))]
        second += ["also" if label else "never"] * 4
        made.append((" ".join(first), " ".join(second), label))
    return made


def pairs(split, size=None):
    return [row[:2] for row in rows(split, size)]


def labels(split, size=None):
    return [row[2] for row in rows(split, size)]


def write_csv(path, body, header=("sentence1", "sentence2", "label")):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *body])
    return path


def write_task(folder, **changes):
    name = folder.name
    for split in SIZES:
        write_csv(folder / f"{split}.csv", rows(split))
    task = {
        "format": 1,
        "name": name,
        "version": 1,
        "language": "en",
        "licence": "CC0",
        "citation": "Made for the tests.",
        "metric": "weighted_f1",
        "recipe": {"learning_rate": 0.003, "batch_size": 16, "epochs": 3, "patience": 0},
        "splits": {split: {"file": f"{split}.csv"} for split in SIZES},
        **changes,
    }
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump(task), encoding="utf-8")
    return path


# A name that is a formula, HTML, Markdown, a link and LaTeX at once.
HOSTILE = (
    r"=1 <img src=x onerror=alert(1)> **b** [a](javascript:alert(1)) :red[x] $x$ | \input{x} & 5%"
)


def noisy_rows(split, size=240):
    """Paraphrases tend to share more words, so no threshold is perfect."""
    rng, rows = random.Random(split), []
    for index in range(size):
        label, words = index % 2, [f"{split[:2]}{index}x{place}" for place in range(10)]
        kept = rng.randint(3, 10) if label else rng.randint(0, 6)
        rows.append((" ".join(words), " ".join(words[:kept] + ["other"] * (10 - kept)), label))
    return rows
