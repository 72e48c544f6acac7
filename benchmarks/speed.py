"""Fine-tuning and inference: the harness beside its peers, on a task's real batches.

step       one optimiser step, with the same batches in the same order, and peak memory
inference  the test split, from text to a classifier's outputs
nli        the same for an NLI model, which reads each pair both ways (give --model)
embedding  the same for an embedding model (give --model)
run        a whole process: start-up, training, validation, the test split, and its score
"""

import argparse
import json
import statistics
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

from common import machine, python

from harness.training.hardware import Hardware

INFERENCE_PEERS = {
    "inference": "CrossEncoder.predict",
    "nli": "CrossEncoder.predict",
    "embedding": "SentenceTransformer.encode",
}


def measure(part: str, who: str, settings: dict[str, Any]) -> dict[str, float]:
    started = time.perf_counter()
    script = "speed_inference.py" if part in INFERENCE_PEERS else "speed_training.py"
    printed = python(Path(__file__).with_name(script), part, who, json.dumps(settings))
    return {"seconds": time.perf_counter() - started, **json.loads(printed.splitlines()[-1])}


def side_by_side(part: str, peers: list[str], settings: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for who in ("harness", *peers):
        try:
            one = found[who] = measure(part, who, settings)
        except SystemExit as failure:
            if who == "harness":
                raise
            print(f"  {who:26} failed: {str(failure).strip().splitlines()[-1:]}")
            continue
        ours = found["harness"]
        line = f"  {who:26} {one['seconds']:9.4f} s {one['peak']:6.2f} GB"
        line += f"  after {one['warm-up']:3.0f} s of warm-up" if "warm-up" in one else ""
        line += f"  score {100 * one['score']:.2f}" if "score" in one else ""
        if who != "harness":
            line += f"  harness: {one['seconds'] / ours['seconds']:.2f} times as fast,"
            line += f" in {ours['peak'] / one['peak']:.2f} of the memory"
        elif "share" in one:
            line += f"  {one['share']:.0%} of the matrix-product rate"
        print(line, flush=True)
    return found


def trainers_for(hardware: Hardware) -> list[str]:
    """The settings of `Trainer` that may be its fastest, short of compiling."""
    trainers = ["Trainer, dynamic padding"]
    if hardware.precision == "bf16":
        trainers += ["Trainer, bf16", "Trainer, bf16, few shapes"]
        trainers += ["Trainer, TF32"] if hardware.has_graphs else []
    if hardware.precision == "fp16":
        trainers.append("Trainer, fp16")
    return trainers


def describe(hardware: Hardware) -> str:
    libraries = ("torch", "transformers", "sentence-transformers")
    versions = ", ".join(f"{name} {version(name)}" for name in libraries)
    return f"{machine()}; {hardware.name}, {hardware.precision}; {versions}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["step", "inference", "run"])
    parser.add_argument("--model", default="FacebookAI/xlm-roberta-base")
    parser.add_argument("--task", action="append", help="by default bnpc, and paws-lite for a step")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--precision", default="auto", help="for the harness and its peers alike")
    parser.add_argument("--batch-size", type=int, default=32)
    parser.add_argument("--learning-rate", type=float, default=2e-5)
    parser.add_argument("--steps", type=int, help="by default 150 on a GPU, and 6 on the CPU")
    parser.add_argument("--epochs", type=int, help="by default 5 on a GPU, and 1 on the CPU")
    parser.add_argument("--seeds", type=int, default=1, help="how many whole runs")
    parser.add_argument("--limit", type=int, help="a stratified sample of each split")
    parser.add_argument("--random-weights", action="store_true", help="for a step only")
    settings = vars(parser.parse_args())
    parts, tasks, seeds = (settings.pop(name) for name in ("parts", "task", "seeds"))
    if set(parts) - {"step", "run", *INFERENCE_PEERS}:
        parser.error(f"choose from step, run, {', '.join(INFERENCE_PEERS)}")
    if settings["random_weights"] and parts != ["step"]:
        parser.error("--random-weights is for a step only")
    hardware = Hardware.choose(settings["device"], settings["precision"])
    settings["precision"] = hardware.precision
    on_gpu = hardware.device.type == "cuda"
    settings["steps"] = settings["steps"] or (150 if on_gpu else 6)
    settings["epochs"] = settings["epochs"] or (5 if on_gpu else 1)
    trainers = trainers_for(hardware)
    print(describe(hardware), settings, sep="\n")
    for number, task in enumerate(tasks or ["bnpc", "paws-lite"]):
        work, fastest = {**settings, "task": task}, trainers[0]
        if "step" in parts:
            print(f"A training step on {task}")
            found = side_by_side("step", ["run_glue defaults", *trainers], work)
            fastest = min(found.keys() & trainers, key=lambda who: found[who]["seconds"])
        if number and not tasks:
            break
        for part, peer in INFERENCE_PEERS.items():
            if part in parts:
                print(f"Predicting {task} ({part})")
                side_by_side(part, [peer], work)
        if "run" in parts:
            whole_runs(work, fastest, seeds)


def whole_runs(work: dict[str, Any], peer: str, seeds: int) -> None:
    runs = []
    for seed in range(seeds):
        print(f"A whole run on {work['task']}, seed {seed}")
        runs.append(side_by_side("run", [peer], {**work, "seed": seed}))
    for who in runs[0] if seeds > 1 else []:
        scores = [100 * run[who]["score"] for run in runs]
        print(f"{who}: mean {statistics.fmean(scores):.2f}, SD {statistics.stdev(scores):.2f}")


if __name__ == "__main__":
    main()
