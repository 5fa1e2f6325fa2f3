"""A connection to a deployment's Redis, and the optimistic transactions that every change goes through."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from itertools import chain
from typing import Any, Literal, Self, TypeAlias, TypeVar, cast

import msgpack

from opinery_streams.base.settings import Settings
from opinery_streams.store.keys import Keys
from opinery_streams.store.redis_client import RedisClient

Word: TypeAlias = str | bytes  # never a number: Lua would print it with 14 digits
Command: TypeAlias = Sequence[Word]
Field = TypeVar("Field", str, bytes)
Name = TypeVar("Name")
Value = TypeVar("Value")

_MOST_ARGUMENTS = 2000  # Lua's unpack fails near 8,000. Even, so that pairs stay together.


class Conflict(Exception):
    """Something that a transaction read has changed, so it wrote nothing."""


class Store:
    def __init__(self, settings: Settings) -> None:
        self.keys = Keys(settings.prefix)
        self.redis = RedisClient(settings)
        scripts = files(__package__)
        self._read = self.redis.register_script((scripts / "read.lua").read_text())
        self._apply = self.redis.register_script((scripts / "apply.lua").read_text())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.redis.aclose()

    async def read(self, commands: Sequence[Command]) -> list[Any]:
        """The replies, as of one moment. Strings are bytes, and a missing value is False."""
        if not commands:
            return []
        packed = await self._read(args=[_pack(commands)])
        self._saw(commands, packed)
        replies: list[Any] = msgpack.unpackb(packed, raw=True)
        return replies

    async def read_fields(self, key: str, fields: Iterable[Field]) -> dict[Field, bytes]:
        """Those of a hash's fields that exist."""
        wanted = list(fields)
        replies = await self.read(_in_parts("HMGET", key, wanted))
        return {field: value for field, value in zip(wanted, chain(*replies), strict=True) if value}

    async def scan(
        self,
        command: Literal["HSCAN", "ZSCAN"],
        key: str,
        read_field: Callable[[bytes], Name],
        read_value: Callable[[bytes], Value],
    ) -> dict[Name, Value]:
        """A whole hash or sorted set, a little at a time so that Redis is never held up."""
        return {
            read_field(field): read_value(value) async for page in self.pages(command, key) for field, value in page
        }

    async def pages(self, command: Literal["HSCAN", "ZSCAN"], key: str) -> AsyncIterator[Iterable[tuple[bytes, bytes]]]:
        cursor = None
        while cursor != b"0":
            ((cursor, flat),) = await self.read([(command, key, cursor or b"0", "COUNT", "2000")])
            yield zip(flat[::2], flat[1::2], strict=True)

    async def seconds(self) -> float:
        """Redis's clock, which all workers share."""
        seconds, microseconds = await self.redis.time()
        return seconds + microseconds / 1e6

    def transaction(self) -> "Transaction":
        return Transaction(self)

    def _saw(self, commands: Sequence[Command], replies: bytes) -> None:
        """A transaction remembers its reads."""


class Transaction(Store):
    """Writes are held back until `commit`, which makes them only if every read would still give the same."""

    def __init__(self, store: Store) -> None:
        self.keys, self.redis, self._read, self._apply = store.keys, store.redis, store._read, store._apply
        self.unchecked = store  # for reads that the commit does not depend on
        self._checks: list[tuple[Sequence[Command], bytes | list[object]]] = []
        self._additions: list[tuple[str, Sequence[Word], Sequence[Any]]] = []
        self._writes: list[Command] = []

    def expect(self, command: Command, reply: object) -> None:
        """Like a read whose reply is already known."""
        self._checks.append(([command], [reply]))

    def write(self, *command: Word) -> None:
        self._writes.append(command)

    def write_many(self, name: str, key: str, arguments: Iterable[Word]) -> None:
        """A command that takes any number of members or pairs, or none."""
        if 0 < len(listed := list(arguments)) <= _MOST_ARGUMENTS:
            self._writes.append((name, key, *listed))  # this runs once for each photo in a batch
        else:
            self._writes += _in_parts(name, key, listed)

    def add(self, key: str, amounts: Mapping[Field, int] | Mapping[Field, Sequence[int]]) -> None:
        """Add numbers or vectors to a hash's fields, unchecked. At most once for a field."""
        fields, values = list(amounts), list(amounts.values())
        for start in range(0, len(fields), _MOST_ARGUMENTS):
            end = start + _MOST_ARGUMENTS
            self._additions.append((key, fields[start:end], values[start:end]))

    async def commit(self) -> None:
        changes = self._checks, self._additions, self._writes
        if not await self._apply(args=[_pack((*changes, self.keys.meta, self._transient_keys()))]):
            raise Conflict

    def _transient_keys(self) -> dict[str, bool]:
        named = {command[1] for command in self._writes} | {key for key, _, _ in self._additions}
        named |= {command[2] for command in self._writes if command[0] == "RENAME"}
        return {key: True for key in cast(set[str], named) if key.startswith(self.keys.transient)}

    def _saw(self, commands: Sequence[Command], replies: bytes) -> None:
        self._checks.append((commands, replies))


def unpack_total(stored: bytes) -> list[int]:
    """A vector that `Transaction.add` stored."""
    total: list[int] = msgpack.unpackb(stored)
    return total


def _pack(value: object) -> bytes:
    packed: bytes = msgpack.packb(value, use_bin_type=False)
    return packed


def _in_parts(name: str, key: str, arguments: Sequence[Word]) -> list[Command]:
    starts = range(0, len(arguments), _MOST_ARGUMENTS)
    return [(name, key, *arguments[start : start + _MOST_ARGUMENTS]) for start in starts]
