"""Writes the graphs that `graphs.py` runs. `make graphs` calls it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from caesar.model.layers import BiLSTM
from caesar.model.network import Batch
from caesar.model.transformer import HEAD_SIZE, Layer
from caesar.reader import checkpoint
from caesar.reader.backends import graphs
from caesar.reader.backends.graphs import Named
from caesar.words.lexicon import Lexicon

READERS = ("caesar-context", "caesar-plus")
_HOLDER = "module."


class _Exported(nn.Module):
    def __init__(self, module: nn.Module, read: Callable[[nn.Module, Named], Named]) -> None:
        super().__init__()
        self.module, self.read = module, read

    def forward(self, given: Named) -> tuple[Tensor, ...]:
        return tuple(value.clone() for value in self.read(self.module, given).values())


def _both_ways(layer: BiLSTM, sequence: Tensor, mask: Tensor) -> Tensor:
    """A `BiLSTM` as ONNX's own operator. torch's export of an LSTM can fix its length."""

    def joined(*names: str) -> Tensor:
        def reordered(lstm: nn.LSTM, name: str) -> Tensor:
            opening, forget, cell, output = lstm.get_parameter(f"{name}_l0").chunk(4)
            return torch.cat([opening, output, forget, cell])

        ways = layer.forwards, layer.backwards
        return torch.stack([torch.cat([reordered(way, name) for name in names]) for way in ways])

    hidden, (batch, tokens) = layer.forwards.hidden_size, mask.shape
    weights = joined("weight_ih"), joined("weight_hh"), joined("bias_ih", "bias_hh")
    states = torch.onnx.ops.symbolic(
        "LSTM",
        [sequence.transpose(0, 1), *weights, mask.sum(1).int()],
        {"hidden_size": hidden, "direction": "bidirectional"},
        dtype=sequence.dtype,
        shape=(tokens, 2, batch, hidden),
    )
    return states.permute(2, 0, 1, 3).flatten(2)


def _attend(layer: Layer, states: Tensor, mask: Tensor) -> Tensor:
    """The runtime's own operator, in place of a dozen."""
    linear = layer.query_key_value
    return torch.onnx.ops.symbolic(
        "com.microsoft::Attention",
        [states, linear.weight.T, linear.bias, mask.int()],
        {"num_heads": linear.in_features // HEAD_SIZE},
        dtype=states.dtype,
        shape=states.shape,
        version=1,
    )


def write(
    name: str, module: nn.Module, read: Callable[[nn.Module, Named], Named], given: Named
) -> None:
    import onnx_ir as ir
    import onnxscript.optimizer

    names = list(read(module, given))
    for layer in module.modules():
        if isinstance(layer, BiLSTM):
            vars(layer)["forward"] = partial(_both_ways, layer)
        elif isinstance(layer, Layer):
            vars(layer)["attend"] = partial(_attend, layer)
    program = torch.onnx.export(
        _Exported(module, read).eval(),
        kwargs={"given": given},
        input_names=list(given),
        output_names=names,
        dynamic_shapes={"given": {key: {0: "batch", 1: key.partition(".")[0]} for key in given}},
        optimize=False,
        verbose=False,
    )
    assert program
    graph, state = program.model.graph, module.state_dict()
    weights: Any = [v for k, v in graph.initializers.items() if k.removeprefix(_HOLDER) in state]
    for weight in weights:  # as inputs, they are not folded into constants
        del graph.initializers[weight.name]
        weight.const_value = None
        graph.inputs.append(weight)
    onnxscript.optimizer.optimize(program.model)
    for weight in weights:
        graph.inputs.remove(weight)
        key = weight.name.removeprefix(_HOLDER)
        weight.const_value = ir.ExternalTensor(
            key, 0, state[key].nbytes, weight.dtype, shape=weight.shape, name=weight.name
        )
        graph.register_initializer(weight)
    for part in (graph, *graph, *graph.inputs, *weights, *(v for n in graph for v in n.outputs)):
        part.metadata_props.clear()  # stack traces, with the paths of whoever ran this
    ir.save(program.model, graphs.SHIPPED / f"{name}.onnx")


def main() -> None:
    lexicon, cpu = Lexicon.load(), torch.device("cpu")
    texts = [lexicon.words([lexicon.entries(["word"] * size)] * 3, 1, cpu) for size in (11, 5)]
    for reader in READERS:
        network, context = checkpoint.load(reader, lexicon)[1], None
        if transformer := network.transformer:
            passage, question = (transformer(text.mask.long()) for text in texts)
            context = passage, question
            write("transformer", transformer, graphs.read_pieces, {"pieces": texts[0].mask.long()})
        if checker := network.checker:
            pair = checker.pair([(["who"] * 4, ["word"] * 11)] * 3)
            write("checker", checker, graphs.read_pair, graphs.pair_inputs(pair))
        given = graphs.inputs(Batch(texts[0], texts[1], context=context))
        write(network.config.architecture, network, graphs.read_batch, given)


if __name__ == "__main__":
    main()
