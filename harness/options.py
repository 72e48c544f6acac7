"""How a group of options is declared and checked. `config.py` has the groups.

An option is a field of a group: `epochs: int = Field(5, ge=1, description="The most epochs.")`.
A command makes a flag of it, and the function of the same name takes it as a keyword.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ClassVar, NamedTuple, Self, Union, get_args, get_origin

from pydantic import TypeAdapter, ValidationError, ValidationInfo, field_validator
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from harness.errors import HarnessError, UsageError, quoted, suggest
from harness.records import Record, as_whole, choices_of

_KINDS = {bool: "True or False", int: "a whole number", float: "a number", str: "a string"}
_KINDS[Path] = "a path"
# Each of these flags gives one item of a list.
_FLAGS = {"authors": "--author", "links": "--link"}


class Options(Record):
    """Options that belong together."""

    # The group's heading in --help. With none, its flags stand among the command's own.
    title: ClassVar[str] = ""
    # Whether an option that is not given takes the task's value, and not the field's default.
    defaults_to_task: ClassVar[bool] = False

    @field_validator("*", mode="before")
    @classmethod
    def _in_its_own_type(cls, value: Any, info: ValidationInfo) -> Any:
        return _converted(value, cls.model_fields[info.field_name or ""].annotation)

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """From those of a call's keywords that are this group's. None counts as not given."""
        try:
            return cls(**cls.among(keywords))
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0])
            raise _refusal(name, cls.model_fields[name], fault) from None

    @classmethod
    def among(cls, keywords: Mapping[str, Any]) -> dict[str, Any]:
        own = ((name, value) for name, value in keywords.items() if name in cls.model_fields)
        return {name: value for name, value in own if value is not None}

    @classmethod
    def declared(cls, *only: str) -> list["Option"]:
        """The group's options, or only those that are named."""
        return [Option(name, cls.model_fields[name], cls) for name in only or cls.model_fields]

    def given(self) -> dict[str, Any]:
        """The options that were set, also to their defaults."""
        return {name: value for name, value in self if name in self.model_fields_set}

    def changed(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        fields = type(self).model_fields
        return {name: value for name, value in self if value != fields[name].default}


class Option(NamedTuple):
    name: str
    field: FieldInfo
    group: type[Options]

    @property
    def kind(self) -> Any:
        """Of its value, or of each item of a list."""
        return next(_kinds_in(self.field.annotation))

    @property
    def is_list(self) -> bool:
        return _takes_list(self.field.annotation)

    @property
    def choices(self) -> Sequence[str]:
        return get_args(self.kind)


def checked(name: str, value: Any, annotation: Any) -> Any:
    """An argument that is in no group. Only plain types, and lists of them, are checked."""
    if not set(_kinds_in(annotation)) <= _KINDS.keys():
        return value
    try:
        return TypeAdapter(annotation).validate_python(_converted(value, annotation), strict=True)
    except ValidationError as error:
        raise _refusal(name, FieldInfo(annotation=annotation), error.errors()[0]) from None


def limits_of(field: FieldInfo) -> tuple[float | None, float | None]:
    """Its least and its greatest value."""
    limits = {
        end: getattr(one, end)
        for one in field.metadata
        for end in ("ge", "le")
        if hasattr(one, end)
    }
    return limits.get("ge"), limits.get("le")


def flag_of(name: str) -> str:
    return _FLAGS.get(name) or "--" + name.replace("_", "-")


def no_effect(names: Sequence[str], where: str) -> str:
    verb = "has" if len(names) == 1 else "have"
    return f"{', '.join(map(flag_of, names))} {verb} no effect {where}."


def refuse_unused(names: Sequence[str], where: str, why: str = "", remedy: str = "") -> None:
    """Nobody should think that such a flag shaped a result. `remedy` is one besides leaving out."""
    if names:
        leave_out = "Leave it out" if len(names) == 1 else "Leave them out"
        sentences = no_effect(names, where), why, f"{leave_out}{remedy}."
        raise UsageError(" ".join(filter(None, sentences)))


def _kinds_in(annotation: Any) -> Iterator[Any]:
    """Inside its unions and lists."""
    if get_origin(annotation) not in (Union, UnionType, Sequence):
        yield from [] if annotation is NoneType else [annotation]
        return
    for part in get_args(annotation):
        yield from _kinds_in(part)


def _takes_list(annotation: Any) -> bool:
    return any(get_origin(part) is Sequence for part in (annotation, *get_args(annotation)))


def _converted(value: Any, annotation: Any) -> Any:
    """As a notebook holds them: numpy's numbers, 3.0 for 3, a Path for a string, one for a list."""
    kinds = set(_kinds_in(annotation))

    def item(one: Any) -> Any:
        one = one.tolist() if hasattr(one, "tolist") else one
        if isinstance(one, str | PathLike) and type(one) not in kinds and kinds & {str, Path}:
            return Path(one) if Path in kinds else fspath(one)
        if bool in kinds and type(one) is int and one in (0, 1):
            return bool(one)
        return as_whole(one) if int in kinds else one

    value = item(value)
    if value is None or not _takes_list(annotation):
        return value
    if isinstance(value, Collection) and not isinstance(value, str):
        return value if value == () else [item(one) for one in value]
    # A parameter such as `task` takes one value as well as a list.
    return value if kinds.intersection(get_args(annotation)) else [value]


def _refusal(name: str, field: FieldInfo, fault: ErrorDetails) -> HarnessError:
    value, (least, most) = fault["input"], limits_of(field)
    if fault["type"] == "literal_error":
        nearest = suggest(str(value), choices_of(fault))
        return HarnessError(f"There is no {name} {quoted(value)}. {nearest}")
    if fault["type"] in ("finite_number", "greater_than_equal", "less_than_equal"):
        least = fault.get("ctx", {}).get("ge") if least is None else least
        allowed = f"at least {least}" if most is None else f"from {least} to {most}"
        allowed = "a finite number" if least is None else allowed
        return HarnessError(f"{flag_of(name)} is {value}; it must be {allowed}.")
    kinds = " or ".join(dict.fromkeys(map(_KINDS.__getitem__, _kinds_in(field.annotation))))
    return HarnessError(
        f"`{name}` is {quoted(value)}, of type {type(value).__name__}. Give {kinds}."
    )


# A name or a path.
Reference = str | Path


References = Reference | Sequence[Reference] | None


# A function's `**options`, which `keywords.takes` has checked.
Keywords = Mapping[str, Any]


def several(references: References) -> list[Reference]:
    if references is None:
        return []
    return [references] if isinstance(references, str | Path) else list(references)


def optional_path(reference: Reference | None) -> Path | None:
    return None if reference is None else Path(reference)
