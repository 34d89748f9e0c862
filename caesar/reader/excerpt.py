"""The few sentences that the check reads. Training cuts its rows by the same rule."""

from collections.abc import Iterable, Sequence

import numpy as np

from caesar.reader.summariser import Window

TOKENS = 80
"""The check's time grows with this, and its accuracy hardly does beyond it."""

_FIRST_SHARE = 0.6  # of the room, so that one long sentence does not shut out the others
_MARGIN = 4  # tokens on each side of a span
_WORTH_CUTTING = 16  # tokens


def cut(sentences: Sequence[range], wanted: Iterable[range], needed: int, room: int) -> Window:
    """Up to `room` tokens, ascending: the sentences of each `wanted` run of tokens, in turn.

    A sentence that does not fit is cut round its run if that is among the first `needed`, and is
    otherwise passed over. The first run is always there whole.
    """
    sentence_of = [sentence for sentence in sentences for _ in sentence]
    kept: set[int] = set()
    for rank, run in enumerate(wanted):
        whole = range(sentence_of[run[0]].start, sentence_of[run[-1]].stop)
        left = room - len(kept)
        if not rank and sentences[-1].stop > room:
            left = max(round(_FIRST_SHARE * room), len(run) + 2 * _MARGIN)
        if len(set(whole) - kept) <= left:
            kept.update(whole)
        elif not rank or (rank < needed and left >= _WORTH_CUTTING):
            start = min(max((run.start + run.stop - left) // 2, whole.start), whole.stop - left)
            kept.update(range(start, start + left))
    return np.array(sorted(kept))
