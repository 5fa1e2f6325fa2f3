"""Finds the words and phrases that have an orientation."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Bools, Ints, ranges
from opinery.base.errors import OpineryError
from opinery.text.reader import Reader
from opinery.text.tags import ADJECTIVES
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import WordTable

_IS_PHRASE = re.compile(r" |[a-z][-'][a-z]")
_LONGEST_PHRASE = 5
_BITS_PER_WORD = 12  # so that a whole phrase is one int64


class Entries(NamedTuple):
    """Columns with one value for each token."""

    name: Ints  # in the vocabulary: the word, or the phrase that starts here
    sign: Ints
    last: Ints  # the index where it ends
    in_phrase: Bools  # no other rule may read these words


class EntryMatcher:
    """The model's own entries hold for any word. A general lexicon is trusted only on adjectives."""

    def __init__(self, own: Mapping[str, int], general: Mapping[str, int], reader: Reader) -> None:
        words = {word: sign for word, sign in own.items() if not _IS_PHRASE.search(word)}
        self._own_words = frozenset(words)
        self._own, self._general = WordTable(words, np.int8), WordTable(general, np.int8)

        self._phrases = sorted(phrase for phrase in own if phrase not in words)
        self._phrase_signs = np.array([own[phrase] for phrase in self._phrases], np.int8)
        tokens = reader.tokenize_comments(self._phrases)
        spelt: list[list[str]] = [[] for _ in self._phrases]
        for text, word in zip(tokens.text.tolist(), tokens.vocabulary.spell(tokens.word), strict=True):
            if word:
                spelt[text].append(word)
        codes = {word: code for code, word in enumerate(sorted({word for words in spelt for word in words}), 1)}
        if len(codes) >= 1 << _BITS_PER_WORD or max(map(len, spelt), default=0) > _LONGEST_PHRASE:
            raise OpineryError(f"the model's phrases may have {_LONGEST_PHRASE} words each, and 4,000 distinct in all")
        self._codes = WordTable(codes, np.int64)
        keys = [sum(codes[word] << _BITS_PER_WORD * index for index, word in enumerate(words)) for words in spelt]
        self._by_key = np.argsort(np.array(keys, np.int64))
        self._keys = np.array([*sorted(keys), np.iinfo(np.int64).max])

    def find(self, tokens: Tokens) -> Entries:
        look_up = tokens.vocabulary.look_up
        describes = tokens.tag_in(ADJECTIVES)
        general = look_up(self._general, tokens.word) * describes
        sign = np.where(tokens.word_in(self._own_words), look_up(self._own, tokens.word), general)

        starts, lengths, phrases = self._find_phrases(tokens)
        in_phrase = np.zeros(len(tokens), np.bool_)
        in_phrase[ranges(starts, lengths)] = True
        sign[in_phrase] = 0
        sign[starts] = self._phrase_signs[phrases]
        name, last = tokens.word.copy(), np.arange(len(tokens))
        name[starts] = tokens.vocabulary.ids([self._phrases[phrase] for phrase in phrases.tolist()])
        last[starts] = starts + lengths - 1
        return Entries(name, sign, last, in_phrase)

    def _find_phrases(self, tokens: Tokens) -> tuple[Ints, Ints, Ints]:
        """The longest at each index, except those that start inside another."""
        code = tokens.vocabulary.look_up(self._codes, tokens.word)
        length, phrase = np.zeros((2, len(tokens)), np.intp)
        starts = np.flatnonzero(code)
        keys = code[starts]
        for words in range(2, _LONGEST_PHRASE + 1):
            next_code = code[starts + words - 1]
            starts, keys = starts[next_code > 0], (keys + (next_code << _BITS_PER_WORD * (words - 1)))[next_code > 0]
            nearest = np.searchsorted(self._keys, keys)
            found = self._keys[nearest] == keys
            length[starts[found]], phrase[starts[found]] = words, self._by_key[nearest[found]]
        starts = np.flatnonzero(length)
        reach = np.maximum.accumulate(np.append(0, starts + length[starts]))[:-1]
        starts = starts[starts >= reach]
        return starts, length[starts], phrase[starts]
