"""What the data in Redis is: its format and its model. Also whether this Redis is fit to hold it."""

from collections.abc import Mapping

import msgspec

from opinery.errors import OpineryError
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.positions import move, read_positions

FORMAT = 1
_OLDEST_REDIS = 7  # for scripts that declare their flags


async def check_server(store: Store) -> None:
    info = await store.redis.info()  # managed services block CONFIG
    if info.get("cluster_enabled") or info.get("redis_mode") == "cluster":
        raise OpineryError("Redis Cluster is not supported, as one script writes many keys: use a single primary")
    if int(str(info["redis_version"]).split(".")[0]) < _OLDEST_REDIS:
        raise OpineryError(f"Redis is version {info['redis_version']}: Opinery needs {_OLDEST_REDIS} or later")
    # The volatile policies evict only keys that expire. Ours that do, leases and drafts, are checked on use.
    if (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
        raise OpineryError(
            f"Redis's maxmemory-policy is {policy}, and evicted keys would corrupt totals: set it to noeviction"
        )


async def stored_model(store: Store) -> str | None:
    """The label of the model that the totals are made with. Raises if their format is too new."""
    stored = await store.read_fields(store.keys.meta, ["format", "model"])
    if (found := int(stored.get("format", FORMAT))) > FORMAT:
        raise OpineryError(f"the data in Redis has format {found}, and this Opinery reads {FORMAT}: upgrade it")
    return stored["model"].decode() if "model" in stored else None


async def stored_synonyms(store: Store) -> dict[str, str]:
    """The model's, kept here for readers, which don't load it."""
    stored = await store.read_fields(store.keys.meta, ["synonyms"])
    return msgspec.json.decode(stored.get("synonyms", b"{}"), type=dict[str, str])


def expect_model(transaction: Transaction, label: str) -> None:
    transaction.expect(("HMGET", transaction.keys.meta, "format", "model"), [str(FORMAT), label])


async def switch_model(store: Store, old_label: str | None, new_label: str, synonyms: Mapping[str, str]) -> None:
    """Name the model, and have every event read again with it. Until then each keeps its old contribution."""
    transaction = store.transaction()
    transaction.expect(("HGET", store.keys.meta, "model"), old_label or False)
    transaction.write("HSET", store.keys.meta, "format", str(FORMAT), "model", new_label)
    transaction.write("HSET", store.keys.meta, "synonyms", msgspec.json.encode(synonyms))
    positions = await read_positions(transaction)
    move(transaction, {name: (position, position.at(0)) for name, position in positions.items()})
    await transaction.commit()
