"""The topics that a deployment reads: its own two, and those of others that have been mapped."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from aiokafka import ConsumerRecord

from opinery.base.errors import OpineryError
from opinery.base.events import KINDS, Event, Kind, decode
from opinery_streams.base.catalog import Catalog
from opinery_streams.base.mapping import Mapping
from opinery_streams.kafka.catalog import SOURCE_KEY, read_catalog
from opinery_streams.kafka.cluster import TOPICS, Cluster
from opinery_streams.kafka.compaction import is_compacted, require_safe_topic
from opinery_streams.kafka.sending import Message, send_all

_MOST_PARTITIONS = 1_000_000


class Source(NamedTuple):
    topic: str
    kind: Kind
    mapping: Mapping | None = None
    number: int = 0  # mapped topics count from 1, in the order in which they were added

    def log_number(self, partition: int) -> int:
        """A number for the partition that no other source of this kind has."""
        return self.number * _MOST_PARTITIONS + partition

    def decode(self, record: ConsumerRecord, offset: int) -> Event:
        """`offset` includes the position's base."""
        default_id = f"@{self.log_number(record.partition)}:{offset}"
        if self.mapping:
            return self.mapping.decode(record.value, record.key, default_id)
        return decode(self.kind, record.value, key=record.key, default_id=default_id)


async def read_sources(cluster: Cluster) -> list[Source]:
    """Mappings are kept beside the model, so that every worker and command has the same."""
    return sources_in(cluster, await read_catalog(cluster))


def sources_in(cluster: Cluster, catalog: Catalog) -> list[Source]:
    mapped = [Source(each.topic, each.kind, each, number) for number, each in enumerate(catalog.mappings, 1)]
    return [*(Source(cluster.settings.topic(kind), kind) for kind in KINDS), *mapped]


async def add_sources(cluster: Cluster, mappings: Sequence[Mapping]) -> list[Source]:
    """All of the deployment's sources, once these are among them."""
    sources = await read_sources(cluster)
    if new := [each for each in mappings if each.topic not in {source.topic for source in sources if source.mapping}]:
        existing = await cluster.describe(each.topic for each in new)
        for each in new:
            if each.topic in map(cluster.settings.topic, TOPICS):
                raise OpineryError(f"{each.topic} is one of Opinery's own topics, which can't be mapped")
            if each.topic not in existing:
                raise OpineryError(f"Kafka has no topic {each.topic}, which the sources file names")
            if is_compacted((await cluster.configs([each.topic])).get(each.topic)):  # before it is recorded for good
                await require_safe_topic(cluster, each.topic, Source(each.topic, each.kind, each).decode)
        messages = [Message(SOURCE_KEY + each.topic.encode(), msgspec.json.encode(each), partition=0) for each in new]
        async with cluster.producer() as producer:
            await send_all(producer, cluster.settings.topic("model"), messages)
        sources = await read_sources(cluster)
    for each in mappings:
        if each not in [source.mapping for source in sources]:
            # Events that were read under other ids could never be replaced or deleted.
            raise OpineryError(
                f"{each.topic} is already read with another mapping: to change it, start anew under another --prefix"
            )
    return sources
