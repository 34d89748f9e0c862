"""Signs that an answer does not assert the words in it: it declines, denies or guesses."""

import re
from collections.abc import Collection, Sequence

from caesar.data.accepting.terms import Term, terms

_SOURCE = r"(?:passage|text|context|document|article|paragraph|source|information|excerpt)s?"
_SAY = r"(?:say|state|mention|specif|provid|contain|includ|giv|indicat|answer|tell|address)"
_DECLINES = re.compile(
    r"^\W*(?:sorry\W+)?no idea\b|^\W*(?:n/?a|idk|unknown|unanswerable|no.?answer|none|unclear"
    r"|unsure|not (?:sure|known|found|available|applicable|said|stated|given|mentioned|specified"
    r"|provided|answerable)|don'?t know|cannot.?answer|answer.?not.?found)\W*$"
    r"|\b(?:i|we)(?: really| honestly| simply)? (?:do ?n[o']?t|did ?n[o']?t|can ?n?[o']?t"
    r"|could ?n[o']?t) (?:know|have|find|say|tell|answer|determine|see|provide|help|be sure)"
    r"|\bi(?:'m| am| was) (?:not (?:sure|certain|able|aware)|unable|unsure)|\bi have no "
    rf"|\b{_SOURCE}(?: \w+){{0,2}} (?:does|do|did) ?n[o']?t(?: \w+ly)? {_SAY}"
    r"|\b(?:not|n't|never) (?:\w+ly )?(?:mentioned|specified|stated|provided|given|found) (?:in|by)"
    rf" the(?: \w+)? {_SOURCE}|^\W*(?:it|this|that|the answer) is (?:unknown|unclear"
    r"|not (?:known|clear|stated|mentioned|specified|given))|^\W*it does ?n[o']?t say"
    r"|\b(?:can ?n?[o']?t|could not) be (?:answered|determined|found in the)"
    r"|\bunable to (?:answer|determine)"
    r"|\b(?:no|not enough|n't enough|insufficient) (?:\w+ )?(?:information|context|mention)\b"
    r"|\b(?:impossible|not possible) to (?:say|tell|know|answer|determine)|\bthere is no answer",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"\b(?:but|however)\b(?!,? (?:you|if|please|feel))", re.IGNORECASE)
_NOT = r"(?:\b(?:not|never|neither|nor|cannot|no longer|rather than|instead of)|n't)\b"
_NEGATIVE = re.compile(rf"{_NOT}|\b(?:no|none|without|except)\b", re.IGNORECASE)
_CLAUSE = (
    r"(?:(?!\b(?:but|however|until|till|before|after|because|since|though|although|and|so|as|than"
    r"|when|while|except|unless|which|who|that)\b)(?:[^,.;:!?()\n—]|(?<=\d)[,.] ?(?=\d))){0,60}"
)
_DENIAL = re.compile(rf"{_NOT}(?! (?:only|just|least|sure|certain))({_CLAUSE})", re.IGNORECASE)
_DENIED_SUBJECT = re.compile(
    r" (?:(?:is|was|are|were|did|does|do|has|had) ?n[o']t|never|(?:is|was)(?= wrong| incorrect))\b"
    rf"({_CLAUSE})",
    re.IGNORECASE,
)
_OPENING_DENIAL = re.compile(
    r"([^.?!]{1,40})\? No\b|(?:there (?:is|was|are|were) )?no (\w+(?: \w+)?)\W*$", re.IGNORECASE
)
_VERDICTS = {term.key for term in terms("right correct true answer one case wrong incorrect")}
_PLACES = {term.key for term in terms("where located place address country state city town")}
_HEDGE = re.compile(
    r"\b(?:either|maybe|perhaps|possibly|probably|(?:could|might|may) (?:be|have)|one of|guess)",
    re.IGNORECASE,
)
_JOINT = re.compile(
    r"(?:[,;?]? (?:or|/) |[,;?] |\n+(?:\d\d?[.)] )?|/)"
    r"(?:(?:maybe|perhaps|possibly|in|on|at|by|the|an?|[-*•]) )*",
    re.IGNORECASE,
)
_NUMBERING = re.compile(r"^(\d\d?)[.)] ", re.MULTILINE)
_MAYBE = ("maybe", "perhaps", "possibly")
_OR = re.compile(r"\b(?:or|maybe|perhaps|possibly)\b|\?", re.IGNORECASE)
_POLAR = re.compile(r"\W*(?:(?:the )?answer(?: is)?\W+)?(?:(yes|true)|no|false)(?= *(?:[^\w ]|$))")


