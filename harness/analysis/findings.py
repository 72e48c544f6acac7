"""An audit's figures as tables, and what they say is wrong, in plain sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from harness.analysis.shortcuts import BELOW_CHANCE, NO_SHORTCUT, Shortcut
from harness.data.overlap import Leakage
from harness.data.split import Split
from harness.data.statistics import Repeats
from harness.display import span
from harness.reports.table import Number, Table, Value, points
from harness.text.measures import TITLES

if TYPE_CHECKING:
    from harness.analysis.audit import TaskAudit

# Findings start at this share of pairs whose sentences are the same, and at this gap between the
# shares of paraphrases in train and in test.
_MANY_IDENTICAL, _LARGE_GAP = 0.01, 0.15


def unlike_balance(splits: Mapping[str, Split]) -> list[str]:
    """A sentence, if a threshold that suits train would not suit test."""
    train, test = splits.get("train"), splits.get("test")
    if train is None or test is None or train.hidden or test.hidden:
        return []
    in_train, in_test = train.labels.mean(), test.labels.mean()
    if abs(in_train - in_test) < _LARGE_GAP:
        return []
    return [f"Paraphrases are {in_train:.0%} of train and {in_test:.0%} of test."]


def findings_of(
    shortcuts: Sequence[Shortcut], leakage: Sequence[Leakage], all_repeats: Repeats
) -> Iterator[str]:
    for shortcut in shortcuts:
        if shortcut.verdict != NO_SHORTCUT:
            cue = f" The strongest cue is whether {shortcut.cue}." if shortcut.cue else ""
            if shortcut.verdict == BELOW_CHANCE:
                cue = " Either its cues point the other way in test, or it gives mostly one label."
            yield (
                f"{shortcut.sees.capitalize()} alone {shortcut.verdict}: macro F1 "
                f"{100 * shortcut.macro_f1:.1f}, where chance is 50.{cue}"
            )
    for leak in leakage:
        if leak.with_seen_sentence:
            yield (
                f"{leak.with_seen_sentence:,} of {leak.pairs:,} {leak.target} pairs have a "
                f"sentence in {leak.source}, and {leak.inferable_positives:,} of "
                f"{leak.positives:,} paraphrases follow from it by transitivity."
            )
    counts = {
        "Pairs that repeat another": all_repeats.repeated,
        "Pairs that have both labels": all_repeats.conflicting,
        "Pairs that spell one word in two Unicode ways": all_repeats.mixed_spellings,
    }
    if all_repeats.identical_sentences >= _MANY_IDENTICAL * all_repeats.pairs:
        counts["Pairs of two identical sentences"] = all_repeats.identical_sentences
    yield from (f"{what}: {count:,}." for what, count in counts.items() if count)


def audit_tables(found: "TaskAudit") -> list[Table]:
    tables = [
        _sizes_table(found),
        _measures_table(found),
        _repeats_table(found),
        leakage_table("Leakage", found.leakage),
        _shortcuts_table(found),
    ]
    return [table for table in tables if table.rows]


def _sizes_table(found: "TaskAudit") -> Table:
    rows: list[dict[str, Value]] = [
        {
            "label": label,
            "pairs": sizes.pairs,
            "share": f"{sizes.share:.2%}",
            "words a sentence": Number(sizes.words),
            "characters a sentence": Number(sizes.characters),
        }
        for label, sizes in found.sizes.items()
    ]
    return Table.of("Statistics", rows)


def _measures_table(found: "TaskAudit") -> Table:

    rows: list[dict[str, Value]] = []
    for name, by_label in found.distributions.items():
        means = {label: Number(distribution.mean, 3) for label, distribution in by_label.items()}
        rows.append({"measure": TITLES[name], **means})
    return Table.of("Mean measures", rows)


def _repeats_table(found: "TaskAudit") -> Table:
    rows: list[dict[str, Value]] = [
        {
            "split": split,
            "pairs": repeats.pairs,
            "repeated": repeats.repeated,
            "of those, swapped": repeats.swapped,
            "conflicting labels": repeats.conflicting,
            "identical sentences": repeats.identical_sentences,
            "sentences not NFC": repeats.sentences_not_nfc,
            "mixed spellings": repeats.mixed_spellings,
        }
        for split, repeats in found.repeats.items()
    ]
    return Table.of("Repeats and spellings", rows)


def _shortcuts_table(found: "TaskAudit") -> Table:
    rows: list[dict[str, Value]] = [
        {
            "a classifier that sees only": shortcut.sees,
            "macro F1": points(shortcut.macro_f1),
            "95% interval": span(shortcut.interval),
            "chance": points(shortcut.chance),
            "verdict": shortcut.verdict,
        }
        for shortcut in found.shortcuts
    ]
    return Table.of("Shortcuts", rows)


def leakage_table(title: str, leaks: Sequence[Leakage]) -> Table:
    rows: list[dict[str, Value]] = [
        {
            "from": leak.source,
            "into": leak.target,
            "pairs": leak.pairs,
            "paraphrases": leak.positives,
            "sentence seen": leak.with_seen_sentence,
            "of those, paraphrases": leak.positives_with_seen_sentence,
            "pair seen": leak.seen_pairs,
            "inferable 1": leak.inferable_positives,
            "inferable 0": leak.inferable_negatives,
            "contradicted": leak.contradicted,
        }
        for leak in leaks
    ]
    note = "A label is inferable if it follows from the other split's labels by transitivity."
    return Table.of(title, rows, note)
