"""An ensemble's members: their names, and which of their runs are combined with which."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from harness.data.catalogue import Catalogue
from harness.display import trained_on
from harness.errors import HarnessError, some_of
from harness.submission.cells import gold_and_predicted, validation_split
from harness.submission.format import Run, Submission, Validation
from harness.submission.settings import named_by_differences, settings_of

log = logging.getLogger(__name__)

_LONGEST_NAME = 290

_Training = tuple[str, ...]


@dataclass(frozen=True)
class MatchedRuns:
    """A run of each member, in the members' order, on the same pairs."""

    runs: Sequence[Run]
    # The ensemble's own, which is that of the first member with several.
    seed: int


@dataclass(frozen=True)
class Member:
    name: str
    # Each of its runs holds its own predictions, in the order of the pairs' ids.
    submission: Submission

    def runs_on(self, split: str, catalogue: Catalogue) -> list[Run]:
        """On validation, also those that its other runs' validation scores amount to."""
        runs = {run.key: run for run in self.submission.runs if run.split == split}
        if split == "validation":
            for run in self.submission.runs:
                for one in _validation_runs(run, catalogue):
                    runs.setdefault(one.key, one)
        return list(runs.values())

    def validations_behind(self, run: Run) -> list[Validation]:
        """All that the model which made this run gave validation pairs; the run's own first."""
        found = []
        for other in (run, *self.submission.runs):
            if (_training(other), other.seed) != (_training(run), run.seed):
                continue
            if other.validation:
                found.append(other.validation)
            if other.split == "validation":
                found.append(_as_validation(other))
        return found


def as_members(submissions: Sequence[Submission], catalogue: Catalogue) -> list[Member]:
    members: list[Member] = []
    for name, submission in zip(_names(submissions), submissions, strict=True):
        runs = [_in_id_order(run, catalogue) for run in submission.runs]
        if any(member.submission.runs == runs for member in members):
            raise HarnessError(f"{submission.name} is given twice. Give each member once.")
        members.append(Member(name, submission.replace(runs=runs)))
    return members


def _names(submissions: Sequence[Submission]) -> list[str]:
    """Namesakes are told apart by their settings, or failing that by their places."""
    names = []
    for place, submission in enumerate(submissions, 1):
        namesakes = [other for other in submissions if other.name == submission.name]
        if len(namesakes) == 1:
            names.append(submission.name)
            continue
        runs = [one.runs[0] for one in (submission, *namesakes)]
        all_settings = [{**settings_of(run), "seed": run.seed} for run in runs]
        own, *all_words = named_by_differences(all_settings)
        words = own if all_words.count(own) == 1 else f"member {place}"
        names.append(f"{submission.name} ({words})"[:_LONGEST_NAME])
    return names


def _in_id_order(run: Run, catalogue: Catalogue) -> Run:
    # Scoring an unanswered pair as wrong takes its gold label, which no vote may depend on.
    _, predicted = gold_and_predicted(run.replace(unanswered=None), catalogue)
    unanswered = set(run.unanswered or ())
    order = np.argsort(run.ids).tolist() if run.ids else range(len(predicted))
    is_whole = len(predicted) == len(catalogue.split(run.task, run.split))
    return run.replace(
        ids=None if is_whole else sorted(run.ids or []),
        predictions=predicted.tolist(),
        unanswered=[new for new, old in enumerate(order) if old in unanswered] or None,
        upstream=None,
        probabilities=_taken(run.probabilities, order),
        scores=_taken(run.scores, order),
    )


def _taken(values: Sequence[float] | None, positions: Sequence[int]) -> list[float] | None:
    return None if values is None else [values[position] for position in positions]


def _as_validation(run: Run) -> Validation:
    assert run.fingerprint and run.predictions
    lists = run.model_dump(include={"predictions", "ids", "probabilities", "scores"})
    return Validation(tasks=[run.task], fingerprint=run.fingerprint, **lists)


