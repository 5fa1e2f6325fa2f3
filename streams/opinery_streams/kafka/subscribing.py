"""Follows the scores topic."""

import time
from collections.abc import AsyncGenerator, AsyncIterator
from functools import partial

import msgspec
from aiokafka import ConsumerRecord, TopicPartition

from opinery_streams.base.outages import through_outages
from opinery_streams.base.updates import Update
from opinery_streams.kafka.cluster import Cluster, TopicInfo
from opinery_streams.kafka.topics import ensure_topics

_decode = msgspec.json.Decoder(Update).decode
_LOOK_AGAIN_SECONDS = 5  # for added partitions


async def subscribe(cluster: Cluster, *, from_start: bool) -> AsyncGenerator[list[Update], None]:
    """Batches of the updates that follow this call, without any whose key has already had a version as high."""
    await ensure_topics(cluster)
    name = cluster.settings.topic("scores")
    topic = await cluster.topic(name)
    logs = await cluster.offset_ranges(topic.partitions)
    offsets = {partition: log.start if from_start else log.stop for partition, log in logs.items()}
    return _follow(cluster, topic, offsets)


async def _follow(
    cluster: Cluster, topic: TopicInfo, offsets: dict[TopicPartition, int]
) -> AsyncGenerator[list[Update], None]:
    name = cluster.settings.topic("scores")
    versions: dict[bytes, int] = {}
    while True:
        async for records in _read_until_changed(cluster, topic, offsets):
            updates = []
            for record in records:
                update = _decode(record.value)
                if update.version > versions.get(record.key, 0):
                    versions[record.key] = update.version
                    updates.append(update)
            yield updates
        earlier, topic = topic, await through_outages(name, partial(cluster.topic, name))
        if topic.id != earlier.id:
            offsets.clear()


async def _read_until_changed(
    cluster: Cluster, topic: TopicInfo, offsets: dict[TopicPartition, int]
) -> AsyncIterator[list[ConsumerRecord]]:
    """Until the topic is remade or gains partitions. It keeps `offsets` current."""
    name = topic.partitions[0].topic
    # An update is true even if its transaction is aborted, so there is no need to wait for the commit.
    async with cluster.consumer(topic.partitions, isolation_level="read_uncommitted") as consumer:
        for partition, offset in offsets.items():
            consumer.seek(partition, offset)
        while await through_outages(name, partial(cluster.topic, name)) == topic:
            look_again = time.monotonic() + _LOOK_AGAIN_SECONDS
            while time.monotonic() < look_again:
                for partition, records in (await consumer.getmany(timeout_ms=1000, max_records=5000)).items():
                    offsets[partition] = records[-1].offset + 1
                    yield records
