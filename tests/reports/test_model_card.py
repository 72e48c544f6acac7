"""The dataset that a model card names."""

import pytest

from harness.reports.export import hub_dataset
from tests import toy


@pytest.mark.parametrize(
    ("task", "split", "expected"),
    [
        ("mrpc", "test", ("nyu-mll/glue", "mrpc", "test")),
        ("qqp", "test", ("nyu-mll/glue", "qqp", "validation")),
        ("paws", "test", ("google-research-datasets/paws", "labeled_final", "test")),
        # None of these is a split on the Hub, though the Hub has datasets of such names.
        ("qqp", "validation", ("paraphrase-harness/qqp", None, "validation")),
        ("mrpc-r1", "test", ("paraphrase-harness/mrpc-r1", None, "test")),
        ("tapaco", "test", ("paraphrase-harness/tapaco", None, "test")),
    ],
)
def test_bundled_tasks(catalogue, task, split, expected):
    found = hub_dataset(catalogue.task(task), split)
    assert (found["type"], found.get("config"), found["split"]) == expected


def test_a_task_of_one_s_own_from_the_hub(catalogue, tmp_path):
    hub, splits = {"dataset": "lab/pairs", "config": "bn"}, {"test": {"hub_split": "dev"}}
    task = catalogue.resolve(toy.write_task(tmp_path / "mine", hub=hub, splits=splits))
    assert hub_dataset(task, "test") == {"type": "lab/pairs", "config": "bn", "split": "dev"}
    in_a_folder = task.replace(hub=task.hub.replace(dataset="../my data"))
    assert hub_dataset(in_a_folder, "test")["type"] == "paraphrase-harness/mine"
