"""The networks, in torch alone. Start with `caesar.py`, which is the paper's."""

import importlib
import inspect
import pkgutil

from caesar.errors import InputError
from caesar.model.network import Config, Network


def architecture(name: str) -> type[Network]:
    """The one `Network` that the file `caesar/model/<name>.py` defines."""
    if name in {module.name for module in pkgutil.iter_modules(__path__)}:
        module, base = importlib.import_module(f"{__name__}.{name}"), Network.__module__
        for _, network in inspect.getmembers(module, inspect.isclass):
            if issubclass(network, Network) and network.__module__ == module.__name__ != base:
                return network
    raise InputError(
        f"This CAESAR has no architecture {name!r}. Check the name, or upgrade CAESAR."
    )


def build(config: Config) -> Network:
    return architecture(config.architecture)(config)
