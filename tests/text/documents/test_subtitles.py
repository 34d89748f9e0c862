import pytest

from caesar.text import documents

CUES = {
    "f.vtt": "WEBVTT\n\nNOTE by Ann\n\nintro\n00:01.000 --> 00:03.500 align:start\n"
    "It was built by the <b>Royal</b>\n\n"
    "01:02:03.500 --> 01:02:06.000\nHarbour Board\n&amp; its 2\n",
    "f.srt": "1\r\n00:00:01,000 --> 00:00:03,500\r\n{\\an8}It was built by the Royal\r\n\r\n2\r\n"
    "01:02:03,500 --> 01:02:06,000\r\nHarbour Board & its\r\n2\r\n",
    "f.sbv": "0:00:01.000,0:00:03.500\nIt was built by the Royal\n\n"
    "1:02:03.500,1:02:06.000\nHarbour Board & its 2",
    "rolling.vtt": "WEBVTT\n\n00:01.000 --> 00:03.500\n \nIt was<00:00:02.000>"
    "<c> built by the Royal</c>"
    "\n\n00:03.500 --> 01:02:03.500\nIt was built by the Royal\n \n\n"
    "01:02:03.500 --> 01:02:06.000\nIt was built by the Royal\nHarbour Board &amp; its 2",
}


@pytest.mark.parametrize("name", CUES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_subtitles_are_running_speech_with_times(name, encoding):
    found = documents.read(CUES[name].encode(encoding), name)
    assert found.text == "It was built by the Royal Harbour Board & its 2"
    places = [str(found.source(found.text.index(word))) for word in ("Royal", "Harbour")]
    assert places == [f"{name}, at 0:01", f"{name}, at 1:02:03"]


def test_each_speaker_starts_a_line():
    said = ["<v Oda>I built", "<v Oda>the mill.", "<v Tom>No.", "<v Ann>No."]
    cues = "".join(f"\n\n00:0{n}.000 --> 00:0{n + 1}.000\n{words}" for n, words in enumerate(said))
    text = documents.read(f"WEBVTT{cues}".encode(), "f.vtt").text
    assert text == "Oda: I built the mill.\nTom: No.\nAnn: No."


def test_a_stray_blank_line_or_a_repeated_word_loses_nothing():
    cues = "1\n00:00:01,000 --> 00:00:02,000\nWho?\n\nNo.\n\n2\n00:00:02\t-->\t00:00:04\nNo.\n"
    assert documents.read(cues.encode(), "f.srt").text == "Who? No. No."


def test_captions_that_roll_up_say_each_line_once():
    cues = (
        "WEBVTT\n\n00:01.000 --> 00:03.000\none\n\n00:03.000 --> 00:03.010\none\n\n"
        "00:03.010 --> 00:05.000\none\ntwo\n"
    )
    assert documents.read(cues.encode(), "f.vtt").text == "one two"
