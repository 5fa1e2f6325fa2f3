"""How many events each topic has given, and which fields they had. A wrong mapping shows in these."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from opinery.base.events import Comment, Review
from opinery.photos.contribution import CommentContribution
from opinery.reviews.contribution import ReviewContribution
from opinery_streams.store.connection import Store, Transaction, unpack_total


class FieldShares(msgspec.Struct):
    """None for a field that the topic's kind of event does not have."""

    topic: str
    events: int
    id: float
    author: float | None
    product: float | None
    time: float
    moved: int = 0  # events that took their id to another photo or product


class _Tally(NamedTuple):
    events: int
    with_id: int
    with_name: int  # of an author or a product
    with_time: int
    moved: int = 0


def tally(events: Sequence[Review | Comment]) -> list[int]:
    """The columns of `_Tally` that the events alone can tell."""
    return [
        len(events),
        sum([not event.id.startswith("@") for event in events]),
        sum([(event.author if isinstance(event, Comment) else event.product) is not None for event in events]),
        sum([event.time is not None for event in events]),
    ]


def add_tally(transaction: Transaction, topic: str, counts: Sequence[int], replaced: Iterable[tuple[Any, Any]]) -> None:
    moved = sum(_subject(old) != _subject(new) for old, new in replaced)
    if any(counts):
        transaction.add(transaction.keys.private("fields"), {topic: [*counts, moved]})


def _subject(contribution: CommentContribution | ReviewContribution) -> object:
    if isinstance(contribution, CommentContribution):
        return contribution.photo
    return contribution.domain, contribution.product


async def read_field_shares(store: Store, kinds: Mapping[str, str]) -> list[FieldShares]:
    """`kinds` gives each topic's kind of event."""
    shares = []
    for topic, stored in (await store.read_fields(store.keys.private("fields"), kinds)).items():
        counts = _Tally(*unpack_total(stored))
        id_, named, time = (round(n / counts.events, 4) for n in (counts.with_id, counts.with_name, counts.with_time))
        author, product = (named, None) if kinds[topic] == "comments" else (None, named)
        shares.append(FieldShares(topic, counts.events, id_, author, product, time, counts.moved))
    return shares
