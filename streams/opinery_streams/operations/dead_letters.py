"""Lists dead letters, and has their originals read again."""

from contextlib import aclosing

import msgspec

from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.topics import require_topics
from opinery_streams.operations.offsets import input_logs
from opinery_streams.operations.waiting import Progress, wait
from opinery_streams.store.connection import Conflict, Store
from opinery_streams.store.positions import move, read_positions


class DeadLetter(msgspec.Struct):
    topic: str
    partition: int
    offset: int
    error: str
    key: str | None
    value: str | None  # bytes that are not UTF-8 show as escapes


class Replay(msgspec.Struct):
    read: int  # originals that were read again
    mended: int  # those of them that now count
    lost: int  # originals that Kafka no longer holds


async def list_dead_letters(cluster: Cluster, store: Store, limit: int | None) -> list[DeadLetter]:
    """Each once, oldest first, and without those that have counted since."""
    await require_topics(cluster)
    unlisted = await _dead_places(store)
    letters = []
    async with aclosing(cluster.read_all(cluster.settings.topic("dead-letters"))) as records:
        async for record in records:
            headers = {name: value.decode() for name, value in record.headers}
            if (place := headers.get("place")) in unlisted:
                unlisted.remove(place)
                origin = headers["topic"], int(headers["partition"]), int(headers["offset"])
                letters.append(DeadLetter(*origin, headers["error"], _as_text(record.key), _as_text(record.value)))
                if len(letters) == limit:
                    break
    return letters


async def replay(cluster: Cluster, store: Store, progress: Progress | None) -> Replay:
    await require_topics(cluster)
    before = await _dead_places(store)
    if held := await _rewind(cluster, store):
        await wait(cluster, store, progress)
    return Replay(read=held, mended=len(before - await _dead_places(store)), lost=max(0, len(before) - held))


def _as_text(raw: bytes | None) -> str | None:
    return None if raw is None else raw.decode(errors="backslashreplace")


async def _dead_places(store: Store) -> set[str]:
    return {place.decode() async for place in store.redis.sscan_iter(store.keys.dead, count=5000)}


async def _rewind(cluster: Cluster, store: Store) -> int:
    """Rewind each partition to its first dead letter. Returns how many of their originals Kafka still holds.

    Events keep their places, so one that now counts still loses to a later edit or deletion.
    """
    places = [place.rpartition(":") for place in await _dead_places(store)]
    logs = await input_logs(cluster)
    while True:
        positions = await read_positions(store)
        firsts: dict[str, int] = {}
        held = 0
        for name, _, place in places:
            position = positions.get(name)
            topic_id, offsets = logs.get(name, ("", range(0)))
            if position and position.topic_id == topic_id and (offset := int(place) - position.base) in offsets:
                firsts[name] = min(offset, firsts.get(name, position.offset))
                held += 1
        transaction = store.transaction()
        move(transaction, {name: (positions[name], positions[name].at(first)) for name, first in firsts.items()})
        try:
            await transaction.commit()
        except Conflict:
            continue
        return held
