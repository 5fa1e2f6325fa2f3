"""A client's connections, each made when it is first needed: a client that only reads rankings needs no Kafka."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar

from aiokafka import AIOKafkaProducer

from opinery.analysis.analyzer import Analyzer
from opinery.base.errors import OpineryError
from opinery.base.events import Kind
from opinery_streams.base.settings import Settings
from opinery_streams.kafka.catalog import read_catalog
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.models import read_chosen
from opinery_streams.kafka.sources import sources_in
from opinery_streams.kafka.topics import ensure_topics
from opinery_streams.operations.analyzers import ready_analyzer
from opinery_streams.operations.partitions import Logs, logs_of
from opinery_streams.store.catalog import stored_catalog
from opinery_streams.store.connection import Store
from opinery_streams.store.meta import stored_model
from opinery_streams.store.positions import read_positions

Result = TypeVar("Result")


class Connections:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._opened_store: Store | None = None
        self._held = AsyncExitStack()
        self._cluster: Cluster | None = None
        self._producer: tuple[AIOKafkaProducer, AsyncExitStack] | None = None
        self._analyzer: tuple[str | None, Analyzer] | None = None
        self._connecting, self._publishing, self._loading = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self._analysis_thread = ThreadPoolExecutor(1, "analysis")

    async def close(self) -> None:
        if self._producer:
            await self._producer[1].aclose()
        await self._held.aclose()
        if self._opened_store:
            await self._opened_store.redis.aclose()
        self._analysis_thread.shutdown(wait=False)

    def open_store(self) -> Store:
        """It connects to nothing yet, but refuses faulty settings."""
        self._opened_store = self._opened_store or Store(self._settings)
        return self._opened_store

    async def store(self) -> Store:
        await stored_model(self.open_store())  # refuses a newer format
        return self.open_store()

    async def cluster(self) -> Cluster:
        async with self._connecting:
            self._cluster = self._cluster or await self._held.enter_async_context(Cluster(self._settings))
            return self._cluster

    async def services(self) -> tuple[Cluster, Store]:
        store = await self.store()
        return await self.cluster(), store

    @asynccontextmanager
    async def producer(self) -> AsyncIterator[AIOKafkaProducer]:
        async with self._publishing:
            if not self._producer:
                cluster, held = await self.cluster(), AsyncExitStack()
                await ensure_topics(cluster)
                self._producer = await held.enter_async_context(cluster.producer()), held
            producer, held = self._producer
        try:
            yield producer
        except BaseException as error:
            # After a failure, an idempotent producer may be out of sequence for good.
            if self._producer == (producer, held) and not isinstance(error, OpineryError | asyncio.CancelledError):
                self._producer = None
                await held.aclose()
            raise

    async def logs(self, kind: Kind) -> Logs:
        cluster, positions = await self.cluster(), await read_positions(self.open_store())
        sources = sources_in(cluster, await read_catalog(cluster, await stored_catalog(self.open_store())))
        return await logs_of(cluster, sources, kind, positions)

    async def analyse(self, work: Callable[[Analyzer], Result]) -> Result:
        """With the deployment's model, off the event loop."""
        run = asyncio.get_running_loop().run_in_executor
        async with self._loading:
            label = await stored_model(self.open_store())
            if not self._analyzer or self._analyzer[0] != label:
                if not (chosen := await read_chosen(await self.cluster())):
                    raise OpineryError("the deployment has no model yet: start a worker")
                self._analyzer = label, await run(self._analysis_thread, ready_analyzer, chosen.model, lambda _: None)
        return await run(self._analysis_thread, work, self._analyzer[1])
