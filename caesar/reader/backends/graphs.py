"""Our networks on a CPU, run by ONNX Runtime, which is nearly twice as quick there as torch.

A graph in `assets/graphs/` is a module's `forward` with no weights: those come from the checkpoint.
The torch code stays the definition, so a graph is used only if it gives that code's result.
`make graphs` writes them again.
"""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from caesar.model.checker import Finding, Pair
from caesar.model.network import Attention, Batch, Network, Output, Words
from caesar.paths import ASSETS

SHIPPED = ASSETS / "graphs"

Named = dict[str, Tensor]
_PAIR = ("pieces.numbers", "pieces.sides", "words.firsts", "words.lasts")  # each after its axis
_TEXTS = ("passage", "question")


def speed_up(network: Network) -> None:
    """Send a network on the CPU through its graph, if it has one. It can no longer learn."""
    if not (SHIPPED / f"{network.config.architecture}.onnx").is_file():
        return
    if transformer := network.transformer:
        layers = Graph("transformer", transformer, partial(read_pieces, transformer.forward))
        vars(transformer)["forward"] = lambda pieces: layers({"pieces": pieces})["states"]
    if checker := network.checker:
        check = Graph("checker", checker, partial(read_pair, checker.forward))
        vars(checker)["forward"] = lambda pair: Finding(**check(pair_inputs(pair)))
    plain = network.forward
    graph = Graph(network.config.architecture, network, partial(read_batch, plain))
    vars(network)["forward"] = lambda batch: (
        plain(batch) if batch.flatten else _output(graph(inputs(batch)))
    )


class Graph:
    """`plain`, but quicker. Its first call runs both, and if they differ `plain` takes over."""

    def __init__(self, name: str, module: nn.Module, plain: Callable[[Named], Named]) -> None:
        self._name, self._module, self._plain = name, module, plain
        self._session: Any = None
        self._tried = False

    def __call__(self, given: Named) -> Named:
        if self._session:
            return _run(self._session, given)
        expected = self._plain(given)
        if self._tried:
            return expected
        self._tried = True
        try:
            with _subnormals_flushed():  # which undoes what a new session does to this thread
                session = _session(self._name, self._module)
            found = _run(session, given)
        except Exception as error:  # the runtime's errors have no base but this
            cause = str(error).partition("\n")[0][:200]
            logging.getLogger(__name__).warning(
                "%s runs in torch, which is slower, as its graph does not fit: %s",
                self._name,
                cause,
            )
            return expected
        if not _agree(found, expected):
            return expected
        self._session = session
        return found


def _agree(found: Named, expected: Named) -> bool:
    """Not by `torch.testing`, whose first call takes a second to import what it needs."""
    return found.keys() == expected.keys() and all(
        (value.shape, value.dtype) == (expected[name].shape, expected[name].dtype)
        and torch.allclose(value, expected[name], rtol=0, atol=1e-3)
        for name, value in found.items()
    )


def _session(name: str, module: nn.Module) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports to its makers
    import onnxruntime  # here, so that a GPU needs torch alone

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.set_denormal_as_zero", "1")  # in its own threads
    options.enable_mem_pattern = False  # it keeps a plan for every length that it meets
    options.enable_cpu_mem_arena = False  # it never gives back what its largest batch took
    options.log_severity_level = 4
    weights = {key: value.numpy() for key, value in module.state_dict().items()}
    options.add_external_initializers_from_files_in_memory(
        list(weights), list(weights.values()), [each.nbytes for each in weights.values()]
    )
    graph = (SHIPPED / f"{name}.onnx").read_bytes()
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )  # which is slower than the two steps apart


@contextmanager
def _subnormals_flushed() -> Iterator[None]:
    """In this thread. A masked softmax gives many numbers under 1e-38, which slow Intel's CPUs."""
    already = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(already)


@_subnormals_flushed()
def _run(session: Any, given: Named) -> Named:
    names = [each.name for each in session.get_outputs()]
    feed = {each.name: given[each.name].numpy() for each in session.get_inputs()}
    return dict(zip(names, map(torch.from_numpy, session.run(names, feed)), strict=True))


def read_pieces(forward: Callable[[Tensor], Tensor], given: Named) -> Named:
    return {"states": forward(given["pieces"])}


def read_pair(forward: Callable[[Pair], Finding], given: Named) -> Named:
    return forward(Pair(*(given[name] for name in _PAIR)))._asdict()


def pair_inputs(pair: Pair) -> Named:
    return dict(zip(_PAIR, pair, strict=True))


def read_batch(forward: Callable[[Batch], Output], given: Named) -> Named:
    """A network's `forward`, from and to tensors by name as a graph has them."""
    passage, question = (
        Words(*(given[f"{text}.{column.name}"] for column in fields(Words))) for text in _TEXTS
    )
    has_context = "passage.context" in given
    context = (given["passage.context"], given["question.context"]) if has_context else None
    output = forward(Batch(passage, question, context=context))
    found = vars(output) | vars(output.attention) | output.trace
    return {name: value for name, value in found.items() if isinstance(value, Tensor)}


def inputs(batch: Batch) -> Named:
    texts = [dict(vars(batch.passage)), dict(vars(batch.question))]
    for text, context in zip(texts, batch.context or (), strict=False):
        text["context"] = context
    return {f"{t}.{k}": v for t, text in zip(_TEXTS, texts, strict=True) for k, v in text.items()}


def _output(found: Named) -> Output:
    attention = Attention(*(found.pop(grid.name, None) for grid in fields(Attention)))
    spans, answerable = found.pop("spans", None), found.pop("answerable", None)
    return Output(found.pop("start"), found.pop("end"), attention, spans, found, answerable)
