"""Test pairs among those that a model learnt from, or that a choice was made on."""

import logging
from collections.abc import Sequence
from functools import cached_property

from harness.data.overlap import PairSet
from harness.data.split import Pair
from harness.models.llm.prompt import choose_examples
from harness.runs.training import Target, Training

log = logging.getLogger(__name__)

_SOURCES = {"train": "train", "validation": "validation", "extra_train": "--extra-train"}


def report_left_out(trainings: Sequence[Training]) -> None:
    by_title = {" + ".join(one.plan.train_on): one for one in trainings if one.plan.train_on}
    for title, training in by_title.items():
        counts = [f"{n:,} from {_SOURCES[name]}" for name, n in training.left_out.items() if n]
        if counts:
            log.info("Test pairs are left out of training on %s: %s.", title, ", ".join(counts))
        if count := training.validation_left_out:
            log.info("Validation pairs are left out of --extra-train: %s.", f"{count:,}")


class LearntPairs:
    """What a run records of its training data, since whoever verifies it may lack the files."""

    def __init__(self, training: Training) -> None:
        self._training = training

    def details_for(self, target: Target) -> dict[str, object]:
        """Also when a count is 0: a sample or a few examples may lack what a whole split holds."""
        training = self._training
        plan, count = training.plan, self.count_in(target)
        details: dict[str, object] = {} if count is None else {"test_pairs_in_training": count}
        if plan.model.saved.trained_on:
            details["trained_before"] = list(plan.model.saved.trained_on)
        if plan.train_on and (not plan.as_published or "extra_train" in training.left_out):
            details["test_pairs_left_out"] = sum(training.left_out.values())
        return details

    def count_in(self, target: Target) -> int | None:
        """Those seen now, or before the model was saved. None if there is nothing to go by."""
        model = self._training.plan.model
        earlier = model.saved.test_pairs_seen.get(target.fingerprint)
        if not self._training.plan.train_on and not model.decide.is_asked:
            return earlier
        return max(earlier or 0, self._seen_now(target))

    def _seen_now(self, target: Target) -> int:
        """0 for a split that was itself learnt from, which nobody takes for a test."""
        plan = self._training.plan
        if target.task in plan.train_on and target.split in plan.model.family.learns_from:
            return 0
        if target.split == "test" and not plan.as_published:
            return 0
        decided_on = self._training.validation_sets.get(target.task)
        if decided_on and plan.model.decide.is_asked and target.split == "test":
            return PairSet([*self._pairs, *decided_on.split.pairs]).count_in(target.pairs)
        return self._pair_set.count_in(target.pairs)

    @cached_property
    def _pair_set(self) -> PairSet:
        return PairSet(self._pairs)

    @cached_property
    def _pairs(self) -> list[Pair]:
        plan, train = self._training.plan, self._training.train
        if plan.model.shots:
            train = train.take(choose_examples(train, plan.model.shots, plan.seed))
        return [*train.pairs, *self._training.validation.pairs]
