"""Writing a challenge's two copies of its tasks: the host's, and the kit, with no test labels."""

import io
import json
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from harness.data import task as tasks
from harness.data.catalogue import KIT_FILE, Catalogue
from harness.data.sampling import shuffle_key
from harness.data.split import Split
from harness.data.suite import Suite
from harness.errors import HarnessError
from harness.files import slug, write_text
from harness.formats.sheet import column_key
from harness.formats.writing import delimited, write_table

HOST_FOLDER, KIT_FOLDER = "tasks", "kit"
TASK_FILE, SUITE_FILE, TEST_FILE = "task.yaml", "suite.yaml", "test.jsonl"
# For each task, the public pairs' ids and labels: all that scoring an attempt reads.
PUBLIC_FILE = "public.json"
SAMPLE = "sample_submission"
_PART_TAG = "part"
_ENDING = "-challenge"
_LONGEST_NAME = 64

# A table, by its columns' names.
Columns = dict[str, Sequence[object]]

PUBLIC, PRIVATE = "public", "private"


@dataclass(frozen=True)
class Source:
    """One task, as it goes into a challenge."""

    definition: tasks.Task
    metric: str
    # Train and validation, where it has them.
    learning: Mapping[str, Split]
    test: Split
    is_public: NDArray[np.bool_]

    @property
    def frozen_name(self) -> str:
        return frozen_name(self.definition.name)


def frozen_name(name: str) -> str:
    """Its pairs have other ids, so its scores must not pass for those of the task it came from."""
    return tasks.without_sample(name)[: _LONGEST_NAME - len(_ENDING)] + _ENDING


def gather(suite: Suite, catalogue: Catalogue, public_share: float, seed: str) -> list[Source]:
    """Of a task with several samples, the first: one's training pairs can be another's test."""
    names = [catalogue.task(task).sample_names[0] for task in suite.tasks]
    for name in names:
        if "test" not in catalogue.task(name).splits or catalogue.split(name, "test").hidden:
            raise HarnessError(f"{name} has no labelled test split. Give a task that has one.")
    if len(set(map(frozen_name, names))) < len(names):
        raise HarnessError(f"{suite.name} lists two samples of one task. Keep one of them.")
    groups = catalogue.joint_groups([(name, "test") for name in names])
    sources = []
    for name, is_public in zip(names, draw_public(groups, public_share, seed), strict=True):
        if is_public.all() or not is_public.any():
            raise HarnessError(
                f"The test pairs of {name} can't be cut into a public and a private part: there "
                "are too few, or shared sentences connect nearly all of them. Add pairs, or "
                "change --public-share."
            )
        task = catalogue.task(name)
        trained_on = catalogue.task(task.subset_of or name)
        learning = {
            split: catalogue.split(trained_on.name, split)
            for split in ("train", "validation")
            if split in trained_on.splits
        }
        sources.append(
            Source(task, suite.metric, learning, catalogue.split(name, "test"), is_public)
        )
    return sources


def freeze(suite: Suite, sources: Sequence[Source], seed: str, folder: Path) -> None:
    host, kit = folder / HOST_FOLDER, folder / KIT_FOLDER
    samples, public = {}, {}
    for source in sources:
        name = source.frozen_name
        order = secret_order(name, len(source.test), seed)
        _write_for_host(source, order, host / name)
        _write_for_teams(source, order, kit / name if len(sources) > 1 else kit)
        rows = [[index, index % 2] for index in range(len(order))]
        samples[f"{slug(name)}.csv"] = delimited(["index", "prediction"], rows, ",").encode()
        is_public, labels = source.is_public[order], source.test.labels[order]
        public[name] = [np.flatnonzero(is_public).tolist(), labels[is_public].tolist()]
    write_text(folder / PUBLIC_FILE, json.dumps(public))
    _write_suite(suite, host, TASK_FILE)
    if len(sources) > 1:
        _write_suite(suite, kit, KIT_FILE)
        (kit / f"{SAMPLE}.zip").write_bytes(zipped(samples))
    else:
        (kit / f"{SAMPLE}.csv").write_bytes(*samples.values())


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no times, so that the same files give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _write_for_teams(source: Source, order: Sequence[int], folder: Path) -> None:
    """Nothing more than this: tags, groups and descriptions can all tell labels."""
    tables = {name: _labelled(split) for name, split in source.learning.items()}
    tables["test"] = _sentences(source.test.take(order))
    citation = re.sub(r"\s*https?://\S+", "", source.definition.citation)
    _write_task(source, tables, {"citation": citation}, folder / KIT_FILE)


