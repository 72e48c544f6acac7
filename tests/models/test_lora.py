"""--lora, and adapters as models."""

import json
import os
import subprocess
import sys
from hashlib import sha256
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import numpy as np
import peft
import pytest
import torch
import transformers

import harness
from harness.recipe import LORA_LEARNING_RATE, Recipe
from harness.training.checkpoints import Checkpoints
from harness.training.hardware import Hardware
from harness.training.lora import Adapters
from harness.training.paths import PathCheck, Setup
from harness.training.step import LabelledTokens
from tests import tiny, toy

LORA = {"lora": 4, "learning_rate": 5e-3, "device": "cpu", "mode": "finetune"}


def only_run(evaluation):
    (run,) = evaluation.submission.runs
    return run


def probabilities(model, task, **options):
    return only_run(harness.evaluate(model, task, device="cpu", **options)).probabilities


def stranger_adapter(base, folder, auto_class, task_type):
    """As peft saves one, with no tokenizer and no config.json."""
    torch.manual_seed(0)
    config = peft.LoraConfig(
        task_type=task_type, r=2, target_modules="all-linear", init_lora_weights=False
    )
    wrapper = peft.get_peft_model(auto_class.from_pretrained(base), config).eval()
    wrapper.save_pretrained(folder)
    return wrapper


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
@pytest.mark.parametrize("kind", ["encoder", "causal"])
def test_it_learns_and_its_adapter_gives_the_evaluated_answers(
    kind, precision, tiny_bert, toy_task, tmp_path
):
    base = tiny_bert if kind == "encoder" else tiny.save_language_model(tmp_path / "lm", "llama")
    trained = harness.evaluate(base, toy_task, save_model="adapter", precision=precision, **LORA)
    run = only_run(trained)
    losses = [epoch["loss"] for epoch in run.details["epochs"]]
    assert losses[-1] < 0.9 * losses[0]
    assert run.details["path"] == ("packed" if kind == "encoder" else "plain")
    assert [path.name for path in Path("adapter").glob("*.safetensors")] == [
        "adapter_model.safetensors"
    ]
    assert probabilities("adapter", toy_task, precision=precision) == run.probabilities


@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_packed_steps_train_adapters_as_plain_ones_do(architecture):
    model = tiny.classifier(architecture)
    before = {name: weights.clone() for name, weights in model.state_dict().items()}
    adapters = Adapters(model, rank=2)
    examples = LabelledTokens(*tiny.tokenized(model, size=16))
    setup = Setup(model, examples, Recipe(batch_size=4), Hardware(torch.device("cpu")))
    assert PathCheck(setup).fault("packed") is None
    adapters.merge()
    torch.testing.assert_close(dict(model.state_dict()), before)


def test_a_killed_training_resumes_from_its_adapters_alone(tiny_bert, toy_task, monkeypatch):
    unbroken = probabilities(tiny_bert, toy_task, lora=4, cache_dir="unbroken")

    def interrupt(self, latest, add=Checkpoints.add):
        add(self, latest)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoints, "add", interrupt)
        probabilities(tiny_bert, toy_task, lora=4)
    (stored,) = Path("cache").rglob("weights-*.pt")
    assert all("lora_" in name or "modules_to_save" in name for name in torch.load(stored))
    assert probabilities(tiny_bert, toy_task, lora=4) == unbroken


def test_lora_brings_its_own_rate_unless_one_is_given():
    assert Recipe().with_changes({"lora": 8}).learning_rate == LORA_LEARNING_RATE
    assert Recipe().with_changes({"lora": 8, "learning_rate": 1e-5}).learning_rate == 1e-5
    assert Recipe(lora=4, learning_rate=1e-3).with_changes({"lora": 8}).learning_rate == 1e-3


