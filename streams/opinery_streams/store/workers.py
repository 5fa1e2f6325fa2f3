"""Which workers are alive, for `status`."""

from importlib.resources import files

from opinery_streams.store.connection import Store

_SILENT_SECONDS = 10  # after which a worker is taken for dead
_SIGN_IN = (files(__package__) / "sign_in.lua").read_text()


async def sign_in(store: Store, name: str) -> None:
    await store.redis.register_script(_SIGN_IN)(keys=[store.keys.workers], args=[name, _SILENT_SECONDS])


async def sign_out(store: Store, name: str) -> None:
    await store.redis.zrem(store.keys.workers, name)


async def live_workers(store: Store) -> list[str]:
    since = await store.seconds() - _SILENT_SECONDS
    (names,) = await store.read([("ZRANGEBYSCORE", store.keys.workers, str(since), "+inf")])
    return sorted(map(bytes.decode, names))
