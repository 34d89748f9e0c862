"""Gold answers: taking them out of a cell, and finding each in its passage."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any, NamedTuple
from unicodedata import normalize

from caesar.data import metrics, values
from caesar.data.records import GoldAnswer, yes_or_no
from caesar.data.tables import text_of

MOVED = "Repaired", "the gold answer's offset was wrong, and was moved to the nearest match"
RESPELT = "Repaired", "the gold answer's case, spacing or accents were matched to the passage's"
ABSENT = "Flagged", "the gold answer is not in the passage, though it is still scored"

MOST_GOLDS = 400  # TriviaQA lists hundreds of aliases
_MOST_PLACES = 1_000
_LONGEST_LITERAL = 20_000
_LONGEST_TYPESET = 300
_LETTERS = re.compile(f"{'|'.join(metrics.LIGATURES.values())}|.", re.DOTALL)
_NUMBERS = re.compile(r"\[ *-?[\d.]+(,? +-?[\d.]+)*\]")
_MARKERS = ("ANSWERNOTFOUND", "CANNOTANSWER")
"""SubjQA and QuAC end each passage with one, and give it as the gold where there is no answer."""
_NO_ANSWER = re.compile(
    r"\W*(n/?a|n\.a|no.?answer( given| found)?|unanswerable|impossible|not answer(able|ed)"
    r"|cannot be answered|not (stated|mentioned|given|said|found|applicable|in (the )?\w+))\W*",
    re.IGNORECASE,
)
_SEPARATORS = ("|", "\n", ";")


class Claim(NamedTuple):
    """A gold answer as the file gives it."""

    text: str
    start: int | None
    candidate_starts: tuple[int, ...] = ()


def claims(answer: Any, start: Any, passage: str) -> Iterator[Claim]:
    """The answers in one cell: text, a list, or an object in SQuAD's or Hugging Face's layout."""
    if isinstance(answer, str) and answer not in passage:
        answer = _unpack(answer.strip(), passage)
        if isinstance(answer, list) and isinstance(start, str):
            start = re.findall(r"-?\d+", start)
    if isinstance(answer, dict):
        text = answer.get("text", answer.get("answer"))
        guesses = map(values.offset, _listed(answer.get("candidate_starts")))
        candidates = tuple(guess for guess in guesses if guess is not None)
        if text is None and answer.keys() - {"text", "answer", "answer_start"}:
            text = text_of(answer)  # not a layout that we know: it will be flagged
        for claim in claims(text, answer.get("answer_start", answer.get("start")), passage):
            yield claim._replace(candidate_starts=candidates)
    elif isinstance(answer, list):
        for each, its_start in zip_longest(answer, _listed(start)):
            yield from claims(each, its_start, passage)
    elif text_of(answer).strip():
        yield Claim(text_of(answer), values.offset(next(iter(_listed(start)), None)))


def says_none(claim: Claim, passage: str) -> bool:
    """Whether a gold is a way to write that there is no answer, and not words of the passage."""
    text = claim.text.strip()
    if text in _MARKERS:
        return True
    is_phrase = len(text) < 40 and _NO_ANSWER.fullmatch(text)
    return bool(is_phrase) and not re.search(rf"(?<!\w){re.escape(text)}(?!\w)", passage, re.I)


def unmarked(passage: str) -> str:
    marker = next((marker for marker in _MARKERS if passage.rstrip().endswith(marker)), "")
    return passage.rstrip().removesuffix(marker).rstrip() if marker else passage


def lists_none(answer: Any) -> bool:
    """Whether a cell is Hugging Face's object with empty lists, or that object as text."""
    if isinstance(answer, str) and answer.startswith("{"):
        answer = _unpack(answer, "")
    return isinstance(answer, dict) and answer.get("text") == []


