"""Running a sequence classifier on packed rows, and checking that this changes nothing."""

import logging
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from harness.errors import first_line
from harness.training.layers import encode
from harness.training.packing import FILLER, Batch, lay_out, pack, pad
from harness.training.tokens import Ids, TokenizedPairs, first_position, takes_segment_ids

log = logging.getLogger(__name__)

# Rounding moves hidden states by about 1e-6 of their largest value; a leak, by 1e-3 or more.
_TOLERANCE = 1e-4
_PAIRS_TO_CHECK = 4


def _bert_head(model: Any, first: Tensor) -> Any:
    return model.classifier(model.dropout(model.base_model.pooler(first)))


def _albert_head(model: Any, first: Tensor) -> Any:
    pooled = model.albert.pooler_activation(model.albert.pooler(first[:, 0]))
    return model.classifier(model.dropout(pooled))


def _distilbert_head(model: Any, first: Tensor) -> Any:
    return model.classifier(model.dropout(model.pre_classifier(first[:, 0]).relu()))


def _deberta_head(model: Any, first: Tensor) -> Any:
    return model.classifier(model.dropout(model.pooler(first)))


def _roberta_head(model: Any, first: Tensor) -> Any:
    return model.classifier(first)


# From each pair's first hidden state, shaped [pairs, 1, hidden], to its logits.
_HEADS: dict[str, Callable[[Any, Tensor], Tensor]] = {
    "albert": _albert_head,
    "bert": _bert_head,
    "camembert": _roberta_head,
    "deberta": _deberta_head,
    "deberta-v2": _deberta_head,
    "distilbert": _distilbert_head,
    "electra": _roberta_head,
    "roberta": _roberta_head,
    "xlm-roberta": _roberta_head,
}


class _ToFloat(torch.nn.Module):
    def forward(self, scores: Tensor) -> Tensor:
        return scores.float()


def _let_deberta_run_in_bf16(model: Any) -> None:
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
        _let_deberta_run_in_bf16(model)

    def batch(self, data: TokenizedPairs, members: Ids) -> Batch:
        return pad(data, members).to(self.model.device)

    def hidden_states(self, batch: Batch) -> Tensor:
        mask = (batch.owners != FILLER).long()
        states: Tensor = self.model.base_model(attention_mask=mask, **self._inputs(batch))[0]
        return states

    def logits(self, batch: Batch) -> Tensor:
        mask = (batch.owners != FILLER).long()
        logits: Tensor = self.model(attention_mask=mask, **self._inputs(batch)).logits
        return logits

    def _inputs(self, batch: Batch) -> dict[str, Tensor]:
        if takes_segment_ids(self.model):
            return {"input_ids": batch.token_ids, "token_type_ids": batch.segment_ids}
        return {"input_ids": batch.token_ids}


class PackedForward(PaddedForward):
    """Pairs end to end, kept apart by a block-diagonal mask and positions that restart."""

    layout = "packed"

    def batch(self, data: TokenizedPairs, members: Ids) -> Batch:
        return pack(data, members).to(self.model.device)

    def hidden_states(self, batch: Batch) -> Tensor:
        return self._encode(batch, None)

    def logits(self, batch: Batch) -> Tensor:
        first = self._encode(batch, batch.first_slots)
        logits: Tensor = _HEADS[self.model.config.model_type](self.model, first)
        return logits

    def _encode(self, batch: Batch, slots: Tensor | None) -> Tensor:
        body = self.model.base_model
        inputs = self._inputs(batch)
        inputs["position_ids"] = batch.positions + first_position(self.model)
        if not self.model.config.model_type.startswith("deberta"):
            return encode(body, body.embeddings(**inputs), batch.owners, slots)
        # DeBERTa's own forward hands one mask to both parts, and they need different shapes.
        same_pair = batch.owners[:, :, None] == batch.owners[:, None, :]
        embedded = body.embeddings(mask=batch.owners != FILLER, **inputs)
        states: Tensor = body.encoder(embedded, same_pair.long(), output_hidden_states=False)[0]
        return states if slots is None else states.flatten(0, 1)[slots, None]


def choose_forward(model: Any, data: TokenizedPairs) -> PaddedForward:
    """The packed forward pass if it gives this model's own result, or else the padded one."""
    obstacle = packing_obstacle(model, data)
    if obstacle is None:
        return PackedForward(model)
    log.warning(
        "This model can't be packed (%s), so batches are padded: slower, same result.", obstacle
    )
    return PaddedForward(model)


def packing_obstacle(model: Any, data: TokenizedPairs) -> str | None:
    """Compare every token's last hidden state: logits are too blunt to show a leak."""
    if model.config.model_type not in _HEADS:
        return f"there is no packed path for '{model.config.model_type}'"
    members = np.arange(_PAIRS_TO_CHECK) % len(data)
    packed, padded = PackedForward(model), PaddedForward(model)
    # All in one row, in order, so that the pairs are sure to have neighbours.
    shape = (1, int(data.lengths[members].sum()))
    one_row = lay_out(data, members, [list(range(len(members)))], shape).to(model.device)
    plain = padded.batch(data, members)
    model.eval()
    with torch.no_grad():
        expected = padded.hidden_states(plain)[plain.owners != FILLER], padded.logits(plain)
        try:
            actual = packed.hidden_states(one_row)[0], packed.logits(one_row)
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            return f"it refuses packed input: {first_line(error)}"
    for name, ours, theirs in zip(("hidden states", "logits"), actual, expected, strict=True):
        difference = float((ours - theirs).abs().max())
        if not difference <= _TOLERANCE * max(1.0, float(theirs.abs().max())):
            return f"packing moves its {name} by {difference:.1e}"
    return None
