"""The roles in a prediction file: which columns identify a row, and which could be scored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.data.roles import (
    LABEL,
    SENTENCE1,
    SENTENCE2,
    Assignment,
    Role,
    assign_roles,
    parse_label,
)
from harness.data.split import Split
from harness.errors import HarnessError, some_of
from harness.formats.sheet import Sheet, column_key, parse_number, with_first_row_as_header

ID = Role("id", "(pair|example|sample|row|test|u|gu)?(ids?|idx|index)|indices|i|row|indexlevel0")
PREDICTION = Role(
    "prediction", "predictions?|preds?|predicted(label|class)?|predlabel|ypred|output|answer"
)
GOLD = Role(
    "gold label",
    f"{LABEL.common_names}|(true|gold)labels?|isdup|labelids|y(true|test)?|(ground)?truth|target|reference|actual",
)
SCORE = Role(
    "score",
    "probability|probabilities|probs?|scores?|similarity|confidence|logits?|(logit|prediction)s[01]",
)
SENTENCE = Role("sentence")
# Whether an answer was right looks like a label, and scores near chance.
OUTCOME = Role(
    "outcome",
    "acc(norm|uracy)?|(is|was)?(in)?correct(ness)?|(is)?(right|wrong|error)|exactmatch|em|pass(ed)?"
    "|success|hit",
)
_SAMPLE_ROWS = 2000
# One value as torch or numpy prints it, such as tensor(1), np.float32(0.5) or [1].
_PRINTED = re.compile(r"\s*(?:(?:tensor|array|np\.\w+)\(|\[)\[?([^][(),]+)\]?(?:, *\w+=.*)?\)?\s*")


def parse_prediction(text: str) -> int | None:
    """A label in any spelling, including transformers' LABEL_0 and LABEL_1."""
    if text in ("0", "1"):
        return int(text)
    return parse_label(re.sub(r"(?i)^\s*label_(?=[01]\s*$)", "", _unwrapped(text)))


def parse_score(text: str) -> float | None:
    return parse_number(_unwrapped(text))


def parse_id(text: str) -> int | None:
    """A whole number, alone or after a prefix, as in test-17."""
    # Nearly every id is plain digits. Python refuses to convert thousands of them.
    if text.isdecimal() and len(text) < 16:
        return int(text)
    number = parse_score(re.sub(r"^\s*[A-Za-z][A-Za-z_/-]*(?=\d+\s*$)", "", text))
    return int(number) if number is not None and number.is_integer() else None


def _unwrapped(text: str) -> str:
    printed = _PRINTED.fullmatch(text)
    return printed[1] if printed else text


@dataclass(frozen=True)
class Contents:
    """What the columns that don't identify a row hold."""

    labels: list[int]
    scores: list[int]
    # All of them but those that are empty, or say the same in every row.
    varied: list[int]


def prediction_roles(table: Sheet, column: str | None, split: Split) -> Assignment:
    """At most one column of ids, and any number of each other role."""
    wanted = [PREDICTION, SCORE, ID, SENTENCE1, SENTENCE2, GOLD, OUTCOME]
    roles = assign_roles(table, wanted, {PREDICTION: column}, is_value=_is_value)
    if _starts_with_column_numbers(roles.table, split):
        roles = assign_roles(with_first_row_as_header(roles.table), wanted, {PREDICTION: column})
    if not roles.table.rows:
        raise HarnessError(f"{table.source} has no predictions. Give one for each pair.")
    columns = dict(roles.columns)
    columns[SENTENCE] = [*columns.pop(SENTENCE1), *columns.pop(SENTENCE2)]
    columns[SENTENCE] = [*columns[SENTENCE], *_unnamed_sentence_columns(roles, split)]
    columns[ID] = _id_columns(replace(roles, columns=columns))
    return replace(roles, columns=columns)


def contents_of(roles: Assignment) -> Contents:
    table, taken = (
        roles.table,
        {*roles.columns[ID], *roles.columns[SENTENCE], *roles.columns[OUTCOME]},
    )
    free = [column for column in range(table.width) if column not in taken]
    scores = [column for column in free if _holds_scores(table, column)]
    others = [column for column in free if column not in scores]
    labels = [column for column in others if _holds_labels(table, column)]
    varied = [
        column
        for column in free
        if len(set(_sample(table, column))) > 1 and not _counts_rows(table, column)
    ]
    return Contents(labels, scores, varied)


def _is_value(cell: str) -> bool:
    return parse_score(cell) is not None or parse_prediction(cell) is not None


