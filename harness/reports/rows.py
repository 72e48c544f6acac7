"""Every row that a table could show, with what decides whether it does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple

from harness.boards.leaderboard import Leaderboard
from harness.boards.standings import Origin, Standing, Standings, Training
from harness.data.suite import bundled_suites
from harness.submission.format import Run, Submission


class ModelUse(NamedTuple):
    """What --model and --mode would take. It is all that ties a paper's row to an entry's."""

    model: str
    mode: str


@dataclass(frozen=True, eq=False)
class Row:
    standing: Standing
    use: ModelUse | None = None
    # Trained on another task, or on more tasks than the same model's main row was.
    is_transfer: bool = False
    # The papers' best row of this model with this training, which a reported row can itself be.
    paper: Standing | None = None

    @property
    def is_reported(self) -> bool:
        return self.standing.origin == Origin.REPORTED


@dataclass(frozen=True)
class WholeTable:
    """It is slow to make and quick to filter, so a server keeps it."""

    standings: Standings
    rows: Sequence[Row]
    description: str = ""
    # From a metric, and a task of the suite or None for the whole, to the scores to go by.
    landmarks: Callable[[str, str | None], Mapping[str, float]] = lambda metric, task: {}
    # Of a suite's tasks.
    languages: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Standings) -> "WholeTable":
        """With no board behind it, so with no paper's column and no landmarks."""
        return cls(table, [Row(standing) for standing in table.rows])


def whole_table(leaderboard: Leaderboard, subject: str, train_on: Sequence[str] = ()) -> WholeTable:
    """`train_on` matters only to a suite that has another table for each training."""
    suite, catalogue = bundled_suites().get(subject), leaderboard.catalogue
    if suite is None or suite.training == "elsewhere":
        train_on = ()
    table = leaderboard.standings(subject, train_on)
    rows = _with_uses(table.rows, leaderboard)
    description, languages = "", {}
    if table.suite:
        description = table.suite.description
        languages = {task: catalogue.task(task).language_name for task in table.suite.tasks}
    elif subject in catalogue.names():
        description = catalogue.task(subject).description
    if not table.suite and _can_be_trained_on(subject, leaderboard):
        rows = _with_transfer_marked(rows)
    landmarks = cache(partial(_landmarks, leaderboard, subject, train_on))
    return WholeTable(table, _with_papers(rows, table), description, landmarks, languages)


def _landmarks(
    leaderboard: Leaderboard, subject: str, train_on: Sequence[str], metric: str, task: str | None
) -> Mapping[str, float]:
    if task:
        return leaderboard.landmarks(task, metric)
    return leaderboard.landmarks(subject, metric, train_on)


def _can_be_trained_on(task: str, leaderboard: Leaderboard) -> bool:
    catalogue = leaderboard.catalogue
    if task not in catalogue.names():
        return True
    return "train" in catalogue.task(catalogue.task(task).subset_of or task).splits


def _with_uses(standings: Sequence[Standing], leaderboard: Leaderboard) -> list[Row]:
    submissions = {entry.path.name: entry.submission for entry in leaderboard.entries}
    papers_uses = {
        (figure.source, figure.name): ModelUse(figure.model, figure.mode)
        for figure in leaderboard.figures
        if figure.model
    }
    rows = []
    for standing in standings:
        if standing.origin == Origin.REPORTED:
            use = papers_uses.get((standing.source, standing.name))
        else:
            use = use_of(submissions[standing.source], is_trained=bool(standing.train_on))
        rows.append(Row(standing, use and use._replace(model=use.model.casefold())))
    return rows


def use_of(submission: Submission, is_trained: bool) -> ModelUse | None:
    """None unless the entry declares its model's id and kind."""
    model, runs = submission.model or {}, submission.runs
    name, kind = model.get("id"), model.get("kind")
    if not name or kind in (None, "other", "human", "ensemble"):
        return None
    if kind == "api" and not name.startswith("api/"):
        name = f"api/{name}"
    if kind == "fine-tuned":
        return ModelUse(name, "finetune")
    # An API has no threshold, so all that it can have learnt from is examples.
    has_examples = kind == "api" or any(run.facts.example_ids for run in runs)
    if is_trained and has_examples:
        return ModelUse(name, "few-shot")
    is_zero_shot = not is_trained and any(_is_zero_shot(run, kind) for run in runs)
    return ModelUse(name, "zero-shot" if is_zero_shot else "auto")


def _is_zero_shot(run: Run, kind: str) -> bool:
    """A threshold saw labelled pairs, even if it came with a saved model."""
    facts = run.facts
    has_verdict = kind in ("api", "prompted", "nli", "untrained") and facts.threshold is None
    return run.decision is None and (has_verdict or facts.zero_shot)


def _with_transfer_marked(rows: Sequence[Row]) -> list[Row]:
    """A model's main row is chosen by its training alone, and never by its score."""
    main: dict[tuple[str, str], Row] = {}
    for row in sorted(rows, key=_distance_from_task):
        training = row.standing.training
        if Training.OWN in training or Training.OTHER not in training:
            main.setdefault((row.standing.source, row.standing.name), row)
    if all(row.is_reported for row in main.values()):
        # Otherwise a board of transfer rows alone would seem to be empty.
        main_rows = {*main.values(), *(row for row in rows if not row.is_reported)}
    else:
        main_rows = set(main.values())
    return [replace(row, is_transfer=row not in main_rows) for row in rows]


def _distance_from_task(row: Row) -> tuple[bool, int, list[str]]:
    """The task alone comes first, then the task among others, and then no training."""
    train_on = row.standing.train_on
    return not train_on, len(train_on), sorted(train_on)


def _with_papers(rows: Sequence[Row], table: Standings) -> list[Row]:
    """Where papers give a model several figures, the best one stands beside the entry's."""

    def key(row: Row) -> object:
        return row.use, table.row_id(row.standing).train_on and sorted_training(row.standing)

    papers: dict[object, Standing] = {}
    for row in rows:
        if row.is_reported and row.use and row.standing.score is not None:
            papers.setdefault(key(row), row.standing)
    return [replace(row, paper=papers.get(key(row))) for row in rows]


def sorted_training(standing: Standing) -> tuple[str, ...]:
    return tuple(sorted(standing.train_on))
