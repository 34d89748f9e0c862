"""LSTMs made ready for reading on an x86 CPU.

There torch runs an LSTM through oneDNN, and rearranges its weights on every call, which for one
question is a third of the time. This calls the same kernel with the weights rearranged once.
"""

import torch
from torch import Tensor, nn

_LSTM = 2  # oneDNN's number for this kind of cell


def pack(network: nn.Module) -> None:
    """Swap each plain LSTM of a network on the CPU for a packed one. It can no longer learn."""
    if not _works():
        return
    for name, part in list(network.named_modules()):
        if isinstance(part, nn.LSTM) and _is_plain(part):
            network.set_submodule(name, PackedLSTM(part))


@torch.no_grad()
def _works() -> bool:
    """The kernel is private to torch, so it is used only where it gives the plain result."""
    with torch.random.fork_rng([]):
        plain, sequence = nn.LSTM(4, 4, batch_first=True), torch.randn(2, 3, 4)
    try:
        return torch.cpu._is_avx2_supported() and torch.allclose(
            PackedLSTM(plain)(sequence)[0], plain(sequence)[0], atol=1e-5
        )
    except (AttributeError, RuntimeError, TypeError, ValueError):
        return False


def _is_plain(lstm: nn.LSTM) -> bool:
    is_one_layer = lstm.num_layers == 1 and not lstm.bidirectional
    return is_one_layer and lstm.batch_first and lstm.bias and not lstm.proj_size


class PackedLSTM(nn.Module):
    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.hidden = lstm.hidden_size
        from_input, from_state, *biases = (weight.detach() for weight in lstm.parameters())
        packed = torch.ops.mkldnn._reorder_mkldnn_rnn_layer_weight(
            from_input, from_state, self.hidden, reverse=False, has_biases=True, batch_first=False
        )
        self.weights = (*packed, *biases)

    def forward(
        self, sequence: Tensor, state: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        zeros = sequence.new_zeros(1, len(sequence), self.hidden)
        output, last, cell, _ = torch.ops.aten.mkldnn_rnn_layer(
            sequence.transpose(0, 1).contiguous(),
            *self.weights,
            *(state or (zeros, zeros)),
            reverse=False,
            batch_sizes=[],
            mode=_LSTM,
            hidden_size=self.hidden,
            num_layers=1,
            has_biases=True,
            bidirectional=False,
            batch_first=False,
            train=False,
        )
        return output.transpose(0, 1), (last, cell)
