"""Subtitles (WebVTT, SubRip or SubViewer) as running speech, with the time of each part."""

import html
import re
from collections.abc import Iterator

from caesar.text.documents import extract, kinds
from caesar.text.documents.extract import Extract, Source

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d)(?:[.,]\d{1,3})?"
_TIMES = r"[ \t]*+[\d:.,]+[ \t]*+-->|[\d:]+\.\d+,[\d:]+\.\d+$"
_CUE = re.compile(
    rf"^(?={_TIMES})[ \t]*+{_TIME}(?:[ \t]*-->[ \t]*|,){_TIME}.*((?:\n(?!{_TIMES}).+)*+)",
    re.MULTILINE,
)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]{1,80})>")
_STYLING = re.compile(r"</?[a-zA-Z][^<>]{0,200}>|<[\d:.]+>|\{\\[^{}]{0,200}\}")
_NEW_SPEAKER = re.compile(r"- ?[^\W\d]|>>|[A-Z][\w .'-]{0,30}: ")


def read(data: bytes, name: str) -> Extract:
    text = re.sub(r"\r\n?", "\n", kinds.plain_text(data, name))
    extract.check_unpacked(name, len(text), text.count("\n"))
    # A cue's number, where no true blank line parts it from the cue before.
    text = re.sub(r"\n\d+[ \t]*+(?=\n.*-->)", "\n", text)
    if not text.lstrip().startswith("WEBVTT"):  # the only kind with notes between its cues
        text = re.sub(r"\n\n+", "\n", text)
    return Extract.gather(_speech(text, name))


def _speech(text: str, name: str) -> Iterator[tuple[Source, str]]:
    speaker, last_words, last_end = None, "", None
    for cue in _CUE.finditer(text):
        hours, minutes, seconds = (int(number or 0) for number in cue.group(1, 2, 3))
        clock = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
        follows, last_end = cue.group(1, 2, 3) == last_end, cue.group(4, 5, 6)
        rolls = follows and (cue[7].count("\n") > 1 or cue.group(1, 2, 3) == last_end)
        for index, line in enumerate(filter(str.strip, cue[7].split("\n"))):
            words = " ".join(html.unescape(_STYLING.sub("", line)).split())
            gap = "\n" if _NEW_SPEAKER.match(words) else " "
            if (voice := _VOICE.search(line)) and voice[1] != speaker:
                speaker, gap = voice[1], f"\n{html.unescape(voice[1])}: "
            elif not words or (rolls and index == 0 and words == last_words):
                continue  # automatic captions roll up: a cue opens with the line before
            gap, last_words = gap if last_words else gap.lstrip(), words
            yield Source(name, time=clock), gap + words
