"""A mistyped word of the question, read as the word that was surely meant."""

import string
from collections.abc import Iterator
from dataclasses import replace

from caesar.reader.document import Document
from caesar.text import spelling, tokens
from caesar.words.lexicon import Lexicon
from caesar.words.vectors import fold

_LENGTHS = range(4, 25)


def mend(question: Document, passage: Document, lexicon: Lexicon) -> Document:
    """A strange word becomes the passage's word, or else a common one, that is one slip away.

    A word with a vector is no slip, however rare: "sliver" is not "silver". Nor is a name, since
    Karlson and Karlsson may be two people.
    """
    corrected, slips = list(question.tokens), []
    for index, token in enumerate(question.tokens):
        word = fold(token.word)
        if not word.isalpha() or len(word) not in _LENGTHS or word in passage.spellings:
            continue
        is_a_name = index and token.text.istitle()
        if is_a_name or spelling.is_known(word) or not question.unknown[index]:
            continue
        near = sorted(_slips(word), key=lexicon.rarity.idf)
        held = [passage.spellings[each] for each in near if each in passage.spellings]
        if any(each[0].isupper() and not spelling.is_common(each) for each in held):
            continue
        if meant := [*map(str.lower, held), *filter(spelling.is_common, near)]:
            new = meant[0] if index else meant[0].capitalize()
            corrected[index] = tokens.read_as(new, *token)
            slips.append((token.text, new))
    if not slips:
        return question
    entries = lexicon.entries(token.word for token in corrected)
    return replace(question, tokens=tuple(corrected), entries=entries, slips=tuple(slips))


def _slips(word: str) -> Iterator[str]:
    """Two letters swapped, or one added, dropped or changed.

    Not among the first two, where one letter makes another word: "abacterial" is not "bacterial".
    """
    for at in range(1, len(word) + 1):
        before, after = word[:at], word[at:]
        if len(after) > 1:
            yield before + after[1] + after[0] + after[2:]
        if at > 1:
            yield before + after[1:]
            for letter in string.ascii_lowercase:
                yield from (before + letter + after, before + letter + after[1:])
