"""A network on a device: work goes in batches of like length, and survives a full GPU."""

import copy
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from caesar.errors import InputError
from caesar.reading import Array, Notice
from caesar.system import devices

Item = TypeVar("Item")
Forward = Callable[[Any, torch.device, Sequence[Item]], Sequence[Any]]
"""From a network, its device and a batch to a value for each item."""

_CPU = torch.device("cpu")
_TOKENS_A_BATCH = {"mps": 10_000, "cuda": 40_000}
BATCHES_AT_ONCE = 4
"""Further threads wait. They would gain no time, and each batch in flight takes memory."""


class Ran(NamedTuple):
    value: Any
    device: str
    notices: Sequence[Notice] = ()


class Placement:
    def __init__(
        self,
        network: nn.Module,
        device: torch.device,
        tune_for_cpu: Callable[[Any], None] = lambda network: None,
        tokens_a_cpu_batch: int = 2_000,
    ) -> None:
        self.device, self._tune_for_cpu = device, tune_for_cpu
        self._tokens_a_batch = _TOKENS_A_BATCH.get(device.type, tokens_a_cpu_batch)
        self._room = threading.Semaphore(BATCHES_AT_ONCE)
        try:
            with devices.turn(device):
                self._network = network.eval().to(device)
        except RuntimeError as error:
            if not devices.is_out_of_memory(error):
                raise
            raise InputError(
                f"The model does not fit in the memory that is free on {device}. Use the device "
                "cpu, or close other programs that use the GPU."
            ) from error

    def weights(self) -> dict[str, Array]:
        with devices.turn(self.device):
            return {name: array(value) for name, value in self._network.state_dict().items()}

    def run(
        self, forward: Forward[Item], items: Sequence[Item], sizes: Sequence[int], singly: bool
    ) -> list[Ran]:
        """What `forward` gives for each item, in order. `sizes` are their lengths in tokens."""
        ran: dict[int, Ran] = {}
        for group in _groups(sizes, 0 if singly else self._tokens_a_batch):
            batch = [items[index] for index in group]
            with self._room:
                ran.update(zip(group, self._within_memory(forward, batch), strict=True))
        return [ran[index] for index in range(len(items))]

    def _within_memory(self, forward: Forward[Item], batch: Sequence[Item]) -> list[Ran]:
        try:
            with devices.turn(self.device):
                network = self._on_cpu if self.device == _CPU else self._network
                values = forward(network, self.device, batch)
            return [Ran(value, str(self.device)) for value in values]
        except RuntimeError as error:  # leaving the handler frees the failed batch's tensors
            if not devices.is_out_of_memory(error):
                raise
        if len(batch) == 1:
            how = "this was read on the CPU"
            ran = [Ran(forward(self._on_cpu, _CPU, batch)[0], "cpu")]
        else:
            how = "the questions were read in smaller batches"
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            ran = [each for half in halves for each in self._within_memory(forward, half)]
        told = [Notice(f"The GPU ran out of memory, so {how}.", "GPU memory")]
        return [each._replace(notices=each.notices or told) for each in ran]

    @cached_property
    def _on_cpu(self) -> nn.Module:
        with devices.turn(self.device):  # never a second copy on the GPU
            moved: dict[int, Any] = {id(b): b.cpu() for b in self._network.buffers()}
            moved |= {id(p): nn.Parameter(p.cpu(), False) for p in self._network.parameters()}
            network = copy.deepcopy(self._network, moved).to(_CPU)
        self._tune_for_cpu(network)
        return network


def array(tensor: Tensor) -> Array:
    return tensor.float().cpu().numpy()


def _groups(sizes: Sequence[int], most_tokens: int) -> Iterator[list[int]]:
    """Indexes of items of like size, so that little of a batch is padding."""
    group: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if group and (len(group) + 1) * sizes[index] > most_tokens:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
