"""Finding a submission's warnings. Every command and page gets them from `find_warnings`."""

import math
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from weakref import WeakKeyDictionary

import numpy as np

from harness.data.catalogue import Catalogue
from harness.data.split import Split
from harness.data.task import without_sample
from harness.errors import HarnessError
from harness.scoring.metrics import METRICS, Floats, confusion, is_one_class
from harness.submission.at_hand import is_published, quick_split
from harness.submission.cells import Cell, Ints, gold_and_predicted, pair_ids
from harness.submission.format import Run, Submission
from harness.submission.warnings import Kind, RunWarning, stored_warnings
from harness.text.normalization import sentence_key

# A collapsed model often strays on a few pairs.
_ONE_CLASS_SHARE = 0.99
# Where the gold labels are this lopsided, one answer for all is no sign of collapse.
_LOPSIDED_GOLD_SHARE = 0.95
_IMPLAUSIBLE_ACCURACY = 0.99
# Accuracy alone would suspect the majority baseline wherever one label is rare.
_IMPLAUSIBLE_MCC = 0.9
_FEWEST_PAIRS_TO_SUSPECT = 40
# Many corpora repeat a few pairs. Remembering under 1% of them adds under a point of accuracy,
# which is less than a test split of a few thousand pairs can measure.
_LEAST_SHARE_IN_TRAINING = 0.01


class _Unknown(Enum):
    """What a check gives if it lacks what it needs. A stored warning of its kind then stands."""

    UNKNOWN = "unknown"


# A warning's message, or None for a run that passes.
_Finding = str | _Unknown | None


def find_warnings(
    submission: Submission,
    catalogue: Catalogue,
    has_data: Callable[[Run], bool] = lambda run: True,
    stored_counts: Mapping[Cell, Sequence[float]] | None = None,
    runs: Sequence[Run] | None = None,
) -> list[RunWarning]:
    """Recomputed wherever they can be, so that deleting a stored warning hides nothing.

    A run's split is read only if `has_data` allows it. Otherwise the run is judged by its cell's
    confusion counts in `stored_counts`. `runs` chooses some of the submission's runs.
    """
    chosen = {run.key for run in (submission.runs if runs is None else runs)}
    found = []
    for number, run in enumerate(submission.runs):
        if run.key in chosen:
            checks = _Checks(run, submission, catalogue, has_data)
            messages = checks.messages((stored_counts or {}).get(Cell.of(run)))
            found += [RunWarning.of(run, number, kind, text) for kind, text in messages.items()]
    return found


