"""What a worker's agents share: the services, and the deployment's current model."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from opinery.analysis.analyzer import Analyzer
from opinery.base.events import KINDS, Kind
from opinery.model.folder import Model
from opinery.photos.ranking import PhotoScorer
from opinery_streams.agents.journal import follow_journal
from opinery_streams.base.monitoring.health import Health
from opinery_streams.kafka.catalog import read_catalog
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import Source, read_sources
from opinery_streams.operations.analyzers import ready_analyzer
from opinery_streams.operations.deployment import settle_model
from opinery_streams.operations.partitions import Logs, logs_of
from opinery_streams.store.catalog import stored_catalog
from opinery_streams.store.connection import Conflict, Store
from opinery_streams.store.meta import may_write
from opinery_streams.store.positions import read_positions

log = logging.getLogger(__name__)
Result = TypeVar("Result")

_SHORTEST_REST_SECONDS, _LONGEST_REST_SECONDS = 5, 30
_REST_PER_WORK = 10


class Loaded(NamedTuple):
    label: str
    analyzer: Analyzer
    scorer: PhotoScorer

    @classmethod
    def of(cls, label: str, model: Model) -> "Loaded":
        analyzer = ready_analyzer(model, log.info)
        # Unusual text loads the rest of the tokenizer, which would hold up the first events for a second.
        analyzer.comment_rules.read([":-) 16gb"])
        return cls(label, analyzer, PhotoScorer(analyzer.comment_rules))


class Context:
    def __init__(self, cluster: Cluster, store: Store, first_model: Model, health: Health) -> None:
        self.cluster, self.store, self.settings = cluster, store, cluster.settings
        self.health = health
        self.sources: list[Source] = []
        self.configs: dict[str, dict[str, str]] = {}  # of the sources' topics, where they may be seen
        self.behind_until: dict[Kind, float] = dict.fromkeys(KINDS, 0.0)
        self._first_model = first_model
        self._loaded: Loaded | None = None
        self._following = asyncio.Lock()
        self._analysis_thread = ThreadPoolExecutor(1, "analysis")  # one, as an analyzer is not thread-safe

    @property
    def loaded(self) -> Loaded:
        assert self._loaded, "follow_model() comes first"
        return self._loaded

    def analyse(self, work: Callable[[], Result]) -> "asyncio.Future[Result]":
        """Off the event loop, so that leases and updates keep their pace."""
        return asyncio.get_running_loop().run_in_executor(self._analysis_thread, work)

    async def rest_during_backlog(self, kind: Kind, job: str, worked_seconds: float) -> None:
        """Results that are made while a backlog drains are outdated at once, and would slow it down."""
        rest = min(_SHORTEST_REST_SECONDS + _REST_PER_WORK * worked_seconds, _LONGEST_REST_SECONDS)
        deadline = time.monotonic() + rest
        while time.monotonic() < min(deadline, self.behind_until[kind]):
            self.health.beat(job)
            await asyncio.sleep(0.02)

    async def all_sources(self) -> list[Source]:
        """With those that a worker has mapped since this one started."""
        return await read_sources(self.cluster)

    async def logs(self, kind: Kind) -> Logs:
        positions = await read_positions(self.store)
        return await logs_of(self.cluster, await self.all_sources(), kind, positions)

    async def follow_model(self) -> None:
        """Catch up with a new choice of model, with the journal, or with a Redis that has lost them."""
        async with self._following:
            while True:
                known = await stored_catalog(self.store)
                choice = (await read_catalog(self.cluster, known)).choice
                label = self._loaded and self._loaded.label
                if not (label and choice and choice.label == label and await may_write(self.store, label)):
                    await self._settle()
                with suppress(Conflict):
                    await follow_journal(self.cluster, self.store, self.loaded.label)
                    return

    async def _settle(self) -> None:
        choice, model = await settle_model(
            self.cluster, self.store, self._candidate, partial(self.health.beat, "upkeep")
        )
        if not self._loaded or self._loaded.label != choice.label:
            self._loaded = await self.analyse(lambda: Loaded.of(choice.label, model))
            log.info("using model %s (method %s)", choice.digest, choice.method)

    def _candidate(self) -> Model:
        return self._loaded.analyzer.model if self._loaded else ready_analyzer(self._first_model, log.info).model
