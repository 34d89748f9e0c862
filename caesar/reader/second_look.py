"""A second look at a long document, whose summary joins stretches that stood far apart.

Joined, they compete in one softmax but blur into each other. In its own paragraph a span is
read cleanly, but some span must be offered. So each is judged by both, and by how well its
surroundings fit the question. The weights were fitted on held-out training articles.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from caesar import limits
from caesar.model.spans import TokenSpan
from caesar.reader.backend import Job, Result
from caesar.reader.document import Document
from caesar.reader.summariser import Alignment, Window
from caesar.reading import Notice

_CHANCES = 0.36, 0.48, 1.4
"""The weights of the log chances of a span joined, of it apart, and of any answer there."""
_FITS = 5.9, 8.4, 5.6
"""The weights of `_fits`."""
_REACH = 4  # sentences on each side
_WORTH_A_LOOK = 0.004
_TINY = 1e-6


def to_read_again(job: Job, joined: Result) -> list[Job]:
    """The paragraphs of the best spans. None for a short passage or an unbroken summary."""
    if len(job.passage.tokens) <= limits.WINDOW_TOKENS or (np.diff(job.window) == 1).all():
        return []
    looks: list[Job] = []
    for span in joined.spans:
        first = job.window[span.first]
        is_new = not any(first in look.window for look in looks)
        if is_new and (span.probability >= _WORTH_A_LOOK or not looks):
            looks.append(job._replace(window=_surroundings(job.passage, first)))
    return looks


def compare(
    job: Job, alignment: Alignment, joined: Result, apart: Sequence[tuple[Job, Result]]
) -> Result:
    """`joined`, with the probability that its spans had between them shared out afresh."""

    def judged(span: TokenSpan) -> tuple[float, Result]:
        first, last = job.window[[span.first, span.last]]
        for look, alone in apart:
            if first in look.window:
                listed = {(look.window[a], look.window[b]): p for a, b, p in alone.spans}
                chance = listed.get((first, last), alone.spans[-1].probability / 2)
                chances = np.array([span.probability, chance, 1 - alone.no_answer]) + _TINY
                score = np.log(chances) @ _CHANCES + np.dot(_fits(look, alignment, first), _FITS)
                return float(np.exp(score)), alone
        return 0.0, joined

    scored = sorted(((*judged(span), span) for span in joined.spans), key=lambda each: -each[0])
    scale = sum(span.probability for span in joined.spans) / sum(each[0] for each in scored)
    text = (
        "The best spans were ranked again, after each was read in its own paragraph, which may "
        "reach past the summary."
    )
    best = scored[0][1]
    return replace(
        joined,
        spans=[span._replace(probability=scale * share) for share, _, span in scored if share],
        no_answer=best.no_answer,
        notices=[Notice(text, "pieces", "routine"), *(joined.notices or best.notices)],
    )


def _fits(look: Job, alignment: Alignment, token: int) -> tuple[float, float, float]:
    """How well the question fits the sentences round `token`, its paragraph, and its word order."""
    passage, asked = look.passage, look.question.entries
    own = _sentence(passage, token)
    pairs = set(pairwise(passage.entries["stem"][look.window]))
    rarity = np.minimum(asked["idf"][1:], asked["idf"][:-1]) + 0.3
    shared = rarity @ [pair in pairs for pair in pairwise(asked["stem"])]
    return (
        alignment.score_of(own - _REACH, own + _REACH + 1),
        alignment.score_of(*_paragraph(passage, own)),
        float(shared / (rarity.sum() + _TINY)),
    )


def _sentence(passage: Document, token: int) -> int:
    return bisect_right(passage.sentences, token, key=lambda each: each.stop)


def _paragraph(passage: Document, sentence: int) -> tuple[int, int]:
    """The first sentence of the paragraph that holds `sentence`, and the one after its last."""
    edges = passage.paragraph_edges
    after = bisect_right(edges, sentence)
    return edges[after - 1], edges[after]


def _surroundings(passage: Document, token: int) -> Window:
    """The paragraph that holds `token`, as far as `_REACH` and half a window go on each side."""
    own = _sentence(passage, token)
    first, stop = _paragraph(passage, own)
    near = passage.sentences[max(first, own - _REACH) : min(stop, own + _REACH + 1)]
    half = limits.WINDOW_TOKENS // 2
    return np.arange(max(near[0].start, token - half), min(near[-1].stop, token + half))
