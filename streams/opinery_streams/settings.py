"""Where a deployment's Kafka and Redis are."""

import re
from dataclasses import dataclass

from opinery.errors import OpineryError

_PREFIX = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")  # what a topic's name allows; no colon, for Redis


@dataclass(frozen=True)
class Settings:
    kafka: str = "127.0.0.1:19092"
    redis: str = "redis://127.0.0.1:16379/0"
    prefix: str = "opinery"
    partitions: int = 6  # of each topic that Opinery creates

    def __post_init__(self) -> None:
        if not _PREFIX.fullmatch(self.prefix):
            raise OpineryError("the prefix may hold only letters, digits, '.', '_' and '-', up to 100 of them")
        if not all(re.fullmatch(r"\s*[^/@\s]+:[0-9]{1,5}\s*", server) for server in self.kafka.split(",")):
            raise OpineryError("give Kafka's address as HOST:PORT, with commas between several")

    @property
    def redis_address(self) -> str:
        """Without the password that the URL may hold."""
        return self.redis.partition("://")[2].rpartition("@")[2].partition("?")[0]

    def topic(self, name: str) -> str:
        return f"{self.prefix}.{name}"

    def as_environment(self) -> dict[str, str]:
        return {f"OPINERY_{name.upper()}": str(value) for name, value in vars(self).items()}
