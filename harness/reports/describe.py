"""`harness describe`: all that a board knows of one entry."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

from harness import config
from harness.boards.entries import Entry, locate_board
from harness.boards.frame import Origin
from harness.boards.leaderboard import Leaderboard, Subject
from harness.boards.standings import Standing
from harness.data.catalogue import Catalogue, open_catalogue
from harness.display import UNRELIABLE, Tabular, metric_title, model_size, span
from harness.errors import HarnessError, quoted, some_of
from harness.keywords import takes
from harness.options import References, several
from harness.progress import duration
from harness.reports.commands import Commands, commands_of
from harness.reports.filters import Filters, filtered
from harness.reports.ranking import training_of
from harness.reports.slices import Weaknesses, weaknesses_on
from harness.reports.table import Rank, Table, Value, points
from harness.submission.cells import Cell, runs_by_cell
from harness.submission.format import Run
from harness.submission.opening import open_submission
from harness.submission.settings import Settings, named_by_differences, settings_of
from harness.submission.warnings import RunWarning, sentences

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Placing:
    """One of the entry's rows, as the table of its task or suite shows it."""

    subject: Subject
    row: Standing
    # How many rows the table ranks.
    rivals: int
    cautions: Sequence[str]

    @property
    def place(self) -> str:
        return f"{Rank(*self.row.rank)} of {self.rivals}" if self.row.rank else ""

    @property
    def cells(self) -> dict[str, Value]:
        row, paper = self.row, self.row.paper
        unscored = (
            "outdated" if row.origin == Origin.OUTDATED else f"lacks {some_of(row.missing, 4)}"
        )
        remark = f"({metric_title(paper.metric)})" if paper and paper.metric != row.metric else ""
        return {
            "suite" if row.suite else "task": self.subject.title,
            "score": points(row.score) or unscored,
            "95% interval": span(row.interval),
            "rank": self.place,
            "metric": metric_title(row.metric),
            "in the paper": points(paper.score, remark) if paper else None,
            "trained on": training_of(row),
            "seeds": row.seeds,
            "training time": duration(row.training_seconds),
        }


def placings_of(entry: Entry, board: Leaderboard) -> list[Placing]:
    """On the overall rankings, on the other suites that it has run whole, and on its tasks."""
    suites = {matrix.suite for matrix in entry.suites} - {one.name for one in board.overall}
    tasks = {result.task for result in entry.results if result.split == "test"}
    subjects = [*board.overall, *(Subject(name) for name in board.suites() if name in suites)]
    subjects += [Subject(name) for name in board.tasks() if name in tasks]
    return [
        one for subject in subjects for one in _placings(board, subject).get(entry.path.name, [])
    ]


# A site has a page for each entry, so each table is sorted by entry only once.
@lru_cache(maxsize=128)
def _placings(board: Leaderboard, subject: Subject) -> Mapping[str, list[Placing]]:
    whole = board.standings(*subject)
    table = filtered(whole, Filters(train_on=subject.train_on))
    # That table leaves these out, so they have no rank in it.
    transferred = [replace(row, rank=None) for row in whole.rows if row.is_transfer]
    # A suite's tasks have rows, and so cautions, of their own.
    cautions = table.suite.cautions if table.suite else table.cautions
    placings: dict[str, list[Placing]] = {}
    for row in [*table.rows, *transferred]:
        placings.setdefault(row.source, []).append(Placing(subject, row, table.ranked, cautions))
    return placings


def placings_table(title: str, placings: Sequence[Placing]) -> Table:
    return Table.of(title, [one.cells for one in placings])


@dataclass(frozen=True)
class UsedRecipe:
    # What it trained on or, with no training, predicted.
    tasks: list[str]
    settings: Settings


