"""A dataset's audit: its statistics, its repeats, its leaks and its shortcuts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from harness.analysis.leakage import Leakage, Memory
from harness.analysis.shortcuts import Shortcut, find_shortcuts
from harness.analysis.statistics import Distribution, Repeats, Sizes, distributions, repeats, sizes
from harness.data.catalogue import Catalogue
from harness.data.sampling import stratified_sample
from harness.data.split import SPLIT_NAMES, Split, concatenate
from harness.data.suite import bundled_suites
from harness.data.task import without_sample
from harness.display import Tabular
from harness.errors import DataUnavailableError

# Distributions and shortcuts are estimated on this many pairs. Every count is exact.
SAMPLE = 20_000
NOTHING_FOUND = "No shortcut, leak or repeat was found."


@dataclass(frozen=True)
class TaskAudit:
    task: str
    # What is wrong with the data, in plain sentences.
    findings: list[str]
    sizes: Mapping[str, Sizes]
    distributions: Mapping[str, Mapping[str, Distribution]]
    repeats: Mapping[str, Repeats]
    leakage: list[Leakage]
    shortcuts: list[Shortcut]
    # What was sampled or left out.
    notes: list[str]


@dataclass(frozen=True, repr=False)
class Audit(Tabular):
    # One for each sample of each task.
    tasks: list[TaskAudit]
    # From each task's training pairs to the others' test pairs.
    between_tasks: list[Leakage]

    def records(self) -> list[dict[str, Any]]:
        """Every count and score, one to a row."""
        parts: list[tuple[str, str, str, object]] = [
            (leak.target.split()[0], "leakage", f"{leak.source} to {leak.target}", leak)
            for leak in self.between_tasks
        ]
        for found in self.tasks:
            checks: dict[str, Mapping[str, object]] = {
                "sizes": found.sizes,
                "repeats": found.repeats,
                "leakage": {f"{one.source} to {one.target}": one for one in found.leakage},
                "shortcuts": {one.sees: one for one in found.shortcuts},
                **found.distributions,
            }
            parts += [
                (found.task, check, *item) for check, of in checks.items() for item in of.items()
            ]
        return [
            {"task": task, "check": check, "of": of, "figure": figure, "value": value}
            for task, check, of, record in parts
            for figure, value in vars(record).items()
            if isinstance(value, int | float)
        ]

    def _summary(self) -> Any:
        import pandas

        rows = [(one.task, line) for one in self.tasks for line in one.findings or [NOTHING_FOUND]]
        return pandas.DataFrame(rows, columns=["task", "finding"])


def audit(
    references: Sequence[str | Path], catalogue: Catalogue, lemmas: str | None = None
) -> Audit:
    """Of tasks, and of the tasks of bundled suites."""
    names: list[str] = []
    for reference in references:
        suite = bundled_suites().get(str(reference).lower())
        for task in suite.tasks if suite else [reference]:
            names += catalogue.resolve(task).sample_names
    loaded = {name: _available_splits(name, catalogue) for name in names}
    between = []
    for name, (splits, _) in loaded.items():
        others = {
            other: its["test"]
            for other, (its, _) in loaded.items()
            if without_sample(other) != without_sample(name) and "test" in its
        }
        if others and "train" in splits:
            memory = Memory(f"{name} train", splits["train"])
            between += [memory.leakage(f"{other} test", test) for other, test in others.items()]
    return Audit([_audit_task(name, *found, lemmas) for name, found in loaded.items()], between)


def _available_splits(task: str, catalogue: Catalogue) -> tuple[dict[str, Split], list[str]]:
    splits, errors = {}, {}
    for name in (name for name in SPLIT_NAMES if name in catalogue.task(task).splits):
        try:
            splits[name] = catalogue.split(task, name)
        except DataUnavailableError as error:
            errors[name] = error
    if not splits:
        raise next(iter(errors.values()))
    return splits, [f"The {name} split is left out. {error}" for name, error in errors.items()]


def _audit_task(
    task: str, splits: Mapping[str, Split], notes: list[str], lemmas: str | None
) -> TaskAudit:
    whole = concatenate(list(splits.values()))
    if len(whole) > SAMPLE:
        notes.append(f"Distributions and shortcuts use at most {SAMPLE:,} pairs, stratified.")
    memories = {name: Memory(name, splits[name]) for name in list(splits)[:-1]}
    labelled = [split for split in splits.values() if not split.hidden]
    if len(labelled) == 1:
        notes.append(
            "Shortcuts are learnt on half of the one labelled split, and tested on the rest."
        )
        odd = labelled[0].groups % 2
        labelled = [labelled[0].take(np.flatnonzero(odd == half).tolist()) for half in (0, 1)]
    ends = [_sampled(split) for split in labelled[:1] + labelled[-1:]]
    can_learn = ends and all(len(set(split.labels.tolist())) == 2 for split in ends)
    if not can_learn:
        notes.append("Shortcuts are left out: they need both labels to learn from and to test on.")
    found = TaskAudit(
        task=task,
        findings=[],
        sizes=sizes(whole),
        distributions=distributions(_sampled(whole), lemmas),
        repeats={name: repeats(split) for name, split in {**splits, "all": whole}.items()},
        leakage=[memories[a].leakage(b, splits[b]) for a, b in combinations(splits, 2)],
        shortcuts=find_shortcuts(*ends) if can_learn else [],
        notes=notes,
    )
    return replace(found, findings=list(_findings(found)))


def _sampled(split: Split) -> Split:
    return split.take(stratified_sample(split, SAMPLE))


def _findings(found: TaskAudit) -> Iterator[str]:
    for one in found.shortcuts:
        if one.verdict != "about chance":
            cue = f" The strongest cue is whether {one.cue}." if one.cue else ""
            yield (
                f"{one.sees.capitalize()} alone {one.verdict}: macro F1 {100 * one.macro_f1:.1f}, "
                f"where chance is 50.{cue}"
            )
    for leak in found.leakage:
        if leak.with_seen_sentence:
            yield (
                f"{leak.with_seen_sentence:,} of {leak.pairs:,} {leak.target} pairs have a "
                f"sentence in {leak.source}, and {leak.inferable_positives:,} of "
                f"{leak.positives:,} paraphrases follow from it by transitivity."
            )
    whole = found.repeats["all"]
    counts = {
        "Pairs that repeat another": whole.repeated,
        "Pairs that have both labels": whole.conflicting,
        "Pairs that spell one word in two Unicode ways": whole.mixed_spellings,
    }
    yield from (f"{what}: {count:,}." for what, count in counts.items() if count)
