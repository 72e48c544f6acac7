"""What the host chose, and the board, the data and the slow answers that all visitors share."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path

from harness.boards.entries import Board
from harness.boards.leaderboard import Leaderboard
from harness.boards.standings import Standings
from harness.config import CorpusOptions
from harness.data.catalogue import Catalogue
from harness.data.suite import bundled_suites
from harness.data.task import without_sample
from harness.files import files_signature
from harness.locations import Locations
from harness.reports.filters import Filters, view_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hosting:
    """Streamlit runs the pages as a script, so these reach them through the environment."""

    locations: Locations
    board: Path | None = None
    # The host's own task files, folders and data files.
    tasks: Sequence[str] = ()
    corpus: CorpusOptions = field(default_factory=CorpusOptions)
    accept_submissions: bool = False
    # The web address of the repository that takes entries by pull request.
    repository: str = ""

    @classmethod
    def from_environment(cls) -> "Hosting":
        board, tasks = os.environ.get("HARNESS_BOARD"), os.environ.get("HARNESS_TASKS", "")
        return cls(
            locations=Locations.resolve(),
            board=Path(board) if board else None,
            tasks=tuple(task for task in tasks.split(os.pathsep) if task),
            corpus=CorpusOptions.from_environment(),
            accept_submissions=os.environ.get("HARNESS_ACCEPT_SUBMISSIONS") == "1",
            repository=os.environ.get("HARNESS_REPOSITORY", ""),
        )

    def environment(self) -> dict[str, str]:
        return {
            "HARNESS_DATA_DIR": str(self.locations.data_dir or ""),
            "HARNESS_CACHE_DIR": str(self.locations.cache_dir),
            "HARNESS_BOARD": str(self.board or ""),
            "HARNESS_TASKS": os.pathsep.join(self.tasks),
            **self.corpus.environment(),
            "HARNESS_ACCEPT_SUBMISSIONS": "1" if self.accept_submissions else "0",
        }


@dataclass(frozen=True, eq=False)
class Site:
    hosting: Hosting
    catalogue: Catalogue
    # Changes when any file of the board does, or of the host's own tasks.
    version: str
    # Changes only with the host's own tasks.
    data_version: str
    # The names of the tasks that the host gave.
    own_tasks: Sequence[str] = ()

    @cached_property
    def leaderboard(self) -> Leaderboard:
        opened = Leaderboard.open(Board.locate(self.hosting.board), self.catalogue)
        # Visitors are only told which file it is.
        for failure in opened.failures:
            log.warning("%s", failure)
        return opened

    def knows(self, task: str) -> bool:
        """A board can hold entries on a task whose file the host did not give."""
        return without_sample(task) in self.catalogue.names()

    def task_named(self, name: str) -> str | None:
        """From its name, or that of one of its samples, in any letter case."""
        folded = without_sample(name).casefold()
        return next((task for task in self.catalogue.names() if task.casefold() == folded), None)

    def title_of(self, subject: str) -> str:
        """With a task's language, so that typing either finds it."""
        if subject in bundled_suites():
            return f"{subject} · suite"
        language = self.catalogue.task(subject).language_name if self.knows(subject) else ""
        return f"{subject} · {language}" if language else subject

    def tasks_with(self, split: str) -> list[str]:
        return [
            name for name in self.catalogue.names() if split in self.catalogue.task(name).splits
        ]

    @property
    def opens_on_a_task(self) -> bool:
        """On a lab's own, or because nobody has an overall score."""
        board = self.leaderboard
        return not board.overall or any(task in board.entry_counts for task in self.own_tasks)

    @cached_property
    def front_table(self) -> Standings | None:
        """The one that a visitor first sees. None on an empty board."""
        board = self.leaderboard
        if not self.opens_on_a_task:
            name, train_on = board.overall[0]
            return view_of(board, name, Filters(train_on=train_on))
        task = board.first_task(self.own_tasks)
        return view_of(board, task, Filters()) if task else None

    def first_task(self, tasks: Sequence[str]) -> str:
        """The one to open on: the host's own, or else one that the board has, BnPC first."""
        preferred = [*self.own_tasks, *self.leaderboard.tasks(), "bnpc"]
        return next((task for task in preferred if task in tasks), tasks[0])


def open_site() -> Site:
    """The same object until a file changes. The data stays loaded unless it is what changed."""
    hosting = Hosting.from_environment()
    data = _data(hosting)
    if files_signature(data.files) != data.version:
        forget_site()
    return _site(hosting, files_signature(Board.locate(hosting.board).stored_files()))


def forget_site() -> None:
    """For when data has arrived: the catalogue remembers what it could not find."""
    _site.cache_clear()
    _data.cache_clear()


@lru_cache(maxsize=2)
def _site(hosting: Hosting, board_version: str) -> Site:
    data = _data(hosting)
    version = f"{board_version} {data.version}"
    return Site(hosting, data.catalogue, version, data.version, data.own_tasks)


@dataclass(frozen=True)
class _Data:
    catalogue: Catalogue
    own_tasks: Sequence[str]
    # Those of the host's own tasks, whose labels can be corrected while the pages are served.
    files: Sequence[Path]
    version: str


@lru_cache(maxsize=1)
def _data(hosting: Hosting) -> _Data:
    catalogue = Catalogue(hosting.locations, hosting.corpus)
    own_tasks = [catalogue.resolve(reference).name for reference in hosting.tasks]
    files = [Path(reference).expanduser() for reference in hosting.tasks]
    for task in map(catalogue.task, catalogue.sample_names(own_tasks)):
        sources = chain.from_iterable(source.files for source in task.splits.values())
        files += [task.folder / name for name in [*sources, *task.templates]]
    return _Data(catalogue, own_tasks, files, files_signature(files))
