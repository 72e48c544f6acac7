"""A correct prediction file gets its true labels or a refusal, whatever is done to it."""

import io
import json
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from harness.data.split import Split
from harness.errors import HarnessError
from harness.formats.tables import read_table
from harness.submission.prediction_file import as_json_file, read_predictions
from tests import toy
from tests.formats.test_tables import workbook

SIZE = 200
RANDOM = random.Random(1)
GOLD = [int(RANDOM.random() < 0.4) for _ in range(SIZE)]
SPLIT = Split(toy.pairs("test", SIZE), np.array(GOLD))
LABELS = [label ^ (RANDOM.random() < 0.2) for label in GOLD]
SCORES = [round(RANDOM.uniform(0.01, 0.49) + label / 2, 4) for label in LABELS]
CONFIDENCES = [max(score, 1 - score) for score in SCORES]
BY_CLASS = [[1 - score, score] for score in SCORES]
FIRSTS, SECONDS = zip(*SPLIT.pairs, strict=True)


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_predictions(read_table(content, "file"), SPLIT, "toy test", **options)


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def npy(values):
    stream = io.BytesIO()
    np.save(stream, np.array(values))
    return stream.getvalue()


def pipeline(no, yes):
    pairs = zip(LABELS, CONFIDENCES, strict=True)
    return [{"label": yes if label else no, "score": score} for label, score in pairs]


WITH_PROBABILITIES = {
    "pipeline": json.dumps(pipeline("LABEL_0", "LABEL_1")),
    "pipeline, in words": json.dumps(pipeline("not_equivalent", "equivalent")),
    "pipeline, printed": str(pipeline("LABEL_0", "LABEL_1")),
    "pipeline, a call a pair": json.dumps([[one] for one in pipeline("LABEL_0", "LABEL_1")]),
    "pipeline, as csv": pd.DataFrame(pipeline("LABEL_0", "LABEL_1")).to_csv(),
    "pipeline, all scores": json.dumps(
        [[{"label": "LABEL_1", "score": s}, {"label": "LABEL_0", "score": 1 - s}] for s in SCORES]
    ),
    "confidence": csv(prediction=LABELS, confidence=CONFIDENCES),
    "two probabilities": json.dumps(BY_CLASS),
    "two probabilities, pandas": pd.DataFrame(BY_CLASS).to_csv(index=False),
    "two probabilities, pandas index": pd.DataFrame(BY_CLASS).to_csv(),
    "two probabilities, reversed": csv(prob_1=SCORES, prob_0=[1 - s for s in SCORES]),
    "two logits": csv(logit_0=np.log(BY_CLASS)[:, 0] + 2, logit_1=np.log(BY_CLASS)[:, 1] + 2),
    "two logits, npy": npy(np.log(BY_CLASS)),
    "two probabilities, printed": str(np.array(BY_CLASS)),
}
LABELS_ONLY = {
    "npy": npy(LABELS),
    "npy, a column": npy([[label] for label in LABELS]),
    "tensors": "".join(f"tensor({label})\n" for label in LABELS),
    "tensors on a card": "".join(f"tensor({label}, device='cuda:0')\n" for label in LABELS),
    "tensors in a column": csv(index=range(SIZE), pred=[f"tensor({x})" for x in LABELS]),
    "list of tensors": f"[{', '.join(f'tensor({label})' for label in LABELS)}]",
    "one tensor": f"tensor({LABELS})",
    "printed truths": str([bool(label) for label in LABELS]),
    "printed numpy numbers": str(list(np.array(LABELS))),
    "printed array": str(np.array(LABELS)),
    "pandas' lone 0": pd.DataFrame(LABELS).to_csv(index=False),
    "pandas' lone 0 over truths": pd.DataFrame(LABELS).astype(bool).to_csv(index=False),
    "prefixed ids": csv(guid=[f"test-{n}" for n in range(SIZE)][::-1], pred=LABELS[::-1]),
}


@pytest.mark.parametrize("threshold", [None, 0.5])
@pytest.mark.parametrize("form", WITH_PROBABILITIES)
def test_scores_that_name_their_class_need_no_threshold(form, threshold):
    found = read(WITH_PROBABILITIES[form], threshold=threshold)
    assert found.labels == LABELS and found.probabilities == pytest.approx(SCORES, abs=1e-3)


@pytest.mark.parametrize("form", LABELS_ONLY)
def test_labels_as_python_saves_and_prints_them(form):
    assert read(LABELS_ONLY[form]).labels == LABELS


