"""Checking a submission against the schema, the tasks and their data."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from harness.data.catalogue import Catalogue
from harness.errors import DataUnavailableError, HarnessError, Problem
from harness.records import problems_in
from harness.submission.cells import runs_by_cell
from harness.submission.drafts import Draft
from harness.submission.format import MAX_RUNS, Run, Submission
from harness.submission.problems import InvalidSubmissionError
from harness.submission.run_check import RunCheck
from harness.submission.warning_checks import find_warnings
from harness.submission.warnings import RunWarning, sentences_about, with_warnings

log = logging.getLogger(__name__)


@dataclass
class Report:
    """All that validation found."""

    source: str
    # None if there are problems.
    submission: Submission | None = None
    problems: list[Problem] = field(default_factory=list)
    warnings: list[RunWarning] = field(default_factory=list)
    # The numbers of the runs whose data could not be had, with the reason.
    unchecked: dict[int, str] = field(default_factory=dict)
    from_prediction_file: bool = False
    # Why it could not be read at all.
    error: HarnessError | None = field(default=None, repr=False)

    @classmethod
    def of_unreadable(cls, source: str, error: HarnessError) -> "Report":
        if isinstance(error, InvalidSubmissionError):
            return cls(source, problems=list(error.problems), error=error)
        return cls(source, problems=[Problem("the file", error.message)], error=error)

    @property
    def valid(self) -> bool:
        return not self.problems

    def valid_submission(self) -> Submission:
        """The submission, though some of its runs may be unchecked. Problems are raised."""
        if self.submission is None:
            raise self.error or InvalidSubmissionError(self.source, self.problems)
        return self.submission

    def accepted(self) -> Submission:
        """The submission, fit to be scored: every run was checked. Warnings are logged."""
        submission = self.valid_submission()
        if self.unchecked:
            raise DataUnavailableError(next(iter(self.unchecked.values())))
        for sentence in sentences_about(submission.name, self.warnings):
            log.warning("%s", sentence)
        return submission


def validate(draft: Draft, catalogue: Catalogue) -> Report:
    if len(draft.runs) > MAX_RUNS:
        raise HarnessError(f"{draft.source} is over the limit of {MAX_RUNS:,} runs. Divide it.")
    parsed, faults = Submission.parse(draft.document, draft.source)
    faulty_fields = _faulty_fields(faults)
    report = Report(draft.source, from_prediction_file=draft.from_prediction_file)
    report.problems += [*draft.problems, *faults]
    sound_runs: dict[str, Run] = {}
    keys_without_data = set()
    for number, fields in enumerate(draft.runs):
        if not isinstance(fields, dict):
            continue
        place = f"runs[{number}]"
        check = RunCheck(fields, faulty_fields.get(place, set()), place, catalogue)
        run = check.sound_run()
        report.problems += check.problems
        if check.why_unchecked:
            report.unchecked[number] = check.why_unchecked
        if run:
            sound_runs[place] = run
        if run and not check.had_data:
            keys_without_data.add(run.key)
    report.problems += _conflicts(sound_runs)

    # Sound runs get their warnings beside the others' problems, but faulty fields can't be read.
    submission = (parsed or Submission(name="unread")).replace(
        runs=list(sound_runs.values()), scores=None
    )
    warnings = find_warnings(submission, catalogue, lambda run: run.key not in keys_without_data)
    places = {run.key: place for place, run in sound_runs.items()}
    report.warnings = [replace(warning, place=places[warning.run_key]) for warning in warnings]
    if report.valid:
        report.submission = with_warnings(submission, warnings)
    return report


def described(**description: Any) -> Submission:
    """With its name, links and so on, which can be checked before it has any runs."""
    try:
        return Submission(**description)
    except ValidationError as error:
        problems = problems_in(error, Submission)
        raise InvalidSubmissionError("The entry's description", problems) from None


def _faulty_fields(faults: Sequence[Problem]) -> dict[str, set[str]]:
    """A fault at runs[2].train_on[0] gives {"runs[2]": {"train_on"}}."""
    faulty: dict[str, set[str]] = {}
    for fault in faults:
        run, _, inside = fault.place.partition(".")
        faulty.setdefault(run, set()).add(inside.partition("[")[0])
    return faulty


def _conflicts(runs: Mapping[str, Run]) -> Iterator[Problem]:
    """What is wrong between runs, which are given by their places."""
    first_places: dict[object, str] = {}
    for place, run in runs.items():
        first = first_places.setdefault(run.key, place)
        if first != place:
            yield Problem(place, f"repeats {first}. Remove one, or give each its own seed.")
    for cell, members in runs_by_cell(list(runs.values())).items():
        if not _cover_the_same_pairs(members):
            message = "cover different pairs, so they can't be averaged. Keep those of one sample."
            yield Problem(f"the runs on {cell.task} {cell.split}", message)


def _cover_the_same_pairs(runs: Sequence[Run]) -> bool:
    # An empty set stands for the whole split.
    covered: dict[str, set[int]] = {}
    for run in runs:
        ids = set(run.ids) if run.partial and run.ids else set()
        if covered.setdefault(run.task, ids) != ids:
            return False
    return True
