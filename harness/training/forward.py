"""Running a cross-encoder or a bi-encoder on packed rows, and checking that this changes nothing.

A pair's tokens are its two sentences end to end, each with its own special tokens, and the segment
ids say which is which. So pairs are batched, packed and replayed just as a cross-encoder's are.
"""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from harness.errors import first_line
from harness.training.encoders import ARCHITECTURES, token_inputs
from harness.training.hardware import Hardware, weights_cast_once
from harness.training.packing import FILLER, Batch, lay_out, pack, pad
from harness.training.tokens import Ids, TokenizedPairs

log = logging.getLogger(__name__)


# The logits start with this standard deviation, whether cosines spread widely or, as e5's, hardly.
_LOGIT_SPREAD = 2.0
_LEAST_SCALE, _MOST_SCALE = 10.0, 50.0

# Rounding moves hidden states by about 1e-6 of their largest value; a leak, by 1e-3 or more.
_TOLERANCE = 1e-4


class Sentences(NamedTuple):
    """A batch in which each sentence stands alone. Pair i has sentences 2i and 2i + 1."""

    batch: Batch
    # One row for each sentence: its slots in the flattened batch, and which of those are its own.
    slots: Tensor
    mask: Tensor

    def gather(self, by_slot: Tensor) -> Tensor:
        """From [rows, width, ...] to one padded row for each sentence."""
        return by_slot.flatten(0, 1)[self.slots]


def split_sentences(pairs: Batch) -> Sentences:
    """No shape depends on a value, so a CUDA graph can hold it."""
    device, is_filler = pairs.owners.device, pairs.owners == FILLER
    owners = torch.where(is_filler, FILLER, 2 * pairs.owners + pairs.segment_ids)
    numbers = torch.arange(2 * len(pairs.first_slots), device=device)
    lengths = (numbers[:, None] == owners.flatten()).sum(dim=1)
    first_lengths = lengths[::2]
    positions = pairs.positions - pairs.segment_ids * first_lengths[pairs.owners]
    starts = torch.stack([pairs.first_slots, pairs.first_slots + first_lengths], dim=1).flatten()
    batch = Batch(pairs.token_ids, torch.zeros_like(owners), positions, owners, starts)

    offsets = torch.arange(owners.shape[1], device=device)
    slots = (starts[:, None] + offsets).clamp(max=owners.numel() - 1)
    # A batch of fixed shape can hold fewer pairs than it has room for, and pooling needs a token.
    return Sentences(batch, slots, offsets < lengths.clamp(min=1)[:, None])


class BiEncoder(nn.Module):
    """Its logit is `scale * (cosine - cut)`. Those two only shape the loss, and are not learnt."""

    def __init__(self, body: Any, pooling: Sequence[nn.Module], prompt_length: int = 0) -> None:
        """`pooling` is the sentence-transformers modules that follow the transformer."""
        super().__init__()
        self.base_model, self.config = body, body.config
        self.pooling = nn.Sequential(*pooling)
        self.prompt_length = prompt_length
        self.scale, self.cut = 1.0, 0.0

    @property
    def device(self) -> Any:
        return self.base_model.device

    def get_input_embeddings(self) -> Any:
        return self.base_model.get_input_embeddings()

    def set_input_embeddings(self, table: nn.Module) -> None:
        self.base_model.set_input_embeddings(table)

    def centre_on(self, cosines: Any, share_of_paraphrases: float) -> None:
        """So that training starts from the frozen model's answers, and not by undoing them."""
        self.cut = float(np.quantile(cosines, 1 - share_of_paraphrases))
        spread = max(float(np.std(cosines)), _LOGIT_SPREAD / _MOST_SCALE)
        self.scale = max(_LEAST_SCALE, _LOGIT_SPREAD / spread)

    def logits(self, states: Tensor, mask: Tensor) -> Tensor:
        """From the hidden states of each sentence's padded row."""
        features: dict[str, Any] = {"token_embeddings": states, "attention_mask": mask.long()}
        if self.prompt_length:
            features["prompt_length"] = self.prompt_length
        vectors = self.pooling(features)["sentence_embedding"].float()
        cosines = torch.cosine_similarity(vectors[::2], vectors[1::2])
        return torch.stack([torch.zeros_like(cosines), self.scale * (cosines - self.cut)], dim=1)


class _ToFloat(torch.nn.Module):
    def forward(self, scores: Tensor) -> Tensor:
        return scores.float()


def _let_deberta_run_in_half_precision(model: Any) -> None:
    """DeBERTa v1 masks its attention scores with fp32's least number, which bf16 can't hold.

    Its optional projection of those scores is the one place where they can be widened first.
    """
    if model.config.model_type == "deberta":
        for layer in model.base_model.encoder.layer:
            attention = layer.attention.self
            attention.head_logits_proj = attention.head_logits_proj or _ToFloat()


