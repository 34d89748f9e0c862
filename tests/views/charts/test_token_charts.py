from dataclasses import replace

import numpy as np
import pytest

from caesar.views.charts import token_charts

FOX = "The fox saw the hen and the hen ran"


def test_repeated_words_keep_their_own_columns_and_bars(reader):
    reading = reader.read(FOX, "Who saw the hen near the fox ?")
    heatmap = token_charts.attention([reading], "passage_attention")
    pointer = token_charts.pointer([reading])
    np.testing.assert_array_equal(heatmap.data[0].z, reading.passage_attention.T)
    assert list(heatmap.layout.yaxis.ticktext) == reading.question.split()
    np.testing.assert_array_equal(pointer.data[0].y, reading.start_probabilities)
    np.testing.assert_array_equal(pointer.data[1].y, -reading.end_probabilities)
    for axis in (heatmap.layout.xaxis, pointer.layout.xaxis):
        assert list(axis.tickvals) == list(range(9))
        assert [t.removeprefix("<b>").removesuffix("</b>") for t in axis.ticktext] == FOX.split()


def test_the_box_is_round_the_answer_itself(answered):
    [box] = token_charts.pointer([answered(FOX, 24, 31)]).layout.shapes
    assert (box.x0, box.x1) == (5.5, 7.5)


def test_labels_are_not_read_as_markup(answered):
    reading = answered("Tea < cake & buns", 0, 3, question="A < b")
    layout = token_charts.attention([reading], "affinity").layout
    assert list(layout.xaxis.ticktext) == ["<b>Tea</b>", "&lt;", "cake", "&amp;", "buns"]
    assert list(layout.yaxis.ticktext) == ["A", "&lt;", "b", "?"]


@pytest.mark.parametrize("column", [0, 250, 499])
def test_a_long_chart_opens_on_a_legible_stretch_round_the_answer(answered, column):
    reading = answered("gull " * 500, 5 * column, 5 * column + 4)
    first, last = token_charts.pointer([reading]).layout.xaxis.range
    assert first < column < last == first + 40


def test_a_gap_in_the_window_is_an_empty_column(answered):
    reading = answered(FOX, 0, 3)
    kept = [0, 1, 7, 8]
    cut = replace(reading, window=tuple(kept), affinity=reading.affinity[kept])
    figure = token_charts.attention([cut], "affinity")
    assert list(figure.layout.xaxis.ticktext)[1:] == ["fox", "[…]", "hen", "ran"]
    assert np.isnan(figure.data[0].z[0]).tolist() == [False, False, True, False, False]
