"""Runs a command's work against Kafka and Redis, and puts their failures in one line."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from opinery_streams.base.settings import Settings

if TYPE_CHECKING:
    from opinery_streams.client import AsyncClient
    from opinery_streams.client.orders import KafkaClient
    from opinery_streams.store.connection import Store

Result = TypeVar("Result")


def run(settings: Settings, work: Coroutine[Any, Any, Result]) -> Result:
    import uvloop

    logging.getLogger().addHandler(logging.NullHandler())  # the libraries also log what they raise
    try:
        return uvloop.run(work)
    except Exception as error:
        from opinery_streams.operations.failures import in_plain_words

        if (plain := in_plain_words(settings, error)) is error:
            raise
        raise plain from None


def with_kafka(settings: Settings, use: Callable[["KafkaClient"], Awaitable[Result]]) -> Result:
    from opinery_streams.client.orders import KafkaClient

    async def work() -> Result:
        async with KafkaClient(settings) as client:
            return await use(client)

    return run(settings, work())


def with_client(settings: Settings, use: Callable[["AsyncClient"], Awaitable[Result]]) -> Result:
    from opinery_streams.client import AsyncClient

    async def work() -> Result:
        async with AsyncClient(settings) as client:
            return await use(client)

    return run(settings, work())


def ask(settings: Settings, query: Callable[["Store"], Awaitable[Result]]) -> Result:
    """Work that needs only Redis."""
    from opinery_streams.store.connection import Store
    from opinery_streams.store.meta import stored_model

    async def work() -> Result:
        async with Store(settings) as store:
            await stored_model(store)  # refuses a newer format
            return await query(store)

    return run(settings, work())