def _starts_with_column_numbers(table: Sheet, split: Split) -> bool:
    """pandas heads unnamed columns 0, 1 and so on, which could also be the first row."""
    if table.header or table.unit == "record" or len(table.rows) < 2:
        return False
    first, *rest = top = table.rows[0].cells
    has_index = bool(rest) and (ID.is_called(first) or not first) and any(table.cells(0)[1:3])
    numbers = rest if has_index else top
    if numbers != [str(number) for number in range(len(numbers))]:
        return False
    is_one_too_long = len(table.rows) - 1 in (len(split), len(split.kept_rows or split))
    is_unlike_the_rest = not {"0", "1"} & set(table.cells(len(top) - 1)[1:])
    return has_index or is_one_too_long or is_unlike_the_rest


def _unnamed(roles: Assignment) -> list[int]:
    named: set[int] = set()
    for columns in roles.columns.values():
        named.update(columns)
    return [column for column in range(roles.table.width) if column not in named]


def _unnamed_sentence_columns(roles: Assignment, split: Split) -> list[int]:
    """Those in which nearly every cell quotes a sentence of the split, as a prompt does."""
    table, found = roles.table, []
    texts = [column for column in _unnamed(roles) if not any(map(_is_value, _top(table, column)))]
    sentences: set[str] = set()
    for pair in split.pairs if texts else []:
        sentences.update(map(_squeezed, pair))
    # A very short sentence turns up inside other text by chance.
    long_ones = [sentence for sentence in sentences if len(sentence) > 5]
    for column in texts:
        cells, misses = list(filter(None, map(_squeezed, _top(table, column)))), 0
        for cell in cells:
            misses += cell not in sentences and not any(one in cell for one in long_ones)
            if misses > len(cells) / 10:
                break
        if cells and misses <= len(cells) / 10:
            found.append(column)
    return found


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def _id_columns(roles: Assignment) -> list[int]:
    """The columns of ids, which all say the same."""
    table, named = roles.table, list(roles.columns[ID])
    lookalikes = [one for one in _unnamed(roles) if table.width > 1 and _holds_ids(table, one)]
    index = [column for column in named if column_key(table.name(column)) == "index"]
    ids = index or named or lookalikes
    # pandas' reset_index() writes a new `index` beside the real ids, so a name is not enough.
    for column in [column for column in [*named, *lookalikes] if column not in ids]:
        numbers = [parse_id(cell) or 0 for cell in table.cells(column)]
        rows = _rows_by_id(table, column)
        is_numbering = len(set(numbers)) == len(numbers) == max(numbers) - min(numbers) + 1
        # Ids with gaps are the corpus's own. They matter unless sentences settle the order.
        is_evidence = is_numbering or (column in named and not roles.columns[SENTENCE])
        if is_evidence and rows != sorted(rows) and rows != _rows_by_id(table, ids[0]):
            ids = [*ids, column]
    if any(_rows_by_id(table, column) != _rows_by_id(table, ids[0]) for column in ids[1:]):
        raise HarnessError(
            f"{table.source} has several columns that could be ids: "
            f"{some_of([table.title(column) for column in ids])}. Keep only the right one, and "
            "head it `index`."
        )
    return ids


def _rows_by_id(table: Sheet, column: int) -> list[int]:
    numbers = [parse_id(cell) or 0 for cell in table.cells(column)]
    return sorted(range(len(numbers)), key=numbers.__getitem__)


def _top(table: Sheet, column: int, count: int = 20) -> list[str]:
    return replace(table, rows=table.rows[:count]).cells(column)


def _sample(table: Sheet, column: int) -> list[str]:
    return _top(table, column, _SAMPLE_ROWS)


def _counts_rows(table: Sheet, column: int) -> bool:
    cells = _top(table, column)
    return len(cells) > 2 and cells == [str(number) for number in range(len(cells))]


def _holds_ids(table: Sheet, column: int) -> bool:
    """Whole numbers that seldom repeat."""
    cells = _sample(table, column)
    return len(set(map(parse_id, set(cells))) - {None}) > max(2, len(cells) / 2)


def _holds_scores(table: Sheet, column: int) -> bool:
    cells = _sample(table, column)
    numbers = [number for number in map(parse_score, cells) if number is not None]
    return len(numbers) > len(cells) / 2 and not all(map(float.is_integer, numbers))


def _holds_labels(table: Sheet, column: int) -> bool:
    cells = _sample(table, column)
    return sum(parse_prediction(cell) is not None for cell in cells) > len(cells) / 2


def are_cut_from(labels: Sequence[int | None], scores: Sequence[float]) -> bool:
    """Whether some threshold on the scores gives these labels, which are then predictions too."""
    negative = [score for score, label in zip(scores, labels, strict=True) if label == 0]
    positive = [score for score, label in zip(scores, labels, strict=True) if label == 1]
    if not negative or not positive:
        return False
    return max(negative) <= min(positive) and min(negative) < max(positive)
