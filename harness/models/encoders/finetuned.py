"""Fine-tuning a checkpoint: the attempts that its recipe makes, and the one that is kept."""

import gc
import logging
import math
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from harness.data.split import Pair, Split
from harness.models.hub.pretrained import Details
from harness.models.protocol import FittedModel, Job, ModelWithHead, Predictions, TrainableModel
from harness.scoring.decisions import smoothed_threshold
from harness.scoring.metrics import roc_auc, score
from harness.training import standard
from harness.training.checkpoints import Checkpoints
from harness.training.hardware import Hardware, NotFiniteError, needing_room
from harness.training.inference import Outputs
from harness.training.loop import Trainer, TrainingData, ValidationScore
from harness.training.schedules import FROZEN, Round, Schedule, TrainingAttempt, best_round
from harness.training.standard import Race, StandardSchedule
from harness.training.tokens import TokenizedPairs

log = logging.getLogger(__name__)

# Far from the seeds that people use, so that a restart is no other run's twin.
_SEED_OF_RESTART = 2**31


class Learner(Protocol):
    """A checkpoint as a cross-encoder or as a bi-encoder. Once finished, it predicts."""

    model: Any

    @property
    def hardware(self) -> Hardware: ...

    @property
    def takes_threshold(self) -> bool: ...

    def prepare(self, train: Split) -> None: ...

    def tokenize(self, pairs: Sequence[Pair]) -> TokenizedPairs: ...

    def finish(self, best: Round, validation: Split, frozen_score: float) -> None:
        """`model` now has the best round's weights."""


