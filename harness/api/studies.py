"""Studies with people: sheets go out, and answers or ratings come back."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import config
from harness.api.arguments import (
    Entries,
    as_source,
    locate_board,
    open_catalogue,
    reading_of,
    several_entries,
)
from harness.api.keywords import takes
from harness.api.outputs import check_outputs
from harness.config import STUDY_SIZE, STUDY_TASK, EntryOptions, RunOptions, StudyOptions
from harness.data.own_data import read_unlabelled
from harness.data.sampling import stratified_sample
from harness.errors import HarnessError, UsageError
from harness.files import digest, require_writable_file
from harness.folders import atomic_folder, require_writable_place
from harness.formats.writing import require_writable_table, write_table
from harness.human.answers import RATING_SCALES, rater_names
from harness.human.baseline import Study, study, write_disagreements
from harness.human.ratings import Corpus, aggregate, read_ratings
from harness.human.sheets import write_sheets
from harness.human.votes import submission_from_sheets
from harness.options import Reference, References, optional_path, several
from harness.results.evaluation import results_path
from harness.submission.format import Submission
from harness.submission.opening import open_submission
from harness.submission.validation import described

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScoredStudy:
    study: Study
    # The raters' majority vote, and where it was written.
    submission: Submission
    path: Path


@takes(config.HUMAN_SHEET)
def human_sheet(
    task: Reference = STUDY_TASK,
    *,
    pairs: Reference | None = None,
    output: Reference = "sheets",
    **options: Any,
) -> list[Path]:
    """Write a blind spreadsheet for each rater into the folder `output`.

    The sheets ask yes or no of a task's pairs. For `pairs`, a file of unlabelled pairs, they ask
    for ratings on five points.
    """
    catalogue, sheets = open_catalogue(options), StudyOptions.of(options)
    split = RunOptions.of(options).split
    if pairs and (task != STUDY_TASK or split != "test"):
        raise UsageError("--task and --split have no effect with --pairs. Give one or the other.")
    if pairs:
        source = read_unlabelled(Path(pairs), catalogue.columns)
        size = sheets.size or len(source)
    else:
        source = catalogue.split(catalogue.resolve(task).name, split)
        size = sheets.size or STUDY_SIZE
    ids = stratified_sample(source, size, sheets.seed)
    folder = Path(output)
    require_writable_place(folder)
    with atomic_folder(folder) as new:
        written = write_sheets(source.pairs, ids, sheets.raters, new, ratings=bool(pairs))
        paths = [folder / path.name for path in written]
        for path in filter(Path.exists, paths):
            raise HarnessError(f"{path} exists, and may hold answers. Give --output a new folder.")
    return paths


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
    paths, catalogue = _paths(sheets), open_catalogue(options)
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
        report = open_submission(as_source(source), catalogue, reading, find_entry=board.require)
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


@takes(config.HUMAN_AGGREGATE)
def human_aggregate(
    files: References,
    output: Reference | None = None,
    *,
    raters: str | Sequence[str] = "",
    **options: Any,
) -> Corpus:
    """Turn five-point ratings into labels: a mean over 0.5 is a paraphrase, and 0.5 is dropped.

    `files` are a sheet from each rater, or one table in which `raters` ("A,B,C") are columns.
    `output` writes the labelled pairs.
    """
    paths, path = _paths(files), optional_path(output)
    check_outputs({"--output": path}, paths)
    names = raters.split(",") if isinstance(raters, str) else raters
    scale = RATING_SCALES[StudyOptions.of(options).scale]
    corpus = aggregate(read_ratings(paths, scale, [name for name in names if name.strip()]))
    if path:
        write_table(path, corpus.header, corpus.rows)
    return corpus


def _paths(files: References) -> list[Path]:
    paths = [Path(file) for file in several(files)]
    if not paths:
        raise UsageError("Give a filled sheet from each rater.")
    return paths
