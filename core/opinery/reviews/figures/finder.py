"""Gives each review at most one figure for each measure."""

import re
from collections import defaultdict
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import numpy as np

from opinery.model.folder import Model
from opinery.reviews.figures.amounts import may_be_amount
from opinery.reviews.figures.measures import Measure, read_measures
from opinery.reviews.figures.statements import Statement, find_statements
from opinery.reviews.rules import Figure, StatedFigure
from opinery.reviews.synonyms import read_synonyms
from opinery.text.mend import mend
from opinery.text.reader import Reader, TextBatch
from opinery.text.splitter import FILLER, PADDING
from opinery.text.tokens import Tokens

_PLAIN = str.maketrans(ascii_uppercase + "’–—\xa0\t", ascii_lowercase + "'--  ")  # `lower` can change a text's length
_SPARE_ROOM = re.compile(f"[{FILLER}{PADDING}]|(?<= ) ")  # which mending leaves
_LETTERS = re.compile("[a-z]+")
_AMOUNT_BIT = 1


class _Found(NamedTuple):
    statement: Statement
    sentence: str
    offset: int  # of the sentence in its text


class PatternFigures:
    def __init__(self, model: Model, reader: Reader) -> None:
        file = read_measures(model)
        self._scope = file.scope
        self._measures = {_AMOUNT_BIT << place: measure for place, measure in enumerate(file.measures, 1)}
        self._bits: dict[str, int] = {}
        for bit, measure in self._measures.items():
            for word in measure.words.lower().split():
                self._bits[word] = self._bits.get(word, 0) | bit
        self._synonyms = read_synonyms(model)

    def find(self, batch: TextBatch) -> list[list[StatedFigure]]:
        found: defaultdict[tuple[int, int], list[_Found]] = defaultdict(list)
        for text, start, end, bits in self._likely_sentences(batch.tokens):
            sentence = mend(batch.texts[text][start:end]).translate(_PLAIN)
            closed_up = _SPARE_ROOM.sub("", sentence)
            for bit, measure in self._measures.items():
                if bits & bit:
                    for statement in find_statements(closed_up, measure, self._scope):
                        found[text, bit].append(_Found(statement, sentence, start))
        figures: list[list[StatedFigure]] = [[] for _ in batch.texts]
        for (text, bit), statements in found.items():
            figures[text].append(self._figure(statements, self._measures[bit]))
        return figures

    def _likely_sentences(self, tokens: Tokens) -> Iterator[tuple[int, int, int, int]]:
        """The text, span and bits of each sentence with an amount and one of a measure's words."""
        boundaries = np.flatnonzero(tokens.boundary)
        bits = np.bitwise_or.reduceat(tokens.vocabulary.derive(self._word_bits, np.int64, tokens.word), boundaries)
        likely = np.flatnonzero((bits & _AMOUNT_BIT > 0) & (bits > _AMOUNT_BIT))
        first, last = boundaries[likely] + 1, boundaries[likely + 1] - 1
        columns = tokens.text[first], tokens.start[first], tokens.end[last], bits[likely]
        return zip(*(column.tolist() for column in columns), strict=True)

    def _word_bits(self, word: str) -> int:
        bits = _AMOUNT_BIT if may_be_amount(word) else 0
        for letters in _LETTERS.findall(word.replace(".", "")):  # "24mpg", "m.p.g"
            bits |= self._bits.get(letters, 0)
        return bits

    def _figure(self, found: list[_Found], measure: Measure) -> StatedFigure:
        figure, (statement, sentence, offset) = _one_figure(found, measure)
        named_first = sorted(measure.resources, key=lambda resource: resource not in sentence)
        return StatedFigure(
            figure,
            [self._synonyms.get(resource, resource) for resource in named_first],
            measure.verb,
            (offset + _place_in(sentence, statement.start), offset + _place_in(sentence, statement.end - 1) + 1),
            (offset, offset + len(sentence)),
        )


def _place_in(sentence: str, closed_up_place: int) -> int:
    place = closed_up_place
    for spare in _SPARE_ROOM.finditer(sentence):
        place += spare.start() <= place
    return place


def _one_figure(found: list[_Found], measure: Measure) -> tuple[Figure, _Found]:
    """A review's one figure, and where it is stated.

    A figure for every condition gives their harmonic mean by share, since it is fuel that adds up, not mpg.
    Otherwise it is the middle one of those with no condition, or failing them, of all.
    """
    by_condition = defaultdict(list)
    for each in found:
        by_condition[each.statement.condition].append(each)
    plain = by_condition.pop(None, [])
    if by_condition and len(by_condition) == len(measure.conditions):
        middles = [(it.share, _middle(by_condition[number])) for number, it in enumerate(measure.conditions)]
        used = sum(share / middle.statement.value for share, middle in middles)
        value = sum(share for share, _ in middles) / used
        return Figure(round(value, 2), measure.unit), min((middle for _, middle in middles), key=found.index)
    middle = _middle(plain or found)
    value, condition, *_ = middle.statement
    overall = None if condition is None else round(value / measure.conditions[condition].ratio, 2)
    return Figure(round(value, 2), measure.unit, overall), middle


def _middle(found: list[_Found]) -> _Found:
    return sorted(found, key=lambda each: each.statement.value)[(len(found) - 1) // 2]
