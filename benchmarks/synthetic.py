"""A checkpoint and a task that need no download: XLM-R base's shape, and BnPC's lengths."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
import transformers
import yaml

XLM_R_BASE = {
    "vocab_size": 250_002,
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_attention_heads": 12,
    "num_hidden_layers": 12,
}
TINY = {
    "vocab_size": 3000,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_attention_heads": 2,
    "num_hidden_layers": 2,
}
_SPECIAL_TOKENS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]

# BnPC's train split under XLM-R's tokenizer, less the four special tokens of a pair.
_MEAN_TOKENS, _TOKENS_SD, _DISTINCT_TOKENS = 32.6, 10.1, 2043
# Each label has words of its own, which the other label's pairs use less often. So a model that
# starts from random weights can learn much of the task, and none can learn all of it.
_CUES_OF_A_LABEL, _CUES_IN_A_PAIR, _SHARE_OF_TRUE_CUES = 8, 5, 0.75


def write_checkpoint(folder: Path, shape: dict[str, int]) -> Path:
    """A classifier with random weights. Each word of the task is one token."""
    words = [f"▁w{number}" for number in range(shape["vocab_size"] - len(_SPECIAL_TOKENS))]
    tokenizer = transformers.XLMRobertaTokenizer([(one, -1.0) for one in _SPECIAL_TOKENS + words])
    tokenizer.model_max_length = 512
    tokenizer.save_pretrained(folder)
    config = transformers.XLMRobertaConfig(max_position_embeddings=514, type_vocab_size=1, **shape)
    torch.manual_seed(0)
    transformers.XLMRobertaForSequenceClassification(config).save_pretrained(folder)
    return folder


def write_task(folder: Path, sizes: dict[str, int]) -> Path:
    random = np.random.default_rng(0)
    for split, size in sizes.items():
        rows = [_pair(random) for _ in range(size)]
        pd.DataFrame(rows, columns=["sentence1", "sentence2", "label"]).to_csv(
            folder / f"{split}.csv", index=False
        )
    task = {
        "format": 1,
        "name": "synthetic",
        "version": 1,
        "language": "en",
        "licence": "CC0",
        "citation": "Random words, made by benchmarks/synthetic.py.",
        "metric": "macro_f1",
        "splits": {split: {"file": f"{split}.csv"} for split in sizes},
    }
    path = folder / "synthetic.yaml"
    path.write_text(yaml.safe_dump(task))
    return path


def _pair(random: np.random.Generator) -> tuple[str, str, int]:
    label = int(random.random() < 0.4)
    spread = _TOKENS_SD**2 / _MEAN_TOKENS
    length = max(2 * _CUES_IN_A_PAIR, round(random.gamma(_MEAN_TOKENS / spread, spread)))
    # Uniform in the logarithm, which is Zipf's law.
    words = (_DISTINCT_TOKENS ** random.random(length)).astype(int) + 2 * _CUES_OF_A_LABEL
    sides = label ^ (random.random(_CUES_IN_A_PAIR) > _SHARE_OF_TRUE_CUES)
    cues = sides * _CUES_OF_A_LABEL + random.integers(_CUES_OF_A_LABEL, size=_CUES_IN_A_PAIR)
    words[random.choice(length, _CUES_IN_A_PAIR, replace=False)] = cues
    first, second = (" ".join(f"w{word}" for word in half) for half in np.array_split(words, 2))
    return first, second, label
