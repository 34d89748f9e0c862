"""Training rows as people really type them, and rows that lose their answer or gain a rival.

Each function gives a new record, or the same one where it does not fit.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from caesar.data.records import GoldAnswer, Record
from caesar.text import tokens as text

Retyping = Callable[[Record, Random], Record]

_SMALL = re.compile(
    r"\b(an?|the|is|are|was|were|do|does|did|has|have|had|be|been|of|to|that|this|there|it)\b\s*",
    re.IGNORECASE,
)
_ASKING = re.compile(r"\b(what|which)\b\s*", re.IGNORECASE)
_BEFORE = (
    *("Can you tell me ", "Could you please tell me ", "Do you know ", "I was wondering "),
    *("I'd like to know ", "Please tell me ", "Hi, ", "Hello! Quick question: "),
    *("Sorry to bother you, but ", "According to the text, ", "From the passage, ", "So "),
    *("Ok, and ", "Tell me ", "Any idea ", "I need to find out ", "Hey there, "),
)
_AFTER = ("", "", "", " Thanks!", " Thank you.", " please")
_SPEAKERS = ("Ana", "Ben", "Chloe", "Dev", "Me", "Omar", "Priya", "Sam", "Tom", "Yuki", "user")
_KEYS = "qwertyuiop asdfghjkl zxcvbnm"
_LONGEST_RIVAL = 180  # characters, so that the check has room for both sentences


def casual(record: Record, random: Random) -> Record:
    """No question mark, and mostly no capitals."""
    question = record.question.rstrip("? ")
    return replace(record, question=question.lower() if random.random() < 0.8 else question)


def typo(record: Record, random: Random) -> Record:
    question = record.question
    words = list(re.finditer(r"[A-Za-z]{3,}", question))
    if not words:
        return record
    word = random.choice(words)
    at = random.randrange(word.start(), word.end() - 1)
    this, then = question[at], question[at + 1]
    key = _KEYS.index(then.lower())
    beside = random.choice((_KEYS[key - 1 : key] + _KEYS[key + 1 : key + 2]).strip())
    slip = random.choice([then + this, this, this + then + then, this + beside])
    return replace(record, question=question[:at] + slip + question[at + 2 :])


def keywords(record: Record, random: Random) -> Record:
    question = _SMALL.sub("", record.question.rstrip("? "))
    if random.random() < 0.6:
        question = _ASKING.sub("", question)
    return replace(record, question=question.lower()) if len(question.split()) > 1 else record


def polite(record: Record, random: Random) -> Record:
    before, question = random.choice(_BEFORE), record.question.strip()
    question = before + question[0].lower() + question[1:] + random.choice(_AFTER)
    return replace(record, question=question.lower() if random.random() < 0.3 else question)


def one_case(record: Record, random: Random) -> Record:
    """The passage in capitals, or with none."""
    passage = record.passage.upper() if random.random() < 0.6 else record.passage.lower()
    return replace(record, passage=passage) if len(passage) == len(record.passage) else record


def chat(record: Record, random: Random) -> Record:
    """Each sentence on its own line, after a speaker's name or a number."""
    speakers, form = (
        random.sample(_SPEAKERS, 2),
        random.choice(["{0}: ", "[9:{1:02}] {0}: ", "{1}. "]),
    )
    parts = [
        (start, end, "\n" * (number > 1) + form.format(speakers[number % 2], number))
        for number, (start, end) in enumerate(_sentences(record.passage), 1)
    ]
    passage, golds = "", []
    for start, end, label in parts:
        shift = len(passage) + len(label) - start
        passage += label + record.passage[start:end]
        golds += [
            GoldAnswer(gold.text, first + shift)
            for gold in record.golds
            for first, last in gold.places
            if start <= first and last <= end
        ]
    return replace(record, passage=passage, golds=tuple(golds))


def without_answer(record: Record) -> Record:
    """Every sentence that holds a gold answer goes, and the question then has none."""
    places = [place for gold in record.golds for place in gold.places]
    for gold in record.gold_texts:
        again = re.finditer(rf"(?<!\w){re.escape(gold)}(?!\w)", record.passage, re.IGNORECASE)
        places += [match.span() for match in again]
    sentences = _sentences(record.passage)
    stops = [*(start for start, _ in sentences[1:]), len(record.passage)]
    kept = [
        record.passage[start:stop]  # with its line end, whose loss would give the row away
        for (start, end), stop in zip(sentences, stops, strict=True)
        if not any(first < end and last > start for first, last in places)
    ]
    return elsewhere(record, "".join(kept)) if kept and places else record


def about_another(record: Record, other: Record) -> Record:
    """A name in the question becomes one from `other`'s, of whom the passage says nothing."""
    ours = [name for name in _names(record.question) if name in record.passage]
    theirs = _strangers(other.question, record)
    if not (ours and theirs):
        return record
    question = record.question.replace(ours[0], theirs[0])
    return replace(record, question=question, golds=(), unanswerable=True)


def with_rival(record: Record, other: Record, random: Random) -> Record:
    """The answer's sentence is said again of somebody else, with another name or number."""
    places = [place for gold in record.golds for place in gold.places]
    if not places or not (theirs := _strangers(other.passage, record)):
        return record
    (first, last), passage = places[0], record.passage
    sentences = _sentences(passage)
    start, end = next(((s, e) for s, e in sentences if s <= first and last <= e), (first, last))
    before, gold, after = passage[start:first], passage[first:last], passage[last:end]
    ours = [name for name in _names(record.question) if name in before or name in after]
    wrong = re.sub(r"\d(?=\d?\b)", lambda _: random.choice("123456789"), gold)
    if wrong == gold and gold.istitle():
        wrong = theirs[-1]
    if not ours or wrong in (gold, theirs[0]) or end - start > _LONGEST_RIVAL:
        return record
    name = random.choice(ours)
    rival = wrong.join(part.replace(name, theirs[0]) for part in (before, after))
    at = random.choice([*(start for start, _ in sentences), len(passage)])
    rival = f" {rival}" if at == len(passage) else f"{rival} "
    golds = (
        GoldAnswer(gold.text, first + len(rival) * (first >= at))
        for gold in record.golds
        for first, _ in gold.places
    )
    return replace(record, passage=passage[:at] + rival + passage[at:], golds=tuple(golds))


def _strangers(source: str, record: Record) -> list[str]:
    """The names in `source` that share no word with the record's passage."""
    known = record.passage.lower()
    return [name for name in _names(source) if not any(w in known for w in name.lower().split())]


def _names(source: str) -> list[str]:
    return re.findall(r"(?<=[\w,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b", source)


def elsewhere(record: Record, passage: str) -> Record:
    """The question put to a passage that does not answer it."""
    if any(gold.lower() in passage.lower() for gold in record.gold_texts):
        return record
    return replace(record, passage=passage, golds=(), unanswerable=True)


def retype(record: Record, random: Random) -> Record:
    # Case and marks cost nothing to encode again, and the other changes do.
    ways: Sequence[Retyping] = (casual, typo, keywords, polite, one_case, chat)
    return random.choices(ways, (8, 4, 3, 2.5, 4, 0.5))[0](record, random)


def _sentences(passage: str) -> list[tuple[int, int]]:
    tokens, sentences = text.split(passage)
    return [(tokens[indexes[0]].start, tokens[indexes[-1]].end) for indexes in sentences]
