import pytest

from harness.training.tokens import tokenize_pairs
from tests import tiny


@pytest.mark.parametrize("architecture", ["albert", "electra"])
def test_the_second_sentence_gets_segment_one_though_the_tokenizer_omits_it(architecture):
    tokenizer = tiny.tokenizer(model_input_names=["input_ids", "attention_mask"])
    assert "token_type_ids" not in tokenizer("w1", "w2")
    data = tokenize_pairs([("w1 w2", "w3")], tokenizer, tiny.classifier(architecture), 64)
    assert data.segment_ids.tolist() == [0, 0, 0, 0, 1, 1]


@pytest.mark.parametrize("architecture", ["distilbert", "xlm-roberta", "deberta-v2"])
def test_models_that_take_no_segment_ids_get_none(architecture):
    data = tokenize_pairs([("w1", "w3")], tiny.tokenizer(), tiny.classifier(architecture), 64)
    assert data.segment_ids is None


@pytest.mark.parametrize(("architecture", "limit"), [("bert", 130), ("xlm-roberta", 128)])
def test_long_pairs_are_cut_to_the_real_limit_and_counted(architecture, limit):
    tokenizer, model = tiny.tokenizer(), tiny.classifier(architecture)
    assert tokenizer.model_max_length > 1e20
    just_fits = (" ".join(["w1"] * (limit - 4)), "w2")
    pairs = [(" ".join(["w1"] * 500), "w7 w8 w9"), just_fits, ("w1", "w2")]
    data = tokenize_pairs(pairs, tokenizer, model, 4096)
    assert data.lengths.tolist() == [limit, limit, 5]
    assert data.truncated == 1
    assert tokenizer.decode(data.token_ids[limit - 4 : limit]) == "w7 w8 w9 [SEP]"
