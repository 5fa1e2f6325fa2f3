import asyncio

import pytest

from opinery_streams.store.connection import Conflict, Store
from opinery_streams.store.positions import Position, move, read_positions


@pytest.mark.parametrize("stale", [None, Position(3, 3, "id"), Position(5, 5, "an earlier topic")])
def test_a_batch_applies_only_from_where_its_partition_is(deployment, stale):
    async def apply(store, start, end):
        transaction = store.transaction()
        move(transaction, {"topic:0": (start, end)})
        transaction.add(store.keys.private("totals"), {"batches": 1})
        await transaction.commit()

    async def check():
        async with Store(deployment.settings) as store:
            await apply(store, None, Position(5, 5, "id"))
            with pytest.raises(Conflict):
                await apply(store, stale, Position(9, 9, "id"))
            assert await read_positions(store) == {"topic:0": Position(5, 5, "id")}
            assert await store.redis.hget(store.keys.private("totals"), "batches") == b"1"

    asyncio.run(check())
