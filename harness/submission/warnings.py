"""What makes a valid run's score doubtful, and how that is worded and stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from harness.errors import Message, Problem
from harness.phrases import trained_on
from harness.submission.format import Run, Submission

_DETAILS_KEY = "warnings"
_LONGEST_STORED_MESSAGE = 400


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
        run = f"{first.task} {first.split}, trained on {trained_on(first.train_on)}"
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
