"""What a worker's agents share: the services, and the deployment's current model."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from opinery.analyzer import Analyzer
from opinery.events import KINDS, Kind
from opinery.model.folder import Model
from opinery_streams.analyzers import ready_analyzer
from opinery_streams.deployment import settle_model
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import Source
from opinery_streams.monitoring.health import Health
from opinery_streams.store.connection import Store
from opinery_streams.store.meta import stored_model

log = logging.getLogger(__name__)
Result = TypeVar("Result")

_SHORTEST_REST_SECONDS, _LONGEST_REST_SECONDS = 5, 30
_REST_PER_WORK = 10


class Loaded(NamedTuple):
    label: str
    analyzer: Analyzer
    columns: int  # of a comment's sums

    @classmethod
    def of(cls, label: str, model: Model) -> "Loaded":
        analyzer = ready_analyzer(model, log.info)
        # Unusual text loads the rest of the tokenizer, which would hold up the first events for a second.
        return cls(label, analyzer, analyzer.comment_rules.read([":-) 16gb"]).sums.shape[1])

    def quality(self, comments: int, sums: Sequence[int]) -> float:
        """During and after a rescore, totals may have the last model's number of columns."""
        return self.analyzer.comment_rules.quality(comments, [*sums, *[0] * self.columns][: self.columns])


class Context:
    def __init__(self, cluster: Cluster, store: Store, first_model: Model, health: Health) -> None:
        self.cluster, self.store, self.settings = cluster, store, cluster.settings
        self.health = health
        self.sources: list[Source] = []
        self.behind_until: dict[Kind, float] = dict.fromkeys(KINDS, 0.0)
        self._first_model = first_model
        self._loaded: Loaded | None = None
        self._model_topic_seen: object = None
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

    async def follow_model(self) -> None:
        """Catch up with a new choice of model, or with a Redis that has lost the choice."""
        async with self._following:
            topic = await self.cluster.topic(self.settings.topic("model"))
            seen = topic.id, await self.cluster.offset_ranges(topic.partitions)
            if self._loaded and (seen, await stored_model(self.store)) == (
                self._model_topic_seen,
                self._loaded.label,
            ):
                return
            choice, model = await settle_model(self.cluster, self.store, self._candidate)
            if not self._loaded or self._loaded.label != choice.label:
                self._loaded = await self.analyse(lambda: Loaded.of(choice.label, model))
                log.info("using model %s (method %s)", choice.digest, choice.method)
            self._model_topic_seen = seen

    def _candidate(self) -> Model:
        return self._loaded.analyzer.model if self._loaded else ready_analyzer(self._first_model, log.info).model
