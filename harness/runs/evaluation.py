"""The main job: from a model's name to a scored submission on disk."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.data.catalogue import Catalogue
from harness.errors import HarnessError
from harness.files import digest, require_writable_file, require_writable_folder, slug, write_text
from harness.models.registry import ModelSpec
from harness.runs.execute import execute
from harness.runs.plan import Training, plan
from harness.runs.settings import Settings
from harness.submission.format import Run, Submission, to_json
from harness.submission.scores import Result, score_submission

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    submission: Submission
    results: Sequence[Result]
    path: Path | None


def evaluate_model(model: ModelSpec, settings: Settings, catalogue: Catalogue) -> Evaluation:
    trainings = plan(model, settings, catalogue)
    path = settings.output or _default_path(trainings)
    require_writable_file(path)
    model_folders = _model_folders(trainings, settings)
    runs = [
        run
        for training, folder in zip(trainings, model_folders, strict=True)
        for run in execute(training, catalogue.locations.runs, settings.force, folder)
    ]
    submission = Submission(name=model.name, model=_describe(model, runs), runs=runs)
    write_text(path, to_json(submission.to_document()) + "\n")
    return Evaluation(submission, score_submission(submission, catalogue), path)


def _default_path(trainings: Sequence[Training]) -> Path:
    """Different evaluations get different names, so none overwrites another's file."""
    keys = [[training.key, *(t.key for t in training.targets)] for training in trainings]
    first = trainings[0]
    name = f"{slug(first.model.name)}-{slug(first.targets[0].task)}-{digest(keys)[:8]}.json"
    return Path("results") / name


def _model_folders(trainings: Sequence[Training], settings: Settings) -> Sequence[Path | None]:
    root = settings.save_model
    if root is None:
        return [None] * len(trainings)
    folders = [root / f"{slug('-'.join(t.train_on))}-seed-{t.seed}" for t in trainings]
    folders = folders if len(folders) > 1 else [root]
    for folder in folders:
        if (folder / "config.json").exists() and not settings.force:
            raise HarnessError(
                f"{folder} already holds a model. Give --save-model another folder, or pass "
                "--force to train again and replace it."
            )
        require_writable_folder(folder)
    return folders


def _describe(model: ModelSpec, runs: Sequence[Run]) -> dict[str, object]:
    parameters = (runs[0].details or {}).get("parameters")
    known = {"id": model.name, "revision": model.revision, "parameters": parameters}
    return {"kind": model.family.kind, **{key: value for key, value in known.items() if value}}
