"""Sends messages, and returns once Kafka has acknowledged them all. Those of one partition keep their order."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaTimeoutError
from aiokafka.partitioner import murmur2

from opinery_streams.kafka.clients import FAILOVER_SECONDS

_ACKNOWLEDGEMENT_SECONDS = FAILOVER_SECONDS  # an idempotent producer retries for ever


class Message(NamedTuple):
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes]] = ()
    partition: int | None = None  # by default, the one that Kafka's own clients choose for the key
    timestamp: int | None = None  # by default, now

    def size(self) -> int:
        return len(self.key or b"") + len(self.value or b"")


async def send_few(producer: AIOKafkaProducer, topic: str, messages: Iterable[Message]) -> None:
    """In batches that other tasks' messages share."""
    async with asyncio.timeout(_ACKNOWLEDGEMENT_SECONDS):
        sent = [
            await _queue(partial(producer.send, topic, value, key, partition, timestamp, list(headers)))
            for key, value, headers, partition, timestamp in messages
        ]
        await asyncio.gather(*sent)


async def send_all(producer: AIOKafkaProducer, topic: str, messages: Iterable[Message]) -> None:
    """In batches of their own, without the future and the await that `producer.send` spends on each."""
    async with asyncio.timeout(_ACKNOWLEDGEMENT_SECONDS):
        count = len(await producer.partitions_for(topic))
    by_partition: defaultdict[int, list[Message]] = defaultdict(list)
    for message in messages:
        partition = message.partition
        by_partition[(murmur2(message.key) & 0x7FFFFFFF) % count if partition is None else partition].append(message)
    await asyncio.gather(*(_send(producer, topic, *each) for each in by_partition.items()))


async def _send(producer: AIOKafkaProducer, topic: str, partition: int, messages: list[Message]) -> None:
    sent = 0
    while sent < len(messages):
        batch = producer.create_batch()
        while sent < len(messages):
            key, value, headers, _, timestamp = messages[sent]
            if batch.append(timestamp=timestamp, key=key, value=value, headers=list(headers)) is None:
                break  # it is full; a batch always takes its first message
            sent += 1
        async with asyncio.timeout(_ACKNOWLEDGEMENT_SECONDS):
            await (await _queue(partial(producer.send_batch, batch, topic, partition=partition)))


async def _queue(send: Callable[[], Awaitable[Awaitable[object]]]) -> Awaitable[object]:
    """Returns the acknowledgement to wait for."""
    while True:
        # aiokafka waits for room less long than a failover takes, and behind other tasks counts its wait many times.
        with suppress(KafkaTimeoutError):
            return await send()