@dataclass(frozen=True)
class EntryPage:
    entry: Entry
    scores: Sequence[Placing]
    reproduction: Commands

    @property
    def name(self) -> str:
        return self.entry.submission.name

    @property
    def headlines(self) -> list[Placing]:
        """Up to four: its whole suites, the overall rankings first, and then its tasks."""
        main = [score for score in self.scores if not score.row.is_transfer]
        return [score for score in main if score.row.score is not None][:4]

    @property
    def facts(self) -> dict[str, str]:
        submission = self.entry.submission
        model = submission.model or {}
        devices = {run.facts.device for run in submission.runs}
        facts = {
            "kind": model.get("kind", ""),
            "model": model.get("id", ""),
            "revision": model.get("revision", ""),
            "parameters": model_size(self.scores[0].row.parameters) if self.scores else "",
            "ran on": "; ".join(sorted(filter(None, devices))),
            "members": "; ".join(submission.members or []),
            "extra training data": "; ".join(submission.extra_training_data or []),
            "authors": ", ".join(submission.authors or []),
        }
        return {name: text for name, text in facts.items() if text}

    @property
    def run_warnings(self) -> list[RunWarning]:
        found = {}
        for score in self.scores:
            for warning in score.row.warnings:
                found[warning.run_key, warning.kind] = warning
        return list(found.values())

    @property
    def warnings(self) -> list[str]:
        lines = sentences(self.run_warnings)
        unreliable = [one for one in self.scores if not one.row.interval_reliable]
        if subjects := dict.fromkeys(score.subject.title for score in unreliable):
            lines.append(f"{', '.join(subjects)}: {UNRELIABLE}")
        return lines

    @property
    def cautions(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(score.cautions for score in self.scores)))

    @property
    def score_groups(self) -> dict[str, list[Placing]]:
        groups: dict[str, list[Placing]] = {"Suites": [], "Tasks": [], "Transfer": []}
        for score in self.scores:
            on_a_task = "Transfer" if score.row.is_transfer else "Tasks"
            groups["Suites" if score.row.suite else on_a_task].append(score)
        return {title: scores for title, scores in groups.items() if scores}

    @property
    def recipes(self) -> list[UsedRecipe]:
        recipes: dict[str, UsedRecipe] = {}
        for cell, runs in runs_by_cell(self.entry.submission.runs).items():
            given = settings_of(runs[0])
            settings = {name: value for name, value in given.items() if value is not None}
            recipe = recipes.setdefault(repr(settings), UsedRecipe([], settings))
            task = " + ".join(cell.train_on) or cell.task
            if task not in recipe.tasks:
                recipe.tasks.append(task)
        return [recipe for recipe in recipes.values() if recipe.settings]

    @property
    def method_tables(self) -> list[Table]:
        runs = self.entry.submission.runs
        tables = [_recipes_table(self.recipes), _attempts(runs), self._search(), _costs(runs)]
        return [table for table in tables if table.rows]

    def _search(self) -> Table:
        trials = self.entry.submission.search or []
        rows: list[dict[str, Value]] = []
        names = named_by_differences([trial["settings"] for trial in trials]) if trials else []
        for trial, name in zip(trials, names, strict=True):
            rows.append(
                {
                    "settings": name,
                    "model": trial["model"],
                    "validation of": " + ".join(trial["tasks"]),
                    "score": "failed" if trial["score"] is None else points(trial["score"]),
                    "chosen": "yes" if trial["chosen"] else "",
                }
            )
        return Table.of("Recipes that were tried", rows)


def entry_page(entry: Entry, board: Leaderboard) -> EntryPage:
    return EntryPage(entry, placings_of(entry, board), commands_of(entry))


def _recipes_table(recipes: Sequence[UsedRecipe]) -> Table:
    """A column for each recipe, since most entries have one or two."""
    names: dict[str, None] = {}
    for recipe in recipes:
        names |= dict.fromkeys(recipe.settings)
    rows = []
    for name in names:
        values = [_setting(recipe.settings.get(name, "")) for recipe in recipes]
        rows.append([name.replace("_", " "), *values])
    return Table("Recipe", ["on", *(some_of(recipe.tasks, 4) for recipe in recipes)], rows)


def _attempts(runs: Sequence[Run]) -> Table:
    rows: list[dict[str, Value]] = []
    for run in {(tuple(run.train_on), run.seed): run for run in runs}.values():
        for attempt in run.facts.protocol.tried if run.facts.protocol else ():
            validation = attempt.get("validation")
            rows.append(
                {
                    "trained on": " + ".join(run.train_on),
                    "seed": str(run.seed),
                    "encoder": _setting(attempt.get("encoder")),
                    "learning rate": _setting(attempt.get("learning_rate") or ""),
                    "epochs": _setting(attempt.get("epochs")),
                    "validation": points(validation) if type(validation) is float else "",
                    "kept": "yes" if attempt.get("kept") else "",
                }
            )
    return Table.of("What the standard recipe tried", rows)


