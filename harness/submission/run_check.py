"""Checking one run of a submission against its task and that task's data."""

from collections.abc import Mapping
from typing import Any

from harness.data.catalogue import Catalogue
from harness.data.sources import locate
from harness.data.task import Task
from harness.errors import DataUnavailableError, HarnessError, Message, Problem, quoted, suggest
from harness.submission.format import Run
from harness.submission.lengths import would_fit
from harness.submission.problems import id_faults

# Each has a value for each prediction.
_PARALLEL_LISTS = ("probabilities", "scores", "ids")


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
