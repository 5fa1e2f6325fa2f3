"""Taggers fill in the tags and lemmas of `Tokens`."""

from dataclasses import replace
from itertools import pairwise
from typing import Protocol

import numpy as np

from opinery.base.errors import OpineryError
from opinery.text.tags import from_penn
from opinery.text.tokens import Tokens

_UNUSED_COMPONENTS = ["parser", "ner", "senter"]
_LONGEST_DOC = 500  # tokens; spaCy's memory grows with the length of a batch's docs


class Tagger(Protocol):
    def __call__(self, tokens: Tokens) -> Tokens:
        """A sentence's tags depend on that sentence alone, so rules may drop the others first."""


class SpacyTagger:
    """Any spaCy pipeline that gives Penn Treebank tags."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._load()

    def __call__(self, tokens: Tokens) -> Tokens:
        from spacy.tokens import Doc

        if len(self._nlp.vocab.strings) > self._most_strings:
            self._load()  # a pipeline never forgets a word
        vocabulary = tokens.vocabulary
        # spaCy tags "not" better than "n’t" or "nt", so contractions go in spelt out.
        spellings = zip(vocabulary.spell(tokens.form), vocabulary.spell(tokens.word), strict=True)
        forms = [form if form.lower() == word else word for form, word in spellings]
        docs = (
            Doc(self._nlp.vocab, words=forms[start : min(start + _LONGEST_DOC, end)])
            for boundary, end in pairwise(np.flatnonzero(tokens.boundary).tolist())
            for start in range(boundary + 1, end, _LONGEST_DOC)
        )
        tagged = [token for doc in self._nlp.pipe(docs, batch_size=128) for token in doc]
        indexes = np.flatnonzero(~tokens.boundary)
        tag, lemma = tokens.tag.copy(), tokens.word.copy()
        tag[indexes] = [from_penn(token.tag_) for token in tagged]
        lemma[indexes] = [vocabulary[token.lemma_.lower() or token.lower_] for token in tagged]
        return replace(tokens, tag=tag, lemma=lemma)

    def _load(self) -> None:
        import spacy  # which takes a second, so only those who use it wait

        try:
            self._nlp = spacy.load(self._name, exclude=_UNUSED_COMPONENTS)
        except OSError:
            raise OpineryError(f"the spaCy pipeline {self._name!r} is not installed") from None
        if not self._nlp("tag")[0].tag_:
            raise OpineryError(f"the spaCy pipeline {self._name!r} has no tagger")
        self._most_strings = len(self._nlp.vocab.strings) + 500_000
