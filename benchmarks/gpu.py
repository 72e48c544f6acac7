"""Everything that needs a GPU, with no network: a report, and exit status 1 if a check fails.

tests     the tests marked `gpu`
step      a training step, beside `Trainer` in each setting that may be its fastest
predict   from text to outputs, beside `CrossEncoder.predict`
learn     whole trainings on the fast path and on the plain one, which must agree

The model has XLM-R base's shape and random weights, and the pairs have BnPC's lengths.
"""

import argparse
import subprocess
import sys
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import synthetic
from speed import describe, side_by_side, trainers_for

import harness
from harness.training.hardware import Hardware

_SEEDS = 3
# Paths draw other dropout masks, so their means over seeds agree only this closely.
_MOST_GAP_IN_SCORE, _MOST_GAP_IN_LOSS = 0.02, 0.03
# Two paths that learn nothing would agree too. No model can reach more than 0.89.
_LEAST_SCORE = 0.75


def tests(work: dict[str, Any], hardware: Hardware) -> bool:
    """The tests marked `gpu`"""
    if not hardware.has_graphs:
        print("  not run: they need a CUDA device")
        return True
    command = [sys.executable, "-m", "pytest", "-m", "gpu", "-q", "--tb=short", "-n", "auto"]
    folders = ["tests/training", "tests/models/test_every_family.py"]
    finished = subprocess.run(
        [*command, "--maxprocesses=6", *folders],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
        check=False,
    )
    passed = finished.returncode == 0
    print(f"  {finished.stdout.splitlines()[-1]}" if passed else finished.stdout + finished.stderr)
    return passed


def step(work: dict[str, Any], hardware: Hardware) -> bool:
    """A training step of 32 pairs"""
    can_compile = hardware.has_graphs and hardware.precision == "bf16"
    peers = trainers_for(hardware) + ["Trainer, bf16, compiled"] * can_compile
    return len(side_by_side("step", peers, work)) > 1


def predict(work: dict[str, Any], hardware: Hardware) -> bool:
    """Predicting the test split"""
    return len(side_by_side("inference", ["CrossEncoder.predict"], work)) > 1


def learn(work: dict[str, Any], hardware: Hardware) -> bool:
    """Whole trainings, as means over seeds"""
    (score, loss, paths), (plain_score, plain_loss, _) = (
        _train(work, fast_path) for fast_path in (True, False)
    )
    return (
        paths == {"graph" if hardware.has_graphs else "packed"}
        and min(score, plain_score) >= _LEAST_SCORE
        and abs(score - plain_score) <= _MOST_GAP_IN_SCORE
        and abs(loss - plain_loss) <= _MOST_GAP_IN_LOSS
    )


def _train(work: dict[str, Any], fast_path: bool) -> tuple[float, float, set[str]]:
    names = ("device", "precision", "batch_size", "learning_rate", "epochs")
    scores, losses, paths, started = [], [], set(), time.perf_counter()
    for seed in range(_SEEDS):
        with TemporaryDirectory() as folder:
            evaluation = harness.evaluate(
                work["model"],
                work["task"],
                mode="finetune",
                fast_path=fast_path,
                seed=seed,
                patience=0,
                cache_dir=folder,
                output=Path(folder, "submission.json"),
                **{name: work[name] for name in names},
            )
        details = evaluation.submission.runs[0].details
        scores.append(evaluation.score)
        losses.append(details["epochs"][-1]["loss"])
        paths.add(details["path"])
    each = ", ".join(f"{100 * score:.2f}" for score in scores)
    print(
        f"  {' and '.join(sorted(paths)):8} macro F1 {100 * fmean(scores):.2f} ({each}), last "
        f"epoch's loss {fmean(losses):.3f}, {(time.perf_counter() - started) / _SEEDS:.1f} s a run"
    )
    return fmean(scores), fmean(losses), paths


PARTS = {part.__name__: part for part in (tests, step, predict, learn)}


def prepare(folder: Path, hardware: Hardware, small: bool) -> dict[str, Any]:
    """The settings that speed.py takes."""
    shape = synthetic.TINY if small else synthetic.XLM_R_BASE
    sizes = {"train": 5919, "validation": 1268, "test": 1000 if small else 20_000}
    return {
        "model": str(synthetic.write_checkpoint(folder / "model", shape)),
        "task": str(synthetic.write_task(folder, sizes)),
        "device": str(hardware.device),
        "precision": hardware.precision,
        "batch_size": 32,
        "learning_rate": 1e-3 if small else 3e-5,
        "steps": 5 if small else 150,
        "epochs": 1 if small else 2,
        "limit": None,
        "random_weights": False,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--small", action="store_true", help="a tiny model, to try it on a CPU")
    parser.add_argument("--output", type=Path, default=Path("results/gpu.txt"))
    given, started = parser.parse_args(), time.perf_counter()
    try:
        hardware = Hardware.choose(given.device, given.precision)
    except harness.HarnessError as error:
        sys.exit(f"{error} With no GPU, pass --device cpu --small.")
    given.output.parent.mkdir(parents=True, exist_ok=True)
    failed = []
    with TemporaryDirectory() as folder, given.output.open("w") as report:

        def record(text: str) -> None:
            for stream in (sys.stdout, report):
                print(text, file=stream, flush=True)

        record(f"{describe(hardware)}\n")
        work = prepare(Path(folder), hardware, given.small)
        for name in given.only:
            with redirect_stdout(StringIO()) as printed:
                failed += [] if PARTS[name](work, hardware) else [name]
            record(f"{PARTS[name].__doc__}\n{printed.getvalue()}")
        verdict = f"FAILED: {', '.join(failed)}" if failed else "Every check passed"
        record(f"{verdict}, in {time.perf_counter() - started:.0f} s.")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
