"""JSON, JSON Lines and printed lists as tables, in the shapes that scripts and pandas write."""

import ast
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from harness.errors import HarnessError, quoted, some_of
from harness.formats.documents import parse_json
from harness.formats.sheet import Row, Sheet, parse_number, trimmed

_MAX_COLUMNS = 1000

_WRAPPER = r"(?:tensor|array|np\.\w+|numpy\.\w+)"
_START_OF_VALUES = re.compile(
    rf"""\s*(\{{\s*["}}]|[\s\[]*{_WRAPPER}\(|\[\s*([][{{("'.\d-]|(?i:true|false|null)))"""
)


def holds_values(text: str, source: str) -> bool:
    """Whether it is JSON, or a list, an array or a tensor that Python printed."""
    is_named = source.lower().endswith((".json", ".jsonl", ".ndjson"))
    # Under a comment or a Markdown fence too, which the JSON parser will then name.
    return bool(_START_OF_VALUES.match(text) or (is_named and re.search(r"(?m)^\s?[{\[]", text)))


def is_json_lines(text: str) -> bool:
    first_two = [line.group().rstrip() for line in islice(re.finditer(r"\S[^\r\n]*", text), 2)]
    return len(first_two) == 2 and all(map(_is_bracketed, first_two))


def _is_bracketed(line: str) -> bool:
    return line[0] + line[-1] in ("{}", "[]")


def read_json_table(text: str, source: str, by_line: bool = False) -> Sheet:
    """`by_line` says that it is JSON Lines, which a single line can't show."""
    try:
        listed = _as_one_list(text, source) if by_line or is_json_lines(text) else text
        value, repeated = parse_json(listed, source)
    except HarnessError as error:
        may_be_printed = isinstance(error.__cause__, json.JSONDecodeError) and '"' not in text
        if not may_be_printed or not (value := _parse_printed(text)):
            raise
        repeated = []
    if repeated:
        keys = some_of([quoted(key) for key in repeated])
        raise HarnessError(f"{source} repeats the JSON keys {keys}. Keep one of each.")
    return table_from_json(value, source)


def _as_one_list(text: str, source: str) -> str:
    """Each record stays on its line, for the parser to name."""
    lines = list(map(trimmed, re.split(r"\r\n|\r|\n", text.rstrip())))
    for number, line in enumerate(lines, 1):
        if line and not _is_bracketed(line):
            raise HarnessError(f"{source} (line {number}) is not valid JSON. Mend or remove it.")
    return "[" + "\n".join(line and f"{line}," for line in lines).rstrip(",\n") + "]"


def table_from_json(value: Any, source: str) -> Sheet:
    """From a list of records, of rows or of values, or from an object that holds such data."""
    if isinstance(value, dict):
        return _from_object(value, source)
    if not isinstance(value, list):
        raise HarnessError(
            f"{source} holds a single value. Give a list, with an item for each pair."
        )
    value = [_scores_by_label(item) or item for item in value]
    if not all(isinstance(item, dict) for item in value):
        return _table(source, [], [item if isinstance(item, list) else [item] for item in value])
    value = list(map(_flattened, value))
    names: dict[str, None] = {}
    for record in value:
        names.update(dict.fromkeys(record))
    if len(names) > _MAX_COLUMNS:
        raise HarnessError(f"{source} has over {_MAX_COLUMNS:,} keys. Give each record the same.")
    return _table(source, list(names), (map(record.get, names) for record in value))


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """A nested field is called `a.b`."""
    if not prefix and not any(type(item) is dict for item in record.values()):
        return record
    flat: dict[str, Any] = {}
    for name, item in record.items():
        is_nested = item and isinstance(item, dict)
        flat |= _flattened(item, f"{prefix}{name}.") if is_nested else {f"{prefix}{name}": item}
    return flat


def _scores_by_label(item: Any) -> dict[str, Any] | None:
    """The list that `pipeline()` gives for a pair, as one record."""
    if not isinstance(item, list) or not all(isinstance(one, dict) for one in item):
        return None
    if len(item) == 1:
        return dict(item[0])
    if any(one.keys() != {"label", "score"} for one in item):
        return None
    return {str(one["label"]): one["score"] for one in item}


