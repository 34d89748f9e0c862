"""A passage with some of its tokens taken out, for the what-ifs."""

from collections.abc import Collection
from itertools import accumulate, compress, pairwise

import numpy as np
from numpy.typing import NDArray

from caesar.errors import InputError
from caesar.reader.document import Document
from caesar.reader.summariser import Window
from caesar.reading import Reading

_LONG = 5_000  # tokens
_NEAR = 250  # tokens on each side of what was read


def without(
    passage: Document, reading: Reading, deleted: Collection[int]
) -> tuple[Document, Window, int]:
    """The passage, the window and the key sentence of `reading`, less the tokens `deleted`.

    Every other character keeps its offset. Of a long passage only the tokens near the window are
    kept, since it may be read hundreds of times.
    """
    read = np.zeros(len(passage.tokens), np.bool_)
    read[list(reading.window)] = True
    kept = np.ones_like(read) if len(read) <= _LONG else _near(read)
    kept[list(deleted)] = False
    if not (read & kept & ~passage.added).any():
        raise InputError("Every word is deleted, so there is nothing to read. Put one back.")
    source = passage.source
    for _, start, end in (passage.tokens[index] for index in deleted):
        source = source[:start] + " " * (end - start) + source[end:]
    lengths = np.add.reduceat(kept, [each.start for each in passage.sentences], dtype=np.int64)
    edges = accumulate(lengths[lengths > 0].tolist(), initial=0)
    sentences = tuple(range(*edge) for edge in pairwise(edges))
    tokens = tuple(compress(passage.tokens, kept.tolist()))
    key = min(int(np.count_nonzero(lengths[: reading.key_sentence])), len(sentences) - 1)
    left = Document(source, tokens, sentences, passage.entries[kept], len(tokens))
    return left, np.flatnonzero(read[kept]), key


def _near(read: NDArray[np.bool_]) -> NDArray[np.bool_]:
    near = np.zeros_like(read)
    for index in np.flatnonzero(read):
        near[max(index - _NEAR, 0) : index + _NEAR + 1] = True
    return near
