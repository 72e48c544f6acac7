"""`harness predict`: labelling pairs that have no gold labels."""

import atexit
import json
import logging
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import regex

from harness import config
from harness.config import ClusterOptions, Config, DecisionOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.outputs import check_outputs
from harness.data.pair_file import BATCH_PAIRS, PairBatch, PairFile
from harness.data.split import Pair
from harness.display import Tabular
from harness.errors import HarnessError, UsageError, quoted
from harness.files import require_writable_folder, write_failure
from harness.formats.tables import batched
from harness.formats.writing import delimited_lines, require_writable_table, write_table
from harness.keywords import takes
from harness.locations import Locations
from harness.models.protocol import Model, Predictions
from harness.models.registry import resolve_model
from harness.options import Reference, References, optional_path
from harness.progress import progress_bar
from harness.runs.execute import Work, checked_predictions, fit, predict_waiting, probe_for_scores
from harness.runs.plan import DEFAULT_TASK, Experiment, Plan, configure, plan
from harness.runs.store import Store
from harness.runs.training import Training, load_training
from harness.runs.unused_flags import refuse_unused_flags
from harness.scoring.decisions import Decision

log = logging.getLogger(__name__)


COLUMNS = ("index", "sentence1", "sentence2", "prediction", "probability", "score")
Labelled = tuple[PairBatch, Predictions]


_BANGLA = regex.compile(r"\p{Bengali}")

_PAIRS_REMEDY = "Give a file, or a list such as [('first sentence', 'second sentence')]."


class LabelledPairs(Tabular):
    """`pairs`, `predictions` and `records()` load all of it. The other methods don't."""

    def __init__(self, batches: Iterable[Labelled], own_columns: Sequence[str] = ()) -> None:
        self._own_columns = list(own_columns)
        self._filled: set[str] = set()
        # Where each batch's line starts.
        self._starts: list[int] = []
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - It lives as long as this object.
        weakref.finalize(self, self._file.close)
        for batch, predictions in batches:
            self._add(batch, predictions)

    def __reduce__(self) -> tuple[Any, ...]:
        """An open file can't be pickled or copied, and its contents can."""
        return LabelledPairs, (list(self._batches()), self._own_columns)

    @cached_property
    def pairs(self) -> list[Pair]:
        pairs: list[Pair] = []
        for batch, _ in self._batches():
            pairs += batch.pairs
        return pairs

    @cached_property
    def predictions(self) -> Predictions:
        """With the details of the first batch."""
        parts = [predictions for _, predictions in self._batches()]
        labels: list[int] = []
        probabilities: list[float] = []
        scores: list[float] = []
        for part in parts:
            labels += part.labels
            probabilities += part.probabilities or []
            scores += part.scores or []
        return Predictions(
            labels,
            probabilities if len(probabilities) == len(labels) else None,
            parts[0].details,
            scores if len(scores) == len(labels) else None,
        )

    @property
    def columns(self) -> list[str]:
        unfilled = {"probability", "score"} - self._filled
        return [name for name in COLUMNS if name not in unfilled] + self._own_columns

    def records(self) -> list[dict[str, Any]]:
        return list(self.each_record())

    def each_record(self) -> Iterator[dict[str, Any]]:
        columns = self.columns
        return (dict(zip(columns, row, strict=True)) for row in self._rows())

    def to_tsv(self) -> str:
        return "".join(self.tsv_lines())

    def tsv_lines(self) -> Iterator[str]:
        return delimited_lines(self.columns, self._rows(), "\t")

    def write(self, path: Path) -> None:
        write_table(path, self.columns, self._rows())

    def _add(self, batch: PairBatch, predictions: Predictions) -> None:
        if predictions.probabilities is not None:
            self._filled.add("probability")
        if predictions.pair_scores is not None:
            self._filled.add("score")
        try:
            self._starts.append(self._file.tell())
            self._file.write(json.dumps([*batch, vars(predictions)]).encode() + b"\n")
            self._file.flush()
        except OSError as error:
            raise write_failure(Path(tempfile.gettempdir()), error) from error

    def _batches(self) -> Iterator[Labelled]:
        for start in self._starts:
            self._file.seek(start)
            pairs, own_cells, predictions = json.loads(self._file.readline())
            yield PairBatch(list(map(tuple, pairs)), own_cells), Predictions(**predictions)

    def _rows(self) -> Iterator[list[object]]:
        index = 0
        for batch, predictions in self._batches():
            # An API can give probabilities for one batch, and none for the next.
            blank = [None] * len(batch.pairs)
            figures: list[Sequence[object]] = [predictions.labels]
            if "probability" in self._filled:
                figures.append(predictions.probabilities or blank)
            if "score" in self._filled:
                figures.append(predictions.pair_scores or blank)
            for pair, own_cells, *answers in zip(*batch, *figures, strict=True):
                yield [index, *pair, *answers, *own_cells]
                index += 1


