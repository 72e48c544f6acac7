"""A saved folder has the evaluated threshold, its training data's names, and its warnings."""

import json
from pathlib import Path

import numpy as np
import pytest

import harness
from tests import chat_server, tiny, toy
from tests.toy import noisy_rows


def test_more_validation_pairs_change_the_folder_s_threshold(noisy):
    thresholds = []
    for size in (60, 2000):
        toy.write_csv(noisy.parent / "validation.csv", noisy_rows("validation", size))
        evaluation = harness.evaluate("baseline/svm:U", noisy, target_recall=0.7, save_model="m")
        (run,) = evaluation.submission.runs
        assert harness.predict("m", noisy.parent / "test.csv").predictions.labels == run.predictions
        thresholds.append(run.decision.threshold)
    assert thresholds[0] != thresholds[1]


@pytest.mark.parametrize("options", [{}, {"calibrate": True}, {"lora": 2}])
def test_plain_transformers_gives_the_evaluated_labels(toy_task, tmp_path, options):
    from peft import AutoPeftModelForSequenceClassification
    from transformers import pipeline

    source = str(tiny.save(tmp_path / "source", "bert", head=False))
    # Barely trained, so that the threshold is far from a half.
    options |= {"epochs": 1, "learning_rate": 1e-3, "device": "cpu", "target_recall": 0.3}
    (run,) = harness.evaluate(source, toy_task, save_model="m", **options).submission.runs
    assert run.predictions != [int(one > 0.5) for one in run.probabilities]
    model = (
        AutoPeftModelForSequenceClassification.from_pretrained("m") if "lora" in options else "m"
    )
    answers = pipeline("text-classification", model, tokenizer="m", device="cpu")(
        [{"text": first, "text_pair": second} for first, second in toy.pairs("test")]
    )
    assert [
        int(answer["label"] in ("paraphrase", "LABEL_1")) for answer in answers
    ] == run.predictions
    (again,) = harness.evaluate("m", toy_task, device="cpu").submission.runs
    assert again.predictions == run.predictions
    assert again.probabilities == pytest.approx(run.probabilities, abs=2e-3)


def test_a_leak_follows_the_folder(cli, noisy):
    toy.write_csv(noisy.parent / "train.csv", noisy_rows("train") + noisy_rows("test")[:100])
    harness.evaluate("baseline/features", noisy, recipe="paper", save_model="m")
    again = cli("evaluate", "-m", "m", "-t", noisy, "-o", "again.json")
    assert "trained on toy" in again.out and "100 of 240 test pairs" in again.err
    assert json.loads(Path("again.json").read_text())["extra_training_data"] == [
        "m was trained on toy"
    ]
    assert "100 of 240 test pairs" in cli("predict", "-m", "m", noisy.parent / "test.csv").err


def test_a_missed_target_follows_the_folder(cli, noisy):
    rows = noisy_rows("test")
    toy.write_csv(
        noisy.parent / "test.csv", [(a, b, y * (i % 4 == 1)) for i, (a, b, y) in enumerate(rows)]
    )
    harness.evaluate("baseline/bleu", noisy, target_precision=0.8, save_model="m")
    said = cli("predict", "-m", "m", noisy.parent / "test.csv").err
    assert "missed the target of 80.00" in said


def test_the_precision_where_paraphrases_are_rarer(noisy):
    evaluation = harness.evaluate("baseline/bleu", noisy, target_recall=0.8)
    gold, said = np.arange(240) % 2, np.array(evaluation.submission.runs[0].predictions)
    # With each other pair nine times, one in ten is a paraphrase.
    expected = np.average(gold[said == 1], weights=np.where(gold, 1, 9)[said == 1])
    rarer = evaluation.results[0].operating_point["rarer"]
    assert rarer[0] == {"share": 0.1, "precision": pytest.approx(expected)}


@pytest.mark.parametrize("model", ["baseline/svm:U", "baseline/bleu"])
def test_a_threshold_is_never_chosen_on_test_pairs_in_silence(noisy, model):
    toy.write_csv(noisy.parent / "validation.csv", noisy_rows("test"))
    with pytest.raises(harness.HarnessError, match="repeats the test split"):
        harness.evaluate(model, noisy, target_recall=0.5)
    as_published = harness.evaluate(model, noisy, target_recall=0.5, recipe="paper")
    assert "240 of 240 test pairs" in as_published.warnings[0].message


def test_tune_chooses_nothing_on_test_pairs(noisy):
    toy.write_csv(noisy.parent / "validation.csv", noisy_rows("test"))
    with pytest.raises(harness.HarnessError, match="repeats the test split"):
        harness.tune("baseline/svm:U", noisy, normalize=[True, False])


def test_a_folder_holds_no_address_and_no_path(toy_task, serve, tmp_path):
    address = serve(chat_server.scripted())
    harness.evaluate("api/scripted", toy_task, shots=2, api_base=address, save_model="api")
    lines = [f"{word} {number} 1" for number, word in enumerate(toy.WORDS)]
    Path("toy.vec").write_text("\n".join(["60 2", *lines]))
    harness.evaluate("baseline/svm:E", toy_task, vectors="toy.vec", save_model="svm")
    stored = Path("api/config.json").read_text() + Path("svm/config.json").read_text()
    assert "127.0.0.1" not in stored and str(tmp_path) not in stored
