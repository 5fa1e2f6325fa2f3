"""What a worker does each second beside its agents: check the services, and report how things stand."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import cast

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from opinery.base.errors import OpineryError
from opinery_streams.agents.app import App
from opinery_streams.agents.consumer import BundleConsumer
from opinery_streams.agents.context import Context
from opinery_streams.base.monitoring import metrics
from opinery_streams.base.outages import through_outages
from opinery_streams.kafka.compaction import is_compacted, require_safe_topic
from opinery_streams.kafka.topics import ensure_topics
from opinery_streams.operations.deployment import rebuild_if_keys_are_lost
from opinery_streams.operations.offsets import input_logs, lag_by_topic
from opinery_streams.store.census import unchecked_evictions
from opinery_streams.store.meta import check_server
from opinery_streams.store.positions import Position, partition_name, read_positions
from opinery_streams.store.queues import Progress, changes_to_announce, domains_to_rank
from opinery_streams.store.workers import sign_in

_PERIOD_SECONDS = 1
_REST_PER_CENSUS = 10


async def check_services(context: Context) -> None:
    await check_server(context.store)
    try:
        await ensure_topics(context.cluster)
    except OpineryError as error:
        if not context.sources:  # at the start, it is a mistake in the setup
            raise
        raise ConnectionError(str(error)) from error  # whoever deleted the topic may be about to make it again
    await context.follow_model()


async def check_sources(context: Context) -> None:
    """Keeps `context.configs` current, and judges a topic's keys when it is found to be compacted."""
    configs = await context.cluster.configs(source.topic for source in context.sources)
    for source in context.sources:
        if is_compacted(configs.get(source.topic)) and not is_compacted(context.configs.get(source.topic)):
            await require_safe_topic(context.cluster, source.topic, source.decode)
    context.configs = configs


async def take_census(context: Context) -> None:
    await rebuild_if_keys_are_lost(context.cluster, context.store, partial(context.health.beat, "upkeep"))
    await context.follow_model()


class Upkeep:
    def __init__(self, context: Context, app: App, name: str) -> None:
        self._context, self._app, self._name = context, app, name
        self._waiting_since: dict[str, tuple[Progress, float]] = {}
        self._next_census = 0.0

    async def run(self) -> None:
        while True:
            self._context.health.beat("upkeep")
            await through_outages("upkeep", self._once)
            await asyncio.sleep(_PERIOD_SECONDS)

    async def _once(self) -> None:
        context = self._context
        await sign_in(context.store, self._name)  # first, as the rest may fail for long
        await check_services(context)
        await check_sources(context)
        if (started := time.monotonic()) > self._next_census and await unchecked_evictions(context.store):
            await take_census(context)
            # Another program's keys may be evicted all the time.
            self._next_census = time.monotonic() + _REST_PER_CENSUS * (time.monotonic() - started)
        positions = await read_positions(context.store)
        await self._measure(positions)
        if context.health.has_joined and not self._app.rebalancing:
            await self._commit(positions)

    async def _measure(self, positions: dict[str, Position]) -> None:
        context, store = self._context, self._context.store
        for topic, lag in lag_by_topic(await input_logs(context.cluster, context.sources), positions).items():
            metrics.LAG.labels(topic).set(lag)
        dead, losses = await store.read([("SCARD", store.keys.dead), ("SCARD", store.keys.incidents)])
        metrics.DEAD_LETTERS.set(dead)
        metrics.LOSSES.set(losses)
        for queue in domains_to_rank(store), changes_to_announce(store):
            now = await queue.progress(), time.monotonic()
            earlier = self._waiting_since.get(queue.name, now)
            if not earlier[0].waiting or now[0].covers(earlier[0]) or now[0].rounds < earlier[0].rounds:
                earlier = now
            self._waiting_since[queue.name] = earlier
            metrics.AGE_SECONDS.labels(queue.name).set(now[1] - earlier[1])

    async def _commit(self, positions: dict[str, Position]) -> None:
        consumer = cast(BundleConsumer, self._app.consumer)
        offsets = {
            TopicPartition(*partition): position.offset
            for partition in consumer.assignment()
            if (position := positions.get(partition_name(*partition)))
        }
        if offsets:
            with suppress(KafkaError, TimeoutError):  # a rebalance got in between; the next commit will do
                async with asyncio.timeout(_PERIOD_SECONDS):
                    await consumer.commit_for_monitors(offsets)
