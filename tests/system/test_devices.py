from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from caesar import InputError, Reader
from caesar.reader import checkpoint
from caesar.reader.backends.networks import NetworkBackend
from caesar.system import devices

PAIRS = [(f"The mill opened in {year}.", "When did it open?") for year in range(1900, 1905)]


@pytest.fixture
def machine(monkeypatch):
    def having(cuda, mps, kernel=lambda device: None):
        monkeypatch.setattr(devices, "_first_kernel", kernel)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: int(cuda))
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)

    return having


@pytest.mark.parametrize(
    ("cuda", "mps", "name", "expected"),
    [
        (True, True, "auto", "cuda"),
        (False, True, "auto", "mps"),
        (False, False, "auto", "cpu"),
        (True, True, " CPU ", "cpu"),
        (True, False, "cuda:0", "cuda:0"),
    ],
)
def test_the_choice(machine, cuda, mps, name, expected):
    machine(cuda, mps)
    assert str(devices.choose(name)) == expected


@pytest.mark.parametrize(
    ("cuda", "name", "message"),
    [
        (False, "cuda", r"CUDA was asked for.*Use the device cpu"),
        (True, "mps", "MPS was asked for"),
        (True, "cuda:1", "below 1"),
        (True, "gpu", "auto, cpu, cuda"),
        (True, "cuda:x", "auto, cpu, cuda"),
    ],
)
def test_a_device_that_is_not_there(machine, cuda, name, message):
    machine(cuda, False)
    with pytest.raises(InputError, match=message):
        Reader.load(device=name)


def test_a_card_that_fails_at_its_first_kernel_is_passed_over_or_named(machine):
    def too_old(device):
        raise RuntimeError("CUDA error: no kernel image is available\nSearch for it.")

    machine(True, False, too_old)
    assert str(devices.choose()) == "cpu"
    with pytest.raises(InputError, match=r"fails when used \(CUDA error: no kernel image"):
        devices.choose("cuda")


def test_a_gpu_that_is_full_at_loading_is_one_line(reader, lexicon):
    def full(device):
        raise torch.OutOfMemoryError

    card, network = checkpoint.load(reader.name, lexicon)
    network.to = full
    with pytest.raises(InputError, match=r"does not fit .* on cuda\. Use the device cpu"):
        NetworkBackend(card, network, lexicon, torch.device("cuda"))


def test_threads_take_turns_on_mps():
    mps = torch.device("mps")
    with ThreadPoolExecutor(1) as other, devices.turn(mps):
        assert not other.submit(devices.turn(mps).acquire, blocking=False).result()


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory")], ids=repr
)
@pytest.mark.parametrize(("room", "told"), [(2, "in smaller batches"), (0, "on the CPU")])
def test_out_of_memory_gives_the_same_answers_and_says_so(reader, lexicon, room, told, error):
    card, network = checkpoint.load(reader.name, lexicon)

    def run_out(module, arguments):
        if module is network and len(arguments[0].passage.mask) > room:
            raise error

    network.register_forward_pre_hook(run_out)
    stand_in = torch.device("cpu:0")  # for a GPU: it is not the device that is fallen back on
    readings = Reader.over(NetworkBackend(card, network, lexicon, stand_in)).read_many(PAIRS)
    for reading, usual in zip(readings, reader.read_many(PAIRS), strict=True):
        assert reading.answer.text == usual.answer.text
        assert "ran out of memory" in reading.notices[-1] and told in reading.notices[-1]
