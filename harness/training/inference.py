"""Logits for many pairs."""

import logging
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray

from harness.progress import progress_bar
from harness.training.forward import PaddedForward
from harness.training.hardware import Hardware, NotFiniteError, halved
from harness.training.tokens import TokenizedPairs

log = logging.getLogger(__name__)


def predict_logits(
    forward: PaddedForward, data: TokenizedPairs, hardware: Hardware
) -> tuple[NDArray[np.float32], str]:
    """The logits, and the precision that gave finite ones."""
    logits = _run(forward, data, hardware)
    if np.isfinite(logits).all():
        return logits, hardware.precision
    if hardware.precision == "fp32":
        raise NotFiniteError(
            "The model gives NaN or infinite logits in fp32, so nothing was predicted. Check its "
            "weights; if it was being trained, lower --learning-rate."
        )
    log.warning("The logits are not finite in %s; predicting again in fp32.", hardware.precision)
    return predict_logits(forward, data, replace(hardware, precision="fp32"))


@torch.no_grad()
def _run(forward: PaddedForward, data: TokenizedPairs, hardware: Hardware) -> NDArray[np.float32]:
    forward.model.eval()
    # Longest first: padded batches waste least, and memory runs out at once or not at all.
    order = np.argsort(-data.lengths, kind="stable")
    pairs_at_once = 32 if hardware.device.type == "cpu" else 256
    parts, done = [], 0
    with progress_bar(len(data), "Predicting", "pair") as bar:
        while done < len(data):
            members = order[done : done + pairs_at_once]
            try:
                with hardware.autocast():
                    parts.append(forward.logits(forward.batch(data, members)).float())
            except (MemoryError, RuntimeError) as error:
                pairs_at_once = halved(len(members), error)
                continue
            done += len(members)
            bar.update(len(members))
    logits: NDArray[np.float32] = torch.cat(parts).cpu().numpy()[np.argsort(order)]
    return logits
