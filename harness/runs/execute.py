"""Carrying out one training and its predictions, skipping whatever is already stored."""

import logging
import platform
import time
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from harness.data.split import normalize_pairs
from harness.files import slug
from harness.locations import APPLICATION
from harness.models.protocol import Job, Model, Predictions, SaveableModel, TrainableModel
from harness.runs.plan import Target, Training
from harness.runs.store import Store
from harness.submission.format import Run

log = logging.getLogger(__name__)

PROBABILITY_DIGITS = 3


def execute(
    training: Training, runs_folder: Path, force: bool = False, save_model: Path | None = None
) -> list[Run]:
    store = Store(runs_folder / f"{slug(training.model.name)}-{training.key}")
    with store.exclusive():
        if force:
            store.clear()
        done = {
            target.key: found for target in training.targets if (found := store.load(target.key))
        }
        waiting = [target for target in training.targets if target.key not in done]
        if not waiting:
            log.info("Seed %d is already finished; pass --force to run it again.", training.seed)
        if waiting or save_model:
            model = _fit(training, store.folder)
            for target in waiting:
                done[target.key] = _predict(model, training, target)
                store.save(target.key, done[target.key])
            if save_model and isinstance(model, SaveableModel):
                model.save(save_model)
                log.info("Saved the model in %s.", save_model)
    return [_run(training, target, done[target.key]) for target in training.targets]


def _fit(training: Training, folder: Path) -> Model:
    spec, recipe = training.model, training.recipe
    log.info("%s on %s, seed %d.", spec.name, " + ".join(training.train_on), training.seed)
    model = spec.build(
        Job(
            spec.source, spec.revision, spec.options, recipe, training.seed, training.metric, folder
        )
    )
    if isinstance(model, TrainableModel):
        train, validation = training.train, training.validation
        if recipe.normalize:
            train, validation = train.normalized(), validation.normalized()
        model.fit(train, validation)
    return model


def _predict(model: Model, training: Training, target: Target) -> Predictions:
    started = time.perf_counter()
    normalize = training.recipe.normalize
    answer = model.predict(normalize_pairs(target.pairs) if normalize else target.pairs)
    answer = answer if isinstance(answer, Predictions) else Predictions(answer)
    libraries = {"python": platform.python_version(), APPLICATION: version(APPLICATION)}
    details = {
        **answer.details,
        "revision": training.model.revision,
        "normalize": normalize,
        "libraries": {**libraries, **answer.details.get("libraries", {})},
        "prediction_seconds": round(time.perf_counter() - started, 1),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    probabilities = answer.probabilities
    if probabilities is not None:
        probabilities = [round(float(value), PROBABILITY_DIGITS) for value in probabilities]
    return Predictions([int(label) for label in answer.labels], probabilities, details)


def _run(training: Training, target: Target, predictions: Predictions) -> Run:
    return Run(
        task=target.task,
        split=target.split,
        train_on=training.train_on,
        seed=training.seed,
        task_version=target.task_version,
        fingerprint=target.fingerprint,
        partial=training.sampled or target.ids is not None,
        details=predictions.details,
        ids=target.ids,
        predictions=predictions.labels,
        probabilities=predictions.probabilities,
    )
