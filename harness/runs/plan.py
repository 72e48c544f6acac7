"""Which trainings an evaluation needs. One training serves every test set in its row."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from harness.data.catalogue import Catalogue
from harness.data.sampling import stratified_sample
from harness.data.split import Pair, Split, concatenate
from harness.data.task import Task
from harness.errors import HarnessError
from harness.files import digest
from harness.models.registry import ModelSpec
from harness.recipe import Recipe
from harness.runs.settings import Settings

# Raise it when a change to the code changes predictions, so that stored ones are not reused.
METHOD_VERSION = 1


@dataclass(frozen=True)
class Target:
    """Pairs to predict, without their labels."""

    task: str
    task_version: int
    split: str
    fingerprint: str
    pairs: Sequence[Pair]
    # Set where --limit left pairs out.
    ids: Sequence[int] | None

    @property
    def key(self) -> str:
        return digest([self.fingerprint, self.ids])


@dataclass(frozen=True)
class Training:
    model: ModelSpec
    train_on: Sequence[str]
    train: Split
    validation: Split
    # Whether --limit left out any training or validation pair.
    sampled: bool
    recipe: Recipe
    metric: str
    seed: int
    targets: Sequence[Target]

    @property
    def key(self) -> str:
        """All that decides what is learnt. The device is recorded, but is not part of it."""
        data = [self.train.fingerprint, self.validation.fingerprint]
        recipe = asdict(self.recipe)
        return digest([METHOD_VERSION, self.model.identity, data, recipe, self.metric, self.seed])


def plan(model: ModelSpec, settings: Settings, catalogue: Catalogue) -> list[Training]:
    tests, sources = (_resolve(names, catalogue) for names in (settings.tasks, settings.train_on))
    rows = [(sources, tests)] if sources else [([task], [task]) for task in tests]
    trainings = []
    for train_on, tested_on in rows:
        targets = [_target(task, settings, catalogue) for task in tested_on]
        whole = [_labelled(train_on, split, catalogue) for split in ("train", "validation")]
        train, validation = (_limited(split, settings.limit) for split in whole)
        trainings += [
            Training(
                model=model,
                train_on=[task.name for task in train_on],
                train=train,
                validation=validation,
                sampled=len(train) + len(validation) < sum(map(len, whole)),
                recipe=replace(train_on[0].recipe, **settings.recipe),
                metric=train_on[0].metric,
                seed=seed,
                targets=targets,
            )
            for seed in dict.fromkeys(settings.seeds)
        ]
    return trainings


def _resolve(references: Sequence[object], catalogue: Catalogue) -> list[Task]:
    tasks = [catalogue.resolve(str(reference)) for reference in references]
    return list({task.name: task for task in tasks}.values())


def _labelled(tasks: Sequence[Task], split: str, catalogue: Catalogue) -> Split:
    for task in tasks:
        if catalogue.split(task.name, split).hidden:
            raise HarnessError(
                f"The {split} split of {task.name} has hidden labels (-1), so it can't be trained "
                "on. Label those rows or remove them."
            )
    return concatenate([catalogue.split(task.name, split) for task in tasks])


def _limited(split: Split, limit: int | None) -> Split:
    return split.take(stratified_sample(split, limit)) if limit and limit < len(split) else split


def _target(task: Task, settings: Settings, catalogue: Catalogue) -> Target:
    split = catalogue.split(task.name, settings.split)
    limit = settings.limit
    ids = stratified_sample(split, limit) if limit and limit < len(split) else None
    pairs = split.pairs if ids is None else split.take(ids).pairs
    return Target(task.name, task.version, settings.split, split.fingerprint, pairs, ids)
