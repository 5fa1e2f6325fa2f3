"""Notices that Redis has lost keys, by counting them.

Redis's own count of evictions is gone after a restart. So `apply.lua` keeps the number of keys that there should be.
"""

from collections.abc import AsyncIterator, Callable
from typing import NamedTuple, cast

from redis.exceptions import NoPermissionError

from opinery_streams.store.connection import Store

_KEYS_AT_A_TIME = 2000


class Evictions(NamedTuple):
    """While these stand still, no key can have been evicted."""

    server: str  # it changes with each restart and failover
    keys: int

    def covers(self, earlier: "Evictions") -> bool:
        return self.server == earlier.server and self.keys >= earlier.keys


async def read_evictions(store: Store) -> Evictions:
    info = await store.redis.info()
    return Evictions(str(info.get("run_id", "")), info.get("evicted_keys", 0))


async def unchecked_evictions(store: Store, since: Evictions | None = None) -> Evictions | None:
    """The present ones, unless a census has covered them, or those of `since`. Readers may not be told."""
    try:
        now = await read_evictions(store)
    except NoPermissionError:
        return None
    stored = await store.read_fields(store.keys.meta, ["counted"])
    server, _, count = stored.get("counted", b":0").decode().partition(":")
    wanted = since if since and since.server == now.server else now
    return None if Evictions(server, int(count)).covers(wanted) else now


async def counted_keys(store: Store, on_progress: Callable[[], None]) -> AsyncIterator[list[str]]:
    """The deployment's keys, but for the transient ones. One may come twice."""
    cursor = None
    while cursor != 0:
        cursor, found = await store.redis.scan(cursor or 0, match=store.keys.pattern, count=_KEYS_AT_A_TIME)
        names = (key.decode(errors="replace") for key in cast(list[bytes], found))
        yield [name for name in names if store.keys.is_ours(name) and not name.startswith(store.keys.transient)]
        on_progress()


async def count_keys(store: Store, on_progress: Callable[[], None]) -> int:
    return len({hash(key) async for keys in counted_keys(store, on_progress) for key in keys})


async def lost_keys(store: Store, on_progress: Callable[[], None] = lambda: None) -> int:
    """At least how many are missing. Workers may write meanwhile."""
    for _ in range(2):  # a finding must hold twice, as a scan that spans a failover can miss keys
        before = await store.read_fields(store.keys.meta, ["instance", "keys", "removals"])
        found = await count_keys(store, on_progress)
        after = await store.read_fields(store.keys.meta, ["instance", "removals"])
        if "keys" not in before or before["instance"] != after.get("instance"):
            return 0  # it is being rebuilt, or migrated
        # A scan finds every key that is there from its start to its end.
        lost = int(before["keys"]) - (int(after["removals"]) - int(before["removals"])) - found
        if lost <= 0:
            return 0
    return lost


async def note_census(store: Store, instance: bytes | None, covered: Evictions) -> None:
    transaction = store.transaction()
    transaction.expect(("HGET", store.keys.meta, "instance"), instance or False)
    transaction.write("HSET", store.keys.meta, "counted", f"{covered.server}:{covered.keys}")
    await transaction.commit()


async def discard(store: Store, instance: bytes | None) -> None:
    """With no model named, no worker writes, and the first to notice clears the rest and starts again."""
    transaction = store.transaction()
    transaction.expect(("HGET", store.keys.meta, "instance"), instance or False)
    transaction.write("DEL", store.keys.meta)
    await transaction.commit()


async def clear(store: Store, on_progress: Callable[[], None]) -> None:
    """Remove what is left of data that names no model. Raises `Conflict` once another worker has started anew."""
    async for keys in counted_keys(store, on_progress):
        if keys:
            transaction = store.transaction()
            transaction.expect(("HGET", store.keys.meta, "model"), False)
            for key in keys:
                transaction.write("UNLINK", key)
            await transaction.commit()
