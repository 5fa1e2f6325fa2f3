"""How a deployment is doing, and waiting for it to catch up."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from functools import cache, partial

import msgspec

from opinery.base.errors import OpineryError
from opinery.base.events import KINDS
from opinery.model.folder import METHODS, RULES, Model
from opinery_streams.base.catalog import Choice
from opinery_streams.base.outages import through_outages
from opinery_streams.kafka.catalog import read_catalog
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import Source, read_sources, sources_in
from opinery_streams.kafka.topics import missing_topics, topic_warnings
from opinery_streams.store.catalog import stored_catalog
from opinery_streams.store.census import unchecked_evictions
from opinery_streams.store.connection import Store
from opinery_streams.store.counts import FieldShares, read_field_shares
from opinery_streams.store.meta import is_format_1, stored_model
from opinery_streams.store.positions import Position, partition_name, read_incidents, read_positions
from opinery_streams.store.queues import changes_to_announce, domains_to_rank, misfiled_orders, topics_to_audit
from opinery_streams.store.results import announced_topic
from opinery_streams.store.workers import live_workers

_POLL_SECONDS = 0.05
_USUAL_MOVES = 0.01  # of events; a few do move, as when products are merged
OffsetRanges = Mapping[str, tuple[str, range]]  # each partition's topic id and offsets


class Status(msgspec.Struct):
    workers: int
    lag: int  # offsets that are published and not yet applied
    reviews_lag: int
    comments_lag: int
    applied: int  # offsets; a rebuild or a rescore sets it back
    unranked_domains: int
    unannounced: int
    dead_letters: int
    model: str | None
    method: str | None
    fields: list[FieldShares]
    warnings: list[str]


async def read_status(cluster: Cluster, store: Store) -> Status:
    await require_topics(cluster)
    await stored_model(store)
    catalog = await read_catalog(cluster, await stored_catalog(store))
    sources, choice = sources_in(cluster, catalog), catalog.choice
    kinds = {source.topic: source.kind for source in sources}
    positions = await read_positions(store)
    lags = lag_by_topic(await input_logs(cluster, sources), positions)
    reviews_lag, comments_lag = (sum(lag for topic, lag in lags.items() if kinds[topic] == kind) for kind in KINDS)
    (dead,) = await store.read([("SCARD", store.keys.dead)])
    fields = await read_field_shares(store, kinds)
    mapped = [each.topic for each in sources if each.mapping]
    warnings = await read_incidents(store) + await topic_warnings(cluster, mapped)
    warnings += [warning async for warning in _warnings(cluster, store, choice, fields)]
    return Status(
        workers=len(await live_workers(store)),
        lag=sum(lags.values()),
        reviews_lag=reviews_lag,
        comments_lag=comments_lag,
        applied=sum(position.offset for position in positions.values()),
        unranked_domains=(await domains_to_rank(store).progress()).waiting,
        unannounced=(await changes_to_announce(store).progress()).waiting,
        dead_letters=dead,
        model=choice.digest if choice else None,
        method=choice.method if choice else None,
        fields=fields,
        warnings=warnings,
    )


async def _warnings(
    cluster: Cluster, store: Store, choice: Choice | None, fields: Sequence[FieldShares]
) -> AsyncIterator[str]:
    if choice and _is_outdated(choice):
        yield "this version of Opinery has other rules or another shipped model: run `opinery rescore`"
    if (evictions := await unchecked_evictions(store)) and evictions.keys:
        yield "Redis has evicted keys, so results may be wrong until a worker has checked and rebuilt them"
    (endangered,) = await store.read([("SCARD", store.keys.endangered)])
    if endangered:
        topic = cluster.settings.topic("comments")
        yield (
            f"compaction would destroy {endangered:,} comments whose keys orders to hide or show have taken: "
            f"let the workers write to {topic} until this warning goes"
        )
    for each in fields:
        if each.moved > each.events * _USUAL_MOVES:
            yield (
                f"{each.topic}: {each.moved:,} of {each.events:,} events replaced one with the same id on another "
                f"{'photo' if each.product is None else 'product'}: ids must be unique across the whole topic"
            )


async def wait_until_settled(cluster: Cluster, store: Store, on_lag: Callable[[int], None]) -> None:
    """Until all that is published by now is applied or a dead letter, ranked and announced."""
    await require_topics(cluster)
    catalog = await read_catalog(cluster, await stored_catalog(store))
    sources = sources_in(cluster, catalog)
    wanted, evictions = await input_logs(cluster, sources), await unchecked_evictions(store)

    async def lag() -> int:
        logs = still_held(wanted, await through_outages("status", partial(input_logs, cluster, sources)))
        return lag_by_topic(logs, await read_positions(store)).total()

    async def is_preparing() -> bool:
        """Whether the workers have yet to take up the model, the journal, a census or a new scores topic."""
        if not catalog.choice or await is_format_1(store):  # its workers do none of this
            return False
        stored = await stored_catalog(store)
        return (
            not (stored and stored.choice and stored.choice.label == await stored_model(store))
            or (stored.offset < catalog.offset and (await read_catalog(cluster)).topic_id == catalog.topic_id)
            or bool(evictions and await unchecked_evictions(store, evictions))
            or await _scores_topic_is_new(cluster, store)
        )

    while True:
        while await is_preparing() | bool(behind := await lag()):
            on_lag(behind)
            await asyncio.sleep(_POLL_SECONDS)
        on_lag(0)
        for queue in topics_to_audit(store), misfiled_orders(store), domains_to_rank(store), changes_to_announce(store):
            start = await queue.progress()
            while not (await queue.progress()).covers(start):
                on_lag(0)
                await asyncio.sleep(_POLL_SECONDS)
        if not (await is_preparing() or await lag()):  # an emptied Redis has empty queues too
            return


async def require_topics(cluster: Cluster) -> None:
    if missing := await missing_topics(cluster):
        names = ", ".join(map(cluster.settings.topic, missing))
        raise OpineryError(f"Kafka has no {names}: start `opinery worker` or `opinery up`, or check --prefix")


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


async def _scores_topic_is_new(cluster: Cluster, store: Store) -> bool:
    """Whether it was made again, and no worker has yet marked the scores that it lacks."""
    found = await through_outages("status", partial(cluster.describe, [cluster.settings.topic("scores")]))
    return await announced_topic(store) not in {None, *(topic.id for topic in found.values())}


def _is_outdated(choice: Choice) -> bool:
    return choice.rules != RULES or (choice.shipped and choice.digest not in _shipped_digests())


@cache
def _shipped_digests() -> set[str]:
    return {Model.shipped(method).digest for method in METHODS}
