"""What means something only as a whole: a word, an address, a number with its sign."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from caesar.text.tokens import Token

ADDRESS = re.compile(
    r"\b(?:https?://|ftp://|www\.)[^\s<>\"`|()\[\]]{0,2000}[^\W_]/?"
    r"|(?<![\w.+-])[^\W_][\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{0,62}[^\W_]){1,9}"
)
"""A web or e-mail address."""
AMOUNT = r"[$\u00a3\u00a5\u20a0-\u20bf]?\.?\d"
"""How a number, or a sum of money, begins."""

_WHOLES = (
    ADDRESS,
    # A written word, with any apostrophe but a possessive's, and any stop or colon inside it.
    re.compile(r"\w+(?:(?:['\u2019](?![sS]\b)|(?<=\d)[,:](?=\d)|\.(?=[a-z0-9]))\w+)*"),
    # In code: a call, an index or a power. A word with "[3]" or "(s)" after it is none of those.
    re.compile(r"\b\w+(?:(?:\[[\w'\"-]*\])*\((?!s\))[^\s()]{0,60}\)|\[0\]|\*\*\w+)"),
    # A number with its comparison, sign, currency, degree or per cent.
    re.compile(
        r"(?:(?:(?<![-=<>\w])[<>]=?|[\u2264\u2265\u2260\u2248\u00b1~]) ?)?"
        r"(?:(?<![\w)%-])[-+\u2212]|(?:^|(?<=[:=] ))[-+\u2013\u2212] )?"
        rf"{AMOUNT}\d*(?:[.,]\d+)*(?:%|\u00b0[CF]?|\+(?!\w))?",
        re.MULTILINE,
    ),
)


def joins(source: str, tokens: Sequence["Token"]) -> NDArray[np.bool_]:
    """For each token, whether it and the one before it are parts of one whole."""
    starts, ends = np.array([token[1:] for token in tokens]).reshape(-1, 2).T
    joined = np.zeros(len(tokens), np.bool_)
    for whole in _WHOLES:
        spans = np.array([(0, 0), *(match.span() for match in whole.finditer(source))])
        opens, closes = spans[np.maximum(spans[:, 0].searchsorted(starts[1:]) - 1, 0)].T
        joined[1:] |= (opens < ends[:-1]) & (starts[1:] < closes)
    return joined & (starts < ends)


def is_possessive(before: "Token", token: "Token") -> bool:
    """A quotation may end before such a token, but not begin with it."""
    return token.text.lower() in ("'s", "\u2019s") and before.end == token.start