def locate(claim: Claim, passage: str) -> tuple[GoldAnswer, tuple[str, str] | None]:
    """The answer at its true place, and the remark to make if that took a repair."""
    text, start, candidates = claim
    if start is not None and passage.startswith(text, start):
        true = tuple(place for place in candidates if passage.startswith(text, place))
        return GoldAnswer(text, start, true), None
    text = text.strip()
    if start is None and yes_or_no(text):
        is_quoted = text != "no" and re.search(rf"\b{re.escape(text)}\b", passage)  # not "no dogs"
        if not is_quoted:
            return GoldAnswer(text, None), None
    for pattern in _patterns(text, passage):
        if start is not None:
            if best := _nearest(re.compile(pattern), passage, start):
                moved = None if best.start() == start else MOVED
                return GoldAnswer(best[0], best.start()), RESPELT if best[0] != text else moved
        # "art" is sooner the word than a part of "start".
        elif matches := _matches(rf"(?<!\w){pattern}(?!\w)", passage) or _matches(pattern, passage):
            spelt = matches[0][0]
            places = tuple(match.start() for match in matches if match[0] == spelt)
            gold = GoldAnswer(spelt, places[0], places if len(places) > 1 else ())
            return gold, RESPELT if spelt != text else None
    return GoldAnswer(text, None), ABSENT


def _patterns(text: str, passage: str) -> Iterator[str]:
    """As written; in any case or spacing, with either apostrophe or accent; and as typeset."""
    if text in passage:
        yield re.escape(text)
    for form in dict.fromkeys([text, normalize("NFC", text), normalize("NFD", text)]):
        if len(" ".join(form.split())) <= min(len(passage), _LONGEST_LITERAL):
            loose = r"\s+".join(map(re.escape, form.split()))
            yield "(?i:" + re.sub("['’]", "['’]", loose) + ")"
    typed = metrics.as_typed(text)
    if 0 < len(typed) <= _LONGEST_TYPESET and typed in " ".join(metrics.as_typed(passage).split()):
        yield f"(?:{metrics.UNSEEN})*+".join(map(_as_typeset, _LETTERS.findall(typed)))


def _as_typeset(letters: str) -> str:
    """Letters that a ligature may stand for, wholly or in part, or any one character."""
    if len(letters) == 1:
        return r"\s+" if letters == " " else re.escape(letters)
    joined = [ligature for ligature, plain in metrics.LIGATURES.items() if plain == letters]
    ways = (
        f"{_as_typeset(letters[:cut])}(?:{metrics.UNSEEN})*+{_as_typeset(letters[cut:])}"
        for cut in range(1, len(letters))
    )
    return f"(?:{'|'.join([*joined, *ways])})"


def _matches(pattern: str, passage: str) -> list[re.Match[str]]:
    return list(islice(re.finditer(pattern, passage), _MOST_PLACES))


def _nearest(pattern: re.Pattern[str], passage: str, start: int) -> re.Match[str] | None:
    """Looks ever further from `start`, since a long passage may hold thousands of matches."""
    start, reach = min(start, len(passage)), 64
    while reach < 8 * (len(passage) + 64):
        last = start + reach + len(pattern.pattern)
        near = pattern.finditer(passage, max(start - reach, 0), last)
        best = min(near, key=lambda match: abs(match.start() - start), default=None)
        if best and abs(best.start() - start) <= reach:
            return best
        reach *= 8
    return None


def _unpack(text: str, passage: str) -> Any:
    """Several answers in one cell: as JSON or Python prints them, or with a separator."""
    if text in passage or len(text) > _LONGEST_LITERAL:
        return text
    if (value := values.unprinted(text)) is not text:
        return value
    if _NUMBERS.fullmatch(text):
        return re.split(r",? +", text[1:-1].strip())
    for separator in _SEPARATORS:
        parts = [part.strip() for part in text.split(separator) if part.strip()]
        if len(parts) > 1 and (separator == "|" or all(part in passage for part in parts)):
            return parts
    return text


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
