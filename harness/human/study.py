"""`harness human score`: raters' sheets as a submission, and a study's figures from it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from harness import config
from harness.boards.entries import locate_board
from harness.boards.leaderboard import Leaderboard
from harness.config import STUDY_TASK, EntryOptions, SplitName
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.outputs import check_outputs
from harness.data.split import Split
from harness.data.task import without_sample
from harness.display import metric_title, span
from harness.errors import HarnessError, quoted, some_of
from harness.files import digest, require_writable_file
from harness.formats.writing import require_writable_table, write_table
from harness.human.agreement import Agreement, agreement, agreement_table, refuse_inverted_rater
from harness.human.sheets import (
    YES_OR_NO,
    FilledSheet,
    open_table,
    pair_code,
    rater_names,
    read_sheet,
    refuse_moved_rows,
    refuse_repeated_sheets,
    sheet_paths,
)
from harness.keywords import takes
from harness.options import Reference, References, optional_path
from harness.reports.table import Table, Value, points
from harness.results.evaluation import Entries, results_path, several_entries
from harness.results.scores import Result, score_cell
from harness.scoring.metrics import Floats, score
from harness.submission.cells import gold_and_predicted, pair_ids, runs_by_cell
from harness.submission.format import Run, Submission
from harness.submission.opening import open_submission, reading_of
from harness.submission.validation import described
from harness.text.words import fold_pair

log = logging.getLogger(__name__)


# A run stores each rater's answers as one string, with a character for each pair.
_GAP = "-"
_ANSWER_OF = {"0": 0.0, "1": 1.0, _GAP: np.nan}
_MAX_RATERS = 100


def majority_vote(answers: Floats) -> list[int]:
    """From answers shaped [pairs, voters]. An even vote gives 0."""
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
    refuse_inverted_rater(rater_names(paths), answers)
    answered = np.flatnonzero(~np.isnan(answers).all(axis=1))
    even_votes = np.flatnonzero(np.nanmean(answers[answered], axis=1) == 0.5)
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
        unanswered=even_votes.tolist() or None,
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


@dataclass(frozen=True)
class Rater:
    name: str
    answered: int
    score: float


@dataclass(frozen=True)
class Disagreement:
    index: int
    sentence1: str
    sentence2: str
    label: int
    # None for an even vote.
    people: int | None
    # How many of the raters who answered said yes, such as "2 of 3".
    votes: str
    # Each entry's answer, by the majority of its seeds.
    entries: Mapping[str, int]


@dataclass(frozen=True)
class Study:
    raters: list[Rater]
    mean: float
    majority_vote: Result
    # Pairs on which the vote was even, which is no answer.
    ties: int
    agreement: Agreement
    entries: Mapping[str, Result]
    disagreements: list[Disagreement]


def study(
    run: Run,
    catalogue: Catalogue,
    others: Sequence[Submission] = (),
    names: Sequence[str] = (),
) -> Study:
    """`others` are scored on the pairs that the raters answered. `names` are the raters'."""
    answers, split = stored_answers(run), catalogue.split(run.task, run.split)
    if answers is None or split.hidden:
        raise HarnessError("A study needs the raters' answers, and a split with public labels.")
    names = names or [f"rater {number}" for number in range(1, answers.shape[1] + 1)]
    raters = _score_raters(run, answers, names, catalogue)
    entries: dict[str, list[Run]] = {}
    for other in others:
        entries |= _on_same_pairs(other, run, catalogue)
    return Study(
        raters=raters,
        mean=fmean(rater.score for rater in raters),
        majority_vote=score_cell([run], catalogue),
        ties=int((np.nanmean(answers, axis=1) == 0.5).sum()),
        agreement=agreement(names, answers),
        entries={name: score_cell(runs, catalogue) for name, runs in entries.items()},
        disagreements=_disagreements(run, answers, entries, catalogue),
    )


def _score_raters(
    people: Run, answers: Floats, names: Sequence[str], catalogue: Catalogue
) -> list[Rater]:
    metric = catalogue.task(people.task).metric
    gold, _ = gold_and_predicted(people, catalogue)
    raters = []
    for name, own in zip(names, answers.T, strict=True):
        answered = ~np.isnan(own)
        raters.append(
            Rater(name, int(answered.sum()), score(metric, gold[answered], own[answered]))
        )
    return raters


def _on_same_pairs(other: Submission, people: Run, catalogue: Catalogue) -> dict[str, list[Run]]:
    """Its runs, cut to the pairs that people answered, under a name for each training set."""
    ids, cut = pair_ids(people, catalogue), []
    for run in other.runs:
        if (run.task, run.split) == (people.task, people.split) and not run.partial:
            _, predicted = gold_and_predicted(run, catalogue)
            cut.append(
                Run(
                    task=run.task,
                    split=run.split,
                    train_on=run.train_on,
                    seed=run.seed,
                    partial=people.partial,
                    ids=ids.tolist(),
                    predictions=predicted[ids].tolist(),
                )
            )
    if not cut:
        raise HarnessError(
            f"{quoted(other.name)} has no whole run on {people.task} {people.split}. Leave it out."
        )
    cells = runs_by_cell(cut)
    if len(cells) == 1:
        return {other.name: cut}
    return {
        f"{other.name} (trained on {' + '.join(cell.train_on)})": runs
        for cell, runs in cells.items()
    }


