"""Rules that rewrite a question or its passage. The same question is always rewritten alike.

>>> record = Record("1", "Oda Venn built it.", "Who built it?")
>>> named("no-question-mark")(record).record.question
'Who built it'
"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from caesar import limits
from caesar.analysis.behaviour import editing
from caesar.analysis.behaviour.editing import Rewritten
from caesar.analysis.locating import Layout, Place
from caesar.analysis.slicing import traits
from caesar.data.records import Record
from caesar.errors import InputError
from caesar.text import tokens as text

Function = Callable[[str, str], tuple[str, str] | None]
"""A user's rule: from a passage and a question to new ones, or to None to leave them alone."""

_LONGEST = 500  # characters of a typed rule
_TYPED = re.compile(r"(?:(question|passage)\s*:)?(.*?)(?:->|→)(.*)", re.DOTALL | re.IGNORECASE)
_WORD = re.compile(r"\w+(?:['’.,-]\w+)*")
_NAME = re.compile(r"\b[A-Z][a-z]{2,}\b")
_ASKS = re.compile(r"(?i)\b(what|which|who|whom|whose|when|where|why|how|many|much)\b")
_NAMES = ("Marlow", "Okafor", "Lindqvist", "Tanaka", "Ferreira", "Novak", "Haddad", "Whitlock")
_DECOYS = {"date": "1893", "number": "47", "name": "Greta Aldous", "other words": "copper wire"}
_CONTRACTIONS = {
    r"\b(what|who|where|when|how|why|that|there|it) is\b(?!\W*$)": r"\1's",
    r"\b(what|who|they|we|you) are\b(?!\W*$)": r"\1're",
    r"\b(is|are|was|were|do|does|did|has|have|had|could|would|should) not\b": r"\1n't",
    r"\b(can) ?not\b": r"\1't",
    r"\b(w)ill not\b": r"\1on't",
}


@dataclass(frozen=True)
class Rule:
    name: str
    meaning: str
    change: Callable[[Record], Rewritten | None]

    def __call__(self, record: Record) -> Rewritten | None:
        """None where the rule does not fit: it changes nothing, or leaves nothing to be read."""
        if not (rewritten := self.change(record)):
            return None
        passage, question = rewritten.record.passage, rewritten.record.question
        fits = (
            (passage, question) != (record.passage, record.question)
            and len(passage) <= limits.PASSAGE_CHARACTERS
            and len(question) <= limits.QUESTION_CHARACTERS
            and not (text.is_blank(passage) or text.is_blank(question))
        )
        return rewritten if fits else None


def named(rule: str | Function) -> Rule:
    """A built-in rule by name, a typed `old -> new`, or a function."""
    if callable(rule):
        name = getattr(rule, "__name__", "function")
        return Rule(name, "A function in Python.", partial(_called, rule, name))
    rule = str(rule).strip()
    if built_in := BUILT_IN.get("-".join(re.split(r"[\s_-]+", rule.lower()))):
        return built_in
    if not rule:
        raise InputError('The rule is empty. Write it as "old -> new", such as "What -> Which".')
    if len(rule) > _LONGEST:
        raise InputError(f"A rule takes up to {_LONGEST} characters. Shorten it.")
    if not (typed := _TYPED.fullmatch(rule)):
        raise InputError(
            f'There is no rule {rule[:60]!r}. Write your own as "old -> new", or use one of '
            f"{', '.join(BUILT_IN)}."
        )
    if not typed[2].strip():
        raise InputError('A rule needs the words to look for before its arrow: "old -> new".')
    return _typed(rule, (typed[1] or "").lower(), typed[2].strip(), typed[3].strip())


def _typed(rule: str, only: str, old: str, new: str) -> Rule:
    """`old` is matched as it is written, but never inside a longer word."""
    before, after = r"(?<!\w)" * old[0].isalnum(), r"(?!\w)" * old[-1].isalnum()
    pattern = re.compile(before + r"\s+".join(map(re.escape, old.split())) + after)

    def change(record: Record) -> Rewritten | None:
        if only != "passage":
            record = replace(record, question=pattern.sub(put, record.question))
        return (
            Rewritten(record) if only == "question" else editing.substituted(record, pattern, put)
        )

    def put(match: re.Match[str]) -> str:
        return match[0] if old == new else new

    does = f"becomes “{new}”" if new else "is deleted"
    return Rule(rule, f"“{old}” {does} in the {only or 'question and the passage'}.", change)


def _called(function: Function, name: str, record: Record) -> Rewritten | None:
    match function(record.passage, record.question):
        case None:
            return None
        case str(passage), str(question):
            after = editing.retyped(record, passage, question)
            pairs = zip(record.golds, after.golds, strict=True)
            return None if any(a.places and not b.places for a, b in pairs) else Rewritten(after)
        case other:
            raise InputError(
                f"The rule {name} gave {other!r:.60}. It must give (passage, question), or None."
            )


def _of_question(change: Callable[[str], str]) -> Callable[[Record], Rewritten]:
    return lambda record: Rewritten(replace(record, question=change(record.question)))


def _typo(question: str) -> str:
    places = [
        at
        for word in re.finditer(r"[^\W\d_]{4,}", question)
        if traits.is_content(word[0].lower())
        for at in range(word.start() + 1, word.end() - 2)
        if question[at] != question[at + 1]
    ]
    if not places:
        return question
    at = random.Random(question).choice(places)
    return question[:at] + question[at + 1] + question[at] + question[at + 2 :]


