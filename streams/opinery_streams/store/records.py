"""Which of the events with one id stands, whatever the order in which partitions are read."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from opinery_streams.store.connection import Store, Transaction

Value = TypeVar("Value")


class Record(msgspec.Struct, Generic[Value], array_like=True, gc=False):
    """Where an id's standing event is, and what it contributes. It outlives a deletion, whose value is None."""

    timestamp: int  # the latest seen for the id
    partition: int
    offset: int
    value: Value | None

    def after(self, event: "Record[Value]") -> "Record[Value]":
        """The record once `event` is read too. Reading a partition again changes nothing but the values."""
        if event.partition != self.partition:
            return event if (event.timestamp, event.partition) > (self.timestamp, self.partition) else self
        last = event if event.offset >= self.offset else self
        return Record(max(event.timestamp, self.timestamp), last.partition, last.offset, last.value)


class Change(NamedTuple, Generic[Value]):
    id: str
    old: Value | None
    new: Value | None


class Records(Generic[Value]):
    """A hash of records, by id."""

    def __init__(self, key: str, value_type: type[Value]) -> None:
        self._key = key
        record_type: Any = Record
        self._decode = msgspec.msgpack.Decoder(record_type[value_type]).decode

    async def read(self, store: Store, ids: Iterable[str]) -> dict[str, Record[Value]]:
        return {id_: self._decode(stored) for id_, stored in (await store.read_fields(self._key, ids)).items()}

    async def settle(
        self, transaction: Transaction, events: Sequence[tuple[str, Record[Value]]]
    ) -> list[Change[Value]]:
        """Record `events`, and say how each id's value changes."""
        stored = await self.read(transaction, dict(events))
        settled: dict[str, Record[Value]] = {}
        for id_, event in events:
            record = settled.get(id_) or stored.get(id_)
            settled[id_] = record.after(event) if record else event
        packed = map(msgspec.msgpack.encode, settled.values())
        transaction.write_many("HSET", self._key, chain.from_iterable(zip(settled, packed, strict=True)))
        changes = []
        for id_, record in settled.items():
            old = stored[id_].value if id_ in stored else None
            if old != record.value:
                changes.append(Change(id_, old, record.value))
        return changes
