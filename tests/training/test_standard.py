"""The standard recipe's rules, on scripted learning curves."""

import numpy as np
import pytest
import transformers

from harness.recipe import Recipe
from harness.training.schedules import FROZEN, Round, TrainingAttempt, best_round
from harness.training.standard import Race, StandardSchedule, learning_rate, recipe_for
from tests import tiny

# A round of a curve: its training loss, and its AUC on validation, which is also its score.
PLATEAU = (0.69, 0.52)


def schedule(pairs=2000, validation=400, **flags):
    recipe = Recipe().as_standard().with_changes(flags)
    return StandardSchedule.fitting(recipe, pairs, validation, 0.5)


def race(curves, frozen=None, **how):
    """Each curve stays at its last round. A restart's is under "restart"."""
    plan, history = schedule(**how), []
    if frozen:
        history.append(Round(*FROZEN, 0, 0, frozen, frozen, 0, 0, "", ""))
    encoders = [name for name in curves if name != "restart"]
    while attempt := Race(plan, encoders, history).next_attempt():
        rounds = [one for one in history if one.attempt == attempt]
        curve = curves["restart" if attempt.restarts else attempt.encoder]
        loss, auc = curve[min(len(rounds), len(curve) - 1)]
        steps = plan.steps_after(rounds[-1].steps if rounds else 0).stop
        history.append(
            Round(*attempt, plan.epochs_in(steps), steps, auc, auc, 0, 0, "", "", loss=loss)
        )
    return history


def epochs(history, encoder="cross", restarts=0):
    return max((one.number for one in history if one.attempt == (encoder, restarts)), default=0)


def test_it_stops_two_epochs_after_the_last_gain():
    history = race({"cross": [(0.6, 0.7), (0.4, 0.85), (0.2, 0.84)]})
    assert (best_round(history).number, epochs(history)) == (2, 4)


def test_it_goes_on_while_validation_rises():
    history = race({"cross": [(0.3, 0.7 + epoch / 100) for epoch in range(12)]})
    assert (best_round(history).number, epochs(history)) == (12, 14)


def test_it_waits_on_a_plateau():
    history = race({"cross": [*[PLATEAU] * 6, (0.5, 0.8), (0.3, 0.9)]})
    assert (best_round(history).number, epochs(history, restarts=1)) == (8, 0)


@pytest.mark.parametrize("curve", [[PLATEAU], [(0.5, 0.7), PLATEAU]])
def test_a_collapse_starts_again_once(curve):
    history = race({"cross": curve, "restart": [(0.4, 0.85)]})
    assert best_round(history).attempt == TrainingAttempt("cross", 1)
    hopeless = race({"cross": curve, "restart": curve})
    assert epochs(hopeless, restarts=1) == epochs(hopeless) and epochs(hopeless, restarts=2) == 0


def test_a_perfect_score_ends_it():
    assert len(race({"cross": [(0.3, 1.0)]})) == 1


def test_a_number_of_epochs_is_never_exceeded():
    assert [one.number for one in race({"cross": [PLATEAU]}, epochs=3)] == [1, 2, 3]


def test_a_hopeless_cross_encoder_is_dropped_early():
    history = race({"bi": [(0.4, 0.9), (0.3, 0.91)], "cross": [(0.65, 0.62), (0.5, 0.7)]}, 0.85)
    assert (best_round(history).encoder, epochs(history, "bi"), epochs(history)) == ("bi", 4, 1)


def test_a_cross_encoder_that_starts_behind_can_win():
    cross = [(0.6, 0.74), (0.4, 0.82), (0.2, 0.87)]
    history = race({"bi": [(0.5, 0.82), (0.3, 0.83)], "cross": cross}, 0.73)
    assert best_round(history).encoder == "cross"
    assert epochs(history, "bi") < epochs(history)


@pytest.mark.parametrize(("flat", "winner"), [(4, "cross"), (9, "bi")])
def test_a_cross_encoder_may_stay_on_a_plateau_as_long_as_its_rival_trained(flat, winner):
    cross = [*[PLATEAU] * flat, (0.6, 0.75), (0.4, 0.9)]
    history = race({"bi": [(0.6, 0.75), (0.5, 0.8), (0.4, 0.82)], "cross": cross}, 0.6)
    assert best_round(history).encoder == winner
    assert epochs(history, winner) == max(epochs(history, "bi"), epochs(history))


@pytest.mark.parametrize("seed", range(50))
def test_a_search_between_sound_encoders_takes_no_longer_than_its_winner(seed):
    random = np.random.default_rng(seed)

    def curve(start, end, pace):
        return [(0.4, end - (end - start) * pace**epoch) for epoch in range(1, 5)]

    bi, cross = random.uniform(0.8, 0.93, 2)
    curves = {"bi": curve(0.78, bi, 0.2), "cross": curve(0.5, cross, random.uniform(0.2, 0.5))}
    history = race(curves, 0.78)
    assert epochs(history, best_round(history).encoder) == max(
        epochs(history, "bi"), epochs(history)
    )


@pytest.mark.parametrize("pairs", [2, 40, 751, 5919, 16_000, 360_000])
@pytest.mark.parametrize("both_orders", [False, True])
def test_rounds_cover_each_epoch_s_pairs_once(pairs, both_orders):
    plan = schedule(pairs, validation=max(2, pairs // 10))
    assert plan.round_steps >= 32 and 0 < plan.warm_up_steps <= 501
    batches = []
    while len(batches) < 2 * plan.epoch_steps:
        batches += plan.batches(plan.steps_after(len(batches)), 0, both_orders)
    for epoch in (batches[: plan.epoch_steps], batches[plan.epoch_steps : 2 * plan.epoch_steps]):
        assert np.array_equal(np.sort(np.concatenate(epoch) % pairs), np.arange(pairs))


@pytest.mark.parametrize(
    "flag", [{"batch_size": 5}, {"epochs": 7}, {"patience": 4}, {"warmup_ratio": 0.5}]
)
def test_a_flag_fixes_its_own_setting_and_no_other(flag):
    recipe = recipe_for(TrainingAttempt("cross"), schedule(**flag), tiny.classifier("bert"))
    assert flag.items() <= recipe.settings.items()
    assert recipe.learning_rate == 3e-4 and recipe.warmup_ratio > 0


def test_a_restart_lowers_the_rate_unless_a_flag_gives_it():
    def rate(restarts, **flags):
        return recipe_for(
            TrainingAttempt("cross", restarts), schedule(**flags), model
        ).learning_rate

    model = tiny.classifier("bert")
    assert rate(1) < rate(0) and rate(1, learning_rate=1e-5) == 1e-5
    assert rate(0, lora=8) == 2e-4


def test_the_rate_falls_with_width_and_depth_and_rises_with_the_weights():
    def rate(width=256, depth=4, size=0.02):
        config = tiny.config(
            "bert", hidden_size=width, num_hidden_layers=depth, initializer_range=size
        )
        return learning_rate(transformers.AutoModel.from_config(config))

    assert rate(width=512) == pytest.approx(rate() / 2, rel=0.02)
    assert rate(depth=16) == pytest.approx(rate() / 2, rel=0.02)
    assert rate(size=0.04) == pytest.approx(rate() * 2, rel=0.02)
