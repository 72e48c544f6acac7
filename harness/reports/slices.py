"""Slices of a split as tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.boards.standings import Standing
from harness.data.catalogue import Catalogue
from harness.display import metric_title, percent, span, trained_on
from harness.reports.table import Table, Value, change, points
from harness.results.slices import SMALL_SLICE, SliceDifference, SliceScore, score_slices

_SMALL = "A small slice has under 50 pairs, or too few groups for its interval to be trusted."
SLICE_MEANINGS = Table(
    "A slice is the pairs that have one thing in common",
    [],
    [
        [
            "rewording",
            "How the second sentence differs from the first. Close: hardly. WPD (word position "
            "deviation): the shared words have moved. LD (lexical deviation): the words are other "
            "ones. Both: moved and changed.",
        ],
        ["overlap", "Of all the different words in the pair, the share that both sentences have."],
        ["numbers", "Whether the sentences hold no numbers, the same ones, or differing ones."],
        ["length", "The mean number of words in the two sentences."],
        ["any other", "A tag that the corpus gives its pairs, such as their topic."],
    ],
)


def slice_tables(slices: Sequence[SliceScore]) -> list[Table]:
    """One for each cell."""
    rows_by_title: dict[str, list[dict[str, Value]]] = {}
    for part in slices:
        title = f"Slices of {part.task} {part.split}, trained on {trained_on(part.train_on)}"
        row: dict[str, Value] = {
            "by": part.family,
            "slice": part.slice,
            "pairs": part.n,
            "paraphrases": part.positives,
            metric_title(part.metric): points(part.score),
            "95% interval": span(part.interval),
            # On a task that is scored by accuracy, this is the column above.
            "accuracy": points(part.accuracy),
            "": "small" if part.small else "",
        }
        rows_by_title.setdefault(title, []).append(row)
    return [Table.of(title, rows, _SMALL) for title, rows in rows_by_title.items()]


def difference_table(slices: Sequence[SliceDifference]) -> Table:
    rows: list[dict[str, Value]] = [
        {
            "slice": f"{part.family}: {part.slice}",
            "A - B": change(part.difference),
            "95% interval": span(part.interval),
            "pairs": part.n,
            "A": points(part.scores[0]),
            "B": points(part.scores[1]),
            "": _remarks(part),
        }
        for part in sorted(slices, key=lambda part: (part.small, -abs(part.difference)))
    ]
    note = f'"They differ" holds after Holm\'s correction for the number of slices. {_SMALL}'
    return Table.of("The largest differences first", rows, note)


def _remarks(part: SliceDifference) -> str:
    remarks = {"they differ": part.significant, "small": part.small}
    return ", ".join(remark for remark, applies in remarks.items() if applies)


_SLICES = 5


@dataclass(frozen=True)
class Weaknesses:
    task: str
    # On the whole split. A slice may hold one label only, where no F1 means anything.
    accuracy: float
    slices: Sequence[SliceScore]

    @property
    def table(self) -> Table:
        rows: list[list[Value]] = [
            [
                f"{part.family}: {part.slice}",
                points(part.accuracy),
                change(part.accuracy - self.accuracy),
                part.n,
                part.positives,
            ]
            for part in self.slices
        ]
        note = (
            f"Its accuracy on all of the test pairs is {percent(self.accuracy)}. Slices of under "
            f"{SMALL_SLICE} pairs are left out. The worst of many slices is partly bad luck."
        )
        header = ["slice", "accuracy", "against all", "pairs", "paraphrases"]
        return Table(f"Weakest slices of {self.task}", header, rows, note)


def weaknesses_on(task: str, row: Standing, catalogue: Catalogue) -> Weaknesses:
    slices = score_slices(row.runs, catalogue)
    accuracy = row.metrics["accuracy"]
    weaker = [part for part in slices if not part.small and part.accuracy < accuracy]
    return Weaknesses(task, accuracy, sorted(weaker, key=lambda part: part.accuracy)[:_SLICES])
