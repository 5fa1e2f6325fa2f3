"""A worker's life: check the services, run the agents, and end in good order."""

import asyncio
import logging
import os
import signal
import socket
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from opinery.events import KINDS
from opinery.model.folder import Model
from opinery_streams.agents.app import App
from opinery_streams.agents.consumer import BundleConsumer
from opinery_streams.agents.context import Context
from opinery_streams.agents.leader import lead
from opinery_streams.agents.ranking import rank
from opinery_streams.agents.updates import announce
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.topics import ensure_topics, topic_warnings
from opinery_streams.outages import through_outages
from opinery_streams.settings import Settings
from opinery_streams.store.connection import Store
from opinery_streams.store.meta import check_server
from opinery_streams.store.positions import partition_name, read_positions
from opinery_streams.store.workers import sign_in, sign_out

log = logging.getLogger(__name__)

_UPKEEP_SECONDS = 1
_FINISH_SECONDS = 4
_STOP_SECONDS = 2


async def run_worker(settings: Settings, model: Model, *, model_was_asked_for: bool) -> None:
    """Until SIGTERM or SIGINT. `model` is used only if the deployment has none yet."""
    work = asyncio.create_task(_work(settings, model, model_was_asked_for))
    for number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(number, lambda: work.cancelling() or work.cancel())
    with suppress(asyncio.CancelledError):
        await work


async def _work(settings: Settings, model: Model, model_was_asked_for: bool) -> None:
    async with AsyncExitStack() as held:
        store = await held.enter_async_context(Store(settings))
        cluster = await through_outages("Kafka", lambda: held.enter_async_context(Cluster(settings)))
        context = Context(cluster, store, model)
        await through_outages("start", partial(_check_services, context))
        for warning in await through_outages("start", partial(topic_warnings, cluster)):
            log.warning("%s", warning)
        if model_was_asked_for and context.loaded.analyzer.model.digest != model.digest:
            log.warning("the deployment already has another model, which only `opinery rescore` changes")
        await _run_agents(context, App(context, Path(held.enter_context(TemporaryDirectory()))))


async def _run_agents(context: Context, app: App) -> None:
    store, name = context.store, f"{socket.gethostname()}:{os.getpid()}"
    jobs = [
        asyncio.create_task(_run_faust(app)),
        asyncio.create_task(lead(store, "ranking", partial(rank, context))),
        asyncio.create_task(lead(store, "updates", partial(announce, context))),
        asyncio.create_task(_keep_up(context, app, name)),
    ]
    try:
        done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        # Each step is bounded, and may be skipped: what is not applied is read again by the next worker.
        await asyncio.wait([asyncio.create_task(app.finish_bundles())], timeout=_FINISH_SECONDS)
        for job in jobs:
            job.cancel()
        leaving = asyncio.gather(app.stop(), sign_out(store, name), *jobs, return_exceptions=True)
        await asyncio.wait([leaving], timeout=_STOP_SECONDS)


async def _run_faust(app: App) -> None:
    await app.start()
    while not app.should_stop:
        await app.sleep(_UPKEEP_SECONDS)
    raise app.crash_reason or RuntimeError("Faust stopped")


async def _check_services(context: Context) -> None:
    await check_server(context.store)
    await ensure_topics(context.cluster)
    await context.follow_model()


async def _keep_up(context: Context, app: App, name: str) -> None:
    async def once() -> None:
        await sign_in(context.store, name)
        await _check_services(context)
        if app.rebalancing_count and not app.rebalancing:
            await _commit_positions(context, cast(BundleConsumer, app.consumer))

    while True:
        await through_outages("upkeep", once)
        await asyncio.sleep(_UPKEEP_SECONDS)


async def _commit_positions(context: Context, consumer: BundleConsumer) -> None:
    positions = await read_positions(context.store)
    sources = {context.settings.topic(kind): kind for kind in KINDS}
    offsets = {
        TopicPartition(topic, partition): position.offset
        for topic, partition in consumer.assignment()
        if (position := positions.get(partition_name(sources[topic], partition)))
    }
    if offsets:
        with suppress(KafkaError, TimeoutError):  # a rebalance got in between; the next commit will do
            await asyncio.wait_for(consumer.commit_for_monitors(offsets), _UPKEEP_SECONDS)
