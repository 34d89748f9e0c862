"""A lecture hall on one server: the time to each reply and to its whole page, and memory.

python benchmarks/classroom.py dev-v1.1.json

In each round four visitors in five put questions of their own to the lecturer's new passage, and
the rest bring their own. Meanwhile a researcher analyses the whole file, and one more visitor
uploads a long PDF and asks it a question.

Two servers take turns. One is the app. The other is the same app with every reading, chart and
marked passage made beforehand, which leaves only what Streamlit itself costs. To see whether
memory levels off, give --rounds 40.
"""

import asyncio
import ctypes
import io
import json
import multiprocessing
import os
import random
import re
import socket
import sys
import tempfile
import textwrap
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
import pypdfium2 as pdfium
import requests
import typer
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from caesar import Reader, Reading
from caesar.analysis import run
from caesar.data import folders
from caesar.data.loading import load
from caesar.server import jobs, workspace
from caesar.server.readings import read
from caesar.server.store import Store
from caesar.text import documents
from caesar.ui import readers, server
from caesar.views import answer, check, passage, stage_links
from caesar.views.charts import figures, sentences, token_charts

PATIENCE = 600  # seconds
PDF_NAME = "report.pdf"
LINES_A_PAGE = 45
QUOTED = re.compile(r'"answer-text[^>]*>([^<]*)<')
QUIET = {"STREAMLIT_SERVER_HEADLESS": "true", "STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "true"}
MADE_BEFOREHAND: list[Callable[..., Any]] = [
    *(read, answer.card, answer.working, answer.best_spans, stage_links.html),
    *(check.excerpt, check.candidates, check.verdicts, check.decision),
    *(passage.question, passage.html, passage.legend, sentences.ranking, sentences.overview),
    *(token_charts.attention, token_charts.pointer),
]


class Wait(NamedTuple):
    """In seconds."""

    reply: float
    last_byte: float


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


class Tab:
    """Sends what a browser would, and takes in the whole page without drawing it."""

    def __init__(self, connection: websockets.ClientConnection, port: int) -> None:
        self._connection, self._address, self._session = connection, f"http://127.0.0.1:{port}", ""
        self._request = BackMsg(rerun_script=ClientState())

    @classmethod
    async def open(cls, stack: AsyncExitStack, port: int) -> "Tab":
        address = f"ws://127.0.0.1:{port}/_stcore/stream"
        connecting = websockets.connect(
            address, max_size=None, open_timeout=PATIENCE, ping_interval=None, proxy=None
        )
        tab = cls(await stack.enter_async_context(connecting), port)
        opening, widgets = await tab._page(), tab._request.rerun_script.widget_states.widgets
        for kind in ("text_area", "text_input", "file_uploader"):
            widgets.add(id=next(filter(None, (getattr(e, kind).id for _, e in opening))))
        return tab

    async def ask(self, expected: Reading) -> Wait:
        passage_box, question_box, _ = self._request.rerun_script.widget_states.widgets
        passage_box.string_value, question_box.string_value = expected.passage, expected.question
        return await self._answered(expected, time.perf_counter())

    async def upload(self, pdf: bytes, expected: Reading) -> Wait:
        """From choosing the file to the page that answers from it."""
        began, asking = time.perf_counter(), BackMsg()
        asking.file_urls_request.session_id = self._session
        asking.file_urls_request.file_names.append(PDF_NAME)
        await self._connection.send(asking.SerializeToString())
        while not (reply := await self._reply()).HasField("file_urls_response"):
            pass
        urls = reply.file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, pdf)
        passage_box, question_box, uploader = self._request.rerun_script.widget_states.widgets
        passage_box.ClearField("string_value")
        question_box.string_value = expected.question
        files = uploader.file_uploader_state_value.uploaded_file_info
        del files[:]
        files.add(name=PDF_NAME, size=len(pdf), file_id=urls.file_id, file_urls=urls)
        return await self._answered(expected, began)

    def _put(self, path: str, pdf: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False  # no proxy
            http.get(f"{self._address}/_stcore/health")
            token = {"X-Xsrftoken": str(http.cookies["_streamlit_xsrf"])}
            sent = http.put(self._address + path, files={"file": (PDF_NAME, pdf)}, headers=token)
            sent.raise_for_status()

    async def _answered(self, expected: Reading, began: float) -> Wait:
        arrivals = await self._page()
        seconds = time.perf_counter() - began
        replied, card = next(
            (at, e.html.body) for at, e in arrivals if "answer-card" in e.html.body[:40]
        )
        charts = [e.plotly_chart.spec for _, e in arrivals if e.plotly_chart.spec]
        rows = [figures.label(token.word, 18) for token in expected.question_tokens]
        heatmaps = sum(json.loads(c)["layout"]["yaxis"].get("ticktext") == rows for c in charts)
        if QUOTED.findall(card) != QUOTED.findall(answer.quotation(expected)) or heatmaps != 2:
            raise SystemExit(f"The page for {expected.question!r} was wrong or incomplete.")
        return Wait(replied - began, seconds)

    async def _page(self) -> list[tuple[float, Element]]:
        """Each element, with the time at which it came."""
        await self._connection.send(self._request.SerializeToString())
        arrivals = []
        while not (reply := await self._reply()).HasField("script_finished"):
            self._session = self._session or reply.new_session.initialize.session_id
            if reply.HasField("page_info_changed"):
                self._request.rerun_script.query_string = reply.page_info_changed.query_string
            arrivals.append((time.perf_counter(), reply.delta.new_element))
            if reply.delta.new_element.HasField("exception"):
                raise SystemExit("A page failed, so its time would mean nothing.")
        return arrivals

    async def _reply(self) -> ForwardMsg:
        return ForwardMsg.FromString(await self._connection.recv(decode=False))


@contextmanager
def paused(other: Server) -> Iterator[None]:
    """So that one server's analysis does not slow the other."""
    other.process.suspend()
    try:
        yield
    finally:
        other.process.resume()


async def play(
    rounds: Sequence[Sequence[Reading]],
    app: Server,
    ready_made: Server,
    uploads: Sequence[tuple[bytes, Reading]] = (),
) -> list[float]:
    """Everyone asks at once. Prints two rows, and gives the app's MB after each round."""
    real, ready, memory = [], [], []
    async with AsyncExitStack() as stack:
        rehearsal, uploader = [await Tab.open(stack, each.port) for each in (ready_made, app)]
        here = await asyncio.gather(*(Tab.open(stack, app.port) for _ in rounds[0]))
        there = await asyncio.gather(*(Tab.open(stack, ready_made.port) for _ in rounds[0]))
        for readings, upload in zip_longest(rounds, uploads):
            sending = upload and asyncio.create_task(uploader.upload(*upload))
            real.append(await together(here, readings))
            if sending:
                await sending
            memory.append(app.process.memory_info().rss / 1e6)
            with paused(app):
                for reading in readings:
                    await rehearsal.ask(reading)
                ready.append(await together(there, readings))
    ours, theirs = (np.percentile(waits[1:], [50, 95], axis=(0, 1)).T for waits in (real, ready))
    for until, times in zip(("the reply", "the last byte"), ours, strict=True):
        cells = (
            f"{a / b:.2f} ({1000 * a:,.0f} / {1000 * b:,.0f} ms)"
            for a, b in zip(times, theirs[-1], strict=True)
        )
        print(f"| {len(here)} | {until} | {' | '.join(cells)} |", flush=True)
    return memory


async def together(tabs: Sequence[Tab], readings: Sequence[Reading]) -> list[Wait]:
    return await asyncio.gather(*(tab.ask(r) for tab, r in zip(tabs, readings, strict=True)))


def pdf(passages: Sequence[str], pages: int) -> bytes:
    """The passages as a typeset report."""
    lines = [line for passage in passages for line in (*textwrap.wrap(passage, 90), "")]
    document = pdfium.PdfDocument.new()
    for first in range(0, len(lines), LINES_A_PAGE)[:pages]:
        page = document.new_page(595, 842)
        for row, line in enumerate(lines[first : first + LINES_A_PAGE]):
            text = pdfium.raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 10)
            letters = ctypes.create_string_buffer(f"{line or ' '}\0".encode("utf-16-le"))
            pdfium.raw.FPDFText_SetText(text, ctypes.cast(letters, pdfium.raw.FPDF_WIDESTRING))
            pdfium.raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 60, 780 - 15 * row)
            pdfium.raw.FPDFPage_InsertObject(page, text)
        page.gen_content()
    document.save(file := io.BytesIO())
    return file.getvalue()


