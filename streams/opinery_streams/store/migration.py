"""Brings format 1 to today's, in place. Any number of workers may do it at once, and be cut short."""

from collections.abc import AsyncIterator, Callable

import msgspec

from opinery.base.events import KINDS
from opinery.photos.contribution import CommentContribution
from opinery.photos.totals import OPINIONS
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.totals import LINKS, RESOURCES, REVIEWS_BY_PRODUCT
from opinery_streams.store.applying import records_of
from opinery_streams.store.backfill import backfill_reviews
from opinery_streams.store.census import count_keys
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.keys import Keys
from opinery_streams.store.meta import FORMAT, start_counting
from opinery_streams.store.positions import read_positions
from opinery_streams.store.queues import MisfiledOrder, misfiled_orders, topics_to_audit


async def _lacks_keys(store: Store, on_progress: Callable[[], None]) -> bool:
    """Format 1 kept no count of its keys, but its records and rankings say which there must be."""
    keys = store.keys

    async def needed() -> AsyncIterator[set[str]]:
        async for page in store.pages("ZSCAN", keys.photos("quality")):
            if photos := [photo.decode() for photo, _ in page]:
                yield {keys.records("comments"), keys.positions, *map(keys.photo, photos)}
        for kind in KINDS:
            records = records_of(store, kind)
            async for page in store.pages("HSCAN", records.key):
                values = filter(None, (records.decode(stored).value for _, stored in page))
                yield {key for value in values for key in _keys_of(keys, value)}

    async for wanted in needed():
        on_progress()
        if not all(await store.read([("EXISTS", key) for key in wanted])):
            return True
    return False


def _keys_of(keys: Keys, value: CommentContribution | ReviewContribution) -> list[str]:
    if isinstance(value, CommentContribution):
        return [keys.total(OPINIONS, (value.photo,)), *[keys.thread(value.photo)] * (value.sums is not None)]
    groups = [keys.total(RESOURCES.groups, (term, value.domain)) for term, _ in RESOURCES.remarks(value)]
    links = [keys.total(LINKS, (value.domain,))] if value.links else []
    return [keys.total(REVIEWS_BY_PRODUCT, (value.domain,)), *links, *groups]


async def migrate(store: Store, label: str, on_progress: Callable[[], None]) -> None:
    """Raises `Conflict` if another worker finishes first. Records and totals only gain fields, so they stay.

    If a key is missing, the count says so, and the first census takes it from there.
    """

    def begin() -> Transaction:
        transaction = store.transaction()
        transaction.expect(("HMGET", store.keys.meta, "rules", "model"), [False, label])
        on_progress()
        return transaction

    # This shuts out format 1's workers. Ours wait for `rules`, which comes last.
    transaction = begin()
    transaction.write("HSET", store.keys.meta, "format", str(FORMAT))
    await transaction.commit()

    lacks_keys = await _lacks_keys(store, on_progress)

    # Format 1 gave an order its photo's name as a key, and knew nothing of tombstones that expire.
    photos = await store.scan("HSCAN", store.keys.visibility, bytes.decode, len)
    transaction = begin()
    misfiled_orders(store).mark(transaction, (msgspec.msgpack.encode(MisfiledOrder(each, each)) for each in photos))
    positions = await read_positions(transaction)
    topics_to_audit(store).mark(transaction, {name.partition(":")[0] for name in positions})
    for name, position in positions.items():  # they are compared as bytes
        transaction.write("HSET", store.keys.positions, name, msgspec.msgpack.encode(position))
    await transaction.commit()

    await backfill_reviews(store, begin)

    transaction = begin()
    start_counting(transaction, await count_keys(store, on_progress) + lacks_keys)
    await transaction.commit()
