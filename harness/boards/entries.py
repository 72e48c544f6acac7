"""The board: a folder with one JSON file for each entry.

An entry's scores are stored in its own file. One rename therefore adds or replaces it, two pull
requests touch no common file, and the board can be shown with no dataset at hand.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean

import platformdirs
from pydantic import ConfigDict, ValidationError

from harness.config import FolderOptions
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite
from harness.errors import HarnessError, Message, for_visitor, quoted, suggest
from harness.files import digest, slug
from harness.locations import APPLICATION, bundled
from harness.options import Keywords
from harness.records import Record, problems_in
from harness.results.matrix import Matrix, covered_suites, score_suite
from harness.results.scores import Result, score_runs
from harness.scoring.bootstrap import has_width
from harness.submission.cells import Cell, is_partial, runs_by_cell, with_subset_runs
from harness.submission.drafts import Upload
from harness.submission.format import InvalidSubmissionError, Run, Submission
from harness.submission.warnings import find_warnings, with_warnings

RANKS_FILE = "ranks.json"
REPORTED_FOLDER = "reported"


class _StoredScores(Record):
    # A strict record would want the dataclasses themselves, and not their fields.
    model_config = ConfigDict(strict=False)

    results: list[Result]
    suites: list[Matrix]


@dataclass(frozen=True)
class Entry:
    path: Path
    submission: Submission
    results: Sequence[Result]
    suites: Sequence[Matrix]

    @classmethod
    def read(cls, path: Path, former_names: Mapping[str, str] = {}) -> "Entry":
        """With its scores as they are stored. This needs no data; `verify` recomputes them."""
        draft = Upload.read(path).draft
        if draft is None:
            raise HarnessError(
                f"{path} is not a submission. Move it, or add it with `harness submit`."
            )
        document = Submission.migrate(draft.document, former_names)
        submission, problems = Submission.parse(document, draft.source)
        if submission is None or draft.problems:
            raise InvalidSubmissionError(draft.source, [*draft.problems, *problems])
        try:
            scores = _StoredScores.model_validate(submission.scores or {})
        except ValidationError as error:
            raise HarnessError(
                f"{path} has no stored scores that can be read "
                f"({problems_in(error, _StoredScores)[0]}). Move it out of the board, and add it "
                "with `harness submit`."
            ) from None
        # Version 0.1.0 called an interval reliable even if it had no width.
        results = [
            one if has_width(one.interval) else replace(one, interval_reliable=False)
            for one in scores.results
        ]
        return cls(path, submission, results, scores.suites)

    @classmethod
    def scored(cls, path: Path, submission: Submission, catalogue: Catalogue) -> "Entry":
        refuse_unfit(submission.runs, catalogue)
        return cls._scored(path, submission, catalogue)

    @classmethod
    def to_show(cls, submission: Submission, catalogue: Catalogue) -> "Entry":
        """One that goes on no board, and so may be partial. Its name then says so."""
        runs = submission.runs
        _refuse_hidden_labels(runs, catalogue)
        if any(is_partial(members, catalogue) for members in runs_by_cell(runs).values()):
            submission = submission.replace(name=f"{submission.name} (partial)")
        return cls._scored(Path(file_name(submission.name)), submission, catalogue)

    @classmethod
    def _scored(cls, path: Path, submission: Submission, catalogue: Catalogue) -> "Entry":
        runs = submission.runs
        suites = [score_suite(suite, runs, catalogue) for suite in covered_suites(runs)]
        results = score_runs(with_subset_runs(runs, catalogue), catalogue)
        warned = with_warnings(submission, find_warnings(submission, catalogue))
        return cls(path, warned, results, suites)

    def result_of(self, cell: Cell) -> Result:
        return next(result for result in self.results if result.cell == cell)

    def suite_interval(self, suite: Suite) -> Sequence[float] | None:
        """As stored. An entry stores none for a view, nor for a suite that is newer than it."""
        wanted = (suite.name, suite.metric, list(suite.tasks))
        for matrix in self.suites:
            if (matrix.suite, matrix.metric, matrix.tasks) == wanted and not suite.train_on:
                return matrix.interval
        return None

    def to_text(self) -> str:
        scores = {
            "results": [asdict(result) for result in self.results],
            "suites": [asdict(matrix) for matrix in self.suites],
        }
        return self.submission.to_text(scores=scores)


def file_name(name: str) -> str:
    """Names that differ only in case, spacing or Unicode spelling are the same entry."""
    folded = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return f"{slug(folded)}-{digest(folded)[:8]}.json"


@dataclass(frozen=True)
class Board:
    # Entries are added to the last folder, and there they hide their namesakes in the others.
    folders: Sequence[Path]

    @classmethod
    def locate(cls, folder: Path | None = None) -> "Board":
        if folder is not None:
            return cls([folder])
        if Path("submissions", REPORTED_FOLDER).is_dir():
            return cls([Path("submissions")])
        return cls(
            [bundled("submissions"), platformdirs.user_data_path(APPLICATION) / "submissions"]
        )

    def require_exists(self) -> None:
        if not self.folders[0].is_dir():
            raise HarnessError(f"There is no board at {self.folders[0]}. Check --board.")

    def entry_files(self) -> list[Path]:
        self.require_exists()
        found: dict[str, Path] = {}
        for folder in self.folders:
            for path in folder.glob("*.json"):
                if path.name != RANKS_FILE and not path.name.startswith("."):
                    found[path.name] = path
        return [found[name] for name in sorted(found)]

    def stored_files(self) -> list[Path]:
        patterns = "*.json", f"{REPORTED_FOLDER}/*"
        return [path for folder in self.folders for one in patterns for path in folder.glob(one)]

    def find(self, name: str) -> Path | None:
        paths = [folder / file_name(name) for folder in reversed(self.folders)]
        return next((path for path in paths if path.is_file()), None)

    def require(self, name: str) -> Path:
        if path := self.find(name):
            return path
        entries, _ = self.entries()
        names = [entry.submission.name for entry in entries]
        hint = suggest(name, names) if names else "The board is empty."
        raise HarnessError(
            f"{quoted(name, 200)} is neither a file nor an entry on the board. {hint}"
        )

    def entries(self, former_names: Mapping[str, str] = {}) -> tuple[list[Entry], list[str]]:
        """The entries, and why any file could not be read. A broken file hides no other."""
        entries: list[Entry] = []
        failures: list[str] = []
        for path in self.entry_files():
            try:
                entry = Entry.read(path, former_names)
                _require_consistent(entry)
                entries.append(entry)
            except HarnessError as error:
                failures.append(unreadable(path.name, error))
        return entries, failures


def unreadable(name: str, error: HarnessError) -> Message:
    """Why a file of the board is left out. Only its host is told the cause, with the path."""
    return Message(str(error), public=f"The board's file {name} can't be read, so it is left out.")


def _require_consistent(entry: Entry) -> None:
    """What can be checked with no data, so that an edited file can't break others' pages."""
    scored_pairs = {result.cell: result.n for result in entry.results}
    for cell, runs in runs_by_cell(entry.submission.runs).items():
        sizes = [len(run.predictions) for run in runs if run.predictions is not None]
        has_scored_size = not sizes or round(fmean(sizes)) == scored_pairs.get(cell)
        if not has_scored_size or not all(_has_whole_predictions(run) for run in runs):
            raise HarnessError(
                f"The predictions in {entry.path} are not those that were scored. Run `harness "
                "validate` on it, and submit it again."
            )


def _has_whole_predictions(run: Run) -> bool:
    count = len(run.predictions or [])
    has_every_id = not run.ids or sorted(run.ids) == list(range(count))
    return has_every_id and max(run.unanswered or [-1]) < count


def refuse_unfit(runs: Sequence[Run], catalogue: Catalogue) -> None:
    if reasons := unfit_for_board(runs, catalogue):
        public = " ".join(map(for_visitor, reasons))
        raise HarnessError(Message(" ".join(reasons), public=public))
    _refuse_hidden_labels(runs, catalogue)


def _refuse_hidden_labels(runs: Sequence[Run], catalogue: Catalogue) -> None:
    for run in runs:
        if catalogue.split(run.task, run.split).hidden:
            raise HarnessError(
                f"The labels of {run.task} {run.split} are hidden, so its score can't be "
                "recomputed. Leave that run out."
            )


def unfit_for_board(runs: Sequence[Run], catalogue: Catalogue) -> list[str]:
    reasons: list[str] = [
        Message(
            f"The runs on {cell.task} are partial, and the board takes only whole ones.",
            at_terminal="Run again without --limit or --train-size, on all of a task's samples.",
        )
        for cell, members in runs_by_cell(runs).items()
        if is_partial(members, catalogue)
    ]
    if not any(run.split == "test" for run in runs):
        reasons.append("No run is on a test split, which is what the board shows. Add one.")
    return list(dict.fromkeys(reasons))


def locate_board(options: Keywords) -> Board:
    return Board.locate(FolderOptions.of(options).board)
