"""Turns reviews into changes to their domains' totals, and reads those back."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec

from opinery.reviews.totals import DomainTotals, ReviewContribution, Shelf, Verdict
from opinery_streams.store import review_keys
from opinery_streams.store.connection import Store, Transaction, unpack_total
from opinery_streams.store.keys import Keys
from opinery_streams.store.queues import domains_to_rank
from opinery_streams.store.records import Change, Record, Records

_pack = msgspec.msgpack.encode
_unpack_shelf, _unpack_verdict = msgspec.msgpack.Decoder(Shelf).decode, msgspec.msgpack.Decoder(Verdict).decode
_unpack_month = msgspec.msgpack.Decoder(int | None).decode


def review_records(store: Store) -> Records[ReviewContribution]:
    return Records(store.keys.records("reviews"), ReviewContribution)


async def apply_reviews(
    transaction: Transaction,
    events: Sequence[tuple[str, Record[ReviewContribution]]],
    changes: Sequence[Change[ReviewContribution]],
) -> None:
    keys = transaction.keys
    differences: defaultdict[str, DomainTotals] = defaultdict(DomainTotals)
    _index_remarks(transaction, changes, {id_: record.timestamp for id_, record in events})
    for _, old, new in changes:
        if old:
            differences[old.domain].include(old, -1)
        if new:
            differences[new.domain].include(new)
    for domain, difference in differences.items():
        transaction.add(keys.links(domain), difference.links)
        transaction.add(keys.terms(domain), difference.terms())
        transaction.add(keys.shelves(domain), {_pack(shelf): count for shelf, count in difference.reviews.items()})
        for term, verdicts in difference.verdicts.items():
            transaction.add(keys.verdicts(domain, term), {_pack(key): sums for key, sums in verdicts.items()})
        months, term_months = difference.months(), difference.term_months()
        transaction.add(review_keys.months(keys, domain), {_pack(month): count for month, count in months.items()})
        transaction.add(review_keys.term_months(keys, domain), {_pack(key): sums for key, sums in term_months.items()})
        mark_changed(transaction, domain)

    # Also the domains of events that lost: after a rebuild, subscribers may still hold their rankings.
    named = {record.value.domain for _, record in events if record.value}
    transaction.write_many("SADD", keys.domains, named)
    domains_to_rank(transaction).mark(transaction, named.union(differences))


def _index_remarks(
    transaction: Transaction, changes: Sequence[Change[ReviewContribution]], published: Mapping[str, int]
) -> None:
    for id_, old, new in changes:
        for key in _indexes(transaction.keys, old) if old else ():
            transaction.write("ZREM", key, id_)
        if new:
            index_remarks(transaction, id_, new, published[id_])


def index_remarks(transaction: Transaction, id_: str, review: ReviewContribution, published: int) -> None:
    """A review with no time of its own takes the time when it was published."""
    for key in _indexes(transaction.keys, review):
        transaction.write("ZADD", key, str(published if review.time is None else review.time), id_)


def _indexes(keys: Keys, review: ReviewContribution) -> Iterator[str]:
    for term, polarity in review.remarks():
        yield keys.remarks(review.domain, term, polarity)
        if review.month is not None:
            yield review_keys.timed_remarks(keys, review.domain, term, polarity)
        if review.product is not None:
            yield review_keys.product_remarks(keys, review.domain, term, polarity, review.product)


def mark_changed(transaction: Transaction, domain: str) -> None:
    """Not with a counter, which would give the same numbers again after a rebuild or a failover."""
    transaction.write("HSET", review_keys.revisions(transaction.keys), domain, secrets.token_hex(8))


async def read_revision(store: Store, domain: str) -> bytes | None:
    """It is the same only while the domain's totals are. None if that can't be told."""
    if not await review_keys.are_complete(store):
        return None
    return (await store.read_fields(review_keys.revisions(store.keys), [domain])).get(domain)


async def count_links(store: Store, domain: str) -> int:
    return int((await store.read([("HLEN", store.keys.links(domain))]))[0])


async def read_links(store: Store, domain: str) -> dict[str, int]:
    return await store.scan("HSCAN", store.keys.links(domain), bytes.decode, int)


async def read_mentions(store: Store, domain: str) -> dict[str, int]:
    return await store.scan("HSCAN", store.keys.terms(domain), bytes.decode, lambda total: unpack_total(total)[0])


async def read_mentions_of(store: Store, domain: str, terms: Iterable[str]) -> dict[str, int]:
    stored = await store.read_fields(store.keys.terms(domain), terms)
    return {term: unpack_total(total)[0] for term, total in stored.items()}


async def read_month_counts(
    store: Store, domain: str, term: str, product: str | None
) -> dict[int | None, Sequence[int]]:
    """As `DomainTotals.month_counts`, in time that depends only on how many months the domain has."""
    keys = store.keys
    reviews: dict[int | None, int] = await store.scan("HSCAN", review_keys.months(keys, domain), _unpack_month, int)
    if product is not None:
        shelves = {_pack((product, month)): month for month in reviews}
        stored = await store.read_fields(keys.shelves(domain), shelves)
        reviews = {shelves[field]: int(count) for field, count in stored.items()}
    fields = {_pack((term, product, month)): month for month in reviews}
    stored = await store.read_fields(review_keys.term_months(keys, domain), fields)
    remarks = {fields[field]: unpack_total(total) for field, total in stored.items()}
    return {month: (count, *remarks.get(month, (0, 0))) for month, count in reviews.items()}


async def read_product_totals(store: Store, domain: str, terms: Sequence[str]) -> DomainTotals:
    """As much of a domain's totals as it takes to rank its products by `terms`."""
    totals = DomainTotals()
    for term in terms:
        if verdicts := await store.scan("HSCAN", store.keys.verdicts(domain, term), _unpack_verdict, unpack_total):
            totals.verdicts[term].update(verdicts)
    totals.reviews.update(await store.scan("HSCAN", store.keys.shelves(domain), _unpack_shelf, int))
    return totals
