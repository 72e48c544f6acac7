"""A saved folder gives exactly the answers that were evaluated."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sentence_transformers import CrossEncoder

import harness
from tests import chat_server, tiny, toy

NLI = {0: "a", 1: "b", 2: "c"}
TARGET = {"target_recall": 0.6, "calibrate": True}


def reranker(folder):
    tokenizer = tiny.byte_tokenizer()
    tokenizer.add_tokens(["yes", "no"])
    tokenizer.pad_token = tokenizer.eos_token
    tokenizer.save_pretrained(
        tiny.save_language_model(folder / "lm", "llama", vocab_size=len(tokenizer))
    )
    CrossEncoder(str(folder / "lm"), device="cpu").save(str(folder))
    return folder


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


FAMILIES = {
    "majority": ("baseline/majority", {}),
    "bleu": ("baseline/bleu", {"normalize": True}),
    "meteor": ("baseline/meteor", {"target_precision": 0.6}),
    "svm": ("baseline/svm:U+C2", {}),
    "features": ("baseline/features", TARGET),
    "api": ("api/scripted", {"shots": 2, "prompt": "bangla", "max_tokens": 9}),
    "embedding": (tiny.save_embedding_model, {"max_length": 8}),
    "e5": slow(lambda f: tiny.save_embedding_model(f / "e5-small"), TARGET),
    "reranker": slow(reranker, {}),
    "cross-encoder": slow(lambda f: tiny.save(f, "electra", num_labels=1), {}),
    "nli": slow(
        lambda f: tiny.save(f, "bert", id2label=NLI), {"label_map": "c=entailment", **TARGET}
    ),
    "few-shot": slow(lambda f: tiny.save_language_model(f, "llama", True), {"shots": 2}),
    "fine-tuned": slow(lambda f: tiny.save(f, "bert", head=False), {"epochs": 1, **TARGET}),
}


@pytest.mark.parametrize(("model", "options"), FAMILIES.values(), ids=FAMILIES)
def test_every_family_that_learns(model, options, toy_task, tmp_path, serve):
    model = model if isinstance(model, str) else str(model(tmp_path / "source"))
    server = chat_server.scripted()
    where = {"api_base": serve(server)} if model.startswith("api/") else {"device": "cpu"}
    evaluation = harness.evaluate(model, toy_task, save_model="saved", **options, **where)
    (run,), requests = evaluation.submission.runs, list(server.requests)
    # Twice, since a folder may be replaced.
    if model.endswith("source"):
        Path("saved/notes.md").touch()
        harness.evaluate(model, toy_task, save_model="saved", force=True, **options, **where)

    # It needs nothing that it was made from.
    for folder in ("source", "cache"):
        shutil.rmtree(folder, ignore_errors=True)
    (toy_task.parent / "train.csv").unlink()
    moved = Path("saved").rename("moved")
    assert not {file.suffix for file in moved.rglob("*")} & {".bin", ".pkl", ".pt", ".py"}
    labelled = harness.predict(moved, toy_task.parent / "test.csv", **where).predictions
    (again,) = harness.evaluate(moved, toy_task, **where).submission.runs
    assert labelled.labels == again.predictions == run.predictions
    assert labelled.pair_scores == again.pair_scores == pytest.approx(run.pair_scores, abs=2e-4)
    assert (again.decision, again.train_on) == (run.decision, [])
    assert again.details["normalize"] == run.details["normalize"]
    assert (run.pair_scores is None) == (model in ("baseline/majority", "api/scripted"))
    assert sorted(map(json.dumps, server.requests)) == sorted(map(json.dumps, requests * 2))


def test_the_svm_s_scores_are_scikit_learn_s():
    from sklearn.svm import SVC

    from harness.models.baselines.svm import _Boundary

    inputs = np.random.RandomState(0).rand(600, 3)
    labels = (inputs[:, 0] > inputs[::-1, 1]).astype(int)
    expected = SVC().fit(inputs, labels).decision_function(inputs)
    assert _Boundary.fit(inputs, labels).scores(inputs) == pytest.approx(expected, abs=1e-9)


@pytest.fixture
def save(cli, toy_task):
    return lambda model, *flags: cli(
        "evaluate", "-m", model, "-t", toy_task, "--save-model", "saved", *flags
    )


def record():
    return json.loads(Path("saved/config.json").read_text())["paraphrase_harness"]


def test_a_folder_takes_a_new_target_but_not_another_model(save):
    assert save("baseline/random").refused("learns nothing")
    assert save("baseline/bleu").code == 0 and "decision" not in record()
    assert "already holds this model" in save("baseline/bleu").err
    assert save("baseline/bleu", "--target-recall", 0.5).code == 0
    assert record()["decision"]["targets"] == {"recall": 0.5}
    assert save("baseline/majority").refused("already holds a model")
    assert (
        save("baseline/majority", "--force").code == 0 and record()["model"] == "baseline/majority"
    )


def test_saved_word_vectors_must_be_the_same(save, cli):
    lines = [f"{word} {number} 1" for number, word in enumerate(toy.WORDS)]
    Path("toy.vec").write_text("\n".join(["60 2", *lines]))
    assert save("baseline/svm:E", "--vectors", "toy.vec").code == 0
    command = ["predict", "-m", "saved", "toy/test.csv"]
    assert cli(*command).refused("--vectors") and cli(*command, "--vectors", "toy.vec").code == 0
    Path("toy.vec").write_text("\n".join(["59 2", *lines[1:]]))
    assert cli(*command, "--vectors", "toy.vec").refused("other word vectors")


def test_a_folder_does_not_choose_where_pairs_are_sent(save, cli, serve, monkeypatch):
    server, other = chat_server.scripted(), chat_server.scripted()
    address = serve(server)
    assert save("api/scripted", "--shots", 2, "--api-base", address).code == 0
    monkeypatch.setenv("OPENAI_BASE_URL", serve(other))
    assert cli("predict", "-m", "saved", "toy/train.csv").refused("another endpoint", "--api-base")
    assert (len(server.requests), other.requests) == (48, [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format"),
        ({"method": 7}, "save it again"),
        ({"learnt": {"threshold": "high"}}, "can't be read"),
        ({"model": "os:system"}, "baseline/NAME"),
        ({"decision": {"threshold": "high"}}, "needs mending"),
    ],
)
def test_a_damaged_record_gets_one_message(save, cli, change, message):
    save("baseline/bleu")
    Path("saved/config.json").write_text(json.dumps({"paraphrase_harness": record() | change}))
    assert cli("predict", "-m", "saved", "toy/test.csv").refused(message)


@pytest.mark.slow
def test_a_folder_that_release_0_1_saved(tmp_path):
    noted = {
        "training": "bert-0123456789abcdef",
        "preprocessing": {"normalize": True, "max_length": 16, "both_orders": False},
    }
    names = {0: "not_paraphrase", 1: "paraphrase"}
    folder = tiny.save(tmp_path / "old", "bert", id2label=names, paraphrase_harness=noted)
    details = harness.predict(folder, [("w1 " * 20, "w2")]).predictions.details
    assert (details["normalize"], details["truncated_pairs"]) == (True, 1)
