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

    if isinstance(error, RedisError):
        return OpineryError(_redis_failure(settings, error))
    if isinstance(error, KafkaError | TimeoutError):
        return OpineryError(_kafka_failure(settings, error))
    return error


def _redis_failure(settings: Settings, error: Exception) -> str:
    from redis.exceptions import AuthenticationError

    from opinery_streams.credentials import tls_refusal

    service = f"Redis at {settings.redis_address}"
    if refusal := tls_refusal(error, "redis"):
        return f"{service} {refusal}"
    if isinstance(error, AuthenticationError):
        return f"{service} refused the user name or password: check OPINERY_REDIS_USER and its password"
    if settings.redis_uses_tls:
        return _failure(service, error, "check that it runs, speaks TLS, and trusts OPINERY_REDIS_CERT if it wants one")
    if "reset by peer" in str(error) or "closed by server" in str(error):
        return _failure(service, error, "if it wants TLS, start its address with rediss://")
    return _failure(service, error, "start it with `opinery up`, or set --redis")


def _kafka_failure(settings: Settings, error: Exception) -> str:
    from aiokafka.errors import ClusterAuthorizationFailedError

    from opinery_streams.kafka.security import HungUp

    if isinstance(error, ClusterAuthorizationFailedError):  # the answer to an idempotent producer as it starts
        return f"Kafka at {settings.kafka} lets this user write to no topic: grant it the rights in docs/security.md"
    if isinstance(error, HungUp):
        return f"Kafka at {error.args[0]}"
    advice = "check that it runs" if settings.kafka_uses_tls else "start it with `opinery up`"
    return _failure(f"Kafka at {settings.kafka}", error, f"{advice}, or set --kafka")


def _failure(service: str, error: Exception, advice_for_outage: str) -> str:
    from opinery_streams.outages import describe, is_outage, is_refusal

    if is_outage(error):
        return f"can't use {service} ({describe(error)}): {advice_for_outage}"
    advice = "; grant this user the rights in docs/security.md" if is_refusal(error) or "ACL" in str(error) else ""
    return f"{service} refused: {describe(error)}{advice}"
