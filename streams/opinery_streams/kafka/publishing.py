"""Sends events to the input topics."""

from collections.abc import AsyncIterator, Iterable
from contextlib import suppress

from opinery.errors import BadEvent
from opinery.events import Comment, Deletion, Event, Kind, decode, encode
from opinery_streams.batching import as_they_come
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.kafka.topics import ensure_topics
from opinery_streams.store.positions import Position, partition_name, unnamed_id
from opinery_streams.store.records import Record


async def publish(cluster: Cluster, kind: Kind, events: Iterable[Event]) -> int:
    """Returns how many events there were, once Kafka has acknowledged them all."""
    await ensure_topics(cluster)
    count = 0
    async with cluster.producer() as producer:
        async for messages in as_they_come((Message(*encode(event)) for event in events), weigh=Message.size):
            await send_all(producer, cluster.settings.topic(kind), messages)
            count += len(messages)
    return count


async def delete_author(cluster: Cluster, author: str, positions: dict[str, Position]) -> int:
    """Delete each comment that now stands in an author's name. Kafka is read, as Redis may be behind."""
    name = cluster.settings.topic("comments")
    topic = await cluster.topic(name)
    bases = {}
    for _, partition in topic.partitions:
        position = positions.get(partition_name("comments", partition), Position())
        bases[partition] = position.in_topic(topic.id).base

    async def events() -> AsyncIterator[tuple[str, Record[bool]]]:
        async for record in cluster.read_all(name):
            offset = bases[record.partition] + record.offset
            with suppress(BadEvent):
                event = decode(
                    "comments", record.value, key=record.key, default_id=unnamed_id(record.partition, offset)
                )
                if isinstance(event, Comment | Deletion):
                    theirs = isinstance(event, Comment) and event.author == author
                    yield event.id, Record(record.timestamp, record.partition, offset, theirs)

    # Two passes, so that only this author's ids are held in memory.
    ids = {id_ async for id_, event in events() if event.value}
    standing: dict[str, Record[bool]] = {}
    async for id_, event in events():
        if id_ in ids:
            standing[id_] = standing[id_].after(event) if id_ in standing else event
    # In its comment's own partition, a deletion wins whatever the clocks say.
    deletions = [
        Message(*encode(Deletion(id_)), partition=record.partition) for id_, record in standing.items() if record.value
    ]
    async with cluster.producer() as producer:
        await send_all(producer, name, deletions)
    return len(deletions)
