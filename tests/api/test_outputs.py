"""No output replaces an input, or another output."""

import os
from pathlib import Path

import pytest

import harness
from harness.data.outputs import check_outputs
from harness.errors import HarnessError
from tests import toy


@pytest.fixture
def task_file(tmp_path):
    return Path(toy.write_task(tmp_path / "toy"))


@pytest.mark.parametrize("alias", [os.symlink, os.link])
def test_every_file_of_a_task_is_kept_under_any_name(task_file, catalogue, alias):
    task = catalogue.resolve(task_file)
    files = list(task.folder.iterdir())
    assert len(files) > 1
    for number, file in enumerate(files):
        alias(file, f"alias-{number}")
        for name in (file, Path(f"alias-{number}"), task.folder / "new" / ".." / file.name):
            with pytest.raises(HarnessError, match=r"a file of the task toy.*Give --export"):
                check_outputs({"--export": name}, [], catalogue)


def test_an_earlier_output_beside_a_task_may_be_replaced(task_file, catalogue):
    folder = catalogue.resolve(task_file).folder
    card = folder / "card.yaml"
    card.write_text("model-index: []")
    check_outputs({"--output": card}, [folder, None, [0, 1], "x" * 5000], catalogue)
    with pytest.raises(HarnessError, match="the file being read"):
        check_outputs({"--output": card}, [card], catalogue)


def test_a_downloaded_file_is_kept(catalogue):
    name = next(iter(catalogue.task("bnpc").files))
    with pytest.raises(HarnessError, match="a file of the task bnpc"):
        check_outputs({"--output": catalogue.locations.downloads / name}, [], catalogue)


def test_the_files_of_a_model_are_kept(tmp_path):
    for name in ("config.json", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(HarnessError, match="the file being read"):
        check_outputs({"--output": Path("tokenizer.json")}, [str(tmp_path)])


def test_two_outputs_cannot_be_one_file(tmp_path):
    with pytest.raises(HarnessError, match="--errors and --glue would both write"):
        check_outputs({"--errors": Path("out.tsv"), "--glue": tmp_path / "out.tsv"})


@pytest.mark.parametrize(
    "command",
    [
        ["evaluate", "-m", "baseline/majority", "-t", "all.csv", "-o"],
        ["evaluate", "-m", "baseline/majority", "-t", "all.csv", "--errors"],
        ["evaluate", "-m", "baseline/majority", "-t", "toy", "--train-on", "all.csv", "--glue"],
        ["predict", "toy/test.csv", "-m", "baseline/majority", "--train-on", "all.csv", "-o"],
        ["audit", "all.csv", "--html"],
        ["human", "score", "toy/test.csv", "-t", "all.csv", "--disagreements"],
        ["human", "aggregate", "all.csv", "-o"],
    ],
)
def test_no_command_writes_over_a_corpus(cli, task_file, command):
    corpus = toy.write_csv(Path("all.csv"), toy.rows("train"))
    before = corpus.read_bytes()
    assert cli(*command, corpus).refused("would be lost")
    assert corpus.read_bytes() == before and not Path("cache/runs").exists()


def test_nor_does_python(task_file):
    with pytest.raises(HarnessError, match="a file of the task toy"):
        harness.score(toy.labels("test"), task_file, output=task_file)


def test_a_task_is_not_rectified_into_its_own_files(cli):
    Path("mine").mkdir()
    Path("mine/test.jsonl").write_text('{"sentence1": "a", "sentence2": "b", "label": 1}\n')
    assert cli("rectify", "mine", "-o", "mine", "--force").refused("would be lost")


@pytest.mark.parametrize("command", [["tasks", "--export"], ["export", "-o"]])
def test_a_corpus_is_not_replaced_by_its_own_export(cli, command):
    corpus = toy.write_csv(Path("all.csv"), toy.rows("train"))
    before = corpus.read_bytes()
    name, flag = command
    task = [corpus] if name == "tasks" else ["--task", corpus]
    assert cli(name, *task, flag, corpus).refused("would be lost")
    assert corpus.read_bytes() == before
