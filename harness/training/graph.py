"""The whole training step as one CUDA graph, which removes the cost of launching its kernels."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from harness.errors import first_line
from harness.training.optimizer import FusedOptimizer
from harness.training.packing import ROW_WIDTH, Batch, Rows, fill_rows, lay_out
from harness.training.step import IGNORED_LABEL, LabelledTokens, Stepper
from harness.training.tokens import Ids

log = logging.getLogger(__name__)

# Takes a step, and gives its loss.
Step = Callable[[], Tensor]


class Shape(NamedTuple):
    """A graph takes batches of one shape only."""

    rows: int
    width: int
    pairs: int


class _Graph(NamedTuple):
    # The tensors that it reads: `Batch`'s fields, and then the labels.
    inputs: list[Tensor]
    replay: Step


class Recorder:
    """Captures steps in graphs that share their memory, as only one runs at a time."""

    def __init__(self, warm_up: Callable[[], object]) -> None:
        """Libraries set themselves up at their first call, which no graph can hold."""
        self._stream, self._pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()
        torch.cuda.synchronize()
        # A resumed training warms up at another step, and must draw the same dropout afterwards.
        with torch.random.fork_rng([self._stream.device]), torch.cuda.stream(self._stream):
            warm_up()

    def capture(self, step: Step) -> Step:
        """Record `step`'s kernels, without running them."""
        graph = torch.cuda.CUDAGraph()
        # The outer context puts the stream back when a capture fails half-way.
        with torch.cuda.stream(self._stream), torch.cuda.graph(graph, self._pool, self._stream):
            loss = step()

        def replay() -> Tensor:
            graph.replay()
            return loss.clone()

        return replay


def fixed_shape_inputs(
    examples: LabelledTokens, members: Ids, rows: Rows, shape: Shape
) -> list[Tensor]:
    """`Batch`'s fields and then the labels, with filler rows and pairs that count for nothing."""
    batch = lay_out(examples.pairs, members, rows, (shape.rows, shape.width))
    absent = (0, shape.pairs - len(members))
    labels = pad(torch.from_numpy(examples.labels[members]), absent, value=IGNORED_LABEL)
    return [*batch._replace(first_slots=pad(batch.first_slots, absent)), labels]


class GraphStepper(Stepper):
    """Replays captured steps, and steps down to ordinary packed ones if a capture fails.

    There is a graph for each number of rows that a batch fills, so no step pays for a larger one.
    """

    optimizer: FusedOptimizer

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Attention kernels want a width that divides by 16.
        self._width = 16 * math.ceil(max(ROW_WIDTH, int(self.examples.pairs.lengths.max())) / 16)
        self._graphs: dict[int, _Graph] = {}
        self._recorder: Recorder | None = None
        self._capture_failed = False

    @property
    def path(self) -> str:
        return super().path if self._capture_failed else "graph"

    def run(self, batches: Sequence[Ids], rates: Sequence[float]) -> Iterator[Tensor]:
        lengths = self.examples.pairs.lengths
        layouts = [fill_rows(lengths[members].tolist(), self._width) for members in batches]
        if not self._capture_failed:
            self._capture_new_shapes(batches, layouts)
        if self._capture_failed:
            yield from super().run(batches, rates)
            return
        for members, rows, rate in zip(batches, layouts, rates, strict=True):
            self.optimizer.set_rate(rate)
            yield self._replay(members, rows)

    def _replay(self, members: Ids, rows: Rows) -> Tensor:
        graph = self._graphs[len(rows)]
        # Nothing waits for the device, so the host lays out a batch while the last one runs.
        for static, values in zip(graph.inputs, self._inputs(members, rows), strict=True):
            static.copy_(values, non_blocking=True)
        return graph.replay()

    def _inputs(self, members: Ids, rows: Rows) -> list[Tensor]:
        shape = Shape(len(rows), self._width, self.batch_size)
        return fixed_shape_inputs(self.examples, members, rows, shape)

    def _capture_new_shapes(self, batches: Sequence[Ids], layouts: Sequence[Rows]) -> None:
        by_size = {len(one[1]): one for one in zip(batches, layouts, strict=True)}
        try:
            # The largest first, so that the others fit in the memory that it leaves.
            for size in sorted(by_size.keys() - self._graphs.keys(), reverse=True):
                self._graphs[size] = self._capture(*by_size[size])
        except RuntimeError as error:
            log.warning(
                "The step can't be captured in a CUDA graph (%s), so it steps down to the packed "
                "path: slower, same result.",
                first_line(error),
            )
            self._capture_failed = True
            self._graphs.clear()
            self.optimizer.zero_grad()

    def _capture(self, members: Ids, rows: Rows) -> _Graph:
        inputs = [tensor.to(self.hardware.device) for tensor in self._inputs(members, rows)]

        def gradients() -> Tensor:
            return self.backward(Batch(*inputs[:-1]), labels=inputs[-1])

        def warm_up() -> None:
            gradients()
            self.optimizer.zero_grad()

        def step() -> Tensor:
            loss = gradients()
            self.optimizer.step()
            return loss

        self._recorder = self._recorder or Recorder(warm_up)
        return _Graph(inputs, self._recorder.capture(step))
