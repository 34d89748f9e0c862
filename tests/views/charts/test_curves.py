from caesar.analysis import curves, retention
from caesar.views.charts import curves as view


def test_the_papers_figure_has_each_selector_the_baseline_and_the_papers_points():
    kept = curves.shipped("kept-train")
    *lines, paper = view.chart(kept, "Answers kept", "%", paper=True).data
    assert [list(line.y) for line in lines] == [kept.lines[name] for name in retention.SELECTORS]
    assert dict(zip(paper.x, paper.y, strict=True)) == {150: 92.17, 200: 98.31}
    assert f"alone keeps {kept.at('first', 200):.1f}%" in view.against_baseline(kept)


def test_a_sample_is_called_one():
    sample = curves.Curves([25], {}, 1000, 10570, "caesar")
    assert view.basis(sample) == "A random 1,000 of 10,570 questions, with the reader caesar."
    assert view.basis(curves.Curves([25], {}, 1, 1)) == "Measured on 1 question."
