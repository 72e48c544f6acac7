"""What a table's row says besides its figures: the model, its cost, its warnings and its paper."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from harness.boards.entries import Entry
from harness.boards.frame import Origin
from harness.boards.outdated import CurrentData
from harness.boards.reported import Reported
from harness.boards.standings import Standing, TrainedOn
from harness.submission.cells import as_stored
from harness.submission.format import Run, Submission
from harness.submission.settings import trials_behind
from harness.submission.warnings import Kind, RunWarning, find_warnings

# Entries declare their sizes themselves, and an absurd one must not break a table or a chart.
_MOST_PARAMETERS = 10**15


def of_entry(row: Standing, entry: Entry, own_tasks: Sequence[str], data: CurrentData) -> Standing:
    submission, by_cell = entry.submission, data.runs_by_cell(entry)
    runs = [run for cell in dict.fromkeys(row.cells.values()) for run in by_cell.get(cell, [])]
    extra_data = submission.extra_training_data or []
    return replace(
        row,
        training=_training(row.train_on, own_tasks, extra_data),
        kind=submission.kind,
        parameters=min((submission.model or {}).get("parameters", 0), _MOST_PARAMETERS) or None,
        training_seconds=_seconds_for_one_seed(list(map(as_stored, runs)), row.suite is not None),
        description=submission.description or "",
        links=submission.links or [],
        extra_training_data=extra_data,
        trials=trials_behind(submission, row.train_on or own_tasks),
        members=submission.members or (),
        entry=entry,
        runs=runs,
        is_partial=any(entry.result_of(cell).partial for cell in row.cells.values()),
        model_and_mode=_model_and_mode(submission, is_trained=bool(row.train_on)),
    )


def of_figure(row: Standing, figure: Reported, own_tasks: Sequence[str]) -> Standing:
    family = (figure.model or "").partition("/")[0]
    by_mode = {"finetune": "fine-tuned", "zero-shot": "untrained"}.get(figure.mode, "other")
    return replace(
        row,
        training=_training(row.train_on, own_tasks, extra_data=[]),
        kind=figure.kind or (family if family in ("baseline", "api") else by_mode),
        description=figure.note,
        model_and_mode=(figure.model.casefold(), figure.mode) if figure.model else None,
    )


def warnings_of(row: Standing, data: CurrentData) -> list[RunWarning]:
    """Those of its runs. Where a split is not at hand, a run is judged by its stored counts."""
    if row.entry is None:
        return []
    submission, runs = row.entry.submission, list(map(as_stored, row.runs))
    if row.origin == Origin.OUTDATED:
        return [
            RunWarning.of(run, submission.runs.index(run), Kind.OUTDATED, reason)
            for run in runs
            if (reason := data.why_outdated(run))
        ]

    def has_data(run: Run) -> bool:
        # An upstream file has its checksum, and reading it would only keep the table waiting.
        return run.upstream is None and data.has(run)

    counts = {result.cell: result.counts for result in row.entry.results}
    return find_warnings(submission, data.catalogue, has_data, counts, runs)


def with_transfer_marked(rows: Sequence[Standing]) -> list[Standing]:
    """A model's main row is chosen by its training alone, and never by its score.

    The task alone comes first, then the task among others, and then no training.
    """
    main: dict[tuple[str, str], Standing] = {}
    for row in sorted(rows, key=lambda row: (not row.train_on, len(row.train_on), row.id.train_on)):
        if TrainedOn.OWN in row.training or TrainedOn.OTHER not in row.training:
            main.setdefault((row.source, row.name), row)
    main_rows = set(main.values())
    if all(row.is_reported for row in main_rows):
        # Otherwise a board of transfer rows alone would seem to be empty.
        main_rows.update(row for row in rows if not row.is_reported)
    return [row if row in main_rows else replace(row, is_transfer=True) for row in rows]


def with_papers(rows: Sequence[Standing]) -> list[Standing]:
    """Where papers give a model several figures, the best one stands beside the entry's."""
    best: dict[object, Standing] = {}
    for row in rows:
        if row.is_reported and row.model_and_mode and row.score is not None:
            best.setdefault((row.model_and_mode, row.id.train_on), row)
    papers = [best.get((row.model_and_mode, row.id.train_on)) for row in rows]
    return [
        row if paper in (None, row) else replace(row, paper=paper)
        for row, paper in zip(rows, papers, strict=True)
    ]


def _training(
    train_on: Sequence[str], own_tasks: Sequence[str], extra_data: Sequence[str]
) -> list[TrainedOn]:
    applies = {
        TrainedOn.OWN: set(train_on) & set(own_tasks),
        TrainedOn.OTHER: set(train_on) - set(own_tasks),
        TrainedOn.EXTRA: extra_data,
    }
    return [label for label, found in applies.items() if found] or [TrainedOn.NOTHING]


def _seconds_for_one_seed(runs: Sequence[Run], is_suite: bool) -> float | None:
    """One seed of a suite takes all of its trainings. One training can be behind several runs."""
    by_training: dict[frozenset[str], dict[int, float]] = {}
    for run in runs:
        if (seconds := run.facts.training_seconds) is not None:
            by_training.setdefault(frozenset(run.train_on), {})[run.seed] = seconds
    means = [fmean(by_seed.values()) for by_seed in by_training.values()]
    return (sum(means) if is_suite else fmean(means)) if means else None


def _model_and_mode(submission: Submission, is_trained: bool) -> tuple[str, str] | None:
    """None unless the entry declares its model's id and kind."""
    name, kind = (submission.model or {}).get("id", "").casefold(), submission.kind
    if not name or kind in ("other", "human", "ensemble"):
        return None
    if kind == "api" and not name.startswith("api/"):
        name = f"api/{name}"
    if kind == "fine-tuned":
        return name, "finetune"
    # An API has no threshold, so all that it can have learnt from is examples.
    if is_trained and (kind == "api" or any(run.facts.example_ids for run in submission.runs)):
        return name, "few-shot"
    is_zero_shot = not is_trained and any(_is_zero_shot(run, kind) for run in submission.runs)
    return name, "zero-shot" if is_zero_shot else "auto"


def _is_zero_shot(run: Run, kind: str) -> bool:
    """A threshold saw labelled pairs, even if it came with a saved model."""
    facts = run.facts
    has_verdict = kind in ("api", "prompted", "nli", "untrained") and facts.threshold is None
    return run.decision is None and (has_verdict or facts.zero_shot)
