"""The base of every option group and file format, and pydantic's complaints in plain words."""

import copy
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    Strict,
    ValidationError,
)
from pydantic_core import ErrorDetails
from typing_extensions import is_typeddict

from harness.errors import HarnessError, Problem, quoted, suggest

# By the type of pydantic's error, what should have been given.
KINDS = {
    "bool_type": "true or false",
    "dict_type": "a set of named fields",
    "finite_number": "a finite number",
    "float_type": "a number",
    "int_type": "a whole number",
    "is_instance_of": "a list",
    "list_type": "a list",
    "model_type": "a set of named fields",
    "sequence_str": "a list",
    "string_type": "text in quotes",
}
_LIMITS = {
    "greater_than": "over {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "less_than_equal": "at most {le:,}",
    "string_too_long": "at most {max_length:,} characters",
    "string_too_short": "at least {min_length} character",
    "too_long": "at most {max_length:,} items",
    "too_short": "at least {min_length} of them",
}


def as_whole(value: Any) -> Any:
    """JSON has one kind of number, so 1.0 is 1."""
    return int(value) if type(value) is float and value.is_integer() else value


# It goes last among a field's annotations, so that the limits before it reach the JSON Schema.
WHOLE = BeforeValidator(as_whole)
Whole = Annotated[int, WHOLE]
# A metric's value, and its interval.
Figure = Annotated[float, Strict(), Field(ge=-1, le=1)]
Interval = Annotated[list[Figure], Field(min_length=2, max_length=2)]


def matching(pattern: str, remedy: str) -> tuple[Any, ...]:
    """Annotations for a string. Python's patterns can look ahead, as JSON Schema's can."""

    def check(text: str) -> str:
        # Python's $ would let a last line break through.
        if not re.search(re.sub(r"\$$", r"\\Z", pattern), text):
            raise ValueError(remedy)
        return text

    return AfterValidator(check), Field(json_schema_extra={"pattern": pattern})


def unique() -> tuple[Any, ...]:
    """Annotations for a list."""

    def check(items: Sequence[Any]) -> Sequence[Any]:
        if len(set(items)) < len(items):
            raise ValueError("Give each of them once.")
        return items

    return AfterValidator(check), Field(json_schema_extra={"uniqueItems": True})


class Record(BaseModel):
    """Checked when it is made: no field is unknown, and no value is converted from another kind."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
    )

    def replace(self, **changes: Any) -> Self:
        """The changes are not checked."""
        return self.model_copy(update=changes)

    def to_json(self) -> dict[str, Any]:
        """Without the fields that are at their defaults."""
        return self.model_dump(by_alias=True, exclude_defaults=True, warnings=False)


def _as_meant(document: Any, error: ValidationError) -> Any:
    """A key with nothing after it is left out, and a number in quotes is that number."""
    document = copy.deepcopy(document)
    for fault in error.errors():
        holder, given = document, fault["input"]
        for key in fault["loc"][:-1]:
            holder = holder.get(key) if isinstance(holder, dict) else None
        if not isinstance(holder, dict) or not fault["loc"] or not fault["type"].endswith("_type"):
            continue
        key = fault["loc"][-1]
        if given is None:
            holder.pop(key, None)
        elif fault["type"] in ("int_type", "float_type") and isinstance(given, str):
            with suppress(ValueError):
                holder[key] = as_whole(float(given))
    return document


class Document(Record):
    """A file that users keep. It opens in every later release, by way of `migrate`."""

    is_typed_by_hand: ClassVar[bool] = False
    # What a file must state, though code that makes the record need not.
    stated: ClassVar[Sequence[str]] = ("format",)

    format: Literal[1] = 1

    @classmethod
    def migrate(cls, document: dict[str, Any]) -> dict[str, Any]:
        """From what an earlier release wrote to today's fields. It is not checked yet."""
        return document

    @classmethod
    def parse(cls, document: Any, source: str) -> tuple[Self | None, list[Problem]]:
        """The record, or else all that is wrong with the document."""
        problems = []
        if isinstance(document, dict):
            refuse_newer_format(
                document, get_args(cls.model_fields["format"].annotation)[-1], source
            )
            document = cls.migrate(document)
            problems = [_missing((), key) for key in cls.stated if key not in document]
        try:
            record = cls.model_validate(document)
        except ValidationError as error:
            if cls.is_typed_by_hand and (meant := _as_meant(document, error)) != document:
                return cls.parse(meant, source)
            return None, problems + problems_in(error, cls)
        return (None if problems else record), problems

    @classmethod
    def load(cls, document: Any, source: str) -> Self:
        record, problems = cls.parse(document, source)
        if record is None:
            raise HarnessError("\n  ".join([f"{source} needs mending:", *map(str, problems)]))
        return record

    @classmethod
    def json_schema(cls) -> dict[str, Any]:
        schema = cls.model_json_schema()
        required = [*cls.stated, *schema.get("required", [])]
        dialect = "https://json-schema.org/draft/2020-12/schema"
        return {"$schema": dialect, **schema, "required": required}

    def to_json(self) -> dict[str, Any]:
        return {"format": self.format, **super().to_json()}