@pytest.mark.parametrize("header", ["", "probability\n"])
def test_one_column_with_decimal_commas(header):
    text = header + "".join(f"{score}\n" for score in SCORES).replace(".", ",")
    assert read(text, threshold=0.5).labels == LABELS


@pytest.mark.parametrize("shift", range(3))
def test_a_first_prediction_of_0_is_no_header_whatever_the_gold_labels(shift):
    labels = [0, *LABELS[shift : shift + SIZE - 1], 1][:SIZE]
    assert read("".join(f"{label}\n" for label in labels)).labels == labels


FLAG = [index % 7 == 0 for index in range(SIZE)]


@pytest.mark.parametrize(
    ("content", "threshold", "message"),
    [
        (csv(p=SCORES, truncated=FLAG), None, "--column"),
        (csv(reply=[f"I think {n}" for n in SCORES], truncated=FLAG), None, "--column"),
        (csv(prob=SCORES, confident=[s > 0.9 for s in SCORES]), None, "--column"),
        (csv(prediction=LABELS, seconds=SCORES[::-1]), 0.5, "--column"),
        (csv(mine=LABELS, score=CONFIDENCES), 0.5, "--column"),
        (csv(model_a=SCORES, model_b=SCORES[::-1]), 0.5, "--column"),
        (str(np.array(LABELS * 6)), None, "printed in short"),
        (npy([{"label": 1}]), None, "plain numbers"),
    ],
    ids=range(8),
)
def test_a_file_with_two_readings_is_asked_about(content, threshold, message):
    with pytest.raises(HarnessError, match=message):
        read(content, threshold=threshold)


WITNESSES = {
    "index": range(SIZE),
    "pair_id": range(SIZE),
    "example": [f"ex_{number}" for number in range(SIZE)],
    "label": GOLD,
    "gold": ["P" if label else "NP" for label in GOLD],
    "is_dup": GOLD,
    "sentence1": FIRSTS,
    "headline": [text.upper() for text in SECONDS],
    "prompt": [f"Same? {first} / {second}" for first, second in SPLIT.pairs],
}
EXTRAS = {"prob": SCORES, "truncated": FLAG, "model": "mine", "seconds": SCORES[::-1]}
WHOLE = pd.DataFrame({**WITNESSES, **EXTRAS, "prediction": LABELS})
SAVERS = {
    "csv": lambda frame: frame.to_csv(index=False),
    "semicolons": lambda frame: frame.to_csv(index=False, sep=";", decimal=","),
    "utf-16": lambda frame: frame.to_csv(index=False, sep="\t").encode("utf-16"),
    "csv with its index": lambda frame: frame.to_csv(),
    "json lines": lambda frame: frame.to_json(orient="records", lines=True),
    "xlsx": lambda frame: workbook([list(frame), *frame.to_numpy().tolist()]),
    "frame": as_json_file,
}


def reordered(how, seed):
    rng, order = random.Random(seed), list(range(SIZE))
    if how == "two rows":
        first, second = GOLD.index(0), GOLD.index(1)
        order[first], order[second] = second, first
    elif how:
        for start in range(0, SIZE, how):
            batch = order[start : start + how]
            order[start : start + how] = rng.sample(batch, len(batch))
    return WHOLE.iloc[order]


@settings(max_examples=150)
@given(
    witnesses=st.lists(st.sampled_from(list(WITNESSES)), min_size=1, max_size=3, unique=True),
    extras=st.lists(st.sampled_from(list(EXTRAS)), max_size=2, unique=True),
    how=st.sampled_from([None, "two rows", 32, SIZE]),
    is_reset=st.booleans(),
    saver=st.sampled_from(list(SAVERS)),
    column=st.sampled_from([None, "prediction"]),
    seed=st.integers(0, 9),
)
def test_however_it_is_shuffled_and_saved(witnesses, extras, how, is_reset, saver, column, seed):
    columns = [*witnesses, *extras, "prediction"]
    frame = reordered(how, seed)[random.Random(seed).sample(columns, len(columns))]
    if is_reset:
        frame = frame.reset_index(drop=True).reset_index(drop="index" in columns)
    try:
        found = read(SAVERS[saver](frame), column=column)
    except HarnessError:
        assert how or not column, "A file in order, with its column named, is never refused."
    else:
        assert found.labels == LABELS


def test_a_frame_s_own_index_is_evidence_too(toy_task):
    frame = pd.DataFrame({"prediction": toy.labels("test")}).sample(frac=1, random_state=0)
    assert harness.score(frame, toy_task).score == 1
    with pytest.raises(HarnessError, match="could be ids"):
        harness.score(frame.assign(id=range(len(frame))), toy_task)
