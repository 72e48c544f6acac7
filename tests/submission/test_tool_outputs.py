"""What the field's tools write gives the clean file's score, or a message that names the cause."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import harness
from tests import toy

PAIRS, GOLD = toy.pairs("test"), toy.labels("test")
PREDICTED = [label if index % 5 else 1 - label for index, label in enumerate(GOLD)]
SHUFFLED = random.Random(0).sample(range(len(GOLD)), len(GOLD))


def lines(records):
    Path("out.jsonl").write_text("\n".join(map(json.dumps, records)))
    return "out.jsonl"


def run_of(file, task, **options):
    (run,) = harness.score(file, task, **options).submission.runs
    return run


def lm_eval_sample(index, choices, yes_at):
    likelihoods = [-2.0, -2.0]
    likelihoods[yes_at if PREDICTED[index] else 1 - yes_at] = -1 - index / 100
    first, second = PAIRS[index]
    return {
        "doc_id": index,
        "doc": {"sentence1": first, "sentence2": second, "label": GOLD[index], "idx": 7 * index},
        "target": str(GOLD[index]),
        "arguments": {
            f"gen_args_{number}": {"arg_0": "Same?", "arg_1": choice.format(first, second)}
            for number, choice in enumerate(choices)
        },
        "filtered_resps": [[str(one), "False"] for one in likelihoods],
        "acc": float(PREDICTED[index] == GOLD[index]),
    }


@pytest.mark.parametrize(
    ("choices", "yes_at"),
    [([" no", " yes"], 1), (["{}, right? Yes, {}", "{}, right? No, {}"], 0)],
)
def test_lm_eval_s_choices_are_known_by_their_words(toy_task, choices, yes_at):
    run = run_of(lines(lm_eval_sample(index, choices, yes_at) for index in SHUFFLED), toy_task)
    assert run.predictions == PREDICTED == [int(score > 0) for score in run.scores]


def test_lm_eval_s_generations_unknown_choices_and_other_pairs(toy_task):
    samples = [lm_eval_sample(index, [" A", " B"], 1) for index in range(len(GOLD))]
    with pytest.raises(harness.HarnessError, match="nothing says which means a paraphrase"):
        run_of(lines(samples), toy_task)
    for sample, label in zip(samples, PREDICTED, strict=True):
        sample["filtered_resps"] = [["No.", "Yes, they are."][label]]
    assert run_of(lines(samples), toy_task).predictions == PREDICTED
    for sample in samples:
        sample["doc_id"] = len(GOLD) - 1 - sample["doc_id"]
    with pytest.raises(harness.HarnessError, match="are not the pairs"):
        run_of(lines(samples), toy_task)


@pytest.mark.parametrize(
    "body",
    [
        lambda text: {"choices": [{"finish_reason": "stop", "message": {"content": text}}]},
        lambda text: {
            "output": [{"type": "reasoning"}, {"type": "message", "content": [{"text": text}]}]
        },
    ],
)
def test_openai_s_batch_and_its_requests_with_no_verdict(toy_task, body):
    records = [
        {
            "id": f"batch_req_{place}",
            "custom_id": f"request-{index}",
            "response": {"status_code": 200, "body": body(["No", "Yes"][PREDICTED[index]])},
            "error": None,
        }
        for place, index in enumerate(SHUFFLED)
    ]
    assert run_of(lines(records), toy_task).predictions == PREDICTED
    right, also_right = (records[SHUFFLED.index(index)] for index in (3, 4))
    right |= {"response": None, "error": {"code": "batch_expired"}}
    also_right["response"]["body"] = body("It depends.")
    evaluation = harness.score(lines(records), toy_task)
    assert evaluation.submission.runs[0].unanswered == [3, 4]
    assert evaluation.results[0].metrics["accuracy"] == pytest.approx((38 - 2) / 48)


@pytest.mark.parametrize("column", [None, "predictions"])
def test_trainer_s_logits_keep_their_order_where_probabilities_saturate(toy_task, column):
    log_odds = [(2 * label - 1) * (50.0 + index) for index, label in enumerate(PREDICTED)]
    output = {"predictions": [[0, one] for one in log_odds], "label_ids": GOLD, "metrics": {}}
    Path("out.json").write_text(json.dumps(output))
    evaluation = harness.score("out.json", toy_task, **({"column": column} if column else {}))
    assert evaluation.submission.runs[0].predictions == PREDICTED
    assert evaluation.results[0].metrics["roc_auc"] == pytest.approx(roc_auc_score(GOLD, log_odds))
    Path("out.json").write_text(json.dumps(output | {"label_ids": GOLD[::-1]}))
    with pytest.raises(harness.HarnessError, match="not in the split's order"):
        run_of("out.json", toy_task)


@pytest.mark.parametrize("order", [slice(None, None, -1), SHUFFLED])
@pytest.mark.parametrize(
    "save",
    [
        lambda frame: frame.to_parquet("out"),
        lambda frame: frame.to_json("out", orient="split"),
        lambda frame: frame["prediction"].to_json("out", orient="split"),
        lambda frame: frame.to_json("out", orient="table"),
    ],
)
def test_a_frame_s_stored_index_says_which_pair_a_row_is_for(toy_task, save, order):
    save(pd.DataFrame({"prediction": PREDICTED}).iloc[order])
    assert run_of("out", toy_task).predictions == PREDICTED


def test_a_nested_field_is_chosen_with_a_dot(toy_task):
    records = [{"id": index, "model": {"says": PREDICTED[index]}} for index in SHUFFLED]
    pd.DataFrame(records).to_parquet("out.parquet")
    for file in (lines(records), "out.parquet"):
        assert run_of(file, toy_task, column="model.says").predictions == PREDICTED


@pytest.mark.parametrize("name", ["acc", "is_correct", "Exact match"])
def test_whether_an_answer_was_right_is_no_prediction(toy_task, name):
    frame = pd.DataFrame({"id": range(48), name: np.equal(GOLD, PREDICTED).astype(int)})
    with pytest.raises(harness.HarnessError, match="only whether an answer was right"):
        run_of(frame, toy_task)
    assert run_of(frame.assign(mine=PREDICTED), toy_task).predictions == PREDICTED


def test_only_a_check_that_was_made_is_claimed(cli, toy_task):
    for labels, is_claimed in ((GOLD, True), (PREDICTED, False)):
        toy.write_csv(Path("p.csv"), zip(labels, PREDICTED, strict=True), ["label", "prediction"])
        said = cli("evaluate", "--predictions", "p.csv", "-t", toy_task).err
        assert "in order" in said and ("checked by 'label'" in said) == is_claimed


def test_scores_that_are_dropped_are_named(cli, toy_task):
    rows = [
        [label, "n/a" if place == 6 else 0.2 + label / 2] for place, label in enumerate(PREDICTED)
    ]
    toy.write_csv(Path("p.csv"), rows, ["prediction", "score"])
    said = cli("evaluate", "--predictions", "p.csv", "-t", toy_task).err
    assert "no ROC AUC: line 8 has no number" in said


def test_no_reading_depends_on_the_gold_labels(toy_task):
    """These answers have as many paraphrases as the gold labels do."""
    answers = GOLD[::-1]
    records = [{"label": ["no", "yes"][label], "score": 0.9} for label in answers]
    assert run_of(lines(records), toy_task).predictions == answers
    frame = pd.DataFrame({"mine": PREDICTED, "theirs": answers})
    assert run_of(frame, toy_task, column="mine").predictions == PREDICTED
    for first in (0, 1):
        Path("p.txt").write_text("\n".join(map(str, [first, *PREDICTED[1:]])))
        assert run_of("p.txt", toy_task).predictions == [first, *PREDICTED[1:]]
