"""What is said and recorded of a training's pairs."""

import logging
from collections.abc import Sequence
from functools import cached_property

from harness.models.llm.prompt import choose_examples
from harness.runs.extra_data import ExtraData
from harness.runs.leakage import PairSet
from harness.runs.training import Target, Training

log = logging.getLogger(__name__)

_SOURCES = {"train": "train", "validation": "validation", "extra_train": "--extra-train"}


def report_shared_pairs(trainings: Sequence[Training], extra_data: Sequence[ExtraData]) -> None:
    """Before any training, while a file can still be mended at no cost."""
    by_title = {" + ".join(one.plan.train_on): one for one in trainings if one.plan.train_on}
    for title, training in by_title.items():
        counts = [f"{n:,} from {_SOURCES[name]}" for name, n in training.left_out.items() if n]
        if counts:
            log.info("Test pairs are left out of training on %s: %s.", title, ", ".join(counts))
    for extra in extra_data:
        extra_pairs = PairSet(extra.split.pairs)
        for title, training in by_title.items():
            if count := extra_pairs.count_in(training.validation.pairs):
                log.warning(
                    "%s has %s of the %s pairs of %s validation, which flatters the score there. "
                    "Take them out of it.",
                    extra.name,
                    f"{count:,}",
                    f"{len(training.validation):,}",
                    title,
                )


class LearntPairs:
    """What a run records of its training data, since whoever verifies it may lack the files."""

    def __init__(self, training: Training) -> None:
        self._training = training

    def details_for(self, target: Target) -> dict[str, object]:
        """Also when a count is 0: a sample or a few examples may lack what a whole split holds."""
        training = self._training
        if not training.plan.train_on:
            return {}
        details: dict[str, object] = {"test_pairs_in_training": self._count_in(target)}
        if not training.plan.as_published or "extra_train" in training.left_out:
            details["test_pairs_left_out"] = sum(training.left_out.values())
        return details

    def _count_in(self, target: Target) -> int:
        """0 for a split that was itself learnt from, which nobody takes for a test."""
        plan = self._training.plan
        if target.task in plan.train_on and target.split in plan.model.family.learns_from:
            return 0
        if target.split == "test" and not plan.as_published:
            return 0
        return self._pairs.count_in(target.pairs)

    @cached_property
    def _pairs(self) -> PairSet:
        plan, train = self._training.plan, self._training.train
        if plan.model.shots:
            train = train.take(choose_examples(train, plan.model.shots, plan.seed))
        return PairSet([*train.pairs, *self._training.validation.pairs])
