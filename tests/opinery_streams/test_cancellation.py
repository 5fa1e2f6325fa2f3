"""A job that outlives its cancellation holds its lease, its partitions or its caller for ever."""

import asyncio
from dataclasses import replace

import pytest
import redis

from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.store.connection import Store


async def read_redis(cluster, store):
    word = str(id(asyncio.current_task()))
    assert await store.read([("ECHO", word)]) == [word.encode()]  # and not a cancelled call's reply


async def connect_to_redis(cluster, store):
    async with Store(cluster.settings) as another:
        await another.seconds()


async def ask_kafka(cluster, store):
    await cluster.offset_ranges((await cluster.topic(cluster.settings.topic("scores"))).partitions)


async def connect_to_kafka(cluster, store):
    async with Cluster(cluster.settings):
        pass


async def open_a_consumer(cluster, store):
    assert [record async for record in cluster.read_all(cluster.settings.topic("model"))] == []


async def open_a_producer(cluster, store):
    async with cluster.producer() as producer:
        await send_all(producer, cluster.settings.topic("scores"), [Message(b"key", b"value")])


async def again_and_again(call, *services):
    for _ in range(1000):  # not for ever, or a failing test would hang
        await call(*services)


@pytest.mark.parametrize(
    "call", [read_redis, connect_to_redis, ask_kafka, connect_to_kafka, open_a_consumer, open_a_producer]
)
def test_a_job_ends_at_whichever_step_it_is_cancelled(deployment, call):
    async def cancel_at_each_step(*services):
        for steps in range(600):
            job = asyncio.create_task(again_and_again(call, *services))
            for _ in range(steps):
                await asyncio.sleep(0)
            job.cancel()
            await asyncio.wait([job], timeout=10)
            assert job.cancelled(), f"after {steps} steps: {job}"

    deployment.create_topics()
    deployment.run(cancel_at_each_step)


def test_cancelled_calls_give_their_connections_back(deployment):
    async def cancel_crowds(*services):
        for steps in range(30):
            jobs = [asyncio.create_task(again_and_again(read_redis, *services)) for _ in range(150)]
            for _ in range(steps):
                await asyncio.sleep(0)
            for job in jobs:
                job.cancel()
            await asyncio.wait(jobs, timeout=10)
            assert all(job.cancelled() for job in jobs)
        await asyncio.gather(*(read_redis(*services) for _ in range(300)))

    deployment.run(cancel_crowds)


def test_a_call_that_gets_no_reply_fails_as_an_outage_of_redis(deployment):
    async def wait_in_vain():
        async with Store(replace(deployment.settings, redis=f"{deployment.settings.redis}?socket_timeout=1")) as store:
            with pytest.raises(redis.TimeoutError):
                await store.redis.blpop([store.keys.private("nothing")], 0)
            await read_redis(None, store)

    asyncio.run(wait_in_vain())
