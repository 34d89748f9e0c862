import socket

import pytest


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def test_a_port_in_use_is_named_with_the_remedy(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, _, error = command("app", "--port", port)
    assert (status, error) == (2, f"Error: Port {port} is in use. Choose another with --port.\n")


def test_a_missing_checkpoint_stops_the_server_from_starting(command, port, tmp_path):
    status, _, error = command("app", "--port", port, "--reader", tmp_path / "gone.safetensors")
    assert status == 2 and "There is no reader or checkpoint file" in error


def test_a_damaged_checkpoint_stops_the_server_from_starting(command, port, tmp_path):
    from caesar.reader import checkpoint
    from caesar.ui import readers

    path = tmp_path / "short.safetensors"
    path.write_bytes(checkpoint.locate("caesar").read_bytes()[:100_000])
    status, _, error = command("app", "--port", port, "--reader", path)
    assert status == 2 and "short.safetensors" in error
    assert "short" not in readers.names()


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--expire-hours", "0", "hours above 0"),
        ("--expire-hours", "nan", "hours above 0"),
        ("--base-path", "https://example.org/caesar", "Give one like /caesar"),
        ("--base-path", "/a/../b", "Give one like /caesar"),
    ],
)
def test_a_bad_setting_stops_the_server_from_starting(
    command, port, monkeypatch, flag, value, message
):
    monkeypatch.setenv("CAESAR_EXPIRE_HOURS", "")  # so that it is put back afterwards
    status, _, error = command("app", "--port", port, flag, value)
    assert status == 2 and message in error
