"""Redis's client, with a deployment's credentials and a time limit on each call. It follows a failover."""

import asyncio
import time
from typing import Any

from redis import RedisError, exceptions
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from opinery.base.errors import OpineryError
from opinery_streams.base.credentials import password, tls_context
from opinery_streams.base.settings import Settings

_TIMEOUT_SECONDS = 10
_CONNECTION_SECONDS = 10


class _RenewingPool(ConnectionPool):
    """After a failover the address leads to another server, and open connections stay with the old one.

    That one may go on answering reads, or even take itself for the primary. So no connection is used for long.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.renew()

    def renew(self) -> None:
        """Each connection is made again before its next call. Calls under way are left to finish."""
        self._fresh: set[AbstractConnection] = set()
        self._renewed = time.monotonic()

    async def ensure_connection(self, connection: AbstractConnection) -> None:
        if time.monotonic() - self._renewed > _CONNECTION_SECONDS:
            self.renew()
        if connection not in self._fresh:
            await connection.disconnect(nowait=True)
            self._fresh.add(connection)
        await super().ensure_connection(connection)


class RedisClient(Redis):
    def __init__(self, settings: Settings) -> None:
        self._pool = pool = _pool(settings)
        # redis-py would keep this limit with `asyncio.wait_for`, which on Python 3.11 can swallow a cancellation.
        self._seconds = pool.connection_kwargs["socket_timeout"]
        pool.connection_kwargs["socket_timeout"] = None
        self._turns = asyncio.Semaphore(pool.max_connections)  # a full pool would fail the next call
        super().__init__(connection_pool=pool)
        self.auto_close_connection_pool = True

    async def execute_command(self, *arguments: Any, **options: Any) -> Any:
        try:
            async with self._turns, asyncio.timeout(self._seconds):
                return await super().execute_command(*arguments, **options)  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise exceptions.TimeoutError(f"no reply in {self._seconds:g} seconds") from None
        except (exceptions.ReadOnlyError, exceptions.MasterDownError):  # the server is a replica now
            self._pool.renew()
            raise


def _pool(settings: Settings) -> _RenewingPool:
    tls: dict[str, Any] = {}
    if settings.redis_uses_tls:
        tls_context(settings, "redis")  # redis-py would take a faulty file for an outage
        tls = {
            "ssl_ca_certs": settings.redis_ca,
            "ssl_certfile": settings.redis_cert,
            "ssl_keyfile": settings.redis_key,
        }
    try:
        pool = _RenewingPool.from_url(
            settings.redis,
            retry=Retry(NoBackoff(), 0),  # callers decide what is safe to repeat
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            protocol=2,
            driver_info=None,  # or each connection of a limited user adds a denial to the ACL log
            username=settings.redis_user,
            password=password(settings, "redis"),
            **tls,
        )
        # This connects to nothing, but tries the options in the URL.
        pool.make_connection()  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, RedisError):  # their words may quote the password
        raise OpineryError(
            "Redis's URL has a faulty port or option: percent-encode its password, or set OPINERY_REDIS_PASSWORD"
        ) from None
    return pool
