"""`harness ensemble`: from several submissions to one, fitted on validation alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from harness import config
from harness.boards.entries import locate_board
from harness.config import DecisionOptions, EnsembleOptions, EntryOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.outputs import check_outputs
from harness.data.overlap import PairSet
from harness.display import trained_on
from harness.errors import HarnessError, UsageError
from harness.files import digest, require_writable_file
from harness.keywords import takes
from harness.options import Reference, References, optional_path
from harness.results.evaluation import Entries, Evaluation, results_path, scored, several_entries
from harness.runs.decided import decided
from harness.runs.members import MatchedRuns, Member, as_members, match_runs
from harness.scoring.decisions import Combination, expected_best_threshold, log_odds
from harness.scoring.metrics import Floats, rounded_scores, to_maximise
from harness.submission.cells import validation_split
from harness.submission.format import Run, Submission, Validation
from harness.submission.opening import open_submission, reading_of
from harness.submission.settings import joined_searches
from harness.submission.validation import described
from harness.submission.warnings import Kind, RunWarning, stored_warnings, with_warnings

_MOST_MEMBERS = 100

# An entry's name can have 120 characters, and a target or a calibration adds to it.
_LONGEST_NAME = 80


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
        report = open_submission(source, catalogue, reading, find_entry=board.require)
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


@dataclass(frozen=True)
class _Answers:
    """The fields that a run and its validation record have in common."""

    predictions: list[int]
    probabilities: list[float] | None = None
    scores: list[float] | None = None


@dataclass(frozen=True)
class _Fit:
    weights: list[float]
    threshold: float


def combined(
    members: Sequence[Member], method: str, split: str, catalogue: Catalogue
) -> Submission:
    if method == "majority" and len(members) % 2 == 0:
        raise UsageError(
            f"A majority of {len(members)} can tie. Add or drop a member, or use --method vote."
        )
    runs: list[Run] = []
    warnings: list[RunWarning] = []
    for number, matched in enumerate(match_runs(members, split, catalogue)):
        runs.append(_combined_run(matched, members, method, catalogue))
        for kind, message in _inherited_warnings(matched, members).items():
            warnings.append(RunWarning.of(runs[-1], number, kind, message))
    return with_warnings(_described(members, method).replace(runs=runs), warnings)


def _described(members: Sequence[Member], method: str) -> Submission:
    names = [member.name for member in members]
    submissions = [member.submission for member in members]
    name = f"{method} of {' + '.join(names)}"
    if len(name) > _LONGEST_NAME:
        name = f"{method} of {len(names)} models ({digest(names)[:8]})"
    model: dict[str, Any] = {"kind": "ensemble"}
    sizes = [(submission.model or {}).get("parameters", 0) for submission in submissions]
    if all(sizes):
        model["parameters"] = sum(sizes)
    extra_data: list[str] = []
    for submission in submissions:
        extra_data += submission.extra_training_data or []
    return described(
        name=name,
        model=model,
        extra_training_data=list(dict.fromkeys(extra_data)) or None,
        search=joined_searches(submissions),
        members=names,
    )


def _combined_run(
    matched: MatchedRuns, members: Sequence[Member], method: str, catalogue: Catalogue
) -> Run:
    runs, first = matched.runs, matched.runs[0]
    records = _shared_validation(runs, members, catalogue)
    train_on = set().union(*(run.train_on for run in runs))
    if method == "majority":
        answers = _majority(runs)
        on_validation = _majority(records) if records else None
        fit = _Fit([round(1 / len(runs), 4)] * len(runs), threshold=0.5)
    elif records:
        answers, on_validation, fit = _fitted(runs, records, method, catalogue)
        # As for any model whose threshold comes from there.
        train_on.update(records[0].tasks)
    else:
        raise _no_shared_validation(runs, members, catalogue)
    is_one_size = all(
        (run.train_size, set(run.train_on)) == (first.train_size, train_on) for run in runs
    )
    return Run(
        task=first.task,
        split=first.split,
        train_on=sorted(train_on),
        seed=matched.seed,
        task_version=first.task_version,
        fingerprint=first.fingerprint,
        partial=any(run.partial for run in runs),
        train_size=first.train_size if is_one_size else None,
        details={
            "ensemble": {"method": method, "weights": fit.weights},
            "threshold": fit.threshold,
        },
        ids=first.ids,
        validation=records[0].replace(**vars(on_validation)) if on_validation else None,
        **vars(answers),
    )


def _majority(parts: Sequence[Run] | Sequence[Validation]) -> _Answers:
    shares = np.array([part.predictions for part in parts]).mean(axis=0)
    return _Answers((shares > 0.5).astype(int).tolist(), scores=shares.round(4).tolist())


def _fitted(
    runs: Sequence[Run], records: Sequence[Validation], method: str, catalogue: Catalogue
) -> tuple[_Answers, _Answers, _Fit]:
    """The answers on the runs' pairs and on the validation pairs, and what was fitted."""
    gold = validation_split(records[0], catalogue).labels
    if set(gold.tolist()) != {0, 1}:
        raise HarnessError(
            f"The validation split of {trained_on(records[0].tasks)} lacks one of the labels, so "
            "no weights can be fitted on it. Pass --method majority."
        )
    columns = [_columns(run, record, method) for run, record in zip(runs, records, strict=True)]
    scores, validation_scores = (np.stack(side, axis=1) for side in zip(*columns, strict=True))
    combination = Combination.fit(validation_scores, gold)
    on_validation = combination.probabilities(validation_scores)
    metric = to_maximise(catalogue.task(records[0].tasks[0]).metric)
    threshold = expected_best_threshold(on_validation, metric)

    def answers(probabilities: Floats) -> _Answers:
        predictions = (probabilities >= threshold).astype(int).tolist()
        return _Answers(predictions, rounded_scores(probabilities, True, cut=threshold))

    fit = _Fit(combination.weights, threshold)
    return answers(combination.probabilities(scores)), answers(on_validation), fit


