import pytest
import yaml

from tests import toy


@pytest.fixture
def toy_suite(tmp_path):
    """Three tasks. `mirror` has the opposite labels, and `thirds` has three samples."""
    toy.write_task(tmp_path / "toy")
    toy.write_task(tmp_path / "mirror")
    for split in toy.SIZES:
        rows = [(f"w0 {a}", b, 1 - label) for a, b, label in toy.rows(split)]
        toy.write_csv(tmp_path / "mirror" / f"{split}.csv", rows)
        for sample in (1, 2, 3):
            rows = toy.rows(f"{split} {sample}", toy.SIZES[split])
            noisy = [(a, b, label ^ (n < 2 * sample)) for n, (a, b, label) in enumerate(rows)]
            toy.write_csv(tmp_path / "thirds" / f"{split}{sample}.csv", noisy)
    splits = {split: {"file": f"{split}{{sample}}.csv"} for split in toy.SIZES}
    toy.write_task(tmp_path / "thirds", samples=3, splits=splits)
    tasks = [f"{name}/{name}.yaml" for name in ("toy", "mirror", "thirds")]
    suite = {"format": 1, "name": "toys", "metric": "macro_f1", "tasks": tasks, "combined": True}
    suite["recipe"] = {"epochs": 2}
    path = tmp_path / "toys.yaml"
    path.write_text(yaml.safe_dump(suite))
    return path
