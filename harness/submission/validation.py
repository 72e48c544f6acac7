"""Checking a submission against the schema, the tasks and their data."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from harness.data.catalogue import Catalogue
from harness.data.sources import locate
from harness.data.task import Task
from harness.errors import DataUnavailableError, HarnessError, Message, Problem, quoted, suggest
from harness.records import problems_in
from harness.submission.cells import runs_by_cell
from harness.submission.drafts import Draft
from harness.submission.format import MAX_RUNS, InvalidSubmissionError, Run, Submission, id_faults
from harness.submission.prediction_file import would_fit
from harness.submission.warnings import RunWarning, find_warnings, sentences_about, with_warnings

log = logging.getLogger(__name__)


# Each has a value for each prediction.
_PARALLEL_LISTS = ("probabilities", "scores", "ids")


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


def validate_draft(draft: Draft, catalogue: Catalogue) -> Report:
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
    submission = (parsed or Submission(name="unused")).replace(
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


class RunCheck:
    """Goes as far as the run's sound fields allow, so that one fault hides no other."""

    def __init__(
        self, given: Mapping[str, Any], faulty: set[str], place: str, catalogue: Catalogue
    ) -> None:
        """`given` is the run's JSON, and `faulty` names the fields that break the schema."""
        unusable = {name.partition(".")[0] for name in faulty}
        # A list of wrong values still has a length to check.
        unusable -= {
            name
            for name in ("predictions", "probabilities", "scores")
            if isinstance(given.get(name), list)
        }
        self._fields = {
            name: value
            for name, value in given.items()
            if name not in unusable and value is not None
        }
        self._breaks_schema = bool(faulty)
        self._place = place
        self._catalogue = catalogue
        self.problems: list[Problem] = []
        self.had_data = False
        self.why_unchecked: str | None = None

    def sound_run(self) -> Run | None:
        """The run with its task's version and fingerprint, if nothing is wrong with it."""
        self._check_lists(self._fields)
        # Only its form: it changes no score, so its data is not needed until it is used.
        self._check_lists(self._fields.get("validation", {}), "validation.")
        for name in self._fields.get("train_on", []):
            self._find_task("train_on", name)
        task = self._find_task("task", self._fields["task"]) if "task" in self._fields else None
        if task is None or "split" not in self._fields:
            return None
        self._check_version(task)
        self._check_against_data(task, self._fields["split"])
        if self.problems or self._breaks_schema:
            return None
        return Run.model_validate(self._fields)

    def _fault(self, field: str, message: str) -> None:
        self.problems.append(Problem(f"{self._place}.{field}", message))

    def _check_lists(self, record: dict[str, Any], inside: str = "") -> None:
        """`record` is the run, or a part of it that `inside` names."""
        count = len(record.get("predictions", []))
        if "scores" in record and "probabilities" in record:
            self._fault(f"{inside}scores", "given beside `probabilities`. Keep one of the two.")
        for name in _PARALLEL_LISTS:
            if name in record and len(record[name]) != count:
                message = f"{len(record[name]):,} for {count:,} predictions. Give one for each."
                self._fault(inside + name, message)
        if max(record.get("unanswered") or [-1]) >= count:
            self._fault("unanswered", f"Give places in `predictions`, from 0 to {count - 1}.")

    def _find_task(self, field: str, name: str) -> Task | None:
        try:
            return self._catalogue.one_sample(name)
        except HarnessError as error:
            elsewhere = "List other data under extra_training_data." if field == "train_on" else ""
            self._fault(field, Message.after("", error.message, elsewhere))
            return None

    def _check_version(self, task: Task) -> None:
        version = self._fields.setdefault("task_version", task.version)
        if version != task.version:
            self._fault(
                "task_version",
                f"made for version {version} of {task.name}, which is at version {task.version}. "
                "Predict again on this version, or use the harness release that has that one.",
            )

    def _check_against_data(self, task: Task, split_name: str) -> None:
        title = f"{task.name} {split_name}"
        if split_name not in task.splits:
            self._fault("split", f"{task.name} has no such split. {suggest('', task.splits)}")
            return
        upstream_file = self._upstream_file(task, split_name)
        try:
            split = self._catalogue.split(task.name, split_name)
            if upstream_file:
                locate(task, upstream_file, self._catalogue.locations)
        except DataUnavailableError as error:
            self.why_unchecked = error.message
            self._check_size(task.splits[split_name].pairs, title)
            return
        self.had_data = True
        if self._fields.setdefault("fingerprint", split.fingerprint) != split.fingerprint:
            self._fault(
                "fingerprint",
                f"made on other data than {title}, whose fingerprint is {split.fingerprint}. "
                "Predict again on the task as it is here.",
            )
        self._check_size(len(split), title)

    def _upstream_file(self, task: Task, split_name: str) -> str | None:
        """The published file that holds the run's predictions, if the run names one."""
        name = self._fields.get("upstream")
        if name is None:
            return None
        offered = [key for key, one in task.upstream_predictions.items() if one.split == split_name]
        if name in offered:
            return task.upstream_predictions[name].files[0]
        remedy = suggest(name, offered) if offered else "Give `predictions` instead."
        self._fault(
            "upstream", f"{task.name} {split_name} has no upstream file {quoted(name)}. {remedy}"
        )
        return None

    def _check_size(self, size: int | None, title: str) -> None:
        predictions, ids = self._fields.get("predictions"), self._fields.get("ids")
        if size is None or predictions is None:
            return
        if ids:
            need_all = not self._fields.get("partial")
            if faults := id_faults([int(id_) for id_ in ids], size, need_all):
                self._fault("ids", faults)
        elif len(predictions) != size:
            self._fault(
                "predictions",
                f"{len(predictions):,} predictions, but {title} has {size:,} pairs."
                f"{would_fit(len(predictions), self._catalogue)} Give one for each pair, in the "
                "split's order.",
            )
