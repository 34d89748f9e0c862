import pytest
import torch

from caesar import InputError
from caesar.training.state import History, RunState


def test_a_state_that_is_cut_short_is_called_damaged_with_a_remedy_that_works(tmp_path):
    network = torch.nn.Linear(2, 2)
    optimiser, state = torch.optim.Adam(network.parameters()), RunState(tmp_path / "run.state")
    state.save(network, optimiser, History(7))
    state.path.write_bytes(state.path.read_bytes()[:-5])
    with pytest.raises(InputError, match=r"damaged.*Delete it"):
        state.restore(network, optimiser)
    state.path.unlink()
    assert state.restore(network, optimiser) == History()
