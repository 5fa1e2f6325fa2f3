"""Turns reviews into changes to their domains' totals and indexes."""

import secrets
from collections.abc import Iterator, Mapping, Sequence

from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.totals import REVIEW_TOTALS, TERM_KINDS
from opinery_streams.store import review_keys
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.keys import Keys
from opinery_streams.store.queues import domains_to_rank
from opinery_streams.store.records import Change, Record, Records
from opinery_streams.store.totals import add_totals


def review_records(store: Store) -> Records[ReviewContribution]:
    return Records(store.keys.records("reviews"), ReviewContribution)


async def apply_reviews(
    transaction: Transaction,
    events: Sequence[tuple[str, Record[ReviewContribution]]],
    changes: Sequence[Change[ReviewContribution]],
) -> None:
    _index_remarks(transaction, changes, {id_: record.timestamp for id_, record in events})
    added, removed = [new for _, _, new in changes if new], [old for _, old, _ in changes if old]
    add_totals(transaction, REVIEW_TOTALS, added, removed)
    changed = {review.domain for review in (*added, *removed)}
    for domain in changed:
        mark_changed(transaction, domain)

    # Also the domains of events that lost: after a rebuild, subscribers may still hold their rankings.
    named = {record.value.domain for _, record in events if record.value}
    transaction.write_many("SADD", transaction.keys.domains, named)
    domains_to_rank(transaction).mark(transaction, named | changed)


def _index_remarks(
    transaction: Transaction, changes: Sequence[Change[ReviewContribution]], published: Mapping[str, int]
) -> None:
    for id_, old, new in changes:
        for key in set(_indexes(transaction.keys, old)) if old else ():
            transaction.write("ZREM", key, id_)
        if new:
            index_remarks(transaction, id_, new, published[id_])


def index_remarks(transaction: Transaction, id_: str, review: ReviewContribution, published: int) -> None:
    """A review with no time of its own takes the time when it was published."""
    for key in set(_indexes(transaction.keys, review)):
        transaction.write("ZADD", key, str(published if review.time is None else review.time), id_)


def _indexes(keys: Keys, review: ReviewContribution) -> Iterator[str]:
    for kind in TERM_KINDS:
        for term, polarity in kind.remarks(review):
            remarks = review_keys.RemarkKeys(keys, kind, review.domain, term, polarity)
            yield remarks.every()
            if review.month is not None:
                yield remarks.timed()
            if review.product is not None:
                yield remarks.of_product(review.product)


def mark_changed(transaction: Transaction, domain: str) -> None:
    """Not with a counter, which would give the same numbers again after a rebuild or a failover."""
    transaction.write("HSET", review_keys.revisions(transaction.keys), domain, secrets.token_hex(8))


async def read_revision(store: Store, domain: str) -> bytes | None:
    """It is the same only while the domain's totals are. None if that can't be told."""
    if not await review_keys.are_complete(store):
        return None
    return (await store.read_fields(review_keys.revisions(store.keys), [domain])).get(domain)


async def read_domains(store: Store) -> list[str]:
    (names,) = await store.read([("SMEMBERS", store.keys.domains)])
    return sorted(map(bytes.decode, names))
