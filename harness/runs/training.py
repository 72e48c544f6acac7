"""A plan with its data: all that a worker needs, and no test label."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from harness.data.catalogue import Catalogue
from harness.data.sampling import stratified_sample
from harness.data.split import Pair, Split, concatenate
from harness.errors import HarnessError
from harness.files import digest
from harness.runs.plan import Plan
from harness.runs.settings import Settings

# Raise it when a change to the code changes predictions, so that stored ones are not reused.
METHOD_VERSION = 2
_NO_PAIRS = Split([], np.zeros(0, np.int64))


@dataclass(frozen=True)
class Target:
    """Pairs to predict."""

    task: str
    task_version: int
    split: str
    fingerprint: str
    pairs: Sequence[Pair]
    # Set where --limit left pairs out.
    ids: Sequence[int] | None = None
    # Also predict each pair the other way round, to count the answers that change.
    swap_check: bool = False

    @property
    def key(self) -> str:
        return digest([self.fingerprint, self.ids, *["swap"] * self.swap_check])


@dataclass(frozen=True)
class Training:
    plan: Plan
    # Empty where the model doesn't learn from that split.
    train: Split
    validation: Split
    # Whether --limit left out any of those pairs.
    sampled: bool
    targets: Sequence[Target]

    @property
    def key(self) -> str:
        """All that decides what is learnt. The device is recorded, but is not part of it."""
        plan, data = self.plan, [self.train.fingerprint, self.validation.fingerprint]
        recipe = asdict(plan.recipe)
        return digest([METHOD_VERSION, plan.model.identity, data, recipe, plan.metric, plan.seed])


def load_training(
    plan: Plan, targets: Sequence[Target], limit: int | None, catalogue: Catalogue
) -> Training:
    whole = [
        _labelled(plan.train_on, split, catalogue)
        if split in plan.model.family.learns_from
        else _NO_PAIRS
        for split in ("train", "validation")
    ]
    train, validation = (
        split if (ids := _sample(split, limit)) is None else split.take(ids) for split in whole
    )
    sampled = len(train) + len(validation) < sum(map(len, whole))
    return Training(plan, train, validation, sampled, targets)


def load_target(task: str, settings: Settings, catalogue: Catalogue) -> Target:
    split, version = catalogue.split(task, settings.split), catalogue.task(task).version
    ids = _sample(split, settings.limit)
    pairs = split.pairs if ids is None else split.take(ids).pairs
    return Target(task, version, settings.split, split.fingerprint, pairs, ids, settings.swap_check)


def _sample(split: Split, limit: int | None) -> list[int] | None:
    return stratified_sample(split, limit) if limit and limit < len(split) else None


def _labelled(tasks: Sequence[str], name: str, catalogue: Catalogue) -> Split:
    split = concatenate([catalogue.split(task, name) for task in tasks])
    if split.hidden:
        raise HarnessError(
            f"The {name} split of {' + '.join(tasks)} has hidden labels (-1), so nothing can be "
            "learnt from it. Label those rows or remove them."
        )
    if len(set(split.labels.tolist())) < 2:
        raise HarnessError(
            f"The {name} split of {' + '.join(tasks)} has only the label {split.labels[0]}, and "
            "learning needs both. For a corpus of paraphrases alone, set `negatives_from` in a "
            "task file."
        )
    return split
