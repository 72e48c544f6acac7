"""Errors that a user can act on: each message gives the cause and the remedy."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self

_OPTION = re.compile(r"\{(\w+)\}")


class Message(str):
    """A cause and its remedies, which the command line and the pages each word for their reader.

    As a string it is the command line's wording, so it goes wherever a message does. Putting it
    into another string loses the rest: use `after` for that.

    `remedy` names options in braces, as in "Choose one with {column}.", and holds no user's text.
    `at_terminal` is a remedy that takes a command or the machine's files, which no page gives.
    `public` stands for the cause on a page, if the cause names a path of the machine.
    """

    remedy: str
    public: str

    def __new__(
        cls, cause: str, remedy: str = "", *, at_terminal: str = "", public: str | None = None
    ) -> Self:
        with_flags = _OPTION.sub(lambda option: f"--{option[1].replace('_', '-')}", remedy)
        message = super().__new__(cls, _sentences(cause, with_flags, at_terminal))
        message.remedy, message.public = remedy, cause if public is None else public
        return message

    @classmethod
    def after(cls, opening: str, message: str, closing: str = "") -> str:
        """The message with words put around it. A plain one stays plain: no page can trust it."""
        text = _sentences(opening, message, closing)
        if not isinstance(message, Message):
            return text
        joined = cls(text)
        joined.remedy = message.remedy
        joined.public = _sentences(opening, message.public, closing)
        return joined


def for_visitor(message: str, fields: Mapping[str, str] | None = None) -> str:
    """As a page words it. `fields` gives the label of the page's field for each option it has."""
    if not isinstance(message, Message):
        return message
    labels = fields or {}
    if not labels.keys() >= set(_OPTION.findall(message.remedy)):
        return message.public
    remedy = _OPTION.sub(lambda option: f"“{labels[option[1]]}”", message.remedy)
    return _sentences(message.public, remedy)


def _sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


class HarnessError(Exception):
    """Bad input or a failed check. The command line prints the message, with no traceback."""

    @property
    def message(self) -> str:
        """Unlike `str(error)`, this keeps a `Message` whole."""
        return self.args[0] if self.args and isinstance(self.args[0], Message) else str(self)


@dataclass(frozen=True)
class Problem:
    """One of the things that are wrong with a file, which are all reported at once."""

    place: str
    # The fault, and then its fix.
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class UsageError(HarnessError):
    """Options that don't go together. The command line exits with 2, as for an unknown flag."""


class DataUnavailableError(HarnessError):
    """A task's file is not on this machine and could not be downloaded."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them all."""
    choices = {choice.lower(): choice for choice in sorted(known)}
    if nearest := get_close_matches(name.lower()[:100], choices, n=1):
        return f"Did you mean '{choices[nearest[0]]}'?"
    return f"Choose from: {some_of(list(choices.values()), 20)}."


def some_of(items: Sequence[object], most: int = 8) -> str:
    """The first few items, so that a thousand faults of one kind stay one line."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def quoted(value: object, most: int = 60) -> str:
    """A user's value as a message may show it: short, with control characters escaped."""
    text = repr(value)
    return text if len(text) <= most else f"{text[:most]}..."


def first_line(error: BaseException) -> str:
    """A library's error without its pages of advice."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:300]
