"""Redis's copy of the catalog. It also says how much of the journal has been applied."""

import msgspec

from opinery_streams.base.catalog import Catalog
from opinery_streams.store.connection import Store, Transaction


async def stored_catalog(store: Store) -> Catalog | None:
    stored = await store.read_fields(store.keys.meta, ["catalog"])
    return msgspec.json.decode(stored["catalog"], type=Catalog) if stored else None


def save_catalog(transaction: Transaction, old: Catalog | None, new: Catalog) -> None:
    key = transaction.keys.meta
    transaction.expect(("HGET", key, "catalog"), msgspec.json.encode(old) if old else False)
    transaction.write("HSET", key, "catalog", msgspec.json.encode(new))
