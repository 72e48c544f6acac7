"""The submission format. submission.schema.json is generated from it."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BeforeValidator,
    ConfigDict,
    FailFast,
    Field,
    GetPydanticSchema,
    NonNegativeInt,
    ValidationError,
    WrapValidator,
    field_validator,
    model_validator,
    with_config,
)
from pydantic_core import PydanticCustomError, PydanticUseDefault
from typing_extensions import TypedDict

from harness.config import MAX_SEED, Config, SplitName
from harness.errors import HarnessError, Problem, quoted, some_of
from harness.files import digest, write_text
from harness.records import WHOLE, Document, Record, as_whole, matching, unique
from harness.scoring.decisions import Decision

_MOST_LISTED = 50

MAX_RUNS = 5000
ModelKind = Literal[
    "baseline", "embedding", "classifier", "nli", "untrained", "prompted", "api", "fine-tuned",
    "ensemble", "human", "other",
]  # fmt: skip
MODEL_KINDS: tuple[ModelKind, ...] = get_args(ModelKind)

_CONTROL = r"\u0000-\u001f\u007f-\u009f"
_ONE_LINE = matching(
    rf"^(?=.*\S)[^{_CONTROL}\u2028-\u202e\u2066-\u2069]*$",
    "Give one line of visible text, with no control characters.",
)
Line = Annotated[str, Field(max_length=300), *_ONE_LINE]
Lines = Annotated[Sequence[Line], Field(max_length=100)]
Link = Annotated[
    str,
    Field(max_length=500),
    *matching(rf'^https?://[^\s{_CONTROL}<>"]+$', "Give an http or https address with no spaces."),
]


class InvalidSubmissionError(HarnessError):
    def __init__(self, source: str, problems: Sequence[Problem]) -> None:
        self.problems = problems
        lines = [str(problem) for problem in problems[:_MOST_LISTED]]
        if len(problems) > _MOST_LISTED:
            lines.append(f"and {len(problems) - _MOST_LISTED:,} more; validate --json lists all.")
        count = "1 problem" if len(problems) == 1 else f"{len(problems):,} problems"
        super().__init__("\n  ".join([f"{source} has {count}:", *lines]))


def bad_values(found: Sequence[tuple[str, object]]) -> str:
    """From each faulty value's place and the value itself."""
    return some_of([f"{quoted(value, 30)} at {place}" for place, value in found], 5)


def id_faults(ids: Sequence[int], size: int, need_all: bool = True) -> str | None:
    """What keeps these from being the ids of a split of `size` pairs, with the remedy."""
    counts = Counter(ids)
    kinds = {
        "repeated": sorted(id_ for id_, count in counts.items() if count > 1),
        "unknown": sorted(id_ for id_ in counts if not 0 <= id_ < size),
        "missing": [id_ for id_ in range(size) if id_ not in counts] if need_all else [],
    }
    faults = [f"{some_of(faulty)} {kind}" for kind, faulty in kinds.items() if faulty]
    if not faults:
        return None
    wanted = "each id" if need_all else "ids"
    return f"ids {'; '.join(faults)}. Give {wanted} from 0 to {size - 1} once."


def _numbers(item: Any, is_allowed: Callable[[Any], bool], remedy: str) -> tuple[Any, ...]:
    """For a list of millions: pydantic passes a sound one fast, and a faulty one is one problem."""

    def check(values: Any, validate: Callable[[Any], Any]) -> Any:
        values = list(values) if isinstance(values, tuple | range) else values
        try:
            return validate(values)
        except ValidationError:
            if not isinstance(values, list):
                raise
        bad = [
            (f"[{place}]", value)
            for place, value in enumerate(values)
            if type(value) not in (int, float) or not is_allowed(value)
        ]
        if bad:
            message = {"message": f"not allowed: {bad_values(bad)}. {remedy}"}
            raise PydanticCustomError("bad_items", "{message}", message)
        return validate(list(map(as_whole, values)))

    as_list = GetPydanticSchema(lambda _, schema_of: schema_of(Annotated[list[item], FailFast()]))
    return as_list, WrapValidator(check)


_SHARE = Field(ge=0, le=1)
Labels = Annotated[
    Sequence[int],
    *_numbers(Annotated[int, _SHARE], lambda one: one in (0, 1), "Use 1 for a paraphrase, else 0."),
]
Probabilities = Annotated[
    Sequence[float],
    *_numbers(Annotated[float, _SHARE], lambda one: 0 <= one <= 1, "Use numbers from 0 to 1."),
]
Scores = Annotated[
    Sequence[float],
    *_numbers(float, lambda one: abs(one) <= sys.float_info.max, "Use finite numbers."),
]
Ids = Annotated[
    Sequence[int],
    *_numbers(NonNegativeInt, lambda one: one >= 0 and one % 1 == 0, "Use whole numbers from 0."),
]


