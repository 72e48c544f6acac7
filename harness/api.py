"""The Python API. `harness` offers these names, and imports them when they are first used."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.analysis.mistakes import MISTAKE_COLUMNS, find_mistakes
from harness.analysis.slices import score_slices
from harness.data.catalogue import Catalogue
from harness.data.columns import Columns
from harness.data.loaded import LoadedTask
from harness.data.tables import column_key
from harness.errors import HarnessError, quoted, suggest
from harness.files import refuse_overwriting, require_writable_file
from harness.locations import Locations
from harness.models.protocol import Model, ModelOptions
from harness.recipe import Recipe
from harness.runs.evaluation import evaluate_models
from harness.runs.settings import Settings
from harness.submission.bare import Reading
from harness.submission.bare_layout import ID_NAMES
from harness.submission.board import Board
from harness.submission.comparison import Comparisons, compare_submissions
from harness.submission.evaluation import Evaluation, open_chosen_runs, open_reference, scored
from harness.submission.reading import Received, receive, receive_file

if TYPE_CHECKING:
    from harness.analysis.audit import Audit

log = logging.getLogger(__name__)

Reference = str | Path


def evaluate(
    model: Reference | Model,
    task: Reference | Sequence[Reference] = (),
    *,
    train_on: Reference | Sequence[Reference] = (),
    suite: Reference | None = None,
    columns: str | None = None,
    split: str = "test",
    seed: int = 0,
    seeds: int = 1,
    limit: int | None = None,
    name: str | None = None,
    output: Reference | None = None,
    save_model: Reference | None = None,
    swap_check: bool = False,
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
        swap_check=swap_check,
        force=force,
        output=_path(output),
        save_model=_path(save_model),
        about={"name": name} if name else {},
    )
    how = ModelOptions(**{key: value for key, value in options.items() if key not in recipe})
    (evaluation,) = evaluate_models(
        [model], how, settings, _catalogue(data_dir, cache_dir, columns)
    )
    for failure in evaluation.failures:
        log.warning("%s", failure)
    return evaluation


def score(
    predictions: Any,
    task: Reference | Sequence[Reference] = (),
    *,
    split: str = "test",
    train_on: Reference | Sequence[Reference] | None = None,
    seed: int = 0,
    threshold: float | None = None,
    column: str | None = None,
    first_id: int = 0,
    name: str | None = None,
    output: Reference | None = None,
    columns: str | None = None,
    data_dir: Reference | None = None,
    cache_dir: Reference | None = None,
) -> Evaluation:
    """Score predictions as `harness evaluate --predictions` does.

    `predictions` is a file, labels in the split's order (a list, an array or a tensor), a mapping
    or a pandas Series from pairs' ids to labels, or a DataFrame. Probabilities need `threshold`.
    `train_on` is the task itself by default, and `[]` for none. `output` writes a submission.
    """
    catalogue = _catalogue(data_dir, cache_dir, columns)
    reading = Reading(
        tasks=_several(task),
        split=split,
        train_on=None if train_on is None else _several(train_on),
        seed=seed,
        threshold=threshold,
        column=column,
        first_id=first_id,
    )
    received = _received(predictions, reading, catalogue)
    submission = open_chosen_runs(received, reading, catalogue, {"name": name} if name else None)
    if output:
        refuse_overwriting(Path(received.source), Path(output))
        require_writable_file(Path(output))
        submission.write(Path(output))
    return scored(submission, catalogue, _path(output))


def compare(
    a: Any,
    b: Any,
    task: Reference | Sequence[Reference] = (),
    *,
    split: str = "test",
    board: Reference | None = None,
    columns: str | None = None,
    data_dir: Reference | None = None,
    cache_dir: Reference | None = None,
) -> Comparisons:
    """The paired difference, A minus B, in each cell that the two share.

    Each is an `Evaluation`, the name of an entry on the board, or anything that `score` takes.
    """
    known = [side.catalogue for side in (a, b) if isinstance(side, Evaluation)]
    catalogue = known[0] if known else _catalogue(data_dir, cache_dir, columns)
    reading = Reading(tasks=_several(task), split=split)
    first, second = (
        open_reference(side, reading, Board.locate(_path(board)), catalogue)
        if isinstance(side, str | Path)
        else open_chosen_runs(_received(side, reading, catalogue), reading, catalogue)
        for side in (a, b)
    )
    return compare_submissions(first, second, catalogue)


def load_task(
    task: Reference = "bnpc",
    *,
    columns: str | None = None,
    data_dir: Reference | None = None,
    cache_dir: Reference | None = None,
) -> LoadedTask:
    """A task by its name, YAML file, folder or data file. `columns` is "FIRST,SECOND,LABEL"."""
    catalogue = _catalogue(data_dir, cache_dir, columns)
    return LoadedTask(catalogue.one_sample(catalogue.resolve(task).name), catalogue)


def audit(
    task: Reference | Sequence[Reference],
    *,
    lemmas: str | None = None,
    columns: str | None = None,
    data_dir: Reference | None = None,
    cache_dir: Reference | None = None,
) -> "Audit":
    """Check tasks or suites for repeats, leaks and shortcuts, as `harness audit` does."""
    from harness.analysis import audit as auditing

    return auditing.audit(_several(task), _catalogue(data_dir, cache_dir, columns), lemmas)


def slices(evaluation: Evaluation, *, lemmas: str | None = None) -> Any:
    """A DataFrame of the scores on each part of the split, as --slices prints them."""
    import pandas

    return pandas.DataFrame(score_slices(evaluation.submission.runs, evaluation.catalogue, lemmas))


def mistakes(evaluation: Evaluation) -> Any:
    """A DataFrame of the pairs that were got wrong, the most confident first."""
    import pandas

    found = find_mistakes(evaluation.submission.runs, evaluation.catalogue)
    return pandas.DataFrame(found, columns=MISTAKE_COLUMNS)


def _received(predictions: Any, reading: Reading, catalogue: Catalogue) -> Received:
    """Objects are read as their JSON would be, so that they get every check that a file gets."""
    if isinstance(predictions, str | Path):
        return receive_file(Path(predictions), reading, catalogue)
    if isinstance(predictions, Evaluation):
        return Received(predictions.submission.name, predictions.submission.to_document())
    if hasattr(predictions, "to_dict"):
        # A pandas object's index says which pair a row is for, however it has been sorted.
        is_table = hasattr(predictions, "columns")
        if is_table and not ID_NAMES & {column_key(str(name)) for name in predictions.columns}:
            predictions = predictions.rename_axis("index").reset_index()
        elif not is_table:
            predictions = predictions.rename("prediction").rename_axis("index").reset_index()
        predictions = predictions.to_dict("records")
    if isinstance(predictions, Mapping):
        predictions = {str(key): value for key, value in predictions.items()}
    return receive(
        json.dumps(predictions, default=_plain).encode(), "predictions", reading, catalogue
    )


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, Set):
        return list(value)
    raise HarnessError(f"{quoted(value)} is not a label. Give a list with 0 or 1 for each pair.")


def _catalogue(
    data_dir: Reference | None, cache_dir: Reference | None, columns: str | None
) -> Catalogue:
    return Catalogue(
        Locations.resolve(_path(data_dir), _path(cache_dir)), Columns.from_option(columns)
    )


def _several(references: Reference | Sequence[Reference]) -> Sequence[Reference]:
    return [references] if isinstance(references, str | Path) else references


def _path(reference: Reference | None) -> Path | None:
    return None if reference is None else Path(reference)
