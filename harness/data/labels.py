"""The ways people write "paraphrase" and "not a paraphrase"."""

import re
import unicodedata

_QUALITIES = ("paraphrase", "paraphrases", "paraphrased", "duplicate", "equivalent", "similar")
_POSITIVE = {*_QUALITIES, "true", "t", "yes", "y", "positive", "pos", "same", "match"}
_POSITIVE |= {"isparaphrase", "isduplicate", "হ্যাঁ", "হাঁ", "হ্যা", "সত্য", "সমার্থক"}
_NEGATIVE = {"false", "f", "no", "n", "negative", "neg", "different", "dissimilar", "nomatch"}
_NEGATIVE |= {"না", "মিথ্যা"}
_NEGATIVE |= {prefix + word for prefix in ("not", "nota", "non", "no") for word in _QUALITIES}

LABEL_NAMES = {0: "not_paraphrase", 1: "paraphrase"}
LABEL_SPELLINGS = "0/1, true/false, yes/no or paraphrase/not_paraphrase"


def parse_number(text: str) -> float | None:
    """A number in any script's digits, with a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not re.fullmatch(r"[+-]?(\d+([.,]\d*)?|\.\d+)([eE][+-]?\d+)?", text):
        return None
    return float(text.replace(",", "."))


def label_from_word(text: str) -> int | None:
    word = re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", text).casefold())
    return 1 if word in _POSITIVE else 0 if word in _NEGATIVE else None


def parse_label(text: str) -> int | None:
    """1 for a paraphrase, 0 for none, and None for text that is not a label."""
    number = parse_number(text)
    if number is None:
        return label_from_word(text)
    return int(number) if number in (0, 1) else None
