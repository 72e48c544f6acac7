"""Signs that a corpus is not what its owner thinks, or that its order or ids give labels away."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from harness.data.columns import corpus_roles
from harness.data.roles import SENTENCE1, SENTENCE2
from harness.data.sources import read_source
from harness.data.split import Pair, Split
from harness.data.task import Task
from harness.errors import quoted
from harness.formats.sheet import column_key
from harness.locations import Locations
from harness.text.words import overlap, words

_SAMPLE = 1000
# Such as NS, n/a, nan, - or #NAME?: no sentence is so short, and ends with no mark.
_PLACEHOLDER = re.compile(r"[\w/<>\[\]()?*-]{0,7}[\w>\])*-]|[?.]+|#[\w/]+[?!]?", re.ASCII)
_FEWEST_PLACEHOLDERS = 3

_LONGEST_PERIOD = 10
_LEAST_CORRELATION = 0.3
_ID_NAME = re.compile(r".*(id|idx|index)\d?|row|number|no|")


def word_overlaps(pairs: Sequence[Pair]) -> list[float]:
    return [overlap(words(first), words(second)) for first, second in pairs]


def inverted_labels(split: Split) -> list[str]:
    """A sentence, if paraphrases share clearly fewer words than the other pairs do."""
    by_label = []
    for label in (1, 0):
        ids = np.flatnonzero(split.labels == label).tolist()
        sample = ids[:: 1 + len(ids) // _SAMPLE]
        by_label.append(np.array(word_overlaps([split.pairs[index] for index in sample])))
    same, different = by_label
    if min(len(same), len(different)) < 5:
        return []
    error = np.sqrt(same.var() / len(same) + different.var() / len(different))
    if different.mean() - same.mean() < max(0.05, 3 * error):
        return []
    return [
        f"Paraphrases share fewer words than the other pairs do ({same.mean():.0%} against "
        f"{different.mean():.0%}), so the labels may be inverted. If 0 means the same, pass "
        "--labels 0=1,1=0, or set `labels` in the task file."
    ]


def missing_sentences(pairs: Iterable[Pair]) -> list[str]:
    """A sentence on empty sentences, and one on each of the commonest placeholders."""
    short = Counter(text.strip() for text in chain.from_iterable(pairs) if len(text) < 12)
    found = [f"Sentences that are empty: {short['']:,}."] if short[""] else []
    placeholders = [
        f"Sentences that are just {quoted(text)}, which looks like a placeholder: {count:,}."
        for text, count in short.most_common()
        if count >= _FEWEST_PLACEHOLDERS and _PLACEHOLDER.fullmatch(text)
    ]
    return found + placeholders[:3]


def follow_a_pattern(labels: ArrayLike) -> bool:
    """Whether labels come in stretches or in turns: one tells the label some places after it."""
    centred = np.asarray(labels, np.float64) - np.mean(np.asarray(labels))
    if not centred.any():
        return False
    for distance in range(1, min(_LONGEST_PERIOD, len(centred) // 2) + 1):
        products = centred[distance:] * centred[:-distance]
        correlation = products.mean() / centred.var()
        # By chance, it is 0 with a standard deviation of 1 / sqrt(pairs).
        if abs(correlation) > max(_LEAST_CORRELATION, 4 / math.sqrt(len(products))):
            return True
    return False


def telling_ids(task: Task, test: Split, locations: Locations) -> list[str]:
    """The id columns of the user's test file that put its labels in a pattern when sorted."""
    if not task.is_own_file("test"):
        return []
    roles = corpus_roles(read_source(task, "test", locations), task.columns)
    table = roles.table
    firsts, seconds = (table.cells(roles.columns[role][0]) for role in (SENTENCE1, SENTENCE2))
    # The file can hold other splits' rows too, and rows that the task drops.
    label_of = dict(zip(test.pairs, test.labels.tolist(), strict=True))
    pairs = enumerate(zip(firsts, seconds, strict=True))
    labels = {row: label_of[pair] for row, pair in pairs if pair in label_of}
    telling = []
    for column, name in enumerate(table.header):
        if labels and _ID_NAME.fullmatch(column_key(name)):
            ids = table.cells(column)
            by_id = sorted((_natural_key(ids[row]), row) for row in labels)
            if follow_a_pattern([labels[row] for _, row in by_id]):
                telling.append(table.title(column))
    return telling


def _natural_key(id_: str) -> list[str]:
    """pos-9 sorts before pos-10."""
    return [piece.zfill(30) for piece in re.split(r"(\d+)", id_)]
