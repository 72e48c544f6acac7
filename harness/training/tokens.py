"""Sentence pairs as token ids, in one order or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]

# The tokenizer's own objects take about 10 kB a pair, so a large split goes through in pieces.
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class TokenizedPairs:
    """Every pair's tokens, end to end in one array."""

    token_ids: NDArray[np.int32]
    # None for a model that takes no segment ids.
    segment_ids: NDArray[np.int8] | None
    lengths: Ids
    pad_id: int
    truncated: int = 0

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Ids:
        return np.cumsum(self.lengths) - self.lengths


def takes_segment_ids(model: Any) -> bool:
    return (getattr(model.config, "type_vocab_size", None) or 0) > 1


def first_position(model: Any) -> int:
    """The RoBERTa family counts positions from after its padding id; the others from 0."""
    embeddings = getattr(model.base_model, "embeddings", None)
    padding_index = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    return 0 if padding_index is None else int(padding_index) + 1


def token_limit(tokenizer: Any, model: Any, wanted: int) -> int:
    """`model_max_length` is often 1e30, so the position table has a say too."""
    limit = min(wanted, tokenizer.model_max_length)
    positions = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 0
    return int(min(limit, positions - first_position(model)) if positions > 0 else limit)


def tokenize_pairs(
    pairs: Sequence[tuple[str, str]], tokenizer: Any, model: Any, max_length: int
) -> TokenizedPairs:
    limit = token_limit(tokenizer, model, max_length)
    with_segments = takes_segment_ids(model)
    # GPT-style tokenizers put nothing between the two sentences.
    separator = "" if tokenizer.num_special_tokens_to_add(pair=True) else "\n"
    token_ids, segment_ids, lengths, truncated = [], [], [], 0
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        piece = pairs[start : start + _PAIRS_AT_ONCE]
        firsts, seconds = [pair[0] for pair in piece], [separator + pair[1] for pair in piece]
        encoded = tokenizer(
            firsts,
            seconds,
            truncation="longest_first",
            max_length=limit,
            return_token_type_ids=with_segments,
            return_attention_mask=False,
        )
        rows = encoded["input_ids"]
        lengths += [len(row) for row in rows]
        token_ids.append(np.fromiter(chain.from_iterable(rows), np.int32))
        if with_segments:
            segment_ids.append(np.fromiter(chain.from_iterable(encoded["token_type_ids"]), np.int8))
        truncated += sum(
            len(tokenizer(first, second, verbose=False)["input_ids"]) > limit
            for first, second, row in zip(firsts, seconds, rows, strict=True)
            if len(row) == limit
        )
    return TokenizedPairs(
        np.concatenate(token_ids),
        np.concatenate(segment_ids) if with_segments else None,
        np.array(lengths, np.int64),
        tokenizer.pad_token_id,
        truncated,
    )


def tokenize_apart(sentences: Sequence[str], tokenizer: Any, limit: int) -> TokenizedPairs:
    """For a bi-encoder: each two sentences in turn are a pair, with the segment ids 0 and 1."""
    token_ids, counts = [], []
    for start in range(0, len(sentences), _PAIRS_AT_ONCE):
        piece = list(sentences[start : start + _PAIRS_AT_ONCE])
        rows = tokenizer(piece, truncation=True, max_length=limit)["input_ids"]
        counts += [len(row) for row in rows]
        token_ids.append(np.fromiter(chain.from_iterable(rows), np.int32))
    lengths = np.array(counts, np.int64).reshape(-1, 2)
    segment_ids = np.repeat(np.tile(np.array([0, 1], np.int8), len(lengths)), counts)
    truncated = int((lengths == limit).any(axis=1).sum())
    return TokenizedPairs(
        np.concatenate(token_ids),
        segment_ids,
        lengths.sum(axis=1),
        tokenizer.pad_token_id,
        truncated,
    )


def in_both_orders(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    return [*pairs, *((second, first) for first, second in pairs)]


def mean_of_orders(logits: NDArray[Any]) -> NDArray[Any]:
    as_given, swapped = np.split(logits, 2)
    mean: NDArray[Any] = (as_given + swapped) / 2
    return mean


def rows_of_epoch(pairs: int, seed: int, epoch: int) -> Ids:
    """Each pair's row. Its order alternates, so both are learnt and an epoch costs no more."""
    first_orders = np.random.RandomState([seed, 0, 2]).randint(2, size=pairs)
    is_swapped = (first_orders + epoch) % 2
    return np.arange(pairs) + pairs * is_swapped
