"""Labelling a user's own pairs with any model."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from harness.config import Config
from harness.data.catalogue import Catalogue
from harness.data.split import Pair
from harness.errors import HarnessError
from harness.models.protocol import Model, Predictions
from harness.runs.answers import predict, probe_for_scores
from harness.runs.execute import Work, fit, predict_waiting
from harness.runs.plan import DEFAULT_TASK, Experiment, Plan, plan
from harness.runs.store import Store
from harness.runs.training import load_training
from harness.scoring.decisions import Decision

log = logging.getLogger(__name__)

_BANGLA = regex.compile(r"\p{Bengali}")


def labelling_plan(experiment: Experiment, sample: Sequence[Pair], catalogue: Catalogue) -> Plan:
    """The default task is in Bangla, so it serves only where most of `sample` is."""
    model, tasks = experiment.model, experiment.config.train_on
    if model.family.has_verdict and not model.shots and not tasks:
        model = model.without_threshold()
    needs_data = model.family.learns_from or model.decide.is_asked
    is_bangla = 2 * sum(bool(_BANGLA.search("".join(pair))) for pair in sample) > len(sample)
    if needs_data and not tasks:
        if not is_bangla:
            raise HarnessError(
                f"{model.name} has to learn from labelled pairs first. By default those are "
                f"{DEFAULT_TASK}'s, which are in Bangla, and yours are not. Name some with "
                "--train-on: your own labelled file, or a task such as mrpc or qqp-lite. Or give "
                "--model a folder that --save-model wrote."
            )
        log.info("Learning from %s. For other data, pass --train-on.", DEFAULT_TASK)
    if len(tasks) > 1 and not model.family.learns_from:
        raise HarnessError(f"Give one --train-on, for {model.decide.flags} to be fitted on.")
    # A task with several samples has a plan for each, and any one of them will do.
    first = plan(Experiment(model, experiment.config.replace(task=tasks[:1])), catalogue)[0]
    if model.prompt and not tasks and not is_bangla:
        first = replace(first, model=replace(first.model, prompt=model.prompt.in_language("")))
    return replace(first, test_on=first.test_on[:1])


@dataclass(frozen=True)
class Labeller:
    model: Model
    plan: Plan
    decision: Decision | None
    # Those that asked for the decision.
    flags: str

    @classmethod
    def fitted(cls, plan: Plan, threshold: float | None, catalogue: Catalogue) -> "Labeller":
        """A model that learns is trained as `evaluate` would, and shares its stored work."""
        training = load_training(plan, [], Experiment(plan.model, Config()), catalogue)
        work = Work(Store.find(training, catalogue.locations))
        with work.store.exclusive_unless_read_only():
            model = fit(work.store, is_streaming=True)
            work.finished.update(work.store.finished())
            predict_waiting(model, work)
        decision = work.decision_for(plan.test_on[0])
        if threshold is not None:
            calibration = decision.calibration if decision else None
            return cls(
                model, plan, Decision(calibration=calibration, threshold=threshold), "--threshold"
            )
        if decision and decision.threshold is not None and plan.model.decide.is_asked:
            log.info("Validation puts the threshold at %s.", decision.threshold)
        return cls(model, plan, decision, decision.options.flags if decision else "")

    def label(self, pairs: Sequence[Pair]) -> Predictions:
        if self.decision is None:
            return predict(self.model, self.plan, pairs)
        probe_for_scores(self.model, self.plan, pairs[0], self.flags)
        predictions = predict(self.model, self.plan, pairs)
        scored = self.plan.model.with_scores(predictions, self.flags)
        decided = replace(scored, **self.decision.changes_to(scored, labels_field="labels"))
        threshold = self.decision.threshold or 0
        if decided.probabilities is not None and not 0 <= threshold <= 1:
            raise HarnessError(
                f"--threshold is {threshold:g}, and {self.plan.model.id} gives probabilities. Give "
                "one from 0 to 1."
            )
        details = {name: value for name, value in decided.details.items() if name != "threshold"}
        return replace(decided, details={**details, "decision": self.decision.to_json()})
