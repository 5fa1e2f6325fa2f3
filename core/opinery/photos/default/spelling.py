"""Reads stretched and misspelt opinion words as the words that were meant."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from opinery.text.tokens import Tokens

_STRETCH = re.compile(r"([a-z])\1{2,}")
_DOUBLED = re.compile(r"([a-z])\1")
_SHORTEST_GUESSED = 6  # a shorter word is one slip away from too many others
_LONGEST_GUESSED = 16


class Speller:
    """Any of the `known` words may be stretched. Only the `common` ones are guessed from a slip."""

    def __init__(self, known: Collection[str], common: Iterable[str]) -> None:
        self._known = known
        self._by_slip = {slip: word for word in sorted(common, reverse=True) for slip in _with_a_letter_dropped(word)}

    def mend(self, tokens: Tokens) -> Tokens:
        word = tokens.vocabulary.rewrite(self._meant, tokens.word).astype(np.intp)
        return replace(tokens, word=word, lemma=word, form=np.where(word == tokens.word, tokens.form, word))

    def _meant(self, word: str) -> str:
        if word in self._known or not word.isalpha():
            return word
        if _STRETCH.search(word):
            doubled = _STRETCH.sub(r"\1\1", word)
            for spelling in doubled, _STRETCH.sub(r"\1", word), _DOUBLED.sub(r"\1", doubled):
                if spelling in self._known:
                    return spelling
            word = doubled
        if not _SHORTEST_GUESSED <= len(word) <= _LONGEST_GUESSED:
            return word
        guesses = (self._by_slip.get(slip, "") for slip in _with_a_letter_dropped(word))
        # Another ending makes another word: "perfects", "creation".
        return next((guess for guess in guesses if guess[:1] == word[0] and not _is_inflection(word, guess)), word)


def _with_a_letter_dropped(word: str) -> list[str]:
    return [word, *(word[:place] + word[place + 1 :] for place in range(len(word)))]


def _is_inflection(word: str, guess: str) -> bool:
    return word[-1] != guess[-1] and word[-1] in "sdynr"
