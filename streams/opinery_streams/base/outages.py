"""Tells the failures that pass from those that don't."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from aiokafka import errors as kafka
from redis import exceptions as redis

log = logging.getLogger(__name__)
Result = TypeVar("Result")

_LONGEST_PAUSE_SECONDS = 2
_REDIS_IS_UNWELL = "BUSY", "MISCONF", "MASTERDOWN", "NOREPLICAS", "UNBLOCKED"
# aiokafka calls these final, as the same client can't just repeat the request. Our next attempt can succeed.
_KAFKA_IS_UNWELL = (
    *(kafka.KafkaTimeoutError, kafka.KafkaUnavailableError, kafka.UnknownError),
    *(kafka.BrokerNotAvailableError, kafka.ReplicaNotAvailableError, kafka.StaleControllerEpochError),
    *(kafka.IllegalGenerationError, kafka.UnknownMemberIdError, kafka.RebalanceInProgressError),
    *(kafka.ProducerFenced, kafka.InvalidProducerEpoch, kafka.InvalidProducerIdMapping, kafka.UnknownProducerId),
    *(kafka.OutOfOrderSequenceNumber, kafka.InvalidTxnState, kafka.ConcurrentTransactions),
    kafka.TransactionCoordinatorFenced,
)
_NO_BROKER_ANSWERED = "Unable to get cluster metadata"  # it has no class of its own
_last_seen = -math.inf


def last_seen() -> float:
    """When this process last met an outage, by `time.monotonic`."""
    return _last_seen


def is_outage(error: BaseException) -> bool:
    if is_refusal(error):
        return False
    if isinstance(error, redis.ConnectionError | redis.TimeoutError | redis.OutOfMemoryError | redis.ReadOnlyError):
        return True
    if isinstance(error, redis.ResponseError):
        return isinstance(error, redis.MasterDownError | redis.NoScriptError) or str(error).startswith(_REDIS_IS_UNWELL)
    if type(error) is kafka.KafkaError and error.__cause__:  # how aiokafka's background tasks pass a failure on
        return is_outage(error.__cause__)
    if isinstance(error, kafka.KafkaError):
        return bool(error.retriable) or isinstance(error, _KAFKA_IS_UNWELL) or _NO_BROKER_ANSWERED in str(error)
    return isinstance(error, TimeoutError | ConnectionError)


def is_refusal(error: BaseException) -> bool:
    """Whether a service turned down who we are, or what we asked to do."""
    name = type(error).__name__  # aiokafka's refusals share no base class
    return isinstance(error, redis.NoPermissionError) or "Authoriz" in name or "Authentic" in name


def describe(error: BaseException) -> str:
    name = type(error).__name__
    return str(error) if name in str(error) else f"{name}: {error}".rstrip(": ")


async def through_outages(job: str, attempt: Callable[[], Awaitable[Result]]) -> Result:
    """Try until it works, or fails in a way that waiting can't mend."""
    global _last_seen
    pause = 0.1
    while True:
        try:
            return await attempt()
        except Exception as error:
            if not is_outage(error):
                raise
            _last_seen = time.monotonic()
            log.warning("%s: %s; trying again", job, describe(error))
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
