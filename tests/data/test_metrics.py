import pytest

from caesar.data import metrics


@pytest.mark.parametrize(
    ("prediction", "golds", "exact", "f1"),
    [
        ("The  Old Mill!", ["old mill"], True, 1),
        ("in 1874", ["1874"], False, 2 / 3),
        ("in 1874", ["1874", "In 1874."], True, 1),
        ("red red kiln", ["red kiln door"], False, 2 / 3),
        ("theatre", ["atre"], False, 0),
        ("par\xadaf\u200bfin", ["paraffin"], True, 1),
        ("flour", ["ﬂour"], True, 1),
        ("lime-\r\nstone", ["limestone"], True, 1),
        ("well-\nknown", ["well-known"], True, 1),
        ("Zoe\u0308 Venn", ["Zoë Venn"], True, 1),
        ("a\u0300 la carte", ["à la carte"], True, 1),
        ("Zoe Venn", ["Zoë Venn"], False, 0.5),
        ("x²", ["x2"], False, 0),
        ("", ["kiln"], False, 0),
    ],
)
def test_scores(prediction, golds, exact, f1):
    assert metrics.exact_match(prediction, golds) is exact
    assert metrics.f1(prediction, golds) == pytest.approx(f1)
