"""The one kind of table. Its numbers stay numbers until a writer prints them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple


@dataclass(frozen=True)
class Number:
    value: float
    digits: int = 2
    is_signed: bool = False
    # Follows it, as "± 0.31" or "(accuracy)" does.
    remark: str = ""

    def __str__(self) -> str:
        sign = "+" if self.is_signed else ""
        return f"{self.value:{sign}z.{self.digits}f} {self.remark}".rstrip()


class Rank(NamedTuple):
    best: int
    worst: int

    def __str__(self) -> str:
        return str(self.best) if self.best == self.worst else f"{self.best}-{self.worst}"


Value = str | int | Number | Rank | None


def points(fraction: float | None, remark: str = "") -> Number | None:
    return None if fraction is None else Number(100 * fraction, remark=remark)


def change(fraction: float | None) -> Number | None:
    return None if fraction is None else Number(100 * fraction, is_signed=True)


def text_of(value: Value) -> str:
    if value is None:
        return ""
    return f"{value:,}" if isinstance(value, int) else str(value)


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Value]]
    note: str = ""
    # For a paper: the rows that no other beats, and how many columns say which row it is.
    bold_rows: Collection[int] = ()
    label_columns: int = 1

    @classmethod
    def of(cls, title: str, rows: Sequence[Mapping[str, Value]], note: str = "") -> "Table":
        """From rows by heading. A column that no row fills is left out."""
        headings = dict.fromkeys(chain.from_iterable(rows))
        header = [name for name in headings if any(text_of(row.get(name)) for row in rows)]
        return cls(title, header, [[row.get(name) for name in header] for row in rows], note)

    @property
    def texts(self) -> list[list[str]]:
        return [list(map(text_of, row)) for row in self.rows]

    def with_notes(self, *notes: str) -> "Table":
        return replace(self, note=" ".join(filter(None, [self.note, *notes])))
