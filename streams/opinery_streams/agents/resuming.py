"""Works out where reading resumes, and what Kafka has lost since the positions that Redis holds."""

import asyncio
from collections.abc import Mapping, Sequence
from zlib import crc32

from aiokafka import ConsumerRecord, TopicPartition

from opinery_streams.agents.bundles import Bundle, Slice
from opinery_streams.kafka.cluster import Cluster, TopicInfo
from opinery_streams.kafka.sources import Source
from opinery_streams.store.positions import Position, partition_name

_LOOK_SECONDS = 30


async def resuming_bundle(
    cluster: Cluster,
    source: Source,
    topic: TopicInfo,
    partitions: Sequence[TopicPartition],
    stored: Mapping[str, Position],
) -> Bundle | None:
    """An empty bundle that takes the stored positions to where Kafka can be read from.

    None if the topic was made again meanwhile, as the offsets may then be those of either topic.
    """
    logs = await cluster.offset_ranges(partitions)
    lasts = {}
    for partition in partitions:
        position = stored.get(partition_name(*partition))
        if position and position.topic_id == topic.id and position.last and position.last[0] in logs[partition]:
            lasts[partition] = position.last
    rewritten = await _rewritten(cluster, lasts) if lasts else set()
    if (await cluster.topic(source.topic)).id != topic.id:
        return None
    bundle = Bundle(source, [], resumes=True)
    for partition in partitions:
        name = partition_name(*partition)
        position, incident = _readable(stored.get(name), topic.id, logs[partition], partition in rewritten)
        bundle.slices.append(Slice(name, partition, stored.get(name), position, []))
        if incident:
            bundle.incidents.append(f"{source.topic}, partition {partition.partition}: {incident}")
    return bundle


def checksum(record: ConsumerRecord) -> tuple[int, int]:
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
                if record.offset == lasts[partition][0] and checksum(record) != lasts[partition]:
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
