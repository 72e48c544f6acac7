"""Normalising text, and cutting it into words and n-grams, in any script."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import regex

# NFKC leaves these alone. ZWJ and ZWNJ stay: they change how Bangla conjuncts are written.
_FOLDS = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛", "'"),
        **dict.fromkeys("“”„‟", '"'),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        "\u200b": None,
    }
)
# Ways of writing one word that differ in more than case, after case folding.
_SPELLING_FOLDS = {
    # Turkish pairs İ with i, and I with ı. Nothing tells its I from another language's, so all
    # four become one letter. Case folding has made İ an i with a combining dot.
    "i\u0307": "i",
    "ı": "i",
    # Armenian sets its stress, exclamation and question marks inside a word.
    **dict.fromkeys("\u055b\u055c\u055e", ""),
    # Persian is often typed with Arabic's yeh and kaf. A tatweel only stretches a word.
    "\u064a": "\u06cc",
    "\u0643": "\u06a9",
    "\u0640": "",
    # Japanese's long-vowel mark belongs to no script, so it would join a number that follows.
    "ー": " ー ",
}
# Persian's half space is optional, unlike the same character in Bangla.
_HALF_SPACES = "(?<=[\u0600-\u06ff])\u200c+|\u200c+(?=[\u0600-\u06ff])"
_SPELLING = re.compile("|".join([*_SPELLING_FOLDS, _HALF_SPACES]))

# What a word is made of. The last three are Armenian's marks, which stand inside a word.
LETTER = r"[\p{L}\p{M}\p{N}\u200c\u200d\u055b\u055c\u055e]"
_WORD = regex.compile(f"{LETTER}+")
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*"
)
_PIECE = regex.compile(f"({_UNSPACED.pattern}|ー|(?:(?!{_UNSPACED.pattern}){LETTER})+)")


def fold_case(text: str) -> str:
    """Lower case, in which a word has one spelling. It is for comparing words, not showing them."""
    if text.isascii():
        return text.lower()
    return _SPELLING.sub(lambda found: _SPELLING_FOLDS.get(found[0], ""), text.casefold())


def normalize(text: str) -> str:
    """NFKC, with curly quotes and dashes made ASCII, and whitespace collapsed."""
    return " ".join(unicodedata.normalize("NFKC", text.translate(_FOLDS)).translate(_FOLDS).split())


def sentence_key(text: str) -> str:
    """What makes two sentences the same one, whichever way their letters are composed."""
    return unicodedata.normalize("NFC", text)


class _LettersAndDigits(dict[int, int | None]):
    """A table for `str.translate` that deletes all else. It is filled as characters are met."""

    def __missing__(self, code: int) -> int | None:
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else None
        return self[code]


_LETTERS_AND_DIGITS = _LettersAndDigits()


def letters_and_digits(text: str) -> str:
    """What stays the same when a sentence is re-tokenised, re-quoted or lower-cased."""
    return fold_case(unicodedata.normalize("NFKC", text)).translate(_LETTERS_AND_DIGITS)


def fold_pair(pair: tuple[str, str]) -> tuple[str, str]:
    """The letters and digits of both sentences."""
    return letters_and_digits(pair[0]), letters_and_digits(pair[1])


def space_out_unspaced(text: str) -> str:
    """In scripts written without spaces, each character stands in for a word.

    So Chinese, Japanese or Thai gives the same words whether or not it was cut into some already.
    """
    return _UNSPACED.sub(r" \g<0> ", text)


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


def words(text: str) -> list[str]:
    """Lower-cased runs of letters, marks and digits, in any script.

    `\\w` would cut a Bangla word at each vowel sign.
    """
    return _WORD.findall(space_out_unspaced(fold_case(unicodedata.normalize("NFKC", text))))


def overlap(first: Sequence[str], second: Sequence[str]) -> float:
    """The Jaccard index of the two sets of words."""
    return len(set(first) & set(second)) / max(1, len(set(first) | set(second)))


def cut_at_words(text: str) -> list[str]:
    """Words and what lies between them, which join to the text again."""
    return [piece for piece in _PIECE.split(text) if piece]


def ngram_counts(items: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    shifted = [items[start:] for start in range(order)]
    return Counter(zip(*shifted, strict=False))
