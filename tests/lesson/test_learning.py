import re

import pytest
import torch

from caesar import InputError
from caesar.lesson import learner
from caesar.lesson.scene import Pick
from caesar.lesson.steps import STEPS
from caesar.reader import snapshots


@pytest.fixture
def run(lexicon):
    return learner.load(snapshots.SHIPPED, lexicon)


def test_the_shipped_run_is_small_and_mostly_early_and_it_learns(run):
    steps = list(run.weights)
    assert snapshots.SHIPPED.stat().st_size <= 4_000_000 and run.config.architecture == "caesar"
    assert len(steps) >= 8 and steps[0] == 0 and steps[len(steps) // 2] < steps[-1] / 10
    assert run.curve[-1].step == steps[-1] and run.curve[-1].f1 > 10 * run.curve[0].f1


def test_attention_and_the_pointer_begin_even_and_end_sharp(run, scene):
    task = learner.Task.of(scene.job, scene.reading.answer_rows, scene.reader.lexicon)
    first, last = (learner.attempt(run.network(end(run.weights)), task) for end in (min, max))
    even = 1 / len(scene.words)
    for name in ("attention", "start", "end"):
        assert getattr(first, name).max() < 3 * even and getattr(last, name).max() > 6 * even


def test_a_gradient_step_is_the_rate_times_the_gradient_on_a_copy(run, scene):
    task = learner.Task.of(scene.job, range(3, 5), scene.reader.lexicon)
    network, same = run.network(max(run.weights)), run.network(max(run.weights))
    next(learner.descend(network, task))
    same.loss(same(task.batch), task.gold).sum().backward()
    torch.optim.SGD(same.parameters(), learner.RATE).step()
    torch.testing.assert_close(network.state_dict(), same.state_dict())

    shown = [STEPS["gradient"].exhibit(scene, Pick(3, 4)) for _ in range(2)]
    assert shown[0] == shown[1] and float(shown[0].facts["after"]) < float(shown[0].facts["before"])
    (worked,) = shown[0].sums
    old, change = worked.lines[0].value, worked.lines[-2].value
    assert change and old - worked.in_model == pytest.approx(change, rel=0.1)


def test_the_slider_has_a_frame_and_a_sum_for_each_snapshot(run, scene):
    shown = STEPS["training"].exhibit(scene, Pick())
    positions = list(range(len(run.weights)))
    assert list(map(int, re.findall(r'data-frame="(\d+)"', shown.picture[1]))) == positions
    assert [each.frame for each in shown.sums] == positions
    last = run.curve[-1]
    assert re.findall(r"Held-out F1: ([\d.]+)", shown.aside)[-1] == f"{last.f1:.1f}"


def test_a_right_answer_is_found_by_its_words(scene, scenes):
    assert scene.find(" oda  venn") == Pick(11, 12)
    for missing in ("Od", "", "a brewery"):
        with pytest.raises(InputError, match="is not in the passage"):
            scene.find(missing)
