"""Reads remarks from the `resource` head, with comparisons of whole numbers alone."""

from pathlib import Path

import numpy as np

from opinery.base.arrays import Floats
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens

NONE, PRAISE, COMPLAINT = range(3)
LEAST_MARGIN = 0  # of the better opinion's logit over that of no remark
_LINES = (Path(__file__).parent / "data" / "resource-names.txt").read_text(encoding="utf-8").splitlines()
NAMES = {
    word: name
    for name, _, words in (line.partition(": ") for line in _LINES if not line.startswith("#"))
    for word in (name, *words.split(", "))
}


def found_remarks(tokens: Tokens, logits: Floats, least_margin: int = LEAST_MARGIN) -> list[dict[str, str]]:
    """Each text's resources and their polarity. Of two marks for one resource, the one with the wider margin counts."""
    margin = logits[:, PRAISE:].max(axis=1) - logits[:, NONE]
    places = np.flatnonzero((margin > least_margin) & ~tokens.boundary)
    places = places[np.argsort(-margin[places], kind="stable")]
    words, lemmas = (tokens.vocabulary.spell(column[places]) for column in (tokens.word, tokens.lemma))
    found: list[dict[str, str]] = [{} for _ in range(tokens.text_count)]
    for place, word, lemma in zip(places, words, lemmas, strict=True):
        is_noun = tokens.tag[place] in (Tag.NN, Tag.NNS, Tag.NNP)
        if name := NAMES.get(word, NAMES.get(lemma, lemma if is_noun else None)):
            polarity = "praise" if logits[place, PRAISE] > logits[place, COMPLAINT] else "complaint"
            found[tokens.text[place]].setdefault(name, polarity)
    return found
