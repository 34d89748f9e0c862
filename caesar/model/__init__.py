"""The networks, in torch alone. Start with `caesar.py`, which is the paper's."""

import importlib
import inspect
import pkgutil

from caesar.errors import InputError
from caesar.model.network import Config, Network


def architecture(name: str) -> type[Network]:
    """The one `Network` that the file `caesar/model/<name>.py` defines."""
    if name in {module.name for module in pkgutil.iter_modules(__path__)}:
        module = importlib.import_module(f"{__name__}.{name}")
        for _, network in inspect.getmembers(module, inspect.isclass):
            if Network in network.__mro__[1:] and network.__module__ == module.__name__:
                return network
    raise InputError(
        f"This CAESAR has no architecture {name!r}. Check the name, or upgrade CAESAR."
    )


def build(config: Config) -> Network:
    return architecture(config.architecture)(config)
