"""The tables of `harness export --layout`."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from statistics import stdev

from harness.boards.frame import Origin
from harness.boards.standings import Standing, Standings, in_table_order
from harness.data.catalogue import Catalogue
from harness.display import metric_title, percent, trained_on
from harness.errors import HarnessError
from harness.reports.ranking import marked_name, marks_explained, origin_of, training_of, unbeaten
from harness.reports.table import Number, Table, Value, points, text_of
from harness.results.matrix import Place, headline_places, suite_mean
from harness.results.scores import Result, score_cell
from harness.results.slices import score_slices
from harness.scoring.metrics import direction
from harness.submission.cells import runs_by_cell
from harness.submission.format import Run
from harness.submission.warnings import kinds_in_words

log = logging.getLogger(__name__)


# A line's cells, by their headings.
_Line = dict[str, Value]
_BySeed = Mapping[int, float]


def with_papers_as_rows(table: Standings) -> list[Standing]:
    """A paper's figure that has a column gets a row here, and an outdated row gets none."""
    rows = dict.fromkeys(chain.from_iterable((row, row.paper) for row in table.rows))
    return in_table_order(
        (row for row in rows if row and row.origin != Origin.OUTDATED), table.metric
    )


def matrix_rows(table: Standings, wants_every_row: bool) -> list[Standing]:
    """A board's rows that have run a cell or two of a suite would crowd the whole ones out."""
    rows = with_papers_as_rows(table)
    whole = [row for row in rows if row.score is not None]
    if wants_every_row or all(row.is_reported for row in whole):
        return rows
    if left_out := len(rows) - len(whole):
        log.info("Rows that lack some of the cells are left out: %d. --all has them.", left_out)
    return whole


