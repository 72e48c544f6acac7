"""From five-point ratings to labels, by BnPC's rule: a mean over 0.5 is a paraphrase."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from harness import config
from harness.config import StudyOptions
from harness.data.outputs import check_outputs
from harness.data.roles import (
    LABEL,
    RATER,
    SENTENCE1,
    SENTENCE2,
    Assignment,
    Role,
    assign_roles,
    label_from_word,
)
from harness.data.split import Pair
from harness.errors import HarnessError
from harness.formats.sheet import Row, Sheet, column_key
from harness.formats.writing import write_table
from harness.human.agreement import Agreement, agreement, refuse_inverted_rater
from harness.human.sheets import (
    RATING_SCALES,
    FilledSheet,
    Scale,
    is_sheet,
    open_table,
    rater_names,
    read_sheet,
    refuse_moved_rows,
    refuse_repeated_sheets,
    sheet_paths,
)
from harness.keywords import takes
from harness.options import Reference, References, optional_path
from harness.scoring.metrics import Floats
from harness.text.words import fold_pair

_RATERS = Role(
    "raters", r"(rater|annotator|judge|rating|score|r|a)\d+|(rater|annotator|judge)[a-z]"
)
_RATING = Role("rating", f"{LABEL.common_names}|rating|answer|choice|score|paraphrase")
_NEW_COLUMNS = ("label", "mean_rating")


@dataclass(frozen=True)
class Ratings:
    raters: Sequence[str]
    # Shaped [pairs, raters], with NaN for a gap.
    values: Floats
    # The other columns, which say what was rated.
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Corpus:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    positives: int
    # Left out: pairs with a mean of exactly 0.5, and pairs that nobody rated.
    undecided: int
    unrated: int
    agreement: Agreement


def read_ratings(paths: Sequence[Path], scale: Scale, columns: Sequence[str] = ()) -> Ratings:
    """A sheet from each rater, or one table with a column for each, or a row for each rating."""
    refuse_repeated_sheets(paths)
    tables = [open_table(path) for path in paths]
    if len(tables) == 1 and not is_sheet(tables[0]):
        roles = assign_roles(tables[0], [RATER, _RATING, SENTENCE1, SENTENCE2])
        if roles.columns[RATER] and not columns:
            return _from_rows(roles, scale)
        return _from_columns(tables[0], scale, columns)
    return _from_sheets([read_sheet(table, scale) for table in tables], rater_names(paths))


def _from_sheets(sheets: Sequence[FilledSheet], raters: Sequence[str]) -> Ratings:
    pairs: dict[str, Pair] = {}
    for sheet in sheets:
        for code, pair in sheet.pairs.items():
            pairs.setdefault(code, pair)
    codes, by_rater = sorted(pairs), []
    for sheet in sheets:
        if lost := [code for code in sheet.answers if code not in pairs]:
            raise HarnessError(f"No sheet has the sentences of {lost[0]!r}. Put them back.")
        moved = [
            code for code in sheet.pairs if fold_pair(sheet.pairs[code]) != fold_pair(pairs[code])
        ]
        refuse_moved_rows(sheet, moved)
        by_rater.append([sheet.answers.get(code) for code in codes])
    rows = [pairs[code] for code in codes]
    return Ratings(raters, np.array(by_rater, float).T, ["sentence1", "sentence2"], rows)


def _from_columns(table: Sheet, scale: Scale, names: Sequence[str]) -> Ratings:
    table, raters = _rater_columns(table, names)
    if not table.rows:
        raise HarnessError(f"{table.source} has a header and no ratings. Add rows under it.")
    table.refuse_ragged_rows()
    # The new columns take the place of any old ones of their names.
    dropped = {"", *map(column_key, _NEW_COLUMNS)}
    others = [
        column
        for column, name in enumerate(table.header)
        if column not in raters and column_key(name) not in dropped
    ]
    values, rows = [], []
    for row in table.rows:
        cells = row.cells + [""] * table.width
        values.append([scale.read(cells[column], table, row) for column in raters])
        rows.append([cells[column] for column in others])
    return Ratings(
        raters=[table.header[column] for column in raters],
        values=np.array(values, float),
        header=[table.header[column] for column in others],
        rows=rows,
    )


def _from_rows(roles: Assignment, scale: Scale) -> Ratings:
    """As Label Studio exports. The columns that differ between a pair's rows are left out."""
    table = roles.table
    table.refuse_ragged_rows(least_cells=table.width)
    remedy = "Head the columns annotator, label, sentence1 and sentence2."
    rater, rating, first, second = (
        roles.only(role, remedy) for role in (RATER, _RATING, SENTENCE1, SENTENCE2)
    )
    if not table.rows:
        raise HarnessError(f"{table.source} has a header and no ratings. Add rows under it.")
    by_pair: dict[Pair, dict[str, Row]] = {}
    for row in table.rows:
        name, *pair = (_without_spacing(row.cells[at]) for at in (rater, first, second))
        if not (name and all(pair)):
            raise table.fault(row, "it lacks its rater or a sentence. Mend it, or remove it.")
        earlier = by_pair.setdefault((pair[0], pair[1]), {}).setdefault(name, row)
        if earlier.cells[rating] != row.cells[rating]:
            fault = f"its rater answered this pair otherwise in {table.place(earlier)}. Keep one."
            raise table.fault(row, fault)
    raters = list(dict.fromkeys(map(_without_spacing, table.cells(rater))))
    values = np.full((len(by_pair), len(raters)), np.nan)
    kept = {at for at, name in enumerate(table.header) if name.strip()} - {rater, rating}
    for place, rows in enumerate(by_pair.values()):
        kept = {
            at
            for at in kept
            if len({_without_spacing(row.cells[at]) for row in rows.values()}) == 1
        }
        for name, row in rows.items():
            word = label_from_word(row.cells[rating])
            value = scale.read(row.cells[rating], table, row) if word is None else word
            values[place, raters.index(name)] = np.nan if value is None else value
    others = sorted(kept)
    cells = [[next(iter(rows.values())).cells[at] for at in others] for rows in by_pair.values()]
    return Ratings(raters, values, [table.header[at] for at in others], cells)