def main(data: Path, visitors: int = 100, rounds: int = 3, pages: int = 100) -> None:
    """Each scene opens with one more round, which warms up and is not counted."""
    records, chance = list(load(data).records), random.Random(0)
    if min(visitors, rounds, pages) < 1 or len(records) < visitors:
        raise SystemExit("Give a visitor, a round, a page, and a file with a question for each.")
    reader = Reader.load(device=os.environ.get("CAESAR_DEVICE", "auto"))

    def a_round(size: int) -> list[Reading]:
        """The lecturer's passage is asked the questions that stand next to it in the file."""
        following = size * 4 // 5
        first = chance.randrange(len(records) - following + 1)
        pairs = [(records[first].passage, r.question) for r in records[first : first + following]]
        pairs += [(r.passage, r.question) for r in chance.sample(records, size - following)]
        return [reader.read(*pair) for pair in pairs]

    def script(size: int, rounds: int) -> list[list[Reading]]:
        return [a_round(size) for _ in range(rounds + 1)]

    def an_upload() -> tuple[bytes, Reading]:
        some = records[chance.randrange(len(records) // 2 + 1) :]
        file = pdf(list(dict.fromkeys(record.passage for record in some)), pages)
        return file, reader.read(documents.read(file, PDF_NAME).text, some[0].question)

    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        os.environ |= {folders.VARIABLE: folder, **QUIET}
        app, ready_made = (stack.enter_context(serving(data, made)) for made in (False, True))
        print("| Visitors | App / whole ready-made page, until | Median | 95th percentile |")
        print("|--:|---|--:|--:|")
        asyncio.run(play(script(1, 10 * rounds), app, ready_made))
        lesson, uploads = script(visitors, rounds), [an_upload() for _ in range(rounds + 1)]
        app.analyse()
        wait_for("The analysis", app.analysed)
        before = app.analysed()
        memory = asyncio.run(play(lesson, app, ready_made, uploads))
        print(
            f"\nAll {visitors * len(lesson):,} pages of the class had their own answer, while the "
            f"analysis read {app.analysed() - before:,} questions. The server's memory after each "
            f"round was {', '.join(f'{megabytes:,.0f}' for megabytes in memory)} MB."
        )


if __name__ == "__main__":
    typer.run(main)
