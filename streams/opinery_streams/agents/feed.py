"""Reads one topic a bundle at a time, from the positions that Redis holds."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from typing import Any, Protocol, TypeVar

import msgspec
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import IllegalStateError, NoOffsetForPartitionError, OffsetOutOfRangeError

from opinery_streams.agents.bundles import Bundle, Slice
from opinery_streams.agents.context import Context
from opinery_streams.agents.resuming import checksum, resuming_bundle
from opinery_streams.base.outages import through_outages
from opinery_streams.kafka.sources import Source
from opinery_streams.store.positions import Position, read_positions

Result = TypeVar("Result")

_MOST_RECORDS = 5000
_MOST_BYTES = 1 << 20
_RECORDS_A_STEP = 100  # between looks at the size
_QUIET_MS = 1000  # after which an empty bundle checks that Redis still agrees


class OnConsumerThread(Protocol):
    async def __call__(self, work: Callable[[AIOKafkaConsumer], Coroutine[Any, Any, Result]]) -> Result: ...


class Feed:
    """It lasts for one assignment of partitions, and has one bundle out at a time, or two during a backlog."""

    def __init__(
        self,
        context: Context,
        source: Source,
        partitions: Collection[TopicPartition],
        on_thread: OnConsumerThread,
    ) -> None:
        self._context = context
        self._topic = source.topic
        self._source = source
        self._partitions = partitions
        self._on_thread = on_thread
        self._epochs: tuple[int, ...] | None = None  # the partitions' leaders', unless Kafka has failed since
        self._last: Bundle | None = None
        self._before_last: asyncio.Future[bool] | None = None  # while both are out

    async def next_bundle(self) -> Bundle:
        bundle = await self._follow_last()
        while bundle is None:
            self._context.health.beat(self._topic)
            bundle = await through_outages(self._topic, self._resume)
        self._context.health.beat(self._topic)
        self._last = bundle
        return bundle

    async def _follow_last(self) -> Bundle | None:
        """The bundle after the last one. None if reading must resume from Redis's positions."""
        last, self._last = self._last, None
        before_last, self._before_last = self._before_last, None
        if last is None:
            return None
        if await _may_follow(last, before_last):
            bundle = await through_outages(self._topic, lambda: self._go_on(last))
            if bundle:
                self._before_last = last.applied
                return bundle
        await last.applied  # so that Redis's positions stand still
        return None

    async def _go_on(self, last: Bundle) -> Bundle | None:
        """None if the partitions may no longer be what they were."""
        epochs, self._epochs = self._epochs, None
        if epochs is None:
            return None
        try:
            fetched = await self._on_thread(lambda consumer: _fetch(consumer, last.slices, last.resumes))
        except (OffsetOutOfRangeError, NoOffsetForPartitionError, IllegalStateError):
            return None
        # After the fetch, so that an unchanged id proves which topic the records came from.
        topic = await self._context.cluster.topic(self._topic)
        if (topic.id, topic.epochs) != (fetched[0].end.topic_id, epochs):
            return None
        self._epochs = epochs
        return Bundle(self._source, fetched)

    async def _resume(self) -> Bundle | None:
        """None if it has to be tried again."""
        cluster = self._context.cluster
        # Redis first: it only follows Kafka, so an id that differs from its own is then a newer one.
        stored = await read_positions(self._context.store)
        topic = await cluster.topic(self._topic)
        if not (partitions := [each for each in self._partitions if each in topic.partitions]):
            await asyncio.sleep(_QUIET_MS / 1000)  # the topic was remade, and a rebalance is on its way
            return None
        if bundle := await resuming_bundle(cluster, self._source, topic, partitions, stored):
            self._epochs = topic.epochs
        return bundle


async def _may_follow(last: Bundle, before_last: asyncio.Future[bool] | None) -> bool:
    """Not after a bundle that Redis refused. During a backlog, the last one's outcome is not waited for."""
    if before_last is not None and not await before_last:
        return False
    return last.is_backlog or await last.applied


async def _fetch(consumer: AIOKafkaConsumer, applied: list[Slice], resumed: bool) -> list[Slice]:
    for each in applied:
        # A seek throws away what was fetched ahead, so it is made only when needed.
        if resumed or await consumer.position(each.partition) != each.end.offset:
            consumer.seek(each.partition, each.end.offset)

    records: dict[TopicPartition, list[ConsumerRecord]] = {each.partition: [] for each in applied}
    count = size = 0
    while count < _MOST_RECORDS and size < _MOST_BYTES:
        wait = 0 if count else _QUIET_MS
        if not (fetched := await consumer.getmany(*records, timeout_ms=wait, max_records=_RECORDS_A_STEP)):
            break
        for partition, more in fetched.items():
            records[partition] += more
            count += len(more)
            size += sum([record.serialized_value_size + record.serialized_key_size for record in more])

    # The consumer's position also passes transaction markers and aborted records, which have no record.
    return [
        Slice(
            name,
            partition,
            start,
            _past(start, await consumer.position(partition), records[partition]),
            records[partition],
        )
        for name, partition, _, start, _ in applied
    ]


def _past(start: Position, offset: int, records: list[ConsumerRecord]) -> Position:
    end = start.at(offset)
    if records and (not start.last or records[-1].offset > start.last[0]):
        return msgspec.structs.replace(end, last=checksum(records[-1]))
    return end
