"""A task, as its YAML file defines it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)

from harness.config import SplitName
from harness.data.columns import ColumnNames, Columns, Keep
from harness.data.download import Pin, PinnedFile
from harness.errors import HarnessError, Message, suggest
from harness.formats.documents import read_yaml
from harness.recipe import Recipe, RecipeOptions, says_how_to_train
from harness.records import WHOLE, Document, Record, matching, unique
from harness.scoring.metrics import METRICS
from harness.text.languages import language_name

# Checkpoints and thresholds need validation pairs, and they may not come from test.
VALIDATION_FROM_TRAIN: dict[SplitName, float] = {"train": 9, "validation": 1}
_NO_LICENCE = (
    "The makers state no licence, so ask them before you pass the data on or profit by it."
)


def _known_metric(name: str) -> str:
    if name not in METRICS:
        raise ValueError(suggest(name, METRICS))
    return name


Name = Annotated[
    str,
    *matching(
        "^[a-z0-9][a-z0-9._-]{0,63}$",
        "Use up to 64 lower-case letters, digits, dots, hyphens and underscores.",
    ),
]
Metric = Annotated[str, AfterValidator(_known_metric), WithJsonSchema({"enum": list(METRICS)})]
Count = Annotated[int, Field(ge=1), WHOLE]
Label = Annotated[int, Field(ge=0, le=1), WHOLE]
# Pinned files' names, or paths from the task's folder. Each one's rows follow the last one's.
Files = Annotated[
    Sequence[str],
    Field(min_length=1, alias="file"),
    *unique(),
    BeforeValidator(
        lambda given: [given] if isinstance(given, str) else given,
        json_schema_input_type=str | list[str],
    ),
]
_Range = Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=2, max_length=2)]


def _as_written(share: Any, validate: Callable[[Any], float]) -> Any:
    """A record of drawn splits holds a digest of the shares, in which 8 is not 8.0."""
    validate(share)
    return share


_Share = Annotated[float, Field(gt=0, le=1e9), WrapValidator(_as_written)]


class SplitSource(Record):
    files: Files = ()
    hub_split: str | None = None
    # Expected counts: of the source's rows, and of the finished split.
    rows: Count | None = None
    pairs: Count | None = None
    positives: Annotated[int, Field(ge=0), WHOLE] | None = None
    # For a tag that is no column: each of its values' first and last pair.
    tag_ranges: Mapping[str, Mapping[Any, _Range]] = {}
    # Every pair's label, where the files have no column of them.
    label: Label | None = None

    @property
    def file(self) -> str | None:
        return self.files[0] if self.files else None


class Draw(Record):
    """Splits that are cut from one source."""

    shares: Annotated[Mapping[SplitName, _Share], Field(min_length=1)]
    by: Literal["group", "pair"] = "group"
    # Cut only this many of its pairs.
    sample: Annotated[int, Field(ge=3), WHOLE] | None = None
    # The file, from the task's folder, that keeps the splits as they were first drawn.
    record: str | None = None


class HeldOut(Record):
    """The rows of the training file that make up validation, known by two of its columns."""

    columns: Annotated[Sequence[str], Field(min_length=2, max_length=2)]
    listed_in: str | None = None
    # Or those that are this task's validation pairs.
    as_in: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.listed_in is None) == (self.as_in is None):
            raise ValueError("Give either `listed_in` or `as_in`.")
        return self


class Derived(Record):
    """Splits that are made from another task's."""

    source: str
    method: Literal["sample", "controlled", "rectified"]
    size: Annotated[int, Field(ge=2), WHOLE] = 300
    spacy_model: str = "en_core_web_sm"
    spacy_model_version: str = "3.8.0"


class Upstream(Record):
    """Predictions that somebody published as a column of a pinned file, in the split's order."""

    split: SplitName
    files: Files
    column: str


class Hub(Record):
    dataset: str
    config: str | None = None
    revision: str | None = None


class _TaskKeys(Record):
    """Those that a task has just as its file gives them."""

    name: Name
    version: Count
    language: str
    licence: str
    citation: str
    metric: Metric
    description: str = ""
    homepage: str = ""
    # Shown beside every score on this task.
    caution: str = ""
    # What to try next, said after a model is evaluated on this task.
    next_steps: Sequence[str] = ()
    ranked: bool = True
    # Honest models get 99% of it right, so such a score is not taken for the gold labels.
    easy: bool = False
    samples: Annotated[int, Field(ge=1, le=100), WHOLE] = 1
    literal_tabs: bool = False
    templates: Sequence[str] = ()
    hub: Hub | None = None
    draw: Draw | None = None
    held_out: HeldOut | None = None
    negatives_from: str | None = None
    derived: Derived | None = None
    upstream_predictions: Mapping[str, Upstream] = {}


_PinnedName = Annotated[
    str,
    *matching(r"^\w[\w.-]*(/\w[\w .-]*)+$", "Name a pinned file <dataset>/<upstream file name>."),
]


class TaskFile(_TaskKeys, Document):
    """A task, as its YAML file gives it."""

    is_typed_by_hand = True

    splits: Annotated[Mapping[SplitName, SplitSource], Field(min_length=1)]
    columns: ColumnNames = ColumnNames()
    labels: Mapping[Any, Label | None] = {}
    cut: float | None = None
    keep: Keep | None = None
    files: Mapping[_PinnedName, Pin] = {}
    # It replaces the standard recipe. The paper's stands only with --recipe paper.
    recipe: RecipeOptions = RecipeOptions()
    paper_recipe: RecipeOptions = RecipeOptions()