class _Checks:
    def __init__(
        self,
        run: Run,
        submission: Submission,
        catalogue: Catalogue,
        has_data: Callable[[Run], bool],
    ) -> None:
        self._run, self._submission, self._catalogue = run, submission, catalogue
        self._has_data = has_data
        self._stored = stored_warnings(run)
        self._labels = self._gold_and_predicted(run)

    def messages(self, stored_counts: Sequence[float] | None) -> dict[Kind, str]:
        own_counts = self._own_counts()
        counts = own_counts
        if counts is None and stored_counts and sum(stored_counts) > 0:
            counts = np.array(stored_counts, np.float64)
        # A cell's counts are means, which can hide what one of its seeds did.
        passed = _Unknown.UNKNOWN if own_counts is None else None
        findings: dict[Kind, _Finding] = {
            Kind.ONE_CLASS: self._one_class(counts),
            Kind.INVERTED: _inverted(counts) or passed,
            Kind.IMPLAUSIBLY_PERFECT: _implausibly_perfect(counts, self._run.split) or passed,
            Kind.UNPARSED_REPLIES: self._unparsed_replies(),
            Kind.TEST_PAIRS_IN_TRAINING: self._test_pairs_in_training(),
            Kind.CONTRADICTS_WHOLE_RUN: self._contradicts_whole_run(),
        }
        stored = {warning.kind: warning.message for warning in self._stored}
        messages = {}
        for kind, finding in findings.items():
            message = stored.get(kind) if isinstance(finding, _Unknown) else finding
            if self._submission.members:
                # It inherited these from members that are not at hand to be checked again.
                message = message or stored.get(kind)
            if message:
                messages[kind] = message
        return messages

    def _gold_and_predicted(self, run: Run) -> tuple[Ints, Ints] | None:
        if not self._has_data(run):
            return None
        try:
            return gold_and_predicted(run, self._catalogue)
        except HarnessError:
            return None

    def _own_counts(self) -> Floats | None:
        if self._labels is None:
            return None
        gold, predicted = self._labels
        return confusion(gold, predicted) if gold.min() >= 0 else None

    def _predictions(self) -> Ints | None:
        if self._labels is not None:
            return self._labels[1]
        return np.array(self._run.predictions, np.int64) if self._run.predictions else None

    def _one_class(self, counts: Floats | None) -> _Finding:
        predicted = self._predictions()
        if predicted is None:
            return _Unknown.UNKNOWN
        size, ones = len(predicted), int(predicted.sum())
        label, count = (1, ones) if 2 * ones > size else (0, size - ones)
        if size == 1 or count < _ONE_CLASS_SHARE * size or self._may_be_constant():
            return None
        if counts is not None:
            if is_one_class(counts):
                return None
            gold_shares = counts.reshape(2, 2).sum(axis=1) / counts.sum()
            if gold_shares[label] >= _LOPSIDED_GOLD_SHARE:
                return None
        which = "every prediction is" if count == size else f"{count:,} of {size:,} predictions are"
        return f"{which} {label}. Unless this is a majority baseline, the model has collapsed."

    def _may_be_constant(self) -> bool:
        """Of the harness's own baselines, only the majority one is meant to be."""
        model = self._submission.model or {}
        model_id = model.get("id", "")
        is_own_baseline = model.get("kind") == "baseline" and not model_id.startswith("baseline/")
        return is_own_baseline or model_id == "baseline/majority"

    def _recorded_count(self, name: str) -> int | None:
        """None also if the details were copied from a run on a larger task, and count its pairs."""
        count = getattr(self._run.facts, name)
        is_copied = any(warning.task != self._run.task for warning in self._stored)
        if count is None or is_copied:
            return None
        size = len(self._run.predictions or [])
        return int(min(count, size)) if size else None

    def _unparsed_replies(self) -> _Finding:
        unparsed = self._recorded_count("unparsed")
        if unparsed is None:
            return _Unknown.UNKNOWN
        if unparsed == 0:
            return None
        share = _count_and_share(unparsed, len(self._run.predictions or []), "replies")
        message = f"{share} could not be parsed, and count as not a paraphrase."
        if cut_off := self._recorded_count("cut_off"):
            message += f" Cut off at the limit of tokens: {cut_off:,}."
        if refused := self._recorded_count("refused"):
            message += f" Refused by the endpoint: {refused:,}."
        return message

    def _test_pairs_in_training(self) -> _Finding:
        count = self._recorded_count("test_pairs_in_training")
        if count is None and self._run.split == "test":
            count = self._count_in_training()
        predicted = self._predictions()
        if count is None or predicted is None:
            return _Unknown.UNKNOWN
        # A few repeated pairs are a corpus's flaw, but whoever adds a file can leave them out.
        added = self._recorded_count("test_pairs_in_extra_train") or 0
        if not added and count < _LEAST_SHARE_IN_TRAINING * len(predicted):
            return None
        share = _count_and_share(max(count, added), len(predicted), f"{self._run.split} pairs")
        return (
            f"{share} are in the training data, so the score partly measures memory. Train "
            "without them."
        )

    def _count_in_training(self) -> int | None:
        run, catalogue = self._run, self._catalogue
        if self._labels is None:
            return None
        tested = without_sample(catalogue.task(run.task).subset_of or run.task)
        seen: set[int] = set()
        for task in run.train_on:
            # Their own splits share hardly a pair, and reading them would slow every score.
            if without_sample(task) == tested and is_published(tested, catalogue):
                continue
            splits = _training_splits(task, catalogue)
            if splits is None:
                return None
            for split in splits:
                seen |= _shared_pairs(split, catalogue.split(run.task, run.split))
        return len(seen.intersection(pair_ids(run, catalogue).tolist())) if seen else 0

    def _contradicts_whole_run(self) -> _Finding:
        run = self._run
        whole_task = self._catalogue.subsets.get(run.task)
        if whole_task is None:
            return None
        whole_cell = Cell.of(run)._replace(task=whole_task)
        whole_runs = [other for other in self._submission.runs if Cell.of(other) == whole_cell]
        same_seed = [other for other in whole_runs if other.seed == run.seed]
        # With no run of its seed, it has to agree with one of the others.
        differences = [self._answers_unlike(other) for other in same_seed or whole_runs]
        known = [count for count in differences if count is not None]
        if not known or self._labels is None:
            return _Unknown.UNKNOWN
        if min(known) == 0:
            return None
        return (
            f"{_count_and_share(min(known), len(self._labels[1]), 'predictions')} differ from "
            f"those of its own {whole_task} run for the same pairs. Remove this run, and its "
            "score follows from that one."
        )

    def _answers_unlike(self, whole_run: Run) -> int | None:
        whole_labels = None if whole_run.partial else self._gold_and_predicted(whole_run)
        if self._labels is None or whole_labels is None:
            return None
        run, catalogue = self._run, self._catalogue
        on_subset = whole_labels[1][np.array(catalogue.split(run.task, run.split).kept_rows)]
        return int((on_subset[pair_ids(run, catalogue)] != self._labels[1]).sum())


