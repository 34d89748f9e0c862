import json

from streamlit.testing.v1 import AppTest

from caesar.analysis.behaviour import probes
from caesar.ui import readers


def test_a_cell_opens_its_failing_cases(monkeypatch, paper_reader):
    monkeypatch.setattr(readers, "names", lambda: ["baseline", "caesar"])
    page = AppTest.from_string(
        "from caesar.ui.compare import probes; probes.show()", default_timeout=300
    )
    page.session_state["probe-cell"] = 9 + 4
    page.run().button[0].click().run()
    html = " ".join(json.loads(page.get("bidi_component")[0].proto.json)["html"].split())
    comparatives = probes.probe(paper_reader)[4]
    assert html.count("data-click") == 18
    assert f"caesar fails {len(comparatives.failures)} of 24 on “comparatives”" in html
    assert all(probe.passage in html for probe, _ in comparatives.failures)
