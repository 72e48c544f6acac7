"""What a GPU does to a model, brought about on the CPU."""

import os

import pytest
import torch
import transformers

from harness.data.split import Split
from harness.errors import HarnessError
from harness.recipe import Recipe
from tests import tiny, toy

PAIRS = toy.pairs("test", 6)
NAMED = {0: "not_paraphrase", 1: "paraphrase"}


def split(name):
    return Split(toy.pairs(name), torch.tensor(toy.labels(name)).numpy())


@pytest.mark.parametrize(
    "save",
    [
        lambda folder: tiny.save(folder, "bert", id2label=NAMED),
        lambda folder: tiny.save(folder, "bert", head=False),
        tiny.save_language_model,
        tiny.save_embedding_model,
    ],
    ids=["classifier", "fine-tuned", "language model", "embedding"],
)
def test_a_model_too_large_for_the_device_gets_a_message(build, tmp_path, monkeypatch, save):
    folder = save(tmp_path / "model")

    def too_large(*_, **__):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    monkeypatch.setattr(torch.nn.Module, "to", too_large)
    with pytest.raises(HarnessError, match=r"no room for .* smaller model"):
        model = build(folder)
        if hasattr(model, "fit"):
            model.fit(split("train"), split("validation"))
        model.predict(PAIRS)


@pytest.mark.parametrize("architecture", ["llama", "t5"])
def test_a_language_model_is_loaded_in_fp16(build, tmp_path, architecture):
    folder = tiny.save_language_model(tmp_path / "model", architecture)
    model = build(folder, precision="fp16")
    found = model.predict(PAIRS)
    assert model.model.get_input_embeddings().weight.dtype == torch.float16
    assert found.details["precision"] == "fp16"
    exact = build(folder, precision="fp32").predict(PAIRS)
    assert found.probabilities == pytest.approx(exact.probabilities, abs=0.02)


def test_a_language_model_that_overflows_fp16_is_loaded_again_in_fp32(build, tmp_path):
    folder = tiny.save_language_model(tmp_path / "model", "llama")
    large = transformers.AutoModelForCausalLM.from_pretrained(folder)
    large.get_input_embeddings().weight.data.mul_(1e7)
    large.save_pretrained(folder)
    found = build(folder, precision="fp16").predict(PAIRS)
    assert found.details["precision"] == "fp32"
    assert found.probabilities == build(folder, precision="fp32").predict(PAIRS).probabilities


def test_an_encoder_learns_in_fp16(build, tiny_bert):
    model = build(tiny_bert, Recipe(learning_rate=3e-3, batch_size=16, epochs=3), precision="fp16")
    model.fit(split("train"), split("validation"))
    found = model.predict(toy.pairs("test"))
    assert found.labels == toy.labels("test")
    assert (found.details["precision"], found.details["path"]) == ("fp16", "packed")


def test_the_pad_id_reaches_the_text_part_of_a_model_that_also_reads_images(build, tmp_path):
    sizes = {"hidden_size": 32, "intermediate_size": 32}
    config = transformers.Qwen3_5Config(
        text_config={
            **sizes,
            "vocab_size": 257,
            "num_hidden_layers": 1,
            "layer_types": ["full_attention"],
            "num_attention_heads": 1,
            "num_key_value_heads": 1,
        },
        vision_config={**sizes, "depth": 1, "num_heads": 2, "out_hidden_size": 32},
        id2label=NAMED,
    )
    folder = tmp_path / "model"
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    tiny.byte_tokenizer().save_pretrained(folder)
    model = build(folder)
    singles = [model.predict([pair]).probabilities[0] for pair in PAIRS[:2]]
    assert model.predict(PAIRS[:2]).probabilities == pytest.approx(singles, abs=1e-5)


def test_transformers_is_told_not_to_fetch_converted_weights(build, tiny_bert, monkeypatch):
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    build(tiny_bert, mode="zero-shot")
    assert os.environ["DISABLE_SAFETENSORS_CONVERSION"] == "1"
