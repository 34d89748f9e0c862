"""A new feature stays out of the way: no page's first screen gains a control."""

import pytest

MOST = {"/": 17, "/walkthrough": 24, "/summariser": 11, "/errors": 18, "/compare": 8}
"""What `CONTROLS` finds at 1440 by 900. The list of questions is left out."""

CONTROLS = """main => [...main.querySelectorAll("button, input, textarea, summary, a[href]")]
    .filter((each) => {
        const box = each.getBoundingClientRect();
        const inView = each.checkVisibility() && box.width && box.top < innerHeight;
        return inView && !each.closest(".cases");
    })
    .map((each) => (each.ariaLabel || each.textContent).trim().slice(0, 30))"""


@pytest.mark.parametrize("path", MOST)
def test_a_first_screen_has_no_more_controls_than_it_had(visit, path):
    page = visit(path)
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")  # all are drawn
    controls = page.get_by_test_id("stMain").evaluate(CONTROLS)
    assert 0 < len(controls) <= MOST[path], controls
