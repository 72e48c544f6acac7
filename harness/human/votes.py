"""Raters' sheets as a submission: their majority vote, with each rater's answers beside it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from harness.config import SplitName
from harness.data.catalogue import Catalogue
from harness.data.split import Split
from harness.errors import HarnessError, quoted, some_of
from harness.human.answers import (
    YES_OR_NO,
    FilledSheet,
    open_table,
    read_sheet,
    refuse_moved_rows,
    refuse_repeated_sheets,
)
from harness.human.sheets import pair_code
from harness.scoring.metrics import Floats
from harness.submission.format import Run, Submission
from harness.text.normalization import fold_pair

# A run stores each rater's answers as one string, with a character for each pair.
_GAP = "-"
_ANSWER_OF = {"0": 0.0, "1": 1.0, _GAP: np.nan}
_MAX_RATERS = 100


def majority_vote(answers: Floats) -> list[int]:
    """From answers shaped [pairs, voters]. As in BnPC's own rule, an even vote is a no."""
    return [int(share > 0.5) for share in np.nanmean(answers, axis=1)]


def submission_from_sheets(
    paths: Sequence[Path], task: str, split_name: SplitName, catalogue: Catalogue
) -> Submission:
    """Its predictions are the majority vote. Each rater's answers go along, under a number."""
    split = catalogue.split(task, split_name)
    refuse_repeated_sheets(paths)
    sheets = [read_sheet(open_table(path), YES_OR_NO) for path in paths]
    by_rater = [_answers_in_order(sheet, split, f"{task} {split_name}") for sheet in sheets]
    answers = np.stack(by_rater, axis=1)
    answered = np.flatnonzero(~np.isnan(answers).all(axis=1))
    is_whole = len(answered) == len(split)
    run = Run(
        task=task,
        split=split_name,
        train_on=[],
        seed=0,
        task_version=catalogue.task(task).version,
        fingerprint=split.fingerprint,
        partial=not is_whole,
        details={"raters": [_as_string(rater[answered]) for rater in by_rater]},
        ids=None if is_whole else answered.tolist(),
        predictions=majority_vote(answers[answered]),
    )
    return Submission(
        name=f"People (majority of {len(paths)})", model={"kind": "human"}, runs=[run]
    )


def _answers_in_order(sheet: FilledSheet, split: Split, what: str) -> Floats:
    index_of = {pair_code(index, pair): index for index, pair in enumerate(split.pairs)}
    if unknown := [quoted(code) for code in sheet.answers if code not in index_of]:
        raise HarnessError(
            f"{sheet.source} has codes that are not of {what}: {some_of(unknown, 3)}. Give the "
            "--task and --split that the sheet was written for, or put the codes back."
        )
    refuse_moved_rows(sheet, _moved_codes(sheet, split, index_of))
    answers = np.full(len(split), np.nan)
    for code, answer in sheet.answers.items():
        if answer is not None:
            answers[index_of[code]] = answer
    return answers


def _moved_codes(sheet: FilledSheet, split: Split, index_of: Mapping[str, int]) -> list[str]:
    """Those beside another pair's sentence. Mangled text matches no pair, and does no harm."""
    pairs = [fold_pair(pair) for pair in split.pairs]
    sentences: set[str] = set()
    for pair in pairs:
        sentences.update(text for text in pair if text and not text.isdigit())
    moved = []
    for code, pair in sheet.pairs.items():
        sides = zip(fold_pair(pair), pairs[index_of[code]], strict=True)
        if any(found != expected and found in sentences for found, expected in sides):
            moved.append(code)
    return moved


def _as_string(answers: Floats) -> str:
    return "".join(_GAP if np.isnan(answer) else str(int(answer)) for answer in answers)


def stored_answers(run: Run) -> Floats | None:
    """Shaped [pairs, raters], if the run holds answers of which its predictions are the vote."""
    strings, predictions = run.facts.raters, list(run.predictions or [])
    if not strings or len(strings) > _MAX_RATERS:
        return None
    by_rater = []
    for string in strings:
        if len(string) != len(predictions):
            return None
        if not set(string) <= set(_ANSWER_OF) or not string.strip(_GAP):
            return None
        by_rater.append([_ANSWER_OF[character] for character in string])
    answers = np.array(by_rater).T
    if np.isnan(answers).all(axis=1).any() or majority_vote(answers) != predictions:
        return None
    return answers if run.ids is None else answers[np.argsort(run.ids)]
