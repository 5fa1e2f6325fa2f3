"""Reads stretched and misspelt words as the words that were meant."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

from opinery.text.tokens import Tokens

_STRETCH = re.compile(r"([a-z])\1{2,}")
_DOUBLED = re.compile(r"([a-z])\1")
_DECORATION = "~*^_=+|/\\'."
_VOWELS = "aeiouy"
# The shorter a word, the likelier that a slip makes another real one: "clever" and "clover".
_SHORTEST_GUESSED = 6
_SHORTEST_WITH_A_CONSONANT_LOST = 9
_SHORTEST_WITH_A_WRONG_VOWEL = 8


class SpellingCorrector:
    """Any of the `known` words may be stretched. Only the `common` ones are guessed from a slip."""

    def __init__(self, known: Collection[str], common: Iterable[str]) -> None:
        self._known = known
        guessed = sorted(word for word in common if word.isalpha() and len(word) >= _SHORTEST_GUESSED)
        self._by_slip = {slip: word for word in guessed for slip in _slips(word)}

    def mend(self, tokens: Tokens) -> Tokens:
        word = tokens.vocabulary.rewrite(self._meant, tokens.word).astype(np.intp)
        return replace(tokens, word=word, lemma=word, form=np.where(word == tokens.word, tokens.form, word))

    def _meant(self, word: str) -> str:
        bare = word.strip(_DECORATION)
        if word in self._known or not bare.isalpha():
            return word
        spellings = [bare]
        if _STRETCH.search(bare):
            doubled = _STRETCH.sub(r"\1\1", bare)
            spellings = [doubled, _STRETCH.sub(r"\1", bare), _DOUBLED.sub(r"\1", doubled)]
        meant = (spelling if spelling in self._known else self._by_slip.get(spelling) for spelling in spellings)
        return next(filter(None, meant), word)


def _slips(word: str) -> Iterator[str]:
    """The usual ways to misspell it. The first letter is seldom wrong, and another ending is another word."""
    yield word + word[-1]
    for index in range(1, len(word) - 1):
        start, letter, rest = word[:index], word[index], word[index + 1 :]
        yield start + letter + letter + rest
        yield start + rest[0] + letter + rest[1:]
        if letter in _VOWELS or letter == rest[0] or len(word) >= _SHORTEST_WITH_A_CONSONANT_LOST:
            yield start + rest
        if letter in _VOWELS and len(word) >= _SHORTEST_WITH_A_WRONG_VOWEL:
            yield from (start + vowel + rest for vowel in _VOWELS)
