"""Fetches single events from the topics that hold them."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from aiokafka import TopicPartition

from opinery.errors import BadEvent
from opinery.events import Event
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import Source
from opinery_streams.store.positions import Position, partition_name
from opinery_streams.store.records import Record

_FETCH_MS = 5000
_NEAR = 2000  # offsets; reading on that far costs less than a new fetch


async def fetch_originals(
    cluster: Cluster, sources: Sequence[Source], positions: Mapping[str, Position], records: Mapping[str, Record[Any]]
) -> list[Event]:
    """In the order of `records`, without those that Kafka no longer holds. `sources` are of their kind."""
    topics = await cluster.describe(source.topic for source in sources)
    lanes = {
        source.lane(partition.partition): (source, partition)
        for source in sources
        if source.topic in topics
        for partition in topics[source.topic].partitions
    }
    wanted: defaultdict[int, set[int]] = defaultdict(set)
    for record in records.values():
        if record.partition in lanes:
            wanted[record.partition].add(record.offset)
    logs = await cluster.offset_ranges([lanes[lane][1] for lane in wanted])

    found: dict[str, Event] = {}

    async def read(source: Source, partition: TopicPartition, places: set[int]) -> None:
        base = positions.get(partition_name(*partition), Position()).in_topic(topics[source.topic].id).base
        unread = sorted((place - base for place in places if place - base in logs[partition]), reverse=True)
        async with cluster.consumer([partition], fetch_max_wait_ms=1, max_partition_fetch_bytes=1 << 16) as consumer:
            while unread:
                consumer.seek(partition, unread[-1])
                fetched = (await consumer.getmany(timeout_ms=_FETCH_MS, max_records=_NEAR)).get(partition)
                if not fetched:
                    break
                for message in fetched:
                    if base + message.offset in places:
                        with suppress(BadEvent):
                            event = source.decode(message, base + message.offset)
                            found[getattr(event, "id", "")] = event
                while unread and unread[-1] <= fetched[-1].offset:
                    unread.pop()

    await asyncio.gather(*(read(*lanes[lane], places) for lane, places in wanted.items()))
    return [found[id_] for id_ in records if id_ in found]
