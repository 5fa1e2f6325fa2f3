"""Puts a failure of Kafka or Redis in one line that says what to do."""

import re

from aiokafka.errors import ClusterAuthorizationFailedError, KafkaConnectionError, KafkaError
from redis import RedisError
from redis.exceptions import AuthenticationError

from opinery.base.errors import ServiceError
from opinery_streams.base.credentials import tls_refusal
from opinery_streams.base.outages import describe, is_outage, is_refusal
from opinery_streams.base.settings import Settings
from opinery_streams.kafka.security import HungUp

_ONE_LOCAL_SERVER = re.compile(r"(127\.0\.0\.1|localhost):\d+")


def in_plain_words(settings: Settings, error: Exception) -> Exception:
    if isinstance(error, RedisError):
        return ServiceError(_redis_failure(settings, error))
    if isinstance(error, KafkaError | TimeoutError):
        return ServiceError(_kafka_failure(settings, error))
    return error


def _redis_failure(settings: Settings, error: Exception) -> str:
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
    if isinstance(error, ClusterAuthorizationFailedError):  # the answer to an idempotent producer as it starts
        return f"Kafka at {settings.kafka} lets this user write to no topic: grant it the rights in docs/security.md"
    if isinstance(error, HungUp):
        return f"Kafka at {error.args[0]}"
    if not isinstance(error, KafkaConnectionError):
        advice = "a broker may be down, or too few replicas in sync; check the brokers, and try again"
    elif settings.kafka_uses_tls or not _ONE_LOCAL_SERVER.fullmatch(settings.kafka):
        advice = "check that it runs, or set --kafka"
    else:
        advice = "start it with `opinery up`, or set --kafka"
    return _failure(f"Kafka at {settings.kafka}", error, advice)


def _failure(service: str, error: Exception, advice_for_outage: str) -> str:
    if is_outage(error):
        return f"can't use {service} ({describe(error)}): {advice_for_outage}"
    advice = "; grant this user the rights in docs/security.md" if is_refusal(error) or "ACL" in str(error) else ""
    return f"{service} refused: {describe(error)}{advice}"
