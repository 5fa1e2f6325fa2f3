"""A word's lemma, given its tag: from a table of exceptions, or else by its ending."""

import re
from collections.abc import Container, Mapping
from functools import partial

import numpy as np

from opinery.base.arrays import Ints
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens

_ENDINGS = {
    **dict.fromkeys([Tag.NNS, Tag.VBZ], "s"),
    **dict.fromkeys([Tag.VBD, Tag.VBN], "ed"),
    **dict.fromkeys([Tag.JJR, Tag.RBR], "er"),
    **dict.fromkeys([Tag.JJS, Tag.RBS], "est"),
    Tag.VBG: "ing",
    Tag.VBP: "",  # only "am" and "are"
}
INFLECTED = frozenset(_ENDINGS)
_TAKES_ES = re.compile(r"(?:ss|x|zz|ch|sh)e$")
_LOST_AN_E = re.compile(r"(?:[cuv]|[^z]z|[^s]s|[dr]g|[^aeioulr]l|[^aeo]at|^[^aeiou]*[aeiou][^aeiouwxy])$")
_DOUBLED = re.compile(r"([bdgmnprt])\1$")


class Lemmatizer:
    def __init__(self, known_words: Container[str], exceptions: Mapping[tuple[str, Tag], str]) -> None:
        self._known_words = known_words
        self._exceptions = exceptions
        self._by_tag = {tag: partial(self.lemma, tag=tag) for tag in _ENDINGS}

    def __call__(self, tokens: Tokens) -> Ints:
        lemmas = tokens.word.copy()
        inflected = np.flatnonzero(tokens.tag_in(INFLECTED))
        tags = tokens.tag[inflected]
        for tag in map(Tag, np.flatnonzero(np.bincount(tags)).tolist()):
            indexes = inflected[tags == tag]
            lemmas[indexes] = tokens.vocabulary.rewrite(self._by_tag[tag], lemmas[indexes])
        return lemmas

    def lemma(self, word: str, tag: Tag) -> str:
        if (word, tag) in self._exceptions:
            return self._exceptions[word, tag]
        ending = _ENDINGS[tag]
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < 2 or word.endswith("ss"):
            return word
        guesses = _guesses_before_s(stem) if ending == "s" else _guesses_before_vowel(stem)
        return next((guess for guess in guesses if guess in self._known_words), guesses[0])


def _guesses_before_s(stem: str) -> list[str]:
    if stem.endswith("ie") and len(stem) > 3:
        return [stem[:-2] + "y", stem]
    return [stem[:-1], stem] if _TAKES_ES.search(stem[-3:]) else [stem]


def _guesses_before_vowel(stem: str) -> list[str]:
    if stem.endswith("i"):
        return [stem[:-1] + "y", stem + "e", stem]
    if _DOUBLED.search(stem[-2:]):
        return [stem[:-1], stem]
    return [stem + "e", stem] if _LOST_AN_E.search(stem) else [stem, stem + "e"]
