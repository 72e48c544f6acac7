"""The ways people write "paraphrase" and "not a paraphrase"."""

import re
import unicodedata
from itertools import product

from harness.errors import UsageError, quoted
from harness.formats.sheet import parse_number

_QUALITIES = ("paraphrase", "paraphrases", "paraphrased", "duplicate", "equivalent", "similar")
_NEGATIONS = ("not", "nota", "non", "no")
_POSITIVE = {*_QUALITIES, "true", "t", "yes", "y", "positive", "pos", "same", "match"}
_POSITIVE |= {"isparaphrase", "isduplicate", "হ্যাঁ", "হাঁ", "হ্যা", "সত্য", "সমার্থক"}
_NEGATIVE = {"false", "f", "no", "n", "negative", "neg", "different", "dissimilar", "nomatch"}
_NEGATIVE |= {"না", "মিথ্যা"}
_NEGATIVE |= {negation + quality for negation, quality in product(_NEGATIONS, _QUALITIES)}

LABEL_NAMES = {0: "not_paraphrase", 1: "paraphrase"}
LABEL_SPELLINGS = "0/1, true/false, yes/no or paraphrase/not_paraphrase"


def labels_from_option(text: str) -> dict[str, int | None]:
    """From P=1,NP=0,unsure=drop. A label may hold a comma, as the votes "(3, 2)" do."""
    meanings: dict[str, int | None] = {}
    parts = re.split(r"=\s*(0|1|drop)\s*(?:,|$)", text)
    if parts[-1].strip() or any("=" in label for label in parts):
        raise UsageError(
            f"--labels is {quoted(text)}. Give each label with 1, 0 or drop, such as P=1,NP=0."
        )
    for label, meaning in zip(parts[:-1:2], parts[1::2], strict=True):
        if label.strip() in meanings:
            raise UsageError(f"--labels gives {quoted(label.strip())} twice. Keep one.")
        meanings[label.strip()] = None if meaning == "drop" else int(meaning)
    return meanings


def label_from_word(text: str) -> int | None:
    word = re.sub(r"[\s_\ufeff-]+", "", unicodedata.normalize("NFKC", text).casefold())
    if word in _POSITIVE:
        return 1
    return 0 if word in _NEGATIVE else None


def parse_label(text: str) -> int | None:
    """1 for a paraphrase, 0 for none, and None for text that is not a label."""
    # Nearly every cell of a large corpus is one of these two.
    if text in ("0", "1"):
        return int(text)
    number = parse_number(text)
    if number is None:
        return label_from_word(text)
    return int(number) if number in (0, 1) else None
