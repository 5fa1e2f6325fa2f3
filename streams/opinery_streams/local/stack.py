"""Kafka and Redis together, on one data folder."""

from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from opinery.base.errors import OpineryError
from opinery_streams.downloads.cache import Report
from opinery_streams.local.servers import Kafka, Redis
from opinery_streams.local.service import HOST


class Stack:
    """Both servers are ready inside the `with` block. A port of None is any free one."""

    def __init__(
        self,
        data_dir: Path,
        kafka_port: int | None = None,
        redis_port: int | None = None,
        report: Report = lambda line: None,
    ) -> None:
        self.data_dir = data_dir.absolute()
        self.kafka = Kafka(self.data_dir / "kafka", kafka_port, report)
        self.redis = Redis(self.data_dir / "redis", redis_port, report)
        self.kafka_address = f"{HOST}:{self.kafka.port}"
        self.redis_url = f"redis://{HOST}:{self.redis.port}/0"
        self._services = (self.kafka, self.redis)
        self._held = ExitStack()

    def check(self) -> None:
        """Raise, with the end of its log, if a server has died."""
        for service in self._services:
            service.check()

    def __enter__(self) -> Self:
        with ExitStack() as held:
            held.enter_context(self._claim_data_dir())
            for service in self._services:
                service.check_port()  # before any download
            with ExitStack() as if_failed:
                for service in self._services:
                    if_failed.callback(service.kill)
                    service.launch()
                for service in self._services:
                    service.wait_until_ready()
                    held.callback(service.stop)
                if_failed.pop_all()
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def _claim_data_dir(self) -> AbstractContextManager[object]:
        try:
            return FileLock(self.data_dir / "lock", thread_local=False).acquire(blocking=False)
        except Timeout:
            raise OpineryError(
                f"Another Opinery is using {self.data_dir}. Stop it, or choose another --data-dir."
            ) from None
        except OSError as error:
            raise OpineryError(
                f"Can't keep data in {self.data_dir}: {error.strerror}. Choose another --data-dir."
            ) from error
