"""A run's answers as files: the pairs that it gets wrong, and GLUE's TSV."""

import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from harness.data.catalogue import Catalogue
from harness.data.pair_file import own_cells_of_split
from harness.errors import HarnessError
from harness.files import atomic_writer, slug
from harness.formats.writing import write_table
from harness.results.evaluation import Evaluation
from harness.scoring.metrics import Floats
from harness.submission.cells import Ints, gold_and_predicted, gold_and_scores, pair_ids
from harness.submission.format import Run


class Mistake(NamedTuple):
    task: str
    split: str
    train_on: str
    seed: int
    id: int
    sentence1: str
    sentence2: str
    label: int
    prediction: int
    # The probability given to the wrong label, by a run that has probabilities.
    confidence: float | None
    # The run's probability of a paraphrase, or else its score.
    score: float | None


MISTAKE_COLUMNS = ["index" if name == "id" else name for name in Mistake._fields]


def find_mistakes(runs: Sequence[Run], catalogue: Catalogue) -> list[Mistake]:
    """The most confident first."""
    mistakes: list[Mistake] = []
    for run in runs:
        mistakes += _mistakes_of(run, catalogue)
    return sorted(mistakes, key=lambda mistake: -(mistake.confidence or 0))


def mistakes_table(
    runs: Sequence[Run], catalogue: Catalogue
) -> tuple[list[str], list[list[object]]]:
    """A header and rows. Pairs from the user's own file keep that file's other columns."""
    own_cells: dict[tuple[str, str], list[dict[str, str]]] = {}
    own_columns: dict[str, None] = {}
    for place in dict.fromkeys((run.task, run.split) for run in runs):
        own_cells[place] = own_cells_of_split(*place, MISTAKE_COLUMNS, catalogue)
        own_columns |= dict.fromkeys(chain.from_iterable(own_cells[place]))
    rows: list[list[object]] = []
    for mistake in find_mistakes(runs, catalogue):
        cells = own_cells[mistake.task, mistake.split][mistake.id]
        rows.append([*mistake, *map(cells.get, own_columns)])
    return [*MISTAKE_COLUMNS, *own_columns], rows


def write_mistakes(path: Path, runs: Sequence[Run], catalogue: Catalogue) -> None:
    write_table(path, *mistakes_table(runs, catalogue))


def _mistakes_of(run: Run, catalogue: Catalogue) -> Iterator[Mistake]:
    pairs, ids = catalogue.split(run.task, run.split).pairs, pair_ids(run, catalogue).tolist()
    gold, predicted = gold_and_predicted(run, catalogue)
    # Unlike `gold != predicted`, this leaves out pairs whose label is hidden.
    places = np.flatnonzero(gold == 1 - predicted).tolist()
    scores: Sequence[float | None] = [None] * len(ids)
    if found := gold_and_scores(run, catalogue):
        scores, distances = found[1].tolist(), _distances_from_cut(found[1], predicted)
        places.sort(key=lambda place: -distances[place])
    for place in places:
        index, label, score = ids[place], int(gold[place]), scores[place]
        confidence = None
        if run.probabilities is not None and score is not None:
            confidence = round(abs(label - score), 6)
        yield Mistake(
            task=run.task,
            split=run.split,
            train_on=" + ".join(run.train_on),
            seed=run.seed,
            id=index,
            sentence1=pairs[index][0],
            sentence2=pairs[index][1],
            label=label,
            prediction=1 - label,
            confidence=confidence,
            score=score,
        )


def _distances_from_cut(scores: Floats, predicted: Ints) -> Floats:
    """How sure a run is that has no probabilities: how far each score is from its lowest yes."""
    lowest_yes = float(scores.min(where=predicted == 1, initial=scores.max()))
    return np.abs(scores - lowest_yes)


def mistakes(evaluation: Evaluation) -> Any:
    """A DataFrame of the pairs that were got wrong, the most confident first."""
    import pandas

    columns, rows = mistakes_table(evaluation.submission.runs, evaluation.catalogue)
    return pandas.DataFrame(rows, columns=columns)


def write_glue(runs: Sequence[Run], path: Path, catalogue: Catalogue) -> None:
    files = {f"{slug(run.task).upper()}.tsv": run for run in runs}
    as_zip = path.suffix.lower() == ".zip"
    if len(files) < len(runs):
        raise HarnessError(
            "A GLUE file holds one run of a task, and these have several seeds or training sets. "
            "Evaluate one seed and training set; finished runs are not repeated."
        )
    if len(files) > 1 and not as_zip:
        raise HarnessError(f"{path} can hold one task. Give --glue a .zip, or choose with --task.")
    with atomic_writer(path) as stream:
        if not as_zip:
            stream.write(_table(runs[0], catalogue))
            return
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, run in files.items():
                archive.writestr(name, _table(run, catalogue))


def _table(run: Run, catalogue: Catalogue) -> bytes:
    _, predicted = gold_and_predicted(run, catalogue)
    lines = ["index\tprediction\n"]
    for id_, label in zip(pair_ids(run, catalogue), predicted, strict=True):
        lines.append(f"{id_}\t{label}\n")
    return "".join(lines).encode()
