"""A scored submission, whether it came from a model that was just run or from a file."""

import logging
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.data.catalogue import Catalogue
from harness.data.suite import Suite
from harness.data.task import cautions_of
from harness.display import Tabular, trained_on
from harness.errors import HarnessError, quoted
from harness.files import slug
from harness.options import Reference
from harness.results.matrix import Matrix, score_suite, task_scores, views_of
from harness.results.scores import Result, score_runs, with_operating_points
from harness.scoring.metrics import METRICS
from harness.submission.cells import runs_behind, runs_by_cell
from harness.submission.format import Submission
from harness.submission.warnings import (
    RunWarning,
    find_warnings,
    kinds_in_words,
    sentences_about,
    with_warnings,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Swap:
    task: str
    train_on: Sequence[str]
    # The share of answers that change when the two sentences change places.
    changed: float


@dataclass(frozen=True, repr=False)
class Evaluation(Tabular):
    submission: Submission
    results: Sequence[Result]
    # Knows the tasks that it was scored on, also the user's own.
    catalogue: Catalogue
    # Where the submission was written.
    path: Path | None = None
    matrix: Matrix | None = None
    # The cells that could not be run, each with the reason.
    failures: Sequence[str] = ()
    # With --swap-check.
    swaps: Sequence[Swap] = ()
    # The suite that `matrix` is of.
    suite: Suite | None = None

    @property
    def score(self) -> float:
        """The main metric of the only result, or a whole suite's mean."""
        if self.matrix and self.matrix.score is not None:
            return self.matrix.score
        if self.matrix or len(self.results) != 1:
            raise HarnessError(f"There are {len(self.results)} results. Choose from `.results`.")
        return self.results[0].score

    @property
    def task_scores(self) -> dict[str, float | None]:
        """Those that a suite's headline is the mean of, with None for a task that is missing."""
        return task_scores(self.suite, self.matrix) if self.suite and self.matrix else {}

    def training_of(self, result: Result) -> str:
        """In words, with what a saved model had learnt from."""
        runs = runs_behind(result.cell, self.submission.runs, self.catalogue)
        before = runs[0].facts.trained_before if runs else ()
        return trained_on(list(dict.fromkeys([*before, *result.train_on])))

    @property
    def warnings(self) -> list[RunWarning]:
        """What makes any of its runs' scores doubtful."""
        return find_warnings(self.submission, self.catalogue)

    @property
    def cautions(self) -> list[str]:
        """What the files of its suite and tasks say to keep in mind about any score on them."""
        of_tasks = cautions_of(self.catalogue.task(result.task) for result in self.results)
        return [*self.suite.cautions, *of_tasks] if self.suite else of_tasks

    @property
    def next_steps(self) -> list[str]:
        """What the task's file suggests trying next, where there is one task."""
        tasks = {result.task for result in self.results}
        if len(tasks) != 1 or not self.path:
            return []
        steps = self.catalogue.task(tasks.pop()).next_steps
        return [step.replace("{submission}", shlex.quote(str(self.path))) for step in steps]

    def train_size_of(self, result: Result) -> int | None:
        """With --train-size, how many pairs of train the result's runs learnt from."""
        return runs_behind(result.cell, self.submission.runs, self.catalogue)[0].train_size

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "name": self.submission.name,
                "task": result.task,
                "split": result.split,
                "train_on": self.training_of(result),
                **({"train_size": size} if (size := self.train_size_of(result)) else {}),
                "n": result.n,
                "seeds": len(result.seeds),
                "partial": result.partial,
                "metric": result.main_metric,
                "score": result.score,
                "low": result.interval[0],
                "high": result.interval[1],
                "interval_reliable": result.interval_reliable,
                **result.metrics,
                "warnings": ", ".join(kinds_in_words(self._warnings_of(result))),
            }
            for result in self.results
        ]

    def _summary(self) -> Any:
        left_out = list(METRICS) if self.warnings else [*METRICS, "warnings"]
        return self.to_dataframe().drop(columns=left_out, errors="ignore")

    def _warnings_of(self, result: Result) -> list[RunWarning]:
        runs = runs_behind(result.cell, self.submission.runs, self.catalogue)
        return find_warnings(self.submission, self.catalogue, runs=runs)


def scored(
    submission: Submission,
    catalogue: Catalogue,
    path: Path | None = None,
    suite: Suite | None = None,
    split: str = "test",
) -> Evaluation:
    """`path` is the submission's file, which the caller writes."""
    submission = with_operating_points(submission, catalogue)
    warnings = find_warnings(submission, catalogue)
    warned = with_warnings(submission, warnings)
    # One that was handed in got its warnings, and had them logged, when it was validated.
    if warned != submission:
        submission = warned
        for sentence in sentences_about(submission.name, warnings):
            log.warning("%s", sentence)
    results = score_runs(submission.runs, catalogue, suite.metric if suite else None)
    if suite is None:
        return Evaluation(submission, results, catalogue, path)
    suite = _only_view(suite, submission, split)
    matrix = score_suite(suite, submission.runs, catalogue, split)
    return Evaluation(submission, results, catalogue, path, matrix, suite=suite)


def _only_view(suite: Suite, submission: Submission, split: str) -> Suite:
    """The one that the submission's own training makes, where the suite leaves that open."""
    if suite.training != "elsewhere":
        return suite
    views = views_of(suite.replace(train_on=()), runs_by_cell(submission.runs), split)
    if len(views) > 1:
        trainings = ", ".join(trained_on(view.train_on) for view in views)
        raise HarnessError(
            f"{quoted(submission.name)} has several trainings on {suite.name} ({trainings}), and "
            "each has its own score. Choose one with --train-on."
        )
    return views[0] if views else suite


def results_path(name: str, subject: str, content_digest: str) -> Path:
    """Different evaluations get different names, so none overwrites another's file."""
    return Path("results") / f"{slug(name)}-{slug(subject)}-{content_digest[:8]}.json"


# Files, entries' names or evaluations.
Entries = Reference | Evaluation | Sequence[Reference | Evaluation] | None


def several_entries(entries: Entries) -> list[Reference | Evaluation]:
    return [entries] if isinstance(entries, str | Path | Evaluation) else list(entries or [])
