"""What kind of question or answer this is, by plain rules on its words."""

import re
from collections.abc import Iterable

QUESTION_WORDS = ("what", "which", "who", "when", "where", "why", "how many", "how", "other")
ANSWER_TYPES = ("date", "number", "name", "other words")

_ASKS = re.compile(r"\b(what|which|who(?:m|se)?|when|where|why|how(?:\s+(?:many|much))?)\b")
_LAST_CLAUSE = re.compile(r",\s*(?:(?:at|by|for|from|in|of|on|to|with)\s+)?(?=what|how|wh[oy])")
_DATE = re.compile(
    r"\b(January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[Cc]entury|[Cc]enturies|BCE?|AD"
    r"|(1\d|20)\d\ds?|\d{1,2}/\d{1,2}/\d\d)\b"
)
_NUMBER = re.compile(
    r"(?<![^\W\d])\d|\b(zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty"
    r"|(thir|four|for|fif|six|seven|eigh|nine)(teen|ty)|half|twice"
    r"|(dozen|hundred|thousand|million|billion)s?)\b",
    re.IGNORECASE,
)
_SHORT_ANSWER = 5  # words: past this, a number or a month is only a part of a phrase
_FUNCTION_WORDS = re.compile(
    r"a|an|and|are|as|at|be|been|by|can|could|de|did|do|does|for|from|had|has|have|he|her|his|how"
    r"|in|is|it|its|many|much|of|on|or|s|she|that|the|their|there|they|this|to|von|was|were|what"
    r"|when|where|which|who|whom|whose|why|will|with|would"
)


def question_word(question: str) -> str:
    """The first, unless a later clause opens with one, as in "When he died, who ruled?"."""
    lowered = question.lower()
    first = _ASKS.search(lowered)
    if first and first[1] in ("when", "where") and (clause := _LAST_CLAUSE.search(lowered)):
        first = _ASKS.match(lowered, clause.end()) or first
    if first is None:
        return "other"
    return "how many" if len(first[1].split()) > 1 else re.sub("whom|whose", "who", first[1])


def answer_type(answer: str) -> str:
    if len(answer.split()) <= _SHORT_ANSWER:
        if _DATE.search(answer):
            return "date"
        if _NUMBER.search(answer):
            return "number"
    words = [word for word in re.findall(r"[^\W\d_]+", answer) if is_content(word.lower())]
    return "name" if words and all(word[0].isupper() for word in words) else "other words"


def overlap(question: Iterable[str], sentence: Iterable[str]) -> float:
    """The share of the question's content words that the sentence has too, whatever their case."""
    asked = {word for word in map(str.lower, question) if is_content(word)}
    return round(len(asked.intersection(map(str.lower, sentence))) / max(len(asked), 1), 4)


def is_content(word: str) -> bool:
    return word[:1].isalnum() and not _FUNCTION_WORDS.fullmatch(word)
