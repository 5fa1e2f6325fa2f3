"""Sends events to the input topics."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import suppress

from aiokafka import AIOKafkaProducer
from aiokafka.errors import TopicAuthorizationFailedError

from opinery.base.errors import BadEvent
from opinery.base.events import Comment, Deletion, Event, Kind, Visibility, encode
from opinery_streams.base.batching import as_they_come
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.orders import ends_header, written_ends
from opinery_streams.kafka.sending import Message, send_all, send_few
from opinery_streams.kafka.sources import read_sources
from opinery_streams.kafka.topics import require_topics
from opinery_streams.operations.copies import send_again
from opinery_streams.operations.partitions import Logs, ends_in, logs_of
from opinery_streams.store.comments import endangered_comments
from opinery_streams.store.connection import Store
from opinery_streams.store.positions import read_positions
from opinery_streams.store.records import Record

_FEW = 500  # messages; a partition takes one batch at a time, so many small ones would queue up


async def publish(cluster: Cluster, producer: AIOKafkaProducer, kind: Kind, events: Iterable[Event]) -> int:
    """Returns how many events there were, once Kafka has acknowledged them all."""
    topic = cluster.settings.topic(kind)

    async def send(batch: list[tuple[Event, Message]]) -> int:
        messages = [message for _, message in batch]
        if orders := [index for index, (event, _) in enumerate(batch) if isinstance(event, Deletion | Visibility)]:
            headers = [await ends_header(cluster, await _topics_of(cluster, kind))]
            for index in orders:
                messages[index] = messages[index]._replace(headers=headers)
        await (send_few if len(batch) < _FEW else send_all)(producer, topic, messages)
        return len(batch)

    pairs = ((event, Message(*encode(event))) for event in events)
    if isinstance(events, Sequence):
        return await send(list(pairs))
    return sum([await send(batch) async for batch in as_they_come(pairs, weigh=lambda pair: pair[1].size())])


async def delete_author(cluster: Cluster, store: Store, author: str) -> int:
    """Delete each comment that now stands in an author's name. Kafka is read, as Redis may be behind."""
    await require_topics(cluster)
    sources = await read_sources(cluster)
    logs = await logs_of(cluster, sources, "comments", await read_positions(store))
    # Compaction follows when a person is erased, and the workers may have no right to do this.
    await send_again(cluster, logs, await endangered_comments(store))
    topics = list(dict.fromkeys(log.source.topic for log in logs.values()))

    async def events() -> AsyncIterator[tuple[str, Record[bool]]]:
        for source in (source for source in sources if source.topic in topics):
            async for message in cluster.read_all(source.topic):
                log_number = source.log_number(message.partition)
                offset = (logs[log_number].base if log_number in logs else 0) + message.offset
                with suppress(BadEvent):
                    if isinstance(event := source.decode(message, offset), Comment | Deletion):
                        theirs = isinstance(event, Comment) and event.author == author
                        ends = ends_in(logs, written_ends(message)) if isinstance(event, Deletion) else ()
                        yield event.id, Record(message.timestamp, log_number, offset, theirs, (), ends)

    # Two passes, so that only this author's ids are held in memory.
    ids = {id_ async for id_, event in events() if event.value}
    latest: dict[str, Record[bool]] = {}
    async for id_, event in events():
        if id_ in ids:
            latest[id_] = latest[id_].after(event) if id_ in latest else event
    # In each partition of ours that holds a version, so that compaction erases the text too.
    theirs, headers = [id_ for id_, record in latest.items() if record.value], [await ends_header(cluster, topics)]
    deletions = [
        Message(*encode(Deletion(id_)), headers, partition)
        for id_ in theirs
        for partition in _own_partitions(logs, latest[id_]) or [None]
    ]
    async with cluster.producer() as producer:
        await send_all(producer, cluster.settings.topic("comments"), deletions)
    return len(theirs)


def _own_partitions(logs: Logs, record: Record[bool]) -> list[int | None]:
    its_logs = (logs[log_number] for log_number in record.by_partition() if log_number in logs)
    return [log.partition.partition for log in its_logs if not log.source.mapping]


async def _topics_of(cluster: Cluster, kind: Kind) -> list[str]:
    try:
        return [source.topic for source in await read_sources(cluster) if source.kind == kind]
    except TopicAuthorizationFailedError:  # a publisher may know its own topic only
        return [cluster.settings.topic(kind)]
