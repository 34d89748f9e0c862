"""Telling, from its wording, a question that no quotation can answer."""

import re

_VERB = (
    r"(?:(?:am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may"
    r"|might|must|ought|need)(?:n'?t|not)?|can'?t|won'?t|shan'?t|ain'?t)\b"
)
_WH = r"\b(?:who|whom|whose|what|which|when|where|why|how)\b"
_PRONOUN = r"(?:i|you|he|she|it|we|they|there|that|this)\b"

# What may stand before a question proper: "So", "In 1901," or "When the flood came,".
_LEAD_IN = re.compile(
    r"\W*(?:(?:so|and|but|or|well|ok|okay|then|now|also|hey|hi|hello|please|sorry|anyway|actually"
    r"|really|just|question|q)\b\W*"
    r"|(?:after|before|during|in|on|at|by|for|from|with|as|if|since|once|until|while|although|though"
    rf"|given|according|based|despite|to|tell me|overall|however|when(?! {_VERB}))\b"
    rf"(?:(?!{_WH})[^,:])*[,:] )*"
)
_ASKS_FOR_A_FACT = re.compile(
    r"(?:can|could|would|will) (?:you|anyone|someone|we) (?:\w+ly |please )?(?:name|tell|say|give"
    r"|list|identify|find|show|state|quote|provide|remind|recall|remember|let me|point|mention)\b"
    r"|(?:do|does|did|would) (?:you|anyone|we) (?:happen to )?(?:know|remember|recall)\b(?! that)"
    r"|(?:may|can|could|might) i (?:ask|know)\b"
    rf"|.*\b(?:say|state|mention|tell (?:me|us)|known|clear) {_WH}"
    rf"|(?:will|may) (?!{_PRONOUN}|the\b).*\b(?:what|which|whom?)\b"  # a name, or the month
)
# A question word that asks, and does not merely open a clause as in "when the flood came".
_ASKS_LATER = re.compile(
    rf"{_WH}\W*$|\b(?:what|which|whose|how)(?: (?!{_PRONOUN}|{_VERB})[\w'-]+){{1,2}}\W*$(?<!ed\W)"
    rf"|(?:[,;] |\band |\bif so )(?:\w+ )?{_WH}(?: \w+)? {_VERB}|\band (?:if so,? )?{_WH}"
)
_CHOICE = re.compile(r"\bor\b(?! (?:not|no|more|less|so)\b)")
_OUTRIGHT = re.compile(
    r"\b(?:yes or no|yes/no|true or false)\b"
    r"|\b(?:tell me|know|wonder|wondering|ask|say|check|confirm) (?:if|whether)\b"
    r"(?!.*\bor\b(?! not))"
    rf"|[,;\u2013\u2014-] ?(?:right|correct|true|yes|no|{_VERB} {_PRONOUN}(?: not)?)\W*$"
)
_TEXT = (
    r"(?:it|this|that|(?:this|that|the) (?:passage|text|article|story|e-?mail|message|letter"
    r"|document|page|post|notice))"
)
_REQUEST = re.compile(
    r"\W*(?:(?:please|can you|could you) )*"
    r"(?:(?:summari[sz]e|sum (?:\w+ )?up|translate|rewrite|paraphrase|tl;?dr)\b"
    r"|(?:write|draft) (?:me )?an?\b"
    rf"|(?:explain|describe)(?: {_TEXT}(?: to me| simply)?)?(?: please)?\W*$"
    r"|(?:a |short |brief )*summary(?: please)?\W*$)"
    r"|.*\bgive(?: me)? an? (?:\w+ )?(?:summary|overview)\b"
    rf"|\W*what(?:'?s| is) {_TEXT} (?:all |mainly )?about\W*$"
    r"|\W*what(?:'?s| is| are) the (?:gist|(?:main|key) (?:idea|point)s?)"
    rf"(?: of {_TEXT}| here)?\W*$"
)
# "lunch included?", "dogs ok": a question whose verb was left out.
_CLIPPED = re.compile(
    rf"(?!.*{_WH})(?:[\w'-]+ ){{1,3}}(?:included|allowed|permitted|provided|required|needed"
    r"|accepted|covered|available|refundable|free|ok|okay|welcome|open|safe|possible)\W*$"
)
_SENTENCE_END = re.compile(r"(?<=[a-z0-9]{3}[.!]) (?=[A-Z])")


def is_request(question: str) -> bool:
    """Whether it asks for writing, such as a summary."""
    return bool(_REQUEST.match(_plain(question)))


def is_yes_or_no(question: str) -> bool:
    """Whether it opens with its verb or ends in a tag, with no choice and no other question."""
    last = _plain(_SENTENCE_END.split(question.strip())[-1])
    asked = _LEAD_IN.sub("", last, count=1)
    if re.match(_WH, asked):
        return False
    if _OUTRIGHT.search(_plain(question)) or _CLIPPED.match(asked):
        return True
    return bool(re.match(_VERB + " ", asked)) and not (
        _ASKS_FOR_A_FACT.match(asked) or _ASKS_LATER.search(asked) or _CHOICE.search(asked)
    )


def _plain(question: str) -> str:
    return " ".join(question.lower().replace("\u2019", "'").split())
