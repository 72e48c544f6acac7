"""Sentence embeddings: the cosine of the two against a threshold, frozen or fine-tuned."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers import PreTrainedTokenizerBase

from harness.data.sampling import stratified_sample
from harness.data.split import Pair, Split
from harness.models.hub import pretrained
from harness.models.hub.tokenizer_checks import TokenizerCheck
from harness.models.protocol import Job, speed
from harness.models.thresholded import Scored, Thresholded
from harness.scoring.decisions import smoothed_threshold
from harness.scoring.metrics import Floats
from harness.training.forward import BiEncoder
from harness.training.hardware import Hardware, weights_cast_once
from harness.training.inference import Outputs, finite_outputs, in_batches
from harness.training.lora import Adapters
from harness.training.schedules import Round
from harness.training.tokens import Ids, TokenizedPairs, tokenize_apart

log = logging.getLogger(__name__)


# Both sentences get the same prompt: the model's own for symmetric tasks, or else for queries.
_PROMPT_NAMES = ("PairClassification", "STS", "sts", "text-matching", "query")
_SENTENCES_IN_A_PAIR = 2
_SENTENCES_TO_COUNT_AT_ONCE = 8192

_PAIRS_TO_CENTRE_ON = 128


class SentenceEncoder:
    """Remembers each sentence's vector, which then serves every row of a suite."""

    _latest: ClassVar[dict[object, "SentenceEncoder"]] = {}

    @classmethod
    def shared(cls, job: Job, hardware: Hardware, prefix: str | None) -> "SentenceEncoder":
        if job.is_streaming:
            return cls(job, hardware, prefix)
        key = (job.source, job.revision, hardware, job.recipe.max_length, prefix)
        if key not in cls._latest:
            cls._latest.clear()
            cls._latest[key] = cls(job, hardware, prefix)
        return cls._latest[key]

    def __init__(self, job: Job, hardware: Hardware, prefix: str | None) -> None:
        """`prefix` is for a model whose files name no prompt."""
        self.model = pretrained.load_sentence_transformers_model(job, SentenceTransformer, hardware)
        if (self.model.max_seq_length or 0) > job.recipe.max_length:
            self.model.max_seq_length = job.recipe.max_length
        if prefix and not self.model.prompts.get("query"):
            self.model.prompts["query"] = prefix
        offered = [name for name in _PROMPT_NAMES if self.model.prompts.get(name)]
        self.prompt_name = self.model.default_prompt_name or next(iter(offered), None)
        self.hardware = hardware
        self.vectors: dict[str, Outputs] = {}
        self._sentences_encoded, self._seconds = 0, 0.0
        self._check_text = TokenizerCheck(self.tokenizer)

    @property
    def tokenizer(self) -> Any:
        """None for a model of static word vectors, whose tokenizer is not transformers'."""
        found = self.model.tokenizer
        return found if isinstance(found, PreTrainedTokenizerBase) else None

    def cosines(self, pairs: Sequence[Pair]) -> Floats:
        self._check_text(pairs)
        new = sorted(set(chain.from_iterable(pairs)) - self.vectors.keys())
        if new:
            started = time.perf_counter()
            vectors, precision = finite_outputs(partial(self._encode, new), self.hardware)
            self.hardware = replace(self.hardware, precision=precision)
            self.vectors.update(zip(new, vectors, strict=True))
            self._sentences_encoded += len(new)
            self._seconds += time.perf_counter() - started
        return np.array([self.vectors[a] @ self.vectors[b] for a, b in pairs], np.float64)

    def seconds_for(self, pairs: Sequence[Pair]) -> float:
        """What they would take if no vector were remembered."""
        return len(set(chain.from_iterable(pairs))) * self._seconds / self._sentences_encoded

    def _encode(self, sentences: list[str], hardware: Hardware) -> Outputs:
        def encode(members: Ids) -> torch.Tensor:
            vectors = self.model.encode(
                [sentences[member] for member in members],
                prompt_name=self.prompt_name,
                batch_size=len(members),
                convert_to_tensor=True,
                show_progress_bar=False,
            )
            # In fp32, so that rounding leaves no vector's length off 1.
            return torch.nn.functional.normalize(vectors.float())

        with weights_cast_once(self.model, hardware):
            return in_batches(encode, self._lengths(sentences), hardware, _SENTENCES_IN_A_PAIR)

    def _lengths(self, sentences: list[str]) -> Ids:
        """In tokens: batches that are sorted by characters still need much padding."""
        if self.tokenizer is None:
            return np.array([len(sentence) for sentence in sentences])
        lengths = []
        for start in range(0, len(sentences), _SENTENCES_TO_COUNT_AT_ONCE):
            piece = sentences[start : start + _SENTENCES_TO_COUNT_AT_ONCE]
            lengths += self.tokenizer(piece, return_length=True, verbose=False)["length"]
        return np.array(lengths)


