"""A whole deployment on this machine: Kafka, Redis, workers and the dashboard."""

import asyncio
import os
import re
import sys
import time
from collections.abc import Coroutine, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from opinery.base.errors import OpineryError
from opinery_streams.base.settings import SECURITY, Settings, variable_of
from opinery_streams.downloads.cache import Report
from opinery_streams.downloads.process import Child, log_tail
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.topics import ensure_topics
from opinery_streams.local.stack import Stack
from opinery_streams.web.access import Listener
from opinery_streams.web.background import serving

Result = TypeVar("Result")

_CHECK_SECONDS = 0.2
_LOOPBACK = r"(?:127\.0\.0\.1|localhost)"


def start_worker(settings: Settings, arguments: Sequence[str] = (), log: Path | None = None) -> Child:
    # Nothing else of ours is inherited: it could point the worker at another deployment's services.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OPINERY_")}
    command = [sys.executable, "-m", "opinery_streams", "worker", *arguments]
    return Child(command, inherited | settings.as_environment(), log)


class LocalDeployment:
    """At the addresses in `settings`, or on free ports if that is None."""

    def __init__(self, data_dir: Path, settings: Settings | None, report: Report) -> None:
        if settings is None:
            self._stack = Stack(data_dir, report=report)
            settings = Settings(self._stack.kafka_address, self._stack.redis_url)
        else:
            kafka = re.fullmatch(rf"{_LOOPBACK}:(\d+)", settings.kafka)
            redis = re.fullmatch(rf"redis://{_LOOPBACK}:(\d+)(/\d*)?", settings.redis)
            if not kafka or not redis:
                raise OpineryError(
                    "local servers listen only on loopback: give --kafka as 127.0.0.1:PORT and --redis as "
                    "redis://127.0.0.1:PORT, or use `opinery worker` with servers that already run"
                )
            if secured := [variable_of(name) for name in SECURITY if getattr(settings, name)]:
                raise OpineryError(f"local servers have no TLS and no logins: unset {', '.join(secured)}")
            self._stack = Stack(data_dir, int(kafka[1]), int(redis[1]), report)
        self.settings = settings
        self._workers: list[tuple[Child, Path | None]] = []
        self._dashboard: Future[None] | None = None
        self._report = report
        self._held = ExitStack()

    def __enter__(self) -> Self:
        self._held.enter_context(self._stack)
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    async def create_topics(self) -> None:
        async with Cluster(self.settings) as cluster:
            await ensure_topics(cluster)

    def start_worker(self, arguments: Sequence[str], log: Path | None = None) -> None:
        self._workers.append((self._held.enter_context(start_worker(self.settings, arguments, log)), log))

    def start_dashboard(self, listener: Listener) -> None:
        self._dashboard = self._held.enter_context(serving(self.settings, listener))
        self._report(f"The dashboard is at {listener.url}")

    def check(self) -> None:
        """Raise if any part has ended."""
        self._stack.check()
        if self._dashboard and self._dashboard.done():
            self._dashboard.result()
        for worker, log in self._workers:
            if (status := worker.poll()) is not None:
                raise OpineryError(f"the worker ended with status {status}. {log_tail(log) if log else ''}")

    def supervise(self) -> None:
        """Until interrupted, or until a part ends."""
        with suppress(KeyboardInterrupt):
            while True:
                self.check()
                time.sleep(_CHECK_SECONDS)

    async def watching(self, work: Coroutine[Any, Any, Result]) -> Result:
        """`work`'s result, unless a part ends first."""
        task = asyncio.create_task(work)
        while not (await asyncio.wait([task], timeout=_CHECK_SECONDS))[0]:
            self.check()
        return task.result()
