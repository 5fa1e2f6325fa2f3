"""A deployment's Kafka: its clients, and what can be asked of it."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Self

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import (
    KafkaError,
    KafkaTimeoutError,
    TopicAuthorizationFailedError,
    UnknownTopicOrPartitionError,
    for_code,
)
from aiokafka.protocol.metadata import MetadataRequest

from opinery.base.errors import OpineryError
from opinery.base.events import MAX_MESSAGE_BYTES
from opinery_streams.base.settings import Settings
from opinery_streams.kafka.clients import Admin, Consumer, Producer
from opinery_streams.kafka.protocol import DescribeTopics
from opinery_streams.kafka.security import check_connection, security_options

TOPICS = "reviews", "comments", "scores", "dead-letters", "model"
MAX_REQUEST_BYTES = MAX_MESSAGE_BYTES + (1 << 16)  # room for the largest event with its key and headers
_REQUEST_TIMEOUT_MS = 15_000
_STOP_SECONDS = 2


@dataclass(frozen=True)
class TopicInfo:
    """Two are equal unless the topic was remade, or gained partitions."""

    id: str
    partitions: list[TopicPartition]
    epochs: tuple[int, ...] = field(compare=False)  # each partition's leader epoch
    replicas: int = field(compare=False)  # of the partition that has fewest


def client_options(settings: Settings) -> dict[str, Any]:
    return {
        "bootstrap_servers": [server.strip() for server in settings.kafka.split(",")],
        "client_id": "opinery",
        "request_timeout_ms": _REQUEST_TIMEOUT_MS,
        **security_options(settings),
    }


def consumer_options(settings: Settings) -> dict[str, Any]:
    return client_options(settings) | {"enable_auto_commit": False, "isolation_level": "read_committed"}


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    async def __aenter__(self) -> Self:
        await check_connection(self.settings, client_options(self.settings))
        async with AsyncExitStack() as clients:
            self.admin: Admin = Admin(**client_options(self.settings))
            clients.push_async_callback(_stop, self.admin.close)
            await self.admin.start()
            self._offsets = await clients.enter_async_context(_running(Consumer(**client_options(self.settings))))
            self._clients = clients.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._clients.aclose()

    async def describe(self, topics: Iterable[str]) -> dict[str, TopicInfo]:
        """Those of `topics` that exist."""
        try:
            response = await self.admin.ask(DescribeTopics(topics))
        except NotImplementedError:
            raise OpineryError("this broker gives no topic ids: Opinery needs Kafka 2.8 or later") from None
        found = {}
        for code, name, id_high, id_low, _, partitions, *_ in response.topics:
            if code and code != UnknownTopicOrPartitionError.errno:
                raise for_code(code)(name)
            if not code:
                epochs = dict(sorted((number, epoch) for _, number, _, epoch, *_ in partitions))
                id_ = f"{id_high % 2**64:016x}{id_low % 2**64:016x}"
                replicas = min(len(nodes) for _, _, _, _, nodes, *_ in partitions)
                numbered = [TopicPartition(name, number) for number in epochs]
                found[name] = TopicInfo(id_, numbered, tuple(epochs.values()), replicas)
        return found

    async def topic(self, topic: str) -> TopicInfo:
        if not (info := (await self.describe([topic])).get(topic)):
            raise UnknownTopicOrPartitionError(topic)
        return info

    async def known_brokers(self, topics: list[str] | None = None) -> set[int]:
        """Those that are up, and those that hold a replica of `topics`: by default, of any that this user may see."""
        metadata = await self.admin.ask(MetadataRequest(topics, allow_auto_topic_creation=False))
        holders = {node for *_, partitions in metadata.topics for _, _, _, nodes, *_ in partitions for node in nodes}
        return holders | {node for node, *_ in metadata.brokers}

    async def configs(self, topics: Iterable[str]) -> dict[str, dict[str, str]]:
        """The settings of those of `topics` that exist, and that this user may see."""
        resources = [ConfigResource(ConfigResourceType.TOPIC, topic) for topic in topics]
        found = {}
        for response in await self.admin.describe_configs(resources):
            for code, _, _, topic, entries in response.resources:
                if not code:
                    found[topic] = {name: value for name, value, *_ in entries}
                elif for_code(code) not in (UnknownTopicOrPartitionError, TopicAuthorizationFailedError):
                    raise for_code(code)(topic)
        return found

    @asynccontextmanager
    async def producer(self, **options: Any) -> AsyncIterator[AIOKafkaProducer]:
        """Idempotent, and acknowledged by all replicas."""
        producer = Producer(
            **client_options(self.settings),
            enable_idempotence=True,
            compression_type="lz4",
            max_request_size=MAX_REQUEST_BYTES,
            max_batch_size=1 << 18,
            retry_backoff_ms=20,
            **options,
        )
        async with _running(producer):
            yield producer

    @asynccontextmanager
    async def consumer(self, partitions: Iterable[TopicPartition], **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
        """One that is in no group, and starts at the beginning."""
        options = consumer_options(self.settings) | {"auto_offset_reset": "earliest"} | options
        async with _running(Consumer(**options)) as consumer:
            consumer.assign(list(partitions))
            yield consumer

    async def offset_ranges(self, partitions: Sequence[TopicPartition]) -> dict[TopicPartition, range]:
        """What each partition holds, including what stands behind an open transaction."""

        async def ask() -> dict[TopicPartition, range]:
            try:
                starts = await self._offsets.beginning_offsets(partitions)
                ends = await self._offsets.end_offsets(partitions)
            except KafkaTimeoutError:
                for topic in {partition.topic for partition in partitions}:
                    await self.topic(topic)  # a deleted one will get no new leader
                raise
            return {partition: range(starts[partition], ends[partition]) for partition in partitions}

        return await self.admin.through_failover(ask)

    async def read_all(
        self, topic: str, starts: Mapping[TopicPartition, int] | None = None
    ) -> AsyncGenerator[ConsumerRecord, None]:
        """Every record that the topic holds now, in order within each partition.

        With `starts`, only those partitions, from those offsets.
        """
        info = await self.topic(topic)
        starts = dict.fromkeys(info.partitions, 0) if starts is None else starts
        if not (partitions := [each for each in info.partitions if each in starts]):
            return
        logs = await self.offset_ranges(partitions)
        async with self.consumer(partitions, fetch_max_wait_ms=50) as consumer:
            for each in partitions:
                consumer.seek(each, max(starts[each], logs[each].start))
            while unread := [each for each in partitions if await consumer.position(each) < logs[each].stop]:
                fetched = await consumer.getmany(*unread, timeout_ms=100, max_records=5000)
                if not fetched and (await self.topic(topic)).id != info.id:
                    raise UnknownTopicOrPartitionError(topic)  # the rest will never come
                for records in fetched.values():
                    for record in records:
                        yield record


@asynccontextmanager
async def _running(client: Any) -> AsyncIterator[Any]:
    try:
        await client.start()
        yield client
    finally:
        await _stop(client.stop)


async def _stop(stop: Callable[[], Awaitable[None]]) -> None:
    # A producer that can't reach Kafka would wait for ever to flush. Whoever cared has had its answer.
    with suppress(TimeoutError, KafkaError):
        async with asyncio.timeout(_STOP_SECONDS):
            # aiokafka swallows a cancellation while it closes. `gather` raises it all the same.
            (failure,) = await asyncio.gather(stop(), return_exceptions=True)
        if isinstance(failure, Exception):
            raise failure