def _validation_runs(run: Run, catalogue: Catalogue) -> Iterator[Run]:
    """One for each task of its validation scores. They hold nothing of the run's own split."""
    record, start = run.validation, 0
    # A sample of joined splits is no task's own sample, so it could be compared with nothing.
    if record is None or (record.ids and len(record.tasks) > 1):
        return
    validation_split(record, catalogue)  # Refuses a record of other data.
    for task in record.tasks:
        split = catalogue.split(task, "validation")
        positions = range(start, start + len(record.ids or split))
        yield Run(
            task=task,
            split="validation",
            train_on=run.train_on,
            seed=run.seed,
            task_version=catalogue.task(task).version,
            fingerprint=split.fingerprint,
            partial=run.partial,
            train_size=run.train_size,
            ids=record.ids,
            predictions=record.predictions[positions.start : positions.stop],
            probabilities=_taken(record.probabilities, positions),
            scores=_taken(record.scores, positions),
            validation=record,
        )
        start = positions.stop


def match_runs(members: Sequence[Member], split: str, catalogue: Catalogue) -> list[MatchedRuns]:
    """One for each task, training and seed that all the members have a run for."""
    runs_of = [member.runs_on(split, catalogue) for member in members]
    tasks_of = [list(dict.fromkeys(run.task for run in runs)) for runs in runs_of]
    shared = [task for task in tasks_of[0] if all(task in tasks for tasks in tasks_of)]
    if not shared:
        raise HarnessError(
            f"The members have no task in common on {split}: {_listed(members, tasks_of)}. "
            f"Evaluate each of them on one task, with --split {split}."
        )
    if left_out := sorted(set().union(*tasks_of).difference(shared)):
        log.warning("Not every member has a run on %s, so that is left out.", some_of(left_out))
    found = []
    for task in shared:
        by_training = [_by_training(runs, task) for runs in runs_of]
        for seeds_of in _matching_trainings(members, by_training, task):
            found += _matching_seeds(seeds_of, task)
    for matched in found:
        _require_same_pairs(matched, members)
    return found


def _listed(members: Sequence[Member], things_of: Sequence[Sequence[str]]) -> str:
    parts = zip(members, things_of, strict=True)
    return "; ".join(f"{member.name} has {some_of(things) or 'none'}" for member, things in parts)


def _training(run: Run) -> _Training:
    return tuple(sorted(run.train_on))


def _by_training(runs: Sequence[Run], task: str) -> dict[_Training, list[Run]]:
    by_training: dict[_Training, list[Run]] = {}
    for run in sorted(runs, key=lambda run: run.seed):
        if run.task == task:
            by_training.setdefault(_training(run), []).append(run)
    return by_training


def _matching_trainings(
    members: Sequence[Member], by_training: Sequence[dict[_Training, list[Run]]], task: str
) -> Iterator[list[list[Run]]]:
    """Each member's seeds, for each training. A member that learnt nothing goes with any."""
    if all(len(trainings) == 1 for trainings in by_training):
        yield [next(iter(trainings.values())) for trainings in by_training]
        return
    trained = [trainings for trainings in by_training if list(trainings) != [()]]
    shared = [one for one in trained[0] if all(one in trainings for trainings in trained)]
    if not shared:
        in_words = [list(map(trained_on, trainings)) for trainings in by_training]
        raise HarnessError(
            f"On {task}, the members share no training data: {_listed(members, in_words)}. "
            "Evaluate them with the same --train-on."
        )
    for training in shared:
        yield [trainings.get(training) or trainings[()] for trainings in by_training]


def _matching_seeds(seeds_of: Sequence[Sequence[Run]], task: str) -> list[MatchedRuns]:
    """First seeds go together, then second ones. A member with one seed goes with each."""
    counts = {len(runs) for runs in seeds_of} - {1}
    if len(counts) > 1:
        log.warning(
            "The members have different numbers of seeds on %s; the first %d of each are used.",
            task,
            min(counts),
        )
    leading = next((runs for runs in seeds_of if len(runs) > 1), seeds_of[0])
    found = []
    for number in range(min(counts, default=1)):
        found.append(
            MatchedRuns([runs[number % len(runs)] for runs in seeds_of], leading[number].seed)
        )
    return found


def _require_same_pairs(matched: MatchedRuns, members: Sequence[Member]) -> None:
    first = matched.runs[0]
    for run, member in zip(matched.runs, members, strict=True):
        if run.ids != first.ids:
            raise HarnessError(
                f"{members[0].name} and {member.name} predict different pairs of {run.task} "
                f"{run.split}. Evaluate them with the same --limit, or with none."
            )