class FineTuned:
    """Only one attempt's model is in memory at a time. The others wait on disk."""

    def __init__(self, job: Job) -> None:
        self.job = job
        # The model that predicts, once it is fitted.
        self.kept: Any = None
        self._open: tuple[Learner, Trainer] | None = None
        self._training: Details = {}

    def fit(self, train: Split, validation: Split) -> None:
        job, self._train, self._validation = self.job, train, validation
        self._checkpoints = checkpoints = Checkpoints(job.folder)
        self._schedule = Schedule(job.recipe, len(train))
        if job.recipe.protocol:
            self._schedule = StandardSchedule.fitting(
                job.recipe, len(train), len(validation), float(train.labels.mean())
            )
        if self._competes_frozen and not checkpoints.history:
            checkpoints.add(self._frozen_round())
        while attempt := self._next_attempt():
            self._run_round(attempt)
        checkpoints.keep_best_and()
        self._keep(best_round(checkpoints.history))

    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        predictions: Predictions = self.kept.predict(pairs)
        return replace(predictions, details={**predictions.details, **self._training})

    def save(self, folder: Path) -> None:
        self.kept.save(folder)

    def fold_threshold(self, log_odds: float) -> list[float] | None:
        return self.kept.fold_threshold(log_odds) if isinstance(self.kept, ModelWithHead) else None

    def learnt(self) -> dict[str, Any] | None:
        return self.kept.learnt() if isinstance(self.kept, FittedModel) else None

    @property
    def _encoders(self) -> list[str]:
        may_choose = "encoder" in self.job.recipe.adaptive and self.job.is_embedding_model
        return ["bi", "cross"] if may_choose else [self.job.recipe.encoder]

    @property
    def _competes_frozen(self) -> bool:
        """So that fine-tuning leaves no model worse on validation than it was."""
        if self.job.is_embedding_model:
            return "bi" in self._encoders
        return bool(self.job.frozen and self.job.recipe.protocol)

    def _next_attempt(self) -> TrainingAttempt | None:
        if isinstance(self._schedule, StandardSchedule):
            return Race(self._schedule, self._encoders, self._checkpoints.history).next_attempt()
        only = TrainingAttempt(self.job.recipe.encoder)
        rounds = self._checkpoints.rounds_of(only)
        return None if rounds and self._schedule.is_finished(rounds) else only

    def _run_round(self, attempt: TrainingAttempt) -> None:
        if attempt.restarts and not self._checkpoints.rounds_of(attempt):
            log.info("The model is at chance on validation, so it starts again with a new seed.")
        _, trainer = self._opened(attempt)
        precision = trainer.hardware.precision
        try:
            with self._needing_room(trainer):
                trainer.run_round()
        except NotFiniteError:
            if precision == "fp32":
                raise
            log.warning("The loss is not finite in %s; training again in fp32.", precision)
            self.job = replace(self.job, options=self.job.options.replace(precision="fp32"))
            self._open, self._training["retried_in_fp32"] = None, True

    def _needing_room(self, trainer: Trainer) -> AbstractContextManager[None]:
        remedy = "" if self.job.recipe.lora else "Pass --lora 16, which needs far less. "
        return needing_room(f"{self.job.source} and its optimiser", trainer.hardware.name, remedy)

    def _opened(self, attempt: TrainingAttempt) -> tuple[Learner, Trainer]:
        if self._open and self._open[1].attempt == attempt:
            return self._open
        self._close()
        job = replace(self.job, seed=(self.job.seed + attempt.restarts * _SEED_OF_RESTART) % 2**32)
        learner = _learner(attempt.encoder, job)
        recipe = job.recipe
        if isinstance(self._schedule, StandardSchedule):
            recipe = standard.recipe_for(attempt, self._schedule, learner.model)
        if attempt.encoder == "bi":
            # A cosine is the same either way round.
            recipe = recipe.replace(both_orders=False)
        learner.prepare(self._train)
        data = TrainingData(
            learner.tokenize(self._train.pairs),
            self._train.labels,
            learner.tokenize(self._validation.pairs),
            partial(self._score, attempt, learner.takes_threshold),
        )
        trainer = Trainer(
            learner.model,
            data,
            recipe,
            self._schedule,
            job.seed,
            learner.hardware,
            self._checkpoints,
            attempt.restarts,
        )
        self._open = learner, trainer
        return self._open

    def _close(self) -> None:
        if self._open:
            self._open = None
            gc.collect()

    @property
    def _frozen_score(self) -> float:
        rounds = self._checkpoints.rounds_of(FROZEN)
        return rounds[0].validation if rounds else -math.inf

    def _score(
        self, attempt: TrainingAttempt, takes_threshold: bool, log_odds: Outputs
    ) -> ValidationScore:
        gold, metric = self._validation.labels, self.job.metric
        auc, threshold = round(roc_auc(gold, log_odds), 6), 0.0
        # A threshold would pass off a collapsed head's noise as answers.
        has_learnt = self.job.recipe.protocol and not standard.is_near_chance(auc)
        if attempt.encoder == "bi" or (has_learnt and takes_threshold):
            threshold = smoothed_threshold(log_odds, gold, metric, self._frozen_score)
        return ValidationScore(score(metric, gold, log_odds > threshold), auc, threshold)

    def _frozen_model(self) -> Any:
        assert self.job.frozen
        # Streaming, so that it leaves nothing in memory for later runs.
        model = self.job.frozen.load()(replace(self.job, is_streaming=True))
        if isinstance(model, TrainableModel):
            model.fit(self._train, self._validation)
        return model

    def _frozen_round(self) -> Round:
        started, gold = time.perf_counter(), self._validation.labels
        answers = self._frozen_model().predict(self._validation.pairs)
        validation = score(self.job.metric, gold, answers.labels)
        log.info("Before fine-tuning: validation %.2f", 100 * validation)
        return Round(
            *FROZEN,
            number=0,
            steps=0,
            validation=validation,
            auc=round(roc_auc(gold, np.array(answers.pair_scores)), 6),
            threshold=answers.details.get("threshold", 0.5),
            seconds=round(time.perf_counter() - started, 1),
            device=answers.details["device"],
            precision=answers.details["precision"],
        )

    def _keep(self, best: Round) -> None:
        trained = best_round([one for one in self._checkpoints.history if one.attempt != FROZEN])
        learner, trainer = self._opened(trained.attempt)
        self._training |= self._record(best, trainer)
        if best.attempt == FROZEN:
            log.info("Fine-tuning gained nothing on validation, so the model is kept as it was.")
            del learner, trainer
            self._close()
            self.kept = self._frozen_model()
            return
        log.info("Keeping %s, the best on validation.", self._title(best))
        with self._needing_room(trainer):
            trainer.keep(best)
            learner.finish(best, self._validation, self._frozen_score)
        self.kept, self._open = learner, None

    def _title(self, best: Round) -> str:
        epoch = f"epoch {best.number:g}"
        return f"the {best.encoder}-encoder's {epoch}" if len(self._encoders) > 1 else epoch

    def _record(self, best: Round, trainer: Trainer) -> Details:
        history, recipe = self._checkpoints.history, self.job.recipe
        rounds = self._checkpoints.rounds_of(trainer.attempt)
        record: Details = {
            "recipe": trainer.recipe.settings | recipe.preprocessing,
            "epochs": [asdict(one) for one in rounds],
            "path": rounds[-1].path,
            "best_epoch": best.number,
            "training_seconds": round(sum(one.seconds for one in history), 1),
            "truncated_training_pairs": trainer.data.train.truncated,
        }
        if recipe.protocol:
            attempts = dict.fromkeys(one.attempt for one in history)
            record["protocol"] = {
                "version": recipe.protocol,
                "adaptive": list(recipe.adaptive),
                "tried": [_summary(self._checkpoints.rounds_of(one), best) for one in attempts],
            }
        return record


def _summary(rounds: Sequence[Round], kept: Round) -> Details:
    latest = rounds[-1]
    return {
        "encoder": latest.encoder,
        "learning_rate": latest.learning_rate,
        "restarts": latest.restarts,
        "epochs": latest.number,
        "seconds": round(sum(one.seconds for one in rounds), 1),
        "validation": round(best_round(rounds).validation, 6),
        "kept": kept in rounds,
    }


def _learner(encoder: str, job: Job) -> Learner:
    # Imported here, since sentence-transformers takes seconds and a cross-encoder needs none of it.
    if encoder == "bi":
        from harness.models.encoders.embedding import BiEncoderLearner

        return BiEncoderLearner(job)
    from harness.models.encoders.classifier import CrossEncoderLearner

    return CrossEncoderLearner(job)
