"""Whether a split's order, or its file's ids, tell the labels to somebody who reads no sentence."""

import math
import re

import numpy as np
from numpy.typing import ArrayLike

from harness.data.columns import corpus_roles
from harness.data.roles import SENTENCE1, SENTENCE2
from harness.data.sources import read_source
from harness.data.split import Split
from harness.data.task import Task
from harness.formats.sheet import column_key
from harness.locations import Locations

_LONGEST_PERIOD = 10
_LEAST_CORRELATION = 0.3
_ID_NAME = re.compile(r".*(id|idx|index)\d?|row|number|no|")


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
