"""Makes Faust hand its agents whole bundles. All use of Faust's private methods is in this file.

Faust spends about 100 microseconds on an event, whatever it holds, and acknowledges one even if the agent
raises. So here an event is a bundle of records, and positions live in Redis.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from itertools import count
from typing import Any, TypeVar

from aiokafka import AIOKafkaConsumer, TopicPartition
from faust.transport.drivers import aiokafka as driver
from faust.types import TP
from faust.types.tuples import ConsumerMessage, Message
from mode import Service

from opinery_streams.agents.bundles import Bundle
from opinery_streams.agents.context import Context
from opinery_streams.agents.feed import Feed
from opinery_streams.base.outages import through_outages
from opinery_streams.kafka.clients import Consumer
from opinery_streams.kafka.cluster import consumer_options

Result = TypeVar("Result")

SESSION_SECONDS = 8  # how long a dead worker keeps its partitions
_REBALANCE_POLL_SECONDS = 0.02


class BundleTransport(driver.Transport):
    context: Context

    def create_consumer(self, callback: Any, **options: Any) -> "BundleConsumer":
        return BundleConsumer(self, callback=callback, loop=self.loop, **options)


class _Thread(driver.AIOKafkaConsumerThread):
    async def on_start(self) -> None:
        """Faust would end the worker if Kafka were away at this moment."""
        await through_outages("consumer", self._connect)

    async def _connect(self) -> None:
        try:
            await super().on_start()
        except Exception:
            await self._ensure_consumer().stop()
            raise

    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        return Consumer(
            **consumer_options(transport.context.settings),
            group_id=self.app.conf.id,
            auto_offset_reset="none",  # a gap is reported, never jumped in silence
            fetch_max_wait_ms=50,  # a broker gets one fetch at a time, so an idle topic would starve a busy one
            session_timeout_ms=SESSION_SECONDS * 1000,
            heartbeat_interval_ms=500,
            max_poll_interval_ms=2**31 - 1,  # waiting out a Redis outage is no reason to leave the group
            metadata_max_age_ms=5000,  # how soon added partitions are noticed
        )


class BundleConsumer(driver.Consumer):
    def __init__(self, transport: BundleTransport, **options: Any) -> None:
        self._context = transport.context
        self._fetching: dict[asyncio.Task[Bundle], Feed] = {}
        self._rebalance = -1
        self._serial = count(1)  # stands in for an offset, so that Faust drops no bundle as already seen
        super().__init__(transport, **options)

    async def getmany(self, timeout: float) -> AsyncIterator[tuple[TP, Message]]:
        if self._rebalance != self.app.rebalancing_count or not self._flowing():
            self._stop_feeds()
            await asyncio.sleep(_REBALANCE_POLL_SECONDS)
            if self._flowing():
                self._start_feeds()
            return
        self._context.health.beat("consumer")
        if not self._fetching:
            await self.sleep(timeout)
            return
        done, _ = await asyncio.wait(self._fetching, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            if self._rebalance == self.app.rebalancing_count and self._flowing():
                bundle, feed = task.result(), self._fetching.pop(task)
                self._fetching[asyncio.create_task(feed.next_bundle())] = feed
                partition = TP(*bundle.slices[0].partition)
                yield partition, self._as_message(partition, bundle)

    @Service.task
    async def _raise_group_errors(self) -> None:
        """aiokafka keeps a denied group's error for the next fetch, and a worker that never joined makes none."""

        async def check(consumer: AIOKafkaConsumer) -> None:
            if consumer._coordinator:
                consumer._coordinator.check_errors()

        while not (self.should_stop or self._context.health.has_joined):
            await self.sleep(1)
            if self._thread._consumer:
                await through_outages("consumer", lambda: self._on_thread(check))

    async def commit_for_monitors(self, offsets: Mapping[TopicPartition, int]) -> None:
        """Nothing resumes from these. They are for tools that watch the group's lag."""
        await self._on_thread(lambda consumer: consumer.commit(offsets))

    async def seek_to_committed(self) -> Mapping[TP, int]:
        return {}

    async def _add_gap(self, tp: TP, offset_from: int, offset_to: int) -> None:
        """Serial numbers have gaps, which mean nothing."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's warnings about slow partitions rest on acknowledgements, which are not used."""

    async def on_stop(self) -> None:
        self._stop_feeds()
        await super().on_stop()

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    def _flowing(self) -> bool:
        return self.flow_active and not self.app.rebalancing

    def _start_feeds(self) -> None:
        self._rebalance = self.app.rebalancing_count
        self._context.health.has_joined = True
        for source in self._context.sources:
            if partitions := sorted(TopicPartition(*each) for each in self.assignment() if each.topic == source.topic):
                feed = Feed(self._context, source, partitions, self._on_thread)
                self._fetching[asyncio.create_task(feed.next_bundle())] = feed

    def _stop_feeds(self) -> None:
        self._rebalance = -1
        while self._fetching:
            self._fetching.popitem()[0].cancel()
        for source in self._context.sources:
            self._context.health.retire(source.topic)

    async def _on_thread(self, work: Callable[[AIOKafkaConsumer], Coroutine[Any, Any, Result]]) -> Result:
        coroutine = work(self._thread._ensure_consumer())
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, self._thread.thread_loop))

    def _as_message(self, partition: TP, bundle: Any) -> Message:
        # The bundle rides in the headers, the one part of a message that Faust does not try to decode.
        headers, serial = {"bundle": bundle}, next(self._serial)
        generation = self.app.consumer_generation_id
        return ConsumerMessage(
            *partition, serial, 0, 0, headers, None, None, None, 0, 0, partition, generation_id=generation
        )
