"""TLS and SASL for Kafka's clients, and the true cause when a connection fails."""

from collections.abc import Sequence
from typing import Any

from aiokafka import errors
from aiokafka.conn import collect_hosts

from opinery.base.errors import OpineryError
from opinery_streams.base.credentials import password, tls_context, tls_refusal
from opinery_streams.base.settings import SASL_MECHANISMS, Settings
from opinery_streams.kafka.bootstrap import Address, first_metadata


class HungUp(errors.KafkaConnectionError):  # type: ignore[misc]
    """A broker does this to a client that speaks the wrong protocol, but also as it stops. So it is retried."""


def security_options(settings: Settings) -> dict[str, Any]:
    options: dict[str, Any] = {"security_protocol": "PLAINTEXT"}
    if settings.kafka_uses_tls:
        options = {"security_protocol": "SSL", "ssl_context": tls_context(settings, "kafka")}
    if settings.kafka_user:
        options |= {
            "security_protocol": f"SASL_{options['security_protocol']}",
            "sasl_mechanism": _mechanism(settings),
            "sasl_plain_username": settings.kafka_user,
            "sasl_plain_password": password(settings, "kafka"),
        }
    return options


async def check_connection(settings: Settings, client_options: dict[str, Any]) -> None:
    """Raise what aiokafka would hide behind "Unable to bootstrap", or behind "node not ready"."""
    options = dict(client_options)
    servers = [(host, port) for host, port, _ in collect_hosts(options.pop("bootstrap_servers"))]
    advertised = await _ask_for_brokers(settings, servers, options)
    if advertised and set(advertised).isdisjoint(servers):
        await _ask_for_brokers(settings, advertised, options)


async def _ask_for_brokers(settings: Settings, servers: Sequence[Address], options: dict[str, Any]) -> list[Address]:
    """The answer of the first server that gives one."""
    metadata, causes = await first_metadata(servers, options)
    if metadata:
        return [(broker[1], broker[2]) for broker in metadata.brokers]
    failures = [_explained(settings, f"{host}:{port}", error) for (host, port), error in causes.items()]
    # While a server is merely down, it may yet let us in.
    if all(isinstance(failure, OpineryError) for failure in failures):
        raise failures[0]
    raise errors.KafkaConnectionError("; ".join(each.args[0] for each in failures)) if failures[1:] else failures[0]


def _explained(settings: Settings, address: str, error: Exception) -> Exception:
    if refusal := tls_refusal(error, "kafka") or _login_refusal(settings, error):
        return OpineryError(f"Kafka at {address} {refusal}")
    if isinstance(error, errors.KafkaConnectionError | ConnectionResetError | BrokenPipeError) or "[SSL" in str(error):
        return HungUp(f"{address} closed the connection; {_likely_mismatch(settings)}")
    unreachable: Exception = errors.KafkaConnectionError(f"{address}: {str(error) or 'no answer'}")
    return unreachable


def _login_refusal(settings: Settings, error: Exception) -> str | None:
    if isinstance(error, errors.SaslAuthenticationFailed):
        return (
            f"refused the user name or password (by {_mechanism(settings)}): "
            "check OPINERY_KAFKA_USER, its password and OPINERY_KAFKA_SASL"
        )
    if isinstance(error, errors.UnsupportedSaslMechanismError):
        return f"does not offer {_mechanism(settings)}: set OPINERY_KAFKA_SASL to a mechanism that it does"
    if isinstance(error, errors.IllegalSaslStateError):
        return "takes no SASL login: use its SASL port, or unset OPINERY_KAFKA_USER"
    return None


def _likely_mismatch(settings: Settings) -> str:
    wants = ["no TLS (OPINERY_KAFKA_TLS=false)" if settings.kafka_uses_tls else "TLS (OPINERY_KAFKA_TLS=true)"]
    if settings.kafka_uses_tls:
        wants.append("a client certificate that it trusts (OPINERY_KAFKA_CERT)")
    if not settings.kafka_user:
        wants.append("a login (OPINERY_KAFKA_USER)")
    return f"it may want {', or '.join(wants)}"


def _mechanism(settings: Settings) -> str:
    return (settings.kafka_sasl or SASL_MECHANISMS[0]).upper()
