"""Tells English from other languages by a vote of the words, which also works on a text of two words."""

import re
import unicodedata

import numpy as np

from opinery.base.arrays import Bools
from opinery.model.folder import Model
from opinery.text.tokens import Tokens

_NO_WORD, _UNKNOWN, _ENGLISH, _MAYBE_ENGLISH, _FOREIGN, _ACCENTED = _KINDS = range(6)
_LISTS = {"language-english.txt": _ENGLISH, "language-shared.txt": _MAYBE_ENGLISH, "language-foreign.txt": _FOREIGN}
_ENGLISH_SPELLING = re.compile(r"^(?:th|wh)|ght|..(?:ing|ly|ed|ful|ness|ity)$")
_FIRST_OTHER_SCRIPT = "\u0370"  # Greek; the Latin letters come before, but for those of Vietnamese
_FIRST_IDEOGRAPH = "\u4e00"  # from here on, one character is a word
_STRANGE_WORDS_PER_ENGLISH = 8  # English, however badly spelt, has a familiar word more often than this


class LanguageDetector:
    def __init__(self, model: Model) -> None:
        self._listed = {
            word: kind for name, kind in _LISTS.items() for _, line in model.lines(name) for word in line.split()
        }

    def is_foreign(self, tokens: Tokens) -> Bools:
        """For each text, whether it is in another language. In doubt, it is English."""
        kind = tokens.vocabulary.derive(self._kind, np.uint8, tokens.word)
        # The spare row is for the closing boundary of a batch with no texts.
        counts = np.bincount(tokens.text * len(_KINDS) + kind, minlength=(tokens.text_count + 1) * len(_KINDS))
        _, unknown, english, maybe_english, foreign, accented = counts.reshape(-1, len(_KINDS))[:-1].T
        # An accent has half a vote, since it may be a name's.
        outvoted: Bools = 2 * foreign + accented > 2 * english + maybe_english
        strange = unknown + foreign + accented
        unfamiliar: Bools = strange >= _STRANGE_WORDS_PER_ENGLISH * (english + maybe_english + 1)
        return outvoted | unfamiliar

    def _kind(self, word: str) -> int:
        word = unicodedata.normalize("NFKC", word).lower()  # decorative letters are plain ones
        if listed := self._listed.get(word):
            return listed
        letters = word if word.isalpha() else "".join(filter(str.isalpha, word))
        highest = max(letters, default="")
        if len(letters) < 2 and highest < _FIRST_IDEOGRAPH:  # as in emoticons
            return _NO_WORD
        if not highest.isascii():
            return _FOREIGN if highest >= _FIRST_OTHER_SCRIPT else _ACCENTED
        return _MAYBE_ENGLISH if _ENGLISH_SPELLING.search(word) else _UNKNOWN