class PaddedForward:
    """The model called as transformers calls it. Works for every architecture."""

    layout = "padded"

    def __init__(self, model: Any) -> None:
        self.model = model
        _let_deberta_run_in_half_precision(model)

    def batch(self, data: TokenizedPairs, members: Ids) -> Batch:
        return pad(data, members).to(self.model.device)

    def hidden_states(self, batch: Batch) -> Tensor:
        states: Tensor = self.model.base_model(**self._inputs(batch))[0]
        return states

    def logits(self, batch: Batch) -> Tensor:
        logits: Tensor = self.model(**self._inputs(batch)).logits
        return logits

    def _inputs(self, batch: Batch) -> dict[str, Tensor]:
        mask = (batch.owners != FILLER).long()
        return {**token_inputs(self.model, batch), "attention_mask": mask}


class PackedForward(PaddedForward):
    """Pairs end to end, kept apart by a block-diagonal mask and positions that restart."""

    layout = "packed"

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        architecture = ARCHITECTURES[model.config.model_type]
        self._encoder, self._head = architecture.encoder(model), architecture.head

    def batch(self, data: TokenizedPairs, members: Ids) -> Batch:
        return pack(data, members).to(self.model.device)

    def hidden_states(self, batch: Batch) -> Tensor:
        return self._encoder.hidden_states(batch)

    def logits(self, batch: Batch) -> Tensor:
        return self._head(self.model, self._encoder.pooled(batch))


class PaddedBiForward(PaddedForward):
    """A bi-encoder's transformer, called as sentence-transformers calls it."""

    def hidden_states(self, batch: Batch) -> Tensor:
        """Those of the real tokens alone, as one row."""
        states, mask = self._by_sentence(batch)
        return states[mask][None]

    def logits(self, batch: Batch) -> Tensor:
        logits: Tensor = self.model.logits(*self._by_sentence(batch))
        return logits

    def _by_sentence(self, batch: Batch) -> tuple[Tensor, Tensor]:
        sentences = split_sentences(batch)
        longest = int(sentences.mask.sum(dim=1).max())
        mask = sentences.mask[:, :longest]
        token_ids = sentences.gather(batch.token_ids)[:, :longest]
        return self.model.base_model(input_ids=token_ids, attention_mask=mask.long())[0], mask


class PackedBiForward(PackedForward):
    def hidden_states(self, batch: Batch) -> Tensor:
        return self._encoder.hidden_states(split_sentences(batch).batch)

    def logits(self, batch: Batch) -> Tensor:
        sentences = split_sentences(batch)
        states = sentences.gather(self._encoder.hidden_states(sentences.batch))
        logits: Tensor = self.model.logits(states, sentences.mask)
        return logits


def padded_forward(model: Any) -> PaddedForward:
    return PaddedBiForward(model) if isinstance(model, BiEncoder) else PaddedForward(model)


def packed_forward(model: Any) -> PackedForward:
    return PackedBiForward(model) if isinstance(model, BiEncoder) else PackedForward(model)


def choose_forward(model: Any, data: TokenizedPairs, fast_path: bool = True) -> PaddedForward:
    """The packed forward pass if it gives this model's own result, or else the padded one."""
    if not fast_path:
        return padded_forward(model)
    obstacle = packing_obstacle(model, data)
    if obstacle is None:
        return packed_forward(model)
    log.warning(
        "This model can't be packed (%s), so batches are padded: slower, same result.", obstacle
    )
    return padded_forward(model)


@torch.no_grad()
def packing_obstacle(model: Any, data: TokenizedPairs) -> str | None:
    """Compare every token's last hidden state: logits are too blunt to show a leak."""
    if model.config.model_type not in ARCHITECTURES:
        return f"there is no packed path for '{model.config.model_type}'"
    # The longest pair, which alone may outgrow a sliding window, with a neighbour on each side.
    members = np.array([0, data.lengths.argmax(), data.lengths.argmin()])
    model.eval()
    with weights_cast_once(model, Hardware(model.device, "fp32")):
        expected = _one_by_one(padded_forward(model), data, members)
        try:
            actual = _in_one_row(packed_forward(model), data, members)
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            return f"it refuses packed input: {first_line(error)}"
    for name, ours, theirs in zip(("hidden states", "logits"), actual, expected, strict=True):
        difference = float((ours - theirs).abs().max())
        if not difference <= _TOLERANCE * max(1.0, float(theirs.abs().max())):
            return f"packing moves its {name} by {difference:.1e}"
    return None


def _one_by_one(
    forward: PaddedForward, data: TokenizedPairs, members: Ids
) -> tuple[Tensor, Tensor]:
    batches = [forward.batch(data, one) for one in members[:, None]]
    states = torch.cat([forward.hidden_states(batch)[0] for batch in batches])
    return states, torch.cat([forward.logits(batch) for batch in batches])


def _in_one_row(
    forward: PackedForward, data: TokenizedPairs, members: Ids
) -> tuple[Tensor, Tensor]:
    row, width = list(range(len(members))), int(data.lengths[members].sum())
    batch = lay_out(data, members, [row], (1, width)).to(forward.model.device)
    return forward.hidden_states(batch)[0], forward.logits(batch)
