"""`--both-orders`: a pair is learnt, and answered, whichever sentence comes first."""

import numpy as np
import pytest
import transformers

import harness
from harness.training.step import Stepper
from harness.training.tokens import rows_of_epoch
from tests import toy


def swapped(pairs):
    return [(second, first) for first, second in pairs]


def log_odds(probabilities):
    return np.log(probabilities) - np.log1p(-np.array(probabilities))


def test_an_epoch_has_each_pair_once_and_the_next_has_its_other_order():
    first, second = rows_of_epoch(100, seed=0, epoch=1), rows_of_epoch(100, seed=0, epoch=2)
    assert (first % 100).tolist() == list(range(100))
    assert sorted([*first, *second]) == list(range(200))
    assert 30 < (first >= 100).sum() < 70


def test_two_epochs_see_both_orders_with_the_pair_s_label(tiny_bert, toy_task, monkeypatch):
    seen, step = [], Stepper.step

    def watched(self, members):
        seen.extend(zip(members.tolist(), self.examples.labels[members].tolist(), strict=True))
        return step(self, members)

    monkeypatch.setattr(Stepper, "step", watched)
    harness.evaluate(tiny_bert, toy_task, epochs=2, both_orders=True, device="cpu")
    labels = toy.labels("train")
    assert sorted(seen) == list(enumerate(labels * 2))


def test_it_learns_and_no_answer_depends_on_the_order(tiny_bert, toy_task):
    evaluation = harness.evaluate(tiny_bert, toy_task, both_orders=True, swap_check=True)
    (run,) = evaluation.submission.runs
    assert evaluation.results[0].score > 0.95
    assert run.details["changed_by_swap"] == 0
    assert run.details["recipe"]["both_orders"] is True


def test_a_saved_model_averages_the_log_odds_of_the_two_orders(tiny_bert, toy_task):
    harness.evaluate(tiny_bert, toy_task, epochs=1, both_orders=True, save_model="saved")
    pairs = toy.pairs("test", 8)
    ours = harness.predict("saved", pairs).predictions.probabilities

    tokenizer = transformers.AutoTokenizer.from_pretrained("saved")
    model = transformers.AutoModelForSequenceClassification.from_pretrained("saved")
    plain = []
    for order in (pairs, swapped(pairs)):
        inputs = tokenizer(*map(list, zip(*order, strict=True)), padding=True, return_tensors="pt")
        plain.append(model(**inputs).logits.diff().flatten().detach().numpy())
    assert np.abs(plain[0] - plain[1]).max() > 0.01
    assert log_odds(ours) == pytest.approx(np.mean(plain, axis=0), abs=2e-3)


def test_a_cut_pair_is_counted_once(tiny_bert, toy_task):
    counts = []
    for both_orders in (False, True):
        options = {"epochs": 1, "limit": 16, "max_length": 8, "both_orders": both_orders}
        (run,) = harness.evaluate(tiny_bert, toy_task, **options).submission.runs
        counts.append((run.details["truncated_pairs"], run.details["truncated_training_pairs"]))
    assert counts[0] == counts[1] and min(counts[0]) > 0


def test_a_model_that_is_not_fine_tuned_refuses_it(cli, toy_task):
    finished = cli("evaluate", "-m", "baseline/bleu", "-t", toy_task, "--both-orders")
    assert finished.code == 2 and "--both-orders" in finished.err
