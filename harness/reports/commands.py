"""The commands that make an entry's runs again, from the configs that the runs record."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from harness.boards.entries import Entry
from harness.config import Config
from harness.data.suite import bundled_suites
from harness.data.task import without_sample
from harness.locations import bundled
from harness.options import flag_of
from harness.submission.format import Submission


class Commands(NamedTuple):
    commands: Sequence[str]
    # What the commands need besides, or why some runs have none.
    notes: Sequence[str]


def commands_of(entry: Entry) -> Commands:
    submission = entry.submission
    if submission.members:
        return _of_ensemble(submission)
    configs = [run.config for run in submission.runs if run.config]
    if not configs:
        rescoring = shlex.join(["harness", "evaluate", f"--predictions={entry.path.name}"])
        why = "Its runs don't record a command that made them. That scores the entry's file again."
        return Commands([rescoring], [why])
    commands = dict.fromkeys(config.command() for config in configs)
    return Commands(list(commands), _notes(submission, configs))


def _of_ensemble(submission: Submission) -> Commands:
    run, words = submission.runs[0], ["harness", "ensemble", "--output", "ensemble.json"]
    if run.facts.ensemble and "method" in run.facts.ensemble:
        words += ["--method", str(run.facts.ensemble["method"])]
    for name, value in run.decision.options.changed().items() if run.decision else ():
        words += [flag_of(name)] if value is True else [flag_of(name), str(value)]
    command = shlex.join([*words, "--", *(submission.members or [])])
    return Commands([command], ["Its members must be on the board, or be given as files."])


def _notes(submission: Submission, configs: Sequence[Config]) -> list[str]:
    notes = []
    if len(configs) < len(submission.runs):
        notes.append("Some of its runs record no command, as those from prediction files don't.")
    if submission.kind == "api":
        notes.append("Add --api-base for your endpoint. An API's answers can change over time.")
    elif submission.kind not in ("baseline", "other"):
        if not all(config.revision for config in configs):
            notes.append("The model is a folder of its authors', which --model needs the path of.")
        notes.append("Other hardware can change a few predictions.")
    for name in sorted({config.suite or "" for config in configs} & bundled_suites().keys()):
        made = {
            without_sample(run.task)
            for run in submission.runs
            if run.config and run.config.suite == name
        }
        if others := [task for task in bundled_suites()[name].tasks if task not in made]:
            also = f"--suite {name} also runs {', '.join(others)}"
            notes.append(f"{also}, where its scores can differ from the entry's.")
    own = []
    for config in configs:
        tasks = map(without_sample, [*config.task, *config.train_on, *(config.extra_train or [])])
        own += [task for task in tasks if not (bundled("tasks") / f"{task}.yaml").is_file()]
        own += [config.suite] if config.suite and config.suite not in bundled_suites() else []
    if own:
        notes.append(
            f"Give the path of its authors' file in place of {', '.join(dict.fromkeys(own))}."
        )
    return notes
