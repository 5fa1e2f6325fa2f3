"""Runs a command's work against Kafka and Redis, and puts their failures in one line."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from opinery.errors import OpineryError
from opinery_streams.settings import Settings

if TYPE_CHECKING:
    from opinery_streams.store.connection import Store

Result = TypeVar("Result")


def run(settings: Settings, work: Coroutine[Any, Any, Result]) -> Result:
    import uvloop

    logging.getLogger().addHandler(logging.NullHandler())  # the libraries also log what they raise
    try:
        return uvloop.run(work)
    except Exception as error:
        raise _in_plain_words(settings, error) from None


def ask(settings: Settings, query: Callable[["Store"], Awaitable[Result]]) -> Result:
    """Work that needs only Redis."""
    from opinery_streams.store.connection import Store
    from opinery_streams.store.meta import stored_model

    async def work() -> Result:
        async with Store(settings) as store:
            await stored_model(store)  # refuses a newer format
            return await query(store)

    return run(settings, work())


def _in_plain_words(settings: Settings, error: Exception) -> Exception:
    from aiokafka.errors import KafkaError
    from redis import RedisError

    from opinery_streams.outages import describe, is_outage

    if isinstance(error, RedisError):
        service, flag = f"Redis at {settings.redis_address}", "--redis"
    elif isinstance(error, KafkaError | TimeoutError):
        service, flag = f"Kafka at {settings.kafka}", "--kafka"
    else:
        return error
    if is_outage(error):
        return OpineryError(f"can't use {service} ({describe(error)}): start it with `opinery up`, or set {flag}")
    return OpineryError(f"{service} refused: {describe(error)}")
