"""Loading, splitting, tokenising and planning a task of 40,000 pairs and one of 400,000.

Each measurement is a new process, imports included. The peer is `datasets` with a split by row and
a batched `map`, which does less: it keeps no groups together and plans no batches.
"""

import sys
import tempfile
from pathlib import Path

from common import machine, peak_gigabytes, python, seconds, write_many_pairs

MODEL = "FacebookAI/xlm-roberta-base"


def prepare_with_harness(file: str) -> None:
    import torch
    import transformers

    from harness.config import ModelOptions
    from harness.data.catalogue import Catalogue
    from harness.locations import Locations
    from harness.models.registry import resolve_model
    from harness.runs.plan import Experiment, configure, plan
    from harness.runs.training import load_target, load_training
    from harness.training.packing import pack
    from harness.training.schedules import epoch_batches
    from harness.training.tokens import tokenize_pairs

    catalogue = Catalogue(Locations.resolve())
    config, _ = configure({}, catalogue, file)
    experiment = Experiment(resolve_model(MODEL, ModelOptions()), config)
    (one,) = plan(experiment, catalogue)
    target = load_target(one.test_on[0], experiment, catalogue)
    training = load_training(one, [target], experiment, catalogue)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    with torch.device("meta"):
        config = transformers.AutoConfig.from_pretrained(MODEL)
        model = transformers.AutoModelForSequenceClassification.from_config(config)
    train, *_ = [
        tokenize_pairs(pairs, tokenizer, model, one.recipe.max_length)
        for pairs in (training.train.pairs, training.validation.pairs, target.pairs)
    ]
    for members in epoch_batches(len(train), one.recipe.batch_size, seed=0, epoch=1):
        pack(train, members)
    print(training.key)


def prepare_with_datasets(file: str) -> None:
    import datasets
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    with tempfile.TemporaryDirectory() as cache:
        splits = datasets.Dataset.from_csv(file, cache_dir=cache).train_test_split(0.2, seed=0)
        splits.map(
            lambda rows: tokenizer(
                rows["sentence1"], rows["sentence2"], truncation=True, max_length=256
            ),
            batched=True,
        )


def measure(who: str, file: Path) -> tuple[float, float]:
    printed: list[str] = []
    took = seconds(lambda: printed.append(python(__file__, who, file)))
    return took, float(printed[0].split()[-1])


def main() -> None:
    if len(sys.argv) == 3:
        {"harness": prepare_with_harness, "datasets": prepare_with_datasets}[sys.argv[1]](
            sys.argv[2]
        )
        print(peak_gigabytes())
        return
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        for count in (400, 40_000, 400_000):
            write_many_pairs(file := Path(folder, "pairs.csv"), count)
            (ours, memory), (peer, peer_memory) = (
                measure("harness", file),
                measure("datasets", file),
            )
            print(
                f"{count:>7,} pairs: harness {ours:.1f} s, {memory:.2f} GB; datasets {peer:.1f} s, "
                f"{peer_memory:.2f} GB; ratio of times {peer / ours:.2f}"
            )


if __name__ == "__main__":
    main()