def _inverted(counts: Floats | None) -> str | None:
    # Where the gold labels are of one class, MCC is 0, so neither this nor the next check fires.
    if counts is None or counts.sum() < _FEWEST_PAIRS_TO_SUSPECT:
        return None
    tn, fp, fn, tp = counts
    # By chance, MCC is 0 with a standard deviation of 1 / sqrt(pairs).
    far_below_chance = -max(0.1, 3 / math.sqrt(counts.sum()))
    if tn * tp >= fp * fn or METRICS["mcc"](counts) >= far_below_chance:
        return None
    return "the predictions are far worse than chance. Are they inverted? 1 is a paraphrase."


def _implausibly_perfect(counts: Floats | None, split: str) -> str | None:
    if counts is None or counts.sum() < _FEWEST_PAIRS_TO_SUSPECT or split == "train":
        return None
    tn, _, _, tp = counts
    accuracy = (tn + tp) / counts.sum()
    if accuracy < _IMPLAUSIBLE_ACCURACY or METRICS["mcc"](counts) < _IMPLAUSIBLE_MCC:
        return None
    return (
        f"{accuracy:.1%} are right, which is implausibly perfect. Check that these are not the "
        "gold labels, and that the model never saw this split."
    )


def _count_and_share(count: int, total: int, things: str) -> str:
    return f"{count:,} of {total:,} {things} ({count / total:.1%})"


def _training_splits(task: str, catalogue: Catalogue) -> list[Split] | None:
    """Validation counts too, since it chooses the checkpoint. None if either is not at hand."""
    if without_sample(task) not in catalogue.names():
        return None
    splits = []
    for name in ("train", "validation"):
        if name in catalogue.task(task).splits:
            split = quick_split(task, name, catalogue)
            if split is None:
                return None
            splits.append(split)
    return splits


# Every entry of a board asks about the same splits. These go when their splits do.
_UNORDERED_PAIRS: WeakKeyDictionary[Split, dict[frozenset[str], list[int]]] = WeakKeyDictionary()


def _shared_pairs(training: Split, test: Split) -> set[int]:
    """The ids of the test pairs that `training` has, in either order."""
    test_ids = _ids_by_unordered_pair(test)
    shared: set[int] = set()
    for pair in test_ids.keys() & _ids_by_unordered_pair(training).keys():
        shared.update(test_ids[pair])
    return shared


def _ids_by_unordered_pair(split: Split) -> dict[frozenset[str], list[int]]:
    if split not in _UNORDERED_PAIRS:
        ids: dict[frozenset[str], list[int]] = {}
        for id_, pair in enumerate(split.pairs):
            ids.setdefault(frozenset(map(sentence_key, pair)), []).append(id_)
        _UNORDERED_PAIRS[split] = ids
    return _UNORDERED_PAIRS[split]
