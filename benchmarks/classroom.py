"""A class on one server: how long a page takes, whether each gets its own answer, and memory.

python benchmarks/classroom.py dev-v1.1.json

Two servers take turns. One is the app. The other is the same app with every reading, chart and
marked passage made beforehand, which leaves only what Streamlit itself costs.
"""

import asyncio
import html
import multiprocessing
import os
import random
import re
import shutil
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
import typer
import websockets
from playwright.async_api import Page, async_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from caesar import Reader, Reading
from caesar.analysis import run
from caesar.data import folders
from caesar.data.loading import load
from caesar.server import jobs, workspace
from caesar.server.store import Store
from caesar.ui import readers, server
from caesar.views import answer, passage, stage_links
from caesar.views.charts import sentences, token_charts

PATIENCE = 300  # seconds
QUIET = {"STREAMLIT_SERVER_HEADLESS": "true", "STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "true"}
MADE_BEFOREHAND: list[Callable[..., Any]] = [
    *(readers.read, answer.card, answer.working, answer.best_spans, stage_links.html),
    *(passage.question, passage.html, passage.legend, sentences.ranking, sentences.overview),
    *(token_charts.attention, token_charts.pointer),
]
DRAWN = """([answer, words]) =>
    document.querySelector('[data-test-script-state="notRunning"]')
    && document.querySelector(".answer-text")?.textContent === answer
    && [...document.querySelectorAll(".js-plotly-plot")].slice(-3, -1).filter((heatmap) => {
        const rows = [...heatmap.querySelectorAll(".ytick")].map((row) => row.textContent);
        return words.every((word) => rows.some((row) => row.startsWith(word.slice(0, 9))));
    }).length === 2"""

Ask = Callable[[Reading], Awaitable[float]]
"""Puts a reading's passage and question to a server, and gives the seconds that its page took."""


class Server(NamedTuple):
    port: int
    process: psutil.Process
    analyse: Callable[[], None]
    analysed: Callable[[], int]


def serve(port: int, data: Path, ready_made: bool, analysing: Any, analysed: Any) -> None:
    readers.offer([], os.environ.get("CAESAR_DEVICE", "auto"), None)
    if ready_made:
        for function in MADE_BEFOREHAND:
            setattr(sys.modules[function.__module__], function.__name__, remembered(function))
    threading.Thread(target=analyse, args=(data, analysing, analysed), daemon=True).start()
    server.serve("127.0.0.1", port)


def remembered(function: Callable[..., Any]) -> Callable[..., Any]:
    made: dict[object, Any] = {}

    def once(*arguments: Any, **options: Any) -> Any:
        key = tuple(
            tuple(a.items() if isinstance(a, dict) else a) if isinstance(a, list | dict) else a
            for a in (*arguments, options)
        )
        if key not in made:
            made[key] = function(*arguments, **options)
        return made[key]

    return once


def analyse(data: Path, analysing: Any, analysed: Any) -> None:
    """The background run that the Error analysis page starts, again and again."""
    analysing.wait()
    reader, store = readers.load(readers.names()[0]), Store.of("researcher")
    questions = load(data)
    while True:
        before, key = analysed.value, workspace.start(store, run.analyse(questions, reader))
        while job := jobs.running(store.visitor):
            job.ended.wait(0.5)
            analysed.value = before + job.done
        store.delete(key)


@contextmanager
def serving(data: Path, ready_made: bool) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    context = multiprocessing.get_context("spawn")
    analysing, analysed = context.Event(), context.Value("q", 0, lock=False)
    process = context.Process(target=serve, args=(port, data, ready_made, analysing, analysed))
    process.start()
    try:
        wait_for("A server", lambda: not process.is_alive() or is_listening(port))
        yield Server(port, psutil.Process(process.pid), analysing.set, lambda: analysed.value)
    finally:
        process.kill()
        process.join()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(what: str, has_started: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not has_started():
        if time.monotonic() > deadline:
            raise SystemExit(f"{what} did not start.")
        time.sleep(0.2)


async def visitor(stack: AsyncExitStack, port: int) -> Ask:
    """Sends what a browser would, and takes in the whole page without drawing it."""
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    connection = await stack.enter_async_context(
        websockets.connect(
            address, max_size=None, open_timeout=PATIENCE, ping_interval=None, proxy=None
        )
    )
    request = BackMsg(rerun_script=ClientState())

    async def page() -> list[Element]:
        await connection.send(request.SerializeToString())
        elements: list[Element] = []
        while True:
            reply = ForwardMsg.FromString(await connection.recv(decode=False))
            if reply.HasField("script_finished"):
                return elements
            if reply.HasField("page_info_changed"):
                request.rerun_script.query_string = reply.page_info_changed.query_string
            elements.append(reply.delta.new_element)

    opening = await page()
    boxes = request.rerun_script.widget_states.widgets
    passage_box = boxes.add(id=next(e.text_area.id for e in opening if e.text_area.id))
    question_box = boxes.add(id=next(e.text_input.id for e in opening if e.text_input.id))
    boxes.add(id=next(e.button.id for e in opening if e.button.label == "Ask"), trigger_value=True)

    async def ask(expected: Reading) -> float:
        passage_box.string_value, question_box.string_value = expected.passage, expected.question
        began = time.perf_counter()
        elements = await page()
        seconds = time.perf_counter() - began
        card = re.search(r'"answer-text[^>]*>([^<]*)<', "".join(e.html.body for e in elements))
        charts = sum(element.HasField("plotly_chart") for element in elements)
        if not card or html.unescape(card[1]) != expected.answer.text or charts < 3:
            raise SystemExit(f"The page for {expected.question!r} was wrong or incomplete.")
        return seconds

    return ask


async def browser_visitor(stack: AsyncExitStack, port: int) -> Ask:
    playwright = await stack.enter_async_context(async_playwright())
    browser = await playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-gpu"]
    )
    page: Page = await browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(1000 * PATIENCE)
    await page.goto(f"http://127.0.0.1:{port}")
    await page.locator(".js-plotly-plot").nth(2).wait_for()

    async def ask(expected: Reading) -> float:
        await page.get_by_role("textbox", name="Passage").fill(expected.passage)
        await page.get_by_role("textbox", name="Question").fill(expected.question)
        words = [token.text for token in expected.question_tokens]
        began = time.perf_counter()
        await page.keyboard.press("Enter")
        await page.wait_for_function(DRAWN, arg=[expected.answer.text, words])
        return time.perf_counter() - began

    return ask


@contextmanager
def paused(other: Server) -> Iterator[None]:
    """So that one server's analysis does not slow the other."""
    other.process.suspend()
    try:
        yield
    finally:
        other.process.resume()


async def play(
    title: str,
    join: Callable[[AsyncExitStack, int], Awaitable[Ask]],
    rounds: Sequence[Sequence[Reading]],
    app: Server,
    ready_made: Server,
) -> list[float]:
    """Everyone asks at the same instant. Prints a row, and gives the app's MB after each round."""
    real, ready, memory = [], [], []
    async with AsyncExitStack() as stack:
        rehearse = await visitor(stack, ready_made.port)
        here = await asyncio.gather(*(join(stack, app.port) for _ in rounds[0]))
        there = await asyncio.gather(*(join(stack, ready_made.port) for _ in rounds[0]))
        for readings in rounds:
            real.append(await together(here, readings))
            memory.append(app.process.memory_info().rss / 1e6)
            with paused(app):
                for reading in readings:
                    await rehearse(reading)
                ready.append(await together(there, readings))
    ours, theirs = (np.percentile(seconds[1:], [50, 95, 100]) for seconds in (real, ready))
    cells = (
        f"{a / b:.2f} ({1000 * a:,.0f} / {1000 * b:,.0f} ms)"
        for a, b in zip(ours, theirs, strict=True)
    )
    print(f"| {title} | {' | '.join(cells)} |", flush=True)
    return memory


async def together(visitors: Sequence[Ask], readings: Sequence[Reading]) -> list[float]:
    return await asyncio.gather(*(ask(r) for ask, r in zip(visitors, readings, strict=True)))


def main(data: Path, visitors: int = 30, rounds: int = 20, browser: bool = True) -> None:
    """Each scene opens with one more round, which warms up and is not counted."""
    pairs = list(dict.fromkeys((r.passage, r.question) for r in load(data).records))
    needed = (visitors + 2) * (rounds + 1)
    if min(visitors, rounds) < 1 or len(pairs) < needed:
        raise SystemExit(f"Give a visitor, a round, and a file of at least {needed} questions.")
    reader = Reader.load(device=os.environ.get("CAESAR_DEVICE", "auto"))
    expected = (reader.read(*pair) for pair in random.Random(0).sample(pairs, needed))

    def script(size: int) -> list[list[Reading]]:
        return [list(islice(expected, size)) for _ in range(rounds + 1)]

    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        os.environ |= {folders.VARIABLE: folder, **QUIET}
        app, ready_made = (stack.enter_context(serving(data, made)) for made in (False, True))
        print("| Time for a page, app / ready-made | Median | 95th percentile | Slowest |")
        print("|---|--:|--:|--:|")
        if browser:
            title = "1 visitor, until Chromium has drawn it"
            asyncio.run(play(title, browser_visitor, script(1), app, ready_made))
        asyncio.run(play("1 visitor, until its last byte", visitor, script(1), app, ready_made))
        lesson = script(visitors)
        app.analyse()
        wait_for("The analysis", app.analysed)
        title, before = f"{visitors} visitors and an analysis, until its last byte", app.analysed()
        memory = asyncio.run(play(title, visitor, lesson, app, ready_made))
        print(
            f"\nAll {visitors * len(lesson):,} pages of the class had their own answer, while the "
            f"analysis read {app.analysed() - before:,} questions."
        )
        quarters = (f"{memory[rounds * part // 4]:,.0f}" for part in range(5))
        print(f"The server's memory at the start and after each quarter: {', '.join(quarters)} MB.")


if __name__ == "__main__":
    typer.run(main)
