import threading

from caesar.server import turns


def test_charts_wait_for_a_reply_but_not_for_one_on_a_long_passage():
    waiting = threading.Thread(target=turns.give_way)
    with turns.replying("a" * (turns.LONG_PASSAGE + 1)):
        with turns.replying("A short passage."):
            waiting.start()
            waiting.join(0.1)
            assert waiting.is_alive()
        waiting.join(10)
        assert not waiting.is_alive()
