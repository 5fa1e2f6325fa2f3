"""Turns the links that are remarks into usages, with the words that show each."""

import numpy as np

from opinery.base.arrays import Ints
from opinery.model.folder import Model
from opinery.reviews.default import amounts
from opinery.reviews.default.finder import CueLinks
from opinery.reviews.links import Links
from opinery.reviews.rules import Usage
from opinery.text.reader import Reader
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

_CLAUSE_BREAKS = word_set("but though although however yet whereas because since plus which")
_REACH = 10  # tokens on either side of a link, since run-on text has no clauses
_REASONS = {"praise": "it does well on {}", "complaint": "it does badly on {}"}


class LearnedJudge:
    def __init__(self, model: Model, reader: Reader) -> None:
        """The network has marked the remarks by the time that their links are found."""

    def judge(self, links: Links) -> list[Usage | None]:
        links = links.narrowed(CueLinks)
        usages: list[Usage | None] = [None] * len(links.terms)
        judged = np.fromiter(links.remarks, np.intp)
        starts, ends = _clauses(links.tokens, links.first[judged], links.last[judged])
        for (link, remark), start, end in zip(links.remarks.items(), starts.tolist(), ends.tolist(), strict=True):
            reason = _REASONS[remark.polarity].format(remark.resource)
            verb, quantifier = links.verbs[link], _quantifier(links, link)
            usages[link] = Usage(remark.resource, remark.polarity, verb, quantifier, start, end, reason)
        return usages


def _clauses(tokens: Tokens, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """The characters of the clause around each stretch of tokens."""
    breaks = tokens.tag_in(frozenset({Tag.PUNCT, Tag.CC})) | tokens.word_in(_CLAUSE_BREAKS)
    first = np.maximum(tokens.previous(breaks, first) + 1, first - _REACH)
    last = np.minimum(tokens.following(breaks, last) - 1, last + _REACH)
    return tokens.start[first], tokens.end[last]


def _quantifier(links: CueLinks, link: int) -> str | None:
    """The noun's modifiers, up to the last word of amount and its "of"."""
    tokens, found = links.tokens, links.mentions
    words = tokens.vocabulary.spell(tokens.word[found.lead[link] + 1 : found.noun[link]])
    ends = [index + 1 for index, word in enumerate(words) if word in amounts.WORDS or word == "of"]
    return " ".join(words[: ends[-1]]) if ends else None