class Validation(Record):
    """What a run's model gave validation pairs. Thresholds and ensembles are fitted on it."""

    # The tasks whose validation splits were joined, in this order.
    tasks: Annotated[Lines, Field(min_length=1)]
    # Of the whole joined split.
    fingerprint: Line
    predictions: Labels
    # Positions in the joined split, where only a sample of it was predicted.
    ids: Ids | None = None
    probabilities: Probabilities | None = None
    scores: Scores | None = None

    @property
    def pair_scores(self) -> Sequence[float] | None:
        """The probabilities or the scores, whichever it has."""
        return self.scores if self.probabilities is None else self.probabilities


def _refuse_number(value: Any) -> Any:
    """`Submission.migrate` has replaced each number that leads to a record."""
    if type(value) is int:
        message = f"{value} is not the number of an earlier run that has one. Give the record."
        raise PydanticCustomError("unshared", message)
    return value


_Count = Annotated[float, Field(ge=0)]
_Seconds = Annotated[float, Field(ge=0, lt=1e9)]


class _Loose(Record):
    """Anybody can write a run's details, so a value of another shape counts as absent."""

    model_config = ConfigDict(extra="ignore")

    @field_validator("*", mode="wrap")
    @classmethod
    def _absent_if_faulty(cls, value: Any, validate: Callable[[Any], Any]) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise PydanticUseDefault from None


class ProtocolRecord(_Loose):
    version: int | None = None
    # The settings that no flag had fixed.
    adaptive: Sequence[str] = ()
    tried: Sequence[Mapping[str, Any]] = ()


class Facts(_Loose):
    """What the harness reads of a run's details."""

    recipe: Mapping[str, Any] | None = None
    protocol: ProtocolRecord | None = None
    normalize: bool | None = None
    extra_train: Sequence[str] | None = None
    # What a saved model had learnt from, before this run.
    trained_before: Sequence[str] = ()
    # Its name, in an entry whose runs are of several models.
    model: str | None = None
    prompt: Mapping[str, Any] | None = None
    example_ids: Sequence[int] | None = None
    threshold: float | None = None
    zero_shot: bool = False
    parameters: int | None = None
    device: str = ""
    training_seconds: _Seconds | None = None
    prediction_seconds: _Seconds | None = None
    ensemble: Mapping[str, Any] | None = None
    # Each rater's answers, in a study with people.
    raters: Sequence[str] | None = None
    # These count pairs.
    unparsed: _Count | None = None
    cut_off: _Count | None = None
    refused: _Count | None = None
    test_pairs_in_training: _Count | None = None
    test_pairs_in_extra_train: _Count | None = None


class Run(Record):
    """One model's predictions for one split."""

    model_config = ConfigDict(
        json_schema_extra={"oneOf": [{"required": ["predictions"]}, {"required": ["upstream"]}]}
    )

    task: Line
    split: SplitName
    train_on: Annotated[Lines, *unique()]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED), WHOLE]
    task_version: Annotated[int, Field(ge=1), WHOLE] | None = None
    fingerprint: Line | None = None
    # Made with --limit: trained on a sample, or predicting only the pairs in `ids`.
    partial: bool = False
    # Made with --train-size: how many pairs of the train split it learnt from.
    train_size: Annotated[int, Field(ge=1), WHOLE] | None = None
    # What made it, if the harness did.
    config: Config | None = None
    # Free-form. `facts` has what the harness reads of it.
    details: Mapping[str, Any] | None = None
    # The pair that each prediction is for. Without it, they are in the split's order.
    ids: Ids | None = None
    predictions: Labels | None = None
    # Places in `predictions` where the model gave no answer. They are scored as wrong.
    unanswered: Ids | None = None
    # In place of `predictions`: a name under `upstream_predictions` in the task's file.
    upstream: Line | None = None
    probabilities: Probabilities | None = None
    # In place of `probabilities`: finite numbers, higher for more of a paraphrase.
    scores: Scores | None = None
    # In a file, a number names an earlier run, from 0, whose record this one shares.
    validation: Annotated[
        Validation | None, BeforeValidator(_refuse_number, json_schema_input_type=Validation | int)
    ] = None
    # What was fitted on validation after the model. The lists here and there are its results.
    decision: Decision | None = None

    @field_validator("details")
    @classmethod
    def _check_details(cls, details: Mapping[str, Any] | None) -> Mapping[str, Any] | None:
        try:
            json.dumps(details, allow_nan=False)
        except ValueError:
            raise ValueError("JSON has no NaN or Infinity. Write null in its place.") from None
        return details

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        if (self.predictions is None) == (self.upstream is None):
            raise ValueError("Give a run either `predictions` or `upstream`.")
        return self

    @property
    def facts(self) -> Facts:
        return Facts.model_validate(dict(self.details or {}))

    @property
    def pair_scores(self) -> Sequence[float] | None:
        """The probabilities or the scores, whichever it has."""
        return self.scores if self.probabilities is None else self.probabilities

    @property
    def key(self) -> tuple[str, str, tuple[str, ...], int]:
        """No two runs of a submission share it."""
        return self.task, self.split, tuple(sorted(self.train_on)), self.seed

    def noting(self, **details: Any) -> Self:
        return self.replace(details={**(self.details or {}), **details})


