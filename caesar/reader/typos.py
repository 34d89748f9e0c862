"""A mistyped word of the question, read as the word that was surely meant."""

import string
from collections.abc import Iterator
from dataclasses import replace

from caesar.reader.document import Document
from caesar.text import spelling, tokens
from caesar.words.lexicon import Lexicon, stem
from caesar.words.vectors import UNKNOWN, fold

_LENGTHS = range(4, 25)


def mend(question: Document, passage: Document, lexicon: Lexicon) -> Document:
    """A strange word becomes the passage's word, or else a common one, that is one slip away."""
    mended, slips = list(question.tokens), []
    for index, token in enumerate(question.tokens):
        word = fold(token.word)
        if not word.isalpha() or len(word) not in _LENGTHS or spelling.is_known(word):
            continue
        if word in passage.spellings:
            continue
        # A word with a vector may be a rare word and no slip: "stir" is not "stair".
        is_a_word = lexicon.vectors.row(word) != UNKNOWN
        near = sorted(_slips(word, is_a_word), key=lexicon.rarity.idf)
        meant = [passage.spellings[each] for each in near if each in passage.spellings]
        if not is_a_word and (token.text.islower() or not index):  # not a name
            meant += filter(spelling.is_common, near)
        if meant:
            new = meant[0][0].upper() + meant[0][1:] if not index else meant[0]
            mended[index] = tokens.read_as(new, *token)
            slips.append((token.text, new))
    if not slips:
        return question
    entries = lexicon.entries(token.word for token in mended)
    return replace(question, tokens=tuple(mended), entries=entries, slips=tuple(slips))


def _slips(word: str, is_a_word: bool) -> Iterator[str]:
    """Two letters swapped; or one added, dropped or changed, which a real word must be long for."""
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        if len(after) > 1:
            yield before + after[1] + after[0] + after[2:]
        lengthened = [before + letter + after for letter in string.ascii_lowercase]
        if not is_a_word:
            yield from (before + after[1:], *lengthened)
            yield from (before + letter + after[1:] for letter in string.ascii_lowercase)
        elif at and len(word) > 5:
            yield from (
                each for each in (before + after[1:], *lengthened) if stem(each) != stem(word)
            )
