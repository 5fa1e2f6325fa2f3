"""What the data in Redis is: its format, its model and its rules. Also whether this Redis is fit to hold it."""

import secrets
from collections.abc import Mapping

import msgspec

from opinery.base.errors import OpineryError
from opinery.model.folder import RULES
from opinery.reviews.terms import TermKind
from opinery_streams.store.connection import Store, Transaction
from opinery_streams.store.positions import move, read_positions
from opinery_streams.store.queues import topics_to_audit

FORMAT = 2
_OLDEST_REDIS = 7  # for scripts that declare their flags
_IDENTITY = "format", "rules", "model"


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


async def is_format_1(store: Store) -> bool:
    return await store.read_fields(store.keys.meta, ["format"]) == {"format": b"1"}


async def stored_rules(store: Store) -> int | None:
    """The version of the rules that writers must have. None until format 1 has been migrated to its end."""
    stored = await store.read_fields(store.keys.meta, ["rules"])
    return int(stored["rules"]) if stored else None


async def stored_synonyms(store: Store, kind: TermKind) -> dict[str, str]:
    """The model's, kept here for readers, which don't load it."""
    stored = await store.read_fields(store.keys.meta, [field := _synonyms_field(kind)])
    return msgspec.json.decode(stored.get(field, b"{}"), type=dict[str, str])


def _synonyms_field(kind: TermKind) -> str:
    return f"{kind.prefix}synonyms"


def expect_model(transaction: Transaction, label: str) -> None:
    transaction.expect(("HMGET", transaction.keys.meta, *_IDENTITY), [str(FORMAT), str(RULES), label])


async def may_write(store: Store, label: str) -> bool:
    """Whether `expect_model` would hold."""
    stored = await store.read_fields(store.keys.meta, _IDENTITY)
    return [value.decode() for value in stored.values()] == [str(FORMAT), str(RULES), label]


async def claim_rules(store: Store) -> None:
    """The newest rules shut out the others, or one event would count differently on two workers."""
    transaction = store.transaction()
    if (found := await stored_rules(transaction)) and found > RULES:
        raise OpineryError(f"the deployment has moved to rules {found}, and this Opinery has {RULES}: upgrade it")
    if found and found < RULES:
        transaction.write("HSET", store.keys.meta, "rules", str(RULES))
        await transaction.commit()


def start_counting(transaction: Transaction, keys: int) -> None:
    """Open the data to writers. From here on the script counts its keys, of which there are `keys` now."""
    fields = {"format": FORMAT, "rules": RULES, "instance": secrets.token_hex(8), "keys": keys, "removals": 0}
    for name, value in fields.items():
        transaction.write("HSET", transaction.keys.meta, name, str(value))


async def switch_model(
    store: Store, old_label: str | None, new_label: str, synonyms: Mapping[TermKind, Mapping[str, str]]
) -> None:
    """Name the model, and have every event read again with it. Until then each keeps its old contribution."""
    transaction = store.transaction()
    transaction.expect(("HGET", store.keys.meta, "model"), old_label or False)
    if old_label is None:
        start_counting(transaction, 0)
    transaction.write("HSET", store.keys.meta, "model", new_label)
    for kind, its_synonyms in synonyms.items():
        transaction.write("HSET", store.keys.meta, _synonyms_field(kind), msgspec.json.encode(its_synonyms))
    positions = await read_positions(transaction)
    move(transaction, {name: (position, position.at(0)) for name, position in positions.items()})
    topics_to_audit(store).mark(transaction, {name.partition(":")[0] for name in positions})
    await transaction.commit()