@with_config(Record.model_config)
class Trial(TypedDict):
    """One recipe that `harness tune` tried, as it scored on validation."""

    model: Line
    # The tasks whose validation splits scored it.
    tasks: Lines
    settings: dict[str, bool | int | float | str | None]
    seed: Annotated[int, Field(ge=0), WHOLE]
    metric: Line
    # None if it failed.
    score: float | None
    failure: Annotated[str, Field(max_length=500)] | None
    chosen: bool


@with_config(Record.model_config)
class ModelFacts(TypedDict, total=False):
    kind: ModelKind
    id: Line
    revision: Line
    parameters: Annotated[int, Field(ge=0), WHOLE]


class Submission(Document):
    """Predictions for tasks' splits, and how they were made."""

    stated = ("format", "runs")

    schema_url: str | None = Field(None, alias="$schema", exclude=True)
    name: Annotated[str, Field(max_length=120), *_ONE_LINE]
    description: Annotated[str, Field(max_length=2000)] | None = None
    authors: Lines | None = None
    links: Annotated[Sequence[Link], Field(max_length=10)] | None = None
    model: ModelFacts | None = None
    # Paraphrase or NLI data that the model saw, beyond the tasks in its runs' `train_on`.
    extra_training_data: Lines | None = None
    # The trials that chose its recipe.
    search: Annotated[Sequence[Trial], Field(max_length=5000)] | None = None
    # The names of the submissions that an ensemble combines.
    members: Lines | None = None
    runs: Annotated[Sequence[Run], Field(min_length=1, max_length=MAX_RUNS)] = ()
    # A board writes them, and `harness verify` checks them. They are never read as input.
    scores: Mapping[str, Any] | None = Field(None, exclude=True)

    @classmethod
    def migrate(
        cls, document: dict[str, Any], former_names: Mapping[str, str] = {}
    ) -> dict[str, Any]:
        """Each run gets its own validation record, and each task today's name."""
        document, runs = dict(document), document.get("runs")
        if isinstance(runs, list):
            document["runs"] = runs = [_renamed(run, former_names) for run in runs]
            for number, run in enumerate(runs):
                first = run.get("validation") if isinstance(run, dict) else None
                if type(first) is int and 0 <= first < number and isinstance(runs[first], dict):
                    run["validation"] = runs[first].get("validation", first)
        scores = document.get("scores")
        if former_names and isinstance(scores, dict) and isinstance(scores.get("results"), list):
            results = [_renamed(one, former_names) for one in scores["results"]]
            document["scores"] = {**scores, "results": results}
        return document

    def write(self, path: Path) -> None:
        write_text(path, self.to_text())

    def to_text(self, **extra: Any) -> str:
        document = self.to_json()
        # One training serves a whole row of a suite, so its later runs name the first by number.
        first_runs: dict[str, int] = {}
        for number, run in enumerate(document["runs"]):
            if "validation" in run:
                first = first_runs.setdefault(digest(run["validation"]), number)
                run["validation"] = run["validation"] if first == number else first
        return json_text({**document, **extra}) + "\n"

    @property
    def kind(self) -> str:
        return self.model.get("kind", "other") if self.model else "other"

    @property
    def is_fine_tuned(self) -> bool:
        return self.kind == "fine-tuned"


def _renamed(record: Any, former_names: Mapping[str, str]) -> Any:
    """A copy of a run, a stored result or a validation record. What is malformed stays."""
    if not isinstance(record, dict):
        return record

    def today(task: Any) -> Any:
        return former_names.get(task, task) if isinstance(task, str) else task

    record = dict(record)
    for key, value in record.items():
        if key == "task":
            record[key] = today(value)
        elif key in ("train_on", "tasks") and isinstance(value, list):
            record[key] = list(map(today, value))
        elif key == "validation":
            record[key] = _renamed(value, former_names)
    return record


def json_text(value: Any, levels: int = 3, indent: str = "") -> str:
    """JSON that is small and diffs well: outer fields on their own lines, the rest on one."""
    inner = indent + " "
    if levels and isinstance(value, Mapping) and value:
        lines = [
            f"{inner}{json_text(key)}: {json_text(item, levels - 1, inner)}"
            for key, item in value.items()
        ]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        lines = [inner + json_text(item, levels, inner) for item in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
