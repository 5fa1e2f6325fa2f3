"""Reads remarks on resources from the network's logits, by comparing whole numbers so that every machine agrees."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Bools, Floats, Ints, before
from opinery.reviews.aspects.scope import is_of_another_product
from opinery.reviews.default import amounts
from opinery.reviews.default.mentions import Mentions, Shape
from opinery.reviews.default.names import BatchNames
from opinery.reviews.rules import Polarity
from opinery.text.opinion_network import STATE_UNIT
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

_NONE, _PRAISE, _COMPLAINT = range(3)
# The log-odds that a remark needs, by whether its resource is known (row) and whether a cue governs it (column).
_LEAST_MARGINS = STATE_UNIT * np.array([[5, 1.5], [1, 0]])
_OTHER_PEOPLE = word_set("people others some reviewers reviews users everyone")
_REPORTING = word_set("say claim complain mention report")
_BACK_TO_THE_REVIEWER = word_set(", ; but however i my mine")


class Remark(NamedTuple):
    noun: int  # the token that names or implies the resource
    resource: str
    polarity: Polarity


def find_remarks(tokens: Tokens, logits: Mapping[str, Floats], names: BatchNames, cued: Mentions) -> list[Remark]:
    """A sentence has at most one for each resource: the surest. `cued` are the mentions that speak of use."""
    found: dict[tuple[int, str], Remark] = {}
    for remark in (*_compared(tokens, names, cued), *_marked(tokens, logits["resource"], names, cued.noun)):
        if remark.resource:
            found.setdefault((int(tokens.sentence[remark.noun]), remark.resource), remark)
    return list(found.values())


def _marked(tokens: Tokens, classes: Floats, names: BatchNames, cued: Ints) -> Iterator[Remark]:
    """The surest first."""
    margin = np.maximum(classes[:, _PRAISE], classes[:, _COMPLAINT]) - classes[:, _NONE]
    marks = np.flatnonzero((margin > _LEAST_MARGINS.min()) & ~tokens.boundary)
    marks = marks[np.argsort(-margin[marks], kind="stable")]
    nouns, resources = names.of_remarks(marks)
    is_known = names.are_known(marks, resources)
    is_sure = margin[marks] > _LEAST_MARGINS[is_known.astype(np.intp), np.isin(nouns, cued).astype(np.intp)]
    is_praise = classes[marks, _PRAISE] > classes[marks, _COMPLAINT]
    is_sure &= ~(_is_hearsay(tokens, marks) | is_of_another_product(tokens, marks) | names.name_a_part(marks))
    for mark in np.flatnonzero(is_sure).tolist():
        yield Remark(int(nouns[mark]), resources[mark], "praise" if is_praise[mark] else "complaint")


def _is_hearsay(tokens: Tokens, marks: Ints) -> Bools:
    """In a clause that opens like "people say"."""
    reports = before(tokens.word_in(_OTHER_PEOPLE)) & tokens.lemma_in(_REPORTING)
    is_hearsay: Bools = reports[tokens.previous(reports | tokens.word_in(_BACK_TO_THE_REVIEWER), marks)]
    return is_hearsay


def _compared(tokens: Tokens, names: BatchNames, cued: Mentions) -> Iterator[Remark]:
    """The network misreads "mine used more ink than this one" and "uses less water but more power"."""
    found = cued.select((cued.shape == Shape.QUANTIFIED) & tokens.lemma_in(word_set("use consume"))[cued.cue])
    is_more, is_less = (tokens.word_in(words)[found.noun - 1] for words in (amounts.MORE, amounts.LESS))
    is_turned = np.isin(found.noun + 1, tokens.phrase_starts([word_set("than"), word_set("this these")]))
    is_contrast = tokens.word_in(word_set("but"))[found.lead]
    compared = (is_more | is_less) & (is_turned | is_contrast)
    nouns, resources = names.of_remarks(found.noun[compared])
    for noun, resource, is_praise in zip(nouns.tolist(), resources, (is_more == is_turned)[compared], strict=True):
        yield Remark(noun, resource, "praise" if is_praise else "complaint")
