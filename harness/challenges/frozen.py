"""A challenge's frozen tasks: the kit, which attempts are checked against, and the gold labels."""

import json
import logging
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from harness.challenges.freezing import HOST_FOLDER, KIT_FOLDER, PUBLIC_FILE, SUITE_FILE, TEST_FILE
from harness.data import loading
from harness.data.catalogue import KIT_FILE, Catalogue
from harness.data.suite import resolve_suite
from harness.files import digest, file_sha256
from harness.formats.documents import MEGABYTE
from harness.locations import Locations
from harness.scoring.metrics import score
from harness.submission.format import Run

_FEWEST_MEGABYTES, _MOST_MEGABYTES = 4, 32


class FrozenTasks:
    """A single task is held as a suite of one, so that both are scored by the same code."""

    def __init__(self, folder: Path) -> None:
        self.host_folder, self.kit_folder = folder / HOST_FOLDER, folder / KIT_FOLDER
        self.gold = Catalogue(Locations.resolve())
        self.suite = resolve_suite(self.host_folder / SUITE_FILE, self.gold)
        self._public_file = folder / PUBLIC_FILE

    @property
    def checksum(self) -> str:
        """Of the files that a score depends on."""
        files = [
            self._public_file,
            self.host_folder / SUITE_FILE,
            *self._test_files(self.host_folder),
        ]
        return digest([file_sha256(file) for file in [*files, *self._test_files(self.kit_folder)]])

    @cached_property
    def kit(self) -> Catalogue:
        """It knows the tasks as teams do, and can reach no test label."""
        catalogue = Catalogue(Locations.resolve())
        # That the test pairs have no labels is no news here.
        loading.log.addFilter(_is_error)
        try:
            for task_file in self.kit_folder.rglob(KIT_FILE):
                catalogue.split(catalogue.resolve(task_file).name, "test")
        finally:
            loading.log.removeFilter(_is_error)
        return catalogue

    @cached_property
    def upload_megabytes(self) -> int:
        """Room for a file that repeats the sentences beside its predictions, or for many seeds."""
        size = sum(file.stat().st_size for file in self._test_files(self.kit_folder))
        return min(max(math.ceil(4 * size / MEGABYTE), _FEWEST_MEGABYTES), _MOST_MEGABYTES)

    def load(self) -> None:
        """Read now what the first attempt would have to wait for."""
        for task in self.suite.tasks:
            self.kit.split(task, "test")

    def public_score(self, runs: Sequence[Run]) -> float:
        """It reads no private label. It needs no groups either, since it gets no interval."""
        task_scores = []
        for task in self.suite.tasks:
            ids, gold = self._public[task]
            own = [_in_order(run)[ids] for run in runs if run.task == task]
            task_scores.append(fmean(score(self.suite.metric, gold, labels) for labels in own))
        return fmean(task_scores, [self.suite.weight(task) for task in self.suite.tasks])

    def on_private_part(self, runs: Sequence[Run]) -> list[Run]:
        """The runs, cut down to what the ordinary scorer is to count."""
        cut = []
        for run in runs:
            labels, (public_ids, _) = _in_order(run), self._public[run.task]
            ids = np.delete(np.arange(len(labels)), public_ids)
            cell = run.model_dump(include={"task", "split", "train_on", "seed"})
            cut.append(Run(**cell, ids=ids.tolist(), predictions=labels[ids].tolist()))
        return cut

    @cached_property
    def _public(self) -> Mapping[str, NDArray[np.int64]]:
        by_task = json.loads(self._public_file.read_bytes())
        return {task: np.array(ids_and_labels) for task, ids_and_labels in by_task.items()}

    @staticmethod
    def _test_files(folder: Path) -> list[Path]:
        return sorted(folder.rglob(TEST_FILE))


def _in_order(run: Run) -> NDArray[np.int64]:
    labels = np.array(run.predictions, np.int64)
    return labels[np.argsort(run.ids)] if run.ids else labels


def _is_error(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.ERROR
