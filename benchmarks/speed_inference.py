"""Predicting, by the harness or by a peer. speed.py runs each in its own process.

Each loads only its own model, is warmed up, and is then timed from text to outputs.
"""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from workload import Work

from harness.config import ModelOptions
from harness.data.split import Pair
from harness.models.protocol import Job

Predict = Callable[[Sequence[Pair]], object]


def harness_predictor(part: str, work: Work, folder: Path) -> Predict:
    """The very classes that `harness evaluate` builds."""
    options = ModelOptions(device=work.device, precision=work.precision)
    job = Job(work.model, None, options, None, work.recipe, work.seed, "accuracy", folder, folder)
    if part == "embedding":
        from harness.models.encoders.embedding import Embedding

        return Embedding(job).predict
    if part == "nli":
        from harness.models.encoders.classifier import MutualEntailment

        return MutualEntailment(job).predict
    from harness.models.encoders.classifier import UntrainedHead

    return UntrainedHead(job).predict


def peer_predictor(part: str, work: Work) -> Predict:
    from sentence_transformers import CrossEncoder, SentenceTransformer

    batching = {"batch_size": 256 if work.on_gpu else 32, "show_progress_bar": False}
    model = (SentenceTransformer if part == "embedding" else CrossEncoder)(
        work.model, device=str(work.hardware.device), model_kwargs={"dtype": work.hardware.dtype}
    )

    def embed_each_sentence_once(pairs: Sequence[Pair]) -> object:
        firsts, seconds = zip(*pairs, strict=True)
        return model.encode(sorted({*firsts, *seconds}), **batching)

    def classify(pairs: Sequence[Pair]) -> object:
        swapped = [(second, first) for first, second in pairs] if part == "nli" else []
        return model.predict([*pairs, *swapped], **batching)

    return embed_each_sentence_once if part == "embedding" else classify


def measure(part: str, who: str, work: Work, folder: Path) -> dict[str, float]:
    is_harness = who == "harness"
    predict = harness_predictor(part, work, folder) if is_harness else peer_predictor(part, work)
    pairs = work.split("test").pairs
    # On other pairs, since the harness remembers a sentence's vector.
    predict(work.split("validation").pairs[:32])
    started = work.now()
    predict(pairs)
    return {"seconds": work.now() - started, "peak": work.peak()}


if __name__ == "__main__":
    part, who, settings = sys.argv[1:]
    with TemporaryDirectory() as scratch:
        print(f"\n{json.dumps(measure(part, who, Work(**json.loads(settings)), Path(scratch)))}")
