"""Carrying out one training and its predictions, skipping whatever is already stored."""

import json
import logging
import platform
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from importlib.metadata import version
from operator import ne
from pathlib import Path
from statistics import fmean

import numpy as np

from harness.data.split import Pair, normalize_pairs
from harness.errors import HarnessError, first_line, quoted
from harness.locations import APPLICATION
from harness.models.protocol import Job, Model, Predictions, TrainableModel, speed
from harness.runs.decided import with_decision
from harness.runs.leaks import LearntPairs
from harness.runs.plan import Plan
from harness.runs.saving import save_model
from harness.runs.store import Store
from harness.runs.training import Target, ValidationSet
from harness.scoring.decisions import Decision, fit_decision
from harness.scoring.metrics import Floats, rounded_scores
from harness.submission.format import Run, Validation

log = logging.getLogger(__name__)


# In stored details only. With them, the swap check can be counted again at another threshold.
SWAPPED_SCORES = "swapped_scores"


@dataclass(frozen=True, eq=False)
class Work:
    """One training to carry out."""

    store: Store
    # Start again, whatever is stored.
    force: bool = False
    save_model: Path | None = None
    # By the targets' keys. They are held here, since another process may clear the store.
    finished: dict[str, Predictions] = field(default_factory=dict)
    # By the validation targets' keys, so that a row of a suite fits one.
    _decisions: dict[str, Decision] = field(default_factory=dict, init=False)

    @property
    def plan(self) -> Plan:
        return self.store.training.plan

    @property
    def waiting(self) -> list[Target]:
        return [target for target in self.store.needed if target.key not in self.finished]

    def take_stored(self) -> bool:
        """Take what the store holds, and say whether that leaves nothing to do."""
        if not self.force:
            self.finished.update(self.store.finished())
        if self.waiting or self.save_model or self.wanted_validation():
            return False
        log.info("%s is already finished; --force runs it again.", self.plan.title)
        return True

    def wanted_validation(self) -> list[Target]:
        """Nobody asked for these, so they are worth no paid request, and no training again."""
        model, training = self.plan.model, self.store.training
        answers = [self.finished[one.key] for one in training.targets if one.key in self.finished]
        if model.factory:
            # One that gives only labels may well be asking an API.
            answers = [one for one in answers if one.pair_scores is not None]
        if model.family.kind == "api" or not answers:
            return []
        by_key = {target.key: target for target in training.validation_targets}
        return [target for key, target in by_key.items() if key not in self.finished]

    def keep(self, target: Target, predictions: Predictions) -> None:
        self.store.save(target, predictions)
        self.finished[target.key] = predictions

    def keep_all(self, by_key: Mapping[str, Predictions]) -> None:
        """What another process predicted for it."""
        training = self.store.training
        for target in (*training.targets, *training.validation_targets):
            if target.key in by_key and target.key not in self.finished:
                self.keep(target, by_key[target.key])

    def decision_for(self, tested: str) -> Decision | None:
        """The one that was asked for, fitted on finished predictions, or else a saved model's."""
        model = self.plan.model
        if not model.decide.is_asked:
            return model.saved.decision
        validation = self.store.training.validation_sets[tested]
        key = validation.target.key
        if key not in self._decisions:
            scored = model.with_scores(self.finished[key], model.decide.flags)
            split = validation.split
            self._decisions[key] = fit_decision(scored, split.labels, split.groups, model.decide)
        return self._decisions[key]


def execute(work: Work) -> None:
    """Afterwards the work and its store hold predictions for each of the training's targets."""
    store = work.store
    if work.take_stored():
        return
    with store.exclusive() if work.waiting else store.exclusive_unless_read_only():
        if work.force:
            store.clear()
        # Another process may have done it while this one waited for the lock.
        if work.take_stored():
            return
        model = fit(store)
        predict_waiting(model, work)
        _try_validation(model, work)
        if work.save_model:
            decision = work.decision_for(work.plan.test_on[0])
            save_model(model, store, decision, work.save_model)


def predict_waiting(model: Model, work: Work) -> None:
    decide = work.plan.model.decide
    for target in work.waiting:
        if decide.is_asked:
            probe_for_scores(model, work.plan, target.pairs[0], decide.flags)
        work.keep(target, checked_predictions(model, work.plan, target.pairs, target.swap_check))


def _try_validation(model: Model, work: Work) -> None:
    for target in work.wanted_validation():
        try:
            work.keep(target, checked_predictions(model, work.plan, target.pairs))
        except Exception as error:  # A user's own model may know no pairs but the test's.
            log.warning("%s keeps no validation scores: %s", work.plan.title, first_line(error))


def fit(store: Store, is_streaming: bool = False) -> Model:
    training = store.training
    plan, spec = training.plan, training.plan.model
    # A model that only labels a user's pairs has nothing to do with its plan's task.
    if plan.train_on or training.targets or training.validation_sets:
        log.info("%s.", plan.title)
    job = Job(
        source=spec.source,
        revision=spec.revision,
        options=spec.options,
        prompt=spec.prompt,
        recipe=plan.recipe,
        seed=plan.seed,
        metric=plan.metric,
        folder=store.folder,
        cache_dir=store.locations.cache_dir,
        is_streaming=is_streaming,
        frozen=spec.frozen,
    )
    model = spec.build(job)
    if plan.train_on and isinstance(model, TrainableModel):
        train, validation = training.train, training.validation
        if plan.recipe.normalize:
            train, validation = train.normalized(), validation.normalized()
        model.fit(train, validation)
    return model


