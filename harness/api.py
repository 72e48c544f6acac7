"""The Python API. `harness` offers these names, and imports them when they are first used."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from harness.data.catalogue import Catalogue
from harness.errors import HarnessError, suggest
from harness.locations import Locations
from harness.models.protocol import Model, ModelOptions
from harness.recipe import Recipe
from harness.runs.evaluation import evaluate_models
from harness.runs.settings import Settings
from harness.submission.evaluation import Evaluation

Reference = str | Path


def evaluate(
    model: Reference | Model,
    task: Reference | Sequence[Reference] = (),
    *,
    train_on: Reference | Sequence[Reference] = (),
    suite: Reference | None = None,
    split: str = "test",
    seed: int = 0,
    seeds: int = 1,
    limit: int | None = None,
    name: str | None = None,
    output: Reference | None = None,
    save_model: Reference | None = None,
    force: bool = False,
    data_dir: Reference | None = None,
    cache_dir: Reference | None = None,
    **options: Any,
) -> Evaluation:
    """Run and score a model as `harness evaluate --model` does, and write its submission.

    `model` is anything that --model takes, or an object with `predict(pairs)` and, if it learns,
    `fit(train, validation)`. `options` are the command's recipe and model flags, such as
    `epochs=3` or `mode="few-shot"`. Bad input raises `HarnessError`.
    """
    recipe, model_options = ({f.name for f in fields(record)} for record in (Recipe, ModelOptions))
    for unknown in options.keys() - recipe - model_options:
        raise HarnessError(
            f"There is no option '{unknown}'. {suggest(unknown, recipe | model_options)}"
        )
    settings = Settings(
        tasks=_several(task),
        train_on=_several(train_on),
        suite=suite,
        split=split,
        seeds=range(seed, seed + seeds),
        recipe={key: value for key, value in options.items() if key in recipe},
        limit=limit,
        force=force,
        output=_path(output),
        save_model=_path(save_model),
        about={"name": name} if name else {},
    )
    how = ModelOptions(**{key: value for key, value in options.items() if key not in recipe})
    catalogue = Catalogue(Locations.resolve(_path(data_dir), _path(cache_dir)))
    return evaluate_models([model], how, settings, catalogue)[0]


def _several(references: Reference | Sequence[Reference]) -> Sequence[Reference]:
    return [references] if isinstance(references, str | Path) else references


def _path(reference: Reference | None) -> Path | None:
    return None if reference is None else Path(reference)
