"""`harness evaluate --model` on checkpoints that are fine-tuned."""

import json
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import torch
import transformers

import harness
from harness.config import ModelOptions
from harness.models.registry import resolve_model
from harness.training.forward import PackedForward
from tests import tiny, toy


@pytest.fixture
def evaluate(cli, tiny_bert, toy_task):
    def run(*arguments, model=tiny_bert, task=toy_task):
        device = [] if "--device" in arguments else ["--device", "cpu"]
        return cli("evaluate", "-m", model, "-t", task, *device, "--json", *arguments)

    return run


def runs(finished):
    return json.loads(Path(finished.json["paths"][0]).read_text())["runs"]


def test_learns_scores_and_records_how(evaluate, tmp_path):
    finished = evaluate()
    result, (run,) = finished.result, runs(finished)
    assert (result["task"], result["split"], result["train_on"]) == ("toy", "test", ["toy"])
    assert result["n"] == len(run["predictions"]) == len(run["probabilities"]) == 48
    assert result["metrics"]["weighted_f1"] > 0.95
    assert run["details"]["recipe"]["learning_rate"] == 0.003
    assert run["details"]["epochs"][0]["layout"] == "packed"
    assert run["details"]["libraries"]["torch"] == version("torch")
    assert "Device: cpu" in finished.err and "fp32" in finished.err
    written = Path(finished.json["paths"][0])
    assert written.parent == Path("results")
    assert str(tmp_path.parent) not in written.read_text()


def test_a_finished_run_is_reused_and_force_repeats_it_exactly(evaluate):
    first = runs(evaluate())[0]["probabilities"]
    again = evaluate()
    assert "already finished" in again.err and "Epoch" not in again.err
    forced = evaluate("--force")
    assert "Epoch 1 of 3" in forced.err
    assert runs(forced)[0]["probabilities"] == first


def test_whatever_changes_the_result_misses_the_cache(evaluate, toy_task, tmp_path):
    evaluate("--epochs", 1)
    for change in (["--seed", 1], ["--batch-size", 8], ["--normalize"], ["--limit", 40]):
        assert "Epoch 1" in evaluate("--epochs", 1, *change).err, change
    retrained = tiny.save(tmp_path / "tiny-bert", "bert", head=False, initializer_range=0.05)
    assert "Epoch 1" in evaluate("--epochs", 1, model=retrained).err
    toy.write_csv(toy_task.parent / "train.csv", [("w1", "w2", 0), *toy.rows("train")[1:]])
    assert "Epoch 1" in evaluate("--epochs", 1).err
    assert len(list(Path("results").iterdir())) == 7


def test_several_seeds_give_a_mean_and_a_spread(evaluate):
    finished = evaluate("--seed", 5, "--seeds", 3, "--epochs", 1, "--learning-rate", 1e-4)
    result = finished.result
    assert result["seeds"] == [5, 6, 7]
    assert result["score"] == pytest.approx(sum(result["seed_scores"]) / 3)
    assert result["spread"] > 0
    assert len({tuple(run["probabilities"]) for run in runs(finished)}) == 3


def test_limit_marks_the_run_as_partial(evaluate):
    finished = evaluate("--limit", 16)
    assert finished.result["partial"] and finished.result["n"] == 16
    (run,) = runs(finished)
    assert run["partial"] and sum(toy.labels("test")[i] for i in run["ids"]) == 6
    assert evaluate("--limit", 60).result["partial"]
    assert not evaluate("--limit", 96).result["partial"]


def test_hidden_labels_give_predictions_and_no_score(evaluate, toy_task):
    toy.write_csv(toy_task.parent / "test.csv", [(*pair, -1) for pair in toy.pairs("test")])
    finished = evaluate()
    assert finished.json["results"] == []
    assert "hidden" in finished.err
    assert len(runs(finished)[0]["predictions"]) == 48


def test_a_saved_model_loads_in_plain_transformers(evaluate, tmp_path):
    source = tiny.save(tmp_path / "albert", "albert", head=False)
    tiny.tokenizer(model_input_names=["input_ids", "attention_mask"]).save_pretrained(source)
    expected = runs(evaluate("--epochs", 1, model=source))[0]["probabilities"]
    assert "Epoch" not in evaluate("--epochs", 1, "--save-model", "saved", model=source).err
    model = transformers.AutoModelForSequenceClassification.from_pretrained("saved")
    assert model.config.id2label == {0: "not_paraphrase", 1: "paraphrase"}
    original = transformers.AutoModel.from_pretrained(source).get_input_embeddings().weight
    assert torch.equal(model.get_input_embeddings().weight[-50:], original[-50:])
    firsts, seconds = map(list, zip(*toy.pairs("test"), strict=True))
    inputs = transformers.AutoTokenizer.from_pretrained("saved")(
        firsts, seconds, padding=True, return_tensors="pt"
    )
    assert model(**inputs).logits.softmax(1)[:, 1].tolist() == pytest.approx(expected, abs=1e-3)
    assert evaluate("--save-model", "saved").refused("already holds a model")


