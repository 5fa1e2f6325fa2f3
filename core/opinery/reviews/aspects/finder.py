"""Finds each review's aspects, and names them."""

from collections.abc import Sequence

import numpy as np

from opinery.base.arrays import ranges, split_by
from opinery.model.folder import Model
from opinery.reviews.aspects.names import AspectNames
from opinery.reviews.aspects.spans import POLARITIES, Spans, named_spans
from opinery.reviews.rules import Aspect
from opinery.text.reader import Reader, TextBatch
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens

_PLURALS = frozenset({Tag.NNS, Tag.NNPS, Tag.VBZ})  # "looks" is tagged both ways
_NO_PART_OF_A_NAME = frozenset({Tag.PUNCT, Tag.HYPH, Tag.POS, Tag.DT, Tag.PRPS})


class LearnedAspects:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._names = AspectNames(model)

    def find(self, batch: TextBatch, domains: Sequence[str]) -> list[list[Aspect]]:
        tokens = batch.tagged
        spans = named_spans(tokens, batch.logits)
        found: list[list[Aspect]] = [[] for _ in domains]
        columns = tokens.text[spans.first], spans.polarity, tokens.start[spans.first], tokens.end[spans.last]
        for phrase, text, polarity, start, end in zip(
            _phrases(tokens, spans), *(c.tolist() for c in columns), strict=True
        ):
            if phrase:
                found[text].append(Aspect(self._names.name(phrase, domains[text]), POLARITIES[polarity], start, end))
        return found


def _phrases(tokens: Tokens, spans: Spans) -> list[str]:
    """The words of each span, with the last in the singular."""
    lengths = spans.last - spans.first + 1
    words = tokens.word.copy()
    plural = spans.last[tokens.tag_in(_PLURALS)[spans.last]]
    words[plural] = tokens.lemma[plural]
    indexes = ranges(spans.first, lengths)
    kept = ~tokens.tag_in(_NO_PART_OF_A_NAME)[indexes]
    owners = np.repeat(np.arange(len(lengths)), lengths)[kept]
    return list(map(" ".join, split_by(owners, tokens.vocabulary.spell(words[indexes[kept]]), len(lengths))))
