"""Which of the events with one id stands, whatever the order in which partitions are read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import msgspec

from opinery_streams.store.connection import Store, Transaction

Value = TypeVar("Value")
Offsets: TypeAlias = tuple[tuple[int, int], ...]  # pairs of a partition and an offset in it


class Record(msgspec.Struct, Generic[Value], array_like=True, gc=False):
    """Where an id's current event is, and what it contributes. It outlives a deletion, whose value is None.

    Each partition's last event is kept, and the winner follows from those alone, so their order can't matter.
    """

    timestamp: int  # the latest seen for the id in this partition
    partition: int
    offset: int
    value: Value | None
    rivals: "tuple[Record[Value], ...]" = ()  # the last events of the id's other partitions
    outdated_below: Offsets = ()  # where the logs ended when the id was last ordered to go, which no clock can change

    def after(self, event: "Record[Value]", *, is_unread: bool = False) -> "Record[Value]":
        """The record once `event` is read too. Reading a partition again changes nothing but the values.

        A partition that has lost its end uses offsets again, so a later event can have a lower one. It is given away
        by `is_unread`, by a timestamp above all that were seen, or by being an order that was not seen.
        """
        record, ends = self, dict(self.outdated_below)
        if is_unread and event.offset < ends.get(event.partition, 0):  # that end was the lost log's
            record = msgspec.structs.replace(
                self, outdated_below=tuple((ends | {event.partition: event.offset}).items())
            )
        is_unread = is_unread or any(end > ends.get(partition, 0) for partition, end in event.outdated_below)
        return record._merge(
            event, lambda old, new: is_unread or new.offset >= old.offset or new.timestamp > old.timestamp
        )

    def recalling(self, saved: "Record[Value]") -> "Record[Value]":
        """The record with what the journal says of it. That never replaces an event which has been read itself."""
        return self._merge(saved, lambda old, new: new.offset > old.offset)

    def by_partition(self) -> "dict[int, Record[Value]]":
        return {
            each.partition: Record(each.timestamp, each.partition, each.offset, each.value)
            for each in (self, *self.rivals)
        }

    def worth_saving(self) -> "list[Record[Value]]":
        """What keeps an event in another partition from counting again, once compaction has taken the deletion."""
        ends = dict(self.outdated_below)
        return [
            Record(last.timestamp, partition, last.offset, None, (), ((partition, end),) if last.offset < end else ())
            for partition, last in (self.by_partition() if self.rivals else {}).items()
            if last.value is None
            for end in [ends.get(partition, 0)]
        ]

    def _merge(
        self, other: "Record[Value]", replaces: "Callable[[Record[Value], Record[Value]], bool]"
    ) -> "Record[Value]":
        lasts = self.by_partition()
        for partition, new in other.by_partition().items():
            old = lasts.get(partition, new)
            lasts[partition] = last = new if replaces(old, new) else old
            last.timestamp = max(old.timestamp, new.timestamp)
        ends = dict(sorted(self.outdated_below + other.outdated_below))  # the highest of each partition

        def precedence(last: Record[Value]) -> tuple[bool, int, int]:
            return last.offset >= ends.get(last.partition, 0), last.timestamp, last.partition

        winner, *rivals = sorted(lasts.values(), key=precedence, reverse=True)
        for last in lasts.values():
            if last.offset < ends.get(last.partition, 0):
                last.value = None  # it can never count again
        winner.rivals, winner.outdated_below = tuple(rivals), tuple(ends.items())
        return winner


class Change(NamedTuple, Generic[Value]):
    id: str
    old: Value | None
    new: Value | None


class Settled(NamedTuple, Generic[Value]):
    changes: list[Change[Value]]
    replaced: list[tuple[Value, Value]]  # each time that an event replaced another: the old value and the new
    to_save: list[tuple[str, Record[Value]]]  # what has become `worth_saving`, by id


Merge: TypeAlias = Callable[[Record[Any], Record[Any]], Record[Any]]


def reading_from(first_unread: Mapping[int, int]) -> Merge:
    """For partitions that use offsets again, `first_unread` has the lowest that was never read in today's log."""
    return lambda record, event: record.after(
        event, is_unread=event.offset >= first_unread.get(event.partition, event.offset + 1)
    )


class Records(Generic[Value]):
    """A hash of records, by id."""

    def __init__(self, key: str, value_type: type[Value]) -> None:
        self.key = key
        record_type: Any = Record
        self.decode: Callable[[bytes], Record[Value]] = msgspec.msgpack.Decoder(record_type[value_type]).decode

    async def read(self, store: Store, ids: Iterable[str]) -> dict[str, Record[Value]]:
        return {id_: self.decode(stored) for id_, stored in (await store.read_fields(self.key, ids)).items()}

    async def settle(
        self, transaction: Transaction, events: Sequence[tuple[str, Record[Value]]], merge: Merge = Record.after
    ) -> Settled[Value]:
        """Record `events`, and say how each id's value changes."""
        stored = await self.read(transaction, dict(events))
        records: dict[str, Record[Value]] = {}
        settled: Settled[Value] = Settled([], [], [])
        for id_, event in events:
            earlier = records.get(id_) or stored.get(id_)
            records[id_] = record = merge(earlier, event) if earlier else event
            if earlier and earlier.value is not None and record.value is not None:
                settled.replaced.append((earlier.value, record.value))
        packed = map(msgspec.msgpack.encode, records.values())
        transaction.write_many("HSET", self.key, chain.from_iterable(zip(records, packed, strict=True)))
        for id_, record in records.items():
            old = stored[id_].value if id_ in stored else None
            if old != record.value:
                settled.changes.append(Change(id_, old, record.value))
            if record.rivals:
                saved = stored[id_].worth_saving() if id_ in stored else []
                settled.to_save.extend((id_, each) for each in record.worth_saving() if each not in saved)
        return settled
