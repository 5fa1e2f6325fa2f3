"""Aspects that a review judges without naming them, as "loud" judges noise."""

from typing import NamedTuple

import msgspec
import numpy as np

from opinery.base.arrays import Floats, Ints
from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.reviews.aspects.names import domain_names
from opinery.reviews.aspects.scope import is_claimed, is_negated
from opinery.reviews.aspects.spans import COMPLAINT, PRAISE, Spans
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import WordTable

IMPLIED_FILE = "implied-aspects.toml"
_IMPLIES_PRAISE = 1
_LONGEST = 5  # words
_BITS = 12  # for each word of a phrase's key


class Implication(msgspec.Struct, forbid_unknown_fields=True):
    example: str
    praise: str = ""  # phrases, with commas between them
    complaint: str = ""
    domains: str = ""


class Meaning(NamedTuple):
    aspect: str
    domains: frozenset[str]  # none if it holds in all

    def holds_in(self, domain: str) -> bool:
        return not self.domains or not self.domains.isdisjoint(domain_names(domain))


def read_implications(model: Model) -> dict[str, Implication]:
    try:
        return msgspec.toml.decode(model.text(IMPLIED_FILE), type=dict[str, Implication])
    except msgspec.DecodeError as error:
        raise OpineryError(f"the model's {IMPLIED_FILE} is not valid: {error}") from None


class ImpliedAspects:
    """A phrase's key is its words' codes side by side, so a batch is searched for all phrases of a length at once."""

    def __init__(self, model: Model) -> None:
        phrases = {
            tuple(phrase.split()): (Meaning(aspect.lower(), frozenset(_listed(entry.domains))), polarity)
            for aspect, entry in read_implications(model).items()
            for polarity, listed in ((PRAISE, entry.praise), (COMPLAINT, entry.complaint))
            for phrase in _listed(listed)
        }
        codes = {word: code for code, word in enumerate(sorted({word for words in phrases for word in words}), 1)}
        if len(codes) >> _BITS or any(len(words) > _LONGEST for words in phrases):
            raise OpineryError(
                f"the model's {IMPLIED_FILE} may hold {2**_BITS - 1:,} different words, and {_LONGEST} in a phrase"
            )
        self._codes = WordTable(codes, np.int64)
        self._first_words = frozenset(words[0] for words in phrases)
        self._by_key = {
            sum(codes[word] << _BITS * place for place, word in enumerate(words)): found
            for words, found in phrases.items()
        }
        self._keys = np.array([*sorted(self._by_key), np.iinfo(np.int64).max])

    def find(self, tokens: Tokens, logits: Floats) -> tuple[Spans, list[Meaning]]:
        """`logits` are the network's for each token: that it implies nothing, praise, or a complaint."""
        first, last, keys = self._longest_phrases(tokens)
        claimed = is_claimed(tokens, first, last)
        first, last = first[claimed], last[claimed]
        found = [self._by_key[key] for key in keys[claimed].tolist()]
        is_praise = np.array([polarity == PRAISE for _, polarity in found], np.bool_) ^ is_negated(tokens, first)
        # The network follows a negation further than the rule does: "doesn't make loud noises".
        is_praise |= (first == last) & (logits[first].argmax(axis=1) == _IMPLIES_PRAISE)
        return Spans(first, last, np.where(is_praise, PRAISE, COMPLAINT)), [meaning for meaning, _ in found]

    def _longest_phrases(self, tokens: Tokens) -> tuple[Ints, Ints, Ints]:
        """The first and last token, and the key, of each phrase that is not inside another."""
        first = np.flatnonzero(tokens.word_in(self._first_words))
        key, best, last = np.zeros((3, len(first)), np.int64)
        for place in range(_LONGEST):
            code = tokens.vocabulary.look_up(self._codes, tokens.word.take(first + place, mode="clip"))
            key |= code << _BITS * place
            matches = (code > 0) & (self._keys[np.searchsorted(self._keys, key)] == key)
            best[matches], last[matches] = key[matches], first[matches] + place
        outermost = np.diff(np.maximum.accumulate(last), prepend=0) > 0
        return first[outermost], last[outermost], best[outermost]


def _listed(text: str) -> list[str]:
    return [" ".join(words) for entry in text.lower().split(",") if (words := entry.split())]
