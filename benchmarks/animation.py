"""Record the real Read page as the short animation at the top of the README.

python benchmarks/animation.py

It starts the app, points at the words that the first example names, and types its other questions.
Each frame is a screenshot, so the pace does not depend on how quick the machine is.
"""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from caesar.data import folders
from caesar.paths import ROOT
from caesar.ui import examples

PATIENCE = 180  # seconds
SCREEN = {"width": 1180, "height": 806}
LETTERS_A_FRAME = 3
IDLE = '[data-test-script-state="notRunning"]'


@contextmanager
def serving() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        variables = os.environ | {folders.VARIABLE: folder, "STREAMLIT_SERVER_HEADLESS": "true"}
        command = [sys.executable, "-m", "caesar", "app", "--port", str(port)]
        with subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL) as server:
            try:
                while not is_listening(port):
                    if server.poll() is not None:
                        raise SystemExit("The app did not start.")
                    time.sleep(0.2)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.kill()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def perform(page: Page) -> Iterator[int]:
    """Uses the page. At each frame it yields how many milliseconds that is shown for."""
    example = examples.opening("Read")
    words, box = page.locator(".question .word"), page.get_by_role("textbox", name="Question")

    def settle(question: str) -> None:
        expect(page.locator('.choices [aria-current="true"]')).to_have_text(question)
        page.locator(IDLE).wait_for()
        page.locator(".js-plotly-plot").last.wait_for()
        page.wait_for_timeout(1000)  # for what was stale to fade back in

    settle(example.question)
    yield 2200
    for named in re.findall("“(.*?)”", example.shows):
        words.filter(has_text=re.compile(f"^{named}$")).hover()
        yield 1500
    for question in example.more:
        box.click()
        page.keyboard.press("ControlOrMeta+a")
        for first in range(0, len(question), LETTERS_A_FRAME):
            page.keyboard.type(question[first : first + LETTERS_A_FRAME])
            yield 100
        page.keyboard.press("Enter")
        settle(question)
        yield 2400


def main(out: Path = ROOT / "docs" / "read.gif") -> None:
    frames, durations = [], []
    with serving() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-lcd-text"]
        )
        page = browser.new_page(viewport=SCREEN, reduced_motion="reduce")  # type: ignore[arg-type]
        page.set_default_timeout(1000 * PATIENCE)
        expect.set_options(timeout=1000 * PATIENCE)
        page.goto(address)
        for milliseconds in perform(page):
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            durations.append(milliseconds)
    save(frames, durations, out)
    print(f"{out}: {sum(durations) / 1000:.0f} s, {out.stat().st_size / 1000:,.0f} kB")


def save(frames: list[Image.Image], durations: list[int], out: Path) -> None:
    """With one palette for all the frames, the file holds only what changes between them."""
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(frames)))
    for number, frame in enumerate(frames):
        sheet.paste(frame, (0, height * number))
    sheet = sheet.quantize(255)
    first, *rest = (
        sheet.crop((0, top, width, top + height)) for top in range(0, sheet.height, height)
    )
    first.save(out, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    typer.run(main)