@dataclass(frozen=True)
class Layouts:
    """Each public method is the layout of its name."""

    table: Standings
    catalogue: Catalogue
    # A sheet has no note under it and one figure in a cell, so it gets more columns.
    for_sheet: bool
    wants_every_row: bool

    def metrics(self) -> Table:
        """Precision, recall and F1, averaged as the table's metric is, and then that metric."""
        main = self.table.metric
        average = main.partition("_")[0] + "_" if main.startswith(("weighted_", "macro_")) else ""
        names = [average + name for name in ("precision", "recall", "f1")]
        # As in the papers, whose columns are too narrow for more.
        short = {} if self.for_sheet else dict(zip(names, ["P", "R", "F1"], strict=True))
        lines = []
        for row in self._rows:
            line = self._label(row)
            for name in dict.fromkeys([*names, main]):
                seeds = self._seed_scores(row) if name == row.metric == main else {}
                line |= self._figure(
                    short.get(name, metric_title(name)), row.metrics.get(name), seeds
                )
            lines.append(line)
        precision, recall, f1 = map(metric_title, names)
        return self._table(self._rows, lines, f"P, R and F1 are {precision}, {recall} and {f1}.")

    def seeds(self) -> Table:
        lines = []
        for row in self._rows:
            scores = self._seed_scores(row)
            several = list(scores.values()) if len(scores) > 1 else []
            figures: _Line = {
                "seeds": len(scores) or row.seeds,
                "mean": points(row.metrics.get(self.table.metric)),
                "SD": points(_spread(scores)),
                "lowest": points(min(several, default=None)),
                "highest": points(max(several, default=None)),
            }
            lines.append(self._label(row) | figures)
        note = f"{self._figures_are} SD is the sample standard deviation over seeds."
        return self._table(self._rows, lines, note)

    def matrix(self) -> Table:
        """Where each task has one score, an entry takes one line. Else each training takes one."""
        suite, rows, lines = self.table.suite, [], []
        assert suite is not None
        for row in matrix_rows(self.table, self.wants_every_row):
            own = self._matrix_lines(row)
            mean = self._figure("mean", row.score, self._seed_scores(row))
            lines += [line | mean for line in own[:1]] + own[1:]
            rows += [row] * len(own)
        note = f"{self._figures_are} Each column is the task tested on."
        if not suite.transfer:
            return self._table(rows, lines, note)
        note += " The mean is of all of an entry's cells"
        note += ", without the combined row's." if suite.combined else "."
        return replace(self._table(rows, lines, note), bold_rows=())

    def slices(self) -> Table:
        """A line for each slice, and a column for each entry."""
        rows, lines = [row for row in self._rows if not row.is_reported], dict[str, _Line]()
        has_small = False
        for row in rows:
            heading = ", on ".join(map(text_of, self._label(row).values()))
            for part in score_slices(row.runs, self.catalogue):
                name = f"{part.family}: {part.slice}"
                start: _Line = {"slice": name + " *" * part.small, "pairs": part.n}
                line = lines.setdefault(name, start)
                line[f"{heading} (entry)" if heading in start else heading] = points(part.score)
                has_small |= part.small
        small = "* Too few pairs, or groups of pairs, for the score to be trusted." * has_small
        table = _filled(f"{self._title}, by slice", list(lines.values()))
        return table.with_notes(self._figures_are, *_remarks(rows), small)

    @cached_property
    def _rows(self) -> list[Standing]:
        return with_papers_as_rows(self.table)

    @property
    def _title(self) -> str:
        return f"{self.table.title} {self.table.split}"

    @property
    def _figures_are(self) -> str:
        lower = ", and lower is better" if direction(self.table.metric) < 0 else ""
        return f"Figures are {metric_title(self.table.metric)}{lower}."

    @cached_property
    def _names_trainings(self) -> bool:
        """Only where they tell rows apart."""
        names = [row.name for row in self._rows if not row.is_reported]
        trainings = {row.id.train_on for row in self._rows} - {()}
        return len(trainings) > 1 or len(set(names)) < len(names)

    def _label(self, row: Standing) -> _Line:
        label: _Line = {"entry": row.name if self.for_sheet else marked_name(row)}
        return label | {"trained on": training_of(row)} if self._names_trainings else label

    def _figure(self, heading: str, score: float | None, seeds: _BySeed) -> _Line:
        spread = _spread(seeds)
        if self.for_sheet:
            return {heading: points(score), f"{heading} SD": points(spread)}
        return {heading: points(score, "" if spread is None else f"± {percent(spread)}")}

    def _matrix_lines(self, row: Standing) -> list[_Line]:
        matrix, suite, seeds = row.matrix, row.suite, self._cells_seed_scores(row)
        assert matrix and suite
        if not suite.transfer:
            line = self._label(row)
            for place in headline_places(suite):
                task = place.tested_on
                line |= self._figure(task, matrix.task_score(task), seeds.get(place, {}))
            return [line]
        lines = []
        # An untrained model's rows are all the same.
        for number, scores in enumerate(matrix.cells if row.train_on else matrix.cells[:1]):
            tasks = matrix.rows[number] if row.train_on else []
            line = self._label(row) | {"trained on": "all" if len(tasks) > 1 else trained_on(tasks)}
            for task, score in zip(matrix.tasks, scores, strict=True):
                line |= self._figure(task, score, seeds.get(Place(number, task), {}))
            lines += [line] if any(score is not None for score in scores) else []
        return lines

    def _seed_scores(self, row: Standing) -> _BySeed:
        """Empty for a reported row, and for a suite whose cells have different seeds."""
        cells = self._cells_seed_scores(row)
        if row.score is None or row.suite is None or not cells:
            return next(iter(cells.values()), {}) if row.suite is None else {}
        places = headline_places(row.suite)
        seeds = cells[places[0]].keys()
        if any(cells[place].keys() != seeds for place in places):
            return {}
        by_seed = {seed: {place: cells[place][seed] for place in places} for seed in seeds}
        return {seed: suite_mean(row.suite, one, places) or 0.0 for seed, one in by_seed.items()}

    def _cells_seed_scores(self, row: Standing) -> dict[Place, _BySeed]:
        if row.entry is None:
            return {}
        results = {place: row.entry.result_of(cell) for place, cell in row.cells.items()}
        return {
            place: self._cell_seed_scores(result, runs_by_cell(row.runs)[result.cell])
            for place, result in results.items()
            if self.table.metric in result.metrics
        }

    def _cell_seed_scores(self, result: Result, runs: Sequence[Run]) -> _BySeed:
        """Only the main metric is stored for each seed, so another needs the data."""
        metric = self.table.metric
        if len(result.seeds) == 1:
            return {result.seeds[0]: result.metrics[metric]}
        if result.main_metric == metric:
            return dict(zip(result.seeds, result.seed_scores, strict=True))
        by_seed = {seed: [run for run in runs if run.seed == seed] for seed in result.seeds}
        return {
            seed: score_cell(own, self.catalogue).metrics[metric] for seed, own in by_seed.items()
        }

    def _table(self, rows: Sequence[Standing], lines: Sequence[_Line], note: str) -> Table:
        """`rows` has the row that each line is of."""
        if self.for_sheet:
            lines = [line | _about(row) for row, line in zip(rows, lines, strict=True)]
        table = _filled(self._title, lines)
        if any(isinstance(cell, Number) and cell.remark for cell in chain(*table.rows)):
            note += " With several seeds, a figure is their mean ± their standard deviation."
        labels = 2 if "trained on" in table.header else 1
        table = replace(table, bold_rows=unbeaten(rows), label_columns=labels)
        return table.with_notes(note, *_remarks(rows))


def _spread(scores: _BySeed) -> float | None:
    return stdev(scores.values()) if len(scores) > 1 else None


def _about(row: Standing) -> _Line:
    return {
        "origin": origin_of(row),
        "extra training data": "; ".join(row.extra_training_data),
        "warnings": ", ".join(kinds_in_words(row.warnings)),
    }


def _remarks(rows: Sequence[Standing]) -> list[str]:
    remarks = marks_explained(rows)
    remarks += dict.fromkeys(row.description for row in rows if row.is_reported)
    if names := dict.fromkeys(row.name for row in rows if row.extra_training_data):
        remarks.append(f"With extra training data: {', '.join(names)}.")
    return remarks


def _filled(title: str, lines: Sequence[_Line]) -> Table:
    if not lines:
        raise HarnessError(f"{title} has no row to show. Check the entries and the flags.")
    return Table.of(title, lines)
