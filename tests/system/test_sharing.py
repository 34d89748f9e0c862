import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from caesar.system.sharing import shared


def test_threads_that_ask_together_get_one_result():
    def slow(key):
        time.sleep(0.05)  # so that the others arrive meanwhile
        return object()

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(shared(slow, kept=2), "abababab"))) == 2


def test_other_work_does_not_wait():
    both_inside = threading.Barrier(2, timeout=30)
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(shared(lambda key: both_inside.wait(), kept=2), "ab")) == {0, 1}


def test_only_the_latest_are_kept():
    made = []
    once = shared(made.append, kept=2)
    for key in "abacab":
        once(key)
    assert made == list("abcb")


def test_a_failure_is_tried_again():
    divisors = [1, 0]
    once = shared(lambda number: number / divisors.pop(), kept=2)
    with pytest.raises(ZeroDivisionError):
        once(6)
    assert once(6) == 6