def _from_object(value: dict[str, Any], source: str) -> Sheet:
    lists = {name: item for name, item in value.items() if isinstance(item, list)}
    if {"columns", "data"} <= lists.keys():  # pandas' orient="split"
        return _from_split_frame(lists, source)
    if {"index", "data"} == lists.keys() and "name" in value:  # The same, of a Series.
        return table_from_columns({"index": lists["index"], "prediction": lists["data"]}, source)
    if len(lists) == 1:
        (items,) = lists.values()
        if any(isinstance(item, dict | list) for item in items):  # {"data": [record, ...]}
            return table_from_json(items, source)
    if lists:  # {column: [cell, ...]}
        return table_from_columns(lists, source)
    if value and all(map(_is_keyed_by_id, value.values())):  # pandas' {column: {id: cell}}
        by_id: dict[str, dict[str, Any]] = {}
        for name, column in value.items():
            for key, cell in column.items():
                by_id.setdefault(key, {})[name] = cell
        value = by_id
    elif not (_is_keyed_by_id(value) or all(isinstance(item, dict) for item in value.values())):
        return table_from_json([value], source)  # One record.
    records = []
    for key, item in value.items():  # {id: record}, or {id: prediction}
        record = item if isinstance(item, dict) else {"prediction": item}
        records.append({"index": key, **record})
    return table_from_json(records, source)


def _from_split_frame(lists: Mapping[str, list[Any]], source: str) -> Sheet:
    names, rows = list(map(str, lists["columns"])), lists["data"]
    if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
        raise HarnessError(f"{source} has rows that don't fit its `columns`. Write it again.")
    columns = {name: [row[place] for row in rows] for place, name in enumerate(names)}
    return table_from_columns(with_stored_index(columns, lists.get("index", [])), source)


def with_stored_index(
    columns: Mapping[str, Sequence[Any]], index: Sequence[Any]
) -> Mapping[str, Sequence[Any]]:
    """A frame's index says which row is which, unless it only counts them."""
    if list(index) == list(range(len(index))):
        return columns
    return {**columns, "__index_level_0__": index}


def _is_keyed_by_id(value: Any) -> bool:
    return isinstance(value, dict) and None not in map(parse_number, value)


def table_from_columns(columns: Mapping[str, Sequence[Any]], source: str) -> Sheet:
    if len({len(cells) for cells in columns.values()}) > 1:
        sizes = some_of([f"{quoted(name)} has {len(cells)}" for name, cells in columns.items()])
        raise HarnessError(f"{source} has lists of unequal length: {sizes}. Keep one length.")
    return _table(source, list(columns), zip(*columns.values(), strict=True))


def _table(source: str, header: list[str], records: Iterable[Iterable[Any]]) -> Sheet:
    # A null record stays: dropping it would shift every later one.
    rows = [Row(number, list(map(cell_text, cells))) for number, cells in enumerate(records, 1)]
    return Sheet(source, rows, "record", header)


def cell_text(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def _parse_printed(text: str) -> list[Any] | None:
    """One printed list, or a value on each line, with none of it run. None for other text."""
    if "," not in text:
        # numpy parts its numbers with spaces.
        text = re.sub(r"(?<=[\w.\]])\s+(?=[\w.\[-])", ", ", text)
    try:
        statements = ast.parse(text.strip()).body
        values = [_value(one.value if isinstance(one, ast.Expr) else one) for one in statements]
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        return None
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def _value(node: Any) -> Any:
    match node:
        case ast.Constant(value):
            return "..." if value is Ellipsis else value
        case ast.List(items) | ast.Tuple(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, items):
            return {str(_value(key)): _value(item) for key, item in zip(keys, items, strict=True)}
        case ast.Call(function, [first, *_]) if re.fullmatch(_WRAPPER, ast.unparse(function)):
            return _value(first)
        case ast.Attribute(attr="True_" | "False_" as truth):
            return truth == "True_"
    return ast.literal_eval(node)
