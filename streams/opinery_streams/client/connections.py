"""A client's connections, each made when it is first needed: a client that only reads rankings needs no Kafka."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar

from aiokafka import AIOKafkaProducer

from opinery.analyzer import Analyzer
from opinery.errors import OpineryError
from opinery_streams.analyzers import ready_analyzer
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.models import read_chosen
from opinery_streams.kafka.sources import Source, read_sources
from opinery_streams.kafka.topics import ensure_topics
from opinery_streams.settings import Settings
from opinery_streams.store.connection import Store
from opinery_streams.store.meta import stored_model

Result = TypeVar("Result")


class Connections:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store = Store(settings)
        self._held = AsyncExitStack()
        self._cluster: Cluster | None = None
        self._producer: tuple[AIOKafkaProducer, AsyncExitStack] | None = None
        self._analyzer: tuple[str | None, Analyzer] | None = None
        self._sources: tuple[object, list[Source]] | None = None
        self._connecting, self._publishing, self._loading = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self._analysis_thread = ThreadPoolExecutor(1, "analysis")

    async def close(self) -> None:
        if self._producer:
            await self._producer[1].aclose()
        await self._held.aclose()
        await self._store.redis.aclose()
        self._analysis_thread.shutdown(wait=False)

    async def store(self) -> Store:
        await stored_model(self._store)  # refuses a newer format
        return self._store

    async def cluster(self) -> Cluster:
        async with self._connecting:
            self._cluster = self._cluster or await self._held.enter_async_context(Cluster(self._settings))
            return self._cluster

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

    async def sources(self) -> list[Source]:
        cluster = await self.cluster()
        topic = await cluster.topic(self._settings.topic("model"))
        seen = topic.id, await cluster.offset_ranges(topic.partitions)
        if not self._sources or self._sources[0] != seen:
            self._sources = seen, await read_sources(cluster)
        return self._sources[1]

    async def analyse(self, work: Callable[[Analyzer], Result]) -> Result:
        """With the deployment's model, off the event loop."""
        run = asyncio.get_running_loop().run_in_executor
        async with self._loading:
            label = await stored_model(self._store)
            if not self._analyzer or self._analyzer[0] != label:
                if not (chosen := await read_chosen(await self.cluster())):
                    raise OpineryError("the deployment has no model yet: start a worker")
                self._analyzer = label, await run(self._analysis_thread, ready_analyzer, chosen.model, lambda _: None)
        return await run(self._analysis_thread, work, self._analyzer[1])
