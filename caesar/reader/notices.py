"""What a user should be told about a reading, in plain sentences."""

import re
from collections.abc import Iterator

from caesar.reader import calibration
from caesar.reader.document import Document
from caesar.reader.summariser import Window

_YES_OR_NO = re.compile(
    r"\W*(am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)(n['\u2019]t)?\s"
    r"(?!.*\b(or|who|whom|whose|what|which|when|where|why|how)\b)",
    re.IGNORECASE | re.DOTALL,
)
_REQUEST = re.compile(
    r"\W*((please|can you|could you)\s+)*"
    r"(summari[sz]e|sum up|explain|translate|rewrite|write|tl;?dr)\b"
    r"|.*\b(give|write)( me)? an? (\w+ )?summary\b"
    r"|\W*what(['\u2019]s| is) (this|it|the)( (passage|text|article|story))? about\b",
    re.IGNORECASE,
)
_WORDS_NAMED = 5


def about(
    passage: Document, question: Document, window: Window, unknown_share: float, answerable: float
) -> Iterator[str]:
    """The gravest first."""
    if calibration.is_foreign(unknown_share):
        yield "The model reads English, and knows too few of these words to be trusted."
    elif answerable < 0.5:
        yield "The passage probably does not hold the answer to this question."
    if _REQUEST.match(question.source):
        yield (
            "The model cannot summarise, explain or write: it only quotes a few words of the "
            "passage. Ask for one fact, with who, what, when or where."
        )
    elif _YES_OR_NO.match(question.source):
        yield (
            "This looks like a yes-or-no question, and the model can only quote the passage. "
            "Ask for one fact, with who, what, when or where."
        )
    if question.uncut_length > len(question.tokens):
        yield (
            f"The question has {question.uncut_length} tokens, and only the first "
            f"{len(question.tokens)} were read."
        )
    if len(window) < len(passage.tokens):
        yield (
            f"The network read {len(window):,} of the passage's {len(passage.tokens):,} tokens, "
            f"chosen by the summariser. The other {len(passage.tokens) - len(window):,} were not "
            "read."
        )
    unknown = [question.tokens[index].text for index in question.unknown.nonzero()[0]]
    unknown += [passage.tokens[index].text for index in window[passage.unknown[window]]]
    if words := list({word.lower(): word for word in unknown}.values()):
        more = f" and {len(words) - _WORDS_NAMED} more" if len(words) > _WORDS_NAMED else ""
        yield f"The model has no word vector for {', '.join(words[:_WORDS_NAMED])}{more}."
