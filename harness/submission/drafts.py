"""From a file's bytes to a draft: a submission's JSON that is not validated yet."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from harness.config import SplitName
from harness.data.catalogue import Catalogue
from harness.data.task import without_sample
from harness.errors import HarnessError, Problem, UsageError, quoted, some_of
from harness.files import slug
from harness.formats.documents import MEGABYTE, gunzip, is_gzip, is_zip, read_bytes, unzip
from harness.formats.tables import read_json_object, read_table
from harness.submission.format import Run, Submission
from harness.submission.prediction_file import read_predictions, would_fit

log = logging.getLogger(__name__)


# A pair with its score takes about 10 bytes.
MAX_SUBMISSION_BYTES = 128 * MEGABYTE
_LONGEST_NAME = 120


@dataclass(frozen=True, kw_only=True)
class Reading:
    """All that a prediction file doesn't say for itself, and a submission does."""

    tasks: Sequence[str | Path] = ()
    split: SplitName = "test"
    # None stands for the task itself, the claim that flatters least.
    train_on: Sequence[str | Path] | None = None
    seed: int = 0
    # As in `PredictionFileOptions`.
    column: str | None = None
    threshold: float | None = None
    first_id: int = 0


@dataclass(frozen=True)
class Draft:
    """Any part of the document may be missing, or of the wrong type."""

    # What messages call it: a path, or an upload's name.
    source: str
    document: dict[str, Any]
    from_prediction_file: bool = False
    # What was wrong with the JSON itself.
    problems: Sequence[Problem] = ()

    @property
    def runs(self) -> list[Any]:
        runs = self.document.get("runs")
        return runs if isinstance(runs, list) else []

    @property
    def run_tasks(self) -> list[str]:
        """What each run gives as its task."""
        return [str(run.get("task")) if isinstance(run, dict) else "" for run in self.runs]

    def known_tasks(self, catalogue: Catalogue) -> list[str]:
        """The tasks whose data validation will need."""
        named = {without_sample(task) for task in self.run_tasks}
        return sorted(named.intersection(catalogue.names()))


@dataclass(frozen=True)
class Upload:
    """A file in memory: a submission or a prediction file, either of which may be compressed."""

    name: str
    content: bytes

    @classmethod
    def read(cls, path: Path) -> "Upload":
        return cls(str(path), read_bytes(path, MAX_SUBMISSION_BYTES))

    @cached_property
    def files(self) -> Mapping[str, bytes]:
        """A zip's files by name, or else the one file."""
        content = gunzip(self.content, self.name) if is_gzip(self.content) else self.content
        return unzip(content, self.name)

    @cached_property
    def draft(self) -> Draft | None:
        """The submission that it holds, or None for a prediction file."""
        if len(self.files) != 1:
            return None
        ((name, content),) = self.files.items()
        found = read_json_object(content, name)
        if found is None:
            return None
        document, repeated_keys = found
        if not {"format", "runs"} & {key.lower() for key in document}:
            return None
        problems = [
            Problem(quoted(key), "this JSON key is repeated within one object. Keep one of them.")
            for key in dict.fromkeys(repeated_keys)
        ]
        return Draft(name, document, problems=problems)


def draft_from_predictions(upload: Upload, reading: Reading, catalogue: Catalogue) -> Draft:
    """A run for each task of `reading`. For several tasks, the upload is a zip of a file each."""
    tasks = list(dict.fromkeys(catalogue.resolve(task).name for task in reading.tasks))
    if not tasks:
        raise HarnessError(
            f"{upload.name} is a prediction file, and many splits have the same length. Name its "
            "task with --task, such as --task bnpc."
        )
    runs = []
    for task in tasks:
        is_only_choice = len(tasks) == len(upload.files) == 1
        name = next(iter(upload.files)) if is_only_choice else _file_named_for(task, upload)
        runs.append(_read_run(upload.files[name], name, task, reading, catalogue))
    submission = Submission(name=_default_name(upload, reading), runs=runs)
    return Draft(upload.name, submission.to_json(), from_prediction_file=True)


def _default_name(upload: Upload, reading: Reading) -> str:
    name = f"{PurePath(upload.name).stem} {reading.column or ''}"
    printable = "".join(filter(str.isprintable, name))
    return printable.strip()[:_LONGEST_NAME] or "predictions"


