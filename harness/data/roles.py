"""Which column of a user's table plays which role, and the ways people write a label."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from harness.errors import HarnessError, Message, UsageError, quoted, some_of
from harness.formats.sheet import (
    SEARCH_ROWS,
    CellTest,
    Sheet,
    column_key,
    find_header,
    parse_number,
)

_QUALITIES = ("paraphrase", "paraphrases", "paraphrased", "duplicate", "equivalent", "similar")
_NEGATIONS = ("not", "nota", "non", "no")
_POSITIVE = {*_QUALITIES, "true", "t", "yes", "y", "positive", "pos", "same", "match"}


@dataclass(frozen=True)
class Role:
    name: str
    # A regular expression for the column's common names, as `column_key` writes them.
    common_names: str = ""

    def is_called(self, name: str) -> bool:
        return bool(self.common_names and re.fullmatch(self.common_names, column_key(name)))


_SENTENCE = "(sentence|sent|text|question|s|q|string|definition|বাক্য)"
SENTENCE1 = Role("sentence1", f"{_SENTENCE}[1a১]|premise|1string")
SENTENCE2 = Role("sentence2", f"{_SENTENCE}[2b২]|hypothesis|2string")
LABEL = Role("label", "labels?|gold|goldlabel|class|quality|isduplicate|isparaphrase|লেবেল")
RATER = Role("rater", "(annotator|rater|worker|judge|labell?er)(id|name|email)?|completedby")


@dataclass(frozen=True)
class Assignment:
    # With its header found.
    table: Sheet
    # For each role, every column that could play it, counted from 0.
    columns: Mapping[Role, Sequence[int]]
    # What the user called some of them.
    named: Mapping[Role, str]

    def only(self, role: Role, remedy: str) -> int:
        """The column of a role that needs exactly one."""
        table, columns = self.table, self.columns[role]
        if len(columns) == 1:
            return columns[0]
        wanted = quoted(self.named.get(role, role.name))
        if columns:
            titles = some_of([table.title(column) for column in columns], 12)
            fault = f"several columns that could be {wanted}: {titles}"
        else:
            widest = max((row.cells for row in table.rows[:SEARCH_ROWS]), key=len, default=[])
            cells = some_of([quoted(cell) for cell in table.header or widest], 12)
            missing = "no columns named" if role in self.named else "no column"
            fault = f"{missing} {wanted} among {cells}"
        raise HarnessError(Message.after(f"{table.source} has {fault}.", remedy))

    def describe(self) -> str:
        parts = []
        for role, columns in self.columns.items():
            if columns:
                parts.append(f"{' and '.join(map(self.table.title, columns))} as {role.name}")
        return f"Reading {self.table.source} with {', '.join(parts)}."


def assign_roles(
    table: Sheet,
    roles: Sequence[Role],
    named: Mapping[Role, str | None] | None = None,
    *,
    is_value: CellTest | None = None,
    search_rows: int = SEARCH_ROWS,
) -> Assignment:
    """`named` gives a role's column by name, or by number from 1. Others go by common names.

    `is_value` and `search_rows` are `find_header`'s.
    """
    given = {role: name for role, name in (named or {}).items() if name}
    keys = {role: column_key(name) for role, name in given.items()}
    # Numbers are names only where the top row holds them all, as pandas' "0,1,2" does.
    top_keys = set(map(column_key, table.rows[0].cells)) if table.rows else set()
    if len(keys) < 2 or not top_keys.issuperset(keys.values()):
        keys = {role: key for role, key in keys.items() if not key.isdecimal()}

    def is_name(cell: str) -> bool:
        is_common = any(role.is_called(cell) for role in roles if role not in keys)
        return is_common or column_key(cell) in keys.values()

    table = find_header(table, is_name, is_value, search_rows)
    columns = {role: _columns_of(role, given.get(role), table) for role in roles}
    return Assignment(table, columns, given)


def _columns_of(role: Role, given: str | None, table: Sheet) -> list[int]:
    names = enumerate(table.header)
    if given is None:
        return [column for column, name in names if role.is_called(name)]
    columns = [column for column, name in names if column_key(name) == column_key(given)]
    if not columns and given.strip().isdecimal() and 1 <= int(given) <= table.width:
        return [int(given) - 1]
    return columns


_POSITIVE |= {"isparaphrase", "isduplicate", "হ্যাঁ", "হাঁ", "হ্যা", "সত্য", "সমার্থক"}
_NEGATIVE = {"false", "f", "no", "n", "negative", "neg", "different", "dissimilar", "nomatch"}
_NEGATIVE |= {"না", "মিথ্যা"}
_NEGATIVE |= {negation + quality for negation, quality in product(_NEGATIONS, _QUALITIES)}

LABEL_NAMES = {0: "not_paraphrase", 1: "paraphrase"}
LABEL_SPELLINGS = "0/1, true/false, yes/no or paraphrase/not_paraphrase"


def labels_from_option(text: str) -> dict[str, int | None]:
    """From P=1,NP=0,unsure=drop. A label may hold a comma, as the votes "(3, 2)" do."""
    meanings: dict[str, int | None] = {}
    parts = re.split(r"=\s*(0|1|drop)\s*(?:,|$)", text)
    if parts[-1].strip() or any("=" in label for label in parts):
        raise UsageError(
            f"--labels is {quoted(text)}. Give each label with 1, 0 or drop, such as P=1,NP=0."
        )
    for label, meaning in zip(parts[:-1:2], parts[1::2], strict=True):
        if label.strip() in meanings:
            raise UsageError(f"--labels gives {quoted(label.strip())} twice. Keep one.")
        meanings[label.strip()] = None if meaning == "drop" else int(meaning)
    return meanings


def label_from_word(text: str) -> int | None:
    word = re.sub(r"[\s_\ufeff-]+", "", unicodedata.normalize("NFKC", text).casefold())
    if word in _POSITIVE:
        return 1
    return 0 if word in _NEGATIVE else None


def parse_label(text: str) -> int | None:
    """1 for a paraphrase, 0 for none, and None for text that is not a label."""
    # Nearly every cell of a large corpus is one of these two.
    if text in ("0", "1"):
        return int(text)
    number = parse_number(text)
    if number is None:
        return label_from_word(text)
    return int(number) if number in (0, 1) else None
