"""`harness audit`: a dataset's statistics, its repeats, its leaks and its shortcuts."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from harness import config
from harness.analysis.findings import audit_tables, findings_of, leakage_table, unlike_balance
from harness.analysis.shortcuts import Shortcut, find_shortcuts
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.checks import inverted_labels, missing_sentences
from harness.data.outputs import check_outputs
from harness.data.overlap import Leakage, SeenPairs
from harness.data.sampling import stratified_sample
from harness.data.split import SPLIT_NAMES, Split, concatenate
from harness.data.statistics import Distribution, Repeats, Sizes, distributions, repeats, sizes
from harness.data.suite import bundled_suites
from harness.data.task import Task, without_sample
from harness.display import Tabular
from harness.errors import DataUnavailableError
from harness.files import require_writable_file, write_text
from harness.keywords import takes
from harness.options import Reference, References, optional_path, several
from harness.reports.pages import whole_page
from harness.reports.table import Table
from harness.text.words import is_unspaced

log = logging.getLogger(__name__)


# Distributions and shortcuts are estimated on this many pairs. Every count is exact.
SAMPLE = 20_000


@dataclass(frozen=True)
class TaskAudit:
    NOTHING_FOUND: ClassVar[str] = "No shortcut, leak or repeat was found."

    task: str
    # What is wrong with the data, in plain sentences.
    findings: list[str]
    # By label.
    sizes: Mapping[str, Sizes]
    # By measure, and then by label.
    distributions: Mapping[str, Mapping[str, Distribution]]
    # By split.
    repeats: Mapping[str, Repeats]
    leakage: list[Leakage]
    shortcuts: list[Shortcut]
    # What was sampled or left out.
    notes: list[str]

    @property
    def tables(self) -> list[Table]:
        return audit_tables(self)


@dataclass(frozen=True, repr=False)
class Audit(Tabular):
    # One for each sample of each task.
    tasks: list[TaskAudit]
    # From each task's training pairs to the others' test pairs.
    between_tasks: list[Leakage]

    @property
    def leakage_between_tasks(self) -> Table:
        return leakage_table("Leakage between tasks", self.between_tasks)

    def records(self) -> list[dict[str, object]]:
        """Every count and score, one to a row."""
        records = []
        for leak in self.between_tasks:
            tested_task = leak.target.split()[0]
            records += _figures(tested_task, "leakage", {leak.direction: leak})
        for found in self.tasks:
            leaks = {leak.direction: leak for leak in found.leakage}
            shortcuts = {shortcut.sees: shortcut for shortcut in found.shortcuts}
            records += _figures(found.task, "sizes", found.sizes)
            records += _figures(found.task, "repeats", found.repeats)
            records += _figures(found.task, "leakage", leaks)
            records += _figures(found.task, "shortcuts", shortcuts)
            for measure, by_label in found.distributions.items():
                records += _figures(found.task, measure, by_label)
        return records

    def _summary(self) -> Any:
        import pandas

        rows = []
        for found in self.tasks:
            rows += [(found.task, finding) for finding in found.findings or [found.NOTHING_FOUND]]
        return pandas.DataFrame(rows, columns=["task", "finding"])


def _figures(task: str, check: str, records: Mapping[str, object]) -> list[dict[str, object]]:
    """A row for each number in the records."""
    rows: list[dict[str, object]] = []
    for name, record in records.items():
        for figure, value in vars(record).items():
            if isinstance(value, int | float):
                rows.append(
                    {"task": task, "check": check, "of": name, "figure": figure, "value": value}
                )
    return rows


@dataclass(frozen=True)
class _TaskData:
    definition: Task
    # Those that could be had, from train to test.
    splits: Mapping[str, Split]
    # Why each of the others could not.
    left_out: Mapping[str, DataUnavailableError]

    @property
    def name(self) -> str:
        return self.definition.name


def audit_tasks(
    references: Sequence[str | Path], catalogue: Catalogue, lemmas: str | None = None
) -> Audit:
    """Of tasks, and of the tasks of bundled suites."""
    samples: list[str] = []
    for reference in references:
        suite = bundled_suites().get(str(reference).lower())
        for caution in suite.cautions if suite else []:
            log.info("%s", caution)
        for task in [*suite.tasks, *suite.transfer_tasks] if suite else [reference]:
            samples += catalogue.resolve(task).sample_names
    tasks = _with_data([_load(sample, catalogue) for sample in dict.fromkeys(samples)])
    return Audit([_audit_task(task, lemmas) for task in tasks], list(_leakage_between(tasks)))


def _load(task: str, catalogue: Catalogue) -> _TaskData:
    splits, left_out = {}, {}
    for name in SPLIT_NAMES:
        if name in catalogue.task(task).splits:
            try:
                splits[name] = catalogue.split(task, name)
            except DataUnavailableError as error:
                left_out[name] = error
    return _TaskData(catalogue.task(task), splits, left_out)


def _with_data(tasks: Sequence[_TaskData]) -> list[_TaskData]:
    """A task that can't be downloaded doesn't stop the audit of the others."""
    errors = {task.name: next(iter(task.left_out.values())) for task in tasks if not task.splits}
    if errors and len(errors) == len(tasks):
        raise errors[tasks[0].name]
    for name, error in errors.items():
        log.warning("%s is left out of the audit. %s", name, error)
    return [task for task in tasks if task.splits]


def _leakage_between(tasks: Sequence[_TaskData]) -> Iterator[Leakage]:
    for source in tasks:
        targets = [
            task
            for task in tasks
            if without_sample(task.name) != without_sample(source.name) and "test" in task.splits
        ]
        if targets and "train" in source.splits:
            seen = SeenPairs(f"{source.name} train", source.splits["train"])
            for target in targets:
                yield seen.leakage(f"{target.name} test", target.splits["test"])


def _audit_task(task: _TaskData, lemmas: str | None) -> TaskAudit:
    notes = [f"The {name} split is left out. {error}" for name, error in task.left_out.items()]
    whole = concatenate(list(task.splits.values()))
    if len(whole) > SAMPLE:
        notes.append(f"Distributions and shortcuts use at most {SAMPLE:,} pairs, stratified.")
    for name, split in task.splits.items():
        if split.hidden:
            notes.append(f"The {name} split has no labels, so only its sentences are checked.")
    if any(map(is_unspaced, whole.pairs[0])):
        notes.append("In scripts written without spaces, each character counts as a word.")
    if task.definition.licence_note:
        notes.append(task.definition.licence_note)
    signs = inverted_labels(whole) + missing_sentences(whole.pairs) + unlike_balance(task.splits)
    shortcuts, shortcut_notes = _shortcuts(task.splits)
    leakage = _leakage_within(task.splits)
    repeats_by_split = {name: repeats(split) for name, split in task.splits.items()}
    repeats_by_split["all"] = repeats(whole)
    return TaskAudit(
        task=task.name,
        findings=signs + list(findings_of(shortcuts, leakage, repeats_by_split["all"])),
        sizes=sizes(whole, task.definition.language),
        distributions=distributions(_sampled(whole), lemmas),
        repeats=repeats_by_split,
        leakage=leakage,
        shortcuts=shortcuts,
        notes=notes + shortcut_notes,
    )


def _leakage_within(splits: Mapping[str, Split]) -> list[Leakage]:
    """From each split into every later one."""
    seen = {name: SeenPairs(name, splits[name]) for name in list(splits)[:-1]}
    return [seen[early].leakage(late, splits[late]) for early, late in combinations(splits, 2)]


def _shortcuts(splits: Mapping[str, Split]) -> tuple[list[Shortcut], list[str]]:
    """Learnt on the first labelled split and tested on the last, with notes on any exception."""
    notes = []
    labelled = [split for split in splits.values() if not split.hidden]
    if len(labelled) == 1 and _has_both_labels(labelled[0]):
        notes.append(
            "Shortcuts are learnt on half of the one labelled split, and tested on the rest."
        )
        labelled = _halves(labelled[0])
    if labelled:
        train, test = _sampled(labelled[0]), _sampled(labelled[-1])
        if _has_both_labels(train) and _has_both_labels(test):
            return find_shortcuts(train, test), notes
    notes.append("Shortcuts are left out: they need both labels to learn from and to test on.")
    return [], notes


def _halves(split: Split) -> list[Split]:
    """No group is in both."""
    return [split.take(np.flatnonzero(split.groups % 2 == half).tolist()) for half in (0, 1)]


def _has_both_labels(split: Split) -> bool:
    return len(np.unique(split.labels)) == 2


def _sampled(split: Split) -> Split:
    return split.take(stratified_sample(split, SAMPLE))


@takes(config.DATA)
def audit(
    task: References, *, html: Reference | None = None, lemmas: str | None = None, **options: Any
) -> Audit:
    """Check tasks or suites for repeats, leaks and shortcuts. `html` also writes a page."""
    tasks, page = several(task), optional_path(html)
    not_suites = [one for one in tasks if str(one).lower() not in bundled_suites()]
    catalogue = open_catalogue(options, not_suites)
    if page:
        require_writable_file(page)
        check_outputs({"--html": page}, catalogue=catalogue)
    found = audit_tasks(tasks, catalogue, lemmas)
    if page:
        write_text(page, whole_page("audit.html", title="Dataset audit", audit=found))
        log.info("Wrote %s", page)
    return found
