"""Every reader and backend, on a pretended GPU that is as strict as CUDA and Apple's MPS."""

import numpy as np
import pytest
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from caesar import Reader
from caesar.reader import checkpoint, loading
from caesar.reader.backends.placement import Placement

GPU = torch.device("cpu:0")
PAIRS = [
    ("The mill was built by Oda Venn in 1874.", "Who built it?"),
    ("Photosynthesising chloroplasts turn light into sugar. " * 3, "What do chloroplasts make?"),
]


def on_gpu(value):
    return isinstance(value, Tensor) and vars(value).get("on_gpu", False)


class PretendGPU(TorchFunctionMode):
    """Everything runs on the CPU, but each tensor remembers whether it would be on `GPU`."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, given = function.__name__, tree_leaves((args, kwargs))
        if function == Tensor.device.__get__ and on_gpu(args[0]):
            return GPU
        tensors = [each for each in given if isinstance(each, Tensor)]
        places = [each for each in given if isinstance(each, torch.device)]
        there = places[0] == GPU if places else name != "cpu" and any(map(on_gpu, tensors))
        moves = name in ("to", "cpu", "_has_compatible_shallow_copy_type", "__set__", "_parse_to")
        if there and not moves:
            assert name not in ("numpy", "__array__"), "a GPU's tensor needs .cpu() first"
            # A single number may be on the CPU, and so may an index.
            used = tensors[:1] if name == "__getitem__" else tensors
            assert all(on_gpu(each) or not each.dim() for each in used), f"{name} mixes devices"
            assert "unique" not in name or tensors[0].max() < 2**31, "MPS's unique is in 32 bits"
        result = function(*args, **kwargs or {})
        if name in ("to", "cpu") and result is args[0] and there != on_gpu(result):
            result = result.clone()
        for each in args[:1] if name == "__set__" else tree_leaves(result):
            if isinstance(each, Tensor) and there:
                assert each.dtype != torch.float64, "MPS has no float64"
                each.on_gpu = True
        return result


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda values: values + torch.ones(2), "mixes devices"),
        (lambda values: torch.ones(2)[values.long()], "mixes devices"),
        (lambda values: (values * 2).numpy(), "needs .cpu"),
        (lambda values: values.double(), "no float64"),
        (lambda values: (values.long() * 2**40).unique(), "32 bits"),
    ],
)
def test_the_pretence_catches_each_kind_of_fault(fault, said):
    with PretendGPU():
        values = torch.ones(2).to(GPU)
        assert (values + torch.ones(2, device=values.device)).cpu().numpy().tolist() == [2, 2]
        with pytest.raises(AssertionError, match=said):
            fault(values)


class FullGPU(PretendGPU):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        if function.__name__ in ("__deepcopy__", "clone", "mul") and on_gpu(args[0]):
            raise torch.OutOfMemoryError("CUDA out of memory")
        return super().__torch_function__(function, types, args, kwargs)


def test_the_way_out_of_a_full_gpu_takes_no_room_on_it():
    network = torch.nn.Module()
    network.register_buffer("scale", torch.full((2,), 3.0))
    with FullGPU():
        [ran] = Placement(network, GPU).run(lambda n, _, batch: [n.scale * 2], [0], [1], False)
    assert (ran.value.tolist(), ran.device) == ([6, 6], "cpu")


@pytest.mark.parametrize("name", [*checkpoint.shipped(), "hf"])
def test_a_reader_keeps_to_its_device(name, request):
    folder = request.getfixturevalue("tiny_transformer") if name == "hf" else None
    usual = Reader.load(f"hf:{folder}" if folder else name, "cpu")
    with PretendGPU():
        model = str(folder) if folder else checkpoint.locate(name)
        reader = Reader(*loading.backend(loading.Source(model, 0, GPU, None)))
        found = [*reader.read_many(PAIRS), reader.read(*PAIRS[0], trace=True)]
        if reader.info.flattens:
            reader.read(*PAIRS[0], flatten_attention=True)
        if reader.info.gradients:
            reader.gradients(found[0])
        assert reader.fingerprint == usual.fingerprint
    for reading, expected in zip(found, usual.read_many([*PAIRS, PAIRS[0]]), strict=True):
        assert reading.device == str(GPU)
        np.testing.assert_allclose(reading.end_probabilities, expected.end_probabilities, atol=1e-3)
