"""One app server and one browser for all the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect, sync_playwright

PATIENCE = 180  # seconds, for a busy machine
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        found = [playwright.chromium.executable_path, *map(shutil.which, ("chromium", "chrome"))]
        program = next((path for path in found if path and Path(path).exists()), None)
        if program is None:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("There is no Chromium. Install it, or run `playwright install chromium`.")
        expect.set_options(timeout=1000 * PATIENCE)
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """`with serve(*flags) as address` runs `caesar app`, or `program`, from an empty folder."""

    @contextmanager
    def serving(*flags, program=("-m", "caesar", "app", "--port"), port=0, **variables):
        folder = tmp_path_factory.mktemp("server")
        with socket.create_server(("127.0.0.1", port)) as spare:
            port = spare.getsockname()[1]
        own = {"STREAMLIT_SERVER_HEADLESS": "true", "CAESAR_DATA_DIR": str(folder)}
        command = [sys.executable, *map(str, (*program, port, *flags))]
        with subprocess.Popen(command, cwd=folder, env=os.environ | own | variables) as process:
            try:
                wait_until_listening(process, port)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.kill()

    return serving


def wait_until_listening(process, port):
    deadline = time.monotonic() + 2 * PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    pytest.fail("The app did not start.")


@pytest.fixture(scope="session")
def server(browser, serve):
    """The address of the shared app."""
    with serve() as address:
        yield address


@pytest.fixture
def new_page(browser, server):
    """Opens a page for a new visitor, with any options of Playwright's `new_context`.

    The test fails if such a page throws, shows a traceback, or asks another host for anything.
    """
    pages, faults = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("blob", "data", "file") and address.hostname != "127.0.0.1":
            faults.append(f"a request to {request.url}")

    def opened(**options):
        defaults = {"base_url": server, "viewport": {"width": 1440, "height": 900}}
        context = browser.new_context(**defaults | options)
        context.set_default_timeout(1000 * PATIENCE)
        context.on("request", note_request)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        pages.append(context.new_page())
        return pages[-1]

    yield opened
    for page in pages:
        faults.extend(page.get_by_test_id("stException").all_inner_texts())
        page.context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def choose():
    """`choose(page, menu, title)`. A menu shuts if the page scrolls, so it is opened again."""

    def choosing(page, menu, title, key=None, exact=True):
        box, option = page.get_by_role("combobox", name=menu), page.get_by_role("option")
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with suppress(TimedOut):
                if not option.count():
                    box.click()
                option.first.wait_for(timeout=5000)
                if key:  # a long menu draws only the options in view
                    page.keyboard.press(key)
                return page.get_by_role("option", name=title, exact=exact).click(timeout=5000)
        pytest.fail(f"The menu {menu} did not offer {title}.")

    return choosing


@pytest.fixture
def visit(page):
    """`visit("/compare", reader="caesar")` opens that link in `page`, and waits for it."""

    def visiting(path="/", **link):
        page.goto(f"{path}?{urlencode(link)}" if link else path)
        page.locator("h1").first.wait_for()
        page.locator(IDLE).wait_for()
        return page

    return visiting
