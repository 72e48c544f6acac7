"""What to tell someone whose corpus doesn't load: its first rows, and flags that load it.

Nothing here decides how a file is read. It proposes, and the user checks the proposal.
"""

import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PurePath
from statistics import fmean

import yaml

from harness.data.columns import Columns, corpus_roles, has_label_column, read_split
from harness.data.doubts import word_overlaps
from harness.data.labels import parse_label
from harness.data.roles import LABEL, SENTENCE1, SENTENCE2
from harness.data.split import Pair
from harness.data.task import reading_keys
from harness.errors import HarnessError, quoted, some_of
from harness.formats.header import with_first_row_as_header
from harness.formats.rows import Table, parse_number, trimmed

_SAMPLE_ROWS = 500
_MOST_LABELS = 20


@dataclass(frozen=True)
class _Proposal:
    columns: Columns
    # Each split's file, if one of the folder's files holds no pairs.
    files: Mapping[str, str]


def first_rows(table: Table) -> str:
    rows = [row.cells for row in table.rows[:3]]
    lines = []
    for cells in [table.header, *rows] if table.header else rows:
        lines.append("  " + some_of([quoted(cell, 24) for cell in cells], 10))
    return "\n".join(["Its first rows are:", *lines]) if lines else ""


def how_to_load(
    tables: Mapping[str, Table], given: Columns, as_task_file: bool, labelled: bool = True
) -> str:
    """From each split's table. Empty unless the proposal has been seen to load all of them."""
    try:
        proposal = _propose(tables, given, labelled)
    except HarnessError:
        return ""
    if proposal is None or (proposal.columns == given and not proposal.files):
        return ""
    columns, check = proposal.columns, "Check them against the rows"
    if (columns.labels, columns.cut) != (given.labels, given.cut):
        check += ", and check what the labels mean, which is guessed from the words pairs share"
    if not as_task_file:
        return f"These flags load it. {check}:\n  {shlex.join(_flags(proposal))}"
    if proposal.files:
        return ""
    keys = yaml.safe_dump(reading_keys(columns), default_flow_style=None, allow_unicode=True)
    return f"These lines in the task file load it. {check}:\n{keys.rstrip()}"


def may_hold_labels(table: Table, columns: Columns, any_values: bool) -> bool:
    """Whether a file with no label column has one under another name."""
    roles = corpus_roles(table, columns)
    taken: set[int] = set()
    for found in roles.columns.values():
        taken.update(found)
    column = _label_column(roles.table, taken)
    return column is not None and (any_values or _are_labels(_sample(roles.table, column)))


def _propose(tables: Mapping[str, Table], given: Columns, labelled: bool) -> _Proposal | None:
    usable = {split: table for split, table in tables.items() if _sentence_columns(table)}
    if not usable:
        return None
    columns = _propose_columns(next(iter(usable.values())), given, labelled)
    if columns is None:
        return None
    with_labels = [table for table in usable.values() if has_label_column(table, columns)]
    if labelled and not all(_loads(table, columns) for table in with_labels):
        columns = _propose_labels(with_labels, columns)
    for split, table in usable.items():
        may_lack_labels = split == "test" and not has_label_column(table, columns)
        read_split(table, columns, labelled and not may_lack_labels, split)
    files = {split: PurePath(table.source).name for split, table in usable.items()}
    return _Proposal(columns, files if len(usable) < len(tables) else {})


def _loads(table: Table, columns: Columns) -> bool:
    try:
        read_split(table, columns)
    except HarnessError:
        return False
    return True


def _propose_columns(table: Table, given: Columns, labelled: bool) -> Columns | None:
    roles = corpus_roles(table, given, labelled)
    found = {role: columns[0] for role, columns in roles.columns.items() if len(columns) == 1}
    if len(found) == len(roles.columns) and roles.table.header:
        return given
    table = roles.table
    if SENTENCE1 in found and SENTENCE2 in found:
        chosen = [found[SENTENCE1], found[SENTENCE2]]
    else:
        chosen = _sentence_columns(table)
    label = found[LABEL] if LABEL in found else _label_column(table, set(chosen))
    if not chosen or (labelled and label is None):
        return None
    if not table.header and _has_header(table, chosen[0], label):
        table = with_first_row_as_header(table)
    names = [_reference(table, column) for column in chosen]
    label_name = _reference(table, label) if labelled and label is not None else None
    return given.replace(sentence1=names[0], sentence2=names[1], label=label_name)


