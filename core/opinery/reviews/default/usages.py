"""Judges the mentions whose cue speaks of use, and so turns them into usages."""

from collections.abc import Callable, Iterator

from opinery.reviews.default import amounts
from opinery.reviews.default.contexts import SENSES
from opinery.reviews.default.mentions import Mentions, Shape
from opinery.reviews.default.polarity import judge
from opinery.reviews.default.statement import Standing, Statement
from opinery.reviews.rules import Usage
from opinery.text.tokens import Tokens

_WINDOW = 30  # tokens on either side of a mention, which keeps an endless sentence linear


def find_usages(
    tokens: Tokens, found: Mentions, phrases: list[str], terms: list[str], standing: Callable[[str], Standing]
) -> Iterator[tuple[int, Usage]]:
    """Each usage, with the number of its mention. `phrases` are the mentions' cues, as `cues` lists them."""
    spell = tokens.vocabulary.spell
    sentence_starts = tokens.previous(tokens.boundary, found.cue) + 1
    sentence_ends = tokens.following(tokens.boundary, found.cue)
    for number, shape in enumerate(found.shape.tolist()):
        phrase, term = phrases[number], terms[number]
        if not (sense := SENSES[shape].get(phrase)) or (
            shape != Shape.QUANTIFIED and standing(term) is Standing.ORDINARY
        ):
            continue
        cue, particle, lead, noun = (int(column[number]) for column in found[1:])
        first, last = min(cue, noun), max(cue, particle, noun)
        start = min(lead + 1, max(int(sentence_starts[number]), first - _WINDOW))
        window = slice(start, min(int(sentence_ends[number]), last + _WINDOW))
        statement = Statement(
            spell(tokens.word[window]),
            spell(tokens.lemma[window]),
            tokens.tag[window].tolist(),
            Shape(shape),
            sense,
            phrase,
            term,
            standing(term),
            cue=cue - start,
            lead=lead - start,
            noun=noun - start,
            last=last - start,
        )
        if verdict := judge(statement):
            span = int(tokens.start[first]), int(tokens.end[last])
            yield number, Usage(term, verdict.polarity, phrase, _quantifier(statement), *span, verdict.reason)


def _quantifier(statement: Statement) -> str | None:
    """The noun's modifiers, up to the last word of amount and its "of"."""
    words = statement.modifiers
    ends = [place + 1 for place, word in enumerate(words) if word in amounts.WORDS or word == "of"]
    return " ".join(words[: ends[-1]]) if ends else None
