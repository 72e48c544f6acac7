"""All that a board knows of one entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

from harness.boards.entries import Entry
from harness.errors import some_of
from harness.phrases import (
    UNRELIABLE,
    Grid,
    model_size,
    percent,
)
from harness.reports.commands import Reproduction, reproduction_of
from harness.reports.entry_scores import EntryScores, Score, without_empty_columns
from harness.submission.cells import Cell, runs_by_cell
from harness.submission.format import Run
from harness.submission.settings import Settings, named_by_differences, settings_of
from harness.submission.warnings import RunWarning, sentences


@dataclass(frozen=True)
class UsedRecipe:
    # What it trained on or, with no training, predicted.
    tasks: list[str]
    settings: Settings


@dataclass(frozen=True)
class EntryPage:
    entry: Entry
    scores: Sequence[Score]
    reproduction: Reproduction

    @property
    def name(self) -> str:
        return self.entry.submission.name

    @property
    def headlines(self) -> list[Score]:
        """Up to four: its whole suites, the overall rankings first, and then its tasks."""
        main = [score for score in self.scores if not score.row.is_transfer]
        return [score for score in main if score.row.standing.score is not None][:4]

    @property
    def facts(self) -> dict[str, str]:
        submission = self.entry.submission
        model = submission.model or {}
        devices = {run.facts.device for run in submission.runs}
        facts = {
            "kind": model.get("kind", ""),
            "model": model.get("id", ""),
            "revision": model.get("revision", ""),
            "parameters": model_size(self.scores[0].row.standing.parameters) if self.scores else "",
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
            for warning in score.row.standing.warnings:
                found[warning.run_key, warning.kind] = warning
        return list(found.values())

    @property
    def warnings(self) -> list[str]:
        lines = sentences(self.run_warnings)
        unreliable = [one for one in self.scores if not one.row.standing.interval_reliable]
        if subjects := dict.fromkeys(score.subject.title for score in unreliable):
            lines.append(f"{', '.join(subjects)}: {UNRELIABLE}")
        return lines

    @property
    def cautions(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(score.cautions for score in self.scores)))

    @property
    def score_groups(self) -> dict[str, list[Score]]:
        groups: dict[str, list[Score]] = {"Suites": [], "Tasks": [], "Transfer": []}
        for score in self.scores:
            on_a_task = "Transfer" if score.row.is_transfer else "Tasks"
            groups["Suites" if score.suite else on_a_task].append(score)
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
    def method_grids(self) -> list[Grid]:
        runs = self.entry.submission.runs
        grids = [_recipes_grid(self.recipes), _attempts(runs), self._search(), _costs(runs)]
        return [grid for grid in grids if grid.rows]

    def _search(self) -> Grid:
        trials, rows = self.entry.submission.search or [], []
        names = named_by_differences([trial["settings"] for trial in trials]) if trials else []
        for trial, name in zip(trials, names, strict=True):
            rows.append(
                {
                    "settings": name,
                    "model": trial["model"],
                    "validation of": " + ".join(trial["tasks"]),
                    "score": "failed" if trial["score"] is None else percent(trial["score"]),
                    "chosen": "yes" if trial["chosen"] else "",
                }
            )
        return without_empty_columns("Recipes that were tried", rows)


def entry_page(entry: Entry, scores: EntryScores) -> EntryPage:
    return EntryPage(entry, scores.of(entry), reproduction_of(entry))


def _recipes_grid(recipes: Sequence[UsedRecipe]) -> Grid:
    """A column for each recipe, since most entries have one or two."""
    names: dict[str, None] = {}
    for recipe in recipes:
        names |= dict.fromkeys(recipe.settings)
    rows = []
    for name in names:
        values = [_setting(recipe.settings.get(name, "")) for recipe in recipes]
        rows.append([name.replace("_", " "), *values])
    return Grid("Recipe", ["on", *(some_of(recipe.tasks, 4) for recipe in recipes)], rows)


def _attempts(runs: Sequence[Run]) -> Grid:
    rows = []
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
                    "validation": percent(validation) if type(validation) is float else "",
                    "kept": "yes" if attempt.get("kept") else "",
                }
            )
    return without_empty_columns("What the standard recipe tried", rows)


def _setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value)


def _costs(runs: Sequence[Run]) -> Grid:
    """Of predicting. The time of a training stands beside its score."""
    speeds: dict[str, list[float]] = {}
    for run in runs:
        seconds = run.facts.prediction_seconds
        if run.predictions and seconds:
            speeds.setdefault(Cell.of(run).task, []).append(1000 * seconds / len(run.predictions))
    rows = [[task, f"{fmean(seconds):,.1f} s"] for task, seconds in speeds.items()]
    note = "Times are as the entry declares them, on its own hardware."
    return Grid("Cost of predicting", ["task", "1,000 pairs take"], rows, note)
