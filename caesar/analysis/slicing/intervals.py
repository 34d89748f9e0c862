"""Means with 95% bootstrap intervals. Passages are resampled, since their questions go together."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caesar.words.vectors import product

RESAMPLES = 1_000
FEWEST_PASSAGES = 5
"""With fewer, resampling says nothing, and there is no interval."""
_MOST_UNITS = 4_000  # past this many, passages are drawn in groups, which bounds memory


class Estimate(NamedTuple):
    """In percent, or in points for a difference."""

    value: float
    low: float | None = None
    high: float | None = None


def estimate(
    values: NDArray[np.float64],
    groups: NDArray[np.intp],
    passages: NDArray[np.intp],
    group_count: int,
    draws: NDArray[np.float32],
) -> list[Estimate | None]:
    """For each group the mean of its `values`, leaving out NaN. None for a group that has none.

    The three arrays have an item a question. `draws` is from `resamples`, which is seeded, so a
    slice has the same interval wherever it is shown.
    """
    known = ~np.isnan(values)
    if not known.any():
        return [None] * group_count
    units = len(draws)
    cells = groups[known] * units + passages[known] % units
    counts, sums = (
        np.bincount(cells, weights, group_count * units).reshape(group_count, units)
        for weights in (None, values[known])
    )
    drawn = product(np.concatenate([sums, counts]).astype(np.float32), draws)
    with np.errstate(invalid="ignore"):
        means = np.sort(100 * drawn[:group_count] / drawn[group_count:])  # NaN goes last
    estimates: list[Estimate | None] = []
    for count, total, resampled in zip(counts, sums, means, strict=True):
        if not count.any():
            estimates.append(None)
            continue
        last = np.count_nonzero(~np.isnan(resampled)) - 1
        bounds = []
        if np.count_nonzero(count) >= FEWEST_PASSAGES:
            bounds = resampled[[round(0.025 * last), round(0.975 * last)]].tolist()
        estimates.append(Estimate(float(100 * total.sum() / count.sum()), *bounds))
    return estimates


@lru_cache(maxsize=4)
def resamples(passages: int) -> NDArray[np.float32]:
    """How often each passage is drawn in each resample: (passages, RESAMPLES)."""
    units, random = min(passages, _MOST_UNITS), np.random.default_rng(0)
    draws = [np.bincount(random.integers(units, size=units), None, units) for _ in range(RESAMPLES)]
    return np.array(draws, dtype=np.float32).T
