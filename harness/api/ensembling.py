"""Combining submissions into one."""

from dataclasses import dataclass, replace
from statistics import fmean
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
from harness.config import DecisionOptions, EnsembleOptions, EntryOptions
from harness.errors import UsageError
from harness.files import digest, require_writable_file
from harness.options import Reference, References, optional_path
from harness.results.evaluation import Evaluation, results_path, scored
from harness.runs.ensemble import combined
from harness.runs.members import as_members
from harness.submission.deciding import decided
from harness.submission.opening import open_submission

_MOST_MEMBERS = 100


@dataclass(frozen=True, repr=False)
class EnsembleEvaluation(Evaluation):
    """What `ensemble` returns."""

    @property
    def members(self) -> list[dict[str, Any]]:
        """Each one's name and weight. Every run has weights of its own, and these are the mean."""
        fits = [run.details["ensemble"] for run in self.submission.runs if run.details]
        members = []
        for place, name in enumerate(self.submission.members or []):
            weight = fmean(fit["weights"][place] for fit in fits)
            members.append({"name": name, "weight": round(weight, 4)})
        return members


@takes(config.ENSEMBLE)
def ensemble(
    members: Entries, task: References = None, *, output: Reference | None = None, **options: Any
) -> EnsembleEvaluation:
    """Combine submissions into one, with weights and a threshold that are fitted on validation.

    Each member is a file, an entry's name or an `Evaluation`. `task` chooses among their runs, or
    gives a task of your own. With `split="validation"`, no test score is computed.
    """
    sources = several_entries(members)
    if not 2 <= len(sources) <= _MOST_MEMBERS:
        raise UsageError(f"An ensemble needs from 2 to {_MOST_MEMBERS} members.")
    catalogue, board = open_catalogue(options, task, sources), locate_board(options)
    reading, submissions = reading_of(options, task), []
    for source in sources:
        report = open_submission(as_source(source), catalogue, reading, find_entry=board.require)
        # The ensemble says the warnings that it inherits. Others could give a test score away.
        submissions.append(replace(report, warnings=[]).accepted())
    path = optional_path(output)
    files = [source.path if isinstance(source, Evaluation) else source for source in sources]
    check_outputs({"--output": path}, [*files, board], catalogue)

    method, split = EnsembleOptions.of(options).method, reading.split
    made = combined(as_members(submissions, catalogue), method, split, catalogue)
    decide = DecisionOptions.of(options)
    made = decided(made.replace(name=decide.name_for(made.name)), decide, catalogue)
    entry = EntryOptions.of(options).also_declaring(made.extra_training_data or [])
    submission = open_submission(made, catalogue, entry=entry).accepted()
    path = path or results_path("ensemble", made.runs[0].task, digest(submission.to_json()))
    require_writable_file(path)
    submission.write(path)
    return EnsembleEvaluation(**vars(scored(submission, catalogue, path)))
