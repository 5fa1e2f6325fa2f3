"""Waits for a deployment to catch up."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

from redis.exceptions import NoPermissionError

from opinery_streams.base.outages import through_outages
from opinery_streams.kafka.catalog import read_catalog
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import sources_in
from opinery_streams.kafka.topics import require_topics
from opinery_streams.operations.offsets import input_logs, lag_by_topic, still_held
from opinery_streams.store.catalog import stored_catalog
from opinery_streams.store.census import Evictions, lost_keys, unchecked_evictions
from opinery_streams.store.connection import Store
from opinery_streams.store.meta import is_format_1, stored_model
from opinery_streams.store.positions import read_positions
from opinery_streams.store.queues import changes_to_announce, domains_to_rank, misfiled_orders, topics_to_audit
from opinery_streams.store.results import announced_topic
from opinery_streams.store.workers import live_workers

_POLL_SECONDS = 0.05
_WORKER_CHECK_SECONDS = 1


class Progress(Protocol):
    """Hears how a wait goes. It is entered as the wait starts, and left as it ends."""

    def __enter__(self) -> object: ...

    def __exit__(self, *_: object) -> None: ...

    def on_lag(self, lag: int) -> None: ...

    def on_workers(self, any_running: bool) -> None:
        """Called at the start, and at each change."""


async def wait(cluster: Cluster, store: Store, progress: Progress | None, timeout: float | None = None) -> bool:
    """As `wait_until_settled`. False if `timeout` seconds pass first."""
    if not progress:
        return await _within(timeout, wait_until_settled(cluster, store, lambda lag: None))
    with progress:
        reporting = asyncio.create_task(_report_workers(store, progress))
        try:
            return await _within(timeout, wait_until_settled(cluster, store, progress.on_lag))
        finally:
            reporting.cancel()
            await asyncio.wait([reporting])


async def wait_until_settled(cluster: Cluster, store: Store, on_lag: Callable[[int], None]) -> None:
    """Until all that is published by now is applied or a dead letter, ranked and announced."""
    await require_topics(cluster)
    catalog = await read_catalog(cluster, await stored_catalog(store))
    sources = sources_in(cluster, catalog)
    wanted, evictions = await input_logs(cluster, sources), await _harmful_evictions(store)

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


async def _harmful_evictions(store: Store) -> Evictions | None:
    """It counts the keys itself, so that a Redis that has only restarted needs no worker."""
    with suppress(NoPermissionError):
        if (evictions := await unchecked_evictions(store)) and await lost_keys(store):
            return evictions
    return None


async def _scores_topic_is_new(cluster: Cluster, store: Store) -> bool:
    """Whether it was made again, and no worker has yet marked the scores that it lacks."""
    found = await through_outages("status", partial(cluster.describe, [cluster.settings.topic("scores")]))
    return await announced_topic(store) not in {None, *(topic.id for topic in found.values())}


async def _within(timeout: float | None, work: Awaitable[None]) -> bool:
    task = asyncio.ensure_future(work)
    try:
        done, _ = await asyncio.wait([task], timeout=timeout)
        return bool(done) and task.result() is None
    finally:
        task.cancel()


async def _report_workers(store: Store, progress: Progress) -> None:
    reported = None
    while True:
        any_running = bool(await through_outages("status", partial(live_workers, store)))
        if any_running != reported:
            progress.on_workers(reported := any_running)
        await asyncio.sleep(_WORKER_CHECK_SECONDS)
