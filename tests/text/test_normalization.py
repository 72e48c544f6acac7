from harness.text.words import fold_pair, normalize


def test_normalize_folds_spellings_and_keeps_joiners_and_bangla_digits():
    assert normalize("\u09df") == normalize("\u09af\u09bc")
    assert normalize(" ‘ক’\u200b –  “১২”\u00a0র\u200d্য ") == "'ক' - \"১২\" র\u200d্য"


def test_a_folded_pair_survives_tokenising_and_lower_casing():
    assert fold_pair(("“Don't go!”", "কি?")) == fold_pair(("do n't go", "কি")) == ("dontgo", "কি")
