"""Makes a deletion, or an order to hide or show, beat every message that was sent before it.

Clocks can't be trusted for that, and other clients put a key in other partitions. So the order says, in a header, where
every log ended when it was given.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

import msgspec
from aiokafka import ConsumerRecord
from aiokafka.errors import TopicAuthorizationFailedError

from opinery_streams.kafka.cluster import Cluster

_HEADER = "opinery-after"
Header: TypeAlias = tuple[str, bytes]


class LogEnds(NamedTuple):
    topic_id: str
    offsets: list[int]  # by partition


_decode = msgspec.json.Decoder(dict[str, LogEnds]).decode


async def ends_header(cluster: Cluster, topics: Sequence[str]) -> Header:
    ends = {}
    for name in topics:
        with suppress(TopicAuthorizationFailedError):  # there, timestamps decide
            for topic in (await cluster.describe([name])).values():
                logs = await cluster.offset_ranges(topic.partitions)
                ends[name] = LogEnds(topic.id, [log.stop for log in logs.values()])
    return _HEADER, msgspec.json.encode(ends)


def written_ends(record: ConsumerRecord) -> bytes | None:
    return next((value for name, value in record.headers if name == _HEADER), None)


def read_ends(written: bytes) -> dict[str, LogEnds]:
    """By topic. A header that Opinery did not write says nothing."""
    try:
        return _decode(written)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return {}
