"""One training's folder in the cache: its finished predictions, and what lets it resume.

Somebody who names a precision, or turns the fast path off, wants to see that very rounding. Such a
run is stored apart, and is never answered by one that was made otherwise.
"""

import json
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from filelock import FileLock, Timeout

from harness.config import Precision
from harness.errors import HarnessError, first_line
from harness.files import digest, remove_unfinished, require_writable_folder, slug, write_text
from harness.locations import Locations
from harness.models.protocol import Predictions
from harness.models.spec import ModelSpec
from harness.records import refuse_newer_format
from harness.runs.training import Target, Training

log = logging.getLogger(__name__)


FORMAT = 1


def uses_device(model: ModelSpec) -> bool:
    return model.family.kind not in ("baseline", "api")


@dataclass(frozen=True)
class Numerics:
    """At their defaults, the fields ask for nothing."""

    precision: str = "auto"
    fast_path: bool = True

    @classmethod
    def asked_of(cls, model: ModelSpec) -> "Numerics":
        if not uses_device(model):
            return cls()
        return cls(model.options.precision, model.options.fast_path)

    @classmethod
    def every(cls) -> Iterator["Numerics"]:
        for fast_path in (True, False):
            for precision in get_args(Precision):
                yield cls(precision, fast_path)

    def is_met_by(self, made: "Numerics") -> bool:
        has_precision = self.precision in ("auto", made.precision)
        return has_precision and (self.fast_path or not made.fast_path)


@dataclass(frozen=True)
class Store:
    training: Training
    locations: Locations
    # What was asked for when the folder was begun.
    numerics: Numerics

    @classmethod
    def find(cls, training: Training, locations: Locations, force: bool = False) -> "Store":
        """The training's own folder, unless only another's finished work can answer it."""
        asked = Numerics.asked_of(training.plan.model)
        own = cls(training, locations, asked)
        if force or own.folder.exists():
            return own
        for numerics in Numerics.every():
            other = cls(training, locations, numerics)
            made = other._numerics_used()
            if made and asked.is_met_by(made):
                # It is carried on as it was begun, so that the folder stays of one kind.
                return replace(other, training=_computing_with(made, training))
        return own

    @property
    def key(self) -> str:
        if self.numerics == Numerics():
            return self.training.key
        return digest([self.training.key, self.numerics.precision, self.numerics.fast_path])

    @property
    def folder(self) -> Path:
        return self.locations.runs / f"{slug(self.training.plan.model.id)}-{self.key}"

    @property
    def needed(self) -> list[Target]:
        """The targets, after the validation pairs if a decision is to be fitted on them."""
        training = self.training
        first = training.validation_targets if training.plan.model.decide.is_asked else []
        return list({target.key: target for target in (*first, *training.targets)}.values())

    def waiting(self) -> list[Target]:
        finished = self.finished()
        return [target for target in self.needed if target.key not in finished]

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        require_writable_folder(self.folder.parent)
        lock = FileLock(f"{self.folder}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.info("Another process is running this same training; waiting for it.")
            lock.acquire()
        try:
            remove_unfinished(self.folder)
            yield
        finally:
            lock.release()

    @contextmanager
    def exclusive_unless_read_only(self) -> Iterator[None]:
        """For using a stored training, which needs no writing. A read-only cache has no locks."""
        if self.folder.exists() and not os.access(self.folder.parent, os.W_OK):
            yield
            return
        with self.exclusive():
            yield

    def clear(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def finished(self) -> dict[str, Predictions]:
        """By the targets' keys. A file is written whole, so reading it needs no lock."""
        found = {}
        for target in (*self.training.validation_targets, *self.training.targets):
            if predictions := _read(self._file(target.key)):
                found[target.key] = predictions
        return found

    def save(self, target: Target, predictions: Predictions) -> None:
        write_text(self._file(target.key), json.dumps({"format": FORMAT, **vars(predictions)}))

    def _file(self, key: str) -> Path:
        return self.folder / f"predictions-{key}.json"

    def _numerics_used(self) -> Numerics | None:
        """With the precision that "auto" came to, if it was one. None if nothing is finished."""
        try:
            files = list(self.folder.glob(self._file("*").name))
        except FileNotFoundError:
            return None  # Another process has just cleared it.
        if not files:
            return None
        if self.numerics.precision != "auto":
            return self.numerics
        precisions: set[str] = set()
        for predictions in filter(None, map(_read, files)):
            details = predictions.details
            # A training may have been resumed on another machine, and predicted on a third.
            for step in (details, *details.get("epochs", [])):
                precisions.add(step.get("precision", "auto"))
        precision = precisions.pop() if len(precisions) == 1 else "auto"
        return replace(self.numerics, precision=precision)


def _computing_with(numerics: Numerics, training: Training) -> Training:
    model = training.plan.model
    options = model.options.replace(precision=numerics.precision, fast_path=numerics.fast_path)
    return training.of_model(replace(model, options=options))


def _read(path: Path) -> Predictions | None:
    """None if it is not there."""
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer_format(stored, FORMAT, str(path))
        return Predictions(
            stored["labels"], stored["probabilities"], stored["details"], stored["scores"]
        )
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (KeyError, TypeError, ValueError) as error:
        raise HarnessError(
            f"The stored run {path} is damaged ({first_line(error)}). Delete that file to "
            "predict again, or pass --force to train again too."
        ) from error
