"""Local language models, with or without examples: how much likelier is yes than no?"""

import copy
import inspect
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from scipy.special import softmax
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from harness.data.split import Pair, Split
from harness.errors import HarnessError, first_line
from harness.models.hub import pretrained
from harness.models.hub.tokenizer_checks import TokenizerCheck
from harness.models.llm.prompted import Prompted
from harness.models.protocol import Job
from harness.models.thresholded import Scored, ThresholdedVerdict
from harness.training.hardware import Hardware, is_out_of_memory, needing_room
from harness.training.inference import Outputs, finite_outputs, in_batches
from harness.training.tokens import Ids

log = logging.getLogger(__name__)


# Tokens can merge or split where a sentence meets the prompt.
_SEAM_TOKENS = 8

Tokens = Sequence[int]


def common_length(rows: Sequence[Tokens]) -> int:
    """How many tokens all the rows begin with."""
    # What the first and the last in sorted order share, all share.
    first, last = min(rows, key=list), max(rows, key=list)
    for position, (ours, theirs) in enumerate(zip(first, last, strict=False)):
        if ours != theirs:
            return position
    return min(map(len, rows))


def _padded(rows: Sequence[Tokens], device: torch.device) -> tuple[Tensor, Tensor]:
    """On the right, where a causal model never looks, so any token will do as padding."""
    ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    return ids.to(device), mask.long().to(device)


def _log_probability(logits: Tensor, tokens: Tokens) -> Tensor:
    chosen = torch.tensor(tokens, device=logits.device)[:, None]
    return logits.float().log_softmax(dim=-1).gather(1, chosen).sum()


class CausalScorer:
    """`texts[pair][label]` holds the tokens of a pair's prompt followed by that label's answer."""

    def __init__(self, model: Any, texts: Sequence[Sequence[Tokens]]) -> None:
        self.model, self.texts = model, texts
        # Tokens that both answers begin with are equally likely in both, so they are skipped.
        self.answer_starts = [common_length(pair) for pair in texts]
        self.lengths = np.array([max(map(len, pair)) for pair in texts])
        self._accepted = inspect.signature(model.forward).parameters
        # transformers is renaming this argument, and the output of the same name.
        self._cache_name = "cache" if "cache" in self._accepted else "past_key_values"
        self.prefix_length = 0
        self._prefix_cache: Any = None

    @torch.no_grad()
    def share_prefix(self) -> None:
        """Compute the instruction and the examples once, if that gives this model's own result."""
        # The token before an answer must be run, since its logits score the answer's first.
        length = min(common_length([pair[0] for pair in self.texts]), min(self.answer_starts) - 1)
        if length < 1:
            return
        probe = np.array([self.lengths.argmin(), self.lengths.argmax()])
        expected = self(probe)
        try:
            prefix = torch.tensor([self.texts[0][0][:length]], device=self.model.device)
            output = self.model(input_ids=prefix, use_cache=True)
            self._prefix_cache = getattr(output, self._cache_name)
            self.prefix_length = length
            tolerance = 1e-3 if self.model.dtype == torch.float32 else 0.25
            if torch.allclose(
                self(probe), expected, atol=tolerance, rtol=tolerance / 10, equal_nan=True
            ):
                return
            obstacle = "it changes the scores"
        except (AttributeError, RuntimeError, TypeError, ValueError) as error:
            obstacle = "out of memory" if is_out_of_memory(error) else first_line(error)
        log.warning("The shared prompt can't be cached (%s), so each pair reruns it.", obstacle)
        self.prefix_length, self._prefix_cache = 0, None

    def __call__(self, members: Ids) -> Tensor:
        # Answers of one token have the same input, which is then run once.
        row_of_input: dict[tuple[int, ...], int] = {}
        for member in members:
            for text in self.texts[member]:
                row_of_input.setdefault(self._input(text), len(row_of_input))
        earliest_answer = min(self.answer_starts[member] for member in members)
        logits, first_position = self._logits(list(row_of_input), earliest_answer - 1)
        scores = []
        for member in members:
            start = self.answer_starts[member]
            for text in self.texts[member]:
                row = logits[row_of_input[self._input(text)]]
                # The logits at one position score the token at the next.
                answer = row[start - 1 - first_position : len(text) - 1 - first_position]
                scores.append(_log_probability(answer, text[start:]))
        return torch.stack(scores).view(len(members), -1)

    def _input(self, text: Tokens) -> tuple[int, ...]:
        return tuple(text[self.prefix_length : -1])

    def _logits(self, rows: Sequence[Tokens], first_needed: int) -> tuple[Tensor, int]:
        """And the position in the whole text that the logits start at."""
        ids, mask = _padded(rows, self.model.device)
        end = self.prefix_length + ids.shape[1]
        arguments: dict[str, object] = {"use_cache": bool(self.prefix_length)}
        if self.prefix_length:
            cache = copy.deepcopy(self._prefix_cache)
            cache.batch_repeat_interleave(len(rows))
            arguments[self._cache_name] = cache
            mask = torch.nn.functional.pad(mask, (self.prefix_length, 0), value=1)
        if "logits_to_keep" in self._accepted:
            arguments["logits_to_keep"] = end - first_needed
        logits = self.model(input_ids=ids, attention_mask=mask, **arguments).logits
        return logits, end - logits.shape[1]


