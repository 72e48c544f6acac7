"""How a run was made, the trials behind it, and names that tell several runs apart."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from harness.data.task import without_sample
from harness.files import digest
from harness.recipe import ADAPTIVE, Recipe
from harness.scoring.decisions import Decision
from harness.submission.format import Run, Submission, Trial

# By the options' Python names.
Settings = Mapping[str, Any]
# In place of a value that was left to the standard recipe.
CHOSEN = "standard"
_WAYS_TO_USE_A_MODEL = ("shots", "label_map", "max_tokens")


def settings_of(run: Run) -> dict[str, Any]:
    """As much of its recipe as the run's details hold, and what --extra-train added."""
    facts = run.facts
    if facts.recipe is not None:
        # An option that is newer than the run was at its default.
        settings = {**Recipe().settings, **facts.recipe}
        if facts.protocol:
            # What the standard recipe chose may differ from seed to seed.
            chosen = [name for name in ADAPTIVE if name in facts.protocol.adaptive]
            settings = {"protocol": facts.protocol.version, **settings}
            settings |= dict.fromkeys(chosen, CHOSEN)
    elif facts.normalize is not None:
        settings = {"normalize": facts.normalize}
    else:
        return {}
    return {**settings, "extra_train": facts.extra_train}


def made_with(run: Run, submission: Submission) -> dict[str, Any]:
    """All that the seeds of one model share, as far as the run records it."""
    facts, model = run.facts, submission.model or {}
    found: dict[str, Any] = {}
    if name := facts.model or model.get("id"):
        found["model"] = name
        found["revision"] = (run.details or {}).get("revision")
    if run.config:
        found |= {name: getattr(run.config, name) for name in _WAYS_TO_USE_A_MODEL}
    else:
        # A model's own threshold is fitted for each seed. A file's was given.
        found["threshold"] = None if found else facts.threshold
    if facts.prompt:
        found["prompt"] = facts.prompt
    decision = run.decision or Decision()
    return found | dict(decision.options) | {"train_size": run.train_size} | settings_of(run)


def named_by_differences(all_settings: Sequence[Settings]) -> list[str]:
    """For each, the settings in which they are not all alike: "learning rate 3e-05, epochs 2"."""
    first, differing = all_settings[0], []
    for settings in all_settings:
        for name in settings:
            varies = any(other.get(name) != first.get(name) for other in all_settings)
            if varies and name not in differing:
                differing.append(name)
    return [_in_words(settings, differing) for settings in all_settings]


def _in_words(settings: Settings, names: Sequence[str]) -> str:
    return ", ".join(_setting_in_words(name, settings[name]) for name in names if name in settings)


def _setting_in_words(name: str, value: Any) -> str:
    words = name.replace("_", " ")
    if value is None or value is False:
        return f"no {words}"
    if value is True:
        return words
    if isinstance(value, list):
        return f"{words} {' + '.join(map(str, value))}"
    return f"{words} {value}"


def trials_behind(submission: Submission, tasks: Sequence[str]) -> int | None:
    """How many recipes were tried on the validation split of any of the tasks. None for none."""
    wanted = set(map(without_sample, tasks))
    return sum(not wanted.isdisjoint(trial["tasks"]) for trial in submission.search or []) or None


def joined_searches(submissions: Iterable[Submission]) -> list[Trial] | None:
    """Every trial once, as the last submission that has it records it."""
    trials = {}
    for submission in submissions:
        for trial in submission.search or []:
            settings = sorted(trial["settings"].items())
            trials[digest([trial["model"], trial["tasks"], settings, trial["seed"]])] = trial
    return list(trials.values()) or None
