"""Fetches single events from the topics that hold them."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from opinery.base.errors import BadEvent
from opinery.base.events import Event
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.operations.partitions import Logs, PartitionLog
from opinery_streams.store.records import Record

_FETCH_MS = 5000
_NEAR = 2000  # offsets; reading on that far costs less than a new fetch


async def fetch_originals(cluster: Cluster, logs: Logs, records: Mapping[str, Record[Any]]) -> list[Event]:
    """In the order of `records`, without those that Kafka no longer holds."""
    wanted: defaultdict[int, set[int]] = defaultdict(set)
    for record in records.values():
        if record.partition in logs:
            wanted[record.partition].add(record.offset)
    spans = await cluster.offset_ranges([logs[log_number].partition for log_number in wanted])

    found: dict[str, Event] = {}

    async def read(log: PartitionLog, offsets: set[int]) -> None:
        source, partition, _, base = log
        unread = sorted((offset - base for offset in offsets if offset - base in spans[partition]), reverse=True)
        async with cluster.consumer([partition], fetch_max_wait_ms=1, max_partition_fetch_bytes=1 << 16) as consumer:
            while unread:
                consumer.seek(partition, unread[-1])
                fetched = (await consumer.getmany(timeout_ms=_FETCH_MS, max_records=_NEAR)).get(partition)
                if not fetched:
                    break
                for message in fetched:
                    if base + message.offset in offsets:
                        with suppress(BadEvent):
                            event = source.decode(message, base + message.offset)
                            found[getattr(event, "id", "")] = event
                while unread and unread[-1] <= fetched[-1].offset:
                    unread.pop()

    await asyncio.gather(*(read(logs[log_number], offsets) for log_number, offsets in wanted.items()))
    return [found[id_] for id_ in records if id_ in found]
