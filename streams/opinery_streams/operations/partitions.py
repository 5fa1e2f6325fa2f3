"""Between Kafka's offsets and the records', which go on counting when a topic is deleted and made again."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from aiokafka import TopicPartition

from opinery.base.events import Kind
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.orders import read_ends
from opinery_streams.kafka.sources import Source
from opinery_streams.store.positions import Position, partition_name
from opinery_streams.store.records import Offsets


class PartitionLog(NamedTuple):
    source: Source
    partition: TopicPartition
    topic_id: str
    base: int  # what a record's offset adds to Kafka's


Logs: TypeAlias = dict[int, PartitionLog]  # by the number that records know a partition by


async def logs_of(cluster: Cluster, sources: Sequence[Source], kind: Kind, positions: Mapping[str, Position]) -> Logs:
    """The partitions that hold events of a kind today. Read `positions` first, as Redis only follows Kafka."""
    by_topic = {source.topic: source for source in sources if source.kind == kind}
    return {
        by_topic[name].log_number(partition.partition): PartitionLog(
            by_topic[name],
            partition,
            topic.id,
            positions.get(partition_name(*partition), Position()).in_topic(topic.id).base,
        )
        for name, topic in (await cluster.describe(by_topic)).items()
        for partition in topic.partitions
    }


def ends_in(logs: Logs, written: bytes | None) -> Offsets:
    """An order's log ends, as records count offsets. Those of a topic that has been made again since say nothing."""
    ends = read_ends(written) if written else {}
    return tuple(
        (log_number, log.base + its.offsets[log.partition.partition])
        for log_number, log in sorted(logs.items())
        if (its := ends.get(log.source.topic))
        if its.topic_id == log.topic_id and log.partition.partition < len(its.offsets)
    )
