"""Which processor does the work."""

import torch

from caesar.errors import InputError


def choose(name: str = "auto") -> torch.device:
    """CUDA, else Apple's MPS, else the CPU, unless `name` says which."""
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    name = str(name).strip().lower()
    if name == "auto":
        return torch.device(next(kind for kind, present in available.items() if present))
    kind, numbered, number = name.partition(":")
    if kind not in available or (numbered and not (kind == "cuda" and number.isdecimal())):
        raise InputError(f"There is no device {name!r}. Use auto, cpu, cuda, cuda:N or mps.")
    if not available[kind]:
        raise InputError(
            f"{kind.upper()} was asked for, but PyTorch finds no such GPU. Use the device cpu, or "
            f"install a GPU driver and a build of PyTorch with {kind.upper()}."
        )
    if numbered and int(number) >= torch.cuda.device_count():
        raise InputError(f"There is no {name}. Use a number below {torch.cuda.device_count()}.")
    return torch.device(name)
