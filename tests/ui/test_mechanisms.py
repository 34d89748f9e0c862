import pytest

SECTIONS = {
    "match-lstm": "Matching in each direction",
    "dcn": "Guessing again",
    "bidaf": "Attention the other way",
    "mpcm": "The relevancy filter",
    "rasor": "Scoring every span",
    "reasonet": "Reading in turns",
    "chunk-reader": "Scoring every span",
    "fine-grained-gating": "Meaning or spelling",
    "baseline": None,
}


@pytest.mark.parametrize(
    "link", [{}, {"passage": "Zinc", "question": "What"}], ids=["usual", "tiny"]
)
@pytest.mark.parametrize("name", SECTIONS)
def test_the_read_page_shows_a_readers_own_trace_and_no_others(app, name, link):
    page = "".join(element.proto.body for element in app(reader=name, **link).get("html"))
    shown = {title for title in SECTIONS.values() if f"<h2>{title}</h2>" in page}
    assert shown == {SECTIONS[name]} - {None}
    assert ("<h2>Coattention</h2>" in page) == (name in ("dcn", "reasonet"))
