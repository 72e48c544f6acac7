"""The whole training step as one CUDA graph, which removes the cost of launching its kernels."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.nn.functional import pad

from harness.errors import first_line
from harness.training.packing import ROW_WIDTH, Batch, fill_rows, lay_out
from harness.training.step import IGNORED_LABEL, Stepper
from harness.training.tokens import Ids, TokenizedPairs

log = logging.getLogger(__name__)

_WARM_UP_STEPS = 3


def fixed_shape_plan(
    data: TokenizedPairs, labels: Ids, batches: Sequence[Ids], batch_size: int, least_rows: int = 0
) -> list[Tensor]:
    """An epoch's batches in one shape: `Batch`'s fields and then the labels, stacked by step."""
    # Attention kernels want a width that divides by 16.
    width = 16 * math.ceil(max(ROW_WIDTH, int(data.lengths.max())) / 16)
    layouts = [fill_rows(data.lengths[members].tolist(), width) for members in batches]
    shape = (max(least_rows, *map(len, layouts)), width)
    steps = []
    for members, rows in zip(batches, layouts, strict=True):
        batch = lay_out(data, members, rows, shape)
        absent = (0, batch_size - len(members))
        batch = batch._replace(first_slots=pad(batch.first_slots, absent))
        steps.append((*batch, pad(torch.from_numpy(labels[members]), absent, value=IGNORED_LABEL)))
    return [torch.stack(field) for field in zip(*steps, strict=True)]


@contextmanager
def leaving_no_trace(optimizer: torch.optim.Optimizer) -> Iterator[None]:
    """Undo the steps taken inside. It works in place, since a graph holds tensors' addresses."""
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]

    def moments() -> list[Tensor]:
        return [tensor for state in optimizer.state.values() for tensor in state.values()]

    saved = [(tensor, tensor.detach().to("cpu", copy=True)) for tensor in parameters + moments()]
    try:
        yield
    finally:
        optimizer.zero_grad()
        with torch.no_grad():
            # State that the steps created goes back to how Adam starts it.
            for tensor in moments():
                tensor.zero_()
            for tensor, before in saved:
                tensor.copy_(before)


class GraphStepper(Stepper):
    """Replays a captured step, and steps down to plain ones if capture fails."""

    uses_cuda_graph = True
    _inputs: Sequence[Tensor] = ()

    def run(self, batches: Sequence[Ids], rates: Sequence[float]) -> Iterator[Tensor]:
        self.forward.model.train()
        plan = self._prepare(batches) if self.uses_cuda_graph else None
        if plan is None:
            yield from super().run(batches, rates)
            return
        for step, rate in enumerate(rates):
            self.set_rate(rate)
            for static, field in zip(self._inputs, plan, strict=True):
                static.copy_(field[step])
            self._graph.replay()
            yield self._loss.clone()

    def step_on(self, inputs: Sequence[Tensor]) -> Tensor:
        loss = self.backward(Batch(*inputs[:-1]), inputs[-1])
        self.update()
        return loss

    def _prepare(self, batches: Sequence[Ids]) -> list[Tensor] | None:
        captured_rows = len(self._inputs[0]) if self._inputs else 0
        plan = fixed_shape_plan(
            self.data, self.labels, batches, self.recipe.batch_size, captured_rows
        )
        try:
            plan = [field.to(self.hardware.device) for field in plan]
            if plan[0].shape[1] > captured_rows:
                self._capture([field[0].clone() for field in plan])
        except RuntimeError as error:
            log.warning(
                "The step can't be captured in a CUDA graph (%s), so it runs without one: "
                "slower, same result.",
                first_line(error),
            )
            self.uses_cuda_graph = False
            return None
        return plan

    def _capture(self, inputs: Sequence[Tensor]) -> None:
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        with leaving_no_trace(self.optimizer):
            stream.wait_stream(torch.cuda.current_stream())
            # The outer context also puts the stream back when a capture fails half-way.
            with torch.cuda.stream(stream):
                try:
                    for _ in range(_WARM_UP_STEPS):
                        self.step_on(inputs)
                finally:
                    stream.synchronize()
                with torch.cuda.graph(graph, stream=stream):
                    loss = self.step_on(inputs)
        self._graph, self._inputs, self._loss = graph, inputs, loss
