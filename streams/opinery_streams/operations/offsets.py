"""Compares what the input topics hold with how far they have been read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import Source, read_sources
from opinery_streams.store.positions import Position, partition_name

OffsetRanges = Mapping[str, tuple[str, range]]  # each partition's topic id and offsets


async def input_logs(cluster: Cluster, sources: Sequence[Source] = ()) -> OffsetRanges:
    """Of the topics that exist. With no `sources`, it looks them up."""
    topics = await cluster.describe(source.topic for source in sources or await read_sources(cluster))
    ranges = await cluster.offset_ranges([partition for topic in topics.values() for partition in topic.partitions])
    return {partition_name(*partition): (topics[partition.topic].id, offsets) for partition, offsets in ranges.items()}


def lag_by_topic(logs: OffsetRanges, positions: Mapping[str, Position]) -> Counter[str]:
    lags: Counter[str] = Counter()
    for name, (topic_id, offsets) in logs.items():
        applied = positions.get(name, Position()).in_topic(topic_id).offset
        lags[name.partition(":")[0]] += max(0, offsets.stop - applied)
    return lags


def kafka_losses(logs: OffsetRanges, positions: Mapping[str, Position]) -> Iterator[str]:
    """Why a rebuild would not bring back every event."""
    for name in sorted({*logs, *positions}):
        topic, _, partition = name.partition(":")
        topic_id, offsets = logs.get(name, ("", range(0)))
        position = positions.get(name, Position()).in_topic(topic_id)
        if position.base:
            yield f"{topic} was deleted and made again"
        elif offsets.start:
            yield f"partition {partition} of {topic} has lost its first {offsets.start:,} offsets"
        elif position.furthest > offsets.stop:
            yield f"partition {partition} of {topic} has lost its last {position.furthest - offsets.stop:,} offsets"


def still_held(earlier: OffsetRanges, now: OffsetRanges) -> OffsetRanges:
    """What Kafka has lost meanwhile would be waited for in vain."""
    return {
        name: (topic_id, range(offsets.start, min(offsets.stop, earlier[name][1].stop)))
        for name, (topic_id, offsets) in now.items()
        if name in earlier and earlier[name][0] == topic_id
    }
