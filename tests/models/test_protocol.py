"""The one protocol, through the public functions: recipes, thresholds and test pairs."""

import json
import logging

import numpy as np
import pytest
import transformers
import yaml
from sentence_transformers import SentenceTransformer

import harness
from harness.config import ModelOptions
from harness.data.suite import bundled_suites
from harness.errors import HarnessError, UsageError
from harness.models.registry import resolve_model
from harness.runs.plan import Experiment, configure, plan
from harness.scoring.metrics import score
from harness.training.checkpoints import Checkpoints
from tests import tiny, toy

NLI = {0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"}
JUDGES = {
    "prompted": tiny.save_language_model,
    "nli": lambda folder: tiny.save(folder, "roberta", id2label=NLI),
}
CPU = {"device": "cpu", "precision": "fp32"}


@pytest.fixture
def task(tmp_path):
    """With no recipe of its own."""
    return toy.write_task(tmp_path / "toy", recipe={})


@pytest.fixture
def embedder(tmp_path):
    return tiny.save_embedding_model(tmp_path / "embedder", prompts={"query": "w1 "})


def only_run(model, task, **options):
    (run,) = harness.evaluate(model, task, **CPU, **options).submission.runs
    return run


def on_validation(run):
    return score("weighted_f1", toy.labels("validation"), run.validation.predictions)


def test_with_no_flags_it_learns_and_says_what_it_tried(tiny_bert, task, caplog):
    caplog.set_level(logging.INFO)
    run = only_run(tiny_bert, task)
    assert score("accuracy", toy.labels("test"), run.predictions) > 0.95
    protocol = run.details["protocol"]
    assert protocol["version"] == 1 and [one["kept"] for one in protocol["tried"]] == [True]
    assert caplog.text.index("Estimated time") < caplog.text.index("loss ")
    assert caplog.text.count("Estimated time") == 1


def recipes(model, catalogue, suite=None, tasks=(), recipe=None):
    spec = resolve_model(model, ModelOptions(recipe=recipe))
    return plan(Experiment(spec, configure({}, catalogue, tasks)[0], suite), catalogue)


def test_which_tasks_and_suites_keep_a_written_recipe(tiny_bert, catalogue, toy_task):
    written = [
        name
        for name in catalogue.names()
        if not recipes(tiny_bert, catalogue, tasks=[name])[0].recipe.protocol
    ]
    assert written == ["starter"]
    papers = {"bangla-cross", "bnpc-english", "english", "english-rectified"}
    for name, suite in bundled_suites().items():
        suite = suite.trained_on(["mrpc"]) if suite.training == "elsewhere" else suite
        for one in recipes(tiny_bert, catalogue, suite):
            assert (one.recipe.protocol is None) == one.as_published == (name in papers)
    (own,) = recipes(tiny_bert, catalogue, tasks=[toy_task])
    assert (own.recipe.protocol, own.recipe.learning_rate, own.as_published) == (None, 0.003, False)
    assert recipes(tiny_bert, catalogue, tasks=[toy_task], recipe="standard")[0].recipe.protocol


@pytest.mark.parametrize(
    ("name", "expected"), [("mrpc", (5e-6, 128, 10, False)), ("bnpc", (2e-5, 32, 5, True))]
)
def test_the_paper_s_recipe(tiny_bert, catalogue, name, expected):
    (one,) = recipes(tiny_bert, catalogue, tasks=[name], recipe="paper")
    recipe = one.recipe
    assert (recipe.learning_rate, recipe.batch_size, recipe.epochs, recipe.normalize) == expected
    assert one.as_published and recipe.protocol is None
    assert recipes(tiny_bert, catalogue, tasks=[name])[0].recipe.normalize == expected[-1]


@pytest.mark.parametrize("rounds_before_kill", [2, 3])
def test_a_killed_search_ends_as_an_unbroken_one(embedder, task, monkeypatch, rounds_before_kill):
    noisy = [(*pair, label ^ (at < 4)) for at, (*pair, label) in enumerate(toy.rows("validation"))]
    toy.write_csv(task.with_name("validation.csv"), noisy)
    unbroken, add = only_run(embedder, task, mode="finetune", cache_dir="other"), Checkpoints.add
    assert [one["encoder"] for one in unbroken.details["protocol"]["tried"]] == [
        "frozen",
        "bi",
        "cross",
    ]

    def dying(self, latest):
        if len(self.history) == rounds_before_kill:
            raise KeyboardInterrupt
        add(self, latest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoints, "add", dying)
        only_run(embedder, task, mode="finetune")
    resumed = only_run(embedder, task, mode="finetune")
    assert resumed.pair_scores == unbroken.pair_scores
    assert only_run(embedder, task, mode="finetune", seed=1).pair_scores != unbroken.pair_scores


@pytest.mark.parametrize("lora", [0, 4])
def test_a_bi_encoder_is_saved_for_sentence_transformers(embedder, task, tmp_path, lora):
    run = only_run(embedder, task, encoder="bi", lora=lora, save_model="saved")
    frozen = only_run(embedder, task)
    assert run.details["path"] == "packed" and run.details["best_epoch"] > 0
    assert on_validation(run) > on_validation(frozen)
    firsts, seconds = zip(*toy.pairs("test"), strict=True)
    saved = SentenceTransformer("saved", device="cpu")
    cosines = saved.similarity_pairwise(saved.encode(list(firsts)), saved.encode(list(seconds)))
    assert cosines.tolist() == pytest.approx(run.scores, abs=1e-4)
    again = only_run(tmp_path / "saved", task)
    assert (again.predictions, again.train_on) == (run.predictions, [])


def test_a_model_that_training_harms_is_kept_frozen(embedder, task):
    flipped = [(first, second, 1 - label) for first, second, label in toy.rows("train")]
    toy.write_csv(task.with_name("train.csv"), flipped)
    run, frozen = only_run(embedder, task, mode="finetune", epochs=8), only_run(embedder, task)
    assert (run.details["best_epoch"], run.predictions) == (0, frozen.predictions)


def test_a_trained_classifier_is_not_left_worse_either(tiny_bert, task, tmp_path):
    good = only_run(tiny_bert, task, save_model="good")
    harmed = only_run(tmp_path / "good", task, mode="finetune", learning_rate=0.5, epochs=2)
    assert (harmed.details["best_epoch"], harmed.predictions) == (0, good.predictions)


def test_a_cross_encoder_s_threshold_is_in_its_saved_weights(tiny_bert, task):
    run = only_run(tiny_bert, task, epochs=5, save_model="saved")
    kept = max(run.details["epochs"], key=lambda one: one["validation"])
    assert kept["threshold"] != 0 and on_validation(run) == pytest.approx(kept["validation"])
    model = transformers.AutoModelForSequenceClassification.from_pretrained("saved")
    logits = model(**tiny.plain_inputs(model, toy.pairs("test"))).logits
    assert logits.argmax(dim=1).tolist() == run.predictions


def test_only_an_embedding_model_can_be_a_bi_encoder(tiny_bert, task):
    with pytest.raises(UsageError, match="--encoder cross"):
        only_run(tiny_bert, task, encoder="bi")


def test_seeds_that_chose_differently_are_one_entry(tiny_bert, task):
    for seed in (0, 1):
        path = harness.evaluate(tiny_bert, task, seed=seed, epochs=2, **CPU).path
        document = json.loads(path.read_text())
        document["runs"][0]["details"]["recipe"]["learning_rate"] *= 1 + seed
        path.write_text(json.dumps(document))
        harness.submit(path, task=task, board="board", name="M", add=bool(seed))
    page = harness.describe("M", task=task, board="board").page
    first, second = page.reproduction.commands
    assert "--epochs 2" in first and second.replace("--seed 1 ", "") == first
    assert "What the standard recipe tried" in [grid.title for grid in page.method_tables]


@pytest.mark.parametrize("kind", JUDGES)
def test_a_judge_gets_its_threshold_from_validation(kind, task, tmp_path):
    model = JUDGES[kind](tmp_path / "judge")
    tuned = harness.evaluate(model, task, save_model="saved", **CPU).submission
    plain = harness.evaluate(model, task, mode="zero-shot", **CPU).submission
    assert "zero-shot" in plain.name and "zero-shot" not in tuned.name
    (run,), (untuned,) = tuned.runs, plain.runs
    assert (run.train_on, untuned.train_on) == (["toy"], [])
    assert untuned.predictions == [int(chance > 0.5) for chance in untuned.probabilities]
    assert on_validation(run) > on_validation(untuned)
    assert only_run(tmp_path / "saved", task).predictions == run.predictions
    assert only_run(model, task, recipe="paper").predictions == untuned.predictions


@pytest.mark.parametrize("kind", JUDGES)
def test_with_no_validation_a_judge_is_zero_shot(kind, tmp_path):
    task = toy.write_task(tmp_path / "toy", splits={"test": {"file": "test.csv"}})
    model = JUDGES[kind](tmp_path / "judge")
    assert "zero-shot" in harness.evaluate(model, task, **CPU).submission.name
    assert len(harness.predict(model, [("w1", "w2")], **CPU).records()) == 1


def test_a_zero_shot_embedding_model_reads_no_label(embedder, task):
    submission = harness.evaluate(embedder, task, mode="zero-shot", **CPU).submission
    (run,) = submission.runs
    assert submission.name == "embedder (embedding, zero-shot)" and run.train_on == []
    assert run.predictions == (np.array(run.scores) >= 0.75).tolist()
    with pytest.raises(UsageError, match="sees none"):
        only_run(embedder, task, mode="zero-shot", calibrate=True)


class Spy:
    """It is copied for each training, so the class keeps what it saw."""

    def fit(self, train, validation):
        Spy.seen = [*train.pairs, *validation.pairs]

    def predict(self, pairs):
        return harness.Predictions([len(a) % 2 for a, _ in pairs], scores=[0.0] * len(pairs))


@pytest.fixture
def leaky(task):
    (a, b, _), (c, d, _), (e, f, _), *_ = toy.rows("test")
    toy.write_csv(task.with_name("train.csv"), [(a, b, 1), *toy.rows("train"), (d, c, 1)])
    toy.write_csv(
        task.with_name("validation.csv"), [(f"{f.upper()}.", e, 1), *toy.rows("validation")]
    )
    return task


def test_test_pairs_are_left_out_in_any_order_and_counted(leaky, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    extra = toy.write_csv(tmp_path / "extra.csv", [*toy.rows("test")[5:9], ("w1", "w2", 0)])
    (run,) = harness.evaluate(Spy(), leaky, extra_train=[str(extra)]).submission.runs
    assert Spy.seen == [*toy.pairs("train"), ("w1", "w2"), *toy.pairs("validation")]
    assert (run.details["test_pairs_left_out"], run.details["test_pairs_in_training"]) == (7, 0)
    assert run.validation.ids == list(range(1, 33))
    assert "2 from train, 1 from validation, 4 from --extra-train" in caplog.text


def test_another_task_s_test_pairs_are_left_out_too(task, tmp_path):
    other = toy.write_task(tmp_path / "other")
    toy.write_csv(other.with_name("test.csv"), toy.rows("train")[:10])
    harness.evaluate(Spy(), other, train_on=task)
    assert Spy.seen == [*toy.pairs("train")[10:], *toy.pairs("validation")]


def test_a_paper_s_data_stays_as_published(leaky):
    suite = leaky.with_name("suite.yaml")
    keys = {"format": 1, "name": "table", "metric": "macro_f1", "tasks": ["toy.yaml"]}
    suite.write_text(yaml.safe_dump({**keys, "paper": True}))
    for how in ({"suite": suite}, {"task": leaky, "recipe": "paper"}):
        (run,) = harness.evaluate(Spy(), **how).submission.runs
        assert len(Spy.seen) == 96 + 32 + 3 and run.details["test_pairs_in_training"] == 3


def test_an_ensemble_is_fitted_on_no_test_pair(leaky):
    paths = [
        harness.evaluate(model, leaky, recipe=recipe).path
        for model, recipe in (("baseline/bleu", "paper"), ("baseline/features", None))
    ]
    (run,) = harness.ensemble(paths, task=leaky, output="both.json").submission.runs
    assert run.validation.ids == list(range(1, 33))


def test_a_validation_split_that_copies_test_is_refused(task):
    toy.write_csv(task.with_name("validation.csv"), toy.rows("test"))
    with pytest.raises(HarnessError, match="repeats the test split"):
        harness.evaluate("baseline/bleu", task)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, "--model embedder --task"),
        ({"mode": "zero-shot"}, "--mode zero-shot --task"),
        ({"calibrate": True}, "--model embedder --calibrate --task"),
        ({"encoder": "bi", "epochs": 1}, "--epochs 1 --encoder bi --task"),
        ({"mode": "finetune", "recipe": "paper"}, "--mode finetune --recipe paper --task"),
    ],
)
def test_an_entry_s_command_asks_for_the_same_use(embedder, task, options, flags):
    path = harness.evaluate(embedder, task, **options, **CPU).path
    harness.submit(path, task=task, board="board", name="M")
    (command,) = harness.describe("M", task=task, board="board").page.reproduction.commands
    assert flags in command.replace(" --precision fp32", "")
