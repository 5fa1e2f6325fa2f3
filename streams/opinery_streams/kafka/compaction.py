"""Compaction keeps the last message of each key. That is harmless only if a key stands for one event."""

import re
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing, suppress
from typing import cast

from aiokafka import ConsumerRecord

from opinery.errors import BadEvent, OpineryError
from opinery.events import Event, Visibility
from opinery_streams.kafka.cluster import Cluster

_SAMPLE = 5000
_SHARED_FIELDS = "photo", "product", "author", "owner", "domain", "region"
_KEY_SEPARATORS = re.compile(r'[{}\[\]",:/|=]')


def is_compacted(config: dict[str, str] | None) -> bool:
    return config is not None and "compact" in config["cleanup.policy"]


def require_safe_keys(topic: str, keyed: Iterable[tuple[bytes | None, Event]]) -> None:
    """For a compacted topic's events."""
    ids: dict[bytes, str] = {}
    for key, event in keyed:
        if isinstance(event, Visibility):
            continue  # the journal keeps those
        if key is None:
            fault = "has messages with no key"
        elif field := _keyed_by(key.decode(errors="replace"), event):
            fault = f"is keyed by {field}"
        elif ids.setdefault(key, event.id) != event.id:
            fault = "has events with different ids, or none, under one key"
        else:
            continue
        raise OpineryError(
            f"{topic} is compacted and {fault}, so Kafka destroys events that still count: "
            "set its cleanup.policy to delete, or use a topic that is keyed by id"
        )


async def require_safe_topic(cluster: Cluster, topic: str, decode: Callable[[ConsumerRecord, int], Event]) -> None:
    """Judges a compacted topic by its first messages. The agents judge each later one."""
    keyed = []
    async with aclosing(cast(AsyncGenerator[ConsumerRecord, None], cluster.read_all(topic))) as records:
        async for record in records:
            with suppress(BadEvent):
                keyed.append((record.key, decode(record, record.offset)))
            if len(keyed) == _SAMPLE:
                break
    require_safe_keys(topic, keyed)


def _keyed_by(key: str, event: Event) -> str | None:
    """Once a topic has been compacted no key repeats, so only what a key holds can give it away."""
    parts = {key, *map(str.strip, _KEY_SEPARATORS.split(key))}
    if getattr(event, "id", "") in key:
        return None
    return next((field for field in _SHARED_FIELDS if getattr(event, field, None) in parts), None)
