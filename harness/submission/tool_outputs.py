"""What other tools write for each pair, known by their own field names, as a plain table."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import Any, NamedTuple

from harness.data.roles import SENTENCE1, SENTENCE2, parse_label
from harness.data.verdicts import parse_reply
from harness.errors import HarnessError, quoted
from harness.formats.sheet import Row, Sheet

_ANSWERS = ("No", "Yes")
_ROWS_OF_LOGITS = ("predictions", "logits")


class ToolOutput(NamedTuple):
    table: Sheet
    # Empty for any other file, whose table is as it was.
    tool: str = ""
    # The places of the rows in which the model gave no verdict.
    unanswered: Sequence[int] = ()
    # Whether the last two columns are the classes' logits or probabilities.
    ends_in_classes: bool = False


def read_tool_output(table: Sheet) -> ToolOutput:
    names = set(table.header)
    try:
        if {"doc_id", "filtered_resps"} <= names:
            return _lm_eval_samples(table)
        if "custom_id" in names and any(name.partition(".")[0] == "response" for name in names):
            return _openai_batch(table)
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise HarnessError(
            f"{table.source} has the fields of another tool's output, but not their usual "
            f"contents ({error!r}). Give it as that tool wrote it, or as `index` and `prediction`."
        ) from error
    return _trainer_predictions(table)


def _records(table: Sheet) -> list[dict[str, str]]:
    return [dict(zip(table.header, row.cells, strict=True)) for row in table.rows]


def _with_records(table: Sheet, records: Sequence[dict[str, object]]) -> Sheet:
    header = list(records[0])
    rows = [
        Row(row.number, [str(record[name]) for name in header])
        for row, record in zip(table.rows, records, strict=True)
    ]
    return replace(table, header=header, rows=rows)


def _with_verdicts(
    table: Sheet, tool: str, records: Sequence[dict[str, object]], verdicts: Sequence[int | None]
) -> ToolOutput:
    unanswered = [place for place, verdict in enumerate(verdicts) if verdict is None]
    if len(unanswered) == len(verdicts):
        raise HarnessError(
            f"No reply in {table.source} is a yes or a no. Turn the replies into 0 or 1 yourself, "
            "under `prediction`."
        )
    for record, verdict in zip(records, verdicts, strict=True):
        record["prediction"] = verdict or 0
    return ToolOutput(_with_records(table, records), tool, unanswered)


def _lm_eval_samples(table: Sheet) -> ToolOutput:
    """From --log_samples. Its `acc` says whether an answer was right, and is never read."""
    sentences = [
        name
        for name in table.header
        if any(role.is_called(name.removeprefix("doc.")) for role in (SENTENCE1, SENTENCE2))
    ]
    records: list[dict[str, object]] = []
    verdicts = []
    for sample in _records(table):
        record: dict[str, object] = {"index": sample["doc_id"]}
        record |= {name.removeprefix("doc."): sample[name] for name in sentences}
        responses = json.loads(sample["filtered_resps"])
        if isinstance(responses[0], str):
            verdicts.append(parse_reply(responses[0], _ANSWERS))
        else:
            # Each choice has its log-likelihood, and whether it is the greedy continuation.
            first, second = (float(likelihood) for likelihood, _ in responses)
            is_yes_first = _first_choice(sample, table.source) == 1
            record["score"] = first - second if is_yes_first else second - first
            # A tie goes to the first choice, as it does there.
            verdicts.append(int((first >= second) == is_yes_first))
        records.append(record)
    return _with_verdicts(table, "lm-evaluation-harness's samples", records, verdicts)


def _first_choice(sample: dict[str, str], source: str) -> int:
    """Its label. Tasks order their choices either way, and some put a sentence around them."""
    if "arguments" in sample:
        choices = [choice for _, choice in json.loads(sample["arguments"])]
    else:
        choices = [sample[f"arguments.gen_args_{number}.arg_1"] for number in (0, 1)]
    labels = list(map(parse_label, choices))
    if None in labels:
        words = zip(*map(str.split, choices), strict=False)
        differing = next(dropwhile(lambda two: two[0] == two[1], words), ())
        labels = [parse_label(word.strip(",.")) for word in differing]
    if set(labels) != {0, 1}:
        raise HarnessError(
            f"{source} has the choices {' and '.join(map(quoted, choices))}, and nothing says "
            "which means a paraphrase. Write 0 or 1 under `prediction`, beside `index`."
        )
    return int(labels[0] == 1)


def _openai_batch(table: Sheet) -> ToolOutput:
    """Its lines come in any order, and `id` is the request's own."""
    lines = _records(table)
    records: list[dict[str, object]] = [{"index": line["custom_id"]} for line in lines]
    return _with_verdicts(table, "OpenAI's batch output", records, list(map(_verdict, lines)))


def _verdict(line: dict[str, str]) -> int | None:
    """Of a chat completion or a response. A request that failed has neither."""
    if choices := json.loads(line.get("response.body.choices") or "[]"):
        is_cut_off = choices[0].get("finish_reason") in ("length", "content_filter")
        return parse_reply(choices[0]["message"].get("content") or "", _ANSWERS, is_cut_off)
    text = ""
    for item in json.loads(line.get("response.body.output") or "[]"):
        if item["type"] == "message":
            text += "".join(part.get("text", "") for part in item["content"])
    return parse_reply(text, _ANSWERS, line.get("response.body.status") == "incomplete")


def _trainer_predictions(table: Sheet) -> ToolOutput:
    """`Trainer.predict` gives a row of logits for each pair, beside the gold `label_ids`."""
    name = next((name for name in _ROWS_OF_LOGITS if name in table.header), None)
    rows = list(map(_two_numbers, table.cells(table.header.index(name)))) if name else []
    if not name or not rows or not all(rows):
        return ToolOutput(table)
    records: list[dict[str, object]] = []
    for record, (no, yes) in zip(_records(table), rows, strict=True):
        del record[name]
        records.append({**record, f"{name}.0": no, f"{name}.1": yes})
    return ToolOutput(
        _with_records(table, records), "Trainer.predict's output", ends_in_classes=True
    )


def _two_numbers(cell: str) -> list[float]:
    try:
        value: Any = json.loads(cell) if cell.startswith("[") else []
        return list(map(float, value)) if len(value) == 2 else []
    except (TypeError, ValueError):
        return []
