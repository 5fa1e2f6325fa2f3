"""The paper's preprocessing (section 3.1.2): which comments are read at all."""

from collections.abc import Sequence

import numpy as np

from opinery.text.clean import has_hidden_link
from opinery.text.reader import Reader
from opinery.text.tokens import Tokens

SPAM = "spam"
EMPTY = "empty"
NOT_ENGLISH = "not English"
_REASONS = np.array([None, SPAM, EMPTY, NOT_ENGLISH], object)
_LEFTOVERS = ".,:;-–—~*_=|/\\()[]<>\"'"  # what stands around a link or an award


def screen(texts: Sequence[str], reader: Reader, *, spam_too: bool = False) -> tuple[Tokens, list[str | None]]:
    """The untagged tokens of the texts that count, and for each text why it is skipped, if it is."""
    tokens = reader.tokenize_comments(texts)
    says_something = tokens.vocabulary.derive(_says_something, np.bool_, tokens.word)
    empty = np.bincount(tokens.text[says_something], minlength=len(texts)) == 0
    spam = np.array([spam_too and has_hidden_link(text) for text in texts], np.bool_)
    reason = np.select([spam, empty, reader.language.is_foreign(tokens)], [1, 2, 3])  # indexes in _REASONS
    if reason.any():
        tokens = tokens.select(reason[tokens.text] == 0)
    return tokens, _REASONS[reason].tolist()


def _says_something(word: str) -> bool:
    return bool(word.strip(_LEFTOVERS)) or len(set(word)) > 1  # ":)" does, and "---" does not
