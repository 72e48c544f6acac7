"""What the benchmarks share."""

import csv
import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import harness
from harness.boards.submit import add_to_board

RANDOM = np.random.default_rng(0)


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.processor()}, {os.cpu_count()} cores"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def python(*arguments: object, folder: Path | None = None) -> str:
    """Run a new Python process, and give what it printed."""
    command = [sys.executable, *map(str, arguments)]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if finished.returncode:
        sys.exit(finished.stdout + finished.stderr)
    return finished.stdout


def peak_gigabytes() -> float:
    """Of this process."""
    status = Path("/proc/self/status")
    if status.exists():
        # On Linux, getrusage would count what the parent held when it started this process.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def write_many_pairs(path: Path, count: int) -> None:
    """qqp-lite's pairs, repeated with a suffix that keeps the copies' groups apart."""
    source = harness.load_task("qqp-lite")["train"]
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(["sentence1", "sentence2", "label"])
        for number in range(count):
            copy, index = divmod(number, len(source))
            writer.writerow(
                [*(f"{text} {copy}" for text in source.pairs[index]), source.labels[index]]
            )


def noisy(gold: np.ndarray, error_rate: float) -> np.ndarray:
    return gold ^ (RANDOM.random(len(gold)) < error_rate)


def write_large_board(folder: Path, entries: int) -> None:
    """Synthetic entries on BnPC: its gold labels, with more and more noise."""
    from harness.boards.entries import Board
    from harness.submission.format import Run, Submission

    task = harness.load_task("bnpc")
    for number, error_rate in enumerate(np.linspace(0.1, 0.45, entries)):
        labels = noisy(task["test"].labels, error_rate).tolist()
        run = Run(task="bnpc", split="test", train_on=["bnpc"], seed=0, predictions=labels)
        add_to_board(
            Board([folder]), Submission(name=f"entry {number}", runs=[run]), task.catalogue
        )
