"""The standard recipe: rules for the rate and the schedule, and a race between attempts.

docs/methodology.md describes it, and benchmarks/protocol.py measures it. A change that moves
scores must raise PROTOCOL_VERSION. Every choice follows from steps and validation scores, and none
from the clock, so a resumed training chooses as an unbroken one does.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

from scipy.special import entr

from harness.recipe import Recipe
from harness.training.schedules import FROZEN, Round, Schedule, TrainingAttempt, best_round

# The rate for XLM-R base's shape and size of weights.
_BASE_RATE, _BASE_WIDTH, _BASE_DEPTH, _BASE_WEIGHT_SIZE = 2.5e-5, 768, 12, 0.055
_LEAST_RATE, _MOST_RATE = 5e-6, 3e-4
# What a restart multiplies the rate by.
_CALMER = 0.4

_PAIRS_FOR_LARGER_BATCHES = 10_000
_FEWEST_ROUND_STEPS, _MOST_ROUND_STEPS = 32, 250
_FEWEST_WARM_UP_STEPS, _MOST_WARM_UP_STEPS = 30, 500
_MOST_ROUNDS_OR_EPOCHS, _USUAL_ROUNDS_OR_EPOCHS = 20, (4, 10)
_AVERAGED_IN_A_ROUND = 8

# Learning has begun once the training loss is under this share of a constant answer's.
_LOSS_OF_LEARNING = 0.85
# How long an attempt may stay on the plateau before that: these steps, or these rounds if sooner.
_PLATEAU_STEPS, _PLATEAU_ROUNDS = 1500, 10
# The least rise in validation's AUC that counts as a gain.
_LEAST_GAIN = 0.002
_AUC_OF_CHANCE, _AUC_NEAR_CHANCE = 0.5, 0.6
# After a first round this long, chance means a plateau, and not merely too few steps.
_STEPS_TO_SHOW_A_PLATEAU = 100
# An attempt that is behind goes on if this many more of its latest gain would put it ahead.
_GAINS_TO_COME = 1.5


def learning_rate(model: Any) -> float:
    """Adam moves each weight by about the rate, whatever its size.

    So larger weights can take a larger rate, and a wide or deep model, in which more of those
    moves add up, needs a smaller one.
    """
    sizes = [
        float(weights.detach().float().square().mean().sqrt())
        for name, weights in model.base_model.named_parameters()
        if weights.ndim == 2 and "embed" not in name and "pooler" not in name
    ]
    config = model.config.get_text_config()
    width = getattr(config, "hidden_size", _BASE_WIDTH) / _BASE_WIDTH
    depth = getattr(config, "num_hidden_layers", _BASE_DEPTH) / _BASE_DEPTH
    rate = _BASE_RATE * median(sizes) / _BASE_WEIGHT_SIZE / width / math.sqrt(depth)
    return min(max(rate, _LEAST_RATE), _MOST_RATE)


def recipe_for(attempt: TrainingAttempt, schedule: "StandardSchedule", model: Any) -> Recipe:
    """With a value for each setting that no flag fixes."""
    recipe = schedule.recipe
    rate = recipe.learning_rate
    if "learning_rate" in recipe.adaptive:
        rate = rate if recipe.lora else learning_rate(model)
        # Two digits, so that the rounding of one machine's sums is no part of it.
        rate = float(f"{rate * _CALMER**attempt.restarts:.2g}")
    return recipe.replace(encoder=attempt.encoder, learning_rate=rate)


@dataclass(frozen=True)
class StandardSchedule(Schedule):
    """A warm-up and then a constant rate, so it can go on for as long as validation rises."""

    validation_pairs: int
    share_of_paraphrases: float

    @classmethod
    def fitting(
        cls, recipe: Recipe, pairs: int, validation_pairs: int, share_of_paraphrases: float
    ) -> "StandardSchedule":
        """Its recipe has what the amount of data decides."""
        schedule = cls(recipe, pairs, validation_pairs, share_of_paraphrases)
        for name in ("batch_size", "epochs", "patience", "warmup_ratio"):
            if name in recipe.adaptive:
                recipe = recipe.replace(**{name: schedule._by_rule(name)})
                schedule = replace(schedule, recipe=recipe)
        return schedule

    def _by_rule(self, name: str) -> Any:
        if name == "batch_size":
            return 16 if self.pairs < _PAIRS_FOR_LARGER_BATCHES else 32
        epochs_in_a_round = math.ceil(self.round_steps / self.epoch_steps)
        if name == "epochs":
            return _MOST_ROUNDS_OR_EPOCHS * epochs_in_a_round
        if name == "patience":
            return 1 if self.round_steps < self.epoch_steps else 2 * epochs_in_a_round
        steps = min(max(self.epoch_steps // 3, _FEWEST_WARM_UP_STEPS), _MOST_WARM_UP_STEPS)
        return round(min(steps / self.most_steps, 0.2), 6)

    @property
    def round_steps(self) -> int:
        """Some epochs of a small set, or an even part of a large one's."""
        if not {"epochs", "patience"} <= set(self.recipe.adaptive):
            return self.epoch_steps
        if self.epoch_steps < _FEWEST_ROUND_STEPS:
            return self.epoch_steps * math.ceil(_FEWEST_ROUND_STEPS / self.epoch_steps)
        # Validating then takes at most about a tenth of the time.
        longest = max(_MOST_ROUND_STEPS, 3 * self.validation_pairs // self.batch_size)
        return math.ceil(self.epoch_steps / math.ceil(self.epoch_steps / longest))

    @property
    def expected_steps(self) -> tuple[int, int]:
        if not self.recipe.patience:
            return super().expected_steps
        longer = max(self.round_steps, self.epoch_steps)
        least, most = (min(count * longer, self.most_steps) for count in _USUAL_ROUNDS_OR_EPOCHS)
        return least, most

    def share_of_rate(self, step: int) -> float:
        return min(1.0, (step + 1) / max(self.warm_up_steps, 1))

    def averaged_among(self, steps: range) -> range:
        """From the round's second half, as the first would hold back a model that learns fast."""
        second_half = steps[len(steps) // 2 :]
        return second_half[:: -math.ceil(len(second_half) / _AVERAGED_IN_A_ROUND)]

    def is_finished(self, rounds: Sequence[Round]) -> bool:
        latest = rounds[-1]
        if latest.steps >= self.most_steps:
            return True
        if not self.recipe.patience:
            return False
        if latest.validation >= 1:
            return True
        waited = latest.steps - _latest_gain(rounds).steps
        if waited < self.recipe.patience * self.epoch_steps or latest.steps <= self.warm_up_steps:
            return False
        plateau = min(_PLATEAU_STEPS, _PLATEAU_ROUNDS * self.round_steps)
        return any(map(self.is_learning, rounds)) or latest.steps >= plateau

    def is_learning(self, one: Round) -> bool:
        share = self.share_of_paraphrases
        return bool(one.loss < _LOSS_OF_LEARNING * (entr(share) + entr(1 - share)))

    def has_collapsed(self, rounds: Sequence[Round]) -> bool:
        """It never left chance, or fell back to it."""
        if is_near_chance(best_round(rounds).auc):
            return True
        return is_near_chance(rounds[-1].auc) and not self.is_learning(rounds[-1])

    def title(self, steps: int) -> str:
        if "epochs" in self.recipe.adaptive:
            return f"Epoch {self.epochs_in(steps):g}"
        return super().title(steps)


def is_near_chance(auc: float) -> bool:
    return auc < _AUC_NEAR_CHANCE


def _latest_gain(rounds: Sequence[Round]) -> Round:
    """The AUC often shows a gain that the metric, on few pairs, does not show yet."""
    latest, score, auc = rounds[0], rounds[0].validation, rounds[0].auc
    for one in rounds[1:]:
        if one.validation > score or one.auc >= auc + _LEAST_GAIN:
            latest, score, auc = one, max(score, one.validation), max(auc, one.auc)
    return latest


@dataclass(frozen=True)
class Race:
    """Which attempt takes the next round: the one that promises most."""

    schedule: StandardSchedule
    encoders: Sequence[str]
    history: Sequence[Round]

    def next_attempt(self) -> TrainingAttempt | None:
        trained = [one for one in self.history if one.attempt != FROZEN]
        for encoder in self.encoders:
            if all(one.encoder != encoder for one in trained):
                return TrainingAttempt(encoder)
        leader = best_round(trained)
        running = [
            attempt
            for attempt in dict.fromkeys(one.attempt for one in trained)
            if not self.schedule.is_finished(self._rounds(attempt))
            and (attempt == leader.attempt or self._can_overtake(attempt, leader))
        ]
        return max(running, key=self._promise, default=None) or self._restart(leader)

    def _rounds(self, attempt: TrainingAttempt) -> list[Round]:
        return [one for one in self.history if one.attempt == attempt]

    def _promise(self, attempt: TrainingAttempt) -> float:
        """The AUC that it may reach."""
        start = [one.auc for one in self._rounds(FROZEN) if attempt.encoder == "bi"]
        *earlier, latest = (start or [_AUC_OF_CHANCE]) + [one.auc for one in self._rounds(attempt)]
        return max(*earlier, latest + _GAINS_TO_COME * (latest - max(earlier)))

    def _can_overtake(self, attempt: TrainingAttempt, leader: Round) -> bool:
        """One that is behind gets no more steps than the leader took, unless it is about to win."""
        rounds, leaders_rounds = self._rounds(attempt), self._rounds(leader.attempt)
        if leader.validation >= 1:
            return False
        if attempt.restarts:
            return True
        leaders_auc = max(one.auc for one in leaders_rounds)
        is_promising = self._promise(attempt) > leaders_auc
        has_time = rounds[-1].steps < leaders_rounds[-1].steps
        if self._began_on_plateau(rounds):
            # A plateau hides what is to come, as on PAWS, where a model leaves it late and fast.
            return is_promising or (has_time and not self.schedule.is_learning(rounds[-1]))
        if has_time or not self.schedule.is_finished(leaders_rounds):
            return is_promising
        return rounds[-1].auc > leaders_auc

    def _began_on_plateau(self, rounds: Sequence[Round]) -> bool:
        return rounds[0].steps >= _STEPS_TO_SHOW_A_PLATEAU and is_near_chance(rounds[0].auc)

    def _restart(self, leader: Round) -> TrainingAttempt | None:
        """Once, with another seed. A length that a flag gives is not exceeded."""
        recipe = self.schedule.recipe
        if "epochs" not in recipe.adaptive or any(one.restarts for one in self.history):
            return None
        has_collapsed = self.schedule.has_collapsed(self._rounds(leader.attempt))
        # With two encoders, each has been the other's second chance.
        return (
            TrainingAttempt(leader.encoder, 1)
            if has_collapsed and len(self.encoders) == 1
            else None
        )
