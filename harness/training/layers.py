"""The layers of BERT and its like, run on the model's own modules with no wasted work.

A head reads only each pair's first token, so the last layer is computed for those tokens alone.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from harness.training.packing import attention_mask

Function = Callable[[Tensor], Tensor]


class DropoutRates(NamedTuple):
    attention_weights: float = 0.0
    attention_output: float = 0.0
    feed_forward: float = 0.0


class Layer(NamedTuple):
    """Attention and a feed-forward part, each added to its input and then normalised."""

    query: Function
    key: Function
    value: Function
    attention_output: Function
    attention_norm: Function
    intermediate: Function
    activation: Function
    output: Function
    output_norm: Function
    dropout: DropoutRates


def bert_layers(body: Any) -> list[Layer]:
    return [
        Layer(
            query=layer.attention.self.query,
            key=layer.attention.self.key,
            value=layer.attention.self.value,
            attention_output=layer.attention.output.dense,
            attention_norm=layer.attention.output.LayerNorm,
            intermediate=layer.intermediate.dense,
            activation=layer.intermediate.intermediate_act_fn,
            output=layer.output.dense,
            output_norm=layer.output.LayerNorm,
            dropout=DropoutRates(
                layer.attention.self.dropout.p,
                layer.attention.output.dropout.p,
                layer.output.dropout.p,
            ),
        )
        for layer in body.encoder.layer
    ]


def albert_layers(body: Any) -> list[Layer]:
    # ALBERT runs each group of layers several times over.
    groups, depth = body.encoder.albert_layer_groups, body.config.num_hidden_layers
    in_order = []
    for number in range(depth):
        in_order += groups[number * len(groups) // depth].albert_layers
    return [
        Layer(
            query=layer.attention.query,
            key=layer.attention.key,
            value=layer.attention.value,
            attention_output=layer.attention.dense,
            attention_norm=layer.attention.LayerNorm,
            intermediate=layer.ffn,
            activation=layer.activation,
            output=layer.ffn_output,
            output_norm=layer.full_layer_layer_norm,
            dropout=DropoutRates(
                layer.attention.attention_dropout.p, layer.attention.output_dropout.p
            ),
        )
        for layer in in_order
    ]


def distilbert_layers(body: Any) -> list[Layer]:
    return [
        Layer(
            query=layer.attention.q_lin,
            key=layer.attention.k_lin,
            value=layer.attention.v_lin,
            attention_output=layer.attention.out_lin,
            attention_norm=layer.sa_layer_norm,
            intermediate=layer.ffn.lin1,
            activation=layer.ffn.activation,
            output=layer.ffn.lin2,
            output_norm=layer.output_layer_norm,
            dropout=DropoutRates(layer.attention.dropout.p, feed_forward=layer.ffn.dropout.p),
        )
        for layer in body.transformer.layer
    ]


def run_layers(layers: Sequence[Layer], heads: int, states: Tensor, owners: Tensor) -> Tensor:
    """Every slot's hidden state. `owners` tells which pair each slot of the rows belongs to."""
    dtype = product_dtype(states)
    mask = attention_mask(owners, owners).to(dtype)
    for layer in layers:
        # One cast for the three projections, where autocast would make one for each.
        inputs = states.to(dtype)
        states = _finish_layer(layer, states, _attend(layer, heads, inputs, inputs, mask))
    return states


def run_last_layer(
    layer: Layer, heads: int, states: Tensor, owners: Tensor, first_slots: Tensor
) -> Tensor:
    """The hidden states of the pairs' first tokens alone, as [pairs, 1, hidden]."""
    dtype = product_dtype(states)
    # As one long row, in which only the first tokens ask.
    states, owners = states.flatten(0, 1)[None], owners.reshape(1, -1)
    first = states[:, first_slots]
    mask = attention_mask(owners[:, first_slots], owners).to(dtype)
    attended = _attend(layer, heads, first.to(dtype), states.to(dtype), mask)
    return _finish_layer(layer, first, attended).transpose(0, 1)


def product_dtype(states: Tensor) -> torch.dtype:
    """The type in which linear layers will compute."""
    kind = states.device.type
    return torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else states.dtype


def _attend(layer: Layer, heads: int, asking: Tensor, answering: Tensor, mask: Tensor) -> Tensor:
    def by_head(projected: Tensor) -> Tensor:
        return torch.unflatten(projected, -1, (heads, -1)).transpose(1, 2)

    query = by_head(layer.query(asking))
    key, value = by_head(layer.key(answering)), by_head(layer.value(answering))
    rate = layer.dropout.attention_weights
    if rate and query.device.type == "cpu":
        # The CPU's fused kernel has no dropout, and what torch runs in its place is slower.
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
        attended = dropout(scores.add_(mask).softmax(-1), rate) @ value
    else:
        attended = nn.functional.scaled_dot_product_attention(query, key, value, mask, rate)
    return attended.transpose(1, 2).flatten(2)


def _finish_layer(layer: Layer, states: Tensor, attended: Tensor) -> Tensor:
    attended = dropout(layer.attention_output(attended), layer.dropout.attention_output)
    states = layer.attention_norm(attended + states)
    fed = layer.output(layer.activation(layer.intermediate(states)))
    return layer.output_norm(dropout(fed, layer.dropout.feed_forward) + states)


def dropout(values: Tensor, rate: float) -> Tensor:
    """As torch's own, which draws one number at a time on the CPU: a sixth of a whole step."""
    if not rate:
        return values
    if values.device.type != "cpu" or rate == 1:
        return torch.nn.functional.dropout(values, rate)
    # Seeded from torch, so that torch.manual_seed still decides every mask.
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    count = values.numel()
    draws = generator.random_raw((count + 1) // 2).view(np.uint32)[:count]
    kept = torch.from_numpy((draws >= np.uint32(rate * 2**32)).view(np.uint8))
    # In the values' own type, or the product would widen them to fp32.
    return values * kept.to(values.dtype).mul_(1 / (1 - rate)).view(values.shape)
