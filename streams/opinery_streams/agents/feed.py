"""Reads one topic a bundle at a time, from the positions that Redis holds."""

import asyncio
from bisect import bisect_left
from collections.abc import Callable, Collection, Coroutine, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, TypeVar
from zlib import crc32

import msgspec
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import IllegalStateError, NoOffsetForPartitionError, OffsetOutOfRangeError

from opinery_streams.agents.context import Context
from opinery_streams.base.outages import through_outages
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import Source
from opinery_streams.store.positions import Position, partition_name, read_positions

Result = TypeVar("Result")

_MOST_RECORDS = 5000
_MOST_BYTES = 1 << 20
_RECORDS_A_STEP = 100  # between looks at the size
_BACKLOG_RECORDS = 1000
_LOOK_SECONDS = 30
_QUIET_MS = 1000  # after which an empty bundle checks that Redis still agrees


class Slice(NamedTuple):
    """A run of one partition's records. It applies only if Redis is at `start`."""

    name: str
    partition: TopicPartition
    start: Position | None
    end: Position
    records: list[ConsumerRecord]

    @property
    def furthest(self) -> int:
        """Records below this offset have been read before."""
        return self.start.furthest if self.start else 0

    @property
    def has_new_gap(self) -> bool:
        """Whether some of the offsets that are read for the first time have no record."""
        first = max(self.furthest, self.start.offset if self.start else 0)
        new = len(self.records) - bisect_left(self.records, first, key=attrgetter("offset"))
        return new < self.end.offset - first


@dataclass(repr=False)  # its records must not reach a log
class Bundle:
    source: Source
    slices: list[Slice]
    resumes: bool = False  # it holds no records, and only says where reading starts
    incidents: list[str] = field(default_factory=list)  # what Kafka lost before these records
    applied: "asyncio.Future[bool]" = field(default_factory=asyncio.Future)

    @property
    def is_backlog(self) -> bool:
        return sum(len(each.records) for each in self.slices) >= _BACKLOG_RECORDS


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
        self._names = {each: partition_name(*each) for each in partitions}
        self._on_thread = on_thread
        self._epochs: tuple[int, ...] | None = None  # the partitions' leaders', unless Kafka has failed since
        self._last: Bundle | None = None
        self._before_last: asyncio.Future[bool] | None = None  # while both are out

    async def next_bundle(self) -> Bundle:
        last, self._last = self._last, None
        bundle = None
        earlier, self._before_last = self._before_last, None
        if last and (not earlier or await earlier) and (last.is_backlog or await last.applied):
            bundle = await through_outages(self._topic, lambda: self._go_on(last))
        if last and bundle:
            self._before_last = last.applied
        elif last:
            await last.applied  # so that Redis's positions stand still
        while bundle is None:
            self._context.health.beat(self._topic)
            bundle = await through_outages(self._topic, self._resume)
        self._context.health.beat(self._topic)
        self._last = bundle
        return bundle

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
        """An empty bundle that takes Redis's positions to where Kafka can be read from."""
        cluster = self._context.cluster
        # Redis first: it only follows Kafka, so an id that differs from its own is then a newer one.
        stored = await read_positions(self._context.store)
        topic = await cluster.topic(self._topic)
        if not (partitions := [each for each in self._names if each in topic.partitions]):
            await asyncio.sleep(_QUIET_MS / 1000)  # the topic was remade, and a rebalance is on its way
            return None
        logs = await cluster.offset_ranges(partitions)
        lasts = {
            each: position.last
            for each in partitions
            if (position := stored.get(self._names[each])) and position.topic_id == topic.id
            if position.last and position.last[0] in logs[each]
        }
        rewritten = await _rewritten(cluster, lasts) if lasts else set()
        if (await cluster.topic(self._topic)).id != topic.id:
            return None  # the offsets may be those of either topic
        bundle = Bundle(self._source, [], resumes=True)
        for partition in partitions:
            name = self._names[partition]
            position, incident = _readable(stored.get(name), topic.id, logs[partition], partition in rewritten)
            bundle.slices.append(Slice(name, partition, stored.get(name), position, []))
            if incident:
                bundle.incidents.append(f"{self._topic}, partition {partition.partition}: {incident}")
        self._epochs = topic.epochs
        return bundle


def _checksum(record: ConsumerRecord) -> tuple[int, int]:
    return record.offset, crc32(b"%d %b %b" % (record.timestamp, record.key or b"", record.value or b""))


async def _rewritten(cluster: Cluster, lasts: Mapping[TopicPartition, tuple[int, int]]) -> set[TopicPartition]:
    """The partitions that now have another record where the last one was read: they lost their end, and grew again."""
    found = set()
    options = {"isolation_level": "read_uncommitted", "fetch_max_wait_ms": 1, "max_partition_fetch_bytes": 1}
    async with asyncio.timeout(_LOOK_SECONDS), cluster.consumer(lasts, **options) as consumer:
        for partition, (offset, _) in lasts.items():
            consumer.seek(partition, offset)
        while unread := [each for each, (offset, _) in lasts.items() if await consumer.position(each) <= offset]:
            for partition, (record, *_) in (await consumer.getmany(*unread, timeout_ms=100)).items():
                if record.offset == lasts[partition][0] and _checksum(record) != lasts[partition]:
                    found.add(partition)
    return found


def _readable(position: Position | None, topic_id: str, log: range, is_rewritten: bool) -> tuple[Position, str | None]:
    incidents = []
    if position is None:
        position = Position(topic_id=topic_id)
    elif position.topic_id != topic_id:
        incidents.append(
            f"the topic was deleted and made again; the {position.furthest:,} offsets read before still count, "
            "but can't be read again, and any later ones are lost"
        )
        position = position.in_topic(topic_id)
    elif is_rewritten or position.furthest > log.stop:
        lost = "some offsets up" if is_rewritten else f"offsets {log.stop:,}"
        incidents.append(f"Kafka lost {lost} to {position.furthest - 1:,}; they still count")
        # Nothing says where the new records start, so all are read again.
        position = Position(log.start, min(position.furthest, log.stop), topic_id, position.base, None, True)
    if position.offset < log.start:
        incidents.append(f"offsets {position.offset:,} to {log.start - 1:,} expired before they were read")
        position = position.at(log.start)
    return position, "; ".join(incidents) or None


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
        return msgspec.structs.replace(end, last=_checksum(records[-1]))
    return end
