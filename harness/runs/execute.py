"""Carrying out one training and its predictions, skipping whatever is already stored."""

import json
import logging
import platform
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import numpy as np

from harness.data.split import Pair, normalize_pairs
from harness.errors import HarnessError, quoted
from harness.locations import APPLICATION, Locations
from harness.models.protocol import Job, Model, Predictions, SaveableModel, TrainableModel
from harness.runs.plan import Plan
from harness.runs.store import Store
from harness.runs.training import Target, Training
from harness.submission.format import Run

log = logging.getLogger(__name__)

PROBABILITY_DIGITS = 3


def execute(
    training: Training, locations: Locations, force: bool = False, save_model: Path | None = None
) -> None:
    """Afterwards the training's store holds predictions for each of its targets."""
    store = Store(training, locations)
    with store.exclusive():
        if force:
            store.clear()
        waiting = store.waiting()
        if not waiting:
            log.info("%s is already finished; --force runs it again.", training.plan.title)
        if waiting or save_model:
            model = fit(training, store.folder, locations)
            for target in waiting:
                store.save(target, predict(model, training, target))
            if save_model and isinstance(model, SaveableModel):
                model.save(save_model)
                log.info("Saved the model in %s.", save_model)


def fit(training: Training, folder: Path, locations: Locations) -> Model:
    plan, spec = training.plan, training.plan.model
    log.info("%s.", plan.title)
    job = Job(
        source=spec.source,
        revision=spec.revision,
        options=spec.options,
        prompt=spec.prompt,
        recipe=plan.recipe,
        seed=plan.seed,
        metric=plan.metric,
        folder=folder,
        cache_dir=locations.cache_dir,
    )
    model = spec.build(job)
    if plan.train_on and isinstance(model, TrainableModel):
        train, validation = training.train, training.validation
        if plan.recipe.normalize:
            train, validation = train.normalized(), validation.normalized()
        model.fit(train, validation)
    return model


def predict(model: Model, training: Training, target: Target) -> Predictions:
    started, plan = time.perf_counter(), training.plan
    answer = _ask(model, target.pairs, plan)
    libraries = {"python": platform.python_version(), APPLICATION: version(APPLICATION)}
    details = {
        **answer.details,
        **({"revision": plan.model.revision} if plan.model.revision else {}),
        "normalize": plan.recipe.normalize,
        "libraries": {**libraries, **answer.details.get("libraries", {})},
        "prediction_seconds": round(time.perf_counter() - started, 1),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    try:
        json.dumps(details, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise HarnessError(
            f"{plan.model.name} must give plain JSON values as details: {error}."
        ) from error
    if target.swap_check:
        swapped = _ask(model, [(second, first) for first, second in target.pairs], plan)
        details["changed_by_swap"] = round(np.not_equal(answer.labels, swapped.labels).mean(), 6)
    return replace(answer, details=details)


def _ask(model: Model, pairs: Sequence[Pair], plan: Plan) -> Predictions:
    answer = model.predict(normalize_pairs(pairs) if plan.recipe.normalize else list(pairs))
    answer = answer if isinstance(answer, Predictions) else Predictions(answer)
    return Predictions(*_checked(answer, len(pairs), plan.model.name), answer.details)


def _checked(answer: Predictions, count: int, name: str) -> tuple[list[int], list[float] | None]:
    """Casting would turn a probability of 0.9 into the label 0, so nothing is cast unchecked."""
    labels = np.asarray(answer.labels)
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
    if answer.probabilities is None:
        return labels.astype(int).tolist(), None
    probabilities = np.asarray(answer.probabilities, np.float64)
    if probabilities.shape != (count,) or not ((probabilities >= 0) & (probabilities <= 1)).all():
        raise HarnessError(f"{name} must give each pair one probability from 0 to 1, or give none.")
    return labels.astype(int).tolist(), probabilities.round(PROBABILITY_DIGITS).tolist()


def stored_runs(training: Training, locations: Locations) -> list[Run]:
    """The runs that are finished, which after a failure may be only some."""
    store = Store(training, locations)
    return [
        Run(
            task=target.task,
            split=target.split,
            train_on=training.plan.train_on,
            seed=training.plan.seed,
            task_version=target.task_version,
            fingerprint=target.fingerprint,
            partial=training.sampled or target.ids is not None,
            details=predictions.details,
            ids=target.ids,
            predictions=predictions.labels,
            probabilities=predictions.probabilities,
        )
        for target in training.targets
        if (predictions := store.load(target))
    ]
