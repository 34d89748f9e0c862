import threading
import time
from concurrent.futures import ThreadPoolExecutor

import torch

from caesar.reader.backends.placement import BATCHES_AT_ONCE, Placement


def test_a_crowd_has_only_a_few_batches_in_flight_and_each_its_own_result():
    placement = Placement(torch.nn.Identity(), torch.device("cpu"))
    inside, counts, together = set(), [], threading.Barrier(BATCHES_AT_ONCE, timeout=30)

    def forward(network, device, batch):
        inside.add(batch[0])
        together.wait()
        time.sleep(0.05)  # so that any others who may come in do
        counts.append(len(inside))
        inside.remove(batch[0])
        return batch

    crowd = range(3 * BATCHES_AT_ONCE)
    with ThreadPoolExecutor(len(crowd)) as pool:
        results = pool.map(lambda item: placement.run(forward, [item], [1], True)[0].value, crowd)
    assert list(results) == list(crowd)
    assert max(counts) == BATCHES_AT_ONCE
