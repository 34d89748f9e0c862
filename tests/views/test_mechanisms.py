from dataclasses import replace

import numpy as np
import pytest

from caesar.views import mechanisms
from caesar.views.mechanisms import Attempt


@pytest.fixture(scope="module")
def reading(reader):
    return reader.read("Oda Venn built < the > mill", "Who built it?")


def peaks(*places):
    """Log probabilities over seven tokens, with a half at each row's place."""
    rows = np.full((len(places), 7), 0.5 / 6)
    rows[range(len(places)), places] = 0.5
    return np.log(rows)


def test_only_the_iterations_that_were_needed_are_listed(reading):
    trace = {
        "iteration_starts": peaks(2, 0, 0, 0),
        "iteration_ends": peaks(0, 1, 1, 1),
        "iterations": np.array(3.0),
    }
    traced = replace(reading, trace=trace)
    assert mechanisms.iterations(traced) == [
        ("built … Oda (the end is before the start)", pytest.approx(0.25), ""),
        ("Oda Venn", pytest.approx(0.25), ""),
        ("Oda Venn", pytest.approx(0.25), "unchanged"),
    ]
    figure = mechanisms.iteration_chart(traced)
    assert list(figure.layout.yaxis.ticktext[:3]) == ["start 1", "end 1", "start 2"]
    assert figure.data[0].z.argmax(1).tolist() == [2, 0, 0, 1, 0, 1]


def test_the_likeliest_turn_is_the_one_that_stops(reading):
    trace = {
        "turn_starts": peaks(0, 3),
        "turn_ends": peaks(0, 6),
        "turn_stops": np.log([0.3, 0.7]),
    }
    assert mechanisms.turns(replace(reading, trace=trace)) == [
        ("Oda", pytest.approx(0.3), ""),
        ("< the > mill", pytest.approx(0.7), "stops here"),
    ]


def test_a_guess_stays_text():
    assert "&lt;b&gt;" in mechanisms.attempts([Attempt("<b>", 0.5)])


def test_a_span_that_crosses_a_gap_or_the_end_is_blank(reading):
    cut = replace(reading, window=(0, 1, 5, 6), answer=replace(reading.answer, start=0, end=3))
    drawn = mechanisms.span_chart(cut, np.ones((4, 3))).data[0].z
    assert np.isfinite(drawn).astype(int).tolist() == [[1, 1, 0, 1, 1], [1, 0, 0, 1, 0], [0] * 5]


def test_shades_fall_on_the_tokens_that_were_read(reading):
    cut, values = replace(reading, window=(1, 2, 6)), np.array([0.25, 0.75, 0.5])
    assert mechanisms.shades(cut, values) == {1: 0, 2: 1, 6: 0.5}
    assert "0.25 (“Venn”) to 0.75 (“built”)" in mechanisms.extremes(cut, values)
    assert mechanisms.shades(cut, np.ones(3)) == {1: 0, 2: 0, 6: 0}