def _write_for_host(source: Source, order: Sequence[int], folder: Path) -> None:
    splits = {**source.learning, "test": source.test.take(order)}
    tables = {name: _labelled(split) for name, split in splits.items()}
    for name, split in splits.items():
        tables[name]["group"] = split.group_names or [""] * len(split)
    test = tables["test"]
    test[_PART_TAG] = [PUBLIC if source.is_public[index] else PRIVATE for index in order]
    test["source_index"] = order
    taken = set(map(column_key, test))
    tags = {
        tag: values for tag, values in splits["test"].tags.items() if column_key(tag) not in taken
    }
    test |= tags
    columns = {name: name for name in ("sentence1", "sentence2", "label", "group")}
    keys = {
        "description": source.definition.description,
        "caution": source.definition.caution,
        "columns": {**columns, "tags": [_PART_TAG, *tags]},
        # Stated, so that loading it logs no doubt that is computed from the labels.
        "labels": {"0": 0, "1": 1},
    }
    _write_task(source, tables, keys, folder / TASK_FILE)


def _sentences(split: Split) -> Columns:
    firsts, seconds = zip(*split.pairs, strict=True)
    return {"index": range(len(split)), "sentence1": firsts, "sentence2": seconds}


def _labelled(split: Split) -> Columns:
    return {**_sentences(split), "label": split.labels.tolist()}


def _write_task(
    source: Source, tables: Mapping[str, Columns], keys: Mapping[str, object], path: Path
) -> None:
    for name, columns in tables.items():
        rows = list(zip(*columns.values(), strict=True))
        write_table(path.with_name(f"{name}.jsonl"), list(columns), rows)
    task = source.definition
    document = {
        "format": 1,
        "name": source.frozen_name,
        "version": 1,
        "language": task.language,
        "licence": task.licence,
        "citation": task.citation,
        "metric": source.metric,
        **task.recipe_keys,
        **keys,
        "splits": {name: {"file": f"{name}.jsonl"} for name in tables},
    }
    _write_yaml(path, document)


def _write_suite(suite: Suite, folder: Path, task_file: str) -> None:
    def files(names: Sequence[str]) -> list[str]:
        return [f"{frozen_name(name)}/{task_file}" for name in names]

    document = {
        "format": 1,
        "name": frozen_name(suite.name),
        "metric": suite.metric,
        "recipe": dict(suite.recipe),
        # A host can't see what a model was trained on, so each task is predicted once.
        "transfer": False,
        "tasks": files(suite.tasks),
    }
    if suite.goals:
        document["goals"] = {goal: files(names) for goal, names in suite.goals.items()}
    _write_yaml(folder / SUITE_FILE, document)


def _write_yaml(path: Path, document: Mapping[str, object]) -> None:
    write_text(path, yaml.safe_dump(document, sort_keys=False, allow_unicode=True))


def secret_order(task: str, size: int, seed: str) -> list[int]:
    return sorted(range(size), key=lambda index: shuffle_key(seed, "order", task, index))


def draw_public(
    groups_by_task: Sequence[NDArray[np.int64]], share: float, seed: str
) -> list[NDArray[np.bool_]]:
    """For each task, which pairs are public. A group is never divided, even between tasks."""
    is_public: dict[int, bool] = {}
    for groups in groups_by_task:
        numbers, counts = np.unique(groups, return_counts=True)
        sizes = dict(zip(numbers.tolist(), counts.tolist(), strict=True))
        taken = sum(size for group, size in sizes.items() if is_public.get(group))
        undecided = sizes.keys() - is_public.keys()
        for group in sorted(undecided, key=lambda group: shuffle_key(seed, "part", group)):
            comes_closer = taken + sizes[group] / 2 <= share * len(groups)
            is_public[group] = comes_closer and taken + sizes[group] < len(groups)
            taken += sizes[group] * is_public[group]
    return [np.array([is_public[group] for group in groups.tolist()]) for groups in groups_by_task]
