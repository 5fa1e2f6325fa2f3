"""Sends comments again that stand before an order with their key, since compaction would keep only the order."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from aiokafka import ConsumerRecord

from opinery.base.errors import BadEvent
from opinery.base.events import Visibility
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sending import Message, send_all
from opinery_streams.operations.partitions import Logs, PartitionLog
from opinery_streams.store.records import Record

_COPY_OF = "opinery-copy-of"


async def send_again(cluster: Cluster, logs: Logs, records: Mapping[str, Record[Any]]) -> None:
    offsets: defaultdict[int, dict[bytes, int]] = defaultdict(dict)
    for id_, record in records.items():
        if record.value and record.partition in logs:
            offsets[record.partition][id_.encode()] = record.offset - logs[record.partition].base
    for log_number, by_key in offsets.items():
        # Until nothing is left to do, since an edit may have slipped in just before its comment's copy.
        while copies := await _needed_copies(cluster, logs[log_number], by_key, min(by_key.values())):
            async with cluster.producer() as producer:
                await send_all(producer, logs[log_number].source.topic, copies)


async def _needed_copies(cluster: Cluster, log: PartitionLog, keys: Collection[bytes], start: int) -> list[Message]:
    """What it takes for each key's last message to be its comment's latest version."""
    latest: dict[bytes, ConsumerRecord] = {}
    is_last: dict[bytes, bool] = {}
    async for record in cluster.read_all(log.source.topic, {log.partition: start}):
        if record.key in keys:
            with suppress(BadEvent):
                is_latest = not isinstance(log.source.decode(record, record.offset), Visibility) and (
                    record.key not in latest or _origin(record) >= _origin(latest[record.key])
                )
                is_last[record.key] = is_latest
                if is_latest:
                    latest[record.key] = record
    return [
        Message(key, record.value, _copy_headers(record), record.partition, record.timestamp)
        for key, record in latest.items()
        if not is_last[key]
    ]


def _origin(record: ConsumerRecord) -> int:
    """The offset at which it was first sent."""
    written = dict(record.headers).get(_COPY_OF) or b""
    return int(written) if written.isdigit() else int(record.offset)


def _copy_headers(record: ConsumerRecord) -> list[tuple[str, bytes]]:
    return list((dict(record.headers) | {_COPY_OF: str(_origin(record)).encode()}).items())
