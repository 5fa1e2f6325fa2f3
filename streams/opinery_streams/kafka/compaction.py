"""Compaction keeps the last message of each key. That is harmless only if a key stands for one event."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import aclosing, suppress

from aiokafka import ConsumerRecord

from opinery.base.errors import BadEvent, OpineryError
from opinery.base.events import Event, Visibility
from opinery_streams.kafka.cluster import Cluster

_SAMPLE = 5000
_FEWEST_MATCHES, _MOST_OF_THEM = 3, 0.8  # a row number can equal a photo's by chance
_SHARED_FIELDS = "photo", "product", "author", "owner", "domain", "region"
_KEY_SEPARATORS = re.compile(r'[{}\[\]",:/|=]')


def is_compacted(config: dict[str, str] | None) -> bool:
    return config is not None and "compact" in config["cleanup.policy"]


def require_safe_keys(topic: str, keyed: Iterable[tuple[bytes | None, Event]]) -> None:
    """For a compacted topic's events."""
    # The journal keeps orders to hide or show.
    events = [(key, event) for key, event in keyed if not isinstance(event, Visibility)]
    fields = Counter(_keyed_by(key.decode(errors="replace"), event) for key, event in events if key)
    field, times = next(iter(fields.most_common()), (None, 0))
    if any(key is None for key, _ in events):
        fault = "has messages with no key"
    elif field and times >= max(_FEWEST_MATCHES, _MOST_OF_THEM * len(events)):
        fault = f"is keyed by {field}"
    elif len({key for key, _ in events}) < len({(key, event.id) for key, event in events}):
        fault = "has events with different ids, or none, under one key"
    else:
        return
    raise OpineryError(
        f"{topic} is compacted and {fault}, so Kafka destroys events that still count: "
        "set its cleanup.policy to delete, or use a topic that is keyed by id"
    )


async def require_safe_topic(cluster: Cluster, topic: str, decode: Callable[[ConsumerRecord, int], Event]) -> None:
    """Judges a compacted topic by its first messages. The agents judge each later one."""
    keyed = []
    async with aclosing(cluster.read_all(topic)) as records:
        async for record in records:
            with suppress(BadEvent):
                keyed.append((record.key, decode(record, record.offset)))
            if len(keyed) == _SAMPLE:
                break
    require_safe_keys(topic, keyed)


def _keyed_by(key: str, event: Event) -> str | None:
    """Once a topic has been compacted no key repeats, so only what a key holds can give it away."""
    parts = {key, *map(str.strip, _KEY_SEPARATORS.split(key))}
    if getattr(event, "id", "") in parts:
        return None
    return next((field for field in _SHARED_FIELDS if getattr(event, field, None) in parts), None)
