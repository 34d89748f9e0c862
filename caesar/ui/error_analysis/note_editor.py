"""The tags and the note on one question. The browser keeps each change until it is stored."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from caesar.analysis.notes import Change, Key, Note
from caesar.data.records import Record
from caesar.errors import InputError
from caesar.server import workspace
from caesar.server.store import Store

KEY = "note-editor"

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_WATCHER = Path(__file__).with_name("note_watcher.js").read_text("utf-8")
_HTML = """<div class="note-editor">
  <label for="note-tags">Tags</label>
  <div class="tags box"><span class="chosen"></span>
    <input id="note-tags" autocomplete="off" placeholder="Type a tag and press Enter"></div>
  <div class="tags known"></div>
  <div class="heading"><label for="note-text">Note</label><span class="state"></span></div>
  <textarea id="note-text" class="box" rows="4" dir="auto"
    placeholder="Saved as you type"></textarea>
  <div class="refused" role="alert"></div>
</div>"""


@dataclass(frozen=True, kw_only=True)
class _Sent(Change):
    id: str
    analysis: str
    question: Key
    typing: bool = False
    """A tag that is not finished yet."""


@dataclass(frozen=True)
class _Outbox:
    changes: tuple[_Sent, ...] = ()
    redraw: int = 0
    """A new number asks for the whole page to be drawn again."""


@dataclass
class _Received:
    session: str = field(default_factory=lambda: secrets.token_hex(4))
    stored: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    outbox: _Outbox = field(default_factory=_Outbox)


_OUTBOX = TypeAdapter(_Outbox)


def attend(work: Store) -> None:
    """Call it at the top of the page, before any note is read."""
    _receive(work)
    watcher = st.components.v2.component("caesar_note_watcher", js=_WATCHER)
    watcher(key="note-watcher", on_unanswered_change=lambda: None)


def _receive(work: Store) -> bool:
    """Store what has come. True if the page should be redrawn.

    This is no callback, since a run that is cut short by the next click may skip its callbacks.
    """
    received = st.session_state.setdefault("notes-received", _Received())
    try:
        outbox = _OUTBOX.validate_python((st.session_state.get(KEY) or {}).get("outbox"))
    except ValidationError:
        return False
    for change in outbox.changes:
        if not (change.typing or change.id in received.stored or change.id in received.refused):
            try:
                workspace.change_note(work, change.analysis, change.question, change)
                received.stored.append(change.id)
            except InputError as error:
                received.refused[change.id] = str(error)
    before, received.outbox = received.outbox, outbox
    return outbox.redraw not in (0, before.redraw)


@st.fragment
def show(work: Store, analysis: str, record: Record, known: list[str]) -> None:
    """`known` are the tags to suggest."""
    if _receive(work):
        st.rerun()
    received: _Received = st.session_state["notes-received"]
    note = work.notes(analysis).get(record.id, Note())
    editor = st.components.v2.component("caesar_note", html=_HTML, js=_SCRIPT, isolate_styles=False)
    data = {
        "analysis": analysis,
        "question": Key.of(record),
        "tags": note.tags,
        "text": note.text,
        "known": known,
        "session": received.session,
        "stored": [c.id for c in received.outbox.changes if c.id in received.stored],
        "refused": received.refused,
    }
    editor(key=KEY, data=data, on_outbox_change=lambda: None)
