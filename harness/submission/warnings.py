"""What makes a valid run's score doubtful: how that is found, worded and stored."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum

import numpy as np

from harness.data.catalogue import Catalogue, is_published, quick_split
from harness.data.overlap import shared_ids
from harness.data.split import Split
from harness.data.task import without_sample
from harness.display import trained_on
from harness.errors import HarnessError, Message, Problem
from harness.scoring.metrics import METRICS, Floats, confusion, is_one_class
from harness.submission.cells import Cell, Ints, gold_and_predicted, pair_ids
from harness.submission.format import Run, Submission

_DETAILS_KEY = "warnings"
_LONGEST_STORED_MESSAGE = 400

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


class Kind(StrEnum):
    ONE_CLASS = "one_class"
    INVERTED = "inverted"
    IMPLAUSIBLY_PERFECT = "implausibly_perfect"
    UNPARSED_REPLIES = "unparsed_replies"
    TEST_PAIRS_IN_TRAINING = "test_pairs_in_training"
    CONTRADICTS_WHOLE_RUN = "contradicts_whole_run"
    # Only on a board: elsewhere, a run that was made on other data is refused.
    OUTDATED = "outdated"

    @property
    def in_words(self) -> str:
        return self.replace("_", " ")

    @property
    def forfeits_rank(self) -> bool:
        """The others make a score poor or noisy. These make it flatter the model."""
        return self in (Kind.IMPLAUSIBLY_PERFECT, Kind.TEST_PAIRS_IN_TRAINING)


@dataclass(frozen=True)
class RunWarning(Problem):
    """Its fields are the keys that --json prints."""

    kind: Kind
    task: str
    split: str
    train_on: Sequence[str]
    seed: int

    @classmethod
    def of(cls, run: Run, number: int, kind: Kind, message: str) -> "RunWarning":
        """`number` is the run's position in its submission."""
        return cls(f"runs[{number}]", message, kind, run.task, run.split, run.train_on, run.seed)

    @property
    def run_key(self) -> tuple[str, str, tuple[str, ...], int]:
        return self.task, self.split, tuple(sorted(self.train_on)), self.seed


def kinds_in_words(warnings: Iterable[RunWarning]) -> list[str]:
    """For a table's cell: each kind once."""
    return list(dict.fromkeys(warning.kind.in_words for warning in warnings))


def sentences(warnings: Iterable[RunWarning]) -> list[str]:
    """One for each kind, so that a fault of a hundred runs stays one line."""
    by_kind: dict[Kind, list[RunWarning]] = {}
    for warning in warnings:
        by_kind.setdefault(warning.kind, []).append(warning)
    lines: list[str] = []
    for first, *others in by_kind.values():
        run = f"{first.task} {first.split}"
        if first.train_on:
            run += f", trained on {trained_on(first.train_on)}"
        more = ""
        if len(others) == 1:
            more = "One more run has this warning."
        elif others:
            more = f"{len(others):,} more runs have this warning."
        lines.append(Message.after(f"{run}, seed {first.seed}:", first.message, more))
    return lines


def sentences_about(name: str, warnings: Iterable[RunWarning]) -> list[str]:
    """Where several submissions are shown together."""
    return [Message.after(f"{name}, on", sentence) for sentence in sentences(warnings)]


@dataclass(frozen=True)
class StoredWarning:
    kind: Kind
    message: str
    # Not the run's own task if the run was cut from one on a larger task, details and all.
    task: str


def stored_warnings(run: Run) -> list[StoredWarning]:
    """Anybody can write a run's details, so whatever has another shape is passed over."""
    stored = (run.details or {}).get(_DETAILS_KEY)
    found = []
    for item in stored if isinstance(stored, list) else []:
        if _is_ours(item) and item["kind"] != Kind.OUTDATED:
            message = " ".join(item["message"].split())[:_LONGEST_STORED_MESSAGE]
            found.append(StoredWarning(Kind(item["kind"]), message, item["task"]))
    return found


def _is_ours(item: object) -> bool:
    if not isinstance(item, dict) or item.get("kind") not in list(Kind):
        return False
    return isinstance(item.get("message"), str) and isinstance(item.get("task"), str)


def with_warnings(submission: Submission, warnings: Sequence[RunWarning]) -> Submission:
    """With these in its runs' details, in place of those that were stored there."""
    by_run: dict[object, list[RunWarning]] = {}
    for warning in warnings:
        by_run.setdefault(warning.run_key, []).append(warning)
    runs = [_with_own_warnings(run, by_run.get(run.key, [])) for run in submission.runs]
    return submission.replace(runs=runs)


def _with_own_warnings(run: Run, warnings: Sequence[RunWarning]) -> Run:
    earlier = stored_warnings(run)
    if not warnings and not earlier:
        return run
    details = dict(run.details or {})
    given = details.pop(_DETAILS_KEY, [])
    # A model's own remarks under this key stay.
    items = [item for item in (given if isinstance(given, list) else [given]) if not _is_ours(item)]
    tasks = {stored.message: stored.task for stored in earlier}
    for warning in warnings:
        task = tasks.get(warning.message, run.task)
        items.append({"kind": warning.kind.value, "message": warning.message, "task": task})
    if items:
        details[_DETAILS_KEY] = items
    return run.replace(details=details or None)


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
            Kind.IMPLAUSIBLY_PERFECT: self._implausibly_perfect(counts, passed),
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

    def _implausibly_perfect(self, counts: Floats | None, passed: _Finding) -> _Finding:
        name, catalogue = without_sample(self._run.task), self._catalogue
        if name in catalogue.names() and catalogue.task(name).easy:
            return None
        return _implausibly_perfect(counts, self._run.split) or passed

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
        for task in [*run.train_on, *run.facts.trained_before]:
            # Their own splits share hardly a pair, and reading them would slow every score.
            if without_sample(task) == tested and is_published(tested, catalogue):
                continue
            splits = _training_splits(task, catalogue)
            if splits is None:
                return None
            for split in splits:
                seen |= shared_ids(split, catalogue.split(run.task, run.split))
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