def _setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value)


def _costs(runs: Sequence[Run]) -> Table:
    """Of predicting. The time of a training stands beside its score."""
    speeds: dict[str, list[float]] = {}
    for run in runs:
        seconds = run.facts.prediction_seconds
        if run.predictions and seconds:
            speeds.setdefault(Cell.of(run).task, []).append(1000 * seconds / len(run.predictions))
    rows = [[task, f"{fmean(seconds):,.1f} s"] for task, seconds in speeds.items()]
    note = "Times are as the entry declares them, on its own hardware."
    return Table("Cost of predicting", ["task", "1,000 pairs take"], rows, note)


def sliceable_rows(
    page: EntryPage, catalogue: Catalogue, may_download: bool = False
) -> dict[str, Standing]:
    """Its main row on each task whose data can be had."""
    rows: dict[str, Standing] = {}
    for score in page.score_groups.get("Tasks", []):
        task, row = score.subject.name, score.row
        is_known = task in catalogue.names() and row.origin != Origin.OUTDATED
        if is_known and (may_download or not catalogue.absent_files(task, ["test"])):
            rows.setdefault(task, row)
    return rows


@dataclass(frozen=True, repr=False)
class Description(Tabular):
    page: EntryPage
    weaknesses: list[Weaknesses]

    @property
    def commands(self) -> list[str]:
        """Those that reproduce the entry, quoted for a POSIX shell."""
        return list(self.page.reproduction.commands)

    def records(self) -> list[dict[str, Any]]:
        records = []
        for score in self.page.scores:
            row = score.row
            records.append(
                {
                    "subject": score.subject.name,
                    "train_on": list(row.train_on),
                    "metric": row.metric,
                    "score": row.score,
                    "interval": row.interval,
                    "rank": row.rank,
                    "of": score.rivals if row.rank else None,
                    "seeds": row.seeds,
                    "training_seconds": row.training_seconds,
                }
            )
        return records

    def to_json(self) -> dict[str, Any]:
        submission = self.page.entry.submission
        return {
            "name": submission.name,
            "model": submission.model,
            "scores": self.records(),
            "recipes": [asdict(recipe) for recipe in self.page.recipes],
            "warnings": [asdict(warning) for warning in self.page.run_warnings],
            "weakest_slices": [asdict(found) for found in self.weaknesses],
            "commands": self.commands,
        }


@takes(config.BOARD)
def describe(entry: str, task: References = None, **options: Any) -> Description:
    """All that the board knows of an entry: scores, recipe, cost, warnings, and how to rerun it.

    `entry` is its name, or a submission's file, which is placed as if it were on the board. Its
    weakest slices are given for each `task`, and by default for its first whose data is at hand.
    """
    is_file = Path(entry).suffix.lower() == ".json" and not locate_board(options).find(entry)
    catalogue = open_catalogue(options, task, [entry] if is_file else [])
    on_disk = locate_board(options)
    leaderboard = Leaderboard.open(on_disk, catalogue)
    if is_file:
        shown = Entry.to_show(open_submission(entry, catalogue).accepted(), catalogue)
        rivals = [one for one in leaderboard.entries if one.path.name != shown.path.name]
        leaderboard = replace(leaderboard, entries=[*rivals, shown])
    path = shown.path if is_file else on_disk.require(entry)
    found = [one for one in leaderboard.entries if one.path.name == path.name]
    if not found:
        raise HarnessError(f"{path} can't be shown. `harness verify` says why.")
    page = entry_page(found[0], leaderboard)
    names = [catalogue.resolve(reference).name for reference in several(task)]
    rows = sliceable_rows(page, catalogue, may_download=bool(names))
    chosen = [name for name in names if name in rows] if names else list(rows)[:1]
    if names and not chosen:
        raise HarnessError(f"{quoted(page.name)} has no score of its own on {', '.join(names)}.")
    for caution in page.cautions:
        log.info("Note: %s", caution)
    for warning in page.warnings:
        log.warning("%s", warning)
    return Description(page, [weaknesses_on(name, rows[name], catalogue) for name in chosen])
