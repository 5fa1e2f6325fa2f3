"""How far each partition has been applied. Positions change only together with the totals."""

from collections.abc import Mapping

import msgspec

from opinery_streams.store.connection import Store, Transaction


class Position(msgspec.Struct, array_like=True, frozen=True):
    offset: int = 0  # the next to read
    furthest: int = 0  # the highest that `offset` has been; it goes back when events are read again
    topic_id: str = ""
    # Offsets used up by earlier topics of this name. Records add it, so a remade topic's events come later.
    base: int = 0
    # The furthest record's offset and checksum. If another stands there one day, the partition lost its end.
    last: tuple[int, int] | None = None
    reuses_offsets: bool = False  # it has lost its end

    def at(self, offset: int) -> "Position":
        return msgspec.structs.replace(self, offset=offset, furthest=max(offset, self.furthest))

    def in_topic(self, topic_id: str) -> "Position":
        """Itself, or the start of the topic that has taken its own one's name."""
        return self if topic_id == self.topic_id else Position(0, 0, topic_id, self.base + self.furthest)


_decode = msgspec.msgpack.Decoder(Position).decode


def partition_name(topic: str, partition: int) -> str:
    return f"{topic}:{partition}"


def place_name(partition: str, offset: int) -> str:
    """Names one record. `offset` includes the position's base."""
    return f"{partition}:{offset}"


async def read_positions(store: Store) -> dict[str, Position]:
    (flat,) = await store.read([("HGETALL", store.keys.positions)])
    return {name.decode(): _decode(stored) for name, stored in zip(flat[::2], flat[1::2], strict=True)}


async def read_incidents(store: Store) -> list[str]:
    """What the workers have found Kafka to have lost."""
    (incidents,) = await store.read([("SMEMBERS", store.keys.incidents)])
    return sorted(map(bytes.decode, incidents))


def move(transaction: Transaction, moves: Mapping[str, tuple[Position | None, Position]]) -> None:
    """Move each partition from one position to another. The commit fails if it is not at the first."""
    key = transaction.keys.positions
    for name, (start, end) in moves.items():
        transaction.expect(("HGET", key, name), msgspec.msgpack.encode(start) if start else False)
        if end != start:
            transaction.write("HSET", key, name, msgspec.msgpack.encode(end))


def note_caught_up(transaction: Transaction, seconds: float) -> None:
    """That all which was published by then, on Redis's clock, has been applied."""
    transaction.write("HSET", transaction.keys.meta, "caught_up", str(seconds))


async def seconds_behind(store: Store) -> float:
    """How old an unread message can be, at most."""
    (seconds, _), caught_up = await store.read([("TIME",), ("HGET", store.keys.meta, "caught_up")])
    return int(seconds) + 1 - float(caught_up)
