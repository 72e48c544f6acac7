"""Giving finished runs a threshold or a calibration, from the validation scores that they hold."""

from harness.config import DecisionOptions
from harness.data.catalogue import Catalogue
from harness.errors import HarnessError
from harness.scoring.decisions import Decision, fit_decision
from harness.submission.cells import validation_split
from harness.submission.format import Run, Submission


def decided(submission: Submission, options: DecisionOptions, catalogue: Catalogue) -> Submission:
    """Under the same name. If the options ask for nothing, nothing changes."""
    if not options.is_asked:
        return submission
    runs = []
    for run in submission.runs:
        title = f"{submission.name} on {run.task}"
        if run.decision:
            raise HarnessError(
                f"{title} was already made with {run.decision.options.flags}. Start from a "
                "submission that was not."
            )
        if run.pair_scores is None or not run.validation or run.validation.pair_scores is None:
            raise HarnessError(
                f"{options.flags} needs scores for the validation pairs too, and {title} has none. "
                "Run the model with --model; for a prediction file, choose a --threshold yourself."
            )
        split = validation_split(run.validation, catalogue)
        decision = fit_decision(run.validation, split.labels, split.groups, options)
        config = run.config and run.config.replace(**options.changed())
        runs.append(with_decision(run.replace(config=config), decision))
    return submission.replace(runs=runs)


def with_decision(run: Run, decision: Decision) -> Run:
    """Its validation record changes alike, so the two stay on one scale."""
    validation = run.validation and run.validation.replace(**decision.changes_to(run.validation))
    # The model's own threshold was replaced, or is on the scale of scores that are gone.
    details = {name: value for name, value in (run.details or {}).items() if name != "threshold"}
    return run.replace(
        **decision.changes_to(run),
        details=details or None,
        validation=validation,
        decision=decision,
    )
