"""Several files of one model: its seeds are joined, and the rest are named by what differs."""

import logging
from collections.abc import Mapping, Sequence

from harness.boards.entries import file_name
from harness.errors import HarnessError, quoted
from harness.submission.format import Submission
from harness.submission.settings import Settings, joined_searches, named_by_differences, settings_of

log = logging.getLogger(__name__)


# By where each came from: a file's name, or an entry's.
Sourced = Mapping[str, Submission]


def told_apart(submissions: Sourced) -> list[Submission]:
    """No two that it gives have the same name."""
    named = []
    for name, namesakes in _by_name(submissions).items():
        joined = _with_seeds_joined(namesakes)
        labels = _labels(list(joined.values()))
        for (source, submission), label in zip(joined.items(), labels, strict=True):
            # Where the files don't record what differs, their own names have to say it.
            parts = [label, source] if labels.count(label) > 1 else [label]
            named.append(as_whole(submission).replace(name=_with_label(name, parts)))
    files = [file_name(submission.name) for submission in named]
    for submission, file in zip(named, files, strict=True):
        if files.count(file) > 1:
            name = quoted(submission.name)
            raise HarnessError(f'Two of them are named {name}. Give each its own "name".')
    return named


def by_curve(submissions: Sourced) -> dict[str, list[Submission]]:
    """Those that differ in nothing but their training size, under a name that tells them apart."""
    curves: dict[str, list[Submission]] = {}
    for name, namesakes in _by_name(submissions).items():
        joined = list(_with_seeds_joined(namesakes).values())
        labels = named_by_differences([_settings(submission) for submission in joined])
        for submission, label in zip(joined, labels, strict=True):
            curves.setdefault(_with_label(name, [label]), []).append(submission)
    return curves


def as_whole(submission: Submission) -> Submission:
    """To a board, a run on a sample of train is partial. Here a name or an axis gives its size."""
    runs = []
    for run in submission.runs:
        is_on_all_pairs = run.train_size and run.ids is None
        runs.append(run.replace(partial=False, train_size=None) if is_on_all_pairs else run)
    return submission.replace(runs=runs)


def _by_name(submissions: Sourced) -> dict[str, dict[str, Submission]]:
    namesakes: dict[str, dict[str, Submission]] = {}
    for source, submission in submissions.items():
        namesakes.setdefault(submission.name, {})[source] = submission
    return namesakes


def _with_label(name: str, parts: Sequence[str]) -> str:
    label = ", ".join(filter(None, parts))
    return f"{name} ({label})" if label else name


def _labels(namesakes: Sequence[Submission]) -> list[str]:
    """A training size is named even if all have it, since the row would pass for a whole one."""
    labels = named_by_differences([_settings(submission) for submission in namesakes])
    for number, submission in enumerate(namesakes):
        # A size that is larger than some task's train split gives way to that split's.
        if size := max(run.train_size or 0 for run in submission.runs):
            labels[number] = ", ".join(filter(None, [labels[number], f"train size {size}"]))
    return labels


def _with_seeds_joined(namesakes: Sourced) -> Sourced:
    """Files that were made alike are one entry, unless any two have a run in the same place."""
    alike: dict[str, dict[str, Submission]] = {}
    for source, one in namesakes.items():
        made = repr([_settings(one), one.runs[0].train_size, one.model, one.members])
        alike.setdefault(made, {})[source] = one
    joined: dict[str, Submission] = {}
    for group in alike.values():
        whole = _joined(list(group.values()))
        if len(group) > 1 and len({run.key for run in whole.runs}) == len(whole.runs):
            log.info("%s were made alike, so they count as one.", " and ".join(group))
            joined[next(iter(group))] = whole
        else:
            joined |= group
    return joined


def _joined(submissions: Sequence[Submission]) -> Submission:
    runs, extra_data = [], list[str]()
    for submission in submissions:
        runs += list(submission.runs)
        extra_data += submission.extra_training_data or []
    return submissions[0].replace(
        runs=runs,
        extra_training_data=list(dict.fromkeys(extra_data)) or None,
        search=joined_searches(submissions),
    )


def _settings(submission: Submission) -> Settings:
    """Of its first run: the recipe, and what else can be chosen for a model."""
    run = submission.runs[0]
    prompt, examples = run.facts.prompt, run.facts.example_ids
    others = {
        **(run.decision.options.changed() if run.decision else {}),
        "prompt": prompt and prompt.get("name"),
        "shots": examples and len(examples),
    }
    return {**settings_of(run), **{name: one for name, one in others.items() if one is not None}}