def test_a_strangers_classifier_adapter_answers_as_peft_does(tiny_bert, toy_task):
    auto_class = transformers.AutoModelForSequenceClassification
    wrapper = stranger_adapter(tiny_bert, "adapter", auto_class, "SEQ_CLS")
    with torch.no_grad():
        logits = wrapper(**tiny.plain_inputs(wrapper, toy.pairs("test"))).logits
    ours = probabilities("adapter", toy_task, label_map="LABEL_1=paraphrase")
    np.testing.assert_allclose(ours, logits.softmax(1)[:, 1], atol=1e-3)


def test_a_language_models_adapter_is_prompted_as_its_merged_model_is(toy_task, tmp_path):
    base = tiny.save_language_model(tmp_path / "lm", "llama")
    wrapper = stranger_adapter(base, "adapter", transformers.AutoModelForCausalLM, "CAUSAL_LM")
    wrapper.merge_and_unload().save_pretrained("merged")
    tiny.byte_tokenizer().save_pretrained("merged")
    adapted, merged, unchanged = (
        probabilities(model, toy_task, limit=4) for model in ("adapter", "merged", base)
    )
    assert adapted == merged != unchanged


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"peft_type": "PREFIX_TUNING"}, "only LoRA adapters load"),
        ({"base_model_name_or_path": None}, "doesn't name the model"),
        ({"base_model_name_or_path": "./gone"}, "base_model_name_or_path can't be had"),
        ({"revision": "files-0"}, "have changed since the adapter"),
        ({"target_modules": ["query"]}, "doesn't fit its model"),
    ],
)
def test_an_adapter_that_cannot_be_used_says_why(cli, tiny_bert, toy_task, change, message):
    auto_class = transformers.AutoModelForSequenceClassification
    stranger_adapter(tiny_bert, "adapter", auto_class, "SEQ_CLS")
    config = Path("adapter/adapter_config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    assert cli("evaluate", "-m", "adapter", "-t", toy_task, "--mode", "finetune").refused(message)


@pytest.mark.slow
def test_an_adapter_and_its_base_load_by_their_hub_ids(serve, tiny_bert, toy_task):
    trained = harness.evaluate(tiny_bert, toy_task, save_model="adapter", **LORA)
    config = Path("adapter/adapter_config.json")
    on_hub = {"base_model_name_or_path": "lab/base", "revision": None}
    config.write_text(json.dumps(json.loads(config.read_text()) | on_hub))
    Path("adapter/config.json").unlink()
    folders = {"adapter": Path("adapter").resolve(), "base": tiny_bert}

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            parts = self.path.partition("?")[0].split("/")
            model, name = parts[2], parts[-1]
            file = folders.get(model, Path("none")) / name
            body = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if body else 404)
            self.send_header("X-Repo-Commit", model[0] * 40)
            self.send_header("ETag", sha256(body).hexdigest())
            if not body:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    environment = {**os.environ, "HF_ENDPOINT": serve(Hub), "HF_HOME": "hub"}
    command = [sys.executable, "-m", "harness", "evaluate", "-m", "lab/adapter", "-t", toy_task]
    command += ["--label-map", "LABEL_1=paraphrase", "--device", "cpu", "-o", "out.json"]
    finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    written = json.loads(Path("out.json").read_text())
    assert written["model"]["revision"] == f"{'a' * 40}+{'b' * 40}"
    assert written["runs"][0]["probabilities"] == only_run(trained).probabilities


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["sentence-transformers/all-MiniLM-L6-v2", "HuggingFaceTB/SmolLM2-135M-Instruct"]
)
def test_a_real_model_learns_and_its_adapter_loads(hub_model, name, tmp_path):
    task = toy.write_task(tmp_path / "toy")
    options = LORA | {"learning_rate": 1e-3, "limit": 8, "batch_size": 4, "epochs": 3}
    trained = harness.evaluate(hub_model(name), task, save_model="adapter", patience=0, **options)
    run = only_run(trained)
    losses = [epoch["loss"] for epoch in run.details["epochs"]]
    assert losses[-1] < 0.9 * losses[0]
    assert Path("adapter/adapter_model.safetensors").stat().st_size < 10e6
    assert probabilities("adapter", task, limit=8) == run.probabilities
