import numpy as np
import pytest
import transformers
from sentence_transformers import SentenceTransformer

from harness.data.split import Split
from harness.errors import HarnessError
from tests import tiny, toy

PAIRS = toy.pairs("test", 12)


def plain_probabilities(folder, pairs=PAIRS):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    return model(**tiny.plain_inputs(model, pairs)).logits.softmax(1).detach().numpy()


@pytest.mark.parametrize(
    ("names", "label_map", "classes"),
    [
        (["paraphrase", "not_paraphrase"], None, [0]),
        (["Non-Paraphrase", "PARAPHRASE"], None, [1]),
        (["not_duplicate", "duplicate"], None, [1]),
        (["LABEL_0", "LABEL_1"], "label_1=paraphrase", [1]),
        (["LABEL_0", "LABEL_1", "LABEL_2"], "0=1, LABEL_1=no, LABEL_2=yes", [0, 2]),
    ],
)
def test_labels_are_found_by_name_or_by_the_map(build, tmp_path, names, label_map, classes):
    folder = tiny.save(tmp_path / "m", "bert", id2label=dict(enumerate(names)))
    found = build(folder, label_map=label_map).predict(PAIRS)
    expected = plain_probabilities(folder)[:, classes].sum(axis=1)
    assert found.probabilities == pytest.approx(expected, abs=1e-5)
    assert found.labels == (expected > 0.5).tolist()


@pytest.mark.parametrize(
    ("names", "label_map", "message"),
    [
        (["LABEL_0", "LABEL_1", "LABEL_2"], None, "--label-map LABEL_2=paraphrase"),
        (["LABEL_0", "LABEL_1"], None, "--label-map"),
        (["NEGATIVE", "POSITIVE"], None, "--label-map"),
        (["LABEL_0", "LABEL_1"], "LABEL_7=1", "names no class"),
        (["LABEL_0", "LABEL_1"], "LABEL_1=maybe", "Use paraphrase"),
    ],
)
def test_labels_that_say_nothing_need_a_map(build, tmp_path, names, label_map, message):
    folder = tiny.save(tmp_path / "m", "bert", id2label=dict(enumerate(names)))
    with pytest.raises(HarnessError, match=message):
        build(folder, label_map=label_map)


@pytest.mark.parametrize(
    ("names", "label_map"),
    [(["Entailment", "neutral", "contradiction"], None), (["a", "b", "c"], "a=entailment")],
)
def test_nli_needs_entailment_in_both_directions(build, tmp_path, names, label_map):
    folder = tiny.save(
        tmp_path / "m", "bert", id2label=dict(enumerate(names)), initializer_range=0.5
    )
    there, back = (plain_probabilities(folder, p)[:, 0] for p in (PAIRS, [q[::-1] for q in PAIRS]))
    assert (there > back).any() and (back > there).any()
    found = build(folder, label_map=label_map).predict(PAIRS)
    assert found.probabilities == pytest.approx(np.minimum(there, back), abs=1e-4)


def test_embeddings_use_the_model_s_pooling_and_prompt_once_a_sentence(build, tmp_path):
    folder = tiny.save_embedding_model(tmp_path / "m", "cls", prompts={"query": "w9 w9 "})
    reference = SentenceTransformer(str(folder), device="cpu")
    firsts, seconds = (
        reference.encode(list(side), prompt_name="query") for side in zip(*PAIRS, strict=True)
    )
    assert not np.allclose(firsts, reference.encode([pair[0] for pair in PAIRS]), atol=1e-3)
    model, encoded = build(folder), []
    model.encoder.model[0].auto_model.embeddings.register_forward_hook(
        lambda _, __, out: encoded.append(len(out))
    )
    expected = reference.similarity_pairwise(firsts, seconds).tolist()
    assert model.encoder.cosines(PAIRS * 3) == pytest.approx(expected * 3, abs=1e-5)
    labels = (np.array(expected) > np.median(expected)).astype(np.int64)
    model.fit(None, Split(PAIRS, labels))
    assert model.predict(PAIRS).labels == labels.tolist()
    assert sum(encoded) == len({text for pair in PAIRS for text in pair})
