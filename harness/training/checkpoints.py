"""What a training keeps on disk, so that it resumes after its last finished round.

`history.json` is written last and names the rounds whose files count, so a kill at any moment
leaves a consistent folder.
"""

import json
from dataclasses import asdict
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch

from harness.errors import HarnessError, first_line
from harness.files import atomic_writer, write_text
from harness.records import refuse_newer_format
from harness.training.optimizer import Optimizer
from harness.training.schedules import Round, TrainingAttempt, best_round

FORMAT = 1


def _frozen_weights(model: Any) -> dict[str, torch.Tensor]:
    """Under LoRA that is nearly all of a model, and none of it needs keeping."""
    parameters = model.named_parameters(remove_duplicate=False)
    return {name: parameter for name, parameter in parameters if not parameter.requires_grad}


def _learnt_weights(model: Any) -> dict[str, torch.Tensor]:
    frozen = _frozen_weights(model)
    return {name: one for name, one in model.state_dict().items() if name not in frozen}


class Checkpoints:
    """The best round's weights, and the latest state of each attempt that may go on."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._history_file = folder / "history.json"
        # Every attempt's rounds, in the order that they were run.
        self.history = self._read_history()
        # Since this process opened the folder.
        self.has_new_steps = False

    def rounds_of(self, attempt: TrainingAttempt) -> list[Round]:
        return [one for one in self.history if one.attempt == attempt]

    def write_weights(self, latest: Round, model: Any) -> None:
        """If they are the best so far. They count once `add` has named their round."""
        if best_round([*self.history, latest]) is latest:
            self._write(self._path("weights", latest), _learnt_weights(model))

    def write_state(self, latest: Round, model: Any, optimizer: Optimizer) -> None:
        state = {"weights": _learnt_weights(model), "moments": optimizer.moments()}
        self._write(self._path("state", latest), state)

    def add(self, latest: Round) -> None:
        rounds = [asdict(one) for one in (*self.history, latest)]
        write_text(self._history_file, json.dumps({"format": FORMAT, "rounds": rounds}, indent=1))
        self.history.append(latest)
        self.has_new_steps |= latest.steps > 0
        latest_rounds = {one.attempt: one for one in self.history}.values()
        self.keep_best_and(*(self._path("state", one) for one in latest_rounds))

    def keep_best_and(self, *others: Path) -> None:
        keep = {self._path("weights", best_round(self.history)), *others}
        for outdated in set(self._folder.glob("*.pt")) - keep:
            outdated.unlink()

    def load_weights(self, best: Round, model: Any) -> None:
        model.load_state_dict(_frozen_weights(model) | self._read(self._path("weights", best)))

    def load_state(self, latest: Round, model: Any, optimizer: Optimizer) -> None:
        state = self._read(self._path("state", latest))
        model.load_state_dict(_frozen_weights(model) | state["weights"])
        optimizer.load_moments(state["moments"])

    def _read_history(self) -> list[Round]:
        if not self._history_file.exists():
            return []
        try:
            stored = json.loads(self._history_file.read_bytes())
            refuse_newer_format(stored, FORMAT, str(self._history_file))
            return [Round(**one) for one in stored["rounds"]]
        except (KeyError, TypeError, ValueError) as error:
            raise self._damaged(self._history_file, error) from error

    def _path(self, kind: str, one: Round) -> Path:
        return self._folder / f"{kind}-{one.encoder}-{one.restarts}-{one.steps}.pt"

    def _write(self, path: Path, state: object) -> None:
        with atomic_writer(path) as stream:
            try:
                torch.save(state, stream)
            except RuntimeError as error:
                # torch buries a full disk's OSError under an error from closing its archive.
                raise error.__context__ or error from None

    def _read(self, path: Path) -> Any:
        try:
            return torch.load(path, map_location="cpu", weights_only=True)
        except (EOFError, OSError, RuntimeError, UnpicklingError) as error:
            raise self._damaged(path, error) from error

    def _damaged(self, path: Path, error: Exception) -> HarnessError:
        return HarnessError(
            f"The saved training state {path} is damaged or missing ({first_line(error)}). "
            "Pass --force to train again from the start."
        )
