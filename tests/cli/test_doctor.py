from dataclasses import replace

import pytest
import torch

from caesar import Reader


def test_it_gives_the_versions_the_device_and_why_and_each_reader(command, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    status, out, _ = command("doctor", "--reader", "caesar", "--reader", "bidaf")
    assert status == 0 and torch.__version__ in out
    assert "Device: cpu. Not cuda: PyTorch finds no such GPU." in out
    rows = [line.split() for line in out.splitlines()[-2:]]
    assert [(row[0], row[-1]) for row in rows] == [("caesar", "ok"), ("bidaf", "ok")]


def skewed(reading):
    return replace(reading, end_probabilities=reading.end_probabilities * float("nan"))


def broken(reading):
    raise RuntimeError("no kernel\nimage")


@pytest.mark.parametrize(
    ("spoil", "said"), [(skewed, "probabilities are not"), (broken, "no kernel image")]
)
def test_a_fault_is_reported_and_the_other_readers_still_run(command, monkeypatch, spoil, said):
    def read_many(reader, pairs, real=Reader.read_many):
        return [spoil(each) if reader.name == "caesar" else each for each in real(reader, pairs)]

    monkeypatch.setattr(Reader, "read_many", read_many)
    status, out, _ = command("doctor", "--device", "cpu", "--reader", "caesar", "--reader", "dcn")
    first, second = out.splitlines()[-2:]
    assert status == 1 and "FAILED" in first and said in first and second.endswith("ok")
