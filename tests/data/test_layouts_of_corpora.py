"""Corpora as other tools lay them out: each is read rightly, or refused with its cause."""

import json
import os
from pathlib import Path

import pytest

import harness
from tests import toy

ROWS = toy.rows("train")


def test_a_nested_label_is_named_with_a_dot_and_never_guessed(cli):
    records = [
        {
            "source": "news",
            "sentence1": a,
            "sentence2": b,
            "labels": {"label": 4.5 * y, "binary": y},
        }
        for a, b, y in ROWS
    ]
    Path("sts.json").write_text(json.dumps(records))
    assert cli("evaluate", "-m", "baseline/bleu", "-t", "sts.json").refused("'labels.binary'")
    columns = "sentence1,sentence2,labels.binary"
    test = harness.load_task("sts.json", columns=columns)["test"]
    assert {(*pair, y) for pair, y in zip(test.pairs, test.labels, strict=True)} <= set(ROWS)


def test_xml_is_called_xml(cli):
    Path("c.xml").write_text('<corpus>\n<pair label="1"><t>a, b</t><h>c</h></pair>\n</corpus>')
    assert cli("evaluate", "-m", "baseline/bleu", "-t", "c.xml").refused("is XML", "read_xml")


def test_a_column_of_splits_is_used_under_any_name():
    folds = ["train"] * 60 + ["dev"] * 16 + ["Test"] * 20
    rows = [(*row, fold) for row, fold in zip(ROWS, folds, strict=True)]
    file = toy.write_csv(Path("c.csv"), rows, ["sentence1", "sentence2", "label", "fold"])
    assert list(harness.load_task(file)["test"].pairs) == [row[:2] for row in ROWS[76:]]
    file.write_text(file.read_text().replace(",train", ",trian"))
    with pytest.raises(harness.HarnessError, match="'trian' under 'fold' is not train"):
        harness.load_task(file)


def test_a_row_for_each_rater_goes_through_aggregate(cli):
    rows = [
        (
            3 * index + rater,
            rater,
            index,
            ["Not paraphrase", "Paraphrase"][y ^ (rater == index % 9)],
            a,
            b,
        )
        for index, (a, b, y) in enumerate(ROWS)
        for rater in range(3)
    ]
    header = ["annotation_id", "annotator", "id", "label", "text1", "text2"]
    file = toy.write_csv(Path("export.csv"), rows, header)
    assert cli("evaluate", "-m", "baseline/bleu", "-t", file).refused("96 pairs", "human aggregate")
    corpus = harness.human_aggregate(file, "labelled.csv")
    assert corpus.header == ["id", "text1", "text2", "label", "mean_rating"]
    assert [tuple(row[1:4]) for row in corpus.rows] == ROWS
    rows[1] = (*rows[1][:5], f" {rows[1][5]}\xa0")
    assert harness.human_aggregate(toy.write_csv(file, rows, header)).rows == corpus.rows
    with pytest.raises(harness.HarnessError, match="line 290: it lacks its rater"):
        harness.human_aggregate(toy.write_csv(file, [*rows, ["Total", "", "", 5, "", ""]], header))


def test_an_inverted_rater_is_named(cli):
    rows = [(a, b, y, 1 - y, y if index % 7 else 0.5) for index, (a, b, y) in enumerate(ROWS)]
    header = ["sentence1", "sentence2", "rater1", "rater2", "rater3"]
    finished = cli(
        "human", "aggregate", toy.write_csv(Path("r.csv"), rows, header), "-o", "out.csv"
    )
    assert finished.refused("answers of 'rater2' go against") and not Path("out.csv").exists()


def test_the_task_s_labels_do_not_invert_an_extra_file(cli):
    for split in toy.SIZES:
        toy.write_csv(Path(f"odd/{split}.csv"), [(a, b, 1 - y) for a, b, y in toy.rows(split)])
    extra = toy.rows("extra", 400)
    options = {"labels": "0=1,1=0", "extra_train": [toy.write_csv(Path("extra.csv"), extra)]}
    assert harness.evaluate("baseline/features", "odd", **options).score == 1
    toy.write_csv(Path("extra.csv"), [(a, b, 1 - y) for a, b, y in extra])
    with pytest.raises(harness.HarnessError, match="seem inverted"):
        harness.evaluate("baseline/features", "odd", **options)
    plain = toy.write_csv(Path("plain.csv"), extra)
    with pytest.raises(harness.HarnessError, match=r"plain\.csv seem inverted"):
        harness.evaluate("baseline/features", "odd", train_on=plain, labels="0=1,1=0")


@pytest.mark.parametrize("first_cell", [str, "T-{}".format])
def test_numbered_columns_never_label_a_header(cli, toy_task, first_cell):
    rows = [(first_cell(index), *pair) for index, pair in enumerate(toy.pairs("test"))]
    command = ["predict", "-m", "baseline/bleu", "--train-on", toy_task, "--columns", "2,3"]
    headed = toy.write_csv(Path("h.csv"), rows, ["Ticket", "New title", "Old title"])
    assert cli(*command, headed).refused("looks like a header")
    assert (
        len(cli(*command, toy.write_csv(Path("n.csv"), rows[1:], rows[0])).out.splitlines()) == 49
    )


def test_predict_names_empty_sentences_and_placeholders(cli, toy_task):
    rows = [*toy.pairs("test"), ("w1 w2", ""), ("NS", "NS"), ("NS", "NS")]
    file = toy.write_csv(Path("p.csv"), rows, ["sentence1", "sentence2"])
    said = cli("predict", "-m", "baseline/bleu", "--train-on", toy_task, file).err
    assert "are empty: 1" in said and "just 'NS'" in said


def test_a_task_file_as_people_type_it(tmp_path):
    recipe = {"epochs": "3", "learning_rate": "2e-5", "batch_size": None}
    task = toy.write_task(tmp_path / "typed", description=None, version="1", recipe=recipe)
    found = harness.load_task(task).definition
    assert (found.recipe.epochs, found.recipe.learning_rate, found.description) == (3, 2e-5, "")


def test_predict_needs_no_cache_that_it_can_write(cli, toy_task):
    harness.evaluate("baseline/bleu", toy_task, save_model="m")
    # No folder can be made under a file, even by root.
    nowhere = Path(os.devnull, "cache")
    for model in (["m"], ["baseline/bleu", "--train-on", toy_task]):
        assert cli("predict", "-m", *model, "toy/test.csv", "--cache-dir", nowhere).code == 0


def test_a_cell_that_a_workbook_cuts_is_said(cli, toy_task):
    file = toy.write_csv(Path("p.csv"), [("w1 " * 11_000, "w2")], ["sentence1", "sentence2"])
    finished = cli("predict", "-m", "baseline/bleu", "--train-on", toy_task, file, "-o", "p.xlsx")
    assert "32,767 characters" in finished.err
