"""Derives the keys of `review_keys` from those that format 1 has."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeVar

import msgspec

from opinery.reviews.totals import DomainTotals
from opinery_streams.store import review_keys
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.queries import domains
from opinery_streams.store.reviews import (
    index_remarks,
    mark_changed,
    read_mentions,
    read_product_totals,
    review_records,
)

Item = TypeVar("Item")

_BATCH = 1000
_pack = msgspec.msgpack.encode


async def backfill_reviews(store: Store, begin: Callable[[], Transaction]) -> None:
    """No events may be applied meanwhile. It writes only final values, so runs may repeat, overlap or be cut short."""
    keys = store.keys
    for domain in await domains(store):
        terms = list(await read_mentions(store, domain))
        sizes = [await store.read([("HLEN", keys.verdicts(domain, term)) for term in some]) for some in _batches(terms)]
        remarked = [term for term, size in zip(terms, chain(*sizes), strict=True) if size]
        totals = await read_product_totals(store, domain, remarked)
        months = {_pack(month): b"%d" % count for month, count in totals.months().items()}
        await _replace(store, begin, review_keys.months(keys, domain), months)
        term_months = await asyncio.to_thread(_packed, totals)
        await _replace(store, begin, review_keys.term_months(keys, domain), term_months)
        for term in remarked:
            for polarity in "praise", "complaint":
                await _index(store, begin, keys.remarks(domain, term, polarity))
        transaction = begin()
        mark_changed(transaction, domain)
        await transaction.commit()


def _packed(totals: DomainTotals) -> dict[bytes, bytes]:
    return {_pack(key): _pack(sums) for key, sums in totals.term_months().items()}


async def _replace(store: Store, begin: Callable[[], Transaction], key: str, fields: Mapping[bytes, bytes]) -> None:
    stored = await store.scan("HSCAN", key, bytes, bytes)
    for gone in _batches([field for field in stored if field not in fields]):
        transaction = begin()
        transaction.write_many("HDEL", key, gone)
        await transaction.commit()
    for pairs in _batches([pair for pair in fields.items() if stored.get(pair[0]) != pair[1]]):
        transaction = begin()
        transaction.write_many("HSET", key, chain.from_iterable(pairs))
        await transaction.commit()


async def _index(store: Store, begin: Callable[[], Transaction], remarks_key: str) -> None:
    times = await store.scan("ZSCAN", remarks_key, bytes.decode, float)
    for ids in _batches(list(times)):
        transaction = begin()
        for id_, record in (await review_records(store).read(store, ids)).items():
            if record.value:
                index_remarks(transaction, id_, record.value, int(times[id_]))
        await transaction.commit()


def _batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
