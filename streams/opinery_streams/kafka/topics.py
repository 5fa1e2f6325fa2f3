"""Creates a deployment's topics, and checks those that someone else made."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from aiokafka.admin import NewTopic
from aiokafka.errors import (
    BrokerNotAvailableError,
    CoordinatorNotAvailableError,
    InvalidReplicationFactorError,
    TopicAlreadyExistsError,
    TopicAuthorizationFailedError,
    for_code,
)
from aiokafka.protocol.coordination import FindCoordinatorRequest

from opinery.base.errors import OpineryError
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
_REPLICAS = 3
_GROUP_COORDINATOR = 0


async def missing_topics(cluster: Cluster) -> list[str]:
    """By their short names."""
    existing = await cluster.describe(map(cluster.settings.topic, TOPICS))
    return [name for name in TOPICS if cluster.settings.topic(name) not in existing]


async def ensure_topics(cluster: Cluster) -> None:
    """Those that this user may not see are left alone: a publisher has rights on its own topic only."""
    if not (missing := await _visibly_missing(cluster)):
        return
    if (least := min(_REPLICAS, len(await cluster.known_brokers()))) < _REPLICAS:
        await _wait_for_first_brokers(cluster)
    # Metadata leaves out a broker that is down. The controller counts it, and refuses only more replicas than brokers.
    for replicas in range(_REPLICAS, least - 1, -1):
        refusals = await _create(cluster, missing, replicas)
        if {code for _, code, *_ in refusals} != {InvalidReplicationFactorError.errno}:
            break
    for topic, code, *reason in refusals:
        error = for_code(code)
        why = ": ".join(filter(None, [error.__name__, *reason]))
        if error.retriable or error is InvalidReplicationFactorError:
            raise BrokerNotAvailableError(f"the topic {topic} is missing, and can't be created now ({why})")
        raise OpineryError(
            f"the topic {topic} is missing, and Kafka won't create it ({why}): "
            "ask an administrator to make the topics in docs/security.md"
        )
    async with asyncio.timeout(_CREATION_SECONDS):
        while await _visibly_missing(cluster):  # brokers hear of new topics a moment after the controller
            await asyncio.sleep(0.05)


async def topic_warnings(cluster: Cluster, mapped: Iterable[str] = ()) -> list[str]:
    """Settings that put a rebuild, or a new subscriber's view, at risk. Raises if a topic is denied."""
    wanted = {cluster.settings.topic(name): _CONFIGS[name] for name in ("reviews", "comments", "model", "scores")}
    wanted |= dict.fromkeys(mapped, _KEEP_EVERYTHING)
    # Or the first dead letter would be the first to tell that its topic is denied.
    topics = await cluster.describe([*wanted, cluster.settings.topic("dead-letters")])
    replicas = min(_REPLICAS, len(await cluster.known_brokers(list(topics))))
    configs = await cluster.configs(wanted)
    warnings = []
    for topic in wanted:
        if topic not in topics or not (found := configs.get(topic)):
            reason = "this user lacks DescribeConfigs" if topic in topics else "it is missing"
            warnings.append(f"the settings of {topic} can't be read: {reason}")
            continue
        if wanted[topic] is not _KEEP_EVERYTHING:
            if found["cleanup.policy"] != "compact":
                warnings.append(f"{topic} is not only compacted, so it can lose a photo's latest score")
        elif "delete" in found["cleanup.policy"] and {found["retention.ms"], found["retention.bytes"]} != {"-1"}:
            warnings.append(
                f"{topic} has limited retention, so Redis can't be rebuilt from it once records expire: "
                "set retention.ms and retention.bytes to -1"
            )
        if topics[topic].replicas < replicas or int(found["min.insync.replicas"]) < _in_sync(replicas):
            warnings.append(
                f"{topic} has a replication factor of {topics[topic].replicas} and "
                f"min.insync.replicas={found['min.insync.replicas']}, so it can lose records with a broker: "
                f"raise them to {replicas} and {_in_sync(replicas)}"
            )
    return warnings


def _in_sync(replicas: int) -> int:
    return max(1, replicas - 1)


async def _create(cluster: Cluster, names: list[str], replicas: int) -> list[Any]:
    """Returns each refusal: the topic, the error's code and the broker's reason."""
    configs = {"max.message.bytes": str(MAX_REQUEST_BYTES), "min.insync.replicas": str(_in_sync(replicas))}
    new_topics = [
        NewTopic(
            cluster.settings.topic(name),
            num_partitions=1 if name in _ONE_PARTITION else cluster.settings.partitions,
            replication_factor=replicas,
            topic_configs=configs | _CONFIGS[name],
        )
        for name in names
    ]
    answers = (await cluster.admin.create_topics(new_topics)).topic_errors
    return [answer for answer in answers if answer[1] not in {0, TopicAlreadyExistsError.errno}]


async def _wait_for_first_brokers(cluster: Cluster) -> None:
    """A new cluster can't count brokers that have yet to start, but has no group coordinator until they have."""
    request = FindCoordinatorRequest(cluster.settings.topic("workers"), _GROUP_COORDINATOR)
    deadline = time.monotonic() + _CREATION_SECONDS
    while (await cluster.admin.ask(request)).error_code == CoordinatorNotAvailableError.errno:
        if time.monotonic() > deadline:
            raise BrokerNotAvailableError("fewer brokers are up than Kafka's offsets.topic.replication.factor needs")
        await asyncio.sleep(0.05)


async def _visibly_missing(cluster: Cluster) -> list[str]:
    with suppress(TopicAuthorizationFailedError):
        return await missing_topics(cluster)
    missing = []
    for name in TOPICS:
        with suppress(TopicAuthorizationFailedError):
            if not await cluster.describe([cluster.settings.topic(name)]):
                missing.append(name)
    return missing


async def require_topics(cluster: Cluster) -> None:
    if missing := await missing_topics(cluster):
        names = ", ".join(map(cluster.settings.topic, missing))
        raise OpineryError(f"Kafka has no {names}: start `opinery worker` or `opinery up`, or check --prefix")