def test_the_same_command_finishes_a_failed_save(evaluate, monkeypatch):
    options = ["--epochs", 1, "--limit", 16, "--seeds", 2, "--save-model", "saved"]
    save = transformers.PreTrainedTokenizerBase.save_pretrained

    def failing_for_seed_1(self, folder, **options):
        if "seed-1" in str(folder):
            raise OSError("No space left on device")
        return save(self, folder, **options)

    with monkeypatch.context() as patch:
        patch.setattr(transformers.PreTrainedTokenizerBase, "save_pretrained", failing_for_seed_1)
        assert evaluate(*options).refused("run the command again")
    assert [path.name for path in Path("saved").iterdir()] == ["toy-seed-0"]
    again = evaluate(*options)
    assert again.result["seeds"] == [0, 1] and "Epoch" not in again.err
    files = list(Path("saved").glob("*/*"))
    assert [file.name for file in files].count("model.safetensors") == 2
    assert {file.stat().st_mode for file in files} == {Path(again.json["paths"][0]).stat().st_mode}
    over_itself = ["--mode", "finetune", "--force", "--save-model", "saved/toy-seed-0"]
    assert evaluate(*over_itself, model="saved/toy-seed-0").refused("the file being read")


@pytest.mark.parametrize("normalize", [False, True])
def test_a_saved_model_prepares_text_as_it_was_trained(tiny_bert, toy_task, normalize):
    recipe = {"epochs": 1, "max_length": 16, "normalize": normalize}
    harness.evaluate(tiny_bert, toy_task, limit=16, save_model="saved", **recipe)
    pairs = toy.pairs("test", 2)
    assert harness.predict("saved", pairs).predictions.details["normalize"] == normalize
    changed = harness.predict("saved", pairs, normalize=not normalize)
    assert changed.predictions.details["normalize"] != normalize
    (run,) = harness.evaluate("saved", toy_task, limit=16).submission.runs
    assert run.details["normalize"] == normalize
    assert resolve_model("saved", ModelOptions()).preprocessing["max_length"] == 16


def test_a_checkpoint_shaped_like_banglabert(evaluate, real, tmp_path):
    folder = tmp_path / "banglabert"
    discriminator = transformers.ElectraForPreTraining(tiny.config("electra"))
    discriminator.config.architectures = ["ElectraForPreTraining"]
    discriminator.config.save_pretrained(folder)
    torch.save(discriminator.state_dict(), folder / "pytorch_model.bin")
    (folder / "vocab.txt").write_text("\n".join(tiny.TOKENS), encoding="utf-8")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    options = ["--recipe", "paper", "--limit", 64, "--epochs", 1, "--save-model", "saved"]
    finished = evaluate(*options, model=folder, task="bnpc")
    details = runs(finished)[0]["details"]
    assert details["normalize"] and details["epochs"][0]["layout"] == "packed"
    assert details["recipe"]["learning_rate"] == 2e-5 and details["recipe"]["batch_size"] == 32
    assert "vowel signs" not in finished.err and "of the tokens are" not in finished.err
    body = transformers.AutoModelForSequenceClassification.from_pretrained("saved").electra
    torch.testing.assert_close(
        body.state_dict(), discriminator.electra.state_dict(), atol=1e-3, rtol=0
    )


@pytest.mark.slow
def test_a_real_model_from_the_hub_on_the_bundled_task(evaluate, hub_model):
    model = hub_model("sentence-transformers/all-MiniLM-L6-v2")
    options = ["--mode", "finetune", "--limit", 48, "--epochs", 1]
    finished = evaluate(*options, model=model, task="diagnostics")
    details = runs(finished)[0]["details"]
    assert len(details["revision"]) == 40 and details["epochs"][0]["layout"] == "packed"
    assert "strips vowel signs" in finished.err


def test_a_three_way_head_is_replaced_and_the_body_kept(evaluate, tmp_path):
    names = {0: "contradiction", 1: "neutral", 2: "entailment"}
    source = tiny.save(tmp_path / "mnli", "deberta", id2label=names)
    options = ["--mode", "finetune", "--learning-rate", 1e-9, "--save-model", "saved"]
    assert "3-way head is replaced" in evaluate(*options, model=source).err
    before, after = (transformers.AutoModel.from_pretrained(path) for path in (source, "saved"))
    torch.testing.assert_close(after.state_dict(), before.state_dict(), atol=1e-6, rtol=0)


