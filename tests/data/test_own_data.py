import json
import random
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.data.catalogue import Catalogue
from harness.data.sampling import draw_splits
from harness.data.split import Split
from harness.data.task import Draw
from harness.errors import HarnessError
from harness.files import file_sha256
from harness.locations import Locations
from tests import toy
from tests.formats.test_tables import delimited, parquet, workbook

HEADER = ["text_a", "text_b", "gold"]


def records(split):
    return [dict(zip(HEADER, row, strict=True)) for row in toy.rows(split)]


def sentences(split):
    return {text for pair in split.pairs for text in pair}


def test_a_folder_of_mixed_formats_works_with_no_code(cli, catalogue):
    folder = Path("My Corpus")
    folder.mkdir()
    (folder / "Train.xlsx").write_bytes(workbook([HEADER, *toy.rows("train")]))
    (folder / "~$Train.xlsx").write_bytes(b"lock")
    (folder / "corpus_dev.parquet").write_bytes(parquet(records("validation")))
    (folder / "test.jsonl").write_text("\n".join(map(json.dumps, records("test"))))
    (folder / "README.txt").write_text("Notes.")
    name = catalogue.resolve(folder).name
    assert all(catalogue.split(name, split).pairs == toy.pairs(split) for split in toy.SIZES)
    result = cli("evaluate", "-m", "baseline/features", "-t", folder, "--json").result
    assert (result["task"], result["n"], result["score"]) == ("my-corpus", 48, 1)


def test_other_columns_can_be_named_and_validation_comes_from_train(cli):
    for split in ("train", "test"):
        Path("c").mkdir(exist_ok=True)
        Path(f"c/{split}.tsv").write_text(delimited([["x", "y", "z"], *toy.rows(split)], "\t"))
    command = ["tasks", "c", "--export", "out.json", "--split", "validation"]
    assert cli(*command).refused("--columns")
    assert cli(*command, "--columns", "x,y,z").code == 0
    exported = json.loads(Path("out.json").read_text())
    assert len(exported) == 10 and list(exported[0]) == ["index", "sentence1", "sentence2", "label"]
    assert {(r["sentence1"], r["sentence2"], r["label"]) for r in exported} < set(toy.rows("train"))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["train.csv", "val.csv", "dev.csv"], "two validation files"),
        (["train_test.csv"], "could be train or test"),
        (["pairs.csv", "more.csv"], "no data file with train"),
    ],
)
def test_an_ambiguous_folder_is_explained(catalogue, files, message):
    for file in files:
        toy.write_csv(Path("c", file), toy.rows("test"))
    with pytest.raises(HarnessError, match=message):
        catalogue.resolve("c")


def test_own_data_never_takes_a_bundled_task_s_name(catalogue):
    toy.write_csv(Path("mrpc/test.csv"), toy.rows("test"))
    assert catalogue.resolve("./mrpc").name == "own-mrpc"
    assert catalogue.resolve("mrpc").citation.startswith("Dolan")


def test_one_unsplit_file_does_not_leak_and_bangla_is_normalised(real, catalogue):
    whole = real.split("bnpc", "train")
    rows = [(*pair, label) for pair, label in zip(whole.pairs, whole.labels.tolist(), strict=True)]
    task = catalogue.resolve(toy.write_csv(Path("headlines.csv"), rows))
    train, validation, test = (catalogue.split(task.name, split) for split in toy.SIZES)
    assert len(train) + len(validation) + len(test) == 5919 and abs(len(test) - 592) <= 5
    assert not sentences(train) & sentences(test) and not sentences(validation) & sentences(test)
    assert test.labels.mean() == pytest.approx(whole.labels.mean(), abs=0.01)
    assert task.recipe.normalize


def test_a_file_that_is_one_connected_group_is_refused(catalogue):
    path = toy.write_csv(Path("star.csv"), [("hub", f"spoke {n}", n % 2) for n in range(50)])
    with pytest.raises(HarnessError, match="connect nearly all"):
        catalogue.resolve(path)


