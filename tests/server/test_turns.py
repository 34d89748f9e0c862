import threading
from contextlib import ExitStack, contextmanager

from caesar.server import turns


def draw():
    with turns.drawing():
        pass


def started(work):
    thread = threading.Thread(target=work)
    thread.start()
    return thread


def waits(thread):
    thread.join(0.1)
    return thread.is_alive()


def ends(thread):
    thread.join(10)
    return not thread.is_alive()


@contextmanager
def another_visitor(doing):
    inside, done = threading.Event(), threading.Event()

    def visit():
        with doing:
            inside.set()
            done.wait()

    thread = started(visit)
    inside.wait()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_charts_wait_for_a_reply_but_not_for_one_on_a_long_passage():
    with another_visitor(turns.replying("a" * (turns.LONG_PASSAGE + 1))):
        with another_visitor(turns.replying("A short passage.")):
            assert waits(page := started(draw))
        assert ends(page)


def test_pages_are_drawn_two_at_a_time():
    with another_visitor(turns.drawing()), ExitStack() as second:
        assert ends(started(draw))
        second.enter_context(another_visitor(turns.drawing()))
        assert waits(third := started(draw))
        second.close()
        assert ends(third)


def test_slow_work_waits_for_a_page_unless_it_is_part_of_one():
    def within_a_page():
        with turns.drawing():
            turns.give_way()

    with another_visitor(turns.drawing()):
        assert waits(slow := started(turns.give_way))
        assert ends(started(within_a_page))
    assert ends(slow)
