"""Brings format 1 to today's, in place. Any number of workers may do it at once, and be cut short."""

from collections.abc import Callable

import msgspec

from opinery_streams.store.backfill import backfill_reviews
from opinery_streams.store.census import count_keys
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.meta import FORMAT, start_counting
from opinery_streams.store.positions import read_positions
from opinery_streams.store.queues import MisfiledOrder, misfiled_orders, topics_to_audit


async def migrate(store: Store, label: str, on_progress: Callable[[], None]) -> None:
    """Raises `Conflict` if another worker finishes first. Records and totals only gain fields, so they stay."""

    def begin() -> Transaction:
        transaction = store.transaction()
        transaction.expect(("HMGET", store.keys.meta, "rules", "model"), [False, label])
        on_progress()
        return transaction

    # This shuts out format 1's workers. Ours wait for `rules`, which comes last.
    transaction = begin()
    transaction.write("HSET", store.keys.meta, "format", str(FORMAT))
    await transaction.commit()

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
    start_counting(transaction, await count_keys(store, on_progress))
    await transaction.commit()
