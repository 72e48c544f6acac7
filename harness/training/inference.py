"""Running a model over many inputs: in batches that fit, and in a precision that stays finite."""

import logging
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray

from harness.progress import progress_bar
from harness.training.forward import PaddedForward
from harness.training.hardware import Hardware, NotFiniteError, halved, weights_cast_once
from harness.training.tokens import Ids, TokenizedPairs

log = logging.getLogger(__name__)

Outputs = NDArray[np.float32]


def predict_logits(
    forward: PaddedForward, data: TokenizedPairs, hardware: Hardware
) -> tuple[Outputs, str]:
    """The logits, and the precision that gave finite ones."""
    forward.model.eval()

    def logits(members: Ids) -> torch.Tensor:
        return forward.logits(forward.batch(data, members))

    def run(on: Hardware) -> Outputs:
        with weights_cast_once(forward.model, on):
            return in_batches(logits, data.lengths, on)

    return finite_outputs(run, hardware)


def finite_outputs(run: Callable[[Hardware], Outputs], hardware: Hardware) -> tuple[Outputs, str]:
    outputs = run(hardware)
    if np.isfinite(outputs).all():
        return outputs, hardware.precision
    if hardware.precision == "fp32":
        raise NotFiniteError(
            "The model gives NaN or infinity in fp32, so nothing was predicted. Check its "
            "weights; if it was being trained, lower --learning-rate."
        )
    log.warning("The outputs are not finite in %s; predicting again in fp32.", hardware.precision)
    return finite_outputs(run, hardware.in_fp32())


@torch.no_grad()
def in_batches(
    compute: Callable[[Ids], torch.Tensor],
    lengths: Ids,
    hardware: Hardware,
    inputs_in_a_pair: int = 1,
) -> Outputs:
    """`compute` takes some of the inputs' numbers, and gives a row for each."""
    # Longest first: padded batches waste least, and memory runs out at once or not at all.
    order = np.argsort(-lengths, kind="stable")
    at_once = inputs_in_a_pair * (256 if hardware.is_accelerator else 32)
    parts, done = [], 0
    with progress_bar(len(order), "Predicting", "input") as bar:
        while done < len(order):
            members = order[done : done + at_once]
            try:
                with hardware.autocast():
                    parts.append(compute(members).float())
            except (MemoryError, RuntimeError) as error:
                at_once = halved(len(members), error)
                continue
            done += len(members)
            bar.update(len(members))
    outputs: Outputs = torch.cat(parts).cpu().numpy()[np.argsort(order)]
    return outputs
