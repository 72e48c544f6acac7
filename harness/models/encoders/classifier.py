"""Models with a classification head, trained or new: tokens in, and logits out."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from scipy.special import expit, softmax

from harness.data.roles import LABEL_NAMES, label_from_word
from harness.data.split import Pair, Split
from harness.models.families import entailment_classes, paraphrase_classes
from harness.models.hub import pretrained
from harness.models.hub.pretrained import Details
from harness.models.hub.tokenizer_checks import TokenizerCheck
from harness.models.protocol import Job, Predictions
from harness.models.spec import SavedRecord
from harness.models.thresholded import Scored, Thresholded, ThresholdedVerdict
from harness.scoring.metrics import Floats
from harness.training.forward import PaddedForward, choose_forward
from harness.training.hardware import needing_room
from harness.training.inference import predict_logits
from harness.training.lora import Adapters, TrainedAdapter
from harness.training.schedules import Round
from harness.training.tokens import (
    TokenizedPairs,
    in_both_orders,
    mean_of_orders,
    takes_segment_ids,
    token_limit,
    tokenize_pairs,
)

log = logging.getLogger(__name__)


class SequenceClassifier:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.hardware = pretrained.choose_hardware(job)
        self.tokenizer = pretrained.load_tokenizer(job)
        self.model = self.load()
        self._check_text = TokenizerCheck(self.tokenizer)
        # Chosen at the first prediction, since checking it takes several forward passes.
        self._forward: PaddedForward | None = None

    def load(self) -> Any:
        model, fresh = self.load_with(pretrained.load_config(self.job))
        pretrained.refuse_random_weights(self.job, fresh)
        return model

    def load_with(self, config: Any) -> tuple[Any, set[str]]:
        has_special_tokens = self.tokenizer.num_special_tokens_to_add(pair=True) > 2
        # A decoder finds a pair's last token by the padding after it.
        # A model that also reads images, such as Qwen3.5, keeps the id in its text part.
        text_config = config.get_text_config()
        if getattr(text_config, "pad_token_id", None) is None or not has_special_tokens:
            text_config.pad_token_id = self.tokenizer.pad_token_id
        auto_class = transformers.AutoModelForSequenceClassification
        model, fresh = pretrained.load_weights(
            self.job, auto_class, self.weights_dtype, config=config, ignore_mismatched_sizes=True
        )
        # The harness applies a saved threshold itself, to the probabilities that were evaluated.
        own_bias = SavedRecord.in_config(config.to_dict(), self.job.source).head_bias
        if own_bias and (bias := _two_way_bias(model)) is not None:
            bias.data = bias.new_tensor(own_bias)
        return model, fresh

    @property
    def weights_dtype(self) -> torch.dtype:
        """An adapter's model may have billions of weights, and none of them is trained."""
        return self.hardware.dtype if pretrained.adapted_model(self.job) else torch.float32

    @property
    def token_limit(self) -> int:
        return token_limit(self.tokenizer, self.model, self.job.recipe.max_length)

    def tokenize(self, pairs: Sequence[Pair]) -> TokenizedPairs:
        """With the recipe's `both_orders`, each pair has two rows."""
        self._check_text(pairs)
        recipe = self.job.recipe
        rows = in_both_orders(pairs) if recipe.both_orders else pairs
        data = tokenize_pairs(rows, self.tokenizer, self.model, recipe.max_length)
        if recipe.both_orders:
            data = replace(data, truncated=data.truncated // 2)
        if data.truncated:
            log.warning(
                "%d of %d pairs were cut to %d tokens, the longer sentence first.",
                data.truncated,
                len(pairs),
                self.token_limit,
            )
        return data

    def logits(self, pairs: Sequence[Pair]) -> tuple[Floats, Details]:
        """And the details of how they were computed."""
        data = self.tokenize(pairs)
        with needing_room(self.job.source, self.hardware.name):
            self.model.to(self.hardware.device)
            forward = self._forward or choose_forward(self.model, data, self.hardware.fast_path)
            self._forward = forward
            logits, precision = predict_logits(forward, data, self.hardware)
        details = pretrained.describe(self.model, replace(self.hardware, precision=precision))
        details |= {"layout": forward.layout, "truncated_pairs": data.truncated}
        if self.job.recipe.both_orders:
            logits = mean_of_orders(logits)
        return logits.astype(np.float64), details

    def save(self, folder: Path) -> None:
        # Plain transformers must hand the model what it was trained on.
        names = ["input_ids", "token_type_ids", "attention_mask"]
        if not takes_segment_ids(self.model):
            names.remove("token_type_ids")
        self.tokenizer.model_input_names = self.tokenizer.init_kwargs["model_input_names"] = names
        self.tokenizer.model_max_length = self.token_limit
        self.save_weights(folder)
        self.tokenizer.save_pretrained(folder)

    def save_weights(self, folder: Path) -> None:
        self.model.save_pretrained(folder)

    def probability_of(
        self, classes: Sequence[int], pairs: Sequence[Pair]
    ) -> tuple[Floats, Details]:
        logits, details = self.logits(pairs)
        return softmax(logits, axis=1)[:, list(classes)].sum(axis=1).clip(0, 1), details


class Classifier(SequenceClassifier):
    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        classes = paraphrase_classes(self.model.config.id2label, self.job.options.label_map)
        return Predictions.from_probabilities(*self.probability_of(classes, pairs))

    def fold_threshold(self, log_odds: float) -> list[float] | None:
        classes = paraphrase_classes(self.model.config.id2label, self.job.options.label_map)
        return _fold_threshold(self.model, classes, log_odds)


class CrossEncoder(SequenceClassifier, Thresholded):
    """One output on a scale of its own, so the threshold is fitted on validation."""

    # Where its sigmoid is a half.
    threshold = 0.0

    def score(self, pairs: Sequence[Pair]) -> Scored:
        logits, details = self.logits(pairs)
        return Scored(logits[:, 0], details)


class MutualEntailment(SequenceClassifier, ThresholdedVerdict):
    def probabilities(self, pairs: Sequence[Pair]) -> Scored:
        classes = entailment_classes(self.model.config.id2label, self.job.options.label_map)
        entailment, details = self.probability_of(classes, in_both_orders(pairs))
        return Scored(entailment.reshape(2, -1).min(axis=0), details)


class _TwoWayHead(SequenceClassifier):
    def load(self) -> Any:
        config = pretrained.load_config(self.job)
        old_labels = [str(name) for _, name in sorted((config.id2label or {}).items())]
        had_head = any("SequenceClassification" in name for name in config.architectures or [])
        config.id2label = dict(LABEL_NAMES)
        config.label2id = {name: label for label, name in LABEL_NAMES.items()}
        config.problem_type = "single_label_classification"
        model, fresh = self.load_with(config)
        # Some bodies hold the pooler, which only a head uses and a masked language model lacks.
        in_body = {name for name in fresh if name.startswith(f"{model.base_model_prefix}.")}
        pretrained.refuse_random_weights(
            self.job, {name for name in in_body if "pooler" not in name}
        )
        if had_head and len(old_labels) != 2:
            log.warning(
                "The checkpoint's %d-way head is replaced by a new two-way one; its body is kept.",
                len(old_labels),
            )
        elif had_head and [label_from_word(name) for name in old_labels] == [1, 0]:
            _swap_outputs(model)
        return model


class UntrainedHead(_TwoWayHead):
    """What the BnPC paper's "zero-shot" encoders most likely were."""

    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        log.warning(
            "This encoder's head is untrained and random, so its score is chance and says nothing "
            "of the model. Leave out --mode zero-shot to fine-tune it."
        )
        return Predictions.from_probabilities(*self.probability_of([1], pairs))


class CrossEncoderLearner(_TwoWayHead):
    _adapters: Adapters | None = None
    _adapter: TrainedAdapter | None = None

    @property
    def weights_dtype(self) -> torch.dtype:
        """Frozen weights need no more precision than they are computed in."""
        return self.hardware.dtype if self.job.recipe.lora else torch.float32

    @property
    def takes_threshold(self) -> bool:
        """It is folded into the head's bias, so that any runtime gives the evaluated labels."""
        return _output_layer(self.model).bias is not None

    def prepare(self, train: Split) -> None:
        if self.job.recipe.lora:
            self._adapters = Adapters(self.model, self.job.recipe.lora)

    def finish(self, best: Round, validation: Split, frozen_score: float) -> None:
        if best.threshold:
            _output_layer(self.model).bias.data[1] -= best.threshold
        self._adapter = self._adapters.merge() if self._adapters else None
        if best.path == "plain":
            # What was not to be trusted in training is not trusted in predicting.
            self.hardware = replace(self.hardware, fast_path=False)

    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        return Predictions.from_probabilities(*self.probability_of([1], pairs))

    def fold_threshold(self, log_odds: float) -> list[float] | None:
        own_bias = _fold_threshold(self.model, [1], log_odds)
        # An adapter has its own copy of the head, whose bias alone has this shape.
        for weights in self._adapter.weights.values() if self._adapter and own_bias else ():
            if weights.shape == (2,):
                weights[1] -= log_odds
        return own_bias

    def save_weights(self, folder: Path) -> None:
        # peft can't load an adapter of an adapter, so that is saved as a whole model.
        if self._adapter and not pretrained.adapted_model(self.job):
            self._adapter.save(folder, self.job.source, self.job.revision)
            self.model.config.save_pretrained(folder)
        else:
            self.model.save_pretrained(folder)


def _output_layer(model: Any) -> Any:
    """The last with two outputs. Under LoRA, that is the copy which is trained."""
    layers = [module for module in model.modules() if isinstance(module, torch.nn.Linear)]
    return [layer for layer in layers if layer.out_features == 2][-1]


def _two_way_bias(model: Any) -> Any:
    return _output_layer(model).bias if model.config.num_labels == 2 else None


def _fold_threshold(model: Any, classes: Sequence[int], log_odds: float) -> list[float] | None:
    bias = _two_way_bias(model)
    if bias is None:
        log.warning(
            "This head has no two-way bias to hold the threshold. Outside the harness, compare its "
            "probability of a paraphrase with %.6g.",
            expit(log_odds),
        )
        return None
    own_bias: list[float] = bias.tolist()
    bias.data[classes[0]] -= log_odds
    return own_bias


@torch.no_grad()
def _swap_outputs(model: Any) -> None:
    """Put a head that has "paraphrase" first into the harness's order."""
    for parameter in _output_layer(model).parameters():
        parameter.copy_(parameter.flip(0))
