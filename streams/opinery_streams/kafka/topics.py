"""Creates a deployment's topics, and checks those that someone else made."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from aiokafka.admin import NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import TopicAlreadyExistsError, TopicAuthorizationFailedError, for_code

from opinery.errors import OpineryError
from opinery_streams.kafka.cluster import MAX_REQUEST_BYTES, TOPICS, Cluster

_KEEP_EVERYTHING = {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"}
_CONFIGS = {
    "reviews": _KEEP_EVERYTHING,
    "comments": _KEEP_EVERYTHING,
    "model": _KEEP_EVERYTHING,
    "dead-letters": _KEEP_EVERYTHING,
    # Only closed segments are compacted, and by default one stays open for a week or a gigabyte.
    "scores": {"cleanup.policy": "compact", "segment.ms": "3600000", "segment.bytes": str(1 << 26)},
}
_ONE_PARTITION = {"model", "dead-letters"}
_CREATION_SECONDS = 15


async def missing_topics(cluster: Cluster) -> list[str]:
    """By their short names."""
    existing = await cluster.describe(map(cluster.settings.topic, TOPICS))
    return [name for name in TOPICS if cluster.settings.topic(name) not in existing]


async def ensure_topics(cluster: Cluster) -> None:
    """Those that this user may not see are left alone: a publisher has rights on its own topic only."""
    if not (missing := await _visibly_missing(cluster)):
        return
    replicas = min(3, len((await cluster.admin.describe_cluster())["brokers"]))
    configs = {"max.message.bytes": str(MAX_REQUEST_BYTES), "min.insync.replicas": str(max(1, replicas - 1))}
    new_topics = [
        NewTopic(
            cluster.settings.topic(name),
            num_partitions=1 if name in _ONE_PARTITION else cluster.settings.partitions,
            replication_factor=replicas,
            topic_configs=configs | _CONFIGS[name],
        )
        for name in missing
    ]
    for topic, code, *_ in (await cluster.admin.create_topics(new_topics)).topic_errors:
        if code and code != TopicAlreadyExistsError.errno:
            raise OpineryError(
                f"the topic {topic} is missing, and Kafka won't create it ({for_code(code).__name__}): "
                "ask an administrator to make the topics in docs/security.md"
            )
    async with asyncio.timeout(_CREATION_SECONDS):
        while await _visibly_missing(cluster):  # brokers hear of new topics a moment after the controller
            await asyncio.sleep(0.05)


async def topic_warnings(cluster: Cluster, mapped: Iterable[str] = ()) -> list[str]:
    """Settings that put a rebuild, or a new subscriber's view, at risk. Raises if a topic is denied."""
    await cluster.describe(map(cluster.settings.topic, TOPICS))  # or the first dead letter would be the first to tell
    wanted = {cluster.settings.topic(name): _CONFIGS[name] for name in ("reviews", "comments", "model", "scores")}
    wanted |= dict.fromkeys(mapped, _KEEP_EVERYTHING)
    resources = [ConfigResource(ConfigResourceType.TOPIC, topic) for topic in wanted]
    warnings = []
    for response in await cluster.admin.describe_configs(resources):
        for code, _, _, topic, entries in response.resources:
            if code:
                warnings.append(f"the settings of {topic} can't be read ({for_code(code).__name__})")
                continue
            found = {entry[0]: entry[1] for entry in entries}
            if wanted[topic] is not _KEEP_EVERYTHING:
                if found["cleanup.policy"] != "compact":
                    warnings.append(f"{topic} is not only compacted, so it can lose a photo's latest score")
            elif "delete" in found["cleanup.policy"] and {
                found["retention.ms"],
                found["retention.bytes"],
            } != {"-1"}:
                warnings.append(
                    f"{topic} has limited retention, so Redis can't be rebuilt from it once records expire: "
                    "set retention.ms and retention.bytes to -1"
                )
    return warnings


async def _visibly_missing(cluster: Cluster) -> list[str]:
    with suppress(TopicAuthorizationFailedError):
        return await missing_topics(cluster)
    missing = []
    for name in TOPICS:
        with suppress(TopicAuthorizationFailedError):
            if not await cluster.describe([cluster.settings.topic(name)]):
                missing.append(name)
    return missing
