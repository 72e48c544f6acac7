"""Audits, slices and human studies as grids."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING

from harness.phrases import Grid, metric_title, percent, signed, span, trained_on

if TYPE_CHECKING:
    from harness.analysis.audit import TaskAudit
    from harness.analysis.leakage import Leakage
    from harness.analysis.slices import SliceDifference, SliceScore
    from harness.human.agreement import Agreement
    from harness.human.baseline import Study

_SMALL = "A small slice has under 50 pairs, or too few groups for its interval to be trusted."


def audit_grids(found: "TaskAudit") -> list[Grid]:
    from harness.analysis.measures import TITLES

    labels = list(next(iter(found.distributions.values()), []))
    grids = [
        Grid(
            "Statistics",
            ["label", "pairs", "share", "words a sentence", "characters a sentence"],
            [
                [label, f"{s.pairs:,}", f"{s.share:.2%}", f"{s.words:.2f}", f"{s.characters:.2f}"]
                for label, s in found.sizes.items()
            ],
        ),
        Grid(
            "Mean measures",
            ["measure", *labels],
            [
                [TITLES[name], *(f"{one.mean:.3f}" for one in by_label.values())]
                for name, by_label in found.distributions.items()
            ],
        ),
        Grid(
            "Repeats and spellings",
            [
                *("split", "pairs", "repeated", "of those, swapped", "conflicting labels"),
                *("identical sentences", "sentences not NFC", "mixed spellings"),
            ],
            [[name, *(f"{n:,}" for n in astuple(of))] for name, of in found.repeats.items()],
        ),
        leakage_grid("Leakage", found.leakage),
        Grid(
            "Shortcuts",
            ["a classifier that sees only", "macro F1", "95% interval", "chance", "verdict"],
            [
                [s.sees, percent(s.macro_f1), span(s.interval), percent(s.chance), s.verdict]
                for s in found.shortcuts
            ],
        ),
    ]
    return [grid for grid in grids if grid.rows]


def leakage_grid(title: str, leaks: Sequence["Leakage"]) -> Grid:
    header = ["from", "into", "pairs", "paraphrases", "sentence seen", "of those, paraphrases"]
    header += ["pair seen", "inferable 1", "inferable 0", "contradicted"]
    return Grid(
        title,
        header,
        [[leak.source, leak.target, *(f"{n:,}" for n in astuple(leak)[2:])] for leak in leaks],
        "A label is inferable if it follows from the other split's labels by transitivity.",
    )


def slice_grids(slices: Sequence["SliceScore"]) -> list[Grid]:
    cells: dict[str, list[SliceScore]] = {}
    for one in slices:
        title = f"Slices of {one.task} {one.split}, trained on {trained_on(one.train_on)}"
        cells.setdefault(title, []).append(one)
    return [
        Grid(
            title,
            [
                *("by", "slice", "pairs", "paraphrases", metric_title(members[0].metric)),
                *("95% interval", "accuracy", ""),
            ],
            [
                [
                    *(s.family, s.slice, f"{s.n:,}", f"{s.positives:,}", percent(s.score)),
                    *(span(s.interval), percent(s.accuracy), "small" * s.small),
                ]
                for s in members
            ],
            _SMALL,
        )
        for title, members in cells.items()
    ]


def difference_grid(slices: Sequence["SliceDifference"]) -> Grid:
    return Grid(
        "The largest differences first",
        ["by", "slice", "pairs", "A", "B", "A - B", "95% interval", ""],
        [
            [
                *(s.family, s.slice, f"{s.n:,}", *map(percent, s.scores), signed(s.difference)),
                span(s.interval),
                ", ".join(["they differ"] * s.significant + ["small"] * s.small),
            ]
            for s in sorted(slices, key=lambda s: (s.small, -abs(s.difference)))
        ],
        f'"They differ" holds after Holm\'s correction for the number of slices. {_SMALL}',
    )


def agreement_grid(found: "Agreement") -> Grid:
    rows = [("all (Fleiss)", found.fleiss_pairs, found.fleiss_kappa)]
    rows += [(f"{' and '.join(k.raters)} (Cohen)", k.pairs, k.kappa) for k in found.cohen_kappa]
    return Grid(
        "Agreement",
        ["raters", "pairs", "kappa"],
        [[who, f"{n:,}", "undefined" if k is None else f"{k:.4f}"] for who, n, k in rows],
    )


def study_grids(found: "Study") -> list[Grid]:
    vote = found.majority_vote
    rows = [[r.name, f"{r.answered:,}", percent(r.score), ""] for r in found.raters]
    rows.append(["mean of the raters", "", percent(found.mean), ""])
    for name, result in (("majority vote", vote), *found.entries.items()):
        rows.append([name, f"{result.n:,}", percent(result.score), span(result.interval)])
    header = ["who", "pairs", metric_title(vote.main_metric), "95% interval"]
    note = f"Even votes, which count as no: {found.ties}." if found.ties else ""
    return [Grid(f"{vote.task} {vote.split}", header, rows, note), agreement_grid(found.agreement)]
