import copy

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from caesar.model.packing import PackedLSTM, pack


@pytest.mark.parametrize(("batch", "tokens"), [(1, 1), (1, 40), (5, 7)])
@torch.inference_mode()
def test_packing_changes_no_result(batch, tokens):
    torch.manual_seed(0)
    plain = nn.ModuleList(
        [nn.LSTM(12, 8, batch_first=True), nn.LSTM(12, 8, batch_first=True, bidirectional=True)]
    )
    packed = copy.deepcopy(plain)
    pack(packed)
    if torch.backends.mkldnn.is_available() and torch.cpu._is_avx2_supported():
        assert isinstance(packed[0], PackedLSTM)
    sequence, state = torch.randn(batch, tokens, 12), tuple(torch.randn(2, 1, batch, 8))
    assert_close(packed[0](sequence), plain[0](sequence))
    assert_close(packed[0](sequence, state), plain[0](sequence, state))
    assert_close(packed[1](sequence), plain[1](sequence))


def test_a_torch_without_the_private_kernel_keeps_its_plain_lstms(monkeypatch):
    monkeypatch.setattr(torch.ops.aten, "mkldnn_rnn_layer", None)
    network = nn.ModuleList([nn.LSTM(12, 8, batch_first=True)])
    pack(network)
    assert isinstance(network[0], nn.LSTM)
