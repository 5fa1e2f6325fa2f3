"""Judges the mentions whose cue speaks of use, and so turns them into usages."""

from collections.abc import Iterator

from opinery.model.folder import Model
from opinery.reviews.default import amounts
from opinery.reviews.default.contexts import senses_by_shape
from opinery.reviews.default.finder import CueLinks
from opinery.reviews.default.knowledge import Knowledge
from opinery.reviews.default.mentions import Shape
from opinery.reviews.default.polarity import judge
from opinery.reviews.default.statement import NounKind, Statement
from opinery.reviews.links import Links
from opinery.reviews.rules import Usage
from opinery.text.reader import Reader

_WINDOW = 30  # tokens on either side of a mention, which keeps an endless sentence linear


class RuleJudge:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._knowledge = Knowledge(model)

    def judge(self, links: Links) -> list[Usage | None]:
        usages: list[Usage | None] = [None] * len(links.terms)
        for link, statement in _statements(links.narrowed(CueLinks), self._knowledge):
            if judgment := judge(statement):
                usages[link] = links.usage(link, judgment.polarity, _quantifier(statement), judgment.reason)
        return usages


def _statements(links: CueLinks, knowledge: Knowledge) -> Iterator[tuple[int, Statement]]:
    """Those worth judging, each with the index of its link."""
    tokens, found = links.tokens, links.mentions
    senses = senses_by_shape(knowledge.cues)
    spell = tokens.vocabulary.spell
    sentence_starts = tokens.previous(tokens.boundary, found.cue) + 1
    sentence_ends = tokens.following(tokens.boundary, found.cue)
    for link, shape in enumerate(found.shape.tolist()):
        phrase, term = links.verbs[link], links.terms[link]
        if not (sense := senses[shape].get(phrase)):
            continue
        noun_kind = knowledge.noun_kind(term)
        if shape != Shape.QUANTIFIED and noun_kind is NounKind.ORDINARY:
            continue
        cue, lead, noun = int(found.cue[link]), int(found.lead[link]), int(found.noun[link])
        first, last = int(links.first[link]), int(links.last[link])
        start = min(lead + 1, max(int(sentence_starts[link]), first - _WINDOW))
        window = slice(start, min(int(sentence_ends[link]), last + _WINDOW))
        statement = Statement(
            spell(tokens.word[window]),
            spell(tokens.lemma[window]),
            tokens.tag[window].tolist(),
            Shape(shape),
            sense,
            phrase,
            term,
            noun_kind,
            cue=cue - start,
            lead=lead - start,
            noun=noun - start,
            last=last - start,
        )
        yield link, statement


def _quantifier(statement: Statement) -> str | None:
    """The noun's modifiers, up to the last word of amount and its "of"."""
    words = statement.modifiers
    ends = [index + 1 for index, word in enumerate(words) if word in amounts.WORDS or word == "of"]
    return " ".join(words[: ends[-1]]) if ends else None
