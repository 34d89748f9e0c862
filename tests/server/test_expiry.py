import asyncio
import time

import pytest

from caesar.errors import InputError
from caesar.server import expiry, held, store
from caesar.server.store import Store


def test_only_visitors_who_have_changed_nothing_for_the_time_lose_their_work(made_up, monkeypatch):
    idle, active, began = Store.of("idle"), Store.of("active"), time.time()
    idle.add(made_up)
    key = active.add(made_up)
    monkeypatch.setattr(time, "time", lambda: began + 3000)
    active.set_opened(key)
    monkeypatch.setattr(time, "time", lambda: began + 4000)
    store.expire(3600)
    assert idle.megabytes() == 0 and len(active.load(key).data.records) == 60


@pytest.mark.parametrize("hours", ["", "0.00002"])
def test_a_running_server_deletes_work_only_if_it_was_given_a_time(
    made_up, monkeypatch, hours, awaited
):
    monkeypatch.setenv(expiry.VARIABLE, hours)
    (own := Store.of("visitor")).add(made_up)
    held.keep(text := held.Text("visitor", "A contract."))

    async def serve():
        async with expiry.sweeping(None):
            for _ in range(100 if hours else 1):
                await asyncio.sleep(0.2)
                if not own.entries():
                    break

    awaited(serve())
    assert len(own.entries()) == (0 if hours else 1)
    if hours:
        with pytest.raises(InputError):
            held.find(text.key, "visitor")


def test_a_time_in_words():
    words = [expiry.in_words(hours) for hours in (0.5, 1, 1.5, 24, 168)]
    assert words == ["30 minutes", "1 hour", "1.5 hours", "24 hours", "7 days"]
