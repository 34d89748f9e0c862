"""The tags and the note on one question, stored as they are typed."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from caesar.analysis.notes import Change, Key, Note, spellings
from caesar.data.records import Record
from caesar.server import workspace
from caesar.server.store import Store
from caesar.ui.error_analysis import state
from caesar.ui.widgets import live
from caesar.views.error_analysis import cases

_SUGGESTED = 16
_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


@dataclass
class _Boxes:
    """The two widgets on one question. To give one a new value, give it a new serial number."""

    analysis: str
    question: Key
    tags: tuple[str, ...]
    text: str
    """What they held when they were last stored."""
    tags_serial: int = 0
    text_serial: int = 0

    @property
    def keys(self) -> tuple[str, str]:
        name = f"{self.analysis}-{self.question.id}"
        return f"tags-{self.tags_serial}-{name}", f"note-{self.text_serial}-{name}"


def attend(work: Store) -> None:
    """Store what was typed. Call it at the top of the page, before any note is read.

    This is no callback, since a run that is cut short by the next click may skip its callbacks.
    """
    for boxes in _drawn().values():
        _store(work, boxes)


def show(work: Store, analysis: str, record: Record, note: Note, known: list[str]) -> None:
    """`known` are the tags to suggest."""
    is_new = (analysis, record.id) not in _drawn()
    opening = _Boxes(analysis, Key.of(record), note.tags, note.text)
    boxes = _drawn().setdefault((analysis, record.id), opening)
    if spellings(boxes.tags).keys() != spellings(note.tags).keys():  # changed from elsewhere
        boxes.tags, boxes.tags_serial = note.tags, boxes.tags_serial + 1
    if boxes.text.strip() != note.text:
        boxes.text, boxes.text_serial = note.text, boxes.text_serial + 1
    others = [tag for tag in known if tag.casefold() not in spellings(note.tags)][:_SUGGESTED]

    @state.reporting("note")
    def add(index: int) -> None:
        workspace.change_note(work, analysis, boxes.question, Change(tuple(others[index:][:1])))

    with st.container(key="note-editor", gap="xsmall"):
        st.multiselect(
            "Tags",
            boxes.tags,  # with other options, Enter would take one of those for what was typed
            boxes.tags,
            key=boxes.keys[0],
            placeholder="Type a tag and press Enter",
            accept_new_options=True,
            select_all=False,
        )
        live.show(cases.suggested(others), "known-tags", add)
        st.text_area("Note", note.text, key=boxes.keys[1], placeholder="Saved as you type")
        state.problem("note")
        st.components.v2.component("caesar_note", js=_SCRIPT)(key="note-sender")
    if is_new and _store(work, boxes):  # the browser outlived a restart of the server
        st.rerun()


def _drawn() -> dict[tuple[str, str], _Boxes]:
    return st.session_state.setdefault("note-boxes", {})


def _store(work: Store, boxes: _Boxes) -> bool:
    """Only the difference is stored, so that what was done in another tab is not undone."""
    tags = tuple(st.session_state.get(boxes.keys[0], boxes.tags))
    text = st.session_state.get(boxes.keys[1], boxes.text)
    stored = False
    if tags != boxes.tags:
        added = tuple(tag for tag in tags if tag not in boxes.tags)
        removed = tuple(tag for tag in boxes.tags if tag not in tags)
        boxes.tags = tags
        with state.reporting("note"):
            workspace.change_note(work, boxes.analysis, boxes.question, Change(added, removed))
            stored = True
    if text != boxes.text:
        with state.reporting("note"):  # a text that is refused stays in its box
            change = Change(text=text, base=boxes.text)
            workspace.change_note(work, boxes.analysis, boxes.question, change)
            boxes.text, stored = text, True
    return stored
