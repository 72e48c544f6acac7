"""What speed.py asks the harness and each peer to do."""

import time
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from common import peak_gigabytes

import harness
from harness.data.sampling import stratified_sample
from harness.data.split import Split
from harness.recipe import Recipe
from harness.training.hardware import Hardware


@dataclass
class Work:
    model: str
    task: str
    device: str
    precision: str
    batch_size: int
    learning_rate: float
    steps: int
    epochs: int
    limit: int | None
    random_weights: bool
    seed: int = 0

    def __post_init__(self) -> None:
        self.hardware = Hardware.choose(self.device, self.precision)
        self.on_gpu = self.hardware.device.type == "cuda"
        self.loaded = harness.load_task(self.task)
        self.recipe = Recipe(
            learning_rate=self.learning_rate, batch_size=self.batch_size, epochs=self.epochs
        )

    def split(self, name: str) -> Split:
        split = self.loaded[name]
        split = split.take(stratified_sample(split, self.limit or len(split)))
        return split.normalized() if self.loaded.definition.recipe.normalize else split

    def load(self) -> tuple[Any, Any]:
        transformers.set_seed(self.seed)
        auto = transformers.AutoModelForSequenceClassification
        if self.random_weights:
            model = auto.from_config(transformers.AutoConfig.from_pretrained(self.model))
        else:
            model = auto.from_pretrained(self.model, dtype=torch.float32)
        return model, transformers.AutoTokenizer.from_pretrained(self.model)

    def now(self) -> float:
        if self.on_gpu:
            torch.cuda.synchronize()
        return time.perf_counter()

    def peak(self) -> float:
        """Gigabytes: of the GPU if there is one, and otherwise of the whole process."""
        return torch.cuda.max_memory_allocated() / 1e9 if self.on_gpu else peak_gigabytes()
