"""How a deployment is doing."""

from collections.abc import AsyncIterator, Sequence
from functools import cache

import msgspec

from opinery.base.events import KINDS
from opinery.model.folder import METHODS, RULES, Model
from opinery_streams.base.catalog import Choice
from opinery_streams.kafka.catalog import read_catalog
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import sources_in
from opinery_streams.kafka.topics import require_topics, topic_warnings
from opinery_streams.operations.offsets import input_logs, lag_by_topic
from opinery_streams.store.catalog import stored_catalog
from opinery_streams.store.census import unchecked_evictions
from opinery_streams.store.connection import Store
from opinery_streams.store.counts import FieldShares, read_field_shares
from opinery_streams.store.meta import stored_model
from opinery_streams.store.positions import read_incidents, read_positions
from opinery_streams.store.queues import changes_to_announce, domains_to_rank
from opinery_streams.store.workers import live_workers

_USUAL_MOVES = 0.01  # of events; a few do move, as when products are merged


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


def _is_outdated(choice: Choice) -> bool:
    return choice.rules != RULES or (choice.shipped and choice.digest not in _shipped_digests())


@cache
def _shipped_digests() -> set[str]:
    return {Model.shipped(method).digest for method in METHODS}
