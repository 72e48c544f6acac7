"""Any checkpoint that takes a sequence-classification head, fine-tuned on the pairs."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
import transformers

from harness.data.labels import label_from_word
from harness.data.split import Pair, Split
from harness.errors import HarnessError, first_line
from harness.models import pretrained
from harness.models.protocol import Job, Predictions
from harness.models.tokenizer_checks import warn_of_lost_text
from harness.scoring.metrics import score
from harness.training.checkpoints import best_epoch
from harness.training.forward import choose_forward
from harness.training.hardware import NotFiniteError, is_out_of_memory
from harness.training.inference import predict_logits
from harness.training.loop import TrainingData, fine_tune
from harness.training.tokens import TokenizedPairs, takes_segment_ids, token_limit, tokenize_pairs

log = logging.getLogger(__name__)

LABEL_NAMES = {0: "not_paraphrase", 1: "paraphrase"}


class FineTuned:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.hardware = pretrained.choose_hardware(job)
        self.tokenizer = pretrained.load_tokenizer(job)
        self.model = self._load_with_two_labels()
        self._training: dict[str, Any] = {}

    def fit(self, train: Split, validation: Split) -> None:
        warn_of_lost_text(self.tokenizer, train.pairs)
        data = TrainingData(
            self._tokenize(train.pairs),
            train.labels,
            self._tokenize(validation.pairs),
            lambda predicted: score(self.job.metric, validation.labels, predicted),
        )
        try:
            self._train(data)
            return
        except NotFiniteError:
            if self.hardware.precision == "fp32":
                raise
        log.warning(
            "The loss is not finite in %s; training again in fp32.", self.hardware.precision
        )
        self.hardware = replace(self.hardware, precision="fp32")
        self.model = self._load_with_two_labels()
        self._train(data)
        self._training["retried_in_fp32"] = True

    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        data = self._tokenize(pairs)
        forward = choose_forward(self.model.to(self.hardware.device), data)
        logits, precision = predict_logits(forward, data, self.hardware)
        details = pretrained.describe(self.model, replace(self.hardware, precision=precision))
        return Predictions(
            logits.argmax(axis=1).tolist(),
            torch.from_numpy(logits).softmax(dim=1)[:, 1].tolist(),
            {**details, **self._training, "truncated_pairs": data.truncated},
        )

    def save(self, folder: Path) -> None:
        # Plain transformers must hand the model what it was trained on.
        names = ["input_ids", "token_type_ids", "attention_mask"]
        if not takes_segment_ids(self.model):
            names.remove("token_type_ids")
        self.tokenizer.model_input_names = self.tokenizer.init_kwargs["model_input_names"] = names
        self.tokenizer.model_max_length = self._token_limit()
        try:
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
        except Exception as error:  # safetensors and tokenizers don't raise OSError.
            raise HarnessError(
                f"Cannot save the model in {folder}: {first_line(error)}. Free some space or "
                "choose another folder, then run the command again; the training is kept."
            ) from error

    def _train(self, data: TrainingData) -> None:
        job = self.job
        try:
            history = fine_tune(self.model, data, job.recipe, job.seed, self.hardware, job.folder)
        except (MemoryError, RuntimeError) as error:
            if not is_out_of_memory(error):
                raise
            raise HarnessError(
                f"{job.source} and its optimiser don't fit in the memory of {self.hardware.name}. "
                "Use a smaller model or another --device."
            ) from error
        self._training = {
            "recipe": asdict(job.recipe),
            "epochs": [asdict(epoch) for epoch in history],
            "best_epoch": best_epoch(history).number,
            "training_seconds": round(sum(epoch.seconds for epoch in history), 1),
            "truncated_training_pairs": data.train.truncated,
        }

    def _token_limit(self) -> int:
        return token_limit(self.tokenizer, self.model, self.job.recipe.max_length)

    def _tokenize(self, pairs: Sequence[Pair]) -> TokenizedPairs:
        data = tokenize_pairs(pairs, self.tokenizer, self.model, self.job.recipe.max_length)
        if data.truncated:
            log.warning(
                "%d of %d pairs were cut to %d tokens, the longer sentence first.",
                *(data.truncated, len(data), self._token_limit()),
            )
        return data

    def _load_with_two_labels(self) -> Any:
        with pretrained.loading(self.job):
            config = transformers.AutoConfig.from_pretrained(
                self.job.source, **pretrained.hub_arguments(self.job)
            )
        old_labels = [str(name) for _, name in sorted((config.id2label or {}).items())]
        had_head = any("SequenceClassification" in name for name in config.architectures or [])
        config.id2label = dict(LABEL_NAMES)
        config.label2id = {name: label for label, name in LABEL_NAMES.items()}
        config.problem_type = "single_label_classification"
        if getattr(config, "pad_token_id", None) is None:
            config.pad_token_id = self.tokenizer.pad_token_id
        model, _ = pretrained.load_weights(
            self.job,
            transformers.AutoModelForSequenceClassification,
            config=config,
            ignore_mismatched_sizes=True,
        )
        if had_head and len(old_labels) != 2:
            log.warning(
                "The checkpoint's %d-way head is replaced by a new two-way one; its body is kept.",
                len(old_labels),
            )
        elif had_head and [label_from_word(name) for name in old_labels] == [1, 0]:
            _swap_outputs(model)
        return model


@torch.no_grad()
def _swap_outputs(model: Any) -> None:
    """Put a head that has "paraphrase" first into the harness's order."""
    output = [module for module in model.modules() if isinstance(module, torch.nn.Linear)][-1]
    for parameter in output.parameters():
        parameter.copy_(parameter.flip(0))
