"""What has changed and still has to be ranked or announced. A mark stays until its work is done."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from opinery_streams.store.connection import Store, Transaction, Word
from opinery_streams.store.lease import Lease


class PhotoChanged(msgspec.Struct, array_like=True, tag=0, gc=False):
    photo: str
    region: str


class RankingChanged(msgspec.Struct, array_like=True, tag=1, gc=False):
    domain: str


class MisfiledOrder(msgspec.Struct, array_like=True, gc=False):
    photo: str
    key: str  # of its message


class Progress(NamedTuple):
    waiting: int
    rounds: int

    def covers(self, earlier: "Progress") -> bool:
        """Whether all that was waiting then is done, even if more has come since."""
        return not self.waiting or self.rounds >= earlier.rounds + 2


class WorkQueue:
    """Marks gather in one set. A round takes them all, so what changes meanwhile is marked anew."""

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self.name = name
        self._marked, self._taken, self._rounds, self._wakeup = (
            store.keys.private(f"{name}:{part}") for part in ("marked", "taken", "rounds", "wakeup")
        )

    def mark(self, transaction: Transaction, items: Iterable[Word]) -> None:
        if items := list(items):
            transaction.write_many("SADD", self._marked, items)
            transaction.write("ZADD", self._wakeup, "0", "")

    async def wait(self, seconds: float) -> None:
        """Until something is marked."""
        await self._store.redis.bzpopmin([self._wakeup], seconds)

    async def start_round(self, lease: Lease) -> int:
        """Take what is marked, unless a dead worker left a round unfinished. Returns the round's size."""
        taken, marked = await self._store.read([("SCARD", self._taken), ("SCARD", self._marked)])
        if marked and not taken:
            transaction = lease.transaction()
            transaction.expect(("EXISTS", self._marked), 1)
            transaction.expect(("EXISTS", self._taken), 0)
            transaction.write("RENAME", self._marked, self._taken)
            transaction.write("DEL", self._wakeup)
            transaction.add(self._rounds, {"rounds": 1})
            await transaction.commit()
        return int(taken or marked)

    async def peek(self, count: int) -> list[bytes]:
        """Some of the round's unfinished marks."""
        items: list[bytes] = (await self._store.read([("SRANDMEMBER", self._taken, str(count))]))[0]
        return items

    def finish(self, transaction: Transaction, items: Iterable[Word]) -> None:
        transaction.write_many("SREM", self._taken, items)

    async def progress(self) -> Progress:
        marked, taken, rounds = await self._store.read(
            [("SCARD", self._marked), ("SCARD", self._taken), ("HGET", self._rounds, "rounds")]
        )
        return Progress(marked + taken, int(rounds))


def domains_to_rank(store: Store) -> WorkQueue:
    return WorkQueue(store, "ranking")


def changes_to_announce(store: Store) -> WorkQueue:
    """Its marks are packed `PhotoChanged` and `RankingChanged`."""
    return WorkQueue(store, "updates")


def topics_to_audit(store: Store) -> WorkQueue:
    return WorkQueue(store, "audit")


def misfiled_orders(store: Store) -> WorkQueue:
    """Its marks are packed `MisfiledOrder`."""
    return WorkQueue(store, "misfiled")
