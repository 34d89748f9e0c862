"""What a user should be told about a reading, in plain sentences."""

from collections.abc import Iterator

from caesar.reader import calibration, questions
from caesar.reader.backend import Job
from caesar.reader.judge import Judgement
from caesar.reading import Notice, ReaderInfo

_ONE_FACT = "Ask for one fact, with who, what, when or where."
_WORDS_NAMED = 5


def about(info: ReaderInfo, job: Job, judgement: Judgement) -> Iterator[Notice]:
    """The gravest first."""
    passage, question, window = job
    key_share, is_request = judgement.key_share, questions.is_request(question.source)
    if info.word_vectors and calibration.is_foreign(judgement.evidence.unknown_share):
        if any(token.word.isalpha() for token in question.tokens):
            text = "The model reads English, and knows too few of these words to be trusted."
            yield Notice(text, "not English", "doubt")
        else:
            yield Notice(f"The question has no words. {_ONE_FACT}", "no words", "doubt")
    elif judgement.chances.answerable < 0.5 and not is_request:
        text = "The passage probably does not hold the answer to this question."
        yield Notice(text, "no answer", "doubt")
    if is_request:
        text = f"The model cannot summarise or write: it only quotes the passage. {_ONE_FACT}"
        yield Notice(text, "request", "doubt")
    elif judgement.is_yes_or_no and not info.checks:
        text = "This looks like a yes-or-no question, and this reader can only quote the passage."
        yield Notice(f"{text} {_ONE_FACT}", "yes or no", "doubt")
    elif judgement.is_yes_or_no and judgement.reply.kind == "quote":
        text = "It is not sure enough to say yes or no, so it quotes the words that may settle it."
        yield Notice(text, "yes or no")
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
            f"The summariser kept {len(window):,} of the passage's {len(passage.tokens):,} tokens "
            f"for the network to read, and left out the other {unread:,}."
        )
        yield Notice(text, "passage cut", "routine")
    unknown = [question.tokens[index].word for index in question.unknown.nonzero()[0]]
    unknown += [passage.tokens[index].word for index in window[passage.unknown[window]]]
    if info.word_vectors and (words := list({word.lower(): word for word in unknown}.values())):
        more = f" and {len(words) - _WORDS_NAMED} more" if len(words) > _WORDS_NAMED else ""
        text = f"The model has no word vector for {', '.join(words[:_WORDS_NAMED])}{more}."
        yield Notice(text, "unknown words", "routine")
