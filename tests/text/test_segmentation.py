from harness.text.words import cut_at_words, ngram_counts, words


def test_words_keep_bangla_vowel_signs_and_part_unspaced_scripts():
    assert words("আমি ভাত খাই। It's 你好") == ["আমি", "ভাত", "খাই", "it", "s", "你", "好"]


def test_cutting_at_words_loses_nothing():
    assert cut_at_words("Hi, আমি!") == ["Hi", ", ", "আমি", "!"]


def test_ngrams_are_counted():
    assert ngram_counts("abab", 2) == {("a", "b"): 2, ("b", "a"): 1}
    assert not ngram_counts("a", 2)