class Task(_TaskKeys):
    splits: Mapping[str, SplitSource]
    folder: Path
    # As its file or its paper writes it. Only its preprocessing applies under the standard recipe.
    recipe: Recipe = Recipe()
    # Whether that recipe, and not the standard one, is the default.
    keeps_recipe: bool = False
    columns: Columns = Columns()
    files: Mapping[str, PinnedFile] = {}
    # For a draw that the task file leaves implied: the counts that it gives for the whole source.
    drawn_from: SplitSource | None = None
    # The YAML file that defines it. A corpus that is read with flags has none.
    file: Path | None = None

    @property
    def recipe_keys(self) -> dict[str, Any]:
        """For the file of another task that is to be trained on as this one is."""
        return {"recipe" if self.keeps_recipe else "paper_recipe": self.recipe.settings}

    @property
    def language_name(self) -> str:
        """Such as "Bangla". It is empty if the task doesn't say."""
        return language_name(self.language)

    @property
    def licence_note(self) -> str:
        """A sentence to show with a task whose data has no licence, and otherwise empty."""
        return _NO_LICENCE if self.licence.lower().startswith("none stated") else ""

    @property
    def sample_names(self) -> list[str]:
        """What runs call this task: `name`, or `name/1`, `name/2` and so on."""
        if self.samples == 1:
            return [self.name]
        return [f"{self.name}/{number}" for number in range(1, self.samples + 1)]

    @property
    def subset_of(self) -> str | None:
        """The task whose predictions also answer this one, and which is trained on for it."""
        return self.derived.source if self.derived and self.derived.method == "sample" else None

    def sample(self, name: str) -> "Task":
        number = name.partition("/")[2]
        splits = dict(self.splits)
        for split, source in self.splits.items():
            files = [file.replace("{sample}", number) for file in source.files]
            splits[split] = source.replace(files=files or ())
        return self.replace(name=name, samples=1, splits=splits)

    def is_own_file(self, split: str) -> bool:
        """Whether the split is read from a file that its user can edit."""
        return any(file not in self.files for file in self.source(split).files)

    def source(self, split: str) -> SplitSource:
        if split not in self.splits:
            raise HarnessError(
                Message(
                    f"The task {self.name} has no {split} split, only {', '.join(self.splits)}.",
                    "Choose another with {split}, or another task to train on with {train_on}.",
                )
            )
        return self.splits[split]


def without_sample(name: str) -> str:
    return name.partition("/")[0]


def cautions_of(tasks: Iterable[Task]) -> list[str]:
    """Each sentence once, after the names of the tasks that it is about. Licence notes count."""
    tasks_by_sentence: dict[str, list[str]] = {}
    for task in tasks:
        for sentence in [*re.split(r"(?<=\.) (?=[A-Z])", task.caution), task.licence_note]:
            if sentence and task.name not in tasks_by_sentence.setdefault(sentence, []):
                tasks_by_sentence[sentence].append(task.name)
    sentences_by_tasks: dict[str, list[str]] = {}
    for sentence, names in tasks_by_sentence.items():
        sentences_by_tasks.setdefault(", ".join(names), []).append(sentence)
    return [f"{names}: {' '.join(sentences)}" for names, sentences in sentences_by_tasks.items()]


def is_bangla(language: str) -> bool:
    return language_name(language) == "Bangla"


def read_task(path: Path) -> Task:
    given = TaskFile.load(read_yaml(path), str(path))
    labels = {str(text): label for text, label in given.labels.items()}
    written = given.paper_recipe.given() | given.recipe.given()
    task = Task(
        **{name: getattr(given, name) for name in _TaskKeys.model_fields},
        splits=dict(given.splits.items()),
        folder=path.resolve().parent,
        file=path.resolve(),
        columns=Columns(**dict(given.columns), labels=labels, cut=given.cut, keep=given.keep),
        recipe=Recipe(normalize=is_bangla(given.language)).replace(**written),
        keeps_recipe=says_how_to_train(given.recipe.given()),
        files={name: PinnedFile(path=name, **dict(pin)) for name, pin in given.files.items()},
    )
    _check_sources(task, path)
    return _with_validation(task)


def reading_keys(columns: Columns) -> dict[str, object]:
    """The keys of a task file that say what `columns` does."""
    named = columns.to_json()
    top_level: dict[str, object] = {
        key: named.pop(key) for key in ("labels", "cut", "keep") if key in named
    }
    return {"columns": named, **top_level} if named else top_level


def _with_validation(task: Task) -> Task:
    """A tenth of train, as for a folder, unless the task file has its own way to get one."""
    train = task.splits.get("train")
    has_own_way = task.draw or task.held_out or task.derived or task.templates
    if train is None or "validation" in task.splits or has_own_way or train.tag_ranges:
        return task
    drawn = train.replace(pairs=None, positives=None)
    splits = {"train": drawn, "validation": drawn}
    splits |= {name: source for name, source in task.splits.items() if name != "train"}
    whole = None if task.negatives_from else train
    return task.replace(splits=splits, draw=Draw(shares=VALIDATION_FROM_TRAIN), drawn_from=whole)


def _check_sources(task: Task, path: Path) -> None:
    for name, source in task.splits.items():
        if not (source.file or task.templates or task.derived or (source.hub_split and task.hub)):
            raise HarnessError(
                f"{path}: splits.{name} has no source. Give it a `file`, or a `hub_split` of the "
                "dataset named under `hub`."
            )
    if task.draw:
        drawn = [task.splits[name] for name in task.draw.shares if name in task.splits]
        origins = {(*source.files, source.hub_split, source.label) for source in drawn}
        if len(drawn) < len(task.draw.shares) or len(origins) > 1:
            raise HarnessError(
                f"{path}: the splits under draw.shares are cut from one source. List each of them "
                "under `splits`, with the same `file`."
            )
