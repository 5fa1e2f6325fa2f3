"""aiokafka's clients, made to outlast a broker's death and a change of addresses, and never to create a topic."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Collection
from typing import Any, TypeVar

from aiokafka import AIOKafkaClient, AIOKafkaConsumer, AIOKafkaProducer, errors
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.cluster import ClusterMetadata
from aiokafka.protocol.metadata import MetadataRequest

from opinery_streams.kafka.bootstrap import first_metadata
from opinery_streams.kafka.fetching import Fetcher
from opinery_streams.kafka.overrides import using

Result = TypeVar("Result")

FAILOVER_SECONDS = 30  # by default, Kafka takes 9 to notice a dead broker, and longer if it was the controller too
_TO_CONNECT = "client_id", "request_timeout_ms", "security_protocol", "ssl_", "sasl_"
_NO_ANSWER = errors.KafkaConnectionError, errors.NodeNotReadyError, errors.RequestTimedOutError


class _Client(AIOKafkaClient):  # type: ignore[misc]
    """The connections of one producer, consumer or admin client."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.cluster = ClusterMetadata(bootstrap_servers=self._bootstrap_servers)
        self._last_to_answer: int | str | None = None
        self._connection_options = {name: value for name, value in options.items() if name.startswith(_TO_CONNECT)}

    async def bootstrap(self) -> None:
        metadata, _ = await first_metadata([(host, port) for host, port, _ in self.hosts], self._connection_options)
        if not metadata:
            raise errors.KafkaConnectionError(f"none of {', '.join(self._bootstrap_servers)} answers")
        self.cluster.update_metadata(metadata)
        self._sync_task: asyncio.Task[None] = asyncio.create_task(self._md_synchronizer())

    def get_random_node(self) -> Any:
        """The same one while it answers: a dead broker stays listed a while, and another may not know a new topic."""
        if self._last_to_answer not in self.cluster._brokers:
            self._last_to_answer = super().get_random_node()
        return self._last_to_answer

    async def coordinator_lookup(self, coordinator_type: int, coordinator_key: str) -> Any:
        try:
            return await super().coordinator_lookup(coordinator_type, coordinator_key)
        except errors.KafkaError as error:
            if error.retriable:  # a producer takes most of these for final
                raise errors.CoordinatorNotAvailableError(str(error)) from error
            raise

    async def through_failover(self, attempt: Callable[[], Awaitable[Result]]) -> Result:
        """Try again after a broker's silence, as long as some other broker answers."""
        deadline = time.monotonic() + FAILOVER_SECONDS
        while True:
            try:
                return await attempt()
            except (*_NO_ANSWER, errors.KafkaTimeoutError):
                if time.monotonic() > deadline or not await self.force_metadata_update():
                    raise
            await asyncio.sleep(self._retry_backoff)

    async def _metadata_update(self, cluster_metadata: ClusterMetadata, topics: Collection[str] | None) -> bool:
        """Ask the known brokers, and then the configured addresses, which aiokafka uses only as it starts."""
        # A broker would create a topic with its defaults: one partition, which forgets after seven days.
        request = MetadataRequest(list(topics) if topics else None, allow_auto_topic_creation=False)
        known = list(self.cluster._brokers)
        for node in *random.sample(known, len(known)), *self.cluster._bootstrap_brokers:
            try:
                metadata = await self.send(node, request)
            except errors.KafkaError:
                continue
            if metadata.brokers:
                cluster_metadata.update_metadata(metadata)
                self._last_to_answer = node
                self._close_stale_connections()
                return True
        return False

    def _close_stale_connections(self) -> None:
        """Another broker may now have the old address, and would refuse every request for ever."""
        for (node, _), connection in self._conns.items():
            broker = self.cluster._brokers.get(node)
            if self.cluster.is_bootstrap(node) or (broker and broker[1:3] != (connection.host, connection.port)):
                connection.close()


class Producer(AIOKafkaProducer):  # type: ignore[misc]
    __init__ = using(AIOKafkaProducer.__init__, AIOKafkaClient=_Client)


class Consumer(AIOKafkaConsumer):  # type: ignore[misc]
    __init__ = using(AIOKafkaConsumer.__init__, AIOKafkaClient=_Client)
    start = using(AIOKafkaConsumer.start, Fetcher=Fetcher)


class Admin(AIOKafkaAdminClient):  # type: ignore[misc]
    __init__ = using(AIOKafkaAdminClient.__init__, AIOKafkaClient=_Client)
    _client: _Client

    async def through_failover(self, attempt: Callable[[], Awaitable[Result]]) -> Result:
        return await self._client.through_failover(attempt)

    async def ask(self, request: Any) -> Any:
        """Any broker that answers."""
        return await self._send_request(request)

    async def _send_request(self, request: Any, node_id: int | None = None) -> Any:
        send = super()._send_request
        return await self.through_failover(lambda: send(request, node_id))

    async def _send_to_controller(self, request: Any) -> Any:
        async def send() -> Any:
            if not (controller := self._client.cluster.controller):
                raise errors.NodeNotReadyError("the cluster has no controller")
            return await self._client.send(controller.nodeId, request)

        await self._client.force_metadata_update()  # the controller may have moved
        return await self.through_failover(send)
