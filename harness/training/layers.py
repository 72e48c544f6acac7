"""The layers of BERT and its like, run on the model's own modules with no wasted work.

A head reads only each pair's first token, so the last layer is computed for those tokens alone.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from harness.training.dropout import dropout

Function = Callable[[Tensor], Tensor]


class Layer(NamedTuple):
    """Attention and a feed-forward part, each added to its input and then normalised."""

    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    mix: Function
    first_norm: Function
    widen: Function
    activation: Function
    narrow: Function
    second_norm: Function
    # On the attention weights, after `mix`, and after `narrow`.
    dropout_rates: tuple[float, float, float]


def _bert_layers(body: Any) -> list[Layer]:
    def parts(attention: Any, mixing: Any, inner: Any, outer: Any) -> Layer:
        return Layer(
            *(attention.query, attention.key, attention.value, mixing.dense, mixing.LayerNorm),
            *(inner.dense, inner.intermediate_act_fn, outer.dense, outer.LayerNorm),
            (attention.dropout.p, mixing.dropout.p, outer.dropout.p),
        )

    return [
        parts(layer.attention.self, layer.attention.output, layer.intermediate, layer.output)
        for layer in body.encoder.layer
    ]


def _albert_layers(body: Any) -> list[Layer]:
    def parts(attention: Any, layer: Any) -> Layer:
        return Layer(
            *(attention.query, attention.key, attention.value, attention.dense),
            *(attention.LayerNorm, layer.ffn, layer.activation, layer.ffn_output),
            layer.full_layer_layer_norm,
            (attention.attention_dropout.p, attention.output_dropout.p, 0.0),
        )

    groups, depth = body.encoder.albert_layer_groups, body.config.num_hidden_layers
    return [
        parts(layer.attention, layer)
        for number in range(depth)
        for layer in groups[number * len(groups) // depth].albert_layers
    ]


def _distilbert_layers(body: Any) -> list[Layer]:
    def parts(attention: Any, ffn: Any, layer: Any) -> Layer:
        return Layer(
            *(attention.q_lin, attention.k_lin, attention.v_lin, attention.out_lin),
            *(layer.sa_layer_norm, ffn.lin1, ffn.activation, ffn.lin2, layer.output_layer_norm),
            (attention.dropout.p, 0.0, ffn.dropout.p),
        )

    return [parts(layer.attention, layer.ffn, layer) for layer in body.transformer.layer]


def encode(body: Any, embedded: Tensor, owners: Tensor, first_slots: Tensor | None) -> Tensor:
    """The last hidden states: of every slot, or with `first_slots` of those, as [pairs, 1, hidden].

    `owners` tells which pair each slot of the rows belongs to.
    """
    kinds = {"albert": _albert_layers, "distilbert": _distilbert_layers}
    layers = kinds.get(body.config.model_type, _bert_layers)(body)
    if not body.training:
        layers = [layer._replace(dropout_rates=(0.0, 0.0, 0.0)) for layer in layers]
    # ELECTRA and ALBERT can have embeddings narrower than their layers.
    project = getattr(body, "embeddings_project", None) or getattr(
        getattr(body, "encoder", None), "embedding_hidden_mapping_in", None
    )
    states = project(embedded) if project else embedded
    heads, mask = body.config.num_attention_heads, _mask(owners, owners)
    for layer in layers if first_slots is None else layers[:-1]:
        states = _run_layer(layer, states, states, mask, heads)
    if first_slots is None:
        return states
    states, owners = states.flatten(0, 1)[None], owners.reshape(1, -1)
    mask = _mask(owners[:, first_slots], owners)
    return _run_layer(layers[-1], states[:, first_slots], states, mask, heads).transpose(0, 1)


def _mask(asking: Tensor, answering: Tensor) -> Tensor:
    other_pair = asking[:, None, :, None] != answering[:, None, None, :]
    return other_pair.float() * torch.finfo(torch.bfloat16).min


def _run_layer(layer: Layer, states: Tensor, context: Tensor, mask: Tensor, heads: int) -> Tensor:
    on_attention, on_mix, on_narrow = layer.dropout_rates
    query, key, value = (
        projected.unflatten(-1, (heads, -1)).transpose(1, 2)
        for projected in (layer.query(states), layer.key(context), layer.value(context))
    )
    attended = _attend(query, key, value, mask, on_attention).transpose(1, 2).flatten(2)
    states = layer.first_norm(dropout(layer.mix(attended), on_mix) + states)
    fed = layer.narrow(layer.activation(layer.widen(states)))
    return layer.second_norm(dropout(fed, on_narrow) + states)


def _attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, rate: float) -> Tensor:
    if not rate or query.device.type != "cpu":
        return nn.functional.scaled_dot_product_attention(query, key, value, mask, rate)
    # The CPU's fused kernel has no dropout, and what torch runs in its place is slower than this.
    scores = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
    return dropout(scores.add_(mask).softmax(-1), rate) @ value
