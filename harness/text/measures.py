"""How alike two sentences' wording is, in any script: overlap, BLEU, WPD and LD.

nltk takes several times as long, because it counts each n-gram once for each direction, and
computes in fractions.
"""

import math
import string
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from statistics import fmean
from typing import TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

from harness.text.parsing import parse
from harness.text.words import (
    LETTER,
    fold_case,
    ngram_counts,
    normalize,
    overlap,
    space_out_unspaced,
    words,
)

TITLES = {
    "overlap": "Word overlap",
    "pinc": "PINC",
    "bleu": "BLEU",
    "rouge_1": "ROUGE-1",
    "rouge_2": "ROUGE-2",
    "rouge_l": "ROUGE-L",
    "wpd": "Word position deviation",
    "ld": "Lexical deviation",
}
_PINC_ORDERS = (1, 2, 3)

Tokens = Sequence[str]

_ORDERS = 4
# Their K: the larger it is, the less an order with no match is given.
_DISCOUNT = 5

_CLITIC = r"(?i:n't|'(?:s|re|ve|ll|d|m))\b"
# As treebanks cut text. The first alternative that fits is taken.
_TOKEN = regex.compile(
    "|".join(
        [
            r"https?://\S*\w|[\w.]{1,64}@\w[\w.]*\w",
            r"\d+(?=(?:[ap]m|[mMGK])\b)|(?i:can(?=not\b))",  # 11 am, 5 m, can not
            r"(?:[A-Za-z]\.){2,}|[A-Z]\.",  # U.S., and initials
            r"(?:Mrs?|Ms|Dr|Inc|Corp|Co|Ltd|Jr|St|Sen|Gov|Rep|Gen)\.",
            r"(?!No)[A-Z][a-z]{1,4}\.(?=[,'-]| [a-z\d])",  # Sept. in mid-sentence
            rf"(?<!{LETTER}|\.)\.[A-Za-z]+",  # .com
            rf"{LETTER}+?(?={_CLITIC})|(?<={LETTER}|\.){_CLITIC}",  # do n't, Tom 's
            # O'Neill, AT&T, 1,200.50
            rf"{LETTER}+(?:(?:[.&]|(?!{_CLITIC})'|-(?=\d)(?<!\d-)|[,:/](?=\d)){LETTER}+)*",
            r"-+|\.+|\S",
        ]
    )
)

Thing = TypeVar("Thing", bound=Hashable)


def pinc(first: Tokens, second: Tokens) -> float:
    """The share of a sentence's n-grams that the other lacks (Chen and Dolan, 2011)."""
    shares = []
    for order in _PINC_ORDERS:
        ours, theirs = ngram_counts(first, order).keys(), ngram_counts(second, order).keys()
        shares += [1 - len(ours & theirs) / len(side) for side in (ours, theirs) if side]
    return fmean(shares or [0])


def rouge_n(first: Tokens, second: Tokens, order: int) -> float:
    ours, theirs = ngram_counts(first, order), ngram_counts(second, order)
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def rouge_l(first: Tokens, second: Tokens) -> float:
    return 2 * _longest_common_subsequence(first, second) / max(1, len(first) + len(second))


def _longest_common_subsequence(first: Tokens, second: Tokens) -> int:
    # One row of the usual table at a time: the longest for each prefix of `second`.
    longest = [0] * (len(second) + 1)
    for word in first:
        above = longest.copy()
        for place, other in enumerate(second):
            if word == other:
                longest[place + 1] = above[place] + 1
            else:
                longest[place + 1] = max(above[place + 1], longest[place])
    return longest[-1]


