"""A visitor's file, from its validation to its place on the board."""

import io
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from harness.app.site import Site
from harness.boards.entries import Board, Entry, file_name
from harness.boards.leaderboard import Leaderboard
from harness.boards.standings import Standings
from harness.boards.submit import submit
from harness.data.split import Split
from harness.data.task import Task, without_sample
from harness.errors import HarnessError, Message
from harness.files import slug
from harness.formats.writing import delimited
from harness.reports.filters import Extent, Filters, view_of
from harness.results.evaluation import Evaluation
from harness.submission.drafts import Draft, Reading, Upload
from harness.submission.format import Submission
from harness.submission.opening import open_submission
from harness.submission.validation import Report

_NEIGHBOURS = 3


@dataclass(frozen=True)
class Details:
    """What a visitor says of an entry. Whatever is left empty is taken out of the submission."""

    name: str
    kind: str
    description: str
    authors: Sequence[str]
    links: Sequence[str]
    extra_training_data: Sequence[str]


@dataclass(frozen=True)
class NeededData:
    tasks: Sequence[str]
    splits: Sequence[str]


def file_names(task: Task) -> tuple[str, str]:
    """Of its pairs to predict, and of its sample file."""
    suffix = "csv" if task.samples == 1 else "zip"
    return f"{slug(task.name)}-test.{suffix}", f"{slug(task.name)}-sample.{suffix}"


def pairs_to_predict(site: Site, task: Task) -> bytes:
    """The test split without its labels, as `harness.tasks` exports it."""

    def table(split: Split) -> str:
        rows = [[index, *pair] for index, pair in enumerate(split.pairs)]
        return delimited(["index", "sentence1", "sentence2"], rows, ",")

    return _for_each_sample(site, task, table)


def sample_file(site: Site, task: Task) -> bytes:
    """A valid prediction file, of random guesses."""

    def table(split: Split) -> str:
        guesses = random.Random(0).choices([0, 1], k=len(split))
        return delimited(["index", "prediction"], list(enumerate(guesses)), ",")

    return _for_each_sample(site, task, table)


def _for_each_sample(site: Site, task: Task, table: Callable[[Split], str]) -> bytes:
    """One CSV, or else a zip of them, named as an upload's are."""
    tables = {name: table(site.catalogue.split(name, "test")) for name in task.sample_names}
    if task.samples == 1:
        return tables[task.name].encode()
    stream = io.BytesIO()
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        for name, text in tables.items():
            archive.writestr(f"{slug(name)}.csv", text)
    return stream.getvalue()


def is_prediction_file(upload: Upload) -> bool:
    return _draft(upload) is None


def data_needed(site: Site, upload: Upload, reading: Reading) -> NeededData:
    """What validation will read."""
    draft = _draft(upload)
    if draft is None:
        return NeededData(sorted({without_sample(str(task)) for task in reading.tasks}), ["test"])
    splits = {str(run.get("split")) for run in draft.runs if isinstance(run, dict)}
    return NeededData(draft.known_tasks(site.catalogue), sorted(splits))


def _draft(upload: Upload) -> Draft | None:
    """None also for a file that can't be read, which validation reports."""
    try:
        return upload.draft
    except HarnessError:
        return None


def validate_upload(site: Site, upload: Upload, reading: Reading) -> Report:
    """The report that `harness.validate` gives."""
    needed = data_needed(site, upload, reading)
    # A fault in the host's data is raised here, or it would be reported as one of the upload's.
    for sample in site.catalogue.sample_names(needed.tasks):
        for split in site.catalogue.task(sample).splits.keys() & set(needed.splits):
            site.catalogue.split(sample, split)
    return open_submission(upload, site.catalogue, reading, every_task=True)


def with_details(site: Site, submission: Submission, details: Details) -> Report:
    """Validated again, since the details can be faulty too."""
    described = submission.replace(
        name=details.name,
        description=details.description or None,
        authors=details.authors or None,
        links=details.links or None,
        model=dict(submission.model or {}, kind=details.kind),
        extra_training_data=details.extra_training_data or None,
    )
    return open_submission(described, site.catalogue)


def accept(site: Site, entry: Entry) -> None:
    if not site.hosting.accept_submissions:
        remedy = "Its host can pass --accept-submissions."
        raise HarnessError(Message("This board takes no uploads.", at_terminal=remedy))
    submit(Evaluation(entry.submission, entry.results, site.catalogue), board=site.hosting.board)


def is_on_board(site: Site, entry: Entry) -> bool:
    """Whether the board holds this very entry, and not only one of its name."""
    stored = Board.locate(site.hosting.board).find(entry.submission.name)
    return stored is not None and stored.read_bytes() == entry.to_text().encode()


@dataclass(frozen=True)
class Preview:
    entry: Entry
    # For each of its tasks: the leader, its own rows, and the rows near them.
    tables: list[Standings]
    # Whether the board has an entry of this name.
    name_is_taken: bool


def preview(submission: Submission, leaderboard: Leaderboard) -> Preview:
    entry = Entry.scored(Path(file_name(submission.name)), submission, leaderboard.catalogue)
    others = [other for other in leaderboard.entries if other.path.name != entry.path.name]
    with_it = replace(leaderboard, entries=[*others, entry], failures=())
    tasks = dict.fromkeys(result.task for result in entry.results if result.split == "test")
    tables = [_table_around(entry, task, with_it) for task in tasks]
    return Preview(entry, tables, name_is_taken=len(others) < len(leaderboard.entries))


def _table_around(entry: Entry, task: str, leaderboard: Leaderboard) -> Standings:
    """Of the task's usual table. An entry that was trained on other tasks is only in the whole."""
    for extent in (Extent.MODELS, Extent.ALL):
        table = view_of(leaderboard, task, Filters(extent=extent, reported=False))
        own = [place for place, row in enumerate(table.rows) if row.source == entry.path.name]
        if own:
            break
    near = [
        row
        for place, row in enumerate(table.rows)
        if place == 0 or any(abs(place - own_place) <= _NEIGHBOURS for own_place in own)
    ]
    return replace(table, rows=near, scale={})