def _columns(run: Run, record: Validation, method: str) -> tuple[Floats, Floats]:
    """What one member contributes on the run's pairs, and the same thing on validation."""
    if method == "mean" and run.probabilities and record.probabilities:
        return log_odds(np.array(run.probabilities)), log_odds(np.array(record.probabilities))
    if method == "mean" and run.scores and record.scores:
        return np.array(run.scores, np.float64), np.array(record.scores, np.float64)
    return np.array(run.predictions, np.float64), np.array(record.predictions, np.float64)


def _shared_validation(
    runs: Sequence[Run], members: Sequence[Member], catalogue: Catalogue
) -> list[Validation]:
    """Each member's answers to the same validation pairs. Empty if there are no such pairs."""
    offers = [
        [_without_test_pairs(one, run, catalogue) for one in member.validations_behind(run)]
        for run, member in zip(runs, members, strict=True)
    ]
    for wanted in offers[0]:
        found = []
        for records in offers:
            found += [one for one in records if _pairs_of(one) == _pairs_of(wanted)][:1]
        if len(found) == len(members):
            return found
    return []


def _without_test_pairs(record: Validation, run: Run, catalogue: Catalogue) -> Validation:
    """A member that ran on the data as published has answers for those too."""
    test_pairs = PairSet.of_test_splits([*record.tasks, run.task], catalogue)
    places = test_pairs.ids_of_others(validation_split(record, catalogue).pairs)
    if len(places) == len(record.predictions):
        return record
    by_pair: dict[str, Any] = {
        "ids": record.ids or range(len(record.predictions)),
        "predictions": record.predictions,
        "probabilities": record.probabilities,
        "scores": record.scores,
    }
    kept: dict[str, Any] = {
        name: values and [values[place] for place in places] for name, values in by_pair.items()
    }
    return record.replace(**kept)


def _pairs_of(record: Validation) -> object:
    return list(record.tasks), record.fingerprint, record.ids


def _no_shared_validation(
    runs: Sequence[Run], members: Sequence[Member], catalogue: Catalogue
) -> HarnessError:
    otherwise = "or pass --method majority, which fits nothing."
    sources = []
    for run, member in zip(runs, members, strict=True):
        records = member.validations_behind(run)
        if not records:
            return HarnessError(
                f"{member.name} has no validation scores beside its run on {run.task}, and the "
                f"weights are fitted on those. Evaluate its model with --split validation and then "
                f"on test again, {otherwise}"
            )
        pairs = validation_split(records[0], catalogue)
        sources.append(f"{member.name} has {len(pairs):,} of {trained_on(records[0].tasks)}")
    return HarnessError(
        f"For {runs[0].task}, the members' validation scores are for different pairs: "
        f"{'; '.join(sources)}. Evaluate them with the same --train-on and --limit, {otherwise}"
    )


def _inherited_warnings(matched: MatchedRuns, members: Sequence[Member]) -> dict[Kind, str]:
    """Of each kind, the first member's."""
    messages: dict[Kind, str] = {}
    for run, member in zip(matched.runs, members, strict=True):
        for warning in stored_warnings(run):
            messages.setdefault(warning.kind, f"in the member {member.name}, {warning.message}")
    return messages