def _disagreements(
    people: Run, answers: Floats, entries: Mapping[str, Sequence[Run]], catalogue: Catalogue
) -> list[Disagreement]:
    """The pairs on which the gold label, the people and the entries don't all agree."""
    pairs = catalogue.split(people.task, people.split).pairs
    gold, votes = gold_and_predicted(people, catalogue)
    predictions = {}
    for name, runs in entries.items():
        by_seed = np.array([run.predictions for run in runs], float)
        predictions[name] = majority_vote(by_seed.T)
    found = []
    for place, index in enumerate(pair_ids(people, catalogue).tolist()):
        said = {name: labels[place] for name, labels in predictions.items()}
        if len({gold[place], votes[place], *said.values()}) == 1:
            continue
        yes, answered = np.nansum(answers[place]), np.isfinite(answers[place]).sum()
        found.append(
            Disagreement(
                index=index,
                sentence1=pairs[index][0],
                sentence2=pairs[index][1],
                label=int(gold[place]),
                people=None if 2 * yes == answered else int(votes[place]),
                votes=f"{yes:.0f} of {answered}",
                entries=said,
            )
        )
    return found


def write_disagreements(path: Path, found: Study) -> None:
    header = ["index", "sentence1", "sentence2", "label", "people", "votes"]
    header += [f"entry: {name}" for name in found.entries]
    rows = []
    for one in found.disagreements:
        cells = [one.index, one.sentence1, one.sentence2, one.label, one.people, one.votes]
        rows.append(cells + list(one.entries.values()))
    write_table(path, header, rows)


def study_tables(found: Study) -> list[Table]:
    vote = found.majority_vote
    rows: list[list[Value]] = [
        [rater.name, rater.answered, points(rater.score), ""] for rater in found.raters
    ]
    rows.append(["mean of the raters", "", points(found.mean), ""])
    for name, result in [("majority vote", vote), *found.entries.items()]:
        rows.append([name, result.n, points(result.score), span(result.interval)])
    header = ["who", "pairs", metric_title(vote.main_metric), "95% interval"]
    note = (
        f"Even votes, which are no answer and count as wrong: {found.ties}." if found.ties else ""
    )
    return [
        Table(f"{vote.task} {vote.split}", header, rows, note),
        agreement_table(found.agreement),
    ]


@dataclass(frozen=True)
class ScoredStudy:
    study: Study
    # The raters' majority vote, and where it was written.
    submission: Submission
    path: Path


@takes(config.HUMAN_SCORE)
def human_score(
    sheets: References,
    task: Reference = STUDY_TASK,
    *,
    entries: Entries = None,
    disagreements: Reference | None = None,
    output: Reference | None = None,
    **options: Any,
) -> ScoredStudy:
    """Score raters and their agreement, and write their majority vote as a submission.

    `entries` are scored on the same pairs. `disagreements` writes the pairs on which people,
    entries and the gold labels differ.
    """
    paths, catalogue = sheet_paths(sheets), open_catalogue(options)
    task_name = catalogue.resolve(task).name
    reading, board = reading_of(options, task_name), locate_board(options)
    outputs = {"--output": optional_path(output), "--disagreements": optional_path(disagreements)}
    sources = several_entries(entries)
    check_outputs(outputs, [*paths, *sources, board if sources else None], catalogue)
    if disagreements:
        require_writable_table(Path(disagreements))
    people = submission_from_sheets(paths, task_name, reading.split, catalogue)
    people = described(**people.to_json() | EntryOptions.among(options))
    others = []
    for source in sources:
        report = open_submission(source, catalogue, reading, find_entry=board.require)
        others.append(report.accepted())
    (vote,) = people.runs
    found = study(vote, catalogue, others, rater_names(paths))

    path = Path(output or results_path(people.name, task_name, digest(people.to_json())))
    require_writable_file(path)
    people.write(path)
    if disagreements:
        write_disagreements(Path(disagreements), found)
    if vote.partial:
        log.warning("Not every pair of %s has an answer, so the board won't take this.", task_name)
    return ScoredStudy(found, people, path)


def studies_on(board: Leaderboard) -> dict[str, Run]:
    """The runs that hold raters' answers, each under a name to choose it by."""
    found = {}
    for entry in board.entries:
        for run in entry.submission.runs:
            is_study = (
                stored_answers(run) is not None
                and without_sample(run.task) in board.catalogue.names()
            )
            if is_study and not board.data.why_outdated(run):
                found[f"{entry.submission.name}, on {run.task}"] = run
    return found
