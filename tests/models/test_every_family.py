"""One set of checks that every family passes."""

import json
from pathlib import Path

import pytest
import transformers

import harness
from tests import chat_server, tiny, toy

NLI = {0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"}
NAMED = {0: "not_equivalent", 1: "equivalent"}
# A family's case: its model, its options, the kind it is recorded as, and whether it learns.
FAMILIES = {
    "majority": ("baseline/majority", {}, "baseline", True),
    "random": ("baseline/random", {}, "baseline", False),
    "bleu": ("baseline/bleu", {}, "baseline", True),
    "meteor": ("baseline/meteor", {}, "baseline", True),
    "svm": ("baseline/svm:U+C2", {}, "baseline", True),
    "features": ("baseline/features", {}, "baseline", True),
    "embedding": (tiny.save_embedding_model, {}, "embedding", True),
    "embedding, fine-tuned": (tiny.save_embedding_model, {"mode": "finetune"}, "fine-tuned", True),
    "classifier": (lambda f: tiny.save(f, "bert", id2label=NAMED), {}, "classifier", False),
    "cross-encoder": (lambda f: tiny.save(f, "electra", num_labels=1), {}, "classifier", True),
    "nli": (lambda f: tiny.save(f, "roberta", id2label=NLI), {}, "nli", True),
    "encoder": (lambda f: tiny.save(f, "albert", head=False), {}, "fine-tuned", True),
    "untrained": (
        lambda f: tiny.save(f, "bert", head=False),
        {"mode": "zero-shot"},
        "untrained",
        False,
    ),
    "causal": (tiny.save_language_model, {}, "prompted", True),
    "zero-shot": (tiny.save_language_model, {"mode": "zero-shot"}, "prompted", False),
    "chat": (lambda f: tiny.save_language_model(f, "llama", True), {"shots": 2}, "prompted", True),
    "seq2seq": (lambda f: tiny.save_language_model(f, "t5"), {}, "prompted", True),
    "causal, fine-tuned": (tiny.save_language_model, {"mode": "finetune"}, "fine-tuned", True),
    "api": ("api/scripted", {}, "api", False),
}
AWKWARD = [
    ("", ""),
    ("w1", ""),
    ("!!!", "…"),
    ("আমি যাব না।", "আমি যাব"),
    ("我喜欢猫", "猫を好き"),
    ("{sentence2} %s {0}", "=1+1\n\t\"'"),
    (" ".join(["w2"] * 3000), "w2"),
]


@pytest.fixture(params=FAMILIES)
def family(request, tmp_path, serve):
    model, options, kind, learns = FAMILIES[request.param]
    model = model if isinstance(model, str) else str(model(tmp_path / "model"))
    if kind == "api":
        options = {"api_base": serve(chat_server.scripted())}
    return model, {"device": "cpu", **options}, kind, learns


def test_the_shared_checks(family, toy_task):
    model, options, kind, learns = family
    options |= {"epochs": 1} if kind == "fine-tuned" else {}
    test_file = toy_task.parent / "test.csv"
    rows = toy.rows("test", 16)

    def predict(body, **more):
        toy.write_csv(test_file, body)
        evaluation = harness.evaluate(model, toy_task, **options, **more)
        assert not evaluation.failures
        return evaluation, evaluation.submission.runs[0]

    # It makes a valid submission that says what it is, and holds none of the text.
    evaluation, run = predict(rows)
    assert evaluation.submission.model["kind"] == kind
    assert run.train_on == (["toy"] if learns else [])
    assert harness.validate(evaluation.path, toy_task).problems == []
    text = json.dumps(json.loads(Path(evaluation.path).read_text()))
    assert not any(first in text for first, _, _ in rows)

    # Run afresh with the test labels flipped, it answers the same: it is seeded, and blind.
    _, flipped = predict([(a, b, 1 - label) for a, b, label in rows], force=True)
    assert (flipped.predictions, flipped.probabilities) == (run.predictions, run.probabilities)

    # Awkward text breaks nothing, and a pair's answer doesn't depend on its neighbours.
    _, mixed = predict([*((*pair, 0) for pair in AWKWARD), *rows[::-1]])
    assert len(mixed.predictions) == len(AWKWARD) + len(rows)
    if model != "baseline/random":
        assert mixed.predictions[len(AWKWARD) :][::-1] == run.predictions
    if run.probabilities:
        assert mixed.probabilities[len(AWKWARD) :][::-1] == pytest.approx(
            run.probabilities, abs=2e-3
        )


@pytest.mark.gpu
@pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16"])
@pytest.mark.parametrize("name", [name for name, case in FAMILIES.items() if callable(case[0])])
def test_a_gpu_answers_as_the_cpu_does(name, precision, toy_task, tmp_path, caplog):
    save, options, kind, _ = FAMILIES[name]
    model, on_gpu = str(save(tmp_path / "model")), {"device": "cuda", "precision": precision}
    if kind == "fine-tuned":
        # The devices draw other dropout masks, so it is the GPU's model that the CPU must match.
        on_gpu["save_model"] = tmp_path / "saved"
    (run,) = harness.evaluate(model, toy_task, **options, **on_gpu).submission.runs
    assert run.details["device"].startswith("cuda") and run.details["precision"] == precision
    assert "tepping down" not in caplog.text and "steps down" not in caplog.text
    if kind == "fine-tuned":
        model, options = str(tmp_path / "saved"), {}
    (expected,) = harness.evaluate(
        model, toy_task, **options, device="cpu", precision="fp32"
    ).submission.runs
    tolerance = 1e-3 if precision == "fp32" else 0.03
    assert run.probabilities or run.scores
    assert (run.probabilities or run.scores) == pytest.approx(
        expected.probabilities or expected.scores, abs=tolerance
    )


def test_auto_prints_its_choice_and_how_to_change_it(cli, toy_task, tmp_path):
    model = tiny.save(tmp_path / "mnli", "bert", id2label=NLI)
    refused = cli("evaluate", "-m", model, "-t", toy_task, "--epochs", 2, "--shots", 2)
    assert refused.code == 2 and "--shots, --epochs have no effect on mnli (nli)" in refused.err
    finished = cli("evaluate", "-m", model, "-t", toy_task)
    assert "mnli: an NLI model" in finished.err and "--mode zero-shot or finetune" in finished.err
    assert "mnli (nli)" in finished.out
    (written,) = Path("results").iterdir()
    assert "mnli" in json.loads(written.read_text())["extra_training_data"][0]


def test_an_untrained_head_is_called_chance(cli, toy_task, tiny_bert):
    finished = cli("evaluate", "-m", tiny_bert, "-t", toy_task, "--mode", "zero-shot")
    assert finished.code == 0 and "chance" in finished.err
    assert cli("evaluate", "-m", tiny_bert, "-t", toy_task, "--mode", "few-shot").refused(
        "not a gen"
    )


def test_a_decoder_with_no_pad_token_scores_a_batch_as_it_scores_singles(build, tmp_path):
    head = transformers.AutoModelForSequenceClassification
    model = build(tiny.save_language_model(tmp_path / "gpt", head=head, id2label=NAMED))
    pairs = [("a", "b"), ("a much longer sentence", "and another one")]
    singles = [model.predict([pair]).probabilities[0] for pair in pairs]
    assert model.predict(pairs).probabilities == pytest.approx(singles, abs=1e-6)
    assert abs(singles[0] - singles[1]) > 1e-3
