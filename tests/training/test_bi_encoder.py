"""A bi-encoder on each path gives what sentence-transformers gives."""

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

from harness.training.forward import BiEncoder, packed_forward, packing_obstacle, padded_forward
from harness.training.paths import PathCheck, Setup
from harness.training.step import LabelledTokens
from harness.training.tokens import tokenize_apart
from tests import tiny, toy
from tests.training.stand_ins import RECIPE, pretend_gpu, pretend_graphs

PAIRS = [*toy.pairs("train", 39), ("", "w1")]
SENTENCES = [sentence for pair in PAIRS for sentence in pair]


def as_bi_encoder(folder):
    embedder = SentenceTransformer(str(folder), device="cpu")
    transformer, *pooling = embedder
    tokens = tokenize_apart(SENTENCES, embedder.tokenizer, 64)
    return embedder, BiEncoder(transformer.auto_model, pooling).eval(), tokens


def assert_same_cosines(folder):
    embedder, model, tokens = as_bi_encoder(folder)
    vectors = embedder.encode(SENTENCES, convert_to_tensor=True).clone()
    expected = torch.cosine_similarity(vectors[::2], vectors[1::2])
    assert packing_obstacle(model, tokens) is None
    for forward in (packed_forward(model), padded_forward(model)):
        logits = forward.logits(forward.batch(tokens, np.arange(len(PAIRS))))
        torch.testing.assert_close(logits[:, 1], expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize("architecture", tiny.PACKABLE)
def test_each_architecture(architecture, tmp_path):
    tiny.save(tmp_path, architecture, head=False)
    tiny.tokenizer(model_input_names=["input_ids", "attention_mask"]).save_pretrained(tmp_path)
    assert_same_cosines(tmp_path)


@pytest.mark.parametrize("pooling", ["cls", "max", "lasttoken"])
def test_each_pooling(pooling, tmp_path):
    assert_same_cosines(tiny.save_embedding_model(tmp_path / "model", pooling))


@pytest.mark.parametrize("path", ["graph", "packed"])
def test_fast_steps_equal_plain_ones(path, tmp_path, monkeypatch):
    pretend_graphs(monkeypatch)
    _, model, tokens = as_bi_encoder(tiny.save_embedding_model(tmp_path / "model"))
    examples = LabelledTokens(tokens, np.array(toy.labels("train", 40)))
    assert PathCheck(Setup(model, examples, RECIPE, pretend_gpu())).fault(path) is None
