"""An entry's scores as the `model-index` block of a Hugging Face model card."""

import re
from collections.abc import Sequence

import yaml

from harness.boards.entries import Entry
from harness.data.catalogue import Catalogue
from harness.data.task import Task
from harness.files import slug
from harness.phrases import metric_title, trained_on
from harness.results.scores import Result
from harness.submission.cells import runs_behind
from harness.submission.warning_checks import find_warnings
from harness.submission.warnings import RunWarning, kinds_in_words, sentences

# The Hub refuses a card whose `dataset.type` is anything else.
_HUB_ID = re.compile(r"(?:[\w-]+/)?[\w.-]+", re.ASCII)
_HUB_FILE = re.compile(
    r"https://huggingface\.co/datasets/(?P<type>[\w-]+/[\w.-]+)/resolve/(?P<revision>\w+)/"
    r"(?P<config>[\w-]+)/(?P<split>\w+)-\d+-of-\d+\.parquet"
)
# Bundled tasks that are read from elsewhere, and whose splits hold the same pairs as these.
_ALSO_ON_THE_HUB = {"mrpc": {"type": "nyu-mll/glue", "config": "mrpc"}}


def model_index(entry: Entry, catalogue: Catalogue) -> str:
    results = []
    for result in entry.results:
        runs = runs_behind(result.cell, entry.submission.runs, catalogue)
        warnings = find_warnings(entry.submission, catalogue, runs=runs)
        results.append(_result(result, catalogue.task(result.task), warnings))
    block = {"model-index": [{"name": entry.submission.name, "results": results}]}
    return yaml.safe_dump(block, sort_keys=False, allow_unicode=True, width=1000)


def _result(result: Result, task: Task, warnings: Sequence[RunWarning]) -> dict[str, object]:
    shown = {result.main_metric: result.score, "accuracy": result.metrics["accuracy"]}
    metrics = []
    for metric, value in shown.items():
        name = f"{metric_title(metric)}, trained on {trained_on(result.train_on)}"
        fields: dict[str, object] = {"type": metric, "name": name, "value": round(value, 4)}
        if warnings:
            # The Hub shows the name beside the figure, and keeps `args`.
            fields["name"] = f"{name} (warning: {', '.join(kinds_in_words(warnings))})"
            fields["args"] = {"warning": " ".join(sentences(warnings))}
        metrics.append(fields)
    return {
        "task": {"type": "text-classification", "name": "Paraphrase identification"},
        "dataset": {"name": task.name, **hub_dataset(task, result.split)},
        "metrics": metrics,
    }


def hub_dataset(task: Task, split: str) -> dict[str, str]:
    """The dataset's id, and the Hub's own names for the part that was scored."""
    source = task.source(split)
    is_drawn = task.draw is not None and split in task.draw.shares
    if not (is_drawn or task.negatives_from):
        hub = task.hub
        if hub and source.hub_split and not source.file and _HUB_ID.fullmatch(hub.dataset):
            part = hub.model_dump(exclude={"dataset"}, exclude_none=True)
            return {"type": hub.dataset, **part, "split": source.hub_split}
        pinned = task.files.get(source.file or "")
        if pinned and (found := _HUB_FILE.fullmatch(pinned.url)):
            return found.groupdict()
    if task.name in _ALSO_ON_THE_HUB:
        return {**_ALSO_ON_THE_HUB[task.name], "split": split}
    # An id is required. The name alone could be that of other data: the Hub has a `tapaco`.
    return {"type": f"paraphrase-harness/{slug(task.name)}", "split": split}
