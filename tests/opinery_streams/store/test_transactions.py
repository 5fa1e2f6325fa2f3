import asyncio
from dataclasses import replace

import pytest
from redis import ResponseError
from redis.exceptions import NoPermissionError

from opinery_streams.store.connection import Conflict, Store, unpack_total
from opinery_streams.store.lease import Lease
from opinery_streams.store.queues import WorkQueue


@pytest.fixture
def with_store(deployment):
    async def connected(work):
        async with Store(deployment.settings) as store:
            await work(store, store.keys.private)

    return lambda work: asyncio.run(connected(work))


def test_a_changed_read_stops_every_write_also_if_it_was_of_something_absent(with_store):
    @with_store
    async def _(store, key):
        transaction = store.transaction()
        assert await transaction.read_fields(key("records"), ["a"]) == {}
        transaction.add(key("totals"), {"n": 1})
        await store.redis.hset(key("records"), "a", "b")
        with pytest.raises(Conflict):
            await transaction.commit()
        assert not await store.redis.exists(key("totals"))


def test_a_key_of_the_wrong_type_stops_every_write(with_store):
    @with_store
    async def _(store, key):
        await store.redis.set(key("taken"), "by someone else")
        transaction = store.transaction()
        transaction.write("SADD", key("first"), "a")
        transaction.write("ZADD", key("taken"), "1", "a")
        with pytest.raises(ResponseError, match="holds a string"):
            await transaction.commit()
        assert not await store.redis.exists(key("first"))


def test_large_and_many_totals_stay_exact_and_zeros_go(with_store):
    @with_store
    async def _(store, key):
        big = 4_000_000_000_000_001
        for sign in 1, 1, -1, -1:
            transaction = store.transaction()
            transaction.add(key("numbers"), {str(n): sign * big for n in range(20_000)})
            transaction.add(key("vectors"), {b"\xff": (sign, -sign * big)})
            await transaction.commit()
            if await store.redis.hget(key("numbers"), "19999") == b"8000000000000002":
                seen = unpack_total(await store.redis.hget(key("vectors"), b"\xff"))
        assert seen == [2, -2 * big]
        assert not await store.redis.exists(key("numbers"), key("vectors"))


def test_a_lost_lease_writes_nothing_and_its_unfinished_round_goes_to_the_next(with_store):
    @with_store
    async def _(store, key):
        async def mark(*items):
            transaction = store.transaction()
            queue.mark(transaction, items)
            await transaction.commit()

        queue, first, second = WorkQueue(store, "job"), Lease(store, "job"), Lease(store, "job")
        await mark("a")
        assert await first.acquire()
        assert not await second.acquire()
        assert await queue.start_round(first) == 1
        await mark("a", "b")
        await first.release()
        assert await second.acquire()

        late = first.transaction()
        queue.finish(late, ["a"])
        with pytest.raises(Conflict):
            await late.commit()
        await queue.start_round(second)
        assert await queue.peek(10) == [b"a"]
        assert (await queue.progress()).waiting == 3


def test_a_denied_command_stops_every_write(with_store, deployment):
    user = deployment.prefix
    deployment.redis.execute_command("ACL", "SETUSER", user, "on", ">secret", "~*", "+@all", "-hdel")

    @with_store
    async def _(store, key):
        await store.redis.hset(key("totals"), "n", 1)
        async with Store(replace(deployment.settings, redis_user=user, redis_password="secret")) as limited:
            transaction = limited.transaction()
            transaction.write("HSET", key("positions"), "a", "1")
            transaction.add(key("totals"), {"n": -1})
            with pytest.raises(NoPermissionError, match="HDEL"):
                await transaction.commit()
        assert not await store.redis.exists(key("positions"))


def test_many_calls_at_once_wait_for_a_connection(with_store):
    @with_store
    async def _(store, key):
        assert await asyncio.gather(*(store.read([("EXISTS", key("none"))]) for _ in range(500))) == [[0]] * 500
