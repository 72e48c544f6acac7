import json

import numpy as np
import pytest

from harness.data import derived as rectification
from harness.data.catalogue import Catalogue
from harness.data.sampling import stratified_sample
from harness.data.split import connected_groups
from harness.data.suite import resolve_suite
from harness.errors import HarnessError
from harness.files import digest, write_text
from harness.recipe import Recipe
from harness.scoring.bootstrap import is_reliable
from harness.scoring.metrics import METRICS
from tests import toy


def test_every_bundled_task_is_valid_and_pinned(catalogue):
    for name in catalogue.names():
        task = catalogue.task(name)
        assert task.name == name
        if task.derived:
            assert catalogue.pinned_files(name) and catalogue.one_sample(task.derived.source).files
            continue
        samples = [catalogue.task(sample) for sample in task.sample_names]
        for source in (source for sample in samples for source in sample.splits.values()):
            assert source.pairs or source.rows
            assert task.templates or source.file in task.files


def test_bnpc_has_its_published_counts_and_groups(real):
    splits = [real.split("bnpc", name) for name in ("train", "validation", "test")]
    assert [(len(s), s.labels.sum()) for s in splits] == [(5919, 2253), (1474, 602), (1394, 571)]
    assert splits[2].groups.max() + 1 == 160
    assert real.task("bnpc").recipe.normalize


def test_diagnostics_need_no_download_and_group_by_template(catalogue):
    test = catalogue.split("diagnostics", "test")
    assert len(set(test.tags["category"])) == 13
    assert test.groups.max() + 1 == len(set(test.group_names)) == 52
    assert is_reliable(np.bincount(test.groups))
    assert not catalogue.task("diagnostics").ranked


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"metric": "weighted-f1"}, "metric: .* Did you mean 'weighted_f1'"),
        ({"recipe": {"epoch": 3}}, "recipe: 'epoch' is not a known field. Did you mean 'epochs'"),
        (
            {"recipe": {"epochs": "three"}},
            "recipe.epochs: 'three' is of the wrong kind. Give a whole",
        ),
        (
            {"recipe": {"epochs": 0, "max_length": 1}},
            "epochs: 0 is not.*at least 1.\n.*max_length: 1 is not",
        ),
        ({"recipe": [3]}, "recipe: .* Give a set of named fields"),
        ({"format": 2}, "Upgrade the harness"),
        ({"name": "bnpc"}, "another task has that name"),
        ({"splits": {"test": {"file": "test.csv", "pairs": 50}}}, "has 48 pairs.* expects 50"),
        ({"splits": {"test": {"file": "gone.csv"}}}, "Cannot read .*gone.csv"),
        ({"splits": {"train": {"file": "train.csv"}}}, "no test split"),
        ({"files": {"../up/x.csv": {"url": "http://x", "sha256": "a" * 64}}}, "<dataset>/"),
    ],
)
def test_a_faulty_task_file_is_explained(catalogue, tmp_path, changes, message):
    with pytest.raises(HarnessError, match=message):
        task = catalogue.resolve(toy.write_task(tmp_path / "mine", **changes))
        catalogue.split(task.name, "test")


def test_yaml_as_people_type_it(catalogue, toy_task):
    toy_task.write_text(toy_task.read_text().replace("0.003", "3e-5"), encoding="utf-16")
    assert catalogue.resolve(toy_task).recipe.learning_rate == 3e-5
    toy_task.write_text(toy_task.read_text("utf-16") + "metric: f1\n")
    with pytest.raises(HarnessError, match=r"line \d+: the key 'metric' is repeated"):
        Catalogue(catalogue.locations).resolve(toy_task)


def test_groups_join_through_chains_spellings_and_names():
    composed, decomposed = "\u09df", "\u09af\u09bc"
    pairs = [("a", "b"), ("x", composed), ("c", "d"), ("d", "b"), (decomposed, "y"), ("p", "q")]
    assert connected_groups(pairs).tolist() == [0, 1, 0, 0, 1, 2]
    assert connected_groups(pairs, ["", "t", "", "", "", "t"]).tolist() == [0, 1, 0, 0, 1, 1]


def test_a_sample_is_stratified_seeded_and_not_the_first_rows(real):
    test = real.split("bnpc", "test")
    ids = stratified_sample(test, 200)
    assert (len(ids), test.labels[ids].sum()) == (200, 82)
    assert np.histogram(ids, bins=[0, 402, 651, 911, 1394])[0].min() > 20
    assert ids == stratified_sample(test, 200) != stratified_sample(test, 200, seed=1)


def write_suite(folder, lines):
    path = folder / "suite.yaml"
    path.write_text(f"format: 1\nname: mine\ntasks: [diagnostics]\n{lines}")
    return path


def test_a_file_takes_every_recipe_option_that_a_flag_does(catalogue, tmp_path):
    settings = Recipe(lora=8).settings
    assert catalogue.resolve(toy.write_task(tmp_path / "mine", recipe=settings)).recipe.lora == 8
    suite = write_suite(tmp_path, "metric: f1\nrecipe: {encoder: bi}")
    assert resolve_suite(suite, catalogue).recipe.given() == {"encoder": "bi"}
    with pytest.raises(HarnessError, match="Did you mean 'cross'"):
        resolve_suite(write_suite(tmp_path, "metric: f1\nrecipe: {encoder: cros}"), catalogue)


def test_a_new_metric_needs_no_change_to_a_schema(catalogue, tmp_path, monkeypatch):
    task = toy.write_task(tmp_path / "mine", metric="invented")
    suite = write_suite(tmp_path, "metric: invented")
    with pytest.raises(HarnessError, match="metric: 'invented' is not allowed"):
        resolve_suite(suite, catalogue)
    monkeypatch.setitem(METRICS, "invented", METRICS["accuracy"])
    assert catalogue.resolve(task).metric == resolve_suite(suite, catalogue).metric == "invented"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 2, "changes": []}', "Upgrade the harness"),
        ('{"format": 0, "changes": []}', "Delete it"),
        ('{"changes": []}', "Delete it"),
        ('{"format": 1, "chan', "Delete it"),
    ],
)
def test_a_cached_rectification_s_format_is_checked(catalogue, toy_task, content, message):
    split = catalogue.split(catalogue.resolve(toy_task).name, "test")
    key = digest([1, split.fingerprint, "model", "1.0"])
    cached = catalogue.locations.rectified / f"{key}.json"
    flip = {"index": 0, "action": "flipped", "differing": [["Ann"], []], "pairs": []}
    write_text(cached, json.dumps({"format": 1, "changes": [flip]}))
    labels = rectification.rectified(split, "model", "1.0", catalogue.locations).labels
    assert labels[:2].tolist() == [0, 1]
    cached.write_text(content)
    with pytest.raises(HarnessError, match=message):
        rectification.rectified(split, "model", "1.0", catalogue.locations)


def test_a_task_that_is_built_from_itself_is_refused(catalogue, tmp_path):
    derived = {"source": "loop", "method": "sample"}
    task = catalogue.resolve(toy.write_task(tmp_path / "loop", derived=derived))
    with pytest.raises(HarnessError, match="built from itself"):
        catalogue.split(task.name, "test")