def labelling_plan(experiment: Experiment, sample: Sequence[Pair], catalogue: Catalogue) -> Plan:
    """Nothing is trained on unasked: a corpus's licence passes to what learns from it."""
    model, tasks = experiment.model, experiment.config.train_on
    if model.family.has_verdict and not model.shots and not tasks:
        model = model.without_threshold()
    needs_data = model.family.learns_from or model.decide.is_asked
    is_bangla = 2 * sum(bool(_BANGLA.search("".join(pair))) for pair in sample) > len(sample)
    if needs_data and not tasks:
        suited = f"{DEFAULT_TASK}, which is non-commercial" if is_bangla else "mrpc or qqp-lite"
        raise HarnessError(
            f"{model.name} has to learn from labelled pairs first. Name some with --train-on: "
            f"your own labelled file, or a task such as {suited}. Or give --model a folder that "
            "--save-model wrote."
        )
    if len(tasks) > 1 and not model.family.learns_from:
        raise HarnessError(f"Give one --train-on, for {model.decide.flags} to be fitted on.")
    # A task with several samples has a plan for each, and any one of them will do.
    first = plan(Experiment(model, experiment.config.replace(task=tasks[:1])), catalogue)[0]
    if model.prompt and not tasks and not is_bangla:
        first = replace(first, model=replace(first.model, prompt=model.prompt.in_language("")))
    return replace(first, test_on=first.test_on[:1])


@dataclass(frozen=True)
class Labeller:
    model: Model
    plan: Plan
    decision: Decision | None
    # Those that asked for the decision.
    flags: str

    @classmethod
    def fitted(cls, plan: Plan, threshold: float | None, catalogue: Catalogue) -> "Labeller":
        """A model that learns is trained as `evaluate` would, and shares its stored work."""
        training = load_training(plan, [], Experiment(plan.model, Config()), catalogue)
        work = Work(_usable_store(training, catalogue.locations))
        with work.store.exclusive_unless_read_only():
            model = fit(work.store, is_streaming=True)
            work.finished.update(work.store.finished())
            predict_waiting(model, work)
        decision = work.decision_for(plan.test_on[0])
        if threshold is not None:
            calibration = decision.calibration if decision else None
            return cls(
                model, plan, Decision(calibration=calibration, threshold=threshold), "--threshold"
            )
        if decision and decision.threshold is not None and plan.model.decide.is_asked:
            log.info("Validation puts the threshold at %s.", decision.threshold)
        return cls(model, plan, decision, decision.options.flags if decision else "")

    def label(self, pairs: Sequence[Pair]) -> Predictions:
        if self.decision is None:
            return checked_predictions(self.model, self.plan, pairs)
        probe_for_scores(self.model, self.plan, pairs[0], self.flags)
        predictions = checked_predictions(self.model, self.plan, pairs)
        scored = self.plan.model.with_scores(predictions, self.flags)
        decided = replace(scored, **self.decision.changes_to(scored, labels_field="labels"))
        threshold = self.decision.threshold or 0
        if decided.probabilities is not None and not 0 <= threshold <= 1:
            raise HarnessError(
                f"--threshold is {threshold:g}, and {self.plan.model.id} gives probabilities. Give "
                "one from 0 to 1."
            )
        details = {name: value for name, value in decided.details.items() if name != "threshold"}
        return replace(decided, details={**details, "decision": self.decision.to_json()})


def _usable_store(training: Training, locations: Locations) -> Store:
    """A server's disk is often read-only, and labelling has nothing that must be kept."""
    store = Store.find(training, locations)
    try:
        if not store.folder.exists():
            require_writable_folder(store.folder.parent)
    except HarnessError:
        scratch = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        return Store.find(training, replace(locations, cache_dir=Path(scratch)))
    return store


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

    A model that learns is trained on `train_on`, and a folder from `save_model` needs no
    training. `output` writes a table, with a file's own columns.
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
    refuse_unused_flags([spec], for_model, None, ClusterOptions())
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