def deviations(
    pairs: Sequence[tuple[str, str]], lemmas: str | None = None
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """WPD and LD. `lemmas` names a spaCy model, whose lemmas then stand in for tokens."""
    parsed = parse(chain.from_iterable(pairs), lemmas) if lemmas else {}

    def units(sentence: str) -> Tokens:
        return parsed[sentence].lemmas if lemmas else tokens(sentence)

    wpd, ld = [], []
    for first, second in pairs:
        first_units, second_units = units(first), units(second)
        wpd.append(position_deviation(first_units, second_units))
        ld.append(lexical_deviation(first_units, second_units))
    return np.array(wpd), np.array(ld)


def measure(
    pairs: Sequence[tuple[str, str]], lemmas: str | None = None
) -> Mapping[str, NDArray[np.float64]]:
    """Each of TITLES, for each pair."""
    as_words = [(words(first), words(second)) for first, second in pairs]
    wpd, ld = deviations(pairs, lemmas)
    return {
        "overlap": np.array([overlap(first, second) for first, second in as_words]),
        "pinc": np.array([pinc(tokens(first), tokens(second)) for first, second in pairs]),
        "bleu": np.array([bleu_both_ways(*bnpc_paper_tokens(pair)) for pair in pairs]),
        "rouge_1": np.array([rouge_n(first, second, 1) for first, second in as_words]),
        "rouge_2": np.array([rouge_n(first, second, 2) for first, second in as_words]),
        "rouge_l": np.array([rouge_l(first, second) for first, second in as_words]),
        "wpd": wpd,
        "ld": ld,
    }


def bleu_both_ways(first: Sequence[str], second: Sequence[str]) -> float:
    """The mean of each sentence's BLEU against the other."""
    # The smoothing also looks at the order above the last.
    matches = [0] * (_ORDERS + 1)
    for order in range(1, _ORDERS + 2):
        matches[order - 1] = (ngram_counts(first, order) & ngram_counts(second, order)).total()
        if not matches[order - 1]:
            break  # No longer n-gram can match either.
    if not matches[0]:
        return 0.0
    return (_bleu(matches, len(first), len(second)) + _bleu(matches, len(second), len(first))) / 2


def _bleu(matches: Sequence[int], length: int, reference_length: int) -> float:
    precisions = _precisions(matches, length)
    # Each is averaged with the smoothed one below it, and the one above.
    smoothed, logarithms = precisions[0] + 1, []
    for place in range(_ORDERS):
        smoothed = (smoothed + precisions[place] + precisions[place + 1]) / 3
        logarithms.append(math.log(smoothed))
    brevity_penalty = math.exp(min(0, 1 - reference_length / length))
    return brevity_penalty * math.exp(math.fsum(logarithms) / _ORDERS)


def _precisions(matches: Sequence[int], length: int) -> list[float]:
    """An order with no match gets part of one, which halves with each such order."""
    precisions, part_of_a_match = [], math.log(length) / _DISCOUNT
    for order, matched in enumerate(matches, 1):
        ngrams = max(1, length - order + 1)
        if matched or order > _ORDERS:
            precisions.append(matched / ngrams)
        else:
            part_of_a_match /= 2
            precisions.append(part_of_a_match / ngrams)
    return precisions


def tokens(text: str) -> list[str]:
    """Lower-cased words and punctuation marks, in any script."""
    # Cut first, because capitals tell an abbreviation's full stop from a sentence's.
    found = _TOKEN.findall(space_out_unspaced(normalize(text)))
    return fold_case(" ".join(found)).split()


def position_deviation(first: Sequence[str], second: Sequence[str]) -> float:
    """How far shared tokens move, as a share of the sentence. 1 if none is shared."""
    if min(len(first), len(second)) < 2:
        return 0.0
    ours, theirs = _positions(first), _positions(second)
    shifts = [_mean_shift(ours[token], theirs[token]) for token in ours if token in theirs]
    return fmean(shifts) if shifts else 1.0


def _mean_shift(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """From each place of a token, on the side that has more, to its nearest on the other side."""
    more, fewer = (ours, theirs) if len(ours) >= len(theirs) else (theirs, ours)
    distances = []
    for position in more:
        distances.append(min(abs(position - other) for other in fewer))
    return fmean(distances)


def lexical_deviation(first: Sequence[str], second: Sequence[str]) -> float:
    """The share of the two sentences' words that only one of them has."""
    ours, theirs = _without_punctuation(first), _without_punctuation(second)
    return len(ours ^ theirs) / len(ours | theirs) if ours | theirs else 0.0


def _without_punctuation(sentence: Sequence[str]) -> set[str]:
    return {token for token in sentence if any(map(str.isalnum, token))}


def _positions(sentence: Sequence[str]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    for place, token in enumerate(sentence):
        found.setdefault(token, []).append(place / (len(sentence) - 1))
    return found


def cosine(first: Mapping[Thing, float], second: Mapping[Thing, float]) -> float:
    """0 if either is empty."""
    dot = sum(weight * second[thing] for thing, weight in first.items() if thing in second)
    return dot / (math.hypot(*first.values()) * math.hypot(*second.values())) if dot else 0.0


_BANGLA = regex.compile(r"\p{Bengali}")


# The paper strips only ASCII's marks and the danda, and its figures for Bangla depend on that.
_PAPERS_PUNCTUATION = regex.compile(f"[{regex.escape(string.punctuation)}\u0964]")


_ALL_PUNCTUATION = regex.compile(rf"{_PAPERS_PUNCTUATION.pattern}|\p{{P}}")


def bnpc_paper_tokens(pair: tuple[str, str]) -> list[list[str]]:
    marks = _PAPERS_PUNCTUATION if any(map(_BANGLA.search, pair)) else _ALL_PUNCTUATION
    return [space_out_unspaced(marks.sub("", sentence)).split() for sentence in pair]