@given(
    st.lists(
        st.tuples(st.integers(0, 150), st.integers(0, 150), st.integers(0, 1)),
        min_size=1,
        max_size=120,
    ),
    st.sampled_from(["group", "pair"]),
)
def test_drawing_loses_nothing_splits_no_unit_and_ignores_row_order(rows, by):
    def drawn(body):
        whole = Split([(str(a), str(b)) for a, b, _ in body], np.array([row[2] for row in body]))
        ids = draw_splits(whole, Draw(shares={"train": 8, "validation": 1, "test": 1}, by=by))
        return [sorted(body[index] for index in chosen) for chosen in ids.values()]

    splits = drawn(rows)
    assert sorted(row for split in splits for row in split) == sorted(rows)
    assert splits == drawn(random.Random(0).sample(rows, len(rows)))
    units = [
        {s for row in split for s in row[:2]}
        if by == "group"
        else {frozenset(r[:2]) for r in split}
        for split in splits
    ]
    assert len(set.union(*units)) == sum(map(len, units))


@pytest.mark.parametrize(("count", "positives", "negatives"), [(337, 337, 486), (2000, 571, 823)])
def test_positives_are_merged_with_another_task_s_negatives_at_its_ratio(
    real, count, positives, negatives
):
    path = toy.write_task(Path("mine").resolve(), negatives_from="bnpc")
    toy.write_csv(
        path.with_name("test.csv"), [(f"a {n}", f"b {n}") for n in range(count)], HEADER[:2]
    )
    catalogue = Catalogue(Locations.resolve())
    merged, donor = (
        catalogue.split(catalogue.resolve(path).name, "test"),
        real.split("bnpc", "test"),
    )
    assert (merged.labels.sum(), (merged.labels == 0).sum()) == (positives, negatives)
    assert set(merged.pairs[positives:]) <= set(donor.take(np.flatnonzero(donor.labels == 0)).pairs)
    with pytest.raises(HarnessError, match="only paraphrases"):
        catalogue.split("mine", "train")


def test_a_corpus_of_only_positives_is_told_how_to_get_negatives(cli, toy_task):
    toy.write_csv(toy_task.with_name("train.csv"), [(*pair, 1) for pair in toy.pairs("train")])
    assert cli("evaluate", "-m", "baseline/bleu", "-t", toy_task).refused("negatives_from")


def test_a_dataset_through_datasets_with_its_class_names(catalogue, tmp_path):
    import datasets

    rows = [
        {"sentence1": a, "sentence2": b, "label": 1 - label} for a, b, label in toy.rows("test")
    ]
    names = datasets.ClassLabel(names=["paraphrase", "not_paraphrase"])
    (tmp_path / "repository").mkdir()
    datasets.Dataset.from_list(rows).cast_column("label", names).to_parquet(
        "repository/test.parquet"
    )
    splits = {"test": {"hub_split": "test"}, "train": {"hub_split": "train"}}
    task = toy.write_task(
        tmp_path / "hosted", hub={"dataset": str(tmp_path / "repository")}, splits=splits
    )
    assert catalogue.split(catalogue.resolve(task).name, "test").labels.tolist() == toy.labels(
        "test"
    )
    with pytest.raises(HarnessError, match="Could not load the train split"):
        catalogue.split("hosted", "train")


def test_tasks_download_fills_the_data_directory(cli, serve, tmp_path):
    content = toy.write_csv(tmp_path / "host" / "test.csv", toy.rows("test"))
    base = serve(partial(SimpleHTTPRequestHandler, directory=content.parent))
    files = {"set/test.csv": {"url": f"{base}/test.csv", "sha256": file_sha256(content)}}
    task = toy.write_task(tmp_path / "toy", files=files, splits={"test": {"file": "set/test.csv"}})
    assert cli("tasks", task, "--download", "--data-dir", "data").code == 0
    assert Path("data/set/test.csv").read_bytes() == content.read_bytes()
