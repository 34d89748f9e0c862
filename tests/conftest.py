import sys

import pytest
from hypothesis import HealthCheck, settings

from caesar import cli

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_data_folder(monkeypatch, tmp_path_factory):
    """No test reads or writes the analyses of the person who runs it."""
    monkeypatch.setenv("CAESAR_DATA_DIR", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def reader():
    """The default reader."""
    from caesar import Reader

    return Reader.load(device="cpu")


@pytest.fixture(scope="session")
def paper_reader():
    from caesar import Reader

    return Reader.load("caesar", device="cpu")


@pytest.fixture(scope="session")
def lexicon():
    from caesar.words.lexicon import Lexicon

    return Lexicon.load()


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `caesar ARGUMENTS` in this process, and gives its status, stdout and stderr."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["caesar", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return (stopped.value.code, *capsys.readouterr())

    return run
