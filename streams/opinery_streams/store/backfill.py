"""Derives the totals and indexes that format 1 lacks from those that it has."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

import msgspec

from opinery.reviews.products import ProductTotals
from opinery.reviews.terms import RemarkCounts, ReviewGroup, TermMonth, term_months
from opinery.reviews.totals import RESOURCES, REVIEWS_BY_MONTH, REVIEWS_BY_PRODUCT
from opinery.totals.sums import Sums
from opinery.totals.total import Total
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.review_keys import RemarkKeys
from opinery_streams.store.reviews import index_remarks, mark_changed, read_domains, review_records
from opinery_streams.store.totals import field_of, read_total

Item = TypeVar("Item")

ADDED_IN_FORMAT_2: list[Total[Any, Any, Any]] = [REVIEWS_BY_MONTH, RESOURCES.months]
_BATCH = 1000


async def backfill_reviews(store: Store, begin: Callable[[], Transaction]) -> None:
    """No events may be applied meanwhile. It writes only final values, so runs may repeat, overlap or be cut short."""
    for domain in await read_domains(store):
        for total in ADDED_IN_FORMAT_2:
            fields = await asyncio.to_thread(_packed, total, await derive(store, total, domain))
            await _replace(store, begin, store.keys.total(total, (domain,)), fields)
        for term in await _remarked_terms(store, domain):
            for polarity in "praise", "complaint":
                await _index(store, begin, RemarkKeys(store.keys, RESOURCES, domain, term, polarity).every())
        transaction = begin()
        mark_changed(transaction, domain)
        await transaction.commit()


async def derive(
    store: Store, total: Total[Any, Any, Any], domain: str, keys: Iterable[Any] | None = None
) -> dict[Any, Any]:
    """The rows of one of `ADDED_IN_FORMAT_2`, as `read_total` would give them."""
    wanted = None if keys is None else list(keys)
    rows: dict[Any, Any]
    if total is REVIEWS_BY_MONTH:
        reviews = await read_total(store, REVIEWS_BY_PRODUCT, (domain,))
        rows = await asyncio.to_thread(ProductTotals(reviews, {}).reviews_by_month)
    else:
        terms = await _remarked_terms(store, domain) if wanted is None else {term for term, _, _ in wanted}
        groups = {term: await read_total(store, RESOURCES.groups, (term, domain)) for term in terms}
        rows = await asyncio.to_thread(_by_month, groups)
    return rows if wanted is None else {key: rows[key] for key in wanted if key in rows}


async def _remarked_terms(store: Store, domain: str) -> list[str]:
    terms = await read_total(store, RESOURCES.terms, (domain,))
    return [term for term, counts in terms.items() if counts.praise or counts.complaints]


def _by_month(groups: Mapping[str, Mapping[ReviewGroup, RemarkCounts]]) -> dict[TermMonth, RemarkCounts]:
    sums: Sums[TermMonth] = Sums()
    for term, its_groups in groups.items():
        for (product, month, _), counts in its_groups.items():
            for key in term_months(term, product, month):
                sums.add(key, counts)
    return {key: RemarkCounts(*counts) for key, counts in sums.items()}


def _packed(total: Total[Any, Any, Any], rows: Mapping[Any, Any]) -> dict[bytes, bytes]:
    """As `apply.lua` stores them."""
    pack: Callable[[Any], bytes] = b"%d".__mod__ if total.columns is int else msgspec.msgpack.encode
    return {field_of(total, key): pack(columns) for key, columns in rows.items()}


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
