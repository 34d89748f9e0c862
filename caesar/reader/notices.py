"""What a user should be told about a reading, in plain sentences."""

from collections.abc import Iterator

from caesar.reader import calibration, questions
from caesar.reader.backend import Job
from caesar.reading import Notice, ReaderInfo

_ONE_FACT = "Ask for one fact, with who, what, when or where."
_WORDS_NAMED = 5


def about(
    info: ReaderInfo, job: Job, unknown_share: float, has_answer: bool, key_share: float
) -> Iterator[Notice]:
    """The gravest first. `key_share` is how much of the key sentence the summary holds."""
    passage, question, window = job
    if info.word_vectors and calibration.is_foreign(unknown_share):
        text = "The model reads English, and knows too few of these words to be trusted."
        yield Notice(text, "not English", "doubt")
    elif not has_answer:
        text = "The passage probably does not hold the answer to this question."
        yield Notice(text, "no answer", "doubt")
    if questions.is_request(question.source):
        text = (
            "The model cannot summarise, explain or write: it only quotes a few words of the "
            f"passage. {_ONE_FACT}"
        )
        yield Notice(text, "request", "doubt")
    elif questions.is_yes_or_no(question.source):
        text = "This looks like a yes-or-no question, and the model can only quote the passage."
        yield Notice(f"{text} {_ONE_FACT}", "yes or no", "doubt")
    if key_share < 1:
        text = (
            f"A summary length of {len(window)} is too short for a whole sentence, so the model "
            "chose among very few words. Raise it."
        )
        yield Notice(text, "summary too short", "doubt" if key_share < 0.7 else "warning")
    if question.slips:
        read_as = ", ".join(f"“{typed}” as “{meant}”" for typed, meant in question.slips)
        yield Notice(f"The model read {read_as}.", "typo")
    if question.uncut_length > (read := len(question.tokens)):
        text = (
            f"The question has {question.uncut_length} tokens, and only the first {read} were read."
        )
        yield Notice(text, "question cut")
    if unread := len(passage.tokens) - len(window):
        text = (
            f"The network read {len(window):,} of the passage's {len(passage.tokens):,} tokens, "
            f"chosen by the summariser. The other {unread:,} were not read."
        )
        yield Notice(text, "passage cut", "routine")
    unknown = [question.tokens[index].word for index in question.unknown.nonzero()[0]]
    unknown += [passage.tokens[index].word for index in window[passage.unknown[window]]]
    if info.word_vectors and (words := list({word.lower(): word for word in unknown}.values())):
        more = f" and {len(words) - _WORDS_NAMED} more" if len(words) > _WORDS_NAMED else ""
        text = f"The model has no word vector for {', '.join(words[:_WORDS_NAMED])}{more}."
        yield Notice(text, "unknown words", "routine")
