"""How a deployment is doing, and waiting for it to catch up."""

import asyncio
from collections.abc import Callable, Mapping

import msgspec

from opinery.errors import OpineryError
from opinery.events import KINDS
from opinery.model.folder import METHODS, RULES, Model
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.models import Choice, read_chosen
from opinery_streams.kafka.topics import missing_topics, topic_warnings
from opinery_streams.store.connection import Store
from opinery_streams.store.meta import stored_model
from opinery_streams.store.positions import Position, partition_name, read_incidents, read_positions
from opinery_streams.store.queues import changes_to_announce, domains_to_rank
from opinery_streams.store.workers import live_workers

_POLL_SECONDS = 0.05
Logs = Mapping[str, tuple[str, range]]  # each partition's topic id and offsets


class Status(msgspec.Struct):
    workers: int
    lag: int  # offsets that are published and not yet applied
    reviews_lag: int
    comments_lag: int
    unranked_domains: int
    unannounced: int
    dead_letters: int
    model: str | None
    method: str | None
    warnings: list[str]


async def read_status(cluster: Cluster, store: Store) -> Status:
    await require_topics(cluster)
    await stored_model(store)
    lags = _lags(await input_logs(cluster), await read_positions(store))
    reviews_lag, comments_lag = (sum(lag for name, lag in lags.items() if name.startswith(kind)) for kind in KINDS)
    (dead,) = await store.read([("SCARD", store.keys.dead)])
    chosen = await read_chosen(cluster)
    warnings = await read_incidents(store) + await topic_warnings(cluster)
    if chosen and _is_outdated(chosen.choice):
        warnings.append("this version of Opinery has other rules or another shipped model: run `opinery rescore`")
    return Status(
        workers=len(await live_workers(store)),
        lag=sum(lags.values()),
        reviews_lag=reviews_lag,
        comments_lag=comments_lag,
        unranked_domains=(await domains_to_rank(store).progress()).waiting,
        unannounced=(await changes_to_announce(store).progress()).waiting,
        dead_letters=dead,
        model=chosen.choice.digest if chosen else None,
        method=chosen.choice.method if chosen else None,
        warnings=warnings,
    )


async def wait_until_settled(cluster: Cluster, store: Store, on_lag: Callable[[int], None]) -> None:
    """Until all that is published by now is applied or a dead letter, ranked and announced."""
    await require_topics(cluster)
    logs = await input_logs(cluster)
    while True:
        chosen = await read_chosen(cluster)
        if not chosen or await stored_model(store) == chosen.choice.label:
            break
        await asyncio.sleep(_POLL_SECONDS)

    async def lag() -> int:
        return sum(_lags(logs, await read_positions(store)).values())

    while True:
        while behind := await lag():
            on_lag(behind)
            await asyncio.sleep(_POLL_SECONDS)
        on_lag(0)
        for queue in domains_to_rank(store), changes_to_announce(store):
            start = await queue.progress()
            while not (await queue.progress()).covers(start):
                await asyncio.sleep(_POLL_SECONDS)
        if not await lag():  # an emptied Redis has empty queues too
            return


async def require_topics(cluster: Cluster) -> None:
    if missing := await missing_topics(cluster):
        names = ", ".join(map(cluster.settings.topic, missing))
        raise OpineryError(f"Kafka has no {names}: start `opinery worker` or `opinery up`, or check --prefix")


async def input_logs(cluster: Cluster) -> Logs:
    logs = {}
    for kind in KINDS:
        topic = await cluster.topic(cluster.settings.topic(kind))
        for partition, offsets in (await cluster.offset_ranges(topic.partitions)).items():
            logs[partition_name(kind, partition.partition)] = topic.id, offsets
    return logs


def _lags(logs: Logs, positions: Mapping[str, Position]) -> dict[str, int]:
    lags = {}
    for name, (topic_id, offsets) in logs.items():
        lags[name] = max(0, offsets.stop - positions.get(name, Position()).in_topic(topic_id).offset)
    return lags


def _is_outdated(choice: Choice) -> bool:
    shipped = {Model.shipped(method).digest for method in METHODS}
    return choice.rules != RULES or (choice.shipped and choice.digest not in shipped)
