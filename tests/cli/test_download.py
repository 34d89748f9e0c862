"""`caesar download` and the page's button, against a server that the test starts."""

import errno
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from caesar.data import folders, squad
from caesar.paths import ROOT
from caesar.server import jobs
from caesar.server.store import Store

BODY = json.dumps([{"context": "Oda built it.", "question": "Who?", "answers": "Oda"}]).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, length, body = self.server.reply
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def site(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.reply = [], (200, len(BODY), BODY)
        monkeypatch.setattr(squad, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(
            squad, "SHA256", dict.fromkeys(squad.SHA256, hashlib.sha256(BODY).hexdigest())
        )
        monkeypatch.setenv(folders.VARIABLE, str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_it_fetches_once_and_mends_a_damaged_copy(command, site, tmp_path):
    status, out, _ = command("download")
    assert status == 0
    assert [Path(line) for line in out.splitlines()] == [tmp_path / name for name in squad.SHA256]
    (tmp_path / squad.DEV).write_bytes(BODY[:9])
    assert command("download")[1] == out
    assert site.asked == ["/dev-v1.1.json", "/train-v1.1.json", "/dev-v1.1.json"]
    assert (tmp_path / squad.DEV).read_bytes() == BODY


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, 4, b"oops"), "checksum differs"),
        ((200, len(BODY), BODY[:9]), "failed or broke off"),
        ((404, 0, b""), "failed or broke off"),
    ],
    ids=["wrong", "cut short", "missing"],
)
def test_a_broken_download_is_explained_and_not_kept(command, site, tmp_path, reply, message):
    site.reply = reply
    status, _, error = command("download")
    assert status == 2
    assert message in error
    assert not list(tmp_path.iterdir())


def test_a_full_disk_is_not_blamed_on_the_network(command, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("shutil.move", full)
    assert "No space left on device. Free some space" in command("download")[2]


def test_a_users_own_file_is_not_written_over(command, tmp_path):
    (tmp_path / squad.DEV).write_bytes(b"mine")
    assert "is there already" in command("download", "--to", tmp_path)[2]
    assert (tmp_path / squad.DEV).read_bytes() == b"mine"


def test_the_page_downloads_nothing_and_offers_the_dev_set_once_it_is_there(command, site):
    def buttons():
        return [button for button in page.run().button if "SQuAD" in button.label]

    page = AppTest.from_file(ROOT / "pages" / "errors.py", default_timeout=120)
    page.session_state["visitor"] = "a-visitor"
    assert (buttons(), site.asked) == ([], [])
    command("download")
    asked = list(site.asked)
    buttons()[0].click().run()
    work = Store.of(page.session_state["visitor"])
    assert jobs.latest(work.visitor).ended.wait(120)
    [entry] = work.entries()
    assert entry.title.startswith(squad.DEV) and site.asked == asked
