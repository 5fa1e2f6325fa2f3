"""Turns reviews into changes to their domains' totals, and reads those back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import msgspec

from opinery.resources.totals import DomainTotals, ReviewContribution, Shelf, Verdict
from opinery_streams.store.connection import Store, Transaction, unpack_total
from opinery_streams.store.queues import domains_to_rank
from opinery_streams.store.records import Change, Record, Records

_pack = msgspec.msgpack.encode
_unpack_shelf, _unpack_verdict = msgspec.msgpack.Decoder(Shelf).decode, msgspec.msgpack.Decoder(Verdict).decode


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

    # Also the domains of events that lost: after a rebuild, subscribers may still hold their rankings.
    named = {record.value.domain for _, record in events if record.value}
    transaction.write_many("SADD", keys.domains, named)
    domains_to_rank(transaction).mark(transaction, named.union(differences))


def _index_remarks(
    transaction: Transaction, changes: Sequence[Change[ReviewContribution]], published: Mapping[str, int]
) -> None:
    """A review with no time of its own takes the time when it was published."""

    def indexes(review: ReviewContribution) -> list[str]:
        remarks = transaction.keys.remarks
        return [remarks(review.domain, term, "praise") for term in review.praised] + [
            remarks(review.domain, term, "complaint") for term in review.blamed
        ]

    for id_, old, new in changes:
        for key in indexes(old) if old else ():
            transaction.write("ZREM", key, id_)
        for key in indexes(new) if new else ():
            transaction.write("ZADD", key, str((new and new.time) or published[id_]), id_)


async def count_links(store: Store, domain: str) -> int:
    return int((await store.read([("HLEN", store.keys.links(domain))]))[0])


async def read_links(store: Store, domain: str) -> dict[str, int]:
    return await store.scan("HSCAN", store.keys.links(domain), bytes.decode, int)


async def read_mentions(store: Store, domain: str) -> dict[str, int]:
    return await store.scan("HSCAN", store.keys.terms(domain), bytes.decode, lambda total: unpack_total(total)[0])


async def read_product_totals(store: Store, domain: str, terms: Sequence[str]) -> DomainTotals:
    """As much of a domain's totals as it takes to rank its products by `terms`."""
    totals = DomainTotals()
    for term in terms:
        if verdicts := await store.scan("HSCAN", store.keys.verdicts(domain, term), _unpack_verdict, unpack_total):
            totals.verdicts[term].update(verdicts)
    totals.reviews.update(await store.scan("HSCAN", store.keys.shelves(domain), _unpack_shelf, int))
    return totals
