"""Tells English from other languages by a vote of the words, which also works on a text of two words."""

from functools import cache
from importlib.resources import files

import numpy as np

from opinery.arrays import Bools
from opinery.text.tokens import Tokens

_NO_WORD, _UNKNOWN, _ENGLISH, _FOREIGN, _ACCENTED, _OTHER_SCRIPT = _KINDS = range(6)
_FIRST_OTHER_SCRIPT = "\u0370"  # Greek; the Latin letters come before, but for those of Vietnamese
_UNKNOWN_WORDS_PER_ENGLISH = 8  # English, however badly spelt, has a common word more often than this


def is_foreign(tokens: Tokens) -> Bools:
    """For each text, whether it is in another language. In doubt, it is English."""
    kind = tokens.vocabulary.derive(_kind, np.uint8, tokens.word)
    counts = np.bincount(tokens.text * len(_KINDS) + kind, minlength=(tokens.text_count + 1) * len(_KINDS))
    _, unknown, english, foreign, accented, other_script = counts.reshape(-1, len(_KINDS))[:-1].T
    foreign = foreign + accented + other_script
    outvoted: Bools = foreign > english
    unfamiliar: Bools = unknown + foreign >= _UNKNOWN_WORDS_PER_ENGLISH * (english + 1)
    return outvoted | unfamiliar


def _kind(word: str) -> int:
    if len(word) > 1 or not word.isascii():
        if word in _word_list("english"):
            return _ENGLISH
        if word in _word_list("foreign"):
            return _FOREIGN
    if word.isascii():
        return _UNKNOWN if word.isalpha() and len(word) > 1 else _NO_WORD
    letters = [letter for letter in word if letter.isalpha()]
    if len(letters) < 2:
        return _NO_WORD
    if max(letters) >= _FIRST_OTHER_SCRIPT:
        return _OTHER_SCRIPT
    return _UNKNOWN if max(letters).isascii() else _ACCENTED


@cache
def _word_list(name: str) -> frozenset[str]:
    lines = (files("opinery.text") / "words" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
