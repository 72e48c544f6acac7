"""The architectures that can be packed, and how each kind reads packed rows."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from harness.training.layers import (
    DropoutRates,
    Layer,
    albert_layers,
    bert_layers,
    distilbert_layers,
    product_dtype,
    run_last_layer,
    run_layers,
)
from harness.training.packing import FILLER, MASKED, Batch, attention_mask
from harness.training.tokens import first_position, takes_segment_ids


class Encoder(Protocol):
    def hidden_states(self, batch: Batch) -> Tensor:
        """Of every slot, as [rows, width, hidden]."""

    def pooled(self, batch: Batch) -> Tensor:
        """What the head reads of each pair, as [pairs, 1, hidden]."""


def token_inputs(model: Any, batch: Batch) -> dict[str, Tensor]:
    if takes_segment_ids(model):
        return {"input_ids": batch.token_ids, "token_type_ids": batch.segment_ids}
    return {"input_ids": batch.token_ids}


def _first_tokens(states: Tensor, batch: Batch) -> Tensor:
    return states.flatten(0, 1)[batch.first_slots, None]


class BertEncoder:
    def __init__(self, model: Any, find_layers: Callable[[Any], list[Layer]]) -> None:
        self._model, self._find_layers = model, find_layers
        self._heads = model.config.num_attention_heads

    def hidden_states(self, batch: Batch) -> Tensor:
        return run_layers(self._layers(), self._heads, self._embed(batch), batch.owners)

    def pooled(self, batch: Batch) -> Tensor:
        *earlier, last = self._layers()
        states = run_layers(earlier, self._heads, self._embed(batch), batch.owners)
        return run_last_layer(last, self._heads, states, batch.owners, batch.first_slots)

    def _layers(self) -> list[Layer]:
        layers = self._find_layers(self._model.base_model)
        if self._model.training:
            return layers
        return [layer._replace(dropout=DropoutRates()) for layer in layers]

    def _embed(self, batch: Batch) -> Tensor:
        model, body = self._model, self._model.base_model
        positions = batch.positions + first_position(model)
        states: Tensor = body.embeddings(position_ids=positions, **token_inputs(model, batch))
        # ELECTRA and ALBERT can have embeddings narrower than their layers.
        if hasattr(body, "embeddings_project"):
            states = body.embeddings_project(states)
        elif model.config.model_type == "albert":
            states = body.encoder.embedding_hidden_mapping_in(states)
        # Training keeps the sums between layers in fp32. Predicting can spare those casts.
        return states if torch.is_grad_enabled() else states.to(product_dtype(states))


class DebertaEncoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._tables: dict[tuple[int, torch.device], Tensor | None] = {}

    def hidden_states(self, batch: Batch) -> Tensor:
        model, body = self._model, self._model.base_model
        # DeBERTa's own forward hands one mask to both parts, and they need different shapes.
        embedded = body.embeddings(
            mask=batch.owners != FILLER, position_ids=batch.positions, **token_inputs(model, batch)
        )
        same_pair = batch.owners[:, :, None] == batch.owners[:, None, :]
        states: Tensor = body.encoder(
            embedded,
            same_pair.long(),
            output_hidden_states=False,
            relative_pos=self._relative_positions(embedded.shape[1], embedded.device),
        )[0]
        return states

    def pooled(self, batch: Batch) -> Tensor:
        return _first_tokens(self.hidden_states(batch), batch)

    def _relative_positions(self, width: int, device: torch.device) -> Tensor | None:
        """Kept, because v2 and v3 build them with a copy from the host, which no graph can hold.

        A narrower row reads a corner of a wider one's table, so a few sizes serve every width.
        """
        size = 1 << (width - 1).bit_length()
        if (size, device) not in self._tables:
            row = torch.empty(1, size, 0, device=device)
            self._tables[size, device] = self._model.base_model.encoder.get_rel_pos(row)
        table = self._tables[size, device]
        return None if table is None else table[..., :width, :width]


class ModernBertEncoder:
    def __init__(self, model: Any) -> None:
        self._model = model

    def hidden_states(self, batch: Batch) -> Tensor:
        whole_pair = attention_mask(batch.owners, batch.owners)
        distances = batch.positions[:, None, :, None] - batch.positions[:, None, None, :]
        too_far = distances.abs() > self._model.config.sliding_window
        masks = {
            "full_attention": whole_pair,
            "sliding_attention": whole_pair.masked_fill(too_far, MASKED),
        }
        states: Tensor = self._model.base_model(
            input_ids=batch.token_ids, position_ids=batch.positions, attention_mask=masks
        )[0]
        return states

    def pooled(self, batch: Batch) -> Tensor:
        states = self.hidden_states(batch)
        if self._model.config.classifier_pooling == "cls":
            return _first_tokens(states, batch)
        pairs = torch.arange(len(batch.first_slots), device=states.device)
        members = (pairs[:, None] == batch.owners.flatten()).to(states.dtype)
        # A batch of fixed shape can hold fewer pairs than it has room for.
        shares = members / members.sum(dim=1, keepdim=True).clamp(min=1)
        return (shares @ states.flatten(0, 1))[:, None]


class Architecture(NamedTuple):
    encoder: Callable[[Any], Encoder]
    # From the model and its pooled states, shaped [pairs, 1, hidden], to the logits.
    head: Callable[[Any, Tensor], Tensor]


def _bert_head(model: Any, pooled: Tensor) -> Any:
    return model.classifier(model.dropout(model.base_model.pooler(pooled)))


def _albert_head(model: Any, pooled: Tensor) -> Any:
    activated = model.albert.pooler_activation(model.albert.pooler(pooled[:, 0]))
    return model.classifier(model.dropout(activated))


def _distilbert_head(model: Any, pooled: Tensor) -> Any:
    return model.classifier(model.dropout(model.pre_classifier(pooled[:, 0]).relu()))


def _deberta_head(model: Any, pooled: Tensor) -> Any:
    return model.classifier(model.dropout(model.pooler(pooled)))


def _modernbert_head(model: Any, pooled: Tensor) -> Any:
    return model.classifier(model.drop(model.head(pooled[:, 0])))


def _roberta_head(model: Any, pooled: Tensor) -> Any:
    return model.classifier(pooled)


_bert_encoder = partial(BertEncoder, find_layers=bert_layers)

# By the `model_type` of config.json.
ARCHITECTURES = {
    "albert": Architecture(partial(BertEncoder, find_layers=albert_layers), _albert_head),
    "bert": Architecture(_bert_encoder, _bert_head),
    "camembert": Architecture(_bert_encoder, _roberta_head),
    "deberta": Architecture(DebertaEncoder, _deberta_head),
    "deberta-v2": Architecture(DebertaEncoder, _deberta_head),
    "distilbert": Architecture(
        partial(BertEncoder, find_layers=distilbert_layers), _distilbert_head
    ),
    "electra": Architecture(_bert_encoder, _roberta_head),
    "modernbert": Architecture(ModernBertEncoder, _modernbert_head),
    "roberta": Architecture(_bert_encoder, _roberta_head),
    "xlm-roberta": Architecture(_bert_encoder, _roberta_head),
}