def refuse_newer_format(document: Any, supported: int, source: str) -> None:
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int | float) and version > supported:
        raise HarnessError(
            f"{source} has format {quoted(version)}, and this version of the harness reads up to "
            f"format {supported}. Upgrade the harness."
        )


def problems_in(error: ValidationError, model: type[BaseModel]) -> list[Problem]:
    return list(dict.fromkeys(_problem(fault, model) for fault in error.errors(include_url=False)))


def choices_of(fault: ErrorDetails) -> list[str]:
    """Those of a `Literal`, which pydantic gives only as a phrase."""
    phrase = fault["ctx"]["expected"].replace(" or ", ", ")
    return [choice.strip("'") for choice in phrase.split(", ")]


def _problem(fault: ErrorDetails, model: type[BaseModel]) -> Problem:
    kind, path, value = fault["type"], fault["loc"], fault["input"]
    if kind == "missing":
        return _missing(path[:-1], path[-1])
    if kind in ("extra_forbidden", "invalid_key"):
        nearest = suggest(str(path[-1]), _fields_at(path[:-1], model))
        return Problem(_place(path[:-1]), f"{quoted(path[-1])} is not a known field. {nearest}")
    if kind in KINDS:
        message = f"{quoted(value)} is of the wrong kind. Give {KINDS[kind]}."
    elif kind in _LIMITS:
        message = f"{quoted(value)} is not allowed. Give {_LIMITS[kind].format(**fault['ctx'])}."
    elif kind == "literal_error":
        message = f"{quoted(value)} is not allowed. {suggest(str(value), choices_of(fault))}"
    elif kind == "value_error":
        shown = "This" if isinstance(value, Mapping) else quoted(value)
        message = f"{shown} is not allowed. {fault['ctx']['error']}"
    else:
        message = fault["msg"]
    return Problem(_place(path), message)


def _missing(path: Sequence[str | int], key: object) -> Problem:
    return Problem(_place(path), f"'{key}' is missing. Add it.")


def _place(path: Sequence[str | int]) -> str:
    """Such as `runs[0].task`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removesuffix(".[key]").removeprefix(".") or "top level"


def _fields_at(path: Sequence[str | int], model: type[BaseModel]) -> list[str]:
    fields = _fields_of(model)
    for step in path:
        fields = _fields_of(fields.get(str(step))) or fields
    return list(fields)


def _fields_of(annotation: Any) -> dict[str, Any]:
    """With their types: those of a record, or of the `Run` in `Sequence[Run] | None`."""
    if is_typeddict(annotation):
        return dict(annotation.__annotations__)
    if fields := get_origin(annotation) is None and getattr(annotation, "model_fields", None):
        return {field.alias or name: field.annotation for name, field in fields.items()}
    return next(filter(None, map(_fields_of, get_args(annotation))), {})
