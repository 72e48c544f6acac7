"""Scores for each pair: their metrics, their rounding, thresholds for a target, and calibration."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score, roc_auc_score

from harness.config import DecisionOptions
from harness.models.protocol import Predictions
from harness.scoring.decisions import Decision, fit_decision
from harness.scoring.metrics import rounded_scores, score_metrics, shortest_scores


def world(size=2000, seed=0):
    """Gold labels, and the true log-odds of each."""
    random = np.random.RandomState(seed)
    logits = random.normal(0, 2, size)
    return (random.rand(size) < expit(logits)).astype(int), logits


@pytest.mark.parametrize("digits", [1, 12])
def test_the_metrics_are_scikit_learn_s(digits):
    gold, logits = world()
    probabilities = expit(3 * logits).round(digits)
    shares, means = calibration_curve(gold, probabilities, n_bins=10)
    sizes = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], probabilities))
    expected = {
        "roc_auc": roc_auc_score(gold, probabilities),
        "average_precision": average_precision_score(gold, probabilities),
        "calibration_error": np.average(abs(shares - means), weights=sizes),
    }
    assert score_metrics(gold, probabilities, True) == pytest.approx(expected, abs=1e-12)
    assert "calibration_error" not in score_metrics(gold, logits, False)
    assert score_metrics([1, 1], [0.2, 0.9], True) == {}


def test_rounding_keeps_the_order_of_saturated_probabilities_and_is_short():
    gold, logits = world()
    exact = expit(logits + 20 * np.sign(logits))
    assert roc_auc_score(gold, exact.round(3)) < roc_auc_score(gold, exact) - 0.05
    rounded = rounded_scores(exact, True, 0.5)
    assert roc_auc_score(gold, rounded) == pytest.approx(roc_auc_score(gold, exact), abs=1e-5)
    assert len(json.dumps(rounded_scores(expit(logits), True, 0.5))) < 9 * len(gold)


def test_rounding_takes_no_score_across_its_threshold():
    assert rounded_scores([0.500001, 0.499999, 0.123456], True, 0.5) == [0.500001, 0.499999, 0.1235]
    assert rounded_scores([7.0000004, 7.0000001], False, 7.0000002) == [7.0000004, 7.0]
    assert shortest_scores([1e6 + 0.25, 1e6 + 0.5], False, 0) == [1e6 + 0.25, 1e6 + 0.5]


@pytest.mark.parametrize("field", ["probabilities", "scores"])
def test_calibration_finds_the_true_probabilities_and_keeps_the_answers(field):
    def overconfident(logits):
        values = expit(4 * logits + 1) if field == "probabilities" else 0.9 + logits / 1000
        return Predictions((logits > 1).astype(int).tolist(), **{field: values.tolist()})

    (gold, logits), (_, others) = world(5000), world(seed=1)
    decision = fit_decision(
        overconfident(logits), gold, range(5000), DecisionOptions(calibrate=True)
    )
    assert Decision.model_validate(json.loads(json.dumps(decision.to_json()))) == decision
    calibrated = replace(
        overconfident(others), **decision.changes_to(overconfident(others), "labels")
    )
    assert calibrated.probabilities == pytest.approx(expit(others), abs=0.03)
    assert (calibrated.labels, calibrated.scores) == (overconfident(others).labels, None)


@pytest.mark.parametrize(("scores", "expected"), [([0, 0, 1, 1], 0.75), ([3, 3, 3, 3], 0.5)])
def test_calibration_is_never_certain(scores, expected):
    scored = Predictions([0] * 4, scores=scores)
    decision = fit_decision(scored, [0, 0, 1, 1], range(4), DecisionOptions(calibrate=True))
    assert decision.changes_to(scored)["probabilities"][-1] == pytest.approx(expected, abs=1e-3)
