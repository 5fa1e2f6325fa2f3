"""Keeps any declared total: a hash for each scope, with a field for each row."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import msgspec

from opinery.totals.total import Columns, Contribution, Key, Scope, Total
from opinery_streams.store.connection import Store, Transaction, unpack_total

_ROWS_AT_A_TIME = 2000  # so that Redis is never held up


def add_totals(
    transaction: Transaction,
    totals: Iterable[Total[Contribution, Any, Any]],
    added: Sequence[Contribution],
    removed: Sequence[Contribution],
) -> None:
    for total in totals:
        for scope, table in total.change(added, removed).items():
            amounts: dict[Any, Any] = table if total.key is str else {field_of(total, k): table[k] for k in table}
            transaction.add(transaction.keys.total(total, scope), amounts)


async def read_total(
    store: Store, total: Total[Any, Key, Columns], scope: Scope, keys: Iterable[Key] | None = None
) -> dict[Key, Columns]:
    """With no keys, all rows."""
    name = store.keys.total(total, scope)
    if keys is None:
        return await store.scan("HSCAN", name, _key_reader(total), lambda stored: columns_of(total, stored))
    fields = {field_of(total, key): key for key in keys}
    wanted = list(fields)
    rows: dict[Key, Columns] = {}
    for start in range(0, len(wanted), _ROWS_AT_A_TIME):
        stored = await store.read_fields(name, wanted[start : start + _ROWS_AT_A_TIME])
        rows |= {fields[field]: columns_of(total, value) for field, value in stored.items()}
    return rows


async def count_rows(store: Store, total: Total[Any, Any, Any], scope: Scope) -> int:
    (size,) = await store.read([("HLEN", store.keys.total(total, scope))])
    return int(size)


def field_of(total: Total[Any, Key, Any], key: Key) -> bytes:
    return str(key).encode() if total.key is str else msgspec.msgpack.encode(key)


def columns_of(total: Total[Any, Any, Columns], stored: bytes) -> Columns:
    return total.named(int(stored) if total.columns is int else unpack_total(stored))


@cache
def _key_reader(total: Total[Any, Any, Any]) -> Callable[[bytes], Any]:
    return bytes.decode if total.key is str else msgspec.msgpack.Decoder(total.key).decode
