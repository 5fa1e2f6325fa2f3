"""Reads the model topic's choices, mappings and journal."""

from collections.abc import AsyncIterator
from contextlib import suppress
from weakref import WeakKeyDictionary

import msgspec

from opinery_streams.base.catalog import Catalog, Choice
from opinery_streams.base.mapping import Mapping
from opinery_streams.kafka.cluster import Cluster

CHOICE_KEY, SOURCE_KEY, JOURNAL_KEY = b"choice/", b"source/", b"journal/"


_last_read: WeakKeyDictionary[Cluster, Catalog] = WeakKeyDictionary()


async def read_catalog(cluster: Cluster, known: Catalog | None = None) -> Catalog:
    """It goes on from `known`, or from what this connection has read before."""
    catalog = known or _last_read.get(cluster) or Catalog()
    async for catalog, _ in read_on(cluster, catalog):  # noqa: B007, B020 (the last one is wanted)
        pass
    _last_read[cluster] = catalog
    return catalog


async def read_on(cluster: Cluster, catalog: Catalog) -> AsyncIterator[tuple[Catalog, bytes | None]]:
    """Each later entry of the journal with the catalog that includes it, and then the catalog of all, if it is new."""
    name, given = cluster.settings.topic("model"), catalog
    topic = await cluster.topic(name)
    partition = topic.partitions[0]
    end = (await cluster.offset_ranges([partition]))[partition].stop
    if catalog.topic_id != topic.id or catalog.offset > end:
        catalog = Catalog(topic.id)
    if catalog.offset < end:
        async for record in cluster.read_all(name, {partition: catalog.offset}):
            with suppress(msgspec.DecodeError):  # a record that is none of ours is passed over
                catalog = _including(catalog, record.offset, record.key or b"", record.value)
            if record.key and record.key.startswith(JOURNAL_KEY):
                yield (given := catalog), record.value
    if (catalog := msgspec.structs.replace(catalog, offset=max(catalog.offset, end))) != given:
        yield catalog, None


def _including(catalog: Catalog, offset: int, key: bytes, value: bytes | None) -> Catalog:
    choice, mappings = catalog.choice, catalog.mappings
    if value and key.startswith(CHOICE_KEY):
        rival = msgspec.json.decode(value, type=Choice)
        choice = rival if choice is None or rival.generation > choice.generation else choice
    elif value and key.startswith(SOURCE_KEY):
        mapping = msgspec.json.decode(value, type=Mapping)
        mappings += () if any(each.topic == mapping.topic for each in mappings) else (mapping,)
    return Catalog(catalog.topic_id, offset + 1, choice, mappings)
