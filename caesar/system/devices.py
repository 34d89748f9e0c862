"""Which processor does the work."""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import torch

from caesar.errors import InputError

KINDS = ("cuda", "mps", "cpu")
"""In the order in which `auto` tries them."""

_MPS = threading.RLock()


def choose(name: str = "auto") -> torch.device:
    """The first of `KINDS` that works, unless `name` says which."""
    name = str(name).strip().lower()
    if name == "auto":
        return torch.device(next(kind for kind in KINDS if not fault(kind)))
    kind, numbered, number = name.partition(":")
    if kind not in KINDS or (numbered and not (kind == "cuda" and number.isdecimal())):
        raise InputError(f"There is no device {name!r}. Use auto, cpu, cuda, cuda:N or mps.")
    if numbered and 0 < torch.cuda.device_count() <= int(number):
        raise InputError(f"There is no {name}. Use a number below {torch.cuda.device_count()}.")
    if why := fault(name):
        raise InputError(
            f"{kind.upper()} was asked for, but {why}. Use the device cpu, or install a GPU driver "
            f"and a build of PyTorch with {kind.upper()} that suit your GPU."
        )
    return torch.device(name)


def fault(name: str) -> str:
    """Why a device cannot be used, or nothing if it can."""
    if name == "cpu":
        return ""
    if not (torch.backends.mps if name == "mps" else torch.cuda).is_available():
        return "PyTorch finds no such GPU"
    try:
        _first_kernel(torch.device(name))  # a card too old for this build is still "available"
    except RuntimeError as error:
        return f"it fails when used ({str(error).splitlines()[0]})"
    return ""


def turn(device: torch.device) -> AbstractContextManager[object]:
    """Hold this while using a device: two threads on Apple's MPS at once can end the process."""
    return _MPS if device.type == "mps" else nullcontext()


def is_out_of_memory(error: BaseException) -> bool:
    """Of a GPU. Only CUDA's own allocator raises a class of its own for it."""
    said = ("out of memory", "_ALLOC_FAILED")
    return isinstance(error, torch.OutOfMemoryError) or any(each in str(error) for each in said)


@cache
def _first_kernel(device: torch.device) -> None:
    with turn(device):
        torch.ones(2, device=device).sum().item()