class Seq2SeqScorer:
    """Its encoder reads both ways, so no prefix can be shared. It runs once for both answers."""

    def __init__(self, model: Any, prompts: Sequence[Tokens], answers: Sequence[Tokens]) -> None:
        self.model, self.prompts, self.answers = model, prompts, answers
        self.lengths = np.array([len(prompt) for prompt in prompts])

    def __call__(self, members: Ids) -> Tensor:
        ids, mask = _padded([self.prompts[member] for member in members], self.model.device)
        encoded = self.model.get_encoder()(input_ids=ids, attention_mask=mask)
        scores = []
        for answer in self.answers:
            labels = torch.tensor([answer] * len(members), device=ids.device)
            logits = self.model(encoder_outputs=encoded, attention_mask=mask, labels=labels).logits
            scores.append(torch.stack([_log_probability(row, answer) for row in logits]))
        return torch.stack(scores, dim=1)


class LanguageModel(Prompted, ThresholdedVerdict):
    def __init__(self, job: Job) -> None:
        super().__init__(job.prompt, job.options.shots, job.seed)
        self.job = job
        self.hardware = pretrained.choose_hardware(job)
        self.tokenizer = pretrained.load_tokenizer(job)
        self._check_text = TokenizerCheck(self.tokenizer)
        self.is_seq2seq = pretrained.load_config(job).is_encoder_decoder
        self._load(self.hardware.dtype)

    def _load(self, dtype: torch.dtype) -> None:
        """In `dtype` itself: under autocast, a large model would still take four bytes a weight."""
        # Any earlier copy makes room first.
        self.model: Any = None
        causal, seq2seq = transformers.AutoModelForCausalLM, transformers.AutoModelForSeq2SeqLM
        self.model, fresh = pretrained.load_weights(
            self.job, seq2seq if self.is_seq2seq else causal, dtype=dtype
        )
        pretrained.refuse_random_weights(self.job, fresh)
        self._dtype = dtype

    def fit(self, train: Split, validation: Split) -> None:
        """Each split is empty unless the mode learns from it."""
        if len(train):
            Prompted.fit(self, train, validation)
        if len(validation):
            ThresholdedVerdict.fit(self, train, validation)

    def learnt(self) -> dict[str, Any]:
        return Prompted.learnt(self) | ThresholdedVerdict.learnt(self)

    def restore(self, learnt: Mapping[str, Any]) -> None:
        Prompted.restore(self, learnt)
        # Release 0.1 fitted none.
        self.threshold = float(learnt.get("threshold", self.threshold))

    def asked_with(self) -> object:
        return self.prompt_details, self.examples

    def probabilities(self, pairs: Sequence[Pair]) -> Scored:
        self._check_text(pairs)
        room = self._room_for_a_pair()
        fitted = [self._cut(pair, room) for pair in pairs]
        truncated = sum(cut != tuple(pair) for cut, pair in zip(fitted, pairs, strict=True))
        if truncated:
            log.warning("%d of %d pairs were cut to %d tokens.", truncated, len(pairs), room)
        scores, precision = finite_outputs(
            lambda on: self.log_likelihoods(fitted, on), self.hardware
        )
        details = pretrained.describe(self.model, replace(self.hardware, precision=precision))
        details |= {**self.prompt_details, "truncated_pairs": truncated}
        return Scored(softmax(scores.astype(np.float64), axis=1)[:, 1], details)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def log_likelihoods(self, pairs: Sequence[Pair], hardware: Hardware) -> Outputs:
        """For each pair, of the answer for label 0 and of that for label 1."""
        if self._dtype != hardware.dtype:
            self._load(hardware.dtype)
        # With no autocast, the layers that transformers keeps in fp32, such as T5's, stay so.
        as_loaded = hardware.in_fp32()
        with needing_room(self.job.source, hardware.name), as_loaded.autocast():
            self.model.to(hardware.device)
            scorer = self._seq2seq_scorer(pairs) if self.is_seq2seq else self._causal_scorer(pairs)
            return in_batches(scorer, scorer.lengths, as_loaded)

    def _seq2seq_scorer(self, pairs: Sequence[Pair]) -> Seq2SeqScorer:
        answers = self.tokenizer(text_target=list(self.prompt.answers))["input_ids"]
        self._require_distinct(answers)
        return Seq2SeqScorer(self.model, [self._encode(pair) for pair in pairs], answers)

    def _causal_scorer(self, pairs: Sequence[Pair]) -> CausalScorer:
        texts = [self._with_each_answer(pair) for pair in pairs]
        self._require_distinct(texts[0])
        scorer = CausalScorer(self.model, texts)
        if self.hardware.fast_path:
            scorer.share_prefix()
        return scorer

    def _with_each_answer(self, pair: Pair) -> list[list[int]]:
        return [self._encode(pair, answer) for answer in self.prompt.answers]

    def _encode(self, pair: Pair, answer: str = "") -> list[int]:
        """The prompt and the answer together, since a tokenizer may merge across the two."""
        if self.tokenizer.chat_template:
            messages = self.prompt.messages(pair, self.examples)
            settings = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
            text = self.tokenizer.apply_chat_template(messages, **settings) + answer
        else:
            text = f"{self.prompt.plain_text(pair, self.examples)} {answer}".rstrip()
        special = not self.tokenizer.chat_template
        return list(self.tokenizer(text, add_special_tokens=special, verbose=False)["input_ids"])

    def _require_distinct(self, texts: Sequence[Sequence[int]]) -> None:
        start = common_length(texts)
        if any(len(text) == start or self._has_unknown(text[start:]) for text in texts):
            raise HarnessError(
                f"The tokenizer of {self.job.source} can't write both of the answers "
                f"{' and '.join(self.prompt.answers)}. Choose another --prompt."
            )

    def _has_unknown(self, tokens: Sequence[int]) -> bool:
        unknown = self.tokenizer.unk_token_id
        return unknown != self.tokenizer.eos_token_id and unknown in tokens

    def _room_for_a_pair(self) -> int:
        positions = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        if not positions:
            return self.job.recipe.max_length
        prompt = max(map(len, self._with_each_answer(("", ""))))
        if positions - prompt < 2 * _SEAM_TOKENS:
            raise HarnessError(
                f"The prompt and its examples take {prompt} tokens, and {self.job.source} reads "
                f"{positions}. Lower --shots, or use a shorter --prompt."
            )
        return int(min(self.job.recipe.max_length, positions - prompt - _SEAM_TOKENS))

    def _cut(self, pair: Pair, room: int) -> Pair:
        """The longer sentence gives way first, and the prompt never does."""
        tokens = self.tokenizer(list(pair), add_special_tokens=False, verbose=False)["input_ids"]
        most = max(room // 2, room - min(map(len, tokens)))
        first, second = (
            text if len(ids) <= most else self.tokenizer.decode(ids[:most])
            for text, ids in zip(pair, tokens, strict=True)
        )
        return first, second
