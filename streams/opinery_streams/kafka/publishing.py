"""Sends events to the input topics."""

import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import suppress

from aiokafka import AIOKafkaProducer

from opinery.errors import BadEvent
from opinery.events import Comment, Deletion, Event, encode
from opinery_streams.batching import as_they_come
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sending import Message, send_all, send_few
from opinery_streams.kafka.sources import read_sources
from opinery_streams.store.positions import Position, partition_name
from opinery_streams.store.records import Record

_FEW = 500  # messages; a partition takes one batch at a time, so many small ones would queue up


async def publish(producer: AIOKafkaProducer, topic: str, events: Iterable[Event]) -> int:
    """Returns how many events there were, once Kafka has acknowledged them all."""

    async def send(batch: list[Message]) -> int:
        await (send_few if len(batch) < _FEW else send_all)(producer, topic, batch)
        return len(batch)

    messages = (Message(*encode(event)) for event in events)
    if isinstance(events, Sequence):
        return await send(list(messages))
    return sum([await send(batch) async for batch in as_they_come(messages, weigh=Message.size)])


async def delete_author(cluster: Cluster, author: str, positions: dict[str, Position]) -> int:
    """Delete each comment that now stands in an author's name. Kafka is read, as Redis may be behind."""
    sources = [source for source in await read_sources(cluster) if source.kind == "comments"]
    topics = await cluster.describe(source.topic for source in sources)

    async def events() -> AsyncIterator[tuple[str, Record[bool]]]:
        for source in (source for source in sources if source.topic in topics):
            async for record in cluster.read_all(source.topic):
                position = positions.get(partition_name(source.topic, record.partition), Position())
                offset = position.in_topic(topics[source.topic].id).base + record.offset
                with suppress(BadEvent):
                    if isinstance(event := source.decode(record, offset), Comment | Deletion):
                        theirs = isinstance(event, Comment) and event.author == author
                        yield event.id, Record(record.timestamp, source.lane(record.partition), offset, theirs)

    # Two passes, so that only this author's ids are held in memory.
    ids = {id_ async for id_, event in events() if event.value}
    standing: dict[str, Record[bool]] = {}
    async for id_, event in events():
        if id_ in ids:
            standing[id_] = standing[id_].after(event) if id_ in standing else event
    # A deletion must win whatever the clocks say. In its comment's own partition, compaction erases the text too.
    own, now = topics[sources[0].topic], int(time.time() * 1000)
    deletions = [
        Message(
            *encode(Deletion(id_)),
            partition=record.partition if record.partition < len(own.partitions) else None,
            timestamp=max(now, record.timestamp + 1),
        )
        for id_, record in standing.items()
        if record.value
    ]
    async with cluster.producer() as producer:
        await send_all(producer, sources[0].topic, deletions)
    return len(deletions)