def _without_spacing(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def _rater_columns(table: Sheet, names: Sequence[str]) -> tuple[Sheet, list[int]]:
    """The table under its header, and its raters' columns."""
    remedy = "Head the raters' columns rater1, rater2 and so on, or name them with --raters A,B,C."
    named = {Role(f"rater {name}"): name for name in names}
    roles = assign_roles(table, [_RATERS, *named], named)
    raters = sorted({roles.only(role, remedy) for role in named} or roles.columns[_RATERS])
    if not roles.table.header or (not named and len(raters) < 2):
        raise HarnessError(f"{table.source} has no column for each rater. {remedy}")
    return roles.table, raters


def aggregate(ratings: Ratings) -> Corpus:
    refuse_inverted_rater(ratings.raters, ratings.values)
    rows: list[Sequence[object]] = []
    positives = undecided = unrated = 0
    for cells, values in zip(ratings.rows, ratings.values, strict=True):
        given = values[~np.isnan(values)]
        if not len(given):
            unrated += 1
        elif (mean := float(given.mean())) == 0.5:
            undecided += 1
        else:
            label = int(mean > 0.5)
            positives += label
            rows.append([*cells, label, round(mean, 4)])
    return Corpus(
        header=[*ratings.header, *_NEW_COLUMNS],
        rows=rows,
        positives=positives,
        undecided=undecided,
        unrated=unrated,
        agreement=agreement(ratings.raters, ratings.values),
    )


@takes(config.HUMAN_AGGREGATE)
def human_aggregate(
    files: References,
    output: Reference | None = None,
    *,
    raters: str | Sequence[str] = "",
    **options: Any,
) -> Corpus:
    """Turn five-point ratings into labels: a mean over 0.5 is a paraphrase, and 0.5 is dropped.

    `files` are a sheet from each rater, one table in which `raters` ("A,B,C") are columns, or one
    with a row for each rating. `output` writes the labelled pairs.
    """
    paths, path = sheet_paths(files), optional_path(output)
    check_outputs({"--output": path}, paths)
    names = raters.split(",") if isinstance(raters, str) else raters
    scale = RATING_SCALES[StudyOptions.of(options).scale]
    corpus = aggregate(read_ratings(paths, scale, [name for name in names if name.strip()]))
    if path:
        write_table(path, corpus.header, corpus.rows)
    return corpus
