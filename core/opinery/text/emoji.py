"""Keeps an emoji from parting the words of a phrase."""

import re

import numpy as np

from opinery.base.arrays import Bools
from opinery.text.tokens import Tokens

EMOJI = r"[\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_EMOJI = re.compile(EMOJI)


def without_emoji(tokens: Tokens) -> Tokens:
    is_emoji = _are_emoji(tokens)
    return tokens.select(~is_emoji) if is_emoji.any() else tokens


def with_emoji_apart(tokens: Tokens) -> Tokens:
    """Emoji inside a phrase become a sentence of their own: "very 🔥 nice" is read as "very nice", then "🔥"."""
    is_emoji = _are_emoji(tokens)
    if not is_emoji.any():
        return tokens
    indexes, derive = np.flatnonzero(is_emoji), tokens.vocabulary.derive
    left, right = tokens.previous(~is_emoji, indexes), tokens.following(~is_emoji, indexes)
    inside = indexes[derive(_is_word, np.bool_, tokens.word[left]) & derive(_goes_on, np.bool_, tokens.form[right])]
    # Each sentence that loses emoji lends them a copy of its boundary.
    openers = np.unique(tokens.previous(tokens.boundary, inside))
    source = np.concatenate([np.delete(np.arange(len(tokens)), inside), openers, inside])
    return tokens.take(source[np.argsort(tokens.sentence[source], kind="stable")])


def _are_emoji(tokens: Tokens) -> Bools:
    return tokens.vocabulary.derive(_is_emoji, np.bool_, tokens.word)


def _is_emoji(word: str) -> bool:
    return bool(_EMOJI.match(word))


def _is_word(word: str) -> bool:
    return word[-1:].isalnum()


def _goes_on(form: str) -> bool:
    """Before a capital, an emoji stands for a full stop."""
    return _is_word(form) and not form.istitle()
