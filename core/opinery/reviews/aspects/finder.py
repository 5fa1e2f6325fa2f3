"""Finds each review's aspects, and names them."""

from bisect import insort
from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np

from opinery.base.arrays import ranges, split_by
from opinery.model.folder import Model
from opinery.reviews.aspects.implied import ImpliedAspects
from opinery.reviews.aspects.names import AspectNames
from opinery.reviews.aspects.scope import is_of_another_product
from opinery.reviews.aspects.spans import NEUTRAL, POLARITIES, Spans, named_spans
from opinery.reviews.rules import Aspect
from opinery.text.reader import Reader, TextBatch
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens

_START = attrgetter("start")
_PLURALS = frozenset({Tag.NNS, Tag.NNPS, Tag.VBZ})  # "looks" is tagged both ways
_NO_PART_OF_A_NAME = frozenset({Tag.PUNCT, Tag.HYPH, Tag.POS, Tag.DT, Tag.PRPS})


class LearnedAspects:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._names = AspectNames(model)
        self._implied = ImpliedAspects(model)

    def find(self, batch: TextBatch, domains: Sequence[str]) -> list[list[Aspect]]:
        tokens = batch.tagged
        found: list[list[Aspect]] = [[] for _ in domains]
        said = set()
        spans = named_spans(tokens, batch.logits)
        for phrase, (is_other, text, sentence, polarity, start, end) in zip(
            _phrases(tokens, spans), _places(tokens, spans), strict=True
        ):
            if phrase and not is_other:
                name = self._names.name(phrase, domains[text])
                found[text].append(Aspect(name, POLARITIES[polarity], start, end))
                if polarity != NEUTRAL:
                    said.add((sentence, name))
        spans, meanings = self._implied.find(tokens, batch.logits["implied"])
        for meaning, (is_other, text, sentence, polarity, start, end) in zip(
            meanings, _places(tokens, spans), strict=True
        ):
            name = self._names.listed(meaning.aspect, domains[text]) or meaning.aspect
            if not is_other and (sentence, name) not in said and meaning.holds_in(domains[text]):
                said.add((sentence, name))
                insort(found[text], Aspect(name, POLARITIES[polarity], start, end, implied=True), key=_START)
        return found


def _places(tokens: Tokens, spans: Spans) -> Iterator[tuple[int, ...]]:
    """For each span: whether it is of another product, its text, sentence and polarity, and its characters."""
    first, last, polarity = spans
    is_other = is_of_another_product(tokens, first)
    columns = is_other, tokens.text[first], tokens.sentence[first], polarity, tokens.start[first], tokens.end[last]
    return zip(*(column.tolist() for column in columns), strict=True)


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
