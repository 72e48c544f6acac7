"""A scored submission, whether it came from a model that was just run or from a file."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, resolve_suite
from harness.data.task import without_sample
from harness.errors import DataUnavailableError, HarnessError, quoted, some_of
from harness.files import digest, refuse_overwriting, require_writable_file, slug
from harness.submission.bare import Reading
from harness.submission.format import Submission
from harness.submission.matrix import Matrix, score_suite
from harness.submission.reading import Received, receive_file
from harness.submission.scores import Result, score_runs
from harness.submission.validation import validate

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    submission: Submission
    results: Sequence[Result]
    # Where the submission was written.
    path: Path | None = None
    matrix: Matrix | None = None
    # The cells that could not be run, each with the reason.
    failures: Sequence[str] = ()


def scored(
    submission: Submission,
    catalogue: Catalogue,
    path: Path | None = None,
    suite: Suite | None = None,
    split: str = "test",
    failures: Sequence[str] = (),
) -> Evaluation:
    results = score_runs(submission.runs, catalogue, suite.metric if suite else None)
    matrix = score_suite(suite, submission.runs, catalogue, split) if suite else None
    return Evaluation(submission, results, path, matrix, failures)


def results_path(name: str, subject: str, content_digest: str) -> Path:
    """Different evaluations get different names, so none overwrites another's file."""
    return Path("results") / f"{slug(name)}-{slug(subject)}-{content_digest[:8]}.json"


def accept(
    received: Received, catalogue: Catalogue, about: Mapping[str, Any] | None = None
) -> Submission:
    """Validate it, with `about` in place of its own name, authors and so on, and log warnings."""
    report = validate(replace(received, document={**received.document, **(about or {})}), catalogue)
    submission = report.valid_submission()
    for reason in report.unchecked.values():
        raise DataUnavailableError(reason)
    for warning in report.warnings:
        log.warning("%s", warning.message if received.is_bare else warning)
    return submission


def open_submission(
    path: Path, reading: Reading, catalogue: Catalogue, about: Mapping[str, Any] | None = None
) -> Submission:
    return accept(receive_file(path, reading, catalogue), catalogue, about)


def only_chosen_runs(received: Received, reading: Reading, catalogue: Catalogue) -> Received:
    """With --task, a submission's runs on other tasks are left out, and need no data."""
    runs = received.document.get("runs")
    names = {catalogue.resolve(task).name for task in reading.tasks}
    if not names or not isinstance(runs, list):
        return received
    tasks = [str(run.get("task")) if isinstance(run, dict) else "" for run in runs]
    chosen = [run for run, t in zip(runs, tasks, strict=True) if {t, without_sample(t)} & names]
    if not chosen:
        raise HarnessError(
            f"{received.source} has no run on {', '.join(sorted(names))}, only on "
            f"{some_of([quoted(task) for task in dict.fromkeys(tasks)])}. Check --task."
        )
    return replace(received, document={**received.document, "runs": chosen})


def evaluate_file(
    path: Path,
    reading: Reading,
    catalogue: Catalogue,
    about: Mapping[str, Any] | None = None,
    output: Path | None = None,
    suite: str | Path | None = None,
) -> Evaluation:
    """A bare file is also written out as a submission."""
    chosen_suite = resolve_suite(suite, catalogue) if suite else None
    received = only_chosen_runs(receive_file(path, reading, catalogue), reading, catalogue)
    submission = accept(received, catalogue, about)
    if received.is_bare and not output:
        content = digest(submission.to_document())
        output = results_path(submission.name, submission.runs[0].task, content)
    if output:
        refuse_overwriting(path, output)
        require_writable_file(output)
        submission.write(output)
    return scored(submission, catalogue, output, chosen_suite, reading.split)
