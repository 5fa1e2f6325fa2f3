"""What a model knows of cues and nouns."""

from enum import Enum, auto

import numpy as np

from opinery.base.arrays import Ints
from opinery.model.folder import Model
from opinery.model.word_lists import WordLists
from opinery.reviews.default.cues import Cues
from opinery.reviews.paper import SEEDS_FILE
from opinery.reviews.synonyms import read_synonyms
from opinery.text.tokens import Tokens

LINK_WORDS_FILE = "link-words.toml"
RULED_OUT_FILE = "not-resources.txt"
ORDINARY_FILE = "ordinary-nouns.txt"


class NounKind(Enum):
    """What the model knows of a noun."""

    RESOURCE = auto()
    ORDINARY = auto()  # common in all kinds of review, and no resource
    UNKNOWN = auto()


class Knowledge:
    def __init__(self, model: Model) -> None:
        self.words = WordLists(model, LINK_WORDS_FILE)
        self.cues = Cues(self.words)
        self._synonyms = read_synonyms(model)
        ruled_out = model.terms(RULED_OUT_FILE)
        self.ruled_out = ruled_out | self._other_names(ruled_out)
        seeds = model.terms(SEEDS_FILE) - ruled_out
        self.seeds = frozenset(self._synonyms.get(seed, seed) for seed in seeds) - ruled_out
        names = (self.seeds | self._other_names(self.seeds)) - ruled_out
        self.resource_words = frozenset(name for name in names if " " not in name)
        self._phrases = frozenset(name for name in {*names, *self._synonyms} if " " in name)
        self._phrase_heads = frozenset(phrase.split()[-1] for phrase in self._phrases)
        self.ordinary = model.terms(ORDINARY_FILE)

    def nouns(self, tokens: Tokens, heads: Ints) -> list[str]:
        """A noun phrase counts as its head, unless the model lists the phrase."""
        spell = tokens.vocabulary.spell
        names = spell(tokens.lemma[heads])
        for number in np.flatnonzero(tokens.vocabulary.among(self._phrase_heads, tokens.lemma[heads])).tolist():
            head = int(heads[number])
            leading = [word for word in spell(tokens.word[max(0, head - 3) : head]) if word != "-"]
            phrases = (" ".join([*leading[start:], names[number]]) for start in range(len(leading)))
            names[number] = next((phrase for phrase in phrases if phrase in self._phrases), names[number])
        return names

    def noun_kind(self, term: str) -> NounKind:
        if term in self.seeds:
            return NounKind.RESOURCE
        return NounKind.ORDINARY if term in self.ordinary else NounKind.UNKNOWN

    def _other_names(self, terms: frozenset[str]) -> frozenset[str]:
        return frozenset(name for name, term in self._synonyms.items() if term in terms)
