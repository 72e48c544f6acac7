import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import f1_score

import harness
from tests import toy
from tests.submission.conftest import with_mistakes

GOLD, LABELS = toy.labels("test"), with_mistakes(5)
EXPECTED = pytest.approx(f1_score(GOLD, LABELS, average="weighted"))
SHUFFLED = pd.Series(LABELS).sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    "predictions",
    [
        LABELS,
        np.array(LABELS, bool),
        torch.tensor(LABELS),
        list(np.array(LABELS)),
        (label for label in LABELS),
        {np.int64(index): label for index, label in SHUFFLED.items()},
        SHUFFLED,
        SHUFFLED.to_frame("prediction"),
        pd.DataFrame({"id": SHUFFLED.index, "prediction": SHUFFLED.to_numpy()}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_score_takes_what_a_notebook_holds(toy_task, predictions):
    assert harness.score(predictions, toy_task).score == EXPECTED
    assert not Path("results").exists()


def test_probabilities_need_a_threshold(toy_task):
    probabilities = 0.1 + 0.8 * np.array(LABELS)
    with pytest.raises(harness.HarnessError, match="threshold"):
        harness.score(probabilities, toy_task)
    assert harness.score(probabilities, toy_task, threshold=0.5).score == EXPECTED


@pytest.mark.parametrize("wrong", [None, 1, {0, 1}, object(), [], LABELS[1:], [float("nan")] * 48])
def test_what_is_not_predictions_is_refused(toy_task, wrong):
    with pytest.raises(harness.HarnessError):
        harness.score(wrong, toy_task)


def test_results_print_and_become_frames(toy_task):
    poor = harness.score(with_mistakes(2), toy_task, name="<b>Poor</b>")
    good = harness.evaluate("baseline/bleu", toy_task)
    assert poor.to_dataframe().loc[0, "accuracy"] == 0.5
    assert "&lt;b&gt;Poor" in poor._repr_html_() and "<b>Poor</b>" in repr(poor)
    assert len(repr(poor).splitlines()) == 2
    compared = harness.compare(good, poor)
    assert compared[0].difference == pytest.approx(good.score - poor.score)
    assert "A is better." in repr(compared) and len(compared.to_dataframe()) == 1
    assert harness.compare(good.path, with_mistakes(2), toy_task)[0].p_value == compared[0].p_value
    assert len(harness.mistakes(poor)) == 24
    assert harness.slices(poor).query("family == 'length'")["n"].sum() == 48
    assert "Sentence 2 alone" in harness.audit(toy_task)._repr_html_()


def test_a_task_as_datasets_and_as_a_frame(toy_task):
    task = harness.load_task(toy_task)
    data = task.to_datasets()
    assert data.num_rows == toy.SIZES and list(data["test"]["label"]) == GOLD
    assert data["test"].features["label"].names == ["not_paraphrase", "paraphrase"]
    assert len(task.to_dataframe()) == 176 and len(repr(task).splitlines()) == 4
    assert task["test"].to_dataframe().loc[3, "sentence2"] == toy.pairs("test")[3][1]


@pytest.mark.parametrize("how", ["load_metric", "evaluate.load"])
def test_the_metric(how, monkeypatch, tmp_path):
    import evaluate

    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("it used the network"))
    metric = harness.load_metric() if how == "load_metric" else evaluate.load(harness.METRIC_PATH)
    metric.add_batch(predictions=torch.tensor(LABELS[:9]), references=GOLD[:9])
    assert metric.compute(predictions=LABELS[9:], references=GOLD[9:])["weighted_f1"] == EXPECTED
    with pytest.raises(harness.HarnessError, match=r"0\.9, which is not a label"):
        metric.compute(predictions=[0.9, 0.2], references=[1, 0])


def test_compute_metrics_takes_logits_or_labels_and_no_probabilities():
    assert harness.compute_metrics((np.eye(2)[LABELS], GOLD))["weighted_f1"] == EXPECTED
    assert harness.compute_metrics((LABELS, GOLD))["weighted_f1"] == EXPECTED
    for wrong in (np.full(48, 0.9), np.ones((48, 3)), np.full((48, 2), np.nan)):
        with pytest.raises(harness.HarnessError):
            harness.compute_metrics((wrong, GOLD))


def test_scoring_loads_no_torch(toy_task):
    script = f"import harness, sys; harness.score({LABELS}, {str(toy_task)!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"torch", "transformers", "pandas"} & set(loaded.stdout.split())
