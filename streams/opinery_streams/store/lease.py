"""The right to do a job that only one worker may do at a time."""

import secrets

from opinery_streams.store.connection import Store, Transaction

LEASE_SECONDS = 5


class Lease:
    """One tenure. It is checked at each write, so a worker that has lost it unawares can do no harm."""

    def __init__(self, store: Store, job: str) -> None:
        self._store = store
        self._key = store.keys.private(f"{job}:lease")
        self.token = secrets.token_hex(8)

    async def acquire(self) -> bool:
        return bool(await self._store.redis.set(self._key, self.token, nx=True, ex=LEASE_SECONDS))

    def transaction(self) -> Transaction:
        transaction = self._store.transaction()
        transaction.expect(("GET", self._key), self.token)
        return transaction

    async def renew(self, seconds: int = LEASE_SECONDS) -> None:
        transaction = self.transaction()
        transaction.write("EXPIRE", self._key, str(seconds))
        await transaction.commit()

    async def release(self) -> None:
        await self.renew(0)
