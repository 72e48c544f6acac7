"""Figures that papers report. They have no predictions, so they get no interval and no rank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from harness.boards.entries import REPORTED_FOLDER, Board, unreadable
from harness.errors import HarnessError
from harness.formats.documents import read_yaml
from harness.records import Document, Record


class _Row(Record):
    name: str
    train_on: list[str]
    # For each test task, the table's metrics in percent, as printed.
    scores: dict[str, list[Annotated[float, Field(ge=-100, le=100)]]]
    # What --model takes to reproduce the row.
    model: str | None = None
    mode: Literal["finetune", "zero-shot", "few-shot"] | None = None
    upstream: str | None = None
    kind: Literal["human"] | None = None


class _Table(Record):
    title: str
    metrics: Annotated[list[str], Field(min_length=1)]
    rows: list[_Row]
    note: str = ""
    reproduce_as: str | None = None
    suite: str | None = None
    lite_suite: str | None = None


class PaperFile(Document):
    """A paper's reported figures."""

    paper: str
    citation: str
    tables: list[_Table]


@dataclass(frozen=True)
class Reported:
    name: str
    task: str
    train_on: Sequence[str]
    # As fractions.
    metrics: Mapping[str, float]
    paper: str
    table: str
    citation: str
    note: str = ""
    kind: str = ""
    # How `harness reproduce` runs it: under this name, and with this suite, model and mode. An
    # entry of the same model and mode shows the figure beside its own.
    reproduce_as: str | None = None
    suite: str | None = None
    model: str | None = None
    mode: str = "auto"
    # The authors' own predictions, as the task file names them.
    upstream: str | None = None
    # The suite that runs `suite` on samples, whose matrices are shown beside the paper's.
    lite_suite: str | None = None

    @property
    def source(self) -> str:
        return f"{self.paper}, {self.table}"


def read_reported(path: Path) -> list[Reported]:
    paper, figures = PaperFile.load(read_yaml(path), str(path)), []
    for table in paper.tables:
        for row in table.rows:
            for task, percentages in row.scores.items():
                if len(percentages) != len(table.metrics):
                    raise HarnessError(
                        f"{path}: {row.name} needs a figure for each of {table.metrics}."
                    )
                fractions = [round(percentage / 100, 6) for percentage in percentages]
                figures.append(
                    Reported(
                        task=task,
                        metrics=dict(zip(table.metrics, fractions, strict=True)),
                        paper=paper.paper,
                        citation=paper.citation,
                        table=table.title,
                        **row.model_dump(exclude={"scores"}, exclude_none=True),
                        **table.model_dump(exclude={"title", "metrics", "rows"}),
                    )
                )
    return figures


def reported_on(board: Board) -> tuple[list[Reported], list[str]]:
    """The figures, and why any file could not be read."""
    figures: list[Reported] = []
    failures: list[str] = []
    for folder in board.folders:
        for path in sorted((folder / REPORTED_FOLDER).glob("*.yaml")):
            try:
                figures += read_reported(path)
            except HarnessError as error:
                failures.append(unreadable(path.name, error))
    return figures, failures
