"""The command as a process, when its reader goes away or it is interrupted."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from caesar.paths import ASSETS, ROOT


def test_a_closed_pipe_is_quiet_and_the_run_is_still_saved(tmp_path):
    (data := tmp_path / "q.csv").write_text("passage,question\nOda built it.,Who?\n", "utf-8")
    out = tmp_path / "answers.json"
    flags = "evaluate", data, "--reader", "baseline", "--predictions", out
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "caesar", *flags]
    status = subprocess.call(command, stdout=writing, stderr=writing, cwd=ROOT)
    os.close(writing)
    assert (status, len(json.loads(out.read_bytes()))) == (0, 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_one_line(tmp_path):
    (log := tmp_path / "log.csv").write_text("question,reference,response\nWho?,Oda,Oda\n", "utf-8")
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "caesar", "score", log]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=ROOT)
    assert done.returncode == 2
    assert done.stderr.splitlines()[1:] == [
        "Error: Cannot write the output: No space left on device."
    ]


def test_an_interruption_while_loading_is_quiet():
    program = """
import runpy, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == "typer":
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
runpy.run_module("caesar", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_command_loads_no_library_that_it_does_not_use():
    program = (
        "import sys, caesar.cli; from caesar.data import loading;"
        f"loading.of({str(ASSETS / 'practice.json')!r}); print(*sys.modules)"
    )
    loaded = set(
        subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT).split()
    )
    heavy = {"torch", "pandas", "pyarrow", "openpyxl", "pypdfium2", "anydoc", "lxml"}
    assert "caesar.cli" in loaded and not loaded & heavy
