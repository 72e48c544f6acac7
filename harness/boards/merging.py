"""Adding runs to an entry that is already on the board."""

import logging
from collections.abc import Sequence
from typing import Any

from harness.data.catalogue import Catalogue
from harness.errors import HarnessError, quoted
from harness.submission.cells import runs_by_cell
from harness.submission.format import Run, Submission
from harness.submission.search import joined_searches
from harness.submission.settings import settings_of
from harness.submission.warning_checks import find_warnings
from harness.submission.warnings import sentences_about

log = logging.getLogger(__name__)


def merged(earlier: Submission, later: Submission, force: bool, catalogue: Catalogue) -> Submission:
    """The runs of both, described as the later one is. `force` lets a run be replaced."""
    runs = {run.key: run for run in earlier.runs}
    for run in later.runs:
        if run.key in runs and not force and not _have_same_answers(runs[run.key], run):
            raise HarnessError(
                f"The entry already has other predictions for {run.task} {run.split} with that "
                f"training and seed {run.seed}. Pass --force with --add to replace them."
            )
        runs[run.key] = run
    added_keys = {run.key for run in later.runs}
    kept = [run for run in earlier.runs if run.key not in added_keys]
    _refuse_mixed_recipes(kept, later.runs)
    if kept and sorted(earlier.members or []) != sorted(later.members or []):
        raise HarnessError(
            "The entry and these runs are not of one ensemble: their members differ. Choose "
            "another --name, or replace the entry with --force and no --add."
        )

    given = {name: value for name, value in vars(later).items() if value is not None}
    # Declared data stays declared, since the earlier runs stay.
    extra_data = [*(earlier.extra_training_data or []), *(later.extra_training_data or [])]
    both = earlier.replace(**given).replace(
        runs=list(runs.values()),
        extra_training_data=list(dict.fromkeys(extra_data)) or None,
        # A trial was made even if its winner's runs are now replaced.
        search=joined_searches([earlier, later]),
        members=later.members,
    )
    _log_new_warnings(both, later, catalogue)
    return both


def _log_new_warnings(both: Submission, later: Submission, catalogue: Catalogue) -> None:
    """Those of the earlier runs, and those that only the two together show."""
    logged = {(warning.run_key, warning.kind) for warning in find_warnings(later, catalogue)}
    found = find_warnings(both, catalogue)
    new = [warning for warning in found if (warning.run_key, warning.kind) not in logged]
    for sentence in sentences_about(both.name, new):
        log.warning("%s", sentence)


def _have_same_answers(first: Run, second: Run) -> bool:
    return (
        first.predictions == second.predictions
        and first.ids == second.ids
        and first.upstream == second.upstream
    )


def _refuse_mixed_recipes(kept: Sequence[Run], added: Sequence[Run]) -> None:
    """A cell's runs are averaged as seeds of one model, which they are only with one recipe."""
    kept_by_cell = runs_by_cell(kept)
    for cell, added_runs in runs_by_cell(added).items():
        for old in _distinct_recipes(kept_by_cell.get(cell, [])):
            for new in _distinct_recipes(added_runs):
                _require_same_recipe(old, new, f"{cell.task} {cell.split}")


def _require_same_recipe(old: dict[str, Any], new: dict[str, Any], where: str) -> None:
    differing = [name for name in old if name in new and old[name] != new[name]]
    if differing:
        name = differing[0]
        raise HarnessError(
            f"The entry's runs on {where} have another recipe: {quoted(name)} is "
            f"{quoted(old[name])} there, and {quoted(new[name])} here. They would be averaged as "
            "seeds of one model. Choose another --name, or replace the entry with --force and no "
            "--add."
        )
    if old.keys() != new.keys():
        log.warning(
            "Only some of the runs on %s record their recipe. All are averaged as seeds of one "
            "model, so check that they were made alike.",
            where,
        )


def _distinct_recipes(runs: Sequence[Run]) -> list[dict[str, Any]]:
    recipes = []
    for run in runs:
        recipe = settings_of(run)
        if recipe not in recipes:
            recipes.append(recipe)
    return recipes
