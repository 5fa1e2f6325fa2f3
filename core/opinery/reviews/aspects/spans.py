"""From the network's logits to the spans that name aspects, in whole numbers so that every machine agrees."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Floats, Ints, after, before
from opinery.reviews.rules import Polarity
from opinery.text.opinion_network import STATE_UNIT
from opinery.text.tokens import Tokens

POLARITIES: tuple[Polarity, ...] = "praise", "complaint", "neutral"
PRAISE, COMPLAINT, NEUTRAL = range(3)
_OUTSIDE, _BEGIN, _INSIDE = range(3)
_CERTAIN = 4096
# The odds of a class against the likeliest, by how far its logit is below that one's.
_ODDS = np.rint(_CERTAIN * np.exp(-np.arange(10 * STATE_UNIT) / STATE_UNIT)).astype(np.int32)


class Spans(NamedTuple):
    first: Ints  # tokens
    last: Ints
    polarity: Ints  # indexes `POLARITIES`


def named_spans(tokens: Tokens, logits: Mapping[str, Floats]) -> Spans:
    """A token is in a span if that is likelier than not. A span's tokens vote on its polarity."""
    span = _odds(logits["span"])
    within = (span[_BEGIN] + span[_INSIDE] > span[_OUTSIDE]) & ~tokens.boundary
    begins = within & (~before(within) | (span[_BEGIN] > span[_INSIDE]))
    ends = within & (~after(within) | after(begins))
    odds = _odds(logits["polarity"][within])
    votes = np.add.reduceat(_CERTAIN * odds // odds.sum(axis=0), np.flatnonzero(begins[within]), axis=1)
    return Spans(np.flatnonzero(begins), np.flatnonzero(ends), votes.argmax(axis=0))


def _odds(logits: Floats) -> Ints:
    """A row for each class."""
    by_class = np.ascontiguousarray(logits.T, np.int32)
    odds: Ints = _ODDS.take(by_class.max(axis=0) - by_class, mode="clip")
    return odds
