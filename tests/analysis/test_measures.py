import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.analysis.examples import mark_shared
from harness.text.measures import deviations, measure, position_deviation, tokens


def of(first, second):
    return {name: values[0] for name, values in measure([(first, second)]).items()}


@pytest.mark.parametrize(
    "words", ["a b c d e", "কুল কলা কালি কিল কোল", "кот дом лес сад мир", "我 你 他 她 它"]
)
def test_worked_values_in_any_script(words):
    a, b, c, d, e = words.split()
    gap = "" if a == "我" else " "
    found = of(gap.join([a, b, c, d]), gap.join([a, c, d, e]))
    expected = {"overlap": 3 / 5, "ld": 2 / 5, "rouge_1": 3 / 4, "rouge_2": 1 / 3, "rouge_l": 3 / 4}
    expected |= {"pinc": (1 / 4 + 2 / 3 + 1) / 3, "wpd": (0 + 1 / 3 + 1 / 3) / 3}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert 0 < found["bleu"] < 1


def test_rouge_l_follows_order():
    found = of("a b c d", "d c b a")
    assert (found["rouge_1"], found["rouge_l"]) == (1, 0.25)


def test_wpd_s_edge_cases():
    assert position_deviation(["a", "b"], ["c", "d"]) == 1
    assert position_deviation(["a"], ["c", "a"]) == 0
    assert position_deviation(["a", "x"], ["a", "y", "a"]) == 0.5


def test_two_spellings_of_a_nukta_letter_are_one_word():
    assert of("বা\u09dcি ঘর", "বা\u09a1\u09bcি ঘর")["overlap"] == 1


def test_tokens():
    text = "Mr. O'Neill doesn’t owe the U.S. $1,200.50."
    assert "|".join(tokens(text)) == "mr.|o'neill|does|n't|owe|the|u.s.|$|1,200.50|."


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_is_measured_and_marked_without_loss(first, second):
    assert all(0 <= value <= 1 for name, value in of(first, second).items() if name != "bleu")
    marked = mark_shared((first, second))
    assert ["".join(piece for piece, _ in side) for side in marked] == [first, second]


def test_whole_bangla_words_are_marked():
    marked = mark_shared(("কুল খাই।", "কল খাই!"))[0]
    assert marked == [("কুল", False), (" ", False), ("খাই", True), ("।", False)]


def errors_against_the_makers(path, lemmas):
    with path.open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    ours = deviations([(row["og_s1"], row["og_s2"]) for row in rows], lemmas)
    theirs = [[float(row[column]) for row in rows] for column in ("og_wpd", "og_ld")]
    return np.abs(np.subtract(ours, theirs)).mean(axis=1)


def test_wpd_and_ld_on_tokens_are_near_the_makers(unpinned_file):
    wpd, ld = errors_against_the_makers(unpinned_file("mrpc-r1/mrpc_test_scores.csv"), None)
    assert wpd < 0.0047 and ld < 0.028


@pytest.mark.slow
def test_wpd_and_ld_on_lemmas_are_nearer(unpinned_file, spacy_model):
    wpd, ld = errors_against_the_makers(unpinned_file("mrpc-r1/mrpc_test_scores.csv"), spacy_model)
    assert wpd < 0.0009 and ld < 0.0054