def _contracted(question: str) -> str:
    for long, short in _CONTRACTIONS.items():
        question = re.sub(long, short, question, flags=re.IGNORECASE)
    return question


def _keywords(question: str) -> str:
    words = _WORD.findall(question)
    return " ".join(w for w in words if _ASKS.fullmatch(w) or traits.is_content(w.lower()))


def _lower_case_passage(record: Record) -> Rewritten | None:
    # A letter at a time, so that no change crosses a gold's edge.
    return editing.substituted(record, re.compile(r"[^\W\da-z_]"), lambda letter: letter[0].lower())


def _swapped_names(record: Record) -> Rewritten | None:
    words = set(re.findall(r"\w+", record.passage))
    old = [n for n in _names(record.question) if n in words and n.lower() not in words]
    swaps = dict(zip(old, _unused_names(record), strict=False))
    if not swaps:
        return None
    pattern = re.compile(rf"\b({'|'.join(swaps)})\b")
    record = replace(record, question=pattern.sub(lambda name: swaps[name[0]], record.question))
    return editing.substituted(record, pattern, lambda name: swaps[name[0]])


def _distracting_sentence(record: Record) -> Rewritten | None:
    """The question's words as a statement about something else, with a false answer in it."""
    question = record.question.strip().rstrip("?. ")
    content = [w for w in _WORD.findall(question) if traits.is_content(w.lower())]
    subject = _names(question) or content
    others = _unused_names(record)
    kind = traits.answer_type(record.golds[0].text) if record.golds else "name"
    if len(content) < 2 or not (others and _ASKS.search(question)):
        return None
    if _DECOYS[kind] in record.passage:
        return None
    question = re.sub(rf"\b{re.escape(subject[-1])}\b", others[0], question)
    asks = rf"(?i)(?:{_ASKS.pattern[4:]}\s*)+"
    # "When did it open" becomes "It open 1893", and "Who built it" becomes "Greta Aldous built it".
    if inverted := re.search(rf"{asks}(.*?)\b(?:did|does|do) ", question):
        said = f"{question[inverted.end() :]} {_DECOYS[kind]} {inverted[2]}".strip()
    else:
        said = re.sub(asks, f"{_DECOYS[kind]} ", question, count=1).strip()
    gap = " " if record.passage.rstrip().endswith((".", "!", "?")) else "\n\n"
    return Rewritten(replace(record, passage=f"{record.passage}{gap}{said[0].upper()}{said[1:]}."))


def _shuffled_sentences(record: Record) -> Rewritten | None:
    sentences = _sentences(record.passage)
    if len(sentences) < 2:
        return None
    order = random.Random(record.passage).sample(sentences, len(sentences))
    after = editing.rearranged(record, order[::-1] if order == sentences else order)
    return Rewritten(after) if after else None


def _answer_sentence_removed(record: Record) -> Rewritten | None:
    places = [place for gold in record.golds for place in gold.places]
    kept = [
        (start, end)
        for start, end in _sentences(record.passage)
        if not any(first < end and start < last for first, last in places)
    ]
    after = editing.rearranged(replace(record, golds=(), unanswerable=True), kept)
    if not (places and after) or any(g.lower() in after.passage.lower() for g in record.gold_texts):
        return None
    return Rewritten(after)


def _names(question: str) -> list[str]:
    """Capitalised words that neither open the question nor name a day or a month."""
    found = (name[0] for name in _NAME.finditer(question.lstrip()) if name.start())
    return [name for name in dict.fromkeys(found) if traits.answer_type(name) == "name"]


def _unused_names(record: Record) -> Sequence[str]:
    unused = [name for name in _NAMES if name not in record.passage + record.question]
    return random.Random(record.question).sample(unused, len(unused))


def _sentences(passage: str) -> list[Place]:
    return [(sentence.start, sentence.end) for sentence in Layout.of(passage).sentences]


BUILT_IN = {
    rule.name: rule
    for rule in (
        Rule("lower-case-question", "The question is in lower case.", _of_question(str.lower)),
        Rule("lower-case-passage", "The passage is in lower case.", _lower_case_passage),
        Rule(
            "no-question-mark",
            "The question has no closing question mark.",
            _of_question(lambda question: re.sub(r"(?<![\s?])\s*\?[\s?]*$", "", question)),
        ),
        Rule("typo", "Two letters change places in a word of the question.", _of_question(_typo)),
        Rule(
            "contractions",
            "In the question, “what is” becomes “what's”, “did not” “didn't”, and so on.",
            _of_question(_contracted),
        ),
        Rule(
            "keywords-only",
            "The question keeps only its question word and its content words.",
            _of_question(_keywords),
        ),
        Rule(
            "swapped-names",
            "Each name in the question becomes another name, in the passage too.",
            _swapped_names,
        ),
        Rule(
            "distracting-sentence",
            "A rough sentence is added that has the question's words, another subject and a false "
            "answer.",
            _distracting_sentence,
        ),
        Rule(
            "shuffled-sentences",
            "The passage's sentences are in another order.",
            _shuffled_sentences,
        ),
        Rule(
            "answer-sentence-removed",
            "The gold answer's sentence is taken out, so the reader is right only if it declines.",
            _answer_sentence_removed,
        ),
    )
}
