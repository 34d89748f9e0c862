"""A second look at a long document, whose summary joins pieces that stood far apart.

Joined, the pieces compete in one softmax but blur into each other. Apart, each is read cleanly but
must offer some answer. So a span is judged by both, and by how well its surroundings fit the
question. The weights were fitted on held-out training articles.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from caesar import limits
from caesar.reader.backend import Job, Result
from caesar.reader.summariser import Alignment
from caesar.reading import Notice

_JOINED, _APART, _SURROUNDINGS = 0.35, 0.65, 18.0
_REACH = 4  # sentences on each side
_TINY = 1e-9


def to_read_again(job: Job, joined: Result) -> list[Job]:
    """The pieces that hold the best spans. None for a short passage or an unbroken summary."""
    gaps = np.flatnonzero(np.diff(job.window) > 1) + 1
    if len(job.passage.tokens) <= limits.WINDOW_TOKENS or not len(gaps):
        return []
    pieces = np.split(job.window, gaps)
    wanted = {int(gaps.searchsorted(span.first, "right")) for span in joined.spans}
    return [job._replace(window=pieces[number]) for number in sorted(wanted)]


def compare(
    job: Job, alignment: Alignment, joined: Result, apart: Sequence[tuple[Job, Result]]
) -> Result:
    """`joined`, with the probability that its spans had between them shared out afresh."""
    openings = [int(job.window.searchsorted(piece.window[0])) for piece, _ in apart]
    scored = []
    for span in joined.spans:
        number = bisect_right(openings, span.first) - 1
        alone, opening = apart[number][1], openings[number]
        listed = {(first + opening, last + opening): p for first, last, p in alone.spans}
        chance = listed.get(span[:2], alone.spans[-1].probability / 2) * (1 - alone.no_answer)
        token = job.window[span.first]
        sentence = bisect_right(job.passage.sentences, token, key=lambda each: each.stop)
        score = (
            _JOINED * np.log(span.probability + _TINY)
            + _APART * np.log(chance + _TINY)
            + _SURROUNDINGS * alignment.score_of(sentence - _REACH, sentence + _REACH + 1)
        )
        scored.append((float(np.exp(score)), span, alone))
    scored.sort(key=lambda each: -each[0])
    scale = sum(span.probability for span in joined.spans) / sum(each[0] for each in scored)
    text = "The best spans were ranked again, after their pieces of the summary were read apart."
    best = scored[0][2]
    return replace(
        joined,
        spans=[span._replace(probability=scale * share) for share, span, _ in scored],
        no_answer=best.no_answer,
        abstains=best.abstains,
        notices=[Notice(text, "pieces", "routine"), *(joined.notices or best.notices)],
    )
