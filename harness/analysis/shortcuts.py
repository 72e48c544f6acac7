"""What classifiers score that never compare the meaning of two sentences.

scikit-learn takes a second to load, so each function imports what it needs of it.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.data.split import Pair, Split
from harness.scoring.bootstrap import Tally, group_counts, interval
from harness.text.words import words

# The macro F1 of guessing each label as often as it occurs, whatever the balance.
CHANCE = 0.5
NO_SHORTCUT = "about chance"
BELOW_CHANCE = "scores below chance"
# From these macro F1s up, a classifier gives some labels away, and most of them.
_SOME, _MOST = 0.55, 0.75


@dataclass(frozen=True)
class Shortcut:
    # All that the classifier is shown of a pair, such as "length".
    sees: str
    macro_f1: float
    interval: list[float]
    chance: float
    verdict: str
    # The one punctuation mark that tells most, where punctuation tells anything.
    cue: str = ""


def find_shortcuts(train: Split, test: Split) -> list[Shortcut]:
    return [
        _by_punctuation(train, test),
        _probe("length", _tree(), _lengths, train, test),
        _by_one_sentence(0, train, test),
        _by_one_sentence(1, train, test),
    ]


def _by_punctuation(train: Split, test: Split) -> Shortcut:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.pipeline import make_pipeline

    vectorizer, tree = DictVectorizer(sparse=False, dtype=np.float32), _tree()
    found = _probe("punctuation", make_pipeline(vectorizer, tree), _marks, train, test)
    if found.verdict in (NO_SHORTCUT, BELOW_CHANCE):
        return found
    strongest = vectorizer.feature_names_[tree.feature_importances_.argmax()]
    return replace(found, cue=f"a sentence {strongest}")


def _by_one_sentence(side: int, train: Split, test: Split) -> Shortcut:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    def wording(pair: Pair) -> str:
        # The bar keeps a sentence with no words from leaving the vocabulary empty.
        return "|" + " ".join(words(pair[side]))

    classifier = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 3)),
        LogisticRegression(class_weight="balanced", max_iter=1000),
    )
    return _probe(f"sentence {side + 1}", classifier, wording, train, test)


def _probe(
    shown: str, classifier: Any, features: Callable[[Pair], object], train: Split, test: Split
) -> Shortcut:
    """Fit the classifier on these features alone, and judge it on the test pairs."""
    classifier.fit([features(pair) for pair in train.pairs], train.labels)
    probabilities = classifier.predict_proba([features(pair) for pair in test.pairs])[:, 1]
    # One that has learnt nothing guesses. A constant answer would score far below chance.
    guesses = np.random.RandomState(0).randint(2, size=len(test))
    predicted = np.where(np.isclose(probabilities, 0.5), guesses, probabilities > 0.5)
    tally = _tally(test, predicted)
    found = _judged(shown, tally)
    lowest_correlation, highest_correlation = interval(tally, "mcc")
    # So does one whose low score only comes of giving nearly every pair the same label.
    if found.verdict == BELOW_CHANCE and lowest_correlation <= 0 <= highest_correlation:
        return _judged(shown, _tally(test, guesses))
    return found


def _tally(test: Split, predicted: NDArray[np.int64]) -> Tally:
    counts = group_counts(test.labels, predicted, test.groups, int(test.groups.max()) + 1)
    return Tally(counts[:, None], seeds=[0])


def _judged(shown: str, tally: Tally) -> Shortcut:
    score, (low, high) = tally.score("macro_f1"), interval(tally, "macro_f1")
    return Shortcut(shown, score, [low, high], CHANCE, _verdict(score, low, high))


def _verdict(score: float, interval_low: float, interval_high: float) -> str:
    if interval_high < CHANCE and score <= 1 - _SOME:
        return BELOW_CHANCE
    if interval_low <= CHANCE or score < _SOME:
        return NO_SHORTCUT
    return "gives most labels away" if score >= _MOST else "gives some labels away"


def _tree() -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(max_depth=5, class_weight="balanced", random_state=0)


def _lengths(pair: Pair) -> list[int]:
    return [len(sentence) for sentence in pair]


def _marks(pair: Pair) -> dict[str, int]:
    """How many of the two sentences hold, and end in, each mark."""
    # A corpus with no punctuation still needs one feature.
    found: Counter[str] = Counter({"nothing": 0})
    for sentence in pair:
        found.update(f"holds {_named(mark)}" for mark in set(sentence) if _is_mark(mark))
        last = sentence.rstrip()[-1:]
        if last and _is_mark(last):
            found[f"ends in {_named(last)}"] += 1
    return found


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("P")


def _named(mark: str) -> str:
    return f"{mark} ({unicodedata.name(mark).lower().removeprefix('devanagari ')})"