def _file_named_for(task: str, upload: Upload) -> str:
    matches = [name for name in upload.files if slug(PurePath(name).stem) == slug(task)]
    if len(matches) != 1:
        held = some_of([quoted(PurePath(name).name) for name in upload.files])
        raise HarnessError(
            f"{upload.name} holds {held}, and {len(matches) or 'none'} of them are named for "
            f"{task}. Give a zip with one file for each task, named like {slug(task)}.tsv."
        )
    return matches[0]


def _read_run(
    content: bytes, source: str, task: str, reading: Reading, catalogue: Catalogue
) -> Run:
    if is_zip(content) and list(unzip(content, source)) != [source]:
        raise HarnessError(f"{source} is a zip inside a zip. Unpack it first.")
    split = catalogue.split(task, reading.split)
    found = read_predictions(
        read_table(content, source),
        split,
        f"{task} {reading.split}",
        column=reading.column,
        threshold=reading.threshold,
        first_id=reading.first_id,
        hint=lambda count: would_fit(count, catalogue),
    )
    log.info("%s", found.description)
    for warning in found.warnings:
        log.warning("%s", warning)
    if split.recut_on and not found.has_sentences:
        log.warning(
            "The pairs of %s changed, and its splits were cut again on %s. If %s is older, it is "
            "for other pairs, and this score is wrong. Add the sentences to it to have it checked.",
            task,
            split.recut_on,
            source,
        )
    train_on = reading.train_on
    if train_on is None:
        train_on = [catalogue.task(task).subset_of or task]
    return Run(
        task=task,
        split=reading.split,
        train_on=[catalogue.resolve(name).name for name in train_on],
        seed=reading.seed,
        details=None if reading.threshold is None else {"threshold": reading.threshold},
        predictions=found.labels,
        unanswered=found.unanswered or None,
        probabilities=found.probabilities,
        scores=found.scores,
    )


@dataclass(frozen=True)
class Selection:
    """The runs that were asked for. None stands for any."""

    split: str | None = None
    seed: int | None = None
    # Tasks' names.
    train_on: Sequence[str] | None = None

    def chosen_from(self, draft: Draft) -> Draft:
        runs = [run for run in draft.runs if self._has(run)]
        if len(runs) == len(draft.runs):
            return draft
        if not runs:
            raise UsageError(
                f"{draft.source} has no run with {self}, only with {self._stated_by(draft.runs)}. "
                "A submission's runs state their own, and the flag only chooses among them."
            )
        return replace(draft, document=draft.document | {"runs": runs})

    def require_all_of(self, draft: Draft) -> None:
        if others := [run for run in draft.runs if not self._has(run)]:
            raise UsageError(
                f"{draft.source} is a submission, which is taken whole, and it has runs with "
                f"{self._stated_by(others)}. Leave out {self}."
            )

    def __str__(self) -> str:
        return self._as_flags(vars(self))

    def _has(self, run: Any) -> bool:
        if not isinstance(run, dict):
            return True  # Validation reports it.
        has_split = self.split is None or run.get("split") == self.split
        has_seed = self.seed is None or run.get("seed") == self.seed
        return has_split and has_seed and self._has_training(run.get("train_on"))

    def _has_training(self, stated: object) -> bool:
        if self.train_on is None or not isinstance(stated, list):
            return True
        samples = {str(task) for task in stated}
        return set(self.train_on) in (samples, set(map(without_sample, samples)))

    def _stated_by(self, runs: Sequence[Mapping[str, Any]]) -> str:
        return some_of(list(dict.fromkeys(self._as_flags(run) for run in runs)))

    def _as_flags(self, run: Mapping[str, Any]) -> str:
        """Only those that this selection sets."""
        flags = []
        if self.split is not None:
            flags.append(f"--split {run.get('split')}")
        if self.seed is not None:
            flags.append(f"--seed {run.get('seed')}")
        if self.train_on is not None:
            stated = run.get("train_on")
            tasks = stated if isinstance(stated, list) and stated else ["none"]
            flags += [f"--train-on {task}" for task in tasks]
        return " ".join(flags)