def finished_runs(work: Work) -> list[Run]:
    """After a failure, these may be only some of its runs. A target that can't be met is raised."""
    training, runs = work.store.training, []
    learnt = LearntPairs(training)
    for target in training.targets:
        predictions = work.finished.get(target.key)
        validation = _validation_record(training.validation_sets.get(target.task), work)
        if predictions is None or (work.plan.model.decide.is_asked and validation is None):
            continue
        details = dict(predictions.details)
        swapped_scores = details.pop(SWAPPED_SCORES, None)
        details |= learnt.details_for(target)
        if training.plan.model.family.is_zero_shot:
            details["zero_shot"] = True
        run = Run(
            task=target.task,
            split=target.split,
            train_on=training.plan.train_on,
            seed=training.plan.seed,
            task_version=target.task_version,
            fingerprint=target.fingerprint,
            partial=training.sampled or target.ids is not None,
            train_size=training.train_size,
            details=details,
            ids=target.ids,
            predictions=predictions.labels,
            probabilities=predictions.probabilities,
            scores=predictions.scores,
            validation=validation,
        )
        if decision := work.decision_for(target.task):
            work.plan.model.with_scores(predictions, decision.options.flags)
            run = _decided(run, decision, swapped_scores)
        runs.append(run)
    return runs


def _decided(run: Run, decision: Decision, swapped_scores: Sequence[float] | None) -> Run:
    decided = with_decision(run, decision)
    if swapped_scores is None or decision.threshold is None:
        return decided
    field = "scores" if run.probabilities is None else "probabilities"
    swapped = decision.changes_to(run.replace(**{field: swapped_scores}))["predictions"]
    return decided.noting(
        changed_by_swap=round(fmean(map(ne, swapped, decided.predictions or [])), 6)
    )


def _validation_record(validation: ValidationSet | None, work: Work) -> Validation | None:
    if validation is None or validation.target.key not in work.finished:
        return None
    target, predictions = validation.target, work.finished[validation.target.key]
    return Validation(
        tasks=validation.tasks,
        fingerprint=target.fingerprint,
        predictions=predictions.labels,
        ids=target.ids,
        probabilities=predictions.probabilities,
        scores=predictions.scores,
    )


def checked_predictions(
    model: Model, plan: Plan, pairs: Sequence[Pair], swap_check: bool = False
) -> Predictions:
    """The model's answer, checked, with a record of how it was made."""
    started = time.perf_counter()
    answer = _ask(model, pairs, plan)
    seconds = time.perf_counter() - started
    # A model that had some of the work done already knows its own speed better.
    details = {**speed(len(pairs), seconds), **answer.details}
    if plan.model.revision:
        details["revision"] = plan.model.revision
    libraries = {"python": platform.python_version(), APPLICATION: version(APPLICATION)}
    details |= {
        "normalize": plan.recipe.normalize,
        "libraries": libraries | answer.details.get("libraries", {}),
        "prediction_seconds": round(seconds, 1),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    try:
        json.dumps(details, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise HarnessError(
            f"{plan.model.name} must give plain JSON values as details: {error}."
        ) from error
    if swap_check:
        swapped = _ask(model, [(second, first) for first, second in pairs], plan)
        details["changed_by_swap"] = round(np.not_equal(answer.labels, swapped.labels).mean(), 6)
        details[SWAPPED_SCORES] = swapped.pair_scores
    return replace(answer, details=details)


def probe_for_scores(model: Model, plan: Plan, pair: Pair, flags: str) -> None:
    """An endpoint that gives none is found out by one request, and not after all are paid for."""
    if plan.model.family.kind == "api":
        plan.model.with_scores(_ask(model, [pair], plan), flags)


def _ask(model: Model, pairs: Sequence[Pair], plan: Plan) -> Predictions:
    answer = model.predict(normalize_pairs(pairs) if plan.recipe.normalize else list(pairs))
    if not isinstance(answer, Predictions):
        answer = Predictions(answer)
    count, name = len(pairs), plan.model.name
    checked = Predictions(_checked_labels(answer.labels, count, name), details=answer.details)
    threshold = answer.details.get("threshold")
    cut = threshold if isinstance(threshold, int | float) else None
    if answer.probabilities is not None:
        numbers = _one_number_each(answer.probabilities, count)
        if numbers is None or numbers.min() < 0 or numbers.max() > 1:
            raise HarnessError(
                f"{name} must give each pair one probability from 0 to 1, or give none. Other "
                "numbers go in `scores`."
            )
        cut = 0.5 if cut is None else cut
        return replace(checked, probabilities=rounded_scores(numbers, True, cut))
    if answer.scores is not None:
        numbers = _one_number_each(answer.scores, count)
        if numbers is None:
            raise HarnessError(f"{name} must give each pair one finite score, or give none.")
        return replace(checked, scores=rounded_scores(numbers, False, cut))
    return checked


def _checked_labels(given: Sequence[int], count: int, name: str) -> list[int]:
    """Casting would turn a probability of 0.9 into the label 0, so nothing is cast unchecked."""
    labels = np.asarray(given)
    if labels.shape != (count,):
        raise HarnessError(
            f"{name} returned the shape {labels.shape} for {count} pairs. predict must return a "
            "flat list with a label for each pair."
        )
    if wrong := [label for label in labels.tolist() if label not in (0, 1)]:
        raise HarnessError(
            f"{name} returned {quoted(wrong[0])} as a label. predict must return 1 for a "
            "paraphrase and 0 for none; probabilities go in harness.Predictions."
        )
    return [int(label) for label in labels.tolist()]


def _one_number_each(given: Sequence[float], count: int) -> Floats | None:
    try:
        numbers = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        return None
    return numbers if numbers.shape == (count,) and np.isfinite(numbers).all() else None
