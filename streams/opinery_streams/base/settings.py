"""Where a deployment's Kafka and Redis are, and how to be let in."""

import os
import re
from dataclasses import dataclass, field, fields
from typing import Any, Self

from opinery.base.errors import OpineryError

SASL_MECHANISMS = "SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN"

_PREFIX = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")  # what a topic's name allows; no colon, for Redis
# Strict, since a password with a bare / ? or # would be taken for the host, and then shown in errors.
_REDIS_URL = re.compile(
    r"(?:rediss?|(?P<unix>unix))://(?:[^/?#]*@)?"
    r"(?P<address>(?(unix)/[^@?#]+|(?:[\w.-]+|\[[\w:.%]+\])(?::[0-9]{1,5})?(?:/[0-9]*)?))"
    r"(?:\?[^@#]*)?",
    re.IGNORECASE,
)
_SWITCH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_NEEDS = {
    "kafka_key": "kafka_cert",
    "kafka_password": "kafka_user",
    "kafka_password_file": "kafka_user",
    "kafka_sasl": "kafka_user",
    "redis_key": "redis_cert",
}


def variable_of(setting: str) -> str:
    return f"OPINERY_{setting.upper()}"


def _security(meaning: str) -> Any:
    # None is shown, as a secret is easily put where its file's name belongs.
    return field(default=None, repr=False, kw_only=True, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Settings:
    kafka: str = "127.0.0.1:19092"
    redis: str = field(default="redis://127.0.0.1:16379/0", repr=False)  # it may hold a password
    prefix: str = "opinery"
    partitions: int = 6  # of each topic that Opinery creates

    kafka_tls: bool | None = _security("true or false. By default, true if a user or a certificate is set")
    kafka_ca: str | None = _security("PEM file of the authorities to trust, in place of the system's")
    kafka_cert: str | None = _security("PEM file of a client certificate")
    kafka_key: str | None = _security("PEM file of its key, unless the certificate's file holds it")
    kafka_user: str | None = _security("the SASL user")
    kafka_password: str | None = _security("that user's password")
    kafka_password_file: str | None = _security("a file that holds it instead")
    kafka_sasl: str | None = _security("SCRAM-SHA-512 (the default), SCRAM-SHA-256 or PLAIN")
    redis_ca: str | None = _security("PEM file of authorities to trust for rediss://, beside the system's")
    redis_cert: str | None = _security("PEM file of a client certificate")
    redis_key: str | None = _security("PEM file of its key, unless the certificate's file holds it")
    redis_user: str | None = _security("the ACL user, unless the URL names one")
    redis_password: str | None = _security("that user's password, unless the URL holds one")
    redis_password_file: str | None = _security("a file that holds it instead")

    def __post_init__(self) -> None:
        if not _PREFIX.fullmatch(self.prefix):
            raise OpineryError("the prefix may hold only letters, digits, '.', '_' and '-', up to 100 of them")
        if not all(re.fullmatch(r"\s*[^/@\s]+:[0-9]{1,5}\s*", server) for server in self.kafka.split(",")):
            raise OpineryError("give Kafka's address as HOST:PORT, with commas between several")
        if not self.redis_address:
            raise OpineryError(
                "give Redis's address as redis://HOST:PORT/DB, or rediss:// for TLS; "
                "percent-encode a password in it, or set OPINERY_REDIS_PASSWORD"
            )
        self._check_security()

    @classmethod
    def from_environment(cls, **overrides: Any) -> Self:
        """From the OPINERY_* variables. An empty one counts as unset."""
        written = {each.name: os.environ.get(variable_of(each.name)) for each in fields(cls)}
        found = {name: _parse(name, text) for name, text in written.items() if text and name not in overrides}
        return cls(**found | overrides)

    def as_environment(self) -> dict[str, str]:
        """For a child process: it holds the secrets."""
        return {variable_of(name): str(value) for name, value in vars(self).items() if value is not None}

    @property
    def redis_address(self) -> str:
        """Without the password that the URL may hold."""
        return url["address"] if (url := _REDIS_URL.fullmatch(self.redis)) else ""

    @property
    def kafka_uses_tls(self) -> bool:
        """A password travels in clear only if TLS is turned off in so many words."""
        return bool(self.kafka_user or self.kafka_ca or self.kafka_cert) if self.kafka_tls is None else self.kafka_tls

    @property
    def redis_uses_tls(self) -> bool:
        return self.redis.lower().startswith("rediss:")

    def topic(self, name: str) -> str:
        return f"{self.prefix}.{name}"

    def _check_security(self) -> None:
        """A setting that would have no effect is refused: whoever set it believes that it protects them."""
        for name, needed in _NEEDS.items():
            if getattr(self, name) and not getattr(self, needed):
                raise OpineryError(f"{variable_of(name)} needs {variable_of(needed)}: set that too")
        for name in "kafka_password", "redis_password":
            if getattr(self, name) and getattr(self, f"{name}_file"):
                raise OpineryError(f"set {variable_of(name)} or {variable_of(name)}_FILE, not both")
        if self.kafka_user and not (self.kafka_password or self.kafka_password_file):
            raise OpineryError("OPINERY_KAFKA_USER needs a password: set OPINERY_KAFKA_PASSWORD or its _FILE")
        if self.kafka_sasl and self.kafka_sasl.upper() not in SASL_MECHANISMS:
            raise OpineryError(f"set OPINERY_KAFKA_SASL to one of {', '.join(SASL_MECHANISMS)}")
        if (self.kafka_ca or self.kafka_cert) and not self.kafka_uses_tls:
            raise OpineryError("Kafka's certificates need TLS: unset them, or OPINERY_KAFKA_TLS")
        if (self.redis_ca or self.redis_cert) and not self.redis_uses_tls:
            raise OpineryError("Redis's certificates need TLS: start its address with rediss://")


SECURITY: dict[str, str] = {each.name: each.metadata["meaning"] for each in fields(Settings) if each.metadata}


def _parse(name: str, text: str) -> Any:
    if name == "kafka_tls":
        if text.lower() not in _SWITCH:
            raise OpineryError("set OPINERY_KAFKA_TLS to true or false")
        return _SWITCH[text.lower()]
    if name == "partitions":
        if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
            raise OpineryError("set OPINERY_PARTITIONS to a whole number, 1 or more")
        return int(text)
    return text
