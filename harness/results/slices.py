"""Scores on parts of a split: by kind of rewording, overlap, numbers, length and tags."""

import logging
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.data.catalogue import Catalogue
from harness.data.split import Pair, Split
from harness.results.evaluation import Evaluation
from harness.results.scores import has_hidden_labels, rounded, rounded_interval, tally
from harness.scoring.bootstrap import Tally, is_reliable
from harness.submission.cells import Cell, runs_by_cell
from harness.submission.format import Run
from harness.text.measures import deviations
from harness.text.words import overlap, words

log = logging.getLogger(__name__)


# The English paper names its groups and gives no thresholds, so these are ours.
HIGH_LD, HIGH_WPD = 0.25, 0.1
_MOST_TAG_VALUES = 50
# Each band's upper end.
_OVERLAP_BANDS = {"none": 0, "up to 20%": 0.2, "20% to 40%": 0.4, "40% to 60%": 0.6, "over 60%": 1}
_LENGTH_BANDS = {"up to 5 words": 5, "6 to 10 words": 10, "11 to 20 words": 20, "longer": np.inf}

Mask = NDArray[np.bool_]

SMALL_SLICE = 50


class SliceName(NamedTuple):
    # A way of dividing the pairs, such as "overlap".
    family: str
    part: str


@lru_cache(maxsize=16)
def slice_masks(split: Split, lemmas: str | None = None) -> Mapping[SliceName, Mask]:
    """Within a family, each pair is in exactly one slice."""
    pairs_as_words = [(words(first), words(second)) for first, second in split.pairs]
    overlaps = [overlap(first, second) for first, second in pairs_as_words]
    lengths = [(len(first) + len(second)) / 2 for first, second in pairs_as_words]
    families = {
        "rewording": _by_rewording(split.pairs, lemmas),
        "overlap": _by_band(overlaps, _OVERLAP_BANDS),
        "numbers": _by_numbers(split.pairs),
        "length": _by_band(lengths, _LENGTH_BANDS),
    }
    for tag, values in split.tags.items():
        if len(set(values)) > _MOST_TAG_VALUES:
            log.warning("The tag %s has over %d values, so it is left out.", tag, _MOST_TAG_VALUES)
        else:
            families[f"{tag} (tag)" if tag in families else tag] = _by_value(values)
    masks: dict[SliceName, Mask] = {}
    for family, parts in families.items():
        masks |= {SliceName(family, part): mask for part, mask in parts.items()}
    return masks


def _by_rewording(pairs: Sequence[Pair], lemmas: str | None) -> dict[str, Mask]:
    wpd, ld = deviations(pairs, lemmas)
    reordered, reworded = wpd > HIGH_WPD, ld > HIGH_LD
    return {
        "Close": ~reordered & ~reworded,
        "WPD": reordered & ~reworded,
        "LD": ~reordered & reworded,
        "both": reordered & reworded,
    }


def _by_band(values: Sequence[float], bands: Mapping[str, float]) -> dict[str, Mask]:
    band_numbers = np.searchsorted(list(bands.values()), values)
    return {name: band_numbers == number for number, name in enumerate(bands)}


def _by_numbers(pairs: Sequence[Pair]) -> dict[str, Mask]:
    numbers = [(_numbers(first), _numbers(second)) for first, second in pairs]
    has_any = np.array([bool(first or second) for first, second in numbers])
    differ = np.array([first != second for first, second in numbers])
    return {"none": ~has_any, "the same": has_any & ~differ, "differing": differ}


def _by_value(values: Sequence[str]) -> dict[str, Mask]:
    column = np.array(values, object)
    return {value or "untagged": column == value for value in sorted(set(values))}


def _numbers(text: str) -> set[str]:
    """Written in digits of any script, with or without commas."""
    plain = re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), text)
    return {number.replace(",", "") for number in re.findall(r"\d+(?:[.,]\d+)*", plain)}


@dataclass(frozen=True)
class SliceScore:
    task: str
    split: str
    train_on: list[str]
    family: str
    slice: str
    n: int
    positives: int
    metric: str
    score: float
    interval: list[float]
    accuracy: float
    # Under 50 pairs, or too few groups for the interval to be trusted.
    small: bool


@dataclass(frozen=True)
class SliceDifference:
    family: str
    slice: str
    n: int
    scores: list[float]
    difference: float
    interval: list[float]
    # After Holm's correction for the number of slices.
    significant: bool
    small: bool


def score_slices(
    runs: Sequence[Run], catalogue: Catalogue, lemmas: str | None = None
) -> list[SliceScore]:
    scores = []
    for cell, members in runs_by_cell(runs).items():
        if has_hidden_labels(members, catalogue):
            continue
        metric = catalogue.task(cell.task).metric
        for name, counts in _tallies(members, catalogue, lemmas).items():
            _, _, fn, tp = counts.mean_confusion
            scores.append(
                SliceScore(
                    task=cell.task,
                    split=cell.split,
                    train_on=list(cell.train_on),
                    family=name.family,
                    slice=name.part,
                    n=_pair_count(counts),
                    positives=round(fn + tp),
                    metric=metric,
                    score=rounded(counts.score(metric)),
                    interval=rounded_interval(counts, metric),
                    accuracy=rounded(counts.score("accuracy")),
                    small=_is_small(counts),
                )
            )
    return scores


def compare_slices(
    first: Sequence[Run], second: Sequence[Run], catalogue: Catalogue
) -> list[SliceDifference]:
    """Each side is one cell's runs, on the same pairs."""
    # Imported here because it loads scipy, which scoring slices doesn't need.
    from harness.scoring.paired import difference, holm

    metric = catalogue.task(Cell.of(first[0]).task).metric
    ours, theirs = _tallies(first, catalogue), _tallies(second, catalogue)
    differences = [difference(ours[name], theirs[name], metric) for name in ours]
    significant = holm(np.array([found.p_value for found in differences]))
    return [
        SliceDifference(
            family=name.family,
            slice=name.part,
            n=_pair_count(ours[name]),
            scores=[ours[name].score(metric), theirs[name].score(metric)],
            difference=found.value,
            interval=list(found.interval),
            significant=bool(is_significant),
            small=_is_small(ours[name]),
        )
        for name, found, is_significant in zip(ours, differences, significant, strict=True)
    ]


def _tallies(
    runs: Sequence[Run], catalogue: Catalogue, lemmas: str | None = None
) -> Mapping[SliceName, Tally]:
    """Of the slices in which every run has pairs."""
    by_sample = {
        run.task: slice_masks(catalogue.split(run.task, run.split), lemmas) for run in runs
    }
    tallies = {}
    for name in by_sample[runs[0].task]:
        if not all(name in masks for masks in by_sample.values()):
            continue
        within = {sample: masks[name] for sample, masks in by_sample.items()}
        counts = tally(runs, catalogue, within=within)
        pairs_by_run = counts.counts.sum(axis=(0, 2))
        if pairs_by_run.all():
            tallies[name] = counts
    return tallies


def _pair_count(counts: Tally) -> int:
    return round(sum(counts.mean_confusion.tolist()))


def _is_small(counts: Tally) -> bool:
    return _pair_count(counts) < SMALL_SLICE or not is_reliable(counts.group_sizes)


def slices(evaluation: Evaluation, *, lemmas: str | None = None) -> Any:
    """A DataFrame of the scores on each part of the split, as --slices prints them."""
    import pandas

    return pandas.DataFrame(score_slices(evaluation.submission.runs, evaluation.catalogue, lemmas))
