"""Labelling pairs that have no gold labels."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from harness import config
from harness.api.arguments import open_catalogue
from harness.api.keywords import takes
from harness.api.outputs import check_outputs
from harness.config import ClusterOptions, DecisionOptions
from harness.data.catalogue import Catalogue
from harness.data.pair_file import BATCH_PAIRS, PairBatch, PairFile
from harness.data.split import Pair
from harness.errors import HarnessError, UsageError, quoted
from harness.formats.streaming import batched
from harness.formats.writing import require_writable_table
from harness.models.protocol import Model
from harness.models.registry import resolve_model
from harness.options import Reference, References, optional_path
from harness.progress import progress_bar
from harness.runs.labelled_pairs import COLUMNS, Labelled
from harness.runs.labelled_pairs import LabelledPairs as LabelledPairs
from harness.runs.labelling import Labeller, labelling_plan
from harness.runs.plan import Experiment, configure
from harness.runs.unread import check_all_are_read

log = logging.getLogger(__name__)

_PAIRS_REMEDY = "Give a file, or a list such as [('first sentence', 'second sentence')]."


class _Input(NamedTuple):
    batches: Callable[[], Iterator[PairBatch]]
    size: int
    own_columns: list[str]


@takes(config.PREDICT)
def predict(
    model: Reference | Model,
    pairs: Reference | Iterable[Pair],
    *,
    train_on: References = None,
    output: Reference | None = None,
    **options: Any,
) -> LabelledPairs:
    """Label your own pairs: a file of them, or a list of (first, second).

    A model that learns is trained on `train_on`, which for Bangla pairs is bnpc by default. A
    folder from `save_model` needs no training. `output` writes a table, with a file's own columns.
    """
    catalogue, path = open_catalogue(options), optional_path(output)
    (asked, _), threshold = (
        configure(options, catalogue, train_on=train_on),
        options.get("threshold"),
    )
    if threshold is not None and asked.targets:
        raise UsageError("Give either --threshold, or a target to choose one for.")
    given = _open(pairs, catalogue)
    if path:
        require_writable_table(path, given.size)
    spec = resolve_model(model, asked.model_options, DecisionOptions.of(options))
    if threshold is not None:
        spec.require_scores("--threshold")
    # A decision is fitted on --train-on, even for a model that learns nothing.
    for_model = asked.without("train_on") if asked.is_asked else asked
    check_all_are_read([spec], for_model, None, ClusterOptions())
    plan = labelling_plan(Experiment(spec, asked), next(given.batches()).pairs, catalogue)
    inputs = [pairs, model, asked.prompt, spec.options.vectors]
    check_outputs({"--output": path}, inputs, catalogue)
    labeller = Labeller.fitted(plan, threshold, catalogue)
    labelled = LabelledPairs(_label_each(given, labeller), given.own_columns)
    if path:
        labelled.write(path)
        log.info("Wrote %s", path)
    return labelled


def _label_each(given: _Input, labeller: Labeller) -> Iterator[Labelled]:
    with progress_bar(given.size, "Labelling", "pair") as bar:
        for batch in given.batches():
            yield batch, labeller.label(batch.pairs)
            bar.update(len(batch.pairs))


def _open(pairs: Reference | Iterable[Pair], catalogue: Catalogue) -> _Input:
    if isinstance(pairs, str | Path):
        file = PairFile.open(Path(pairs), catalogue.columns, COLUMNS)
        return _Input(file.batches, file.checked_count(), list(file.own.places))
    checked = _checked_pairs(pairs)

    def batches() -> Iterator[PairBatch]:
        return (PairBatch(batch, [[]] * len(batch)) for batch in batched(checked, BATCH_PAIRS))

    return _Input(batches, len(checked), [])


def _checked_pairs(given: Iterable[Pair]) -> list[Pair]:
    pairs = []
    for pair in given if isinstance(given, Iterable) else [given]:
        match pair:
            case (str(first), str(second)):
                pairs.append((first, second))
            case _:
                raise HarnessError(f"{quoted(pair)} is not two sentences. {_PAIRS_REMEDY}")
    if not pairs:
        raise HarnessError(f"There are no pairs to label. {_PAIRS_REMEDY}")
    return pairs
