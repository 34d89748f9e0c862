"""Where in a passage the words of a sentence come from, when it is not a quotation."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from caesar.data.accepting.terms import plain, terms
from caesar.reading import Sentence, touched
from caesar.text import tokens as text

Place = tuple[int, int]

_CHAT = "according also answer based but context given information mentioned passage provided says"
_CHAT_KEYS = frozenset(term.key for term in terms(f"{_CHAT} states text there think"))


class Layout(NamedTuple):
    """As much of a `Reading` as a passage has before it is read."""

    tokens: Sequence[text.Token] = ()
    sentences: Sequence[Sentence] = ()

    @staticmethod
    def of(passage: str) -> "Layout":
        if text.is_blank(passage):
            return Layout()
        tokens, found = text.split(passage)
        return Layout(
            tokens, [Sentence(tokens[s[0]].start, tokens[s[-1]].end, 0, s) for s in found]
        )


@lru_cache(maxsize=2**14)
def keys(words: str) -> frozenset[str]:
    """The stems and numbers that carry the meaning of some words."""
    return frozenset(term.key for term in terms(plain(words)))


def news(answer: str, question: str) -> frozenset[str]:
    """The keys of an answer that it does not merely repeat from the question."""
    asked = keys(question)
    past = {key + "d" for key in asked}  # “died” is too short to lose its ending
    return keys(answer) - asked - past - _CHAT_KEYS or keys(answer)


def words(
    answer: str, question: str, layout: Layout, share: float, parts: Sequence[Place] = ()
) -> list[Place]:
    """The answer's own words, in the first sentence or part that has the most of them.

    There are none if that is under `share` of them, or lacks all of the answer's numbers.
    """
    wanted = news(answer, question)
    numbers = {key for key in wanted if key[-1].isdigit()}
    stretches = [touched(layout.tokens, *part) for part in parts]
    best, places = set[str](), []
    for stretch in stretches or [sentence.tokens for sentence in layout.sentences]:
        tokens = [t for i in stretch if keys((t := layout.tokens[i]).word) & wanted]
        found = {key for token in tokens for key in keys(token.word) & wanted}
        if len(found) > len(best) and (not numbers or numbers & found):
            best, places = found, [(token.start, token.end) for token in tokens]
    return places if len(best) >= share * len(wanted) else []