def test_a_head_with_paraphrase_first_is_not_trained_backwards(evaluate, tmp_path):
    source = tiny.save(tmp_path / "m", "bert", id2label={0: "Paraphrase", 1: "Not_Paraphrase"})
    finished = evaluate("--mode", "finetune", "--learning-rate", 1e-9, model=source)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(source)
    expected = model(**tiny.plain_inputs(model, toy.pairs("test"))).logits.softmax(1)[:, 0]
    assert runs(finished)[0]["probabilities"] == pytest.approx(expected.tolist(), abs=1e-3)


def test_text_that_the_vocabulary_lacks_is_warned_of(evaluate, toy_task):
    toy.write_csv(toy_task.parent / "train.csv", [("привет мир", "你好", n % 2) for n in range(8)])
    assert "100% of the tokens are [UNK]" in evaluate("--epochs", 1).err


@pytest.mark.parametrize("only_when_predicting", [False, True])
def test_nan_in_half_precision_is_retried_in_fp32(evaluate, monkeypatch, only_when_predicting):
    logits = PackedForward.logits

    def overflowing(self, batch):
        spared = only_when_predicting and self.model.training
        broken = torch.is_autocast_enabled("cpu") and not spared
        return logits(self, batch) * (float("nan") if broken else 1)

    monkeypatch.setattr(PackedForward, "logits", overflowing)
    finished = evaluate("--precision", "bf16")
    details = runs(finished)[0]["details"]
    assert "again in fp32" in finished.err
    assert details["precision"] == "fp32"
    assert details.get("retried_in_fp32", False) != only_when_predicting
    assert finished.result["score"] > 0.9


def test_nan_in_fp32_is_an_error_and_writes_nothing(evaluate, tmp_path):
    model = tiny.classifier("bert")
    torch.nn.init.constant_(model.bert.pooler.dense.weight, float("nan"))
    model.bert.save_pretrained(tiny.save(tmp_path / "nan", "bert", head=False))
    assert evaluate("-o", "out.json", model=tmp_path / "nan").refused("nan", "--learning-rate")
    assert not Path("out.json").exists()


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", b"cut short", "Cannot load"),
        ("model.safetensors", None, "Cannot load"),
        ("config.json", b"{", "Cannot read"),
        ("config.json", None, "Cannot read"),
        ("tokenizer.json", b"{", "Cannot load"),
        ("tokenizer.json", None, "no tokenizer files"),
    ],
)
def test_a_damaged_checkpoint_gets_one_message(evaluate, tmp_path, file, content, message):
    folder = tiny.save(tmp_path / "damaged", "bert", head=False)
    (folder / file).write_bytes(content) if content else (folder / file).unlink()
    assert evaluate(model=folder).refused(message, "damaged")


def test_weights_that_the_checkpoint_lacks_are_not_made_up(evaluate, tmp_path):
    folder = tiny.save(tmp_path / "short", "bert", head=False)
    tiny.config("bert", num_hidden_layers=3).save_pretrained(folder)
    assert evaluate(model=folder).refused("would be random")


def test_a_checkpoint_s_own_code_runs_only_when_trusted(evaluate, tmp_path):
    folder = tiny.save(tmp_path / "custom", "bert", head=False)
    config = {"model_type": "custom", "auto_map": {"AutoConfig": "custom.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "custom.py").write_text("open('ran', 'w')")
    assert evaluate(model=folder).refused("--trust-remote-code")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "blocker/out.json"], "Cannot write"),
        (["-o", "."], "is a folder"),
        (["--save-model", "blocker/model"], "Cannot write"),
        (["--cache-dir", "blocker"], "Cannot write"),
        (["--device", "tpu"], "no device 'tpu'"),
        (["--epochs", 0], "--epochs is 0"),
        (["--learning-rate", "nan"], "--learning-rate is nan"),
        (["-t", "bnpcc"], "Did you mean 'bnpc'"),
    ],
)
def test_bad_options_are_refused_before_training(evaluate, arguments, message):
    Path("blocker").touch()
    finished = evaluate(*arguments)
    assert finished.refused(message)
    assert "Epoch" not in finished.err


@pytest.mark.slow
def test_a_kill_then_a_full_disk_lose_no_finished_epoch(evaluate, tiny_bert, toy_task):
    resource = pytest.importorskip("resource")
    options = ["--epochs", "12", "--learning-rate", "0.0002"]
    command = [sys.executable, "-m", "harness", "evaluate", "-m", tiny_bert, "-t", toy_task]
    with subprocess.Popen([*command, "--device", "cpu", *options], stderr=subprocess.PIPE) as first:
        next(line for line in first.stderr if b"Epoch 2 of" in line)
        first.send_signal(signal.SIGKILL)

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        full = evaluate(*options)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert full.refused("Resuming after epoch", "Free some space")

    resumed = evaluate(*options)
    assert "Resuming after epoch" in resumed.err and "Epoch 2 of" not in resumed.err
    probabilities = runs(resumed)[0]["probabilities"]
    assert probabilities == runs(evaluate(*options, "--force"))[0]["probabilities"]
