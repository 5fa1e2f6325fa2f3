"""Whoever stays connected while Redis fails over ends up with the new primary."""

import asyncio

import pytest
import redis

from opinery_streams.base.settings import Settings
from opinery_streams.store import redis_client
from opinery_streams.store.connection import Store
from opinery_streams.store.queues import domains_to_rank
from tests.faults.redis_failover import FAILOVERS, RedisPair, with_redis_pair
from tests.faults.rig import Rig
from tests.support.deployment import wait_for


@pytest.fixture
def pair(tmp_path):
    with RedisPair(tmp_path) as running:
        yield running


def test_the_stream_equals_the_batch_after_each_kind_of_failover(stack, tmp_path):
    with with_redis_pair(stack, tmp_path / "pair") as paired, Rig(paired, tmp_path) as rig:
        rig.add_worker()
        rig.wait_for_workers()
        with rig.traffic():
            for fault in FAILOVERS:
                fault(rig)
                rig.tick()
                rig.check()


def test_one_refused_write_moves_every_connection_off_a_demoted_server(pair):
    async def write_through_failover():
        async with Store(Settings(redis=pair.url)) as store:
            await asyncio.gather(*(store.redis.set(f"before-{n}", n) for n in range(10)))
            blocked = asyncio.create_task(domains_to_rank(store).wait(60))
            await asyncio.to_thread(wait_for, lambda: pair.primary.client.info()["blocked_clients"])
            pair.hand_over()
            pair.move_address()
            with pytest.raises(redis.RedisError, match="unblock"):
                await blocked
            for _ in range(2):  # the unblocked call's connection is closed, so the first may go to the new server
                writes = (store.redis.set(f"after-{n}", n) for n in range(10))
                written = await asyncio.gather(*writes, return_exceptions=True)
            assert written == [True] * 10

    asyncio.run(write_through_failover())
    assert len(pair.primary.client.keys("after-*")) == 10


def test_a_reader_leaves_an_old_server_that_still_answers(pair, monkeypatch):
    monkeypatch.setattr(redis_client, "_CONNECTION_SECONDS", 0.5)

    async def read_through_failover():
        async with Store(Settings(redis=pair.url)) as store, asyncio.timeout(30):

            async def answers():
                return {word for (word,) in await asyncio.gather(*(store.read([("GET", "word")]) for _ in range(10)))}

            assert await answers() == {b"old"}
            pair.detach_replica()
            pair.replica.client.set("word", "new")
            pair.move_address()
            while await answers() != {b"new"}:
                await asyncio.sleep(0.05)

    pair.primary.client.set("word", "old")
    asyncio.run(read_through_failover())