class Embedding(Thresholded):
    prefix: str | None = None
    # sentence-transformers' own default for sentences that mean the same, in community_detection.
    threshold = 0.75

    def __init__(self, job: Job) -> None:
        self.job = job
        self.encoder = SentenceEncoder.shared(job, pretrained.choose_hardware(job), self.prefix)

    def fit(self, train: Split, validation: Split) -> None:
        super().fit(train, validation)
        log.info("Validation puts the threshold at a cosine of %.3f.", self.threshold)

    def score(self, pairs: Sequence[Pair]) -> Scored:
        encoder = self.encoder
        cosines = encoder.cosines(pairs)
        if self.job.is_streaming:
            encoder.vectors.clear()
        details = pretrained.describe(encoder.model, encoder.hardware, "sentence-transformers")
        details |= {"prompt": encoder.prompt_name, **speed(len(pairs), encoder.seconds_for(pairs))}
        return Scored(cosines, details)

    def save(self, folder: Path) -> None:
        # So that a plain `encode` of the saved model gives the vectors that were evaluated.
        self.encoder.model.default_prompt_name = self.encoder.prompt_name
        self.encoder.model.similarity_fn_name = "cosine"
        self.encoder.model.save(str(folder), create_model_card=False)


class E5Embedding(Embedding):
    """Its makers ask for this before both sentences of a symmetric task."""

    prefix = "query: "


class BiEncoderLearner(Embedding):
    """It is trained on the fast path, and then predicts and is saved as any embedding model."""

    takes_threshold = True

    def __init__(self, job: Job) -> None:
        assert job.frozen
        self.job = job
        self.encoder = SentenceEncoder(
            job, pretrained.choose_hardware(job), job.frozen.load().prefix
        )
        transformer, *pooling = self.encoder.model
        self._prompt = self.encoder.model.prompts.get(self.encoder.prompt_name) or ""
        # Less the token that closes a text.
        prompt_length = len(self.encoder.tokenizer(self._prompt)["input_ids"]) - 1
        self.model = BiEncoder(
            transformer.auto_model, pooling, prompt_length if self._prompt else 0
        )
        self._adapters: Adapters | None = None

    @property
    def hardware(self) -> Hardware:
        return self.encoder.hardware

    def prepare(self, train: Split) -> None:
        sample = train.take(stratified_sample(train, _PAIRS_TO_CENTRE_ON))
        self.model.centre_on(self.encoder.cosines(sample.pairs), float(train.labels.mean()))
        self.encoder.vectors.clear()
        if self.job.recipe.lora:
            self._adapters = Adapters(self.model.base_model, self.job.recipe.lora, has_head=False)

    def tokenize(self, pairs: Sequence[Pair]) -> TokenizedPairs:
        """As sentence-transformers does."""
        model = self.encoder.model
        texts = [(self._prompt + sentence).strip() for sentence in chain.from_iterable(pairs)]
        if model[0].do_lower_case:
            texts = [text.lower() for text in texts]
        return tokenize_apart(texts, self.encoder.tokenizer, model.max_seq_length)

    def finish(self, best: Round, validation: Split, frozen_score: float) -> None:
        if self._adapters:
            self._adapters.merge()
        cosines = self.score_validation(validation.pairs)
        self.threshold = smoothed_threshold(
            cosines, validation.labels, self.job.metric, frozen_score
        )
