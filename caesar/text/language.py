"""Telling English from the other languages whose words the vector table holds."""

import re
from functools import cache

from py3langid import langid

_LANGUAGES = ["en", "fr", "de", "es", "it", "pt", "nl"]
_WORD = re.compile(r"\b[a-zß-ÿ]+\b")  # lower case, since a name says nothing of the text round it
_SAMPLE = 2_000  # characters


def is_another(source: str) -> bool:
    """Whether the text is surely not English. The "et al." and "van" among names do not decide."""
    middle = max(len(source) - _SAMPLE, 0) // 2
    words = dict.fromkeys(_WORD.findall(source, middle, middle + _SAMPLE))
    if sum(len(word) > 3 for word in words) < 3:
        return False
    language, chance = _identifier().classify(" ".join(words))
    return bool(language != "en" and chance > 0.9999)


@cache
def _identifier() -> langid.LanguageIdentifier:
    identifier = langid.LanguageIdentifier.from_pickled_model(langid.MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES)
    return identifier
