"""From the arguments that many functions share to the objects that the layers below take."""

from collections.abc import Sequence
from pathlib import Path

from harness.boards.entries import Board
from harness.config import CorpusOptions, FolderOptions, PredictionFileOptions, RunOptions
from harness.data.catalogue import Catalogue
from harness.locations import Locations
from harness.options import Keywords, Reference, References, refuse_unread, several
from harness.results.evaluation import Evaluation
from harness.submission.reading import Reading
from harness.submission.selection import Selection
from harness.submission.validation import Report

# Files, entries' names or evaluations.
Entries = Reference | Evaluation | Sequence[Reference | Evaluation] | None


def several_entries(entries: Entries) -> list[Reference | Evaluation]:
    return [entries] if isinstance(entries, str | Path | Evaluation) else list(entries or [])


def open_catalogue(
    options: Keywords, tasks: References = None, sources: Sequence[object] = ()
) -> Catalogue:
    """It knows `tasks` by their names, so submissions and boards can name the user's own.

    An evaluation among `sources` gives its catalogue, which knows the tasks that it was scored on.
    """
    evaluations = [source for source in sources if isinstance(source, Evaluation)]
    if evaluations:
        catalogue = evaluations[0].catalogue
    else:
        folders = FolderOptions.of(options)
        corpus = CorpusOptions.of(options)
        catalogue = Catalogue(Locations.resolve(folders.data_dir, folders.cache_dir), corpus)
    for task in several(tasks):
        catalogue.resolve(task)
    return catalogue


def locate_board(options: Keywords) -> Board:
    return Board.locate(FolderOptions.of(options).board)


def reading_of(options: Keywords, tasks: References, train_on: References = None) -> Reading:
    """`train_on` is None for the task itself, and `[]` or "none" for nothing."""
    trained_on = None if train_on is None else several(train_on)
    run = RunOptions.of(options)
    return Reading(
        tasks=several(tasks),
        split=run.split,
        train_on=[] if _means_nothing(trained_on) else trained_on,
        seed=run.seed,
        **PredictionFileOptions.among(options),
    )


def selection_of(options: Keywords, catalogue: Catalogue, train_on: References = None) -> Selection:
    """Only what was given: the defaults are for prediction files, and choose among no runs."""
    tasks = reading_of(options, None, train_on).train_on
    names = None if tasks is None else [catalogue.resolve(task).name for task in tasks]
    return Selection(options.get("split"), options.get("seed"), names)


def require_prediction_file(options: Keywords, reports: Sequence[Report]) -> None:
    """The options for reading a prediction file need one among what was opened."""
    given = list(PredictionFileOptions.of(options).changed())
    if given and not any(report.from_prediction_file or report.error for report in reports):
        sources = " and ".join(report.source for report in reports)
        why = "A submission's labels are already decided, and only a prediction file is read so."
        refuse_unread(given, f"on {sources}", why)


def _means_nothing(tasks: Sequence[Reference] | None) -> bool:
    return [str(task).lower() for task in tasks or []] in (["none"], ["nothing"])


def as_source(given: object) -> object:
    """What `open_submission` takes. Of an evaluation, that is its submission."""
    return given.submission if isinstance(given, Evaluation) else given
