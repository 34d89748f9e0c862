import json
from collections import Counter
from types import SimpleNamespace

import pytest

from caesar.analysis.behaviour import probes
from caesar.data import metrics


def answering(choose):
    """A reader that gives `choose(probe)`, and declines where that is empty."""
    cases = {(probe.passage, probe.question): probe for probe in probes.cases()}

    def stream(pairs):
        for answer in (choose(cases[pair]) for pair in pairs):
            yield SimpleNamespace(abstains=not answer, answer=SimpleNamespace(text=answer or "it"))

    return SimpleNamespace(stream=stream)


def test_the_cases_are_distinct_seeded_and_true_to_their_passages():
    cases = probes.cases()
    assert cases == probes.cases()
    assert len({(probe.passage, probe.question) for probe in cases}) == len(cases)
    assert list(Counter(probe.capability for probe in cases).values()) == [24] * 9
    for probe in cases:
        assert bool(probe.right) == (probe.capability != "no answer")
        assert {*metrics.normalise(f"{probe.right} {probe.wrong}")} <= {
            *metrics.normalise(probe.passage)
        }


@pytest.mark.parametrize(
    ("choose", "failed"),
    [
        (lambda probe: probe.right, [0] * 9),
        (lambda probe: f"the very {probe.right}", [0] * 8 + [24]),
        (lambda probe: probe.wrong, [24] * 8 + [0]),
        (lambda probe: probe.passage, [24] * 9),
        (lambda probe: "", [24] * 8 + [0]),
    ],
    ids=["right", "loose boundaries", "wrong", "everything", "always declines"],
)
def test_only_the_right_candidate_passes(choose, failed):
    assert [len(each.failures) for each in probes.probe(answering(choose))] == failed


def test_the_command_lists_each_capability_with_its_failures(command, paper_reader):
    status, out, _ = command("probe", "--reader", "caesar", "--json")
    found = json.loads(out)
    assert status == 0 and [each["cases"] for each in found] == [24] * 9
    assert [each["failed"] for each in found] == [len(each["failures"]) for each in found]
    first = next(failure for each in found for failure in each["failures"])
    reading = paper_reader.read(first["passage"], first["question"])
    assert first["answer"] == ("" if reading.abstains else reading.answer.text)