def declines(answer: str) -> bool:
    """Not if it goes on, as in "I cannot be sure, but it may be Oda"."""
    match = _DECLINES.search(answer)
    goes_on = match and _GOES_ON.search(answer, match.end())
    return not answer.strip() or bool(match and not goes_on)


def is_negative(text: str) -> bool:
    return bool(_NEGATIVE.search(text))


def polarity(text: str) -> bool | None:
    """True for a text that opens with a yes, and False for one that opens with a no."""
    match = _POLAR.match(re.sub(r"^yes\b", "yes,", text.lower()))
    return bool(match[1]) if match else None


def denied(answer: str, said: Sequence[Term], asked: Collection[str]) -> set[Term]:
    """The terms after a "not", and the subject of "X did not…" if the rest is the question."""
    spans = [match.span(1) for match in _DENIAL.finditer(answer)]
    if match := _OPENING_DENIAL.match(answer):
        spans.append(match.span(match.lastindex or 0))
    for match in _DENIED_SUBJECT.finditer(answer):
        rest = {term.key for term in terms(match[1])} - _VERDICTS
        if sum(key not in asked for key in rest) <= (1 if match[1].endswith(" it") else 0):
            clause = re.split(r"[,.;:!?\n]| but ", answer[: match.start()][-60:])[-1]
            spans.append((match.start() - len(clause), match.start()))
    places = {place for span in spans for place in range(*span)}
    return {term for term in said if term.start in places}


def guesses(answer: str, said: Sequence[Term], asked: Collection[str]) -> list[list[list[Term]]]:
    """Each list of alternatives in the answer, as the terms of each of its items."""
    numbering = {match.start(1) for match in _NUMBERING.finditer(answer)}
    said = [t for t in said if t.start not in numbering and t.written.lower() not in _MAYBE]
    lists: list[list[list[Term]]] = []
    for before, term in zip([None, *said], said, strict=False):
        gap = answer[before.end : term.start] if before else "."
        if before and gap == " " and before.is_number and len(before.key) == len(term.key):
            gap = ", "
        if before and gap in (" ", "-", " of ") and _is_alike(before, term):
            lists[-1][-1].append(term)
        elif before and _JOINT.fullmatch(gap) and _is_alike(before, term):
            lists[-1].append([term])
        else:
            lists.append([[term]])
    lists = [items for items in lists if len(items) > 1]
    return [items for items in lists if _is_guessing(answer, items, said, asked)]


def _is_alike(one: Term, other: Term) -> bool:
    return (one.is_number, one.is_name) == (other.is_number, other.is_name)


def _is_guessing(
    answer: str, items: Sequence[Sequence[Term]], said: Sequence[Term], asked: Collection[str]
) -> bool:
    """ "Paris, Texas, USA" is one place, and "pottery or ceramics" in a sentence is one thing."""
    first, last, size = items[0][0], items[-1][-1], sum(map(len, items))
    has_or = bool(_OR.search(answer, first.end, last.start))
    if _HEDGE.search(answer, max(first.start - 40, 0), first.end):
        return has_or or len(items) > 2
    if not has_or:
        may_be_a_place = first.is_name and not _PLACES.isdisjoint(asked)
        return size + first.is_number >= len(said) and len(items) > 2 + may_be_a_place
    if first.is_number or first.is_name:
        is_all_that_is_new = size + 1 >= sum(term.key not in asked for term in said)
        return first.is_number or len(items) > 2 or is_all_that_is_new
    return size == len(said) and (len(items) > 2 or size == 2)