def _reference(table: Table, column: int) -> str:
    name = table.name(column).strip()
    return name if name and "," not in name else str(column + 1)


def _has_header(table: Table, sentence: int, label: int | None) -> bool:
    if label is None:
        return " " not in table.cells(sentence)[0]
    top, *rest = map(trimmed, table.cells(label))
    return top not in rest and parse_number(top) is None and (len(rest) > 3 or _are_labels(rest))


def _sample(table: Table, column: int) -> list[str]:
    """From all over the table, which may be sorted, and without a row that may be its header."""
    rows = table.rows[1 :: 1 + len(table.rows) // _SAMPLE_ROWS] or table.rows
    return list(map(trimmed, replace(table, rows=rows).cells(column)))


def _are_labels(cells: Sequence[str]) -> bool:
    return None not in map(parse_label, cells)


def _sentence_columns(table: Table) -> list[int]:
    """The first two columns of text that stand together and are about as long."""
    lengths = {}
    for column in range(table.width if table.rows else 0):
        cells = _sample(table, column)
        texts = [cell for cell in cells if any(map(str.isalpha, cell))]
        if len(texts) > len(cells) / 2 and not _are_labels(texts):
            lengths[column] = fmean(map(len, texts))
    for first, second in pairwise(lengths):
        if 2 / 3 <= lengths[first] / lengths[second] <= 3 / 2:
            return [first, second]
    return sorted(sorted(lengths, key=lengths.__getitem__)[-2:]) if len(lengths) > 1 else []


def _label_column(table: Table, taken: set[int]) -> int | None:
    """Plain labels if there are any; or else the column with the fewest values; or else grades."""
    ranked = []
    for column in sorted(set(range(table.width)) - taken):
        cells = _sample(table, column)
        values = set(cells)
        numbers = [number for number in map(parse_number, values) if number is not None]
        is_graded = len(numbers) == len(values) and not all(map(float.is_integer, numbers))
        is_few = 1 < len(values) <= min(_MOST_LABELS, max(2, len(cells) / 2))
        if is_graded or is_few or _are_labels(cells):
            ranked.append((len(values) == 1, not _are_labels(cells), len(values), column))
    return min(ranked)[-1] if ranked else None


def _propose_labels(tables: Sequence[Table], columns: Columns) -> Columns:
    """The labels whose pairs share the most words are taken for paraphrases."""
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for table in tables:
        roles = corpus_roles(table, columns)
        cells = [roles.table.cells(roles.only(role, "")) for role in (LABEL, SENTENCE1, SENTENCE2)]
        for label, first, second in zip(*cells, strict=True):
            pairs[trimmed(label)].append((first, second))
    unanswered = {text: None for text in ("", "?") if pairs.pop(text, None)}
    shared = {label: fmean(word_overlaps(found[:_SAMPLE_ROWS])) for label, found in pairs.items()}
    grades = [number for number in map(parse_number, shared) if number is not None]
    if len(grades) == len(shared) > 3:
        return columns.replace(labels=unanswered, cut=round((min(grades) + max(grades)) / 2, 2))
    if not 0 < len(shared) <= _MOST_LABELS:
        return columns
    middle = (min(shared.values()) + max(shared.values())) / 2
    guesses = {label: int(shared[label] > middle) for label in shared}
    if set(grades) <= {-1, 0, 1}:
        # Among these, 1 is a yes, and the usual spellings keep their meaning.
        for label in shared:
            known = 0 if parse_number(label) == -1 else parse_label(label)
            guesses[label] = guesses[label] if known is None else known
    in_order = sorted(guesses, key=lambda label: (-guesses[label], label))
    labels = {**{label: guesses[label] for label in in_order}, **unanswered}
    return columns.replace(labels=labels, cut=None)


def _flags(proposal: _Proposal) -> list[str]:
    columns, flags = proposal.columns, []
    if names := list(filter(None, [columns.sentence1, columns.sentence2, columns.label])):
        flags += ["--columns", ",".join(names)]
    if columns.labels:
        meanings = {text: "drop" if one is None else one for text, one in columns.labels.items()}
        flags += ["--labels", ",".join(f"{text}={one}" for text, one in meanings.items())]
    if columns.cut is not None:
        flags += ["--cut", f"{columns.cut:g}"]
    if files := proposal.files:
        flags += ["--split-files", ",".join(f"{split}={file}" for split, file in files.items())]
    return flags
